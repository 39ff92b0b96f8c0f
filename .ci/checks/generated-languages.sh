#!/bin/sh
# The other languages do what Rust and the simulator do. Needs Node, the .NET SDK, Godot 3, gdtoolkit
# and a crate registry.
set -eu
root=$PWD
csharp=$root/tests/languages/csharp.sh
tools=$root/benches/typescript/node_modules/.bin

benches/typescript/build.sh
(cd benches/typescript && "$tools/tsc" && "$tools/eslint" --max-warnings 0 .)
benches/csharp/run.sh --build
echo "benchmarks: compiled and linted"

TSC=$tools/tsc cargo test --quiet --lib codegen::proof::all_languages -- --ignored
echo "random machines: the same runs, recordings and saves in four languages"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
echo '{"type": "module"}' >package.json

# Prints the outcome of a script, in C# and then in TypeScript, each with its exit status.
outcomes() {
    for file in machine.cs machine.ts; do
        "$FSM" gen "$1" --saves --recorder --tests "$2" -o $file
    done
    "$csharp" standard machine.dll -define:FSM_TESTS machine.cs
    "$tools/tsc" --strict --target es2020 --module nodenext machine.ts
    dotnet machine.dll && echo "C# 0" || echo "C# $?"
    node -e 'import("./machine.js").then((it) => it.runTests())' 2>&1 && echo "TS 0" || echo "TS $?"
}
for script in "$root"/fixtures/time/*.sim "$root"/fixtures/nested/*.sim "$root"/fixtures/tuning/*.sim; do
    outcomes "${script%.sim}.fsm.yaml" "$script" >report
    [ "$(grep -c -x -e 'C# 0' -e 'TS 0' report)" = 2 ] || { cat report && exit 1; }
done
printf 'tick\nexpect state run\n' >stuck.sim
outcomes "$root/fixtures/hero.fsm.yaml" stuck.sim >report
for line in 'FAILED stuck.sim:2' 'C# 1' 'Error: stuck.sim:2' 'TS 1'; do
    grep -q "$line" report || { cat report && exit 1; }
done
echo "fixtures: their scripts pass, and a false expectation fails at its line"

cp "$root"/tests/languages/fuse.* .
"$FSM" gen fuse.fsm.yaml --saves --recorder -o fuse.g.cs
"$FSM" gen fuse.fsm.yaml --saves -o fuse.ts
"$csharp" program fuse.dll -define:DEBUG fuse.g.cs "$root/tests/languages/Fuse.cs"
dotnet fuse.dll
"$tools/tsc" --strict --target es2020 --module nodenext fuse.ts
node fuse.test.mjs
echo "fuse: odd frames make whole ticks, and text that looks like a date is saved as it is"

# The game has a type for every word in the file, right beside the generated ones. The nearest name
# wins, so this stands for those further out too. Global usings are checked apart.
siege=$root/fixtures/release/siege/siege
"$FSM" gen "$siege.fsm.yaml" --saves --recorder --tests "$siege.sim" --namespace Game.Hero -o crowded.cs
sed -En 's/^    (public|internal) [a-z ]*(class|struct|enum|interface) (\w+).*/\3/p' crowded.cs >own
grep -oE '\b[A-Za-z_]\w*' crowded.cs | sort -u | grep -vxFf own |
    sed 's/.*/class @& {} class @&<T0> {} class @&<T0, T1> {}/' >types
{
    echo 'global using Godot.Collections; global using static Godot.Collections.Array;'
    echo 'namespace Godot.Collections { class Array {} class Dictionary<K, V> {} class State {} }'
    echo 'namespace Game.System {} namespace Game.Math {} class Convert {}'
    echo 'namespace Game.Hero {' && cat types && echo '}'
} >neighbours.cs
"$csharp" program crowded.dll -define:FSM_TESTS -nowarn:CS8981 crowded.cs neighbours.cs
dotnet crowded.dll
echo "names: C# compiles beside any of the game's"

TSC=$tools/tsc "$root/fixtures/release/siege/build.sh" "$scratch/siege"
# How often a recorder expects a state is no part of the promise.
same_as() {
    grep -v -E '^(\[")?expect state ' "$1" >expected
    grep -v -E '^(\[")?expect state ' | diff expected -
}
(cd siege/made && dotnet ../game.dll | same_as csharp.txt && node ../main.mjs | same_as typescript.txt)
echo "release: its games compile, load their saves and play the same"

# Writes each block of a language in a page to a file of its own.
examples() {
    awk -v fence="\`\`\`$1" -v extension="$2" '
        $0 == fence { file = "example" ++count "." extension; next }
        /^```/ { file = "" }
        file { print > file }' "$root/docs/generated-$1.md"
}
examples csharp cs
"$FSM" gen "$root/docs/game/player.fsm.yaml" -o player.cs
"$FSM" gen "$root/fixtures/hero.fsm.yaml" -o hero.cs
"$csharp" library examples.dll example1.cs example2.cs player.cs hero.cs "$root/tests/languages/Engines.cs"
echo "manual: its examples compile"
