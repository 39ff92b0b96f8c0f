#!/bin/sh
# Packs the binary of one system, with the licences. Usage: package.sh TARGET BINARY_FOLDER OUT_FOLDER
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
name=fsm-$("$root/.ci/release/version.sh")-$1
binaries=$(cd "$2" && pwd)
mkdir -p "$3"
cd "$3"
case $1 in
*-windows-*) 7z a -bso0 "$name.zip" "$binaries/fsm.exe" "$root"/LICENSE-* ;;
*) tar -czf "$name.tar.gz" -C "$binaries" fsm -C "$root" LICENSE-APACHE LICENSE-MIT ;;
esac
