#!/bin/sh
# The workflow and the action are sound, and the action installs what the workflow packs on Linux.
# Needs actionlint and Node.
set -eu
actionlint
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
version=$(.ci/release/version.sh)
release=$work/releases/v$version
.ci/release/package.sh x86_64-unknown-linux-gnu "$(dirname "$FSM")" "$release"
.ci/release/complete.sh "$release"
grep -q "\"version\": \"$version\"" editors/vscode/package.json
[ "$(wc -l <"$release/SHA256SUMS")" -eq 3 ]

.ci/release/install.sh "file://$work/releases" "$work/installed"
[ "$("$work/installed/fsm" --version)" = "fsm $version" ]
echo >>"$release/fsm-$version-x86_64-unknown-linux-gnu.tar.gz"
.ci/release/install.sh "file://$work/releases" "$work/damaged" 2>&1 | grep -q 'does not match its checksum'
echo "release $version: packed, installed and run, and a damaged download is refused"
