#!/bin/sh
# The replay page works by mouse and keyboard, with no network. Needs Node and Chromium.
set -eu
tests/pictures/install.sh
node --test --test-reporter=spec tests/pictures/page.test.js
