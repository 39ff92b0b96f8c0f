use crate::support::Project;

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
