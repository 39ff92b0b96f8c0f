//! `fsm facts` and `fsm find`, and the rules for everyday slips.

use crate::support::{Project, files_in, fsm};

const MATCH: &str = "fixtures/ports/match.fsm.yaml";
const BOSS: &str = "fixtures/faulty/stuck/boss.fsm.yaml";

#[test]
fn each_slip_has_the_finding_on_its_first_line_and_no_other() {
    for file in files_in("fixtures/faulty/slips", ".fsm.yaml") {
        let text = std::fs::read_to_string(&file).unwrap();
        let rule = text.lines().next().unwrap().trim_start_matches("# lint: ");
        let report = fsm(&["lint", file.to_str().unwrap(), "--format", "json"]).exits(1).json();
        let found: Vec<_> =
            report["findings"].as_array().unwrap().iter().map(|it| &it["rule"]).collect();
        assert_eq!(found, [rule], "{file:?}");
    }
}

#[test]
fn a_fact_comes_with_its_never() {
    let facts = fsm(&["facts", MATCH, "warmup_timed", "--format", "json"]).exits(0).json();
    assert_eq!(facts["facts"][0]["state"], "warmup_timed");
    assert_eq!(facts["facts"][0]["text"], "`world_paused` is always false");
    assert_eq!(facts["facts"][0]["never"], "in(warmup_timed) and world_paused");
    fsm(&["facts", MATCH, "runing"]).exits(2).complains("did you mean `running`?");
}

#[test]
fn the_odd_way_in_has_a_script() {
    let project = Project::new().with(
        "a.fsm.yaml",
        "initial: idle
vars: {armed: bool}
states: [idle, aim, fire, hurt]
transitions:
  - {from: idle, on: draw, do: armed = true, to: aim}
  - {from: aim, on: shoot, to: fire}
  - {from: aim, on: hit, to: hurt}
  - {from: [aim], on: cancel, do: armed = false, to: idle}
  - {from: fire, after: 1s, do: armed = false, to: idle}
  - {from: hurt, after: 1s, to: idle}",
    );
    let run = project.fsm(&["facts", "a.fsm.yaml", "idle"]).exits(0);
    run.prints("`armed` is false after every way in but hurt → idle").prints("send hit");
}

#[test]
fn what_the_budget_leaves_is_marked() {
    fsm(&["facts", MATCH, "--budget", "100"]).exits(0).prints("undecided");
    fsm(&["find", MATCH, "in(running) and world_paused", "--budget", "100"])
        .exits(2)
        .complains("--budget");
}

#[test]
fn find_gives_a_script_or_a_proof() {
    let script = fsm(&["find", BOSS, "in(stunned) and angry", "--for", "5s"]).exits(0).stdout;
    Project::new()
        .with("a.fsm.yaml", include_str!("../../fixtures/faulty/stuck/boss.fsm.yaml"))
        .fsm_with_input(&["sim", "a.fsm.yaml"], script)
        .exits(0);
    fsm(&["find", BOSS, "in(roar)", "--for", "4s"]).exits(1).prints("never holds for 4s");
    fsm(&["find", MATCH, "in(running) and world_paused"]).exits(1).prints("at 50 ticks a second");
    fsm(&["find", "fixtures/tuning/ogre.fsm.yaml", "sight > 25"])
        .exits(0)
        .prints("tune sight = 30");
}

#[test]
fn find_points_at_a_mistake_in_its_arguments() {
    fsm(&["find", BOSS, "in(stuned)"]).exits(2).complains("did you mean `stunned`?");
    fsm(&["find", BOSS, ""]).exits(2).complains("expected a condition");
    fsm(&["find", BOSS, "angry", "--for", "soon"]).exits(2).complains("`soon` is not a duration");
}
