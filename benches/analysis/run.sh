#!/bin/sh
# Times lint against Spin and at scale, and merge against OpenFst. FSM names a release binary.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$here"/*.pml "$here"/machines/* "$here/../../fixtures/hero.fsm.yaml" "$work"
cd "$work"

# Writes SHAPE-STATES.fsm.yaml, and prints that name.
machine() {
    awk -v shape="$1" -v states="$2" -v fst="$1-$2.txt" -f "$here/machines.awk" >"$1-$2.fsm.yaml"
    echo "$1-$2.fsm.yaml"
}

# The fewest milliseconds in RUNS runs of a command, as a whole process. Noise only adds time.
fastest() {
    hyperfine --shell=none --ignore-failure --warmup 1 --runs "$1" --export-csv times.csv "$2" >/dev/null 2>&1
    awk -F, 'NR == 2 { printf "%.1f", $(NF - 1) * 1000 }' times.csv
}

calculate() {
    awk "BEGIN { printf \"%.1f\", $1 }"
}

# A time counts only if the answer is complete.
lint_time() {
    "$FSM" lint --format short "$1" >report.txt || [ $? -eq 1 ]
    if grep analysis-incomplete report.txt >&2; then exit 1; fi
    fastest 3 "'$FSM' lint $1"
}

# Nothing for a machine that is checked at one rate anyway.
at_one_rate() {
    "$FSM" lint "$1" | grep -q '30, 60 and 144' || return 0
    { cat "$1" && echo 'tick_rate: 60'; } >fixed.fsm.yaml
    lint_time fixed.fsm.yaml
}

merge_time() {
    "$FSM" merge "$1" >/dev/null
    fastest 3 "'$FSM' merge $1"
}

# Generates, compiles and runs a verifier for NAME.pml.
spin_time() {
    verify="spin -a $1.pml && cc -O2 -o pan pan.c && ./pan -m2000000"
    sh -c "$verify" | grep -q 'errors: 0'
    fastest 3 "sh -c '$verify'"
}

# That of the last `spin_time`, without generating and compiling it.
search_time() {
    fastest 5 "./pan -m2000000"
}

megabytes() {
    /usr/bin/time -f %M -o memory.txt "$@" >/dev/null || true
    echo $(($(tail -n 1 memory.txt) / 1024))
}

spin=$(spin_time hero)
search=$(search_time)
"$FSM" lint hero.fsm.yaml >/dev/null
hero=$(fastest 200 "'$FSM' lint hero.fsm.yaml")
small=$(lint_time "$(machine wide 3000)")
large=$(lint_time "$(machine wide 30000)")
buttons=$(lint_time "$(machine buttons 20)")
counter=$(lint_time "$(machine counter 7)")
cat <<END
| lint | ms | |
|---|---:|---|
| hero.fsm.yaml | $hero | Spin takes $spin ms, and its search alone $search: $(calculate "$spin / $hero") and $(calculate "$search / $hero") times as long |
| 3,000 states, 12,000 transitions, 100 parameters | $small | |
| 30,000 states, 120,000 transitions | $large | $(calculate "$large / $small") times the row above |
| 16 buttons, 20 states | $buttons | |
| A counter to 1,000 | $counter | |

| Machine | lint, ms | At one rate, ms | MB | merge, ms | test --generate, ms | Spin, ms | Its search, ms |
|---|--:|--:|--:|--:|--:|--:|--:|
END
for file in "$here"/machines/*; do
    file=$(basename "$file")
    name=${file%%.*}
    case $name in diff-*) continue ;; esac
    lint=$(lint_time "$file")
    merge=$(fastest 3 "'$FSM' merge $file")
    tour=$(fastest 3 "'$FSM' test --generate $file --force")
    peer=$(if [ -f "$name.pml" ]; then echo "$(spin_time "$name") | $(search_time)"; else echo '|'; fi)
    echo "| $name | $lint | $(at_one_rate "$file") | $(megabytes "$FSM" lint "$file") | $merge | $tour | $peer |"
done
cat <<END

| facts | ms |
|---|--:|
$(for file in "$here"/../../fixtures/ports/*.fsm.yaml; do
    echo "| $(basename "$file" .fsm.yaml) | $(fastest 3 "'$FSM' facts '$file'") |"
done)

| diff | ms |
|---|--:|
| ammo | $(fastest 3 "'$FSM' diff diff-ammo-old.fsm.yaml diff-ammo-new.fsm.yaml") |
| toast | $(fastest 3 "'$FSM' diff diff-toast-old.fsm.yaml diff-toast-new.fsm.yaml") |

| merge | Whole, ms | Without loading, ms | OpenFst, ms | Whole / OpenFst | Without loading / OpenFst |
|---|---:|---:|---:|---:|---:|
END
for states in 10000 100000; do
    file=$(machine acceptor "$states")
    whole=$(merge_time "$file")
    alone=$(calculate "$whole - $(fastest 3 "'$FSM' list $file")")
    minimize="fstcompile --acceptor acceptor-$states.txt | fstminimize >minimal.fst"
    sh -c "$minimize"
    peer=$(fastest 3 "sh -c '$minimize'")
    echo "| $states states, 4 events | $whole | $alone | $peer | $(calculate "$whole / $peer") | $(calculate "$alone / $peer") |"
done
chain=$(merge_time "$(machine chain 100000)")
guarded=$(merge_time "$(machine guarded 250)")
echo "| A chain of 100000 states | $chain | | | | |"
echo "| 250 states, 1,600 conditions over 20 bools | $guarded | | | | |"
