#!/bin/sh
# Generated code is left alone by rustfmt, clippy and rustdoc. A build
# script can generate it without the command line. Needs those three tools and a crate registry.
set -eu
root=$PWD
cargo test --quiet --lib codegen::proof::rust -- --ignored
echo "random machines: left alone by rustfmt, and free of warnings"

game=$(mktemp -d)
trap 'rm -rf "$game"' EXIT
mkdir "$game/src"

# The `allow` is for what a definition brings with it. It must hide nothing of the generator's own.
echo '#![no_std]' >"$game/plain.rs"
for file in fixtures/*.fsm.yaml fixtures/time/*.fsm.yaml fixtures/nested/*.fsm.yaml fixtures/tuning/*.fsm.yaml \
    benches/generated/*.fsm.yaml; do
    name=$(echo "${file%.fsm.yaml}" | tr / _)
    "$FSM" gen "$file" --recorder -o "$game/allowing.rs"
    sed 's/, clippy::all//' "$game/allowing.rs" >"$game/$name.rs"
    echo "pub mod $name;" >>"$game/plain.rs"
done
# A knob of time is bounded by the same two `if`s in every language.
clippy-driver --edition 2024 --crate-type lib --emit metadata -D warnings -A clippy::manual_clamp \
    --out-dir "$game" "$game/plain.rs"
echo "fixtures: clean under clippy without their own allow"

cp fixtures/hero.fsm.yaml fixtures/hero.sim Cargo.lock "$game"
cat >"$game/Cargo.toml" <<END
package = { name = "game", edition = "2024" }
build-dependencies.fsm-toolchain = { path = "$root", default-features = false }
END
cat >"$game/build.rs" <<'END'
fn main() -> Result<(), fsm_toolchain::Error> {
    let out = std::path::PathBuf::from(std::env::var_os("OUT_DIR").unwrap());
    let options = fsm_toolchain::Options::new().test("hero.sim");
    fsm_toolchain::generate("hero.fsm.yaml", out.join("hero.rs"), &options)
}
END
echo 'include!(concat!(env!("OUT_DIR"), "/hero.rs"));' >"$game/src/lib.rs"
cargo test --quiet --lib --manifest-path "$game/Cargo.toml" | grep ' 1 passed'
echo "build script: generated a machine whose script passes"
