#!/bin/sh
# Lints and type-checks the replay page's scripts. Needs Node.
set -eu
tests/pictures/install.sh
tools=tests/pictures/node_modules/.bin
"$tools/tsc" --project tests/pictures
echo "tsc: the types of src/export/page/scripts hold"
"$tools/eslint" --config tests/pictures/eslint.config.js --max-warnings 0 src/export/page/scripts tests/pictures
echo "eslint: src/export/page/scripts and tests/pictures are clean"
