#!/bin/sh
# The limit on ticks that change something is met only by running ten million of them.
set -eu
cargo test --quiet --locked --test cli too_many_busy_ticks -- --ignored | grep ' 1 passed'
