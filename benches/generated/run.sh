#!/bin/sh
# Generated code against hand-written code and three crates. Instructions are counted if valgrind
# is installed.
set -eu
FSM=$(realpath "$(command -v "${FSM:?name a release binary of fsm}")")
export FSM
cd "$(dirname "$0")"
cargo run --release --quiet
