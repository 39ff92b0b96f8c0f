#!/bin/sh
# Fuzzes each reader in turn, starting from the fixtures. Needs nightly Rust and cargo-fuzz.
# Usage: tests/fuzz/run.sh [SECONDS_EACH [TARGET...]]
set -eu
cd "$(dirname "$0")/../.."
seconds=${1:-150}
[ $# -gt 0 ] && shift
[ $# -gt 0 ] || set -- condition definition crossfire script recording unity godot

seed() {
    find fixtures -type f -name "$1" -exec cp {} "$corpus" \;
}

status=0
for target; do
    corpus=tests/fuzz/corpus/$target
    mkdir -p "$corpus"
    case $target in
    condition)
        echo 'else and !(speed >= fast || surface != mud) and pressed(pause)' >"$corpus/guard"
        echo 'in(run) and 1.5e0 < health or not grounded == true' >"$corpus/never"
        echo 'running(coyote) and finished(body) or expired(rage) and damage > 1' >"$corpus/time"
        echo 'start coyote' >"$corpus/action"
        ;;
    definition) seed '*.fsm.yaml' ;;
    crossfire) seed '*.xml' ;;
    script)
        seed '*.sim'
        printf '%s\n' 'repeat 2' 'send hit damage = 2, side = left' 'tick until in(fall) within grace' \
            'end' 'expect suspended idle' >"$corpus/blocks"
        ;;
    recording)
        seed '*.csv'
        echo '{"frame": 1, "speed": 10.5, "jump": true, "event": "save", "dt": 0.1}' >"$corpus/json"
        echo '{"event": ["save", "hit damage = 2, side = left"], "state": "air"}' >"$corpus/events"
        ;;
    unity) seed '*.controller' ;;
    godot) seed '*.tscn' && seed '*.tres' ;;
    esac
    # The crate forbids unsafe code, so a sanitizer would only cost time.
    cargo +nightly fuzz run --fuzz-dir tests/fuzz --sanitizer none --codegen-units 16 "$target" -- \
        -max_total_time="$seconds" -timeout=10 -print_final_stats=1 || status=1
done
exit $status
