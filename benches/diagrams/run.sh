#!/bin/sh
# Times `fsm dot` against state-machine-cat. FSM names a release binary.
set -eu
here=$(dirname "$0")
npm ci --prefix "$here" --no-audit --no-fund --ignore-scripts --loglevel=error >&2
node "$here/compare.js"
