#!/usr/bin/env bash
# Downloads this version's binary for this system, and checks its sum. Usage: install.sh RELEASES_URL FOLDER
set -euo pipefail
version=$(sh "$(dirname "$0")/version.sh")
case $(uname -sm) in
"Linux x86_64") target=x86_64-unknown-linux-gnu.tar.gz ;;
"Darwin arm64") target=aarch64-apple-darwin.tar.gz ;;
"Darwin x86_64") target=x86_64-apple-darwin.tar.gz ;;
MINGW* | MSYS*) target=x86_64-pc-windows-msvc.zip ;;
*)
    echo "no binary of fsm is built for $(uname -sm): use cargo install" >&2
    exit 1
    ;;
esac
archive=fsm-$version-$target

mkdir -p "$2"
cd "$2"
for file in "$archive" SHA256SUMS; do
    curl --fail --silent --show-error --location --retry 3 --remote-name "$1/v$version/$file"
done
sum=$(openssl dgst -sha256 -r "$archive")
if ! grep -qxF "${sum%% *}  $archive" SHA256SUMS; then
    echo "$archive does not match its checksum" >&2
    exit 1
fi
case $archive in
*.zip) unzip -qo "$archive" ;;
*) tar -xzf "$archive" ;;
esac
