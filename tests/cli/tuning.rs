//! Knobs, rolls and values, through each command.

use crate::support::{Project, Run, fsm};

const FILE: &str = "a.fsm.yaml";

fn ogre() -> Project {
    Project::new().with(FILE, include_str!("../../fixtures/tuning/ogre.fsm.yaml"))
}

fn edited_ogre(old: &str, new: &str) -> Project {
    let project = ogre();
    let text = project.read(FILE);
    assert!(text.contains(old), "{old}");
    project.with("b.fsm.yaml", text.replace(old, new))
}

fn lint(keys: &str, options: &[&str]) -> Run {
    let project = Project::new().with(FILE, format!("initial: a\nstates: [a, b]\n{keys}"));
    project.fsm(&[&["lint", FILE], options].concat())
}

#[test]
fn the_examples_pass_their_scripts() {
    fsm(&["test", "fixtures/tuning"]).exits(0).prints("3 passed");
    fsm(&["lint", "fixtures/tuning/ogre.fsm.yaml"])
        .exits(0)
        .prints("the preset `elite` and 4 ends");
}

#[test]
fn bad_input_names_the_place_and_the_cause() {
    for (keys, place, cause) in [
        ("transitions: {from: a, on: e, chance: 120%, to: b}", "3:39", "not from 0 to 100%"),
        ("transitions: {from: a, on: e, to: {a: 0, b: 0}}", "3:39", "weights are all zero"),
        ("transitions: {from: a, after: 3s..1s, to: b}", "3:31", "runs backwards"),
        ("tuning: {k: {default: 3, max: 5}}\npresets: {p: {k: 9}}", "4:18", "above the `max`"),
        ("tuning: {k: 3}\ntransitions: {from: a, after: k, to: b}", "4:31", "of type duration"),
        ("tuning: {k: 3}\nparams: {x: {type: int, max: k}}", "4:30", "`k` is a knob"),
        ("params: {x: int, y: float}\nnever: x < y", "4:8", "cannot be compared"),
        (
            "params: {j: trigger}\ntransitions: {from: a, when: j, chance: 1/2, to: b}",
            "4:41",
            "trigger",
        ),
    ] {
        lint(keys, &["--format", "short"])
            .exits(1)
            .prints(&format!("{FILE}:{place}:"))
            .prints(cause);
    }
}

#[test]
fn a_way_out_that_needs_luck_counts_only_if_it_is_rolled_again() {
    let keys = |more| {
        format!("transitions: [{{from: a, {more}chance: 1%, to: b}}, {{from: b, on: e, to: a}}]")
    };
    lint(&keys(""), &[])
        .exits(1)
        .prints("a is never left once a `chance` has missed")
        .prints("roll ");
    lint(&keys("for: 1s, "), &[]).exits(0);
    lint(&keys("on: e, "), &[]).exits(0);
}

#[test]
fn what_only_a_preset_allows_is_not_dead() {
    let keys = "tuning: {odds: 0%}\ntransitions: [{from: a, on: e, chance: odds, to: b}, {from: b, on: e, to: a}]";
    lint(keys, &[]).exits(1).prints("b is unreachable");
    lint(&format!("{keys}\npresets: {{elite: {{odds: 5%}}}}"), &[])
        .never_says("unreachable")
        .never_says("dead");
}

#[test]
fn a_fault_at_an_end_of_a_range_or_a_given_value_names_it() {
    let keys = |knob| {
        format!(
            "tuning: {{stop: {knob}}}\nparams: {{speed: float}}
transitions: [{{from: a, when: speed > 10, to: b}}, {{from: b, when: speed < stop, to: a}}]"
        )
    };
    lint(&keys("8.0"), &[]).exits(0);
    lint(&keys("8.0"), &["--tune", "stop=12"]).exits(1).prints("flicker").prints("tune stop = 12");
    lint(&keys("{default: 8.0, max: 15}"), &[]).exits(1).prints("with `stop = 15`");
}

#[test]
fn odds_are_right_and_the_same_at_any_rate() {
    let project = Project::new().with(
        FILE,
        "initial: a
states: {a: , b: {enter: rare}, c: {enter: usual}}
transitions:
  - {from: a, for: 0.5s, chance: 25%, do: hit, to: {b: 1, c: 4}}
  - {from: [b, c], on: back, to: a}",
    );
    let calls = |ticks: &str| {
        let script = format!("seed 1\nrepeat 8000\n{ticks}\nsend back\nend");
        let run = project.fsm_with_input(&["sim", FILE, "-", "--format", "csv"], script).exits(0);
        ["hit", "rare"].map(|hook| run.stdout.matches(hook).count())
    };
    let [hits, rare] = calls("tick 15 dt=0.033333334");
    assert!(hits.abs_diff(2_000) < 120 && rare.abs_diff(400) < 60, "{hits} and {rare}");
    assert_eq!(calls("tick 72 dt=0.006944445"), [hits, rare]);
}

#[test]
fn asking_why_rolls_nothing() {
    let path = |options: &[&str]| {
        let run =
            ogre().fsm_with_input(&[&["sim", FILE, "-"], options].concat(), "seed 3\nwait 60s");
        run.exits(0).stdout.lines().last().unwrap().to_owned()
    };
    assert_eq!(path(&[]), path(&["--why"]));
}

#[test]
fn a_recording_tunes_and_seeds() {
    let project = ogre().with("a.csv", "seed,sight,distance,state\n5,10,15,rest\n,99,,chase\n");
    project.fsm(&["sim", FILE, "a.csv"]).exits(0).complains("sight");
}

#[test]
fn diff_sees_other_odds_weights_ranges_and_knobs() {
    for (old, new) in [
        ("50%", "51%"),
        ("jab: 3", "jab: 2"),
        ("1s..3s", "1s..4s"),
        ("max: 30", "max: 31"),
        ("sight: 20", "sight: 21"),
        ("after: windup", "after: 500ms"),
        ("distance <= reach", "distance < reach"),
    ] {
        edited_ogre(old, new).fsm(&["diff", FILE, "b.fsm.yaml"]).exits(1);
    }
    for (old, new) in
        [("jab: 3, sweep: 1", "jab: 75, sweep: 25"), ("distance <= reach", "reach >= distance")]
    {
        edited_ogre(old, new).fsm(&["diff", FILE, "b.fsm.yaml"]).exits(0);
    }
}

#[test]
fn generated_scripts_take_every_outcome() {
    let project = ogre();
    project.fsm(&["test", "--generate", FILE]).exits(0);
    project.fsm(&["test", "--min-coverage", "100"]).exits(0);
}

#[test]
fn knobs_presets_and_weighted_targets_are_renamed() {
    let project = ogre();
    for (old, new) in [
        ("sight", "eyes"),
        ("windup", "delay"),
        ("flinch", "wince"),
        ("elite", "boss"),
        ("sweep", "slam"),
        ("damage", "harm"),
    ] {
        let expected = project.read(FILE).replace(old, new);
        project.fsm(&["rename", FILE, old, new]).exits(0);
        assert_eq!(project.read(FILE), expected);
    }
}

#[test]
fn a_diagram_shows_odds_weights_ranges_and_knobs() {
    let run = ogre().fsm(&["dot", FILE]).exits(0);
    run.prints("chance 50%").prints("weight 3").prints("after 1s..3s").prints("after windup");
}

#[test]
fn convert_and_merge_keep_the_machine() {
    let project = ogre();
    project.fsm(&["convert", FILE, "-o", "b.fsm.yaml"]).exits(0);
    project.fsm(&["diff", FILE, "b.fsm.yaml"]).exits(0);
    project
        .fsm(&["merge", FILE, "--apply", "-o", "b.fsm.yaml"])
        .complains("jab is a target with a weight");
    project.fsm(&["diff", FILE, "b.fsm.yaml"]).exits(0);
}
