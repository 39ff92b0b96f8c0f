#!/bin/bash
# Times refusals, and each command on large machines, with 2 GiB of memory. FSM names a release binary.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
ulimit -v $((2 * 1024 * 1024))

write() {
    awk -v shape="$1" -v count="${3:-0}" -f "$here/files.awk" >"$2"
}

# The fewest seconds in 5 runs of `fsm ARGS...`, as a whole process.
fastest() {
    hyperfine --shell=none --ignore-failure --runs 5 --export-csv times.csv "'$FSM' $*" >/dev/null 2>&1
    awk -F, 'NR == 2 { printf "%.3f", $(NF - 1) }' times.csv
}

# refusal WHAT WORDS_OF_THE_ERROR SHAPE FILE COMMAND...
refusal() {
    local what=$1 words=$2 shape=$3 file=$4
    shift 4
    write "$shape" "$file"
    local TIMEFORMAT='%U %S' seconds size
    seconds=$({ time "$FSM" "$@" "$file" >answer.txt 2>&1; } 2>&1 | awk '{ printf "%.2f", $1 + $2 }')
    grep -q limit-exceeded answer.txt
    grep -qF "$words" answer.txt
    size=$(wc -c <"$file" | awk '{ printf "%.1f", $1 / 1e6 }')
    echo "| $what | $size | $seconds | $(wc -c <answer.txt) |"
}

echo '| Past the limit | File, MB | CPU, s | Message, bytes |'
echo '|---|--:|--:|--:|'
refusal 'Size' '32 MiB' size a.fsm.yaml lint
refusal 'Nesting in YAML' 'YAML may nest' yaml-nesting a.fsm.yaml lint
refusal 'Nesting in XML' 'XML may nest' xml-nesting a.xml lint
refusal 'Nesting in a condition' 'condition may nest' condition-nesting a.fsm.yaml lint
refusal 'Terms of a condition' '10000 terms' condition-terms a.fsm.yaml lint
refusal 'Alias expansion' '5000000 values' aliases a.fsm.yaml lint
refusal 'Values in YAML' '5000000 values' values a.fsm.yaml lint
refusal 'States in YAML' '1000000 keys' states a.fsm.yaml lint
refusal 'States in XML' 'states is over' xml-states a.xml lint
refusal 'States in a Unity controller' '100000 states' unity-states a.controller lint
refusal 'States in a Godot resource' '100000 states' godot-states a.tres lint
refusal 'Sources of wildcards' 'lists expanded' wildcards a.fsm.yaml lint
refusal 'A duration, at the end of a sound file' '1e12' late-duration a.fsm.yaml lint
write counter small.fsm.yaml
refusal 'Ticks of one line, at the end of a sound script' 'ticks' late-ticks a.sim sim small.fsm.yaml
refusal 'Ticks that change something' 'change something' busy-ticks a.sim sim --quiet small.fsm.yaml

echo
echo '| Command | 20,000 states, s | 200,000 states, s | Ratio |'
echo '|---|--:|--:|--:|'
write ring small.fsm.yaml 20000
write ring large.fsm.yaml 200000
for command in 'list FILE' 'lint FILE' 'dot FILE' 'gen FILE' 'merge FILE' 'diff FILE FILE' 'convert FILE'; do
    read -ra small <<<"${command//FILE/small.fsm.yaml}"
    read -ra large <<<"${command//FILE/large.fsm.yaml}"
    # A time counts only if the command gets to its end.
    "$FSM" "${large[@]}" >/dev/null
    echo "${command%% *} $(fastest "${small[@]}") $(fastest "${large[@]}")" |
        awk '{ printf "| %s | %.2f | %.2f | %.1f |\n", $1, $2, $3, $3 / $2 }'
done
