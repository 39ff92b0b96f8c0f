#!/bin/sh
# The studio edits files by pointer and keyboard, watches games, and serves no one else. Needs Node, Chromium and rustc.
set -eu
tests/pictures/install.sh
node --test --test-concurrency=1 --test-reporter=spec tests/pictures/studio*.test.js
