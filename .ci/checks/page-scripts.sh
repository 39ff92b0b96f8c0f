#!/bin/sh
# Type-checks, lints and checks the formatting of the JavaScript of the two pages and of the benchmarks. Needs Node.
set -eu
tests/pictures/install.sh
tools=tests/pictures/node_modules/.bin
set -- src/diagram/page/scripts src/studio/page benches/diagrams benches/lsp
"$tools/tsc" --project tests/pictures
echo "tsc: the types hold in $*"
"$tools/eslint" --config tests/pictures/eslint.config.js --max-warnings 0 "$@" docs/game tests/pictures
echo "eslint: nothing found in $* docs/game tests/pictures"
"$tools/prettier" --print-width 110 --log-level warn --check "src/**/*.{js,css}" "{docs/game,tests/pictures}/*.js"
