//! Time and nesting in traces, in `--why` and in recordings.

use serde_json::{Value, json};

use crate::support::{Project, Run, files_in, fsm};

const GUARD: &str = "
initial: alive
params: {sees: bool, shoot: {type: trigger, lasts: 2 ticks}}
timers: {cooldown: 300ms}
tick_rate: 10
events: {hit: {damage: {type: int, min: 0}, side: {type: enum, values: [left, right]}}, heal: }
states:
  alive:
    parallel: true
    states:
      legs: {initial: stand, states: {stand: , chase: , flinch: {instant: true}}}
      arms: {initial: idle, states: {idle: , fire: {enter: start cooldown}}}
  dead:
transitions:
  - {from: stand, when: sees, for: 2s, to: chase}
  - {from: idle, when: shoot and not running(cooldown), to: fire}
  - {from: fire, to: idle}
  - {from: legs, on: hit, when: damage > 1, to: flinch}
  - {from: flinch, when: sees, before: 1s, to: chase}
  - {from: alive, on: hit, when: damage > 5, to: dead}
never: {when: in(stand) and sees, for: 1s}
";

fn sim(input: &str, options: &[&str]) -> Run {
    let args = [&["sim", "a.fsm.yaml", "-"], options].concat();
    Project::new().with("a.fsm.yaml", GUARD).fsm_with_input(&args, input)
}

const FIGHT: &str =
    "set shoot\ntick 2\nset shoot\ntick 1\nwait 1000s\nset sees\nsend hit damage = 2";

#[test]
fn the_text_shows_timers_and_each_transition_of_a_step() {
    let expected = "  tick      time
     0    0.000s  start in stand + idle
     1    0.100s  idle → fire  when shoot and not running(cooldown)
                    enter fire: start cooldown
     2    0.200s  fire → idle  at once
     3    0.300s  1 tick in stand + idle
     4    0.400s  cooldown expires
                  idle → fire  when shoot and not running(cooldown)
                    enter fire: start cooldown
     5    0.500s  fire → idle  at once
     6    0.600s  1 tick in stand + idle
     7    0.700s  cooldown expires
 10003 1000.300s  9996 ticks in stand + idle
 10003 1000.300s  legs → flinch  on hit, when damage > 1 (damage is 2)
                  flinch → chase  when sees, before 1s

path: stand -> idle -> fire -> idle -> fire -> idle -> flinch -> chase
";
    assert_eq!(sim(FIGHT, &[]).exits(0).stdout, expected);
    sim("set shoot\ntick\nset shoot\ntick 2", &[]).prints("lapsed: shoot");
}

#[test]
fn json_lines_and_csv_keep_their_fields_and_add_more() {
    let run = sim(FIGHT, &["--format", "jsonl"]).exits(0);
    let entries: Vec<Value> =
        run.stdout.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    assert_eq!(entries[4]["expired"], json!(["cooldown"]));
    assert_eq!(entries[4]["actions"], json!([{"phase": "enter", "start": "cooldown"}]));
    let expected = json!({
        "tick": 10003, "time": 1000.3, "label": null, "step": "event", "count": 1, "event": "hit",
        "from": "stand", "state": "chase", "move": "to", "transition": 3, "actions": [],
        "leaves": ["chase", "idle"],
        "transitions": [
            {"transition": 3, "from": "legs", "move": "to", "to": "flinch"},
            {"transition": 4, "from": "flinch", "move": "to", "to": "chase"},
        ],
        "fields": {"damage": 2, "side": "left"},
    });
    assert_eq!(entries.last(), Some(&expected));
    sim(FIGHT, &["--format", "csv"])
        .prints("move,actions,leaves,transitions,expired,fields\n")
        .prints(r#""chase, idle",legs → flinch | flinch → chase,,"damage = 2, side = left""#);
}

#[test]
fn why_says_what_is_left_and_who_spent_the_leaf() {
    let why = |script| sim(script, &["--why"]).exits(0);
    why("set shoot\ntick\nset shoot\ntick\nset shoot\ntick").prints("cooldown has 0.1 s to run");
    why("set sees\nwait 0.4s").prints("not transition 1 (→ chase): held for 0.4 s of 2 s\n");
    why("tick").prints("(→ chase): sees is false\n").prints("(→ dead): waits for the event hit\n");
    why("send hit damage = 1").prints("damage is 1, needs > 1");
    why("send hit damage = 9")
        .prints("not transition 6 (→ dead): transition 4 came first, and spent the leaf stand\n")
        .prints("not transition 5 (→ chase) at once: sees is false\n");
    why("send hit damage = 2\nwait 1s\nset sees\ntick")
        .prints("1.1 s in flinch, needs less than 1 s");
}

#[test]
fn never_with_for_is_violated_only_once_its_time_is_up() {
    sim("set sees\ntick 9", &[]).never_says("warning");
    sim("set sees\ntick 15", &[]).complains("should never hold for 1s, and does after tick 10");
}

#[test]
fn a_row_may_carry_several_events_with_their_fields() {
    for recording in [
        "event,sees,event,state\nheal,,\"hit damage = 2, side = right\",legs\n,1,,chase\n",
        "{\"event\": [\"heal\", \"hit damage=2 side=right\"], \"state\": \"idle\"}
{\"event\": [], \"sees\": true, \"state\": \"chase\"}\n",
    ] {
        sim(recording, &[])
            .exits(0)
            .prints("event heal dropped in stand + idle\n     0    0.000s  legs → flinch");
    }
    for (cell, words) in [
        ("hit damag = 2", "did you mean `damage`?"),
        ("hti damage = 2", "did you mean `hit`?"),
        ("heal hit", "a column `event` of its own"),
    ] {
        sim(&format!("frame,event\n1,{cell}\n"), &[])
            .exits(2)
            .complains(":2: column 2")
            .complains(words);
    }
    sim("frame,sees,damage\n1,1,2\n", &[]).exits(0).complains("it is a field");
}

#[test]
fn a_recording_renews_a_buffer_on_each_row_that_sets_it() {
    let recording = "shoot,state\n1,fire\n1,idle\n1,idle\n0,fire\n";
    sim(recording, &[]).exits(0);
}

#[test]
fn coverage_counts_parents_and_states_that_are_passed_through() {
    let script = format!("machine a.fsm.yaml\n{FIGHT}");
    let project = Project::new().with("a.fsm.yaml", GUARD).with("a.sim", script);
    project.fsm(&["test"]).exits(0).prints("8 of 9 states").prints("4 of 6 transitions");
}

#[test]
fn the_scripts_of_the_timed_and_nested_fixtures_pass_also_once_converted() {
    for folder in ["time", "nested", "tuning"] {
        for script in files_in(&format!("fixtures/{folder}"), ".sim") {
            let (file, script) = (script.with_extension("fsm.yaml"), script.to_str().unwrap());
            let trace =
                fsm(&["sim", file.to_str().unwrap(), script]).exits(0).never_says("warning");
            let converted = fsm(&["convert", file.to_str().unwrap()]).exits(0).stdout;
            let project = Project::new().with("a.fsm.yaml", converted);
            assert_eq!(project.fsm(&["sim", "a.fsm.yaml", script]).exits(0).stdout, trace.stdout);
        }
    }
}
