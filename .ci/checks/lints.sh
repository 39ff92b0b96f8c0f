#!/bin/sh
# rustfmt, clippy and rustdoc on the crate, and ShellCheck on the scripts.
set -eu
cargo fmt --check
cargo clippy --quiet --locked --all-targets -- -D warnings
cargo clippy --quiet --locked --no-default-features -- -D warnings
RUSTDOCFLAGS='-D warnings' cargo doc --quiet --locked --no-deps --lib
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck
echo "rustfmt, clippy, rustdoc and shellcheck: nothing found"
