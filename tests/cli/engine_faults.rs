//! The smallest engine file of each kind that once got a wrong answer.

use crate::support::{Run, fsm};

const FOLDER: &str = "fixtures/faulty/engines";

fn lint(name: &str, more: &[&str]) -> Run {
    fsm(&[&["lint", &format!("{FOLDER}/{name}")], more].concat())
}

fn notes(name: &str) -> Run {
    lint(name, &["--notes"])
}

#[test]
fn a_behaviour_may_set_a_parameter_for_any_layer_or_end_a_loop() {
    notes("behaviour-in-other-layer.controller").exits(0).never_says("[flicker]");
    notes("behaviour-ends-loop.controller").exits(0).prints("note[flicker]");
}

#[test]
fn unity_findings_are_in_its_own_words() {
    let any_state = lint("any-state-one-state.controller", &[]);
    any_state.prints("Any State → Idle").prints("turn on Can Transition To Self").never_says("`*`");
    let duplicate = notes("same-target-same-name.controller").exits(0);
    duplicate.prints("note[dead-transition]").prints("duplicate").prints("Conditions");
    lint("nested-backticks.controller", &[])
        .prints("when not `In Heal`, so Run never")
        .never_says("error");
}

#[test]
fn an_edge_that_loses_by_its_priority_is_left_to_travel() {
    for name in ["g3-priority.tscn", "g4-priority.tscn"] {
        notes(name).exits(0).never_says("nondeterministic").prints("never fires by itself");
    }
}

#[test]
fn godot_3_travels_along_auto_edges_and_takes_disabled_ones() {
    for name in ["g3-travel-condition", "g3-disabled"] {
        fsm(&["sim", &format!("{FOLDER}/{name}.tscn"), &format!("{FOLDER}/{name}.sim")]).exits(0);
    }
}

#[test]
fn nothing_is_said_of_how_many_frames_godot_takes() {
    notes("g3-fade-flicker.tscn").prints("swap over and over while go").never_says("every tick");
    notes("g4-pass-through.tscn").prints("left as soon as it is entered").never_says("one tick");
}

#[test]
fn godot_4_edges_that_never_fire_or_always_do_are_warnings() {
    for (name, rule, words) in [
        ("g4-at-end-loop.tscn", "endless-wait", "`attack`, which loops"),
        ("g4-at-end-machine.tscn", "endless-wait", "never gets to End"),
        ("g4-missing-base-node.tscn", "ignored-condition", "counts 2 expressions as true"),
        ("g4-bad-expression.tscn", "dead-transition", "cannot parse"),
    ] {
        lint(name, &[]).exits(1).prints(&format!("warning[{rule}]")).prints(words);
    }
}
