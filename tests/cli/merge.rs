//! `fsm merge`

use std::fs;

use serde_json::{Value, json};

use crate::support::{Project, Run, fsm};

const EMOTES: &str = "fixtures/emotes.fsm.yaml";

fn groups(run: Run) -> Value {
    run.exits(0).json()["groups"].clone()
}

fn groups_in(yaml: &str) -> Value {
    groups(Project::new().fsm_with_input(&["merge", "-", "--format", "json"], yaml))
}

/// The result of `--apply`, checked with `fsm diff`.
fn applied(yaml: &str, flags: &[&str]) -> Run {
    let project = Project::new().with("old.fsm.yaml", yaml);
    let run = project.fsm(&[&["merge", "old.fsm.yaml", "--apply"], flags].concat()).exits(0);
    project
        .fsm_with_input(&["diff", "old.fsm.yaml", "-", "--ignore-names"], run.stdout.clone())
        .exits(0);
    run
}

#[test]
fn the_examples_give_the_verdicts_on_their_first_lines() {
    for name in ["emotes", "jumps", "walking"] {
        let file = format!("fixtures/{name}.fsm.yaml");
        let text = fs::read_to_string(&file).unwrap();
        let words: Vec<&str> = text.lines().next().unwrap().split_whitespace().skip(2).collect();
        let expected = match words[0] {
            "none" => json!([]),
            verdict => json!([{"verdict": verdict, "states": words[1..]}]),
        };
        assert_eq!(groups(fsm(&["merge", &file, "--format", "json"])), expected);
    }
}

#[test]
fn states_that_only_look_alike_stay_apart() {
    for name in ["hero", "gardener", "enemy", "player", "screens"] {
        fsm(&["merge", &format!("fixtures/{name}.fsm.yaml"), "--check"])
            .exits(0)
            .prints("no two are one state");
    }
    let fight = "
initial: idle
states: [idle, hurt, attack]
transitions:
  - {from: idle, on: hit, to: hurt}
  - {from: idle, on: strike, to: attack}
  - {from: [hurt, attack], to: idle, when: anim_done}";
    assert_eq!(
        groups_in(fight),
        json!([{"verdict": "entered-differently", "states": ["hurt", "attack"]}])
    );
    applied(fight, &[]).complains("no states were merged");
    applied(fight, &["--all"]).complains("merged attack into hurt");
}

#[test]
fn check_fails_only_on_same() {
    fsm(&["merge", EMOTES, "--check"]).exits(1).prints("plays: wave in wave, dance in dance");
    fsm(&["merge", "fixtures/walking.fsm.yaml", "--check"])
        .exits(0)
        .prints("speed: 5 in walk_grass");
}

#[test]
fn two_states_get_three_answers() {
    fsm(&["merge", EMOTES, "wave", "look"])
        .exits(0)
        .prints("are one state")
        .prints("the other look. That disagrees");
    fsm(&["merge", "fixtures/enemy.fsm.yaml", "attack", "stagger"])
        .prints("attack is entered from patrol on a tick, and stagger is not")
        .prints("on enter, attack does swing but stagger does nothing");
    let run =
        fsm(&["merge", "fixtures/jumps.fsm.yaml", "ground_jump", "air_jump", "--format", "json"]);
    assert!(
        run.json()["differences"]["entry"].is_null()
            && run.json()["differences"]["response"].is_string()
    );
    fsm(&["merge", EMOTES, "wave", "lok"]).exits(2).complains("did you mean `look`?");
    fsm(&["merge", EMOTES, "wave"]).exits(2);
}

const DOORS: &str = r#"
initial: hall
params: {left: bool}
states:
  hall:
  west: {plays: west, data: {light: 1}}
  east: {data: {light: 0.5}}
  attic:
transitions:
  - {from: hall, on: go, when: left, to: west}
  - {from: hall, on: go, when: else, to: east}
  - {from: "*", on: back, to: hall}
"#;

#[test]
fn clips_and_data_move_to_the_ways_in() {
    applied(DOORS, &[])
        .prints("plays: west")
        .prints("with: {light: 1}")
        .prints("attic")
        .never_says("to: west");
}

#[test]
fn a_group_that_cannot_be_merged_is_left_with_the_reason() {
    applied(&format!("{DOORS}never: in(west) and false"), &[])
        .complains("west is named by `in()`")
        .prints("to: west");
    applied(&DOORS.replace("{data: {light: 0.5}}", "{}"), &[]).complains("same kinds of data");
    let external = DOORS.replace("data: {l", "external: true, data: {l");
    applied(&external, &["--all"]).complains("west is external");
    let loops = format!(
        "{DOORS}  - {{from: west, on: go, to: west}}\n  - {{from: east, on: go, to: east}}"
    );
    applied(&loops, &[]).complains("what follows them differs");
}

#[test]
fn the_input_is_never_overwritten() {
    let project = Project::new().with("m.fsm.yaml", DOORS);
    project.fsm(&["merge", "m.fsm.yaml", "--apply", "-o", "./m.fsm.yaml"]).exits(2);
    assert_eq!(project.read("m.fsm.yaml"), DOORS);
}

#[test]
fn a_spent_budget_is_no_answer() {
    fsm(&["merge", EMOTES, "--budget", "20"]).exits(2).complains("budget");
}

#[test]
fn a_merged_state_is_final_if_one_of_its_members_was() {
    let yaml = "{initial: play, states: {play: , lost: , won: {final: true}}, transitions: [
        {from: play, on: end, to: lost}, {from: play, on: win, to: won}]}";
    applied(yaml, &["--all"]).complains("merged won into lost").prints("lost: {final: true}");
}

#[test]
fn merging_keeps_every_doc() {
    let run = fsm(&["merge", "fixtures/cases/merge-doc.fsm.yaml", "--apply"])
        .exits(0)
        .complains("merged dance into wave");
    ["top", "WAVE DOC", "DANCE DOC", "cutscene WIP", "T1", "T2", "T3", "T4"]
        .iter()
        .fold(run, |run, doc| run.prints(doc));
}

#[test]
fn merging_changes_only_the_lines_that_it_has_to() {
    let old = "\
# Emotes.
initial:   idle

states:
    idle:
    wave: {plays: wave}  # the first
    # Added for the party.
    dance:
        plays: dance  # loops

transitions:
- {from: idle, on: one, to: wave}
- from: idle  # rare
  on: two
  to: 'dance'
- {from: [wave, dance], after: 1s, to: idle}
- {from: dance, on: stop, to: idle}  # as below
- {from: wave, on: stop, to: idle}";
    let new = "\
# Emotes.
name: old
initial:   idle

states:
    idle:
    wave: {plays: wave}  # the first
    # Added for the party.
    # loops

transitions:
- {from: idle, on: one, to: wave}
- from: idle  # rare
  on: two
  to: 'wave'
  plays: dance
- {from: [wave], after: 1s, to: idle}
# as below
- {from: wave, on: stop, to: idle}";
    for line_end in ["\n", "\r\n"] {
        let run = applied(&old.replace('\n', line_end), &["--all"]);
        assert_eq!(run.stdout, new.replace('\n', line_end));
        run.complains("comments are kept, also those on what was removed");
    }
}

#[test]
fn merged_json_is_json() {
    let old = json!({
        "initial": "play",
        "states": ["play", "lost", {"won": {"final": true, "plays": "cheer"}}],
        "transitions": [
            {"from": "play", "on": "end", "to": "lost"},
            {"from": "play", "on": "win", "to": "won"},
        ],
    });
    let project = Project::new().with("a.fsm.json", format!("{old:#}"));
    project.fsm(&["merge", "a.fsm.json", "--apply", "--all", "-o", "b.fsm.json"]).exits(0);
    let new: Value = serde_json::from_str(&project.read("b.fsm.json")).unwrap();
    assert_eq!(new["states"], json!(["play", {"lost": {"final": true}}]));
    assert_eq!(new["transitions"][1]["plays"], "cheer");
}

#[test]
fn a_file_that_an_anchor_ties_together_is_written_afresh_with_a_warning() {
    let yaml = "initial: a # start\nstates: [a, b, &last c]\ntransitions:
- {from: a, on: one, to: b}
- {from: a, on: two, to: c, doc: *last}";
    applied(yaml, &["--all"]).complains("without its comments").prints("doc: c");
}

#[test]
fn only_sibling_leaves_are_one_state() {
    let yaml = "
initial: a
states:
  a: {initial: hub, states: [hub, x, y]}
  b: {initial: z, states: [z]}
transitions:
  - {from: hub, on: one, to: x}
  - {from: hub, on: two, to: y}
  - {from: hub, on: three, to: z}
  - {from: [x, y, z], after: 1s, to: hub}";
    let project = Project::new().with("a.fsm.yaml", yaml);
    project.fsm(&["merge", "a.fsm.yaml"]).exits(0).prints("entered-differently: x and y\n");
    project
        .fsm(&["merge", "a.fsm.yaml", "--apply", "--all"])
        .exits(0)
        .complains("6 states became 5");
    project.fsm(&["merge", "a.fsm.yaml", "x", "z"]).exits(2).complains("have the same parent");
}
