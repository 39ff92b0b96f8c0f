#!/bin/sh
# Installs what the checks in this folder import.
set -eu
cd "$(dirname "$0")"
# Several checks call this, and `npm ci` would start afresh each time.
[ -n "$(find node_modules/.package-lock.json -newer package-lock.json 2>/dev/null)" ] ||
    npm ci --no-audit --no-fund --ignore-scripts --loglevel=error
