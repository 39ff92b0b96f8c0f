use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Project, Run, files_in, fsm, root};

/// Runs a script or a recording from stdin on a machine in `fixtures/`.
fn sim(machine: &str, input: &str, options: &[&str]) -> Run {
    let file = format!("{machine}.fsm.yaml");
    let project = Project::new().with_fixture(&file);
    project.fsm_with_input(&[&["sim", file.rsplit('/').next().unwrap()], options].concat(), input)
}

fn json_lines(run: &Run) -> Vec<Value> {
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn every_example_script_passes_without_a_warning() {
    for script in files_in("fixtures", ".sim") {
        let stem = script.file_stem().unwrap().to_str().unwrap();
        let machine = format!("fixtures/{}.fsm.yaml", stem.split('-').next().unwrap());
        let run = fsm(&["sim", &machine, script.to_str().unwrap()]).exits(0).prints("\npath: ");
        assert_eq!(run.stderr, "");
    }
}

#[test]
fn the_trace_has_moves_hooks_dropped_events_and_the_path() {
    let run = fsm(&["sim", "fixtures/player.fsm.yaml", "fixtures/player.sim"]).exits(0);
    let expected = "  tick      time
     0    0.000s  start in idle
     0    0.000s  event stop dropped in idle
     0    0.000s  idle → run  on move
     0    0.000s  run → dash  on dash
                    enter dash: invincible = true, start_trail
     3    0.050s  3 ticks in dash
                    update: slow_down
     3    0.050s  dash → run  on anim_end, when h_input
                    exit dash: invincible = false, stop_trail

path: idle -> run -> dash -> run
";
    assert_eq!(run.stdout, expected);
}

#[test]
fn a_long_wait_is_one_line_and_a_long_path_is_cut() {
    sim("player", "send move\nwait 10000000s\ntick\nexpect calls move = 599999990", &[])
        .exits(0)
        .prints("599999990 ticks in run");
    sim("hero", &"travel run\n".repeat(300), &[]).prints("-> … 280 more … -> run\n");
}

#[test]
fn each_failed_expectation_shows_its_line_and_what_happened() {
    for (machine, line, message) in [
        ("hero", "expect state run", "expected state run, but the state is idle"),
        ("hero", "expect path idle -> run", "expected the path idle -> run, but the path is idle"),
        ("hero", "expect plays jump", "expected jump to play, but idle plays"),
        ("hero", "expect that speed > 3", "expected speed > 3, but speed is 0"),
        ("player", "expect actions move", "expected move, but the last step called no hooks"),
        ("player", "expect calls move = 2", "expected 2 calls of move, but it was called 0 times"),
        ("dialogs", "expect data user_id = 1", "expected user_id = 1, but home has no such data"),
    ] {
        sim(machine, &format!("tick\n{line}\n"), &[])
            .exits(1)
            .prints("path: ")
            .complains(message)
            .complains("<stdin>:2:1")
            .complains(line);
    }
}

#[test]
fn a_script_with_mistakes_does_not_run() {
    let run = sim("hero", "tick\nset sped = 1\nexpect state rnu\n", &[]).exits(2);
    assert_eq!(run.complains("`speed`").complains("`run`").complains("2 mistakes").stdout, "");
    fsm(&["sim", "fixtures/hero.fsm.yaml", "none.sim"]).exits(2).complains("cannot read none.sim");
    fsm(&["sim", "fixtures/hero.sim", "fixtures/hero.fsm.yaml"])
        .exits(2)
        .complains("machine comes first");
    fsm(&["sim", "-", "-"]).exits(2).complains("cannot both be stdin");
}

#[test]
fn what_cannot_happen_is_warned_of_once_and_does_not_fail() {
    let script = "set distance = 1\ntick\ntick\nset health = 150\nset health = 200\nexpect that health == 100";
    assert_eq!(
        sim("enemy", script, &["--quiet"]).exits(0).stderr,
        "warning: <stdin>:2: the assumption `sees or distance > reach` is broken: \
         distance is 1 and sees is false\n\
         warning: <stdin>:4: health = 150 is above its max, so 100 is used\n"
    );
    let project =
        Project::new().with("m.fsm.yaml", "initial: a\nstates: [a]\nparams: {x: bool}\nnever: x");
    let run = project.fsm_with_input(&["sim", "m.fsm.yaml"], "frame,x\n1,0\n2,1\n3,1\n").exits(0);
    assert_eq!(
        run.stderr,
        "warning: <stdin>:3: `x` should never hold, and does after tick 2: x is true\n"
    );
}

#[test]
fn the_machine_line_picks_among_several_machines_but_not_the_file() {
    let scene = std::fs::read_to_string(root().join("fixtures/hero.scene.xml")).unwrap();
    let inner = &scene[scene.find("<node").unwrap()..scene.rfind("</scene>").unwrap()];
    let project = Project::new().with("two.xml", format!("<scene>{inner}{inner}</scene>"));
    let listing = project.fsm(&["list", "--format", "json"]).json();
    let second = listing["machines"][1]["name"].as_str().unwrap();
    let sim = |script: String| project.fsm_with_input(&["sim", "two.xml"], script);
    sim("machine other.xml\ntick".into()).exits(2).complains("holds 2 machines");
    sim(format!("machine other.xml name=`{second}`\ntick")).exits(0);
    sim("machine other.xml name=nobody\ntick".into()).exits(2).complains("no machine `nobody`");
    fsm(&["sim", "fixtures/hero.scene.xml", "fixtures/hero.sim"]).exits(0);
    project.write("a.sim", "machine other.xml name=nobody\ntick");
    project.fsm_with_input(&["sim", "-", "a.sim"], scene).exits(0);
}

#[test]
fn why_names_what_stopped_each_transition() {
    sim("hero", "set speed = 8\ntick 2\nset speed = 12, jump\ntick 5", &["--why"])
        .prints("2 ticks in idle\n                    not transition 1 (→ run): speed is 8, needs > 10\n")
        .prints("not transition 3 (→ jump): transition 1 came first")
        .prints("not transition 4 (→ idle): 0.05 s of 0.1 s");
    sim("screens", "press start pause\ntick 2", &["--why"])
        .prints("(→ push paused): pause was already held");
    sim("player", "tick", &["--why"]).prints("(→ run): waits for the event move");
}

#[test]
fn a_recording_is_replayed_from_a_file_of_any_name_or_a_pipe() {
    let recording = std::fs::read_to_string(root().join("fixtures/hero.csv")).unwrap();
    let piped = sim("hero", &recording, &[]).exits(0).prints("path: idle -> run -> jump -> idle\n");
    for name in ["HERO.CSV", "hero.txt", "hero"] {
        let project = Project::new().with_fixture("hero.fsm.yaml").with(name, &recording);
        assert_eq!(project.fsm(&["sim", "hero.fsm.yaml", name]).exits(0).stdout, piped.stdout);
    }
    assert_eq!(sim("hero", &recording, &["--quiet"]).exits(0).stdout, "");
}

#[test]
fn a_recording_that_departs_fails_and_one_that_is_unreadable_does_not_run() {
    sim("hero", "frame,speed,state\n500,12,run\n501,0,run\n", &[])
        .exits(1)
        .prints("(speed is 0)  [frame 501]")
        .complains("<stdin>:3: frame 501: expected state run, but the state is idle");
    sim("hero", "frame,speed\n1,2\n2,fast\n", &[])
        .exits(2)
        .complains("<stdin>:3: column 2 (`speed`)");
    assert_eq!(
        sim("hero", "a,b\n1,2\n", &[]).exits(2).complains("no column means anything").stdout,
        ""
    );
}

#[test]
fn a_row_sets_then_sends_then_ticks() {
    let run =
        sim("player", "event,h_input,dt\ndash,,1s\nanim_end,yes,250ms\n", &["--format", "jsonl"]);
    let entries = json_lines(&run.exits(0));
    assert_eq!(entries.len(), 5);
    assert_eq!(entries[4]["time"], 1.25);
    let expected = json!({
        "tick": 1, "time": 1.0, "label": null, "step": "event", "count": 1, "event": "anim_end",
        "from": "dash", "state": "run", "move": "to", "transition": 3, "leaves": ["run"],
        "actions": [
            {"phase": "exit", "var": "invincible", "value": false},
            {"phase": "exit", "hook": "stop_trail"},
        ],
    });
    assert_eq!(entries[3], expected);
}

#[test]
fn a_live_recording_is_traced_as_it_comes() {
    let mut child = Command::new(env!("CARGO_BIN_EXE_fsm"))
        .args(["sim", "fixtures/hero.fsm.yaml"])
        .current_dir(root())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b"frame,speed\n1,12\n").unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("idle → run")));
    // With nobody reading its trace, it stops reading its input.
    drop(lines);
    while stdin.write_all(b"2,0\n3,12\n").is_ok() {}
    assert!(child.wait().unwrap().success());
}

#[test]
fn names_stay_text_in_every_format() {
    let machine = r#"initial: "=1+1"
states: ["=1+1", "007", "a;@b, \"c\"", "\e[2J\u202e", "TRUE"]"#;
    let script = "travel 007\ntravel `a;@b, \"c\"`\ntravel \"\\u{1b}[2J\\u{202e}\"\ntravel TRUE\n";
    let project = Project::new().with("m.fsm.yaml", machine).with("s.sim", script);
    let trace = |format| {
        let run = project.fsm(&["sim", "m.fsm.yaml", "s.sim", "--format", format]);
        run.exits(0).never_says("\u{1b}").never_says("\u{202e}")
    };
    trace("text");
    trace("csv").prints(",'=1+1,'007,").prints(",\"a;'@b, \"\"c\"\"\",").prints(",'TRUE,");
    assert_eq!(json_lines(&trace("jsonl"))[3]["state"], "\u{1b}[2J\u{202e}");
}

#[test]
fn the_output_file_picks_the_format_and_is_never_an_input_or_half_written() {
    let project = Project::new().with_fixture("hero.fsm.yaml").with_fixture("hero.csv");
    let sim = |input, output| project.fsm(&["sim", "hero.fsm.yaml", input, "-o", output]);
    sim("hero.csv", "trace.csv").exits(0);
    let trace = project.read("trace.csv");
    assert!(trace.starts_with("tick,time,label,step,count,event,from,state,move,actions\n"));
    assert!(trace.contains("\n2,0.033333334,2,tick,1,,idle,run,to,\n"), "{trace}");
    sim("hero.csv", "hero.csv").exits(2).complains("is an input");
    project.write("bad.csv", "speed\n12\nfast\n");
    sim("bad.csv", "trace.csv").exits(2);
    assert_eq!(project.read("trace.csv"), trace);
}

#[test]
fn a_large_int_is_exact_where_its_name_is_a_float_elsewhere() {
    let yaml = "initial: b\nstates: {a: {data: {id: 0.5}}, b: {data: {id: 16777217}}}";
    let project = Project::new().with("m.fsm.yaml", yaml);
    project.fsm_with_input(&["sim", "m.fsm.yaml", "-"], "expect data id = 16777217").exits(0);
    project.fsm_with_input(&["sim", "m.fsm.yaml", "-"], "expect data id = 16777216").exits(1);
}

#[test]
fn only_a_second_machine_line_is_blamed_for_being_one() {
    sim("hero", "machine a\nmachine\n\ntick", &[]).exits(2).never_says("already has");
    sim("hero", "machine a\nmachine b", &[]).exits(2).complains("already has");
}

#[test]
fn a_time_column_is_the_clock_once_its_unit_is_clear() {
    let project = Project::new()
        .with_fixture("recordings/sleeps-after-a-second.fsm.yaml")
        .with_fixture("recordings/two-rows-a-second.csv")
        .with("ms.csv", "time,speed\n500,0\n1000,0\n1500,0\n");
    let run = |command, more: &[&str]| {
        project.fsm(&[&[command, "sleeps-after-a-second.fsm.yaml"], more].concat())
    };
    run("sim", &["two-rows-a-second.csv"]).exits(0).prints("1.000s  idle → sleep");
    run("sim", &["ms.csv"]).exits(2).complains("unit is not clear").complains("--time-unit");
    run("sim", &["ms.csv", "--time-unit", "ms"]).exits(0).prints("1.000s  idle → sleep");
    run("sim", &["ms.csv", "--time-unit", "none"]).exits(0).prints("3 ticks in idle");
    run("dot", &["--trace", "ms.csv", "--time-unit", "ms"]).exits(0).prints("#1");
}
