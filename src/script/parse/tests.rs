use std::path::Path;

use super::*;
use crate::formats::{self, machine_from};
use crate::model::{Machine, Problem};
use crate::script::spell;
use crate::testing::{Sketch, seeds};

fn machine() -> Machine {
    machine_from(
        "initial: idle
consts: {fast: 12, delay: 0.5, few: 3}
params:
  speed: float
  lives: int
  ground: {type: enum, values: [grass, deep mud]}
  ready: bool
  jump: trigger
  fire: button
  aim: button
vars: {hurt: bool}
states:
  idle: {enter: [sigh, look-around], plays: stand}
  in the air: {needs: {note: string, height: float}}
  007:
transitions: [{from: idle, on: go, to: '007'}]",
    )
}

fn respelled(text: &str, machine: &Machine) -> String {
    let script = parse(text, machine).unwrap_or_else(|problems| panic!("{text}: {problems:?}"));
    spell(&script.lines.into_iter().map(|(command, _)| command).collect::<Vec<_>>(), machine)
}

#[test]
fn lines_are_read_as_people_type_them() {
    let machine = machine();
    for (typed, meant) in [
        ("set speed=fast,ready = TRUE jump # now", "set speed = 12, ready = true, jump"),
        ("  SET speed = -1.5e1", "set speed = -15"),
        ("set ground = \"deep mud\", anim_done", "set ground = `deep mud`, anim_done"),
        ("set jump = false", "set jump = false"),
        ("tap fire, aim", "tap fire aim"),
        ("tick few", "tick 3"),
        ("tick\t2 DT = 33 ms", "tick 2 dt=0.033s"),
        ("tick DT=0", "tick dt=0s"),
        ("wait delay", "wait 0.5s"),
        ("tick until !ready within delay # or fail", "tick until not ready within 0.5s"),
        ("REPEAT few\nrepeat 2\ntick\nend\nEnd", "repeat 3\n  repeat 2\n    tick\n  end\nend"),
        ("expect suspended idle 007", "expect suspended idle, 007"),
        ("wait 7 ticks# a while", "wait 7 ticks"),
        (
            "travel `in the air` height = 2, note = \"#1, \\\"up\\\"\"",
            "travel `in the air` note = \"#1, \\\"up\\\"\", height = 2",
        ),
        ("expect path idle->007 → `in the air`", "expect path idle -> 007 -> `in the air`"),
        ("expect actions # none", "expect actions"),
        ("expect actions sigh look-around", "expect actions sigh, look-around"),
        ("expect calls sigh == 9007199254740993", "expect calls sigh = 9007199254740993"),
        ("expect data height = 2.0", "expect data height = 2"),
        (
            "expect that !hurt && (10 < speed || in(007))",
            "expect that not hurt and (speed > 10 or in(007))",
        ),
    ] {
        assert_eq!(respelled(typed, &machine).trim_end(), meant);
        assert_eq!(respelled(meant, &machine).trim_end(), meant);
    }
}

#[test]
fn a_mistake_is_marked_and_explained() {
    let machine = machine();
    for (typed, marked, words) in [
        ("tikc", "tikc", "did you mean `tick`?"),
        ("frobnicate", "frobnicate", "wait, travel, expect"),
        ("go", "go", "write `send go`"),
        ("speed = 3", "speed", "write `set speed = 3`"),
        ("fire", "fire", "write `tap fire`"),
        ("set sped = 1", "sped", "did you mean `speed`?"),
        ("set speed", "speed", "needs a value"),
        ("set speed = 1,5", "5", "decimal point"),
        ("set speed = nan", "nan", "nan"),
        ("set lives = 1.5", "1.5", "whole number"),
        ("set hurt = true", "hurt", "is a var"),
        ("set go", "go", "use `send`"),
        ("send jump", "jump", "write `set jump`"),
        ("press ready", "ready", "not a button"),
        ("tick -1", "-1", "a number of ticks"),
        ("tick 0.5s", "0.5s", "`wait 0.5s`"),
        ("tick 1e30", "1e30", "one line may run"),
        ("wait soon", "soon", "is not a duration"),
        ("travel in the air", "in", "backticks"),
        ("travel `in the air` height = 1", "`in the air`", "add `name = value`"),
        ("expect idle", "idle", "write `expect state idle`"),
        ("expect path idle ->", ">", "expected a state"),
        ("expect path idle, 007", ",", "`->`"),
        ("expect data hieght = 1", "hieght", "did you mean `height`?"),
        ("machine a\nmachine b\ntick", "machine b", "already has"),
    ] {
        let problems = parse(typed, &machine).expect_err(typed);
        let [Problem { span, message, help, .. }] = &problems[..] else { panic!("{problems:?}") };
        assert_eq!(&typed[span.range()], marked, "{typed}");
        assert!(format!("{message} {help:?}").contains(words), "{typed}: {message} {help:?}");
    }
}

#[test]
fn every_bad_line_is_reported() {
    let text = "tick\r\nsend stop\r\n\r\nwait\r\n";
    let problems = parse(text, &machine()).unwrap_err();
    assert_eq!(problems.iter().map(|it| &text[it.span.range()]).collect::<Vec<_>>(), ["stop", "t"]);
}

#[test]
fn a_machine_line_reads_back() {
    for (file, name) in
        [("../a.fsm.yaml", None), ("my #1 name=.xml", Some("Base Layer")), ("a\\b", Some("b"))]
    {
        let line = machine_line(&MachineLine::spell(file, name)).unwrap().unwrap();
        assert_eq!((line.file.as_str(), line.name.as_deref()), (file, name));
    }
    let line = machine_line("# hero\nmachine My Games\\hero.fsm.yaml  # here\n").unwrap().unwrap();
    assert_eq!(line.file, "My Games\\hero.fsm.yaml");
}

#[test]
fn random_scripts_read_back_and_damaged_ones_are_refused_in_bounds() {
    for seed in seeds(100) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let sketch = Sketch::random(&mut rng);
        let document = formats::load(Path::new("a.fsm.yaml"), sketch.yaml().into());
        let machine = &document.definitions[0].machine;
        let mut text = sketch.script(&mut rng, 20);
        assert_eq!(respelled(&text, machine), text, "seed {seed}");
        for _ in 0..10 {
            let at = crate::model::span::floor_boundary(&text, rng.usize(..text.len()));
            text.insert(at, rng.choice("`\"\\=,#-→(é ".chars().collect::<Vec<_>>()).unwrap());
        }
        for problem in parse(&text, machine).err().into_iter().flatten() {
            assert!(text.get(problem.span.range()).is_some(), "seed {seed}: {problem:?}");
        }
    }
}
