//! `fsm.config.yaml`

use serde_json::Value;

use crate::engines::{NONE, findings};
use crate::support::{Project, root};

const NAME: &str = "fsm.config.yaml";
const DOOR: &str = "\
initial: shut
params: {push: bool, pull: bool}
states: [shut, open, jammed]
transitions:
  - {from: shut, to: open, when: push and not pull}
  - {from: [open, jammed], to: shut, when: push}
";

fn configured(config: &str) -> Project {
    Project::new().with("game/doors/door.fsm.yaml", DOOR).with(NAME, config)
}

fn rules(project: &Project, arguments: &[&str]) -> Vec<String> {
    let found = findings(project, arguments);
    found.iter().map(|line| line.split(' ').next().unwrap().to_owned()).collect()
}

const BOTH: [&str; 2] = ["warning[unreachable-state]", "warning[flicker]"];

#[test]
fn the_nearest_is_read_unless_another_is_named() {
    let project = configured("allow: flicker").with("other.yaml", "");
    assert_eq!(rules(&project, &["game/doors/door.fsm.yaml"]), BOTH[..1]);
    assert_eq!(rules(&project, &["--config", "other.yaml"]), BOTH);
    project.write("game/fsm.config.yaml", "allow: [unreachable-state]");
    assert_eq!(rules(&project, &[]), BOTH[1..]);
    project.fsm(&["lint", "--config", "none.yaml"]).exits(2).complains("cannot read none.yaml");
}

#[test]
fn flags_win_over_an_entry_and_that_over_the_top() {
    let project = configured("deny: [flicker]\nallow: [unreachable-state]");
    assert_eq!(rules(&project, &[]), ["error[flicker]"]);
    assert_eq!(
        rules(&project, &["--allow", "flicker", "--deny", "unreachable-state"]),
        ["error[unreachable-state]"]
    );
    let project =
        configured("deny: flicker\nmachines: [{files: game, machine: door, allow: flicker}]");
    assert_eq!(rules(&project, &[]), BOTH[..1]);
    assert_eq!(rules(&project, &["--deny", "flicker"]), [BOTH[0], "error[flicker]"]);
}

#[test]
fn excluded_files_are_checked_only_if_named() {
    for glob in ["game/**", "game/", "./game/*/*.yaml", "'**/doors'", "game\\doors"] {
        let project = configured(&format!("exclude: [{glob}]"));
        project.fsm(&["lint"]).exits(2).complains("no machine");
        project.fsm(&["list"]).exits(2);
    }
    assert_eq!(rules(&configured("exclude: '*.yaml'"), &[]), BOTH);
    let (project, door) = (configured("exclude: game"), "game/doors/door.fsm.yaml");
    assert_eq!(rules(&project, &[door]), BOTH);
    project.fsm(&["lint", door, "--force-exclude", "--allow-empty"]).exits(0);
}

#[test]
fn an_excluded_script_is_not_reported_and_still_sets_parameters() {
    let game = Project::of_game("unity").edited("Assets/Shrine.cs", "\"Last Save\"", "\"Crumble\"");
    let game = game.with("Assets/Also.cs", "class A { string s = \"Last Save\"; }");
    assert_eq!(findings(&game.with(NAME, "exclude: Assets/*.cs"), &[]), NONE);
}

#[test]
fn an_entry_says_what_the_scripts_guarantee() {
    let entry = |keys: &str| configured(&format!("machines:\n  - {{files: 'game/**', {keys}}}"));
    assert_eq!(rules(&entry("external: jammed"), &[]), BOTH[1..]);
    assert!(!rules(&entry("assume: pull or not push"), &[]).contains(&BOTH[1].to_owned()));
    assert_eq!(rules(&entry("never: in(open)"), &[])[0], "error[invariant-violated]");
    // It holds for the machines that have its names.
    let mixed = entry("external: jammed, assume: push or pull")
        .with("game/a.fsm.yaml", "initial: a\nstates: a");
    assert_eq!(rules(&mixed, &["game/a.fsm.yaml"]), NONE);
}

#[test]
fn mistakes_are_shown_at_their_place() {
    for (config, place, words) in [
        ("exclud: [a]", ":1:1", "did you mean `exclude`?"),
        ("allow: [fliker]", ":1:9", "did you mean `flicker`?"),
        ("allow: flicker\ndeny: flicker", ":2:7", "both allowed and denied"),
        ("exclude: ['a[']", ":1:12", "is not a glob"),
        ("exclude: {a: b}", ":1:10", "expected one value"),
        ("- a", ":1:3", "expected a map"),
        ("machines:\n  - assume: push", ":2:5", "which files"),
        ("machines:\n  - {files: game, machine: dor}", ":2:28", "did you mean `door`?"),
        ("machines:\n  - {files: game, external: jamed}", ":2:29", "did you mean `jammed`?"),
        ("machines:\n  - {files: game, assume: not pusg}", ":2:31", "did you mean `push`?"),
    ] {
        configured(config)
            .fsm(&["lint"])
            .exits(2)
            .complains(&format!("{NAME}{place}"))
            .complains(words);
    }
    configured("machines: [{files: gam}]")
        .fsm(&["lint"])
        .exits(1)
        .complains("`gam` matches no file");
}

#[test]
fn the_schema_takes_and_refuses_what_the_reader_does() {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    let schema = std::fs::read(root().join("docs/fsm.config.schema.json")).unwrap();
    compiler.add_resource("urn:config", serde_json::from_slice(&schema).unwrap()).unwrap();
    let index = compiler.compile("urn:config", &mut schemas).unwrap();
    let fits =
        |yaml: &str| schemas.validate(&serde_yaml::from_str::<Value>(yaml).unwrap(), index).is_ok();
    let whole = "exclude: [a]\nallow: chatter\ndeny: [flicker]\nmachines:\n  - files: [game]\n    \
                 machine: door\n    assume: push\n    never: [in(jammed)]\n    external: [open]\n    allow: []\n";
    for (right, wrong) in [
        ("", ""),
        ("exclude", "omit"),
        ("chatter", "chat"),
        ("files: [game]\n    ", ""),
        ("door", "[door]"),
    ] {
        let yaml = whole.replacen(right, wrong, 1);
        let is_read = configured(&yaml).fsm(&["lint"]).code != 2;
        assert_eq!((is_read, fits(&yaml)), (right.is_empty(), right.is_empty()), "{yaml}");
    }
    let rules = Project::new().fsm(&["lint", "--format", "sarif"]).json();
    for rule in rules["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap() {
        assert!(fits(&format!("allow: {}", rule["id"])), "the schema lacks {}", rule["id"]);
    }
}
