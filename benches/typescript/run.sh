#!/bin/sh
# Generated TypeScript against hand-written code, XState and robot3. Needs Node.
set -eu
here=$(dirname "$0")
"$here/build.sh"
NODE_ENV=production node "$here/bench.mjs"
