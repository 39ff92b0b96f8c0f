//! Machines of the size of real games are decided within the default budget.

use crate::support::{Project, files_in, fsm};

fn rules_for(file: &str) -> Vec<String> {
    let report = fsm(&["lint", file, "--format", "json"]).json();
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["rule"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn counters_cooldowns_and_wildcards_are_decided() {
    assert_eq!(rules_for("benches/analysis/machines/brawler.fsm.yaml"), ["lost-press"; 6]);
    for name in
        ["adventurer", "cooldowns", "dragon", "frames", "platformer", "regions", "neighbours"]
    {
        assert_eq!(
            rules_for(&format!("benches/analysis/machines/{name}.fsm.yaml")),
            [""; 0],
            "{name}"
        );
    }
    assert_eq!(rules_for("benches/analysis/machines/outfits.controller"), [""; 0]);
    for name in ["score", "gold", "timers"] {
        assert_eq!(
            rules_for(&format!("benches/analysis/machines/{name}.fsm.yaml")),
            ["unreachable-state", "dead-transition"],
            "{name}"
        );
    }
}

#[test]
fn machines_with_time_and_nesting_and_ordinary_ones_are_clean() {
    for file in ["time", "nested", "ordinary", "ports", "tuning"]
        .iter()
        .flat_map(|it| files_in(&format!("fixtures/{it}"), ".fsm.yaml"))
    {
        // The game that it is ported from loses a jump and a dash.
        let expected: &[&str] =
            if file.ends_with("ports/player.fsm.yaml") { &["lost-press"; 2] } else { &[] };
        assert_eq!(rules_for(file.to_str().unwrap()), expected, "{file:?}");
    }
}

#[test]
fn what_needs_no_search_is_reported_whatever_the_budget() {
    fsm(&["lint", "benches/analysis/machines/score.fsm.yaml", "--budget", "1"])
        .exits(1)
        .prints("orphan is unreachable");
}

#[test]
fn diff_finds_what_lies_behind_counters_and_stacks() {
    for name in ["ammo", "toast"] {
        let [old, new] = ["old", "new"]
            .map(|side| format!("benches/analysis/machines/diff-{name}-{side}.fsm.yaml"));
        let report = fsm(&["diff", &old, &new, "--format", "json"]).exits(1).json();
        let witness = report["witness"].as_str().unwrap();
        assert!(witness.lines().count() <= 12, "{witness}");
        let script = Project::new().with("witness.sim", witness);
        let script = script.path("witness.sim");
        fsm(&["sim", &old, script.to_str().unwrap()]).exits(0);
        fsm(&["sim", &new, script.to_str().unwrap()]).exits(1);
    }
}

#[test]
fn a_tour_takes_every_transition_that_a_counter_guards() {
    for name in ["adventurer", "brawler", "cooldowns", "dragon", "platformer"] {
        let file = format!("{name}.fsm.yaml");
        let project = Project::new()
            .with(&file, std::fs::read(format!("benches/analysis/machines/{file}")).unwrap());
        project.fsm(&["test", "--generate", &file]).exits(0).never_says("transition");
        project.fsm(&["test"]).exits(0);
        project.fsm(&["merge", &file, "--apply", "--all"]).exits(0);
    }
}
