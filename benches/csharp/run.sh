#!/bin/sh
# Generated C# against hand-written C#. Needs the .NET SDK. With `--build`, it is only compiled.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"${FSM:?name a binary of fsm}" gen "$here/../generated/fighter.fsm.yaml" -o "$scratch/Fighter.cs"
"$FSM" gen "$here/../../fixtures/hero.fsm.yaml" -o "$scratch/Hero.cs"
"$here/../../tests/languages/csharp.sh" program "$scratch/bench.dll" "$here"/*.cs "$scratch"/*.cs
# Engines compile once and without a profile, so the same is done here.
[ "${1:-}" = --build ] || DOTNET_TieredCompilation=0 dotnet "$scratch/bench.dll"
