#!/usr/bin/env bash
# Holds the Godot 3 reader against the engine itself, on seeded random machines.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cp tests/godot3/record.gd "$work"
echo 'config_version=4' >"$work/project.godot"
HOME=$work LANG=en_US timeout 120 godot3-server --path "$work" --script record.gd >"$work/log" 2>&1 || true
if grep -q 'ERROR' "$work/log" || [ ! -e "$work/299.sim" ]; then
    head -n 30 "$work/log"
    exit 1
fi
"$FSM" test "$work" >"$work/results" || { head -n 60 "$work/results"; exit 1; }
grep passed "$work/results"
