//! `fsm lint` and `fsm explain`. Each rule's own cases are in its file under src/lint/rules.

use std::collections::BTreeSet;
use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Project, Run, files_in, fsm};

const FLICKER: &str = "fixtures/faulty/threshold-flicker.fsm.yaml";

/// It flickers, and its names are special to every report format.
const HOSTILE: &str = r#"
initial: "a%,b::<x>{0}\e[2J"
states: ["a%,b::<x>{0}\e[2J", "\"&\n::error::"]
transitions:
  - {from: "a%,b::<x>{0}\e[2J", to: "\"&\n::error::"}
  - {from: "\"&\n::error::", to: "a%,b::<x>{0}\e[2J"}
"#;

fn findings(run: &Run) -> Vec<Value> {
    run.json()["findings"].as_array().unwrap().clone()
}

fn rules(run: &Run) -> Vec<String> {
    findings(run).iter().map(|it| it["rule"].as_str().unwrap().to_owned()).collect()
}

fn flickering() -> Project {
    Project::new().with_fixture("faulty/threshold-flicker.fsm.yaml")
}

#[test]
fn the_examples_are_clean() {
    for file in [files_in("fixtures", ".fsm.yaml"), files_in("fixtures", ".xml")].concat() {
        fsm(&["lint", file.to_str().unwrap()]).exits(0).prints("no findings");
    }
}

#[test]
fn each_faulty_example_gives_the_rules_on_its_first_line() {
    for file in
        ["fixtures/faulty", "fixtures/faulty/stuck"].iter().flat_map(|it| files_in(it, ".fsm.yaml"))
    {
        let text = fs::read_to_string(&file).unwrap();
        let expected = text.lines().next().unwrap().split_whitespace().skip(2).map(str::to_owned);
        let run = fsm(&["lint", file.to_str().unwrap(), "--format", "json"]).exits(1);
        assert_eq!(BTreeSet::from_iter(rules(&run)), expected.collect(), "{}", file.display());
    }
}

#[test]
fn saved_witnesses_pass_as_tests_and_spare_other_scripts() {
    let project = Project::new()
        .with("found/hostile-flicker.sim", "machine ../hostile.fsm.yaml\n")
        .with("hostile.fsm.yaml", HOSTILE);
    for file in
        files_in("fixtures/faulty", ".fsm.yaml").iter().filter(|it| !it.ends_with("typos.fsm.yaml"))
    {
        project.write(
            &format!("a b/{}", file.file_name().unwrap().display()),
            fs::read(file).unwrap(),
        );
    }
    let run =
        project.fsm(&["lint", "--notes", "--format", "json", "--witness-dir", "found"]).exits(1);
    let witnesses = findings(&run).iter().filter(|it| it["witness"].is_string()).count();
    project
        .fsm(&["lint", "--notes", "--witness-dir", "found"])
        .prints("found/hostile-flicker-2.sim");
    assert_eq!(fs::read_dir(project.path("found")).unwrap().count(), witnesses + 1);
    assert_eq!(project.read("found/hostile-flicker.sim"), "machine ../hostile.fsm.yaml\n");
    project.fsm(&["test", "found"]).exits(0);
}

#[test]
fn folders_are_searched_in_order_and_one_bad_file_hides_nothing() {
    let project = flickering()
        .with("a/broken.fsm.yaml", "states: [")
        .with("b/plain.xml", "<not-closed>")
        .with("build/copy.fsm.yaml", "states: [")
        .with("other.yaml", "states: [")
        .with(".gitignore", "build/\n");
    let run = project.fsm(&["lint", "--format", "json"]).exits(1);
    assert_eq!(
        (rules(&run), &run.json()["files"]),
        (vec!["syntax".into(), "flicker".into()], &json!(2))
    );
    project.fsm(&["lint", "build/copy.fsm.yaml"]).exits(1);
    project
        .fsm(&["lint", "gone.fsm.yaml", "."])
        .exits(2)
        .prints("flicker")
        .complains("cannot read gone.fsm.yaml");
}

#[test]
fn finding_no_machine_is_an_error() {
    let project = Project::new().with("scene.xml", "<scene/>");
    let run = project.fsm(&["lint", "--format", "json"]).exits(2).complains("no machine found");
    assert_eq!(run.json(), json!({"files": 0, "findings": []}));
    project.fsm(&["lint", "scene.xml", "--allow-empty"]).exits(0);
    fsm(&["lint", FLICKER, "--machine", "other"]).exits(2);
}

#[test]
fn levels_can_be_changed() {
    fsm(&["lint", FLICKER, "--allow", "flicker"]).exits(0);
    fsm(&["lint", FLICKER, "--fail-on", "error"]).exits(0).prints("warning[flicker]");
    fsm(&["lint", FLICKER, "--fail-on", "error", "--deny", "flicker"])
        .exits(1)
        .prints("error[flicker]");
    fsm(&["lint", FLICKER, "--allow", "flickr"]).exits(2).complains("did you mean `flicker`?");
    fsm(&["lint", "fixtures/faulty/typos.fsm.yaml", "--allow", "unknown-state"])
        .exits(1)
        .prints("idel");

    let hero = "fixtures/hero.fsm.yaml";
    fsm(&["lint", hero, "--notes"]).exits(0).prints("note[chatter]");
    fsm(&["lint", hero, "--fail-on", "note"]).exits(1);
    let denied = fsm(&["lint", hero, "--deny", "chatter", "--format", "json"]).exits(1);
    assert_eq!(rules(&denied), ["chatter"]);
}

#[test]
fn allow_works_on_the_file_a_state_and_a_transition() {
    let text = fs::read_to_string(FLICKER).unwrap();
    let lint = |old, new| Project::new().fsm_with_input(&["lint", "-"], text.replace(old, new));
    lint("initial:", "allow: flicker\ninitial:").exits(0);
    lint("[idle, run]", "{idle: {allow: [flicker]}, run: }").exits(0);
    lint(">= 10", ">= 10, allow: flicker").exits(0);
    lint(">= 10", ">= 10, allow: chatter").exits(1).prints("<stdin>:6:5");
    lint(">= 10", ">= 10, allow: flickr").exits(1).prints("did you mean `flicker`?");
}

#[test]
fn external_marks_a_state() {
    let scene = r#"<node kind="StateMachine" start="a"><state name="a"/><state name="b"/></node>"#;
    let project = Project::new().with("m.scene.xml", scene);
    project.fsm(&["lint"]).exits(1).prints("b is unreachable");
    project.fsm(&["lint", "--external", "a", "--external", "b"]).exits(0);
    project.fsm(&["lint", "--external", "c"]).exits(2).complains("`c`");
}

#[test]
fn a_baseline_survives_moved_lines_and_lets_new_findings_through() {
    let (project, file) = (flickering(), "threshold-flicker.fsm.yaml");
    project.fsm(&["lint", "--write-baseline", "base.json"]).exits(0);
    let moved = project
        .read(file)
        .replace(">= 10", ">= 9")
        .replace("transitions:", "transitions:\n  - {from: run, on: stop, to: idle}");
    project.write(file, &moved);
    project.fsm(&["lint", "--baseline", "base.json"]).exits(0).prints("1 in the baseline");
    project.write("sub/keep", "");
    Run::of(project.command().current_dir(project.path("sub")).args([
        "lint",
        "..",
        "--baseline",
        "../base.json",
    ]))
    .exits(0);

    project.write(file, moved.replace("[idle, run]", "[idle, run, lost]"));
    let run = project.fsm(&["lint", "--baseline", "base.json", "--format", "json"]).exits(1);
    assert_eq!(rules(&run), ["unreachable-state"]);
    project.fsm(&["lint", "--baseline", file]).exits(2).complains("is not a baseline");
}

#[test]
fn a_baseline_of_version_1_still_covers_every_rule() {
    let baseline = "fixtures/baselines/version-1.json";
    let files = files_in("fixtures/faulty", ".fsm.yaml");
    let files =
        files.iter().map(|it| it.to_str().unwrap()).filter(|it| !it.ends_with("typos.fsm.yaml"));
    let args = ["lint", "--fail-on", "note", "--baseline", baseline, "fixtures/hero.fsm.yaml"];
    fsm(&args.into_iter().chain(files).collect::<Vec<_>>()).exits(0).prints("no new findings");
}

#[test]
fn a_baseline_does_not_accept_a_file_that_does_not_load() {
    let project = Project::new().with_fixture("faulty/typos.fsm.yaml");
    project.fsm(&["lint", "--write-baseline", "base.json"]).exits(1);
    project.fsm(&["lint", "--baseline", "base.json"]).exits(1);
}

#[test]
fn a_full_stack_points_at_its_leak() {
    let run = fsm(&["lint", "fixtures/faulty/quit-leaks-play.fsm.yaml", "--format", "sarif"]);
    let related = &run.json()["runs"][0]["results"][0]["relatedLocations"];
    assert_eq!(related[0]["physicalLocation"]["region"]["startLine"], 8);
}

#[test]
fn a_spent_budget_is_a_warning() {
    let run =
        fsm(&["lint", "fixtures/enemy.fsm.yaml", "--budget", "50", "--format", "json"]).exits(1);
    assert_eq!(rules(&run), ["analysis-incomplete"]);
}

#[test]
fn short_is_a_line_a_finding() {
    let run = fsm(&["lint", FLICKER, "--format", "short"]).exits(1);
    assert_eq!(
        run.stdout,
        format!(
            "{FLICKER}:6:5: warning[flicker]: idle and run swap on every tick while speed > 10\n"
        )
    );
}

#[test]
fn names_stay_text_in_every_format() {
    let project = Project::new().with("a,b%.fsm.yaml", HOSTILE);
    let lint = |format| project.fsm(&["lint", "--format", format]).exits(1).never_says("\u{1b}");
    lint("human").never_says("\n::error::");
    lint("short").never_says("\n::error::");
    assert_eq!(findings(&lint("json"))[0]["states"][1], "\"&\n::error::");

    let github = lint("github").never_says("\n::error::").stdout;
    assert!(
        github.starts_with(
            "::warning file=a%2Cb%25.fsm.yaml,line=5,endLine=5,col=5,endColumn=54,title=flicker::"
        ),
        "{github}"
    );
    assert!(github.contains("a%25,b::<x>") && github.lines().count() == 2, "{github}");

    let junit = lint("junit").stdout;
    let junit = roxmltree::Document::parse(&junit).unwrap();
    let failure = junit.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert!(failure.attribute("message").unwrap().starts_with("a%,b::<x>{0}"));

    let result = &lint("sarif").json()["runs"][0]["results"][0];
    assert!(result["message"]["text"].as_str().unwrap().starts_with("a%,b::<x>{{0}}"));
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "a%2Cb%25.fsm.yaml"
    );
}

fn sarif() -> Value {
    fsm(&[
        "lint",
        "fixtures/faulty",
        "fixtures/engines",
        "fixtures/projects",
        "--notes",
        "--format",
        "sarif",
    ])
    .exits(1)
    .json()
}

#[test]
fn sarif_has_what_github_requires() {
    let run = &sarif()["runs"][0];
    let rules = run["tool"]["driver"]["rules"].as_array().unwrap();
    for rule in rules {
        assert!(
            ["shortDescription", "fullDescription", "help"]
                .iter()
                .all(|key| rule[key]["text"].is_string())
        );
    }
    assert_eq!(run["columnKind"], "unicodeCodePoints");
    for result in run["results"].as_array().unwrap() {
        assert_eq!(rules[result["ruleIndex"].as_u64().unwrap() as usize]["id"], result["ruleId"]);
        let region = &result["locations"][0]["physicalLocation"]["region"];
        assert!(
            ["startLine", "startColumn", "endLine", "endColumn"]
                .iter()
                .all(|key| region[key].as_u64() > Some(0))
        );
    }
}

#[test]
#[ignore = "needs the schema, which .ci/checks/sarif.sh fetches"]
fn sarif_is_valid() {
    let schema = fs::read_to_string(std::env::var("SARIF_SCHEMA").unwrap()).unwrap();
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.enable_format_assertions();
    compiler.add_resource("sarif.json", serde_json::from_str(&schema).unwrap()).unwrap();
    let schema = compiler.compile("sarif.json", &mut schemas).unwrap();
    schemas.validate(&sarif(), schema).unwrap_or_else(|error| panic!("{error:#}"));
}

#[test]
fn github_gets_paths_from_the_root_of_the_repository() {
    let flicker = include_str!("../../fixtures/faulty/threshold-flicker.fsm.yaml");
    let project = Project::new().with(".git/HEAD", "").with("game/a b/hero.fsm.yaml", flicker);
    project.write("game/.git", "gitdir: ../.git/modules/game");
    let lint = |format| {
        Run::of(
            project
                .command()
                .current_dir(project.path("game/a b"))
                .args(["lint", "--format", format]),
        )
    };
    lint("github").prints("file=game/a b/hero.fsm.yaml,");
    lint("sarif").prints(r#""uri": "game/a%20b/hero.fsm.yaml""#);
    lint("json").prints(r#""file": "hero.fsm.yaml""#);
}

#[cfg(any(windows, target_os = "macos"))]
#[test]
fn a_file_that_is_named_in_another_case_is_still_in_its_project_and_its_baseline() {
    let game = Project::of_game("unity");
    game.fsm(&["lint", "assets/SHRINE.controller"]).exits(1).prints("never-set");
    game.fsm(&["lint", "--write-baseline", "known.json"]).exits(0);
    game.fsm(&["lint", "assets/SHRINE.controller", "--baseline", "known.json"]).exits(0);
}

#[cfg(windows)]
#[test]
fn wildcards_are_expanded() {
    fsm(&["lint", "fixtures/faulty/threshold-*.fsm.yaml"]).exits(1).prints("flicker");
}

#[test]
fn colour_follows_the_flag() {
    fsm(&["lint", FLICKER]).never_says("\u{1b}");
    Run::of(flickering().command().env("NO_COLOR", "1").args(["lint", "--color", "always"]))
        .prints("\u{1b}[");
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_exit_status() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_fsm"));
    let output =
        command.args(["lint", FLICKER]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(1), &b""[..]));
}

#[test]
fn the_report_never_replaces_an_input() {
    let project = flickering();
    project.fsm(&["lint", "-o", "threshold-flicker.fsm.yaml"]).exits(2);
    project.fsm(&["lint", "-o", "report.txt"]).exits(1);
    assert!(project.read("report.txt").contains("warning[flicker]"));
}

#[test]
fn explain_lists_and_describes_the_rules() {
    fsm(&["explain"]).exits(0).prints("wildcard-escape");
    fsm(&["explain", "flicker"]).exits(0).prints("flicker (warning)").prints("    initial: idle");
    fsm(&["explain", "trap"]).exits(2).complains("did you mean `trap-state`?");
}

#[test]
fn impossible_assumptions_prove_nothing_and_cannot_be_accepted() {
    let definition = "{initial: a, states: [a], params: {x: bool}, assume: [x, not x]}";
    let project = Project::new().with("m.fsm.yaml", definition);
    project.fsm(&["lint", "--write-baseline", "base.json"]).exits(1);
    project.fsm(&["lint", "--baseline", "base.json"]).exits(1).prints("meet `assume`");
    project.fsm(&["merge", "m.fsm.yaml"]).exits(2).complains("meet `assume`");
    project.fsm(&["diff", "m.fsm.yaml", "m.fsm.yaml"]).exits(2).complains("meet `assume`");
}

#[test]
fn labels_that_lie_far_apart_are_shown_without_the_lines_between() {
    let gap = "#\n".repeat(30);
    let definition = format!(
        "initial: a\nstates: [a, b, c]\ntransitions:\n- {{from: a, to: b}}\n{gap}\
         - {{from: b, to: c}}\n{gap}- {{from: c, to: a}}\n"
    );
    let run = Project::new().fsm_with_input(&["lint", "-"], definition).exits(1);
    run.prints(" 35 │ - {from: b").prints(" 66 │ - {from: c").never_says(" 50 │");
}

#[test]
fn a_witness_names_its_machine_even_if_the_others_do_not_load() {
    let good = r#"<node kind="StateMachine" name="good" start="a"><state name="a"/>
        <transition from="a" to="a"/></node>"#;
    let scene = format!(r#"<scene>{good}<node kind="StateMachine" start="lost"/></scene>"#);
    let project = Project::new().with("two.scene.xml", scene);
    project.fsm(&["lint", "--witness-dir", "found"]).exits(1);
    project.fsm(&["test", "found"]).exits(0).prints("1 passed");
}

fn messages(case: &str) -> Vec<String> {
    let run =
        fsm(&["lint", &format!("fixtures/cases/{case}.fsm.yaml"), "--notes", "--format", "json"]);
    findings(&run).iter().map(|it| it["message"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_flag_that_another_state_puts_back_and_a_way_back_to_the_start_are_no_faults() {
    assert_eq!(messages("lifecycle-false-positive"), [""; 0]);
    assert_eq!(messages("idle-is-no-end"), [""; 0]);
}

#[test]
fn a_message_says_all_that_it_rests_on() {
    let says = |case: &str, words: &str| {
        assert!(messages(case).iter().any(|it| it.contains(words)), "{:?}", messages(case))
    };
    says("flicker-omits-var", "while grab and stamina == 0");
    says("dt-parry", "at 30 and 60 ticks a second");
    says("stale-in-two-states", "`lose` set in empty or windup");
}

#[test]
fn a_machine_that_gets_stuck_is_quiet_once_fixed() {
    let fixes = [
        ("frozen-and-shut-out", "on: start, when: not frozen,", "on: start,"),
        ("retries-run-out", "attempts == 2", "attempts >= 2"),
        ("no-way-home", "transitions:", "transitions:\n  - {from: options, on: back, to: title}"),
        ("music-plays-on", "to: credits", "reset: credits"),
        ("repeat-hides-release", "released(key)", "not key"),
        ("lives-skip-zero", "lives == 0", "lives <= 0"),
        (
            "corpse-stands-up",
            "[standing, lying]}\ntransitions:",
            "{standing: , lying: , still: {final: true}}}\ntransitions:\n  - {from: [standing, lying], when: in(dead), to: still}",
        ),
    ];
    for (name, fault, fix) in fixes {
        let text = fs::read_to_string(format!("fixtures/faulty/stuck/{name}.fsm.yaml"))
            .unwrap()
            .replace(fault, fix);
        let run = Project::new().with("fixed.fsm.yaml", text).fsm(&["lint", "--format", "json"]);
        let left = rules(&run);
        assert_eq!(left, [""; 0], "{name}");
    }
}

#[test]
fn the_human_format_counts_all_but_the_first_notes_of_a_rule() {
    let states: String = (0..10).map(|it| format!("s{it}, ")).collect();
    let ways = |it| {
        format!(
            "- {{from: s{it}, when: p, do: x}}\n- {{from: s{it}, when: q, after: 1s, to: s{}}}\n",
            (it + 1) % 10
        )
    };
    let transitions: String = (0..10).map(ways).collect();
    let project = Project::new().with(
        "a.fsm.yaml",
        format!("initial: s0\nparams: {{p: bool, q: bool}}\nstates: [{states}]\ntransitions:\n{transitions}"),
    );
    project
        .fsm(&["lint", "--notes"])
        .exits(0)
        .prints("7 more order-dependent notes")
        .prints("10 notes");
    assert_eq!(findings(&project.fsm(&["lint", "--notes", "--format", "json"])).len(), 10);
}

#[test]
fn a_transition_with_two_active_sources_is_taken_once() {
    let yaml = "
initial: both
vars: {count: {type: int, min: 0, max: 2}}
states:
  both: {parallel: true, states: [left, right]}
  odd: {final: true}
transitions:
  - {from: [left, right], on: go, do: count += 1}
  - {from: both, on: check, when: count == 1, to: odd}";
    Project::new()
        .with("a.fsm.yaml", yaml)
        .fsm(&["lint", "--allow", "stepped-over,soft-lock"])
        .exits(0);
}

#[test]
fn a_state_that_only_the_start_passes_through_is_no_trap() {
    let yaml = "
initial: setup
states:
  setup: {initial: deciding, states: {deciding: {instant: true}}}
  done: {final: true}
transitions:
  - {from: setup, to: done}";
    Project::new().with("a.fsm.yaml", yaml).fsm(&["lint"]).exits(0);
}
