#!/bin/sh
# Graphviz draws every fixture without a warning, and names stay text. Needs Graphviz, Node and Chromium.
set -eu
tests/pictures/install.sh
node --test --test-reporter=spec tests/pictures/graphviz.test.js
