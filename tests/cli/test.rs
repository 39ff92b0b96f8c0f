use crate::support::{Project, files_in};

fn hero() -> Project {
    Project::new().with_fixture("hero.fsm.yaml")
}

const RUNS: &str = "machine hero.fsm.yaml\nset speed = 12\ntick\nexpect state run\n";

#[test]
fn passes_are_followed_by_what_is_not_covered() {
    let expected = "\
pass  runs.sim

hero.fsm.yaml: 2 of 3 states, 1 of 4 transitions
  not covered: state jump  (hero.fsm.yaml:11)
  not covered: run → idle when speed <= 10  (hero.fsm.yaml:14)
  not covered: * → jump when jump  (hero.fsm.yaml:15)
  not covered: jump → idle when grounded, after 0.1s  (hero.fsm.yaml:16)

1 passed, 0 failed; 42.8% covered
";
    assert_eq!(hero().with("runs.sim", RUNS).fsm(&["test"]).exits(0).stdout, expected);
}

#[test]
fn scripts_in_different_folders_cover_one_machine() {
    let stops = "machine ..\\hero.fsm.yaml name=hero\ntravel run\ntick\n";
    let project = hero().with_fixture("hero.sim").with("tests/stops.SIM", stops);
    project
        .fsm(&["test", "--min-coverage", "100"])
        .exits(0)
        .prints("pass  tests/stops.SIM (expects nothing)\n\nhero.fsm.yaml: 3 of 3 states, 4 of 4 transitions\n\n");
}

#[test]
fn a_failure_is_shown_and_the_rest_still_run() {
    let project = hero().with("a.sim", RUNS.replace("12", "2")).with("b.sim", RUNS);
    project
        .fsm(&["test"])
        .exits(1)
        .prints("FAIL  a.sim\npass  b.sim\n")
        .prints("expected state run, but the state is idle")
        .prints("a.sim:4:1")
        .prints("1 passed, 1 failed");
    project.fsm(&["test", "b.sim"]).exits(0);
}

#[test]
fn too_little_coverage_fails() {
    let project = hero().with("runs.sim", RUNS);
    project.fsm(&["test", "--min-coverage", "42.85%"]).exits(0);
    project
        .fsm(&["test", "--min-coverage", "43"])
        .exits(1)
        .prints("42.8%, below the minimum of 43%");
    project.fsm(&["test", "--min-coverage", "101"]).exits(2).complains("from 0 to 100");
}

#[test]
fn a_script_that_cannot_run_is_exit_2() {
    for (script, cause) in [
        ("tick\n", "does not name its machine"),
        ("machine nobody.fsm.yaml\n", "there is no file nobody.fsm.yaml"),
        ("machine hero.fsm.yaml name=villain\n", "has no machine `villain`"),
        ("machine hero.fsm.yaml\ntikc\n", "did you mean `tick`?"),
    ] {
        hero()
            .with("a.sim", script)
            .with("b.sim", RUNS)
            .fsm(&["test"])
            .exits(2)
            .prints("ERROR a.sim\npass  b.sim\n")
            .prints(cause)
            .complains("1 script could not run");
    }
    hero().fsm(&["test", "hero.fsm.yaml"]).exits(2).prints("is not a script");
}

#[test]
fn a_machine_that_does_not_load_is_shown_once() {
    let project = hero().with("a.sim", RUNS).with("b.sim", RUNS);
    project.write("hero.fsm.yaml", "initial: idel\nstates: [idle]");
    let run = project.fsm(&["test"]).exits(2).prints("2 could not run");
    assert_eq!(run.stdout.matches("did you mean `idle`?").count(), 1);
}

#[test]
fn finding_no_script_is_exit_2() {
    hero().fsm(&["test"]).exits(2).complains("no script found");
    hero().fsm(&["test", "missing"]).exits(2).prints("cannot read missing");
}

#[test]
fn junit_has_a_case_for_each_script_and_for_the_coverage() {
    let project =
        hero().with("a & b.sim", RUNS).with("c.sim", RUNS.replace("12", "2")).with("d.sim", "tick");
    project
        .fsm(&["test", "--format", "junit", "--min-coverage", "90", "-o", "junit.xml"])
        .exits(2)
        .complains("1 passed, 1 failed, 1 could not run");
    let text = project.read("junit.xml");
    let document = roxmltree::Document::parse(&text).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase")).map(|case| {
        let verdict = case.first_element_child().map(|it| it.tag_name().name());
        (case.attribute("name").unwrap(), case.attribute("line"), verdict)
    });
    let expected = [
        ("a & b.sim", None, None),
        ("c.sim", Some("4"), Some("failure")),
        ("d.sim", None, Some("error")),
        ("minimum coverage", None, Some("failure")),
    ];
    assert_eq!(cases.collect::<Vec<_>>(), expected);
}

#[test]
fn generated_scripts_cover_every_example() {
    let mut project = Project::new();
    for file in files_in("fixtures", ".fsm.yaml") {
        let name = file.file_name().unwrap().to_str().unwrap();
        project = project.with_fixture(name);
        assert_eq!(
            project.fsm(&["test", "--generate", name, "-o", "tests/new"]).exits(0).stderr,
            ""
        );
    }
    assert_eq!(project.fsm(&["test", "--min-coverage", "100"]).exits(0).stderr, "");
}

#[test]
fn a_generated_script_catches_a_change_and_is_replaced_only_by_force() {
    let project = Project::new().with_fixture("player.fsm.yaml");
    let generate = ["test", "--generate", "player.fsm.yaml"];
    project.fsm(&generate).exits(0).prints("wrote player-tour.sim\n");
    project.fsm(&generate).exits(0);
    let changed = project.read("player.fsm.yaml").replace("invincible = false, ", "");
    project.write("player.fsm.yaml", changed);
    project.fsm(&["test"]).exits(1).prints("expected not invincible, but invincible is true");
    project.fsm(&generate).exits(2).complains("player-tour.sim exists");
    project.fsm(&[&generate[..], &["--force"]].concat()).exits(0);
    project.fsm(&["test"]).exits(0);
}

#[test]
fn each_dead_end_gets_a_script_and_dead_transitions_are_named() {
    let machine = "initial: start
states: [start, won, lost]
transitions:
  - {from: start, on: win, to: won}
  - {from: start, on: lose, to: lost}
  - {from: won, to: start, when: false}";
    let project = Project::new().with("game.fsm.yaml", machine);
    project
        .fsm(&["test", "--generate", "game.fsm.yaml", "-o", "ends.sim"])
        .exits(0)
        .prints("wrote ends.sim\nwrote ends-2.sim\n")
        .complains("no run can take 1 transition: won → start");
    project.fsm(&["test"]).exits(0).prints("3 of 3 states, 2 of 3 transitions");
    project
        .fsm(&["test", "--generate", "game.fsm.yaml", "-o", "-"])
        .exits(2)
        .complains("2 scripts");
    project
        .fsm(&["test", "--generate", "game.fsm.yaml", "-o", "game.fsm.yaml", "--force"])
        .exits(2)
        .complains("is an input");
}

#[test]
fn a_generated_script_goes_to_stdout_under_either_name() {
    let machine = "initial: a\nstates: [a, b]\ntransitions: {from: a, to: b, on: go}";
    let project = Project::new().with("game.fsm.yaml", machine);
    for stdout in ["-", "/dev/stdout"] {
        let run = project.fsm(&["test", "--generate", "game.fsm.yaml", "-o", stdout]);
        run.exits(0).prints("\nmachine game.fsm.yaml\n").prints("send go");
    }
}
