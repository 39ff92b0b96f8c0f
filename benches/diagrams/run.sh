#!/bin/sh
# Times `fsm dot` against state-machine-cat. FSM names a release binary.
set -eu
here=$(dirname "$0")
npm install --prefix "$here" --no-package-lock --no-audit --no-fund --ignore-scripts --loglevel=error >&2
node "$here/compare.js"
