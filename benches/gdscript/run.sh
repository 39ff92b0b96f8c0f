#!/bin/sh
# Generated GDScript against a hand-written `match`. Needs Debian's godot3-server.
set -eu
fsm=$(realpath "$(command -v "${FSM:?name a binary of fsm}")")
here=$(cd "$(dirname "$0")" && pwd)
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
cp "$here"/*.gd "$project"
cd "$project"
"$fsm" gen "$here/../generated/fighter.fsm.yaml" -o fighter_fsm.gd
"$fsm" gen "$here/../../fixtures/hero.fsm.yaml" -o hero_fsm.gd
"$here/../../tests/languages/godot/run.sh" bench.gd
