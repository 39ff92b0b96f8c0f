//! Verdicts hold in the game: at each frame rate, and for all that generated code shows.

use crate::support::{Project, Run, fsm};

fn path(name: &str) -> String {
    format!("fixtures/verdicts/{name}")
}

/// "rule: message" for each finding.
fn lint(name: &str) -> Vec<String> {
    let report = fsm(&["lint", &path(&format!("{name}.fsm.yaml")), "--format", "json"]).json();
    let line = |it: &serde_json::Value| {
        format!("{}: {}", it["rule"].as_str().unwrap(), it["message"].as_str().unwrap())
    };
    report["findings"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_lock_is_found_behind_counters_and_whatever_else_moves() {
    for (name, message) in [
        ("defused-too-late", "defuse is never left once not running(round)"),
        ("out-of-food", "rest is never left once food == 0"),
        ("three-strikes", "there is no way back to online from offline and down once strikes == 3"),
        ("stunned-but-flashing", "stunned is never left once angry and stun is stopped"),
        ("one-region-done", "wait is never left once tries == 3"),
    ] {
        assert_eq!(lint(name), [format!("soft-lock: {message}")]);
    }
}

#[test]
fn a_finding_names_its_rates_unless_it_holds_at_all() {
    let broken =
        "invariant-violated: `in(windup)` can hold for 1s, in windup, at 30 ticks a second";
    assert!(lint("narrow-window").iter().any(|it| it == broken));
    let unreachable = |state: &str, rates: &str| {
        format!(
            "unreachable-state: {state} is unreachable: the transition that leads to it is never taken, at {rates} ticks a second"
        )
    };
    assert_eq!(
        lint("order-rests-on-rate")[..2],
        [unreachable("overload", "60 and 144"), unreachable("fire", "30")]
    );
}

#[test]
fn a_witness_plays_at_its_rate() {
    let project = Project::new().with_fixture("verdicts/narrow-window.fsm.yaml");
    project.fsm(&["lint", "--witness-dir", "found"]).exits(1).prints("tick 30 dt=0.033333334s");
    project.fsm(&["test", "found"]).exits(0);
}

#[test]
fn the_definition_says_at_which_rates_it_is_checked() {
    let summary = |keys: &str, after: &str| {
        let yaml = format!(
            "initial: a\n{keys}\nstates: {{a: , b: {{final: true}}}}\ntransitions: [{{from: a, to: b, after: {after}}}]"
        );
        Project::new().with("a.fsm.yaml", yaml).fsm(&["lint"])
    };
    summary("", "1s").prints("Checked 1 file at 30, 60 and 144 ticks a second: no findings.");
    summary("tick_rate: 50", "1s").prints("at 50 ticks a second:");
    summary("", "6 ticks").prints("at 60 ticks a second:");
    summary("consts: {wait: 6 ticks}", "wait").prints("at 60 ticks a second:");
    summary("frame_rates: [240, 30]\ntick_rate: 50", "6 ticks")
        .prints("at 30, 50 and 240 ticks a second:");
    summary("", "0").prints("Checked 1 file: no findings.");
    summary("frame_rates: [0]", "1s").exits(1).prints("a frame rate is a whole number of ticks");
    summary("never: {when: in(a), for: 90 ticks}", "1.49s").exits(0);
}

#[test]
fn a_move_into_another_region_is_about_that_region() {
    let findings = lint("moves-another-region").join("\n");
    assert!(
        findings.contains("flicker: run restarts") && !findings.contains("stand"),
        "{findings}"
    );
}

#[test]
fn small_tangles_are_decided() {
    for name in ["flicker-in-regions", "flicker-on-a-stack", "trigger-cleared-first"] {
        assert!(!lint(name).concat().contains("analysis-incomplete"), "{name}");
    }
    assert!(lint("trigger-cleared-first").concat().contains("s3 is unreachable"));
}

#[test]
fn soft_lock_says_when_it_runs_out_of_work() {
    let run = fsm(&[
        "lint",
        &path("defused-too-late.fsm.yaml"),
        "--budget",
        "20000",
        "--format",
        "short",
    ]);
    run.exits(1).prints("[analysis-incomplete]").prints("soft-lock (defuse)");
}

#[test]
fn diff_tells_these_apart() {
    for (pair, words) in [
        ("window-@.fsm.yaml", "differently at 30 ticks a second"),
        ("reentry-@.fsm.yaml", "exited fight, entered fight"),
        ("range-@.fsm.yaml", "`dash_speed` was 12 and is now 99"),
        ("range-@.fsm.yaml", "expect that speed == 10"),
        ("twelve-regions-@.fsm.json", "expect state a11"),
    ] {
        let [old, new] = ["old", "new"].map(|side| path(&pair.replace('@', side)));
        fsm(&["diff", &old, &new]).exits(1).prints(words);
    }
}

const KNIGHT: &str = "
initial: alive
consts: {reach: 2}
timers: {stun: 1s}
params: {parry: trigger, spare: bool}
vars: {blocks: {type: int, min: 0, max: 3}}
states:
  alive:
    parallel: true
    states:
      legs: {initial: walk, states: {walk: {plays: step, exit: brake}, halt: {update: breathe}}}
      arms: {initial: low, states: {low: {plays: hang}, high: {enter: blocks += 1}}}
transitions:
  - {from: walk, on: stop, to: halt}
  - {from: low, on: lift, to: high}
  - {from: high, on: struck, do: [clear parry, clang, start stun]}
";

fn knight_with(edits: &[(&str, &str)], flags: &[&str]) -> Run {
    let edited = edits.iter().fold(KNIGHT.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    });
    let project = Project::new().with("old.fsm.yaml", KNIGHT).with("new.fsm.yaml", edited);
    project.fsm(&[&["diff", "old.fsm.yaml", "new.fsm.yaml"], flags].concat())
}

#[test]
fn diff_sees_all_that_generated_code_shows() {
    let differs =
        |edits: &[(&str, &str)], words: &str| _ = knight_with(edits, &[]).exits(1).prints(words);
    differs(
        &[("plays: step", "plays: hang"), ("low: {plays: hang", "low: {plays: step")],
        "expect plays hang",
    );
    differs(&[(", exit: brake", ""), ("on: stop,", "on: stop, do: brake,")], "exited(walk)");
    differs(
        &[("{enter: blocks += 1}", "{}"), ("on: lift,", "on: lift, do: blocks += 1,")],
        "as entered(high) sees it",
    );
    differs(&[("clear parry, clang", "clang, clear parry")], "parry, as clang sees it");
    differs(
        &[("stun: 1s", "stun: 0.999s")],
        "`stun` was a timer of 1s and is now a timer of 0.999s",
    );
    differs(&[(", spare: bool", "")], "`spare` was a parameter and is now gone");
    differs(&[("spare: bool", "spare: {type: bool, default: true}")], "expect that not spare");
}

#[test]
fn diff_passes_over_parents_and_consts_that_one_side_has() {
    knight_with(&[("reach: 2", "range: 3")], &[]).exits(0);
    let wrapped = [(
        "initial: walk, states: {walk: {plays: step, exit: brake},",
        "initial: moving, states: {moving: {initial: walk, plays: step, exit: brake, states: [walk]},",
    )];
    knight_with(&wrapped, &[]).exits(0).prints("no run at 30, 60 and 144 ticks a second tells");
}

#[test]
fn states_are_one_only_if_they_are_at_every_rate() {
    let yaml = "
initial: idle
params: {high: bool}
states: [idle, jab, hook]
transitions:
  - {from: idle, on: punch, when: high, to: jab}
  - {from: idle, on: punch, when: not high, to: hook}
  - {from: jab, after: 105ms, to: idle}
  - {from: hook, after: 115ms, to: idle}
";
    let project = Project::new()
        .with("any.fsm.yaml", yaml)
        .with("fixed.fsm.yaml", format!("{yaml}tick_rate: 60"));
    project.fsm(&["merge", "--check", "fixed.fsm.yaml"]).exits(1).prints("at 60 ticks a second");
    project.fsm(&["merge", "--check", "any.fsm.yaml"]).exits(0);
    project
        .fsm(&["merge", "any.fsm.yaml", "jab", "hook"])
        .prints("at 144 ticks a second, jab goes to idle");
}
