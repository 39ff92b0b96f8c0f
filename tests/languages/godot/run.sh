#!/bin/sh
# Runs a script in Godot 3, with the working folder as its project. Any error of the engine fails it.
set -eu
echo 'config_version=4' >project.godot
HOME=$PWD LANG=en_US timeout 600 godot3-server --path . --script "$1" >godot.log 2>&1 || true
grep -v -e '^Godot Engine' -e '^ *$' godot.log | head -n 60
! grep -q -e ERROR -e FAILED godot.log
