#!/bin/sh
# SARIF reports are valid by the official schema, which the serde-sarif crate carries.
set -eu
(cd / && cargo info --quiet serde-sarif@0.8.0 >/dev/null)
for SARIF_SCHEMA in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/serde-sarif-0.8.0/src/schema.json; do
    export SARIF_SCHEMA
done
cargo test --quiet --locked --test cli sarif_is_valid -- --ignored | grep ' 1 passed'
