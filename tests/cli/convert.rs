//! `fsm convert`

use crate::support::{Project, files_in, fsm};

/// The machines of the engine fixtures, and whether lint finds nothing in each.
const MACHINES: [(&str, &str, bool); 8] = [
    ("engines/Knight.controller", "Base Layer", true),
    ("engines/Knight.controller", "Arms", true),
    ("engines/Slime.controller", "Base Layer", false),
    ("engines/archer.tscn", "AnimationTree", true),
    ("engines/archer.tscn", "AnimationTree/shoot", true),
    ("engines/chest.tscn", "AnimationTree", true),
    ("engines/door.tres", "door", false),
    ("hero.scene.xml", "Moves", false),
];

#[test]
fn a_converted_machine_behaves_the_same_and_a_clean_one_stays_clean() {
    for (fixture, machine, is_clean) in MACHINES {
        let project = Project::new().with_fixture(fixture);
        let file = fixture.rsplit('/').next().unwrap();
        project.fsm(&["convert", file, "-m", machine, "-o", "out.fsm.yaml"]).exits(0);
        project.fsm(&["diff", file, "out.fsm.yaml", "--machine", machine]).exits(0);
        if is_clean {
            project.fsm(&["lint", "out.fsm.yaml"]).exits(0);
        }
    }
}

#[test]
fn a_definition_converts_with_nothing_approximated() {
    for path in files_in("fixtures", ".fsm.yaml") {
        let once = fsm(&["convert", path.to_str().unwrap()]).exits(0);
        assert!(once.stderr.lines().all(|line| line.contains("comments are dropped")));
        let twice = Project::new().fsm_with_input(&["convert", "-"], once.stdout.clone());
        assert_eq!(twice.stdout, once.stdout);
    }
}

#[test]
fn dropping_comments_is_said() {
    let convert = |yaml: &str| Project::new().fsm_with_input(&["convert", "-"], yaml).exits(0);
    convert("initial: a # first\nstates: a").complains("<stdin>: its comments are dropped");
    assert_eq!(convert("{initial: a, states: a, doc: 'the #1'}").stderr, "");
}

#[test]
fn approximations_are_said_and_kept_in_a_comment() {
    fsm(&["convert", "fixtures/engines/Slime.controller"])
        .exits(0)
        .prints("# Converted from Slime.controller")
        .prints("# - cross-fades take no time")
        .complains("approximated: cross-fades take no time")
        .complains("`Moving`, which is not a parameter");
}

#[test]
fn only_states_that_nothing_leads_to_become_external() {
    let door = crate::engines::fixture("door.tres")
        .replace("\"shut\", \"open\", SubResource(\"4\"), ", "");
    Project::new()
        .fsm_with_input(&["convert", "-"], door)
        .prints("open: {plays: open, external: true}")
        .prints("shut: {plays: shut}");
}

#[test]
fn a_file_with_several_machines_needs_one_picked() {
    fsm(&["convert", "fixtures/engines/Knight.controller"])
        .exits(2)
        .complains("`Base Layer` or `Arms`");
}

#[test]
fn engine_files_are_never_written() {
    let project =
        Project::new().with_fixture("engines/door.tres").with_fixture("engines/chest.tscn");
    for target in ["door.tres", "chest.tscn"] {
        let before = project.read(target);
        project.fsm(&["convert", "door.tres", "-o", target]).exits(2).complains("only reads");
        assert_eq!(project.read(target), before);
    }
}

#[test]
fn yaml_is_not_written_under_the_name_of_another_format() {
    let project = Project::new().with_fixture("hero.scene.xml");
    project.fsm(&["convert", "hero.scene.xml", "-o", "hero.fsm.json"]).exits(2).complains("YAML");
    assert!(!project.path("hero.fsm.json").exists());
}

#[test]
fn open_brackets_in_text_load_again_and_a_few_stay_readable() {
    let converted = |doc: &str| {
        let states: String = (0..300).map(|it| format!("  s{it}: {{doc: \"{doc}\"}}\n")).collect();
        let definition = format!("initial: s0\nstates:\n{states}");
        let once = Project::new().fsm_with_input(&["convert", "-"], definition).exits(0);
        Project::new().fsm_with_input(&["convert", "-"], once.stdout).exits(0)
    };
    converted("speed in [0, 1)").prints("speed in [0, 1)");
    converted(&" [".repeat(300));
}
