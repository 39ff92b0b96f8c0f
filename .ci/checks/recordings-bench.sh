#!/bin/sh
# Lints and type-checks the benchmark against XState. Needs Node.
set -eu
cd benches/recordings
npm ci --no-audit --no-fund --ignore-scripts --loglevel=error
node_modules/.bin/tsc
node_modules/.bin/eslint --max-warnings 0 .
echo "tsc and eslint: benches/recordings is clean"
