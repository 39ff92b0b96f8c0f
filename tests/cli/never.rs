//! `fsm test` fails a script that breaks a `never`, where lint would report that.

use crate::support::{Project, Run};

/// After `dash` and 12 ticks, it is `idle` and still invincible.
const LEAKS: &str = "initial: idle
params: {speed: float}
vars: {invincible: bool}
states:
  idle:
  dash: {enter: invincible = true}
transitions:
  - {from: idle, on: dash, to: dash}
  - {from: dash, to: idle, after: 200ms}
never: invincible and not in(dash)
";
const BREAKING: &str = "send dash\nwait 1s\n";
const NEVER: &str = "never: invincible and not in(dash)";

fn project(definition: &str, script: &str) -> Project {
    let script = format!("machine a.fsm.yaml\n{script}");
    Project::new().with("a.fsm.yaml", definition).with("a.sim", script)
}

fn test(definition: &str, script: &str) -> Run {
    project(definition, script).fsm(&["test"])
}

#[test]
fn a_script_that_breaks_a_never_fails_at_that_line() {
    test(LEAKS, BREAKING)
        .exits(1)
        .prints("expected `invincible and not in(dash)` never to hold, but it does after tick 12")
        .prints("a.sim:3");
    project(LEAKS, BREAKING).fsm(&["test", "--format", "junit"]).exits(1).prints("<failure");
    test(LEAKS, "send dash\ntick 11\n").exits(0);
}

#[test]
fn only_expecting_that_very_thing_excuses_it() {
    for (ending, code) in [
        ("expect that invincible and not in(dash)", 0),
        ("expect that !in(dash) and speed == 0 and invincible", 0),
        ("tick until invincible and not in(dash) within 1s", 0),
        ("expect that invincible", 1),
        ("expect state idle", 1),
    ] {
        test(LEAKS, &format!("{BREAKING}{ending}")).exits(code);
    }
    let lasting = LEAKS.replace(NEVER, "never: {when: invincible, for: 0.5s}");
    test(&lasting, "send dash\ntick\nexpect that invincible\nwait 1s").exits(1);
    test(&lasting, "send dash\nwait 1s\nexpect that invincible").exits(0);
}

#[test]
fn it_agrees_with_lint_on_what_is_allowed() {
    const ALLOW: &str = "allow: invariant-violated";
    for (definition, config, code) in [
        (format!("{LEAKS}{ALLOW}"), "", 0),
        (LEAKS.replace("  idle:", &format!("  idle: {{{ALLOW}}}")), "", 0),
        (LEAKS.replace("200ms", &format!("200ms, {ALLOW}")), "", 1),
        (LEAKS.to_owned(), "allow: [invariant-violated]", 0),
        (LEAKS.to_owned(), "machines: [{files: a.fsm.yaml, allow: [invariant-violated]}]", 0),
        (LEAKS.to_owned(), "exclude: [a.fsm.yaml]", 0),
        (LEAKS.replace(NEVER, ""), "machines: [{files: a.fsm.yaml, never: [invincible]}]", 1),
    ] {
        let project = project(&definition, BREAKING);
        if !config.is_empty() {
            project.write("fsm.config.yaml", config);
        }
        project.fsm(&["test"]).exits(code);
        let findings = project.fsm(&["lint", "--allow-empty"]).stdout;
        assert_eq!(findings.contains("can hold"), code == 1, "{definition}\n{config}");
    }
}

#[test]
fn a_run_that_the_game_cannot_make_does_not_fail() {
    let assuming = format!("{LEAKS}assume: speed < 5");
    test(&assuming, &format!("set speed = 9\n{BREAKING}")).exits(0).complains("assumption");
    test(&assuming, &format!("{BREAKING}set speed = 9\ntick")).exits(1);
    test(LEAKS, "travel dash\nwait 1s").exits(0);
    test(&LEAKS.replace("true}", "true, external: true}"), "travel dash\nwait 1s").exits(1);
}

#[test]
fn a_for_in_ticks_is_held_only_to_the_tick_rate() {
    for (length, code_at_30) in [("6 ticks", 0), ("limit", 0), ("0.1s", 1)] {
        let never = format!("consts: {{limit: 6 ticks}}\nnever: {{when: in(dash), for: {length}}}");
        let definition = LEAKS.replace(NEVER, &never);
        test(&definition, "send dash\ntick 5 dt=33ms").exits(code_at_30);
        test(&definition, "send dash\ntick 8").exits(1);
    }
}

#[test]
fn witnesses_and_generated_scripts_pass_whatever_they_break() {
    // Two of these come and go within one `wait`, and one within a `repeat`.
    let definition = "initial: a
vars: {n: {type: int, min: 0, max: 40}}
states: [a, b, c, d]
transitions:
  - {from: a, after: 1s, to: b}
  - {from: b, on: add, do: n += 1}
  - {from: b, when: n == 40, to: c}
  - {from: b, for: 2 ticks, when: n > 0, do: n += 1}
  - {from: c, after: 1s, to: d}
never: [{when: in(a), for: 0.5s}, n == 17, {when: in(c), for: 0.5s}, in(d)]
";
    let project = Project::new().with("a.fsm.yaml", definition);
    project.fsm(&["lint", "--witness-dir", "witnesses"]).exits(1);
    project.fsm(&["test", "--generate", "a.fsm.yaml"]).exits(0).complains("break a `never`");
    assert!(project.read("a-tour.sim").contains("expect that in(a)\n"));
    project.fsm(&["test"]).exits(0).prints("witnesses/a-invariant-violated-4.sim");
}
