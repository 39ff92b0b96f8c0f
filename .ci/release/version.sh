#!/bin/sh
# Prints the version of the crate.
set -eu
sed -n 's/^version = "\(.*\)"$/\1/p' "$(dirname "$0")/../../Cargo.toml"
