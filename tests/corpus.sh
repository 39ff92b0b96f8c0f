#!/usr/bin/env bash
# Runs fsm on a folder of real Unity and Godot files, which are not part of the repository.
#
#   FSM=target/release/fsm tests/corpus.sh FOLDER
#
# FOLDER/index.tsv has a header, and then for each file its path and its number of states, or
# `binary`. Further columns are ignored. Needs jq.
set -euo pipefail

fsm=${FSM:-fsm}
folder=${1:?usage: tests/corpus.sh FOLDER}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
files=0 machines=0 failures=0

fail() {
    echo "FAIL $name: $1"
    failures=$((failures + 1))
}

# Runs fsm with its output in $work/out. The first argument is the highest exit code that is fine.
run() {
    local highest=$1 code=0
    shift
    "$fsm" "$@" >"$work/out" 2>"$work/errors" </dev/null || code=$?
    [ "$code" -le "$highest" ] || fail "fsm $1 exits $code: $(head -n 3 "$work/errors")"
}

# Whether the lint report has a finding for which the jq condition holds.
finds() { jq -e "any(.findings[]; $1)" "$work/lint.json" >/dev/null; }

check_machine() {
    local pick=(--machine "$1")
    run 0 dot "$file" "${pick[@]}"
    run 0 gen "$file" "${pick[@]}"
    run 1 merge "$file" "${pick[@]}"
    run 0 convert "$file" "${pick[@]}" -o "$work/converted.fsm.yaml"
    run 0 diff "$file" "$work/converted.fsm.yaml" "${pick[@]}"
    jq -c --arg name "$1" '.findings[] | select(.machine == $name) | .witness // empty' \
        "$work/lint.json" >"$work/witnesses"
    while IFS= read -r witness; do
        jq -r . <<<"$witness" >"$work/witness.sim"
        run 0 sim "$file" "$work/witness.sim" "${pick[@]}"
    done <"$work/witnesses"
    machines=$((machines + 1))
}

check_known_fault() {
    case $name in
    */Monster_Goblin.controller)
        finds '.rule == "flicker" and (.states | sort) == ["Goblin_Attack", "Goblin_Idle"]' ;;
    */Piranha.controller)
        finds '.rule == "dead-transition" and (.message | contains("piranhadie"))' &&
            finds '.rule == "unreachable-state" and .severity == "warning"' ;;
    */AnimatorController_Jamo-at-b88c3dc.controller)
        finds '.rule == "unknown-name"' ;;
    */default_avatar_hand_state_machine.tres)
        finds '.rule == "ignored-condition" and (.transitions | length) == 62' ;;
    esac || fail "its known fault is not found"
}

while IFS=$'\t' read -r name expected _; do
    file=$folder/$name
    files=$((files + 1))
    # A file with no machine in it exits 2, and still prints its report.
    run 2 lint "$file" --notes --format json
    mv "$work/out" "$work/lint.json"
    if [ "$expected" = binary ]; then
        finds '.rule == "skipped-file"' || fail "no skipped-file warning"
        continue
    fi
    ! finds '.rule == "analysis-incomplete"' || fail "analysis-incomplete"
    check_known_fault
    run 2 list "$file" --format json
    states=$(jq '[.machines[].states] | add // 0' "$work/out")
    [ "$states" = "$expected" ] || fail "$states states, not $expected"
    jq -r '.machines[].name' "$work/out" >"$work/machines"
    while IFS= read -r machine; do
        check_machine "$machine"
    done <"$work/machines"
done < <(tail -n +2 "$folder/index.tsv")

echo "$files files, $machines machines, $failures failures"
[ "$files" -gt 0 ] && [ "$failures" -eq 0 ]
