#!/bin/sh
# Mermaid shows the same states and labels as Graphviz. Needs Graphviz, Node and Chromium.
set -eu
tests/pictures/install.sh
node --test --test-reporter=spec tests/pictures/mermaid.test.js
