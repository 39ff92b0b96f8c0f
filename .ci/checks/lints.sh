#!/bin/sh
# rustfmt, clippy and rustdoc on the crate, its tests as a library, and ShellCheck on the scripts.
set -eu
cargo fmt --check
cargo clippy --quiet --locked --all-targets -- -D warnings
cargo clippy --quiet --locked --no-default-features -- -D warnings
# Unoptimised and on few machines: the same tests run in full with the default features.
FSM_SEEDS=20 cargo test --quiet --locked --no-default-features --profile dev
RUSTDOCFLAGS='-D warnings' cargo doc --quiet --locked --no-deps --lib
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck
echo "rustfmt, clippy, rustdoc and shellcheck: nothing found"
