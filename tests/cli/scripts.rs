//! `repeat`, `include`, `tick until`, and what scripts say of fields and nested states.

use crate::support::{Project, Run};

const DOOR: &str = "
initial: shut
consts: {swing: 100ms}
params: {open: bool}
vars: {knocks: {type: int, min: 0, max: 100}}
timers: {alarm: 600s}
events: {knock: , kick: {force: {type: int, min: 0, max: 9, default: 1}, low: bool}, pause: }
states:
  shut:
  ajar: {enter: start alarm}
  broken:
    needs: {cause: string}
    parallel: true
    states: {frame: {plays: creak}, lock: {plays: rattle, data: {parts: 3}}}
  paused:
transitions:
  - {from: shut, on: knock, do: knocks += 1}
  - {from: shut, on: kick, when: force > 5 and low, to: broken, with: {cause: boot}}
  - {from: shut, when: open, for: swing, to: ajar}
  - {from: '*', reenter: true, on: pause, push: paused}
";

fn door() -> Project {
    Project::new().with("door.fsm.yaml", DOOR)
}

fn run(script: &str) -> Run {
    door().with("a.sim", script).fsm(&["sim", "door.fsm.yaml", "a.sim"])
}

#[test]
fn repeats_nest() {
    run("repeat 3\n  send knock\n  repeat 4\n    send knock\n  end\nend\nexpect that knocks == 15")
        .exits(0);
    run("repeat 0\n  expect state ajar\nend").exits(0);
}

#[test]
fn a_failure_or_a_warning_within_a_repeat_points_at_its_own_line() {
    run("repeat 5\n  send kick force = 10\n  send knock\n  expect that knocks < 3\nend")
        .exits(1)
        .complains("a.sim:2: force = 10 is above its max, so 9 is used")
        .complains("a.sim:4:3")
        .complains("knocks is 3");
}

#[test]
fn a_repeat_is_checked_before_it_runs() {
    let deep = "repeat 1\n".repeat(65) + &"end\n".repeat(65);
    for (script, words) in [
        ("repeat 2\ntick", "this `repeat` has no `end`"),
        ("tick\nend", "this `end` has no `repeat`"),
        ("repeat\nend", "expected a number of times"),
        ("repeat 2 tick\nend", "on the lines below"),
        ("repeat 1000\nwait 100000s\nend", "one `repeat` may run 1000000000"),
        ("repeat 100000\nrepeat 100000\nsend knock\nend\nend", "one `repeat` may run"),
        ("repeat 1e19\nend", "one `repeat` may run"),
        (&deep, "may nest 64 levels deep"),
    ] {
        run(script).exits(2).complains(words).complains("1 mistake").never_says("start in");
    }
}

#[test]
fn tick_until_stops_on_the_tick_that_makes_its_condition_hold() {
    run("set open\ntick until in(ajar) within 1s\ntick until in(ajar) within 0s
tick until expired(alarm) within 1000s")
    .exits(0)
    .prints("     6    0.100s  shut → ajar")
    .prints(" 36006  600.100s  alarm expires\n\npath");
    run("tick until in(ajar) within swing")
        .exits(1)
        .prints("6 ticks in shut")
        .complains("expected in(ajar) within 0.1s, but the state is shut");
    run("tick until open").exits(2).complains("as in `within 2s`");
}

#[test]
fn an_event_comes_with_its_fields() {
    run("send kick force = 6\nexpect state shut\nsend kick low, force = 6\nexpect state broken")
        .exits(0)
        .prints("event kick (force = 6, low = false) dropped in shut");
    for (script, words) in [
        ("send kick forse = 1", "did you mean `force`?"),
        ("send kick force", "`force` needs a value"),
        ("send kick low, low", "`low` is given twice"),
        ("send kick force = hard", "hard"),
        ("send knock low = true", "`knock` has no field `low`"),
        ("send kick open = true", "set a parameter with `set`"),
        ("send kick knock", "on a line of its own"),
        ("set force = 1", "is a field of the event `kick`"),
    ] {
        run(script).exits(2).complains(words);
    }
}

#[test]
fn expectations_see_every_active_state() {
    let broken = "travel broken cause = age\n";
    run(&format!(
        "{broken}expect state broken\nexpect state lock\nexpect path shut -> frame -> lock
expect plays creak\nexpect plays rattle\nexpect data cause = age\nexpect data parts = 3
expect suspended\nsend pause\nsend pause\nexpect suspended lock, paused\nexpect plays"
    ))
    .exits(0);
    for (line, words) in [
        ("expect state shut", "but the states are frame + lock"),
        ("expect plays", "but creak and rattle play"),
        ("expect suspended shut", "expected shut to be suspended, but nothing is"),
        ("send pause\nexpect suspended", "but the stack holds frame + lock"),
    ] {
        run(&format!("{broken}{line}")).exits(1).complains(words);
    }
    run("travel lock").exits(2).complains("`lock` is within `broken`, which needs `cause`");
}

#[test]
fn shared_set_up_is_included_and_is_no_test_of_its_own() {
    let project = door()
        .with(
            "tests/a.sim",
            "machine ../door.fsm.yaml\ninclude shared/two.sim\nexpect that knocks == 2",
        )
        .with("tests/shared/two.sim", "include one.sim\ninclude one.sim # again")
        .with("tests/shared/one.sim", "send knock\nexpect state shut");
    project.fsm(&["test"]).exits(0).prints("1 passed");
    for command in [&["test"][..], &["sim", "door.fsm.yaml", "tests/a.sim"]] {
        let args = [command, &["-o", "tests/shared/one.sim"]].concat();
        project.fsm(&args).exits(2).complains("is an input");
    }

    project.write("tests/shared/one.sim", "send knock\nexpect state ajar");
    project.fsm(&["test"]).exits(1).prints("tests/shared/one.sim:2");
    project.write("tests/shared/one.sim", "\n\nsend knok");
    project.fsm(&["sim", "door.fsm.yaml", "tests/a.sim"]).exits(2).complains("shared/one.sim:3:6");
}

#[test]
fn an_include_that_cannot_end_well_is_refused() {
    let project = door().with("a.sim", "include b.sim").with("b.sim", "tick\ninclude ./a.sim");
    let run = || project.fsm(&["sim", "door.fsm.yaml", "a.sim"]).exits(2);
    run().complains("`a.sim` includes itself: a.sim -> b.sim -> a.sim").complains("b.sim:2:9");
    project.write("b.sim", "include c.sim");
    run().complains("there is no file c.sim");
    project.write("c.sim", "repeat 2");
    run().complains("this `repeat` has no `end`").complains("c.sim:1:1");
    project.write("c.sim", "");
    project.write("b.sim", "include c.sim\n".repeat(1_000));
    run().complains("a script may include 1000 files");
}
