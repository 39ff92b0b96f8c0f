#!/bin/sh
# Generated GDScript runs in Godot 3, passes gdtoolkit 4, and keeps clear of Godot 4's names. Its random
# machines are in generated-languages.sh. Needs godot3-server, gdtoolkit and a crate registry.
set -eu
root=$PWD
godot=$root/tests/languages/godot
git ls-files -z '*.gd' ':!fixtures' | xargs -0 gdlint

# The crate carries the class reference that Godot itself writes.
(cd / && cargo info --quiet gdextension-api@0.5.1 >/dev/null)
for GODOT_API in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/gdextension-api-0.5.1/src/4.7/extension_api.json; do
    export GODOT_API
done
cargo test --quiet --locked --lib nothing_is_named_as_godot_4 -- --ignored | grep ' 1 passed'

project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
cd "$project"
for script in "$root"/fixtures/time/*.sim "$root"/fixtures/nested/*.sim "$root"/fixtures/tuning/*.sim; do
    "$FSM" gen "${script%.sim}.fsm.yaml" --saves --recorder --tests "$script" -o "$(basename "$script" .sim)_fsm.gd"
done
awk '/^```/ { copies = 0 } copies { print } /^```gdscript/ && !seen++ { copies = 1 }' \
    "$root/docs/generated-gdscript.md" >example.gd
gdlint .
rm example.gd
cp "$godot/play.gd" "$godot/game.gd" .
"$godot/run.sh" play.gd | grep 'all passed'

# Here Godot has to report errors, so its words are compared.
cp "$godot/mistakes.gd" "$root"/fixtures/release/siege/made/*.json .
printf 'tick\nexpect state truce\n' >stuck.sim
"$FSM" gen "$root/fixtures/release/siege/siege.fsm.yaml" --saves --tests stuck.sim -o siege.gd
"$godot/run.sh" mistakes.gd | grep -v ' At: ' | sed 's/\[[A-Za-z]*:[0-9]*\]/[host]/' | diff "$godot/mistakes.txt" -
echo "saves of the other languages load, and mistakes are named"
