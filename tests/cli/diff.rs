//! `fsm diff`

use std::fs;

use serde_json::json;

use crate::support::{Project, fsm};

/// A fixture as `old.fsm.yaml`, and with `edits` as `new.fsm.yaml`.
fn edited(fixture: &str, edits: &[(&str, &str)]) -> Project {
    let old = fs::read_to_string(format!("fixtures/{fixture}.fsm.yaml")).unwrap();
    let new = edits.iter().fold(old.clone(), |text, (from, to)| text.replace(from, to));
    assert_ne!(old, new);
    Project::new().with("old.fsm.yaml", old).with("new.fsm.yaml", new)
}

const DIFF: [&str; 3] = ["diff", "old.fsm.yaml", "new.fsm.yaml"];

fn with(flags: &[&'static str]) -> Vec<&'static str> {
    [&DIFF, flags].concat()
}

#[test]
fn two_formats_of_one_machine_are_equivalent() {
    let run =
        fsm(&["diff", "fixtures/hero.fsm.yaml", "fixtures/hero.scene.xml", "--format", "json"])
            .exits(0);
    assert_eq!((&run.json()["equivalent"], &run.json()["witness"]), (&json!(true), &json!(null)));
}

#[test]
fn the_witness_passes_on_the_old_machine_and_fails_on_the_new() {
    let cases = [
        ("hero", "speed > 10", "speed >= 10"),
        ("hero", "run: {plays: run}", "run: {plays: idle}"),
        ("player", "[invincible = false, stop_trail]", "[stop_trail]"),
        (
            "player",
            "[invincible = true, start_trail]",
            "[invincible = true, start_trail, start_trail]",
        ),
        ("screens", "reset: menu", "to: menu"),
        ("screens", "pressed(jump)", "jump"),
        ("dialogs", "Saved", "Done"),
        ("jumps", "default: 2", "default: 1"),
    ];
    for (fixture, from, to) in cases {
        let project = edited(fixture, &[(from, to)]);
        let run = project.fsm(&with(&["--format", "json"])).exits(1);
        project.write("w.sim", run.json()["witness"].as_str().unwrap());
        project.fsm(&["sim", "old.fsm.yaml", "w.sim"]).exits(0);
        project.fsm(&["sim", "new.fsm.yaml", "w.sim"]).exits(1);
    }
}

#[test]
fn names_count_unless_ignored() {
    let project = edited("gardener", &[("walk", "stroll")]);
    project.fsm(&DIFF).exits(1).prints("removed state walk").prints("added   state stroll");
    project.fsm(&with(&["--ignore-names"])).exits(0);
}

#[test]
fn an_edit_that_only_the_vars_make_harmless_is_equivalent() {
    edited("player", &[("on: dash,", "on: dash, when: not invincible,")])
        .fsm(&DIFF)
        .exits(0)
        .prints("changed transition [idle, run] → dash on dash\n");
}

#[test]
fn order_is_listed_and_judged() {
    let jump = "  - {from: \"*\", to: jump, when: jump}\n";
    edited("hero", &[(jump, ""), ("transitions:\n", &format!("transitions:\n{jump}"))])
        .fsm(&DIFF)
        .exits(1)
        .prints("moved   transition * → jump when jump");
}

#[test]
fn the_way_a_game_drives_it_counts() {
    edited("hero", &[("initial:", "tick_rate: 30\ninitial:")])
        .fsm(&DIFF)
        .exits(1)
        .prints("`tick_rate` was 60 and is now 30");
    edited("hero", &[("jump: trigger", "jump: bool")])
        .fsm(&DIFF)
        .exits(1)
        .prints("`jump` was a trigger");
    edited("dialogs", &[(", external: true", "")])
        .fsm(&DIFF)
        .exits(1)
        .prints("no longer travel to profile");
}

#[test]
fn no_answer_is_exit_2() {
    edited("hero", &[("> 10", "> 11")])
        .fsm(&with(&["--budget", "10"]))
        .exits(2)
        .complains("budget")
        .never_says("quivalent");
    fsm(&["diff", "fixtures/hero.fsm.yaml", "fixtures/faulty/typos.fsm.yaml"])
        .exits(2)
        .complains("idel");
}

fn case(name: &str, flags: &[&str]) -> crate::support::Run {
    let [old, new] =
        ["old", "new"].map(|side| format!("fixtures/cases/diff-{name}-{side}.fsm.yaml"));
    fsm(&[&["diff", &old, &new], flags].concat())
}

#[test]
fn what_a_hook_reads_and_what_is_suspended_count() {
    case("order", &[]).exits(1).prints("ammo, as show_ammo sees it,  2    3");
    case("push", &[]).exits(1).prints("expect suspended");
}

#[test]
fn a_renamed_var_is_harmless_with_ignore_vars() {
    case("var", &[]).exits(1);
    case("var", &["--ignore-vars"]).exits(0).prints("but for vars and timers");
}

#[test]
fn a_harmless_edit_is_proved_whatever_the_counters_hold() {
    edited(
        "../benches/analysis/machines/platformer",
        &[("jump_buf > 0", "jump_buf >= 1"), ("not grab or not wall", "not (grab and wall)")],
    )
    .fsm(&DIFF)
    .exits(0);
}

#[test]
fn another_length_of_a_timer_has_a_witness() {
    let project = edited("ordinary/gun", &[("recoil: 0.2s", "recoil: 0.3s")]);
    project
        .fsm(&DIFF)
        .exits(1)
        .prints("changed timer recoil")
        .prints("passes on the old machine and fails on the new");
}
