#!/bin/sh
# Reproduces every figure in docs/benchmarks.md. Name some benchmarks to run only those.
# Needs Node, Chromium, the .NET SDK, a C compiler, and Debian's godot3-server, hyperfine, spin, libfst-tools and valgrind.
set -eu
cd "$(dirname "$0")/.."
cargo build --release --locked --quiet
FSM=$(cd "${CARGO_TARGET_DIR:-target}" && pwd)/release/fsm
export FSM
[ $# -gt 0 ] || set -- analysis lsp studio controllers recordings generated csharp typescript gdscript diagrams limits
for name in "$@"; do
    printf '\n## %s\n\n' "$name"
    "benches/$name/run.sh"
done
