#!/bin/sh
# rustfmt and clippy on the two packages that `cargo` at the top does not see.
set -eu
bench=benches/generated/Cargo.toml
fuzz=tests/fuzz/Cargo.toml
cargo fmt --check --manifest-path "$bench"
cargo clippy --quiet --all-targets --manifest-path "$bench" -- -D warnings
cargo fmt --check --manifest-path "$fuzz"
# Nothing is linked, so naming a libFuzzer spares building one.
CUSTOM_LIBFUZZER_PATH=/unused/libfuzzer.a cargo clippy --quiet --manifest-path "$fuzz" -- -D warnings
echo "formatted and clean under clippy: $bench $fuzz"
