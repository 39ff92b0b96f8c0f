#!/bin/sh
# The crate and its tests type-check for Windows. Nothing is linked, so any C compiler will do.
set -eu
rustup --quiet target add x86_64-pc-windows-gnu
CC_x86_64_pc_windows_gnu=cc AR_x86_64_pc_windows_gnu=ar \
    cargo clippy --quiet --locked --all-targets --target x86_64-pc-windows-gnu -- -D warnings
echo "clippy for Windows: nothing found"
