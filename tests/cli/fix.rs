//! The fixes in lint's reports, and `--fix`.

use crate::support::Project;

const FILE: &str = "a.fsm.yaml";
const TYPOS: &str = "# The hero.
initial: idel
params: {speed: flaot}
consts: {spare: 3}  # Left over.
states: {idle: {entr: wave}, run: }
transitions:
  - {from: idle, when: speed = 10, to: rnu}
  - {from: run, after: 250, to: idle}
";

fn project() -> Project {
    Project::new().with(FILE, TYPOS)
}

#[test]
fn safe_fixes_are_applied_until_none_is_left() {
    let project = project();
    let run = project.fsm(&["lint", "--fix"]).exits(1).complains("fixed a.fsm.yaml: Write `idle`");
    run.prints("missing-unit")
        .prints("fix: Write `250ms`")
        .prints("+ - {from: run, after: 250ms, to: idle}");
    let fixed = project.read(FILE);
    for text in [
        "initial: idle",
        "speed: float",
        "enter: wave",
        "speed == 10, to: run",
        "after: 250,",
        "# Left over.",
    ] {
        assert!(fixed.contains(text), "{text} in:\n{fixed}");
    }
    assert!(!fixed.contains("spare"));
    project.fsm(&["lint", "--fix", "--unsafe-fixes"]).exits(0).complains("250ms");
}

#[test]
fn diff_prints_the_edits_and_writes_nothing() {
    let project = project();
    project.fsm(&["lint", "--diff"]).exits(1).prints("-initial: idel").prints("+initial: idle");
    assert_eq!(project.read(FILE), TYPOS);
    project.fsm_with_input(&["lint", "-", "--diff"], TYPOS).exits(1).prints("+initial: idle");
    project.fsm_with_input(&["lint", "-", "--fix"], TYPOS).exits(2).complains("stdin");
    project.fsm(&["lint", "--unsafe-fixes"]).exits(2).complains("--fix");
}

#[test]
fn what_only_hides_a_fault_is_offered_and_never_applied() {
    let text = "initial: a\nstates: [a, b]\ntransitions: {from: a, on: e, to: b}\n";
    let project = Project::new().with(FILE, text);
    project
        .fsm(&["lint", "--fix", "--unsafe-fixes"])
        .exits(1)
        .prints("if it is meant: Mark b as `final`");
    assert_eq!(project.read(FILE), text);
}

#[test]
fn json_and_sarif_carry_the_edits() {
    let report = project().fsm(&["lint", "--format", "json"]).json();
    let expected = serde_json::json!({"title": "Write `idle`", "safe": true, "edits": [
        {"line": 2, "column": 10, "end_line": 2, "end_column": 14, "text": "idle"}
    ]});
    assert_eq!(report["findings"][0]["fixes"][0], expected);
    let sarif = project().fsm(&["lint", "--format", "sarif"]).json();
    let replacement =
        &sarif["runs"][0]["results"][0]["fixes"][0]["artifactChanges"][0]["replacements"][0];
    assert_eq!(replacement["insertedContent"]["text"], "idle");
}

#[test]
fn a_file_keeps_its_encoding_and_line_ends() {
    let utf_16 =
        |text: &str| -> Vec<u8> { text.encode_utf16().flat_map(u16::to_le_bytes).collect() };
    let project =
        Project::new().with(FILE, utf_16("\u{feff}# Größe\r\ninitial: idel\r\nstates: [idle]\r\n"));
    project.fsm(&["lint", "--fix"]).exits(0);
    assert_eq!(
        std::fs::read(project.path(FILE)).unwrap(),
        utf_16("\u{feff}# Größe\r\ninitial: idle\r\nstates: [idle]\r\n")
    );
}

#[test]
fn an_engines_file_is_never_changed() {
    let scene = include_str!("../../fixtures/hero.scene.xml").replace("&lt;= 10", "&lt;= 12");
    let project = Project::new().with("a.xml", &scene);
    project.fsm(&["lint", "--fix", "--unsafe-fixes"]).never_says("fix");
    assert_eq!(project.read("a.xml"), scene);
}
