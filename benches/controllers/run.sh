#!/usr/bin/env bash
# Lints a folder of 2,000 Unity controllers, about 50 MB, and two whole generated projects.
#
#   FSM=target/release/fsm benches/controllers/run.sh [FOLDER]
#
# The controllers are copies of those below FOLDER, or else generated ones.
set -euo pipefail

fsm=${FSM:?name a release build of fsm in FSM}
here=$(dirname "$0")
count=2000
runs=5
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

source=${1:-$work/generated}
if [ $# -eq 0 ]; then
    mkdir "$source"
    for states in $(seq 4 19); do
        awk -v states="$states" -f "$here/controller.awk" >"$source/$states.controller"
    done
fi
originals=()
while IFS= read -r -d '' file; do
    originals+=("$file")
done < <(find "$source" -name '*.controller' -type f -print0 | sort -z)
if [ ${#originals[@]} -eq 0 ]; then
    echo "no controllers below $source" >&2
    exit 2
fi
for ((place = 0; place < count; place++)); do
    folder=$work/Assets/$((place / 100))
    [ -d "$folder" ] || mkdir -p "$folder"
    cp "${originals[place % ${#originals[@]}]}" "$folder/$place.controller"
done

read_all() { find "$work/Assets" -type f -exec cat {} +; }
# Findings are an answer, not a failure.
lint() { "$fsm" lint "$work/Assets" "$@" || [ $? -eq 1 ]; }

# The median of the runs, as "wall user system" in seconds.
measure() {
    local TIMEFORMAT='%R %U %S'
    "$@" >/dev/null 2>"$work/errors" || { head -n 20 "$work/errors" >&2; exit 1; }
    for _ in $(seq "$runs"); do
        { time "$@" >/dev/null 2>&1; } 2>&1
    done | sort -n | sed -n "$(((runs + 1) / 2))p"
}

megabytes=$(($(read_all | wc -c) / 1000000))
row() {
    local name=$1 times
    shift
    times=$(measure "$@")
    awk -v name="$name" -v size="$megabytes" \
        '{ printf "| %s | %.2f | %.2f | %.0f |\n", name, $1, $2 + $3, size / ($1 + 1e-9) }' <<<"$times"
}

echo "$count controllers, $megabytes MB, median of $runs runs. The target for lint is under 2 s."
echo
echo "| Command | Wall (s) | CPU (s) | MB/s |"
echo "|---|---:|---:|---:|"
row "cat (reading alone)" read_all
row "fsm list" "$fsm" list "$work/Assets"
row "fsm lint" lint
row "fsm lint --format json" lint --format json

echo
echo "Whole projects. The target is under 1 s for 100 MB, and ten times as long for ten times the files."
echo
echo "| Project | Files | MB | Wall (s) | CPU (s) |"
echo "|---|---:|---:|---:|---:|"
awk -v states=10 -f "$here/controller.awk" >"$work/hero"
lint_project() { "$fsm" lint "$work/project" || [ $? -eq 1 ]; }
for size in 40 400; do
    rm -rf "$work/project"
    awk -v size="$size" -v folder="$work/project" -v controller="$work/hero" -f "$here/project.awk"
    files=$(find "$work/project" -type f | wc -l)
    bytes=$(find "$work/project" -type f -exec cat {} + | wc -c)
    measure lint_project | awk -v size="$size" -v files="$files" -v bytes="$bytes" \
        '{ printf "| %d characters | %d | %.0f | %.2f | %.2f |\n", size, files, bytes / 1e6, $1, $2 + $3 }'
done
