#!/bin/sh
# Compares `fsm sim --quiet` on a recording with XState. $FSM names a release binary.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

(cd "$here" && npm ci --no-audit --no-fund --ignore-scripts --omit=dev) >&2
NODE_ENV=production node --max-old-space-size=3072 "$here/bench.mjs" \
    "${FSM:?name a release binary}" "$here/../../fixtures/hero.fsm.yaml" "$scratch"
