#!/bin/sh
# Adds the man pages, the VS Code extension and the checksums to a folder of packed binaries. Needs Node.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
version=$("$root/.ci/release/version.sh")
out=$(cd "$1" && pwd)
tar -czf "$out/fsm-$version-man.tar.gz" -C "$root" man

cd "$root/editors/vscode"
npm ci --no-audit --no-fund --ignore-scripts --loglevel=error
npm run --silent package -- --out "$out/fsm-$version.vsix" >/dev/null

cd "$out"
sha256sum fsm-* >SHA256SUMS
