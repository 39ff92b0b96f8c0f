//! What the targets in `tests/fuzz` call. It exists only with the `fuzzing` feature.

use std::path::Path;

use crate::formats::{self, Document, yaml};
use crate::lint::{self, Options};
use crate::model::name::is_unprintable;
use crate::model::{Machine, Problem};
use crate::render::{Diagnostic, Source, Style};
use crate::script;
use crate::sim::choices::Choices;
use crate::sim::recording::Recording;
use crate::sim::{self, Command, Session};

/// Every type and every kind of move, for input that needs a machine to be read against.
const MACHINE: &str = "
initial: idle
consts: {fast: 10, grace: 6 ticks}
timers: {coyote: grace, rage: {lasts: 1s, in: air}}
events: {save: , hit: {damage: {type: int, min: 0}, side: {type: enum, values: [left, right]}}}
params:
  speed: float
  health: {type: int, min: 0, max: 100}
  grounded: bool
  surface: {type: enum, values: [grass, mud]}
  jump: trigger
  pause: button
  combo: cue
  dash: {type: trigger, lasts: 80ms}
vars: {lives: {type: int, min: 0, max: 3}}
states:
  idle: {plays: idle, update: breathe}
  run: {data: {pace: 5.0}, enter: lives += 1}
  dialog: {needs: {message: string}}
  air:
    parallel: true
    enter: [start coyote, start rage]
    states:
      body: {initial: rise, history: true, states: {rise: {instant: true}, fall: {final: true}}}
      arms:
transitions:
  - {from: [idle, run], on: hit, when: damage > 1 and side == left, to: air}
  - {from: rise, when: dash and running(coyote), before: grace, to: fall}
  - {from: air, when: finished(body), for: 2 ticks, do: [stop coyote, clear dash], to: idle}
  - {from: idle, to: run, when: speed > fast or jump}
  - {from: run, to: idle, when: speed <= fast, after: 0.1}
  - {from: '*', on: save, push: dialog, with: {message: Saved}}
  - {from: dialog, pop: true, when: pressed(pause)}
";

pub fn condition(bytes: &[u8]) {
    let Ok(text) = std::str::from_utf8(bytes) else { return };
    let text = serde_json::Value::from(text);
    definition(format!("{MACHINE}  - {{from: idle, to: run, when: {text}}}").as_bytes());
    definition(format!("{MACHINE}  - {{from: air, on: hit, to: run, when: {text}}}").as_bytes());
    definition(format!("{MACHINE}  - {{from: air, do: {text}}}").as_bytes());
    definition(format!("{MACHINE}never: {{when: {text}, for: grace}}").as_bytes());
}

pub fn definition(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    yaml::tree::agreement::check_readers_agree(&text);
    yaml::tree::agreement::check_shape_agrees(&text);
    check_file("a.fsm.yaml", bytes);
}

pub fn crossfire(bytes: &[u8]) {
    check_file("a.scene.xml", bytes);
}

pub fn unity(bytes: &[u8]) {
    check_file("a.controller", bytes);
}

pub fn godot(bytes: &[u8]) {
    check_file("a.tscn", bytes);
}

pub fn script(bytes: &[u8]) {
    let (text, None) = formats::text::decode(bytes.to_vec()) else { return };
    _ = script::parse::machine_line(&text);
    with_machine(|machine| match script::parse::parse(&text, machine) {
        Ok(script) => {
            let mut session = Session::new(machine);
            // Millions of ticks are within the limits, and would only slow the search.
            let is_long = |command: &Command| command.ticks(machine.tick_length()) > 50;
            for (command, _) in script.lines.iter().filter(|(command, _)| !is_long(command)) {
                _ = session.run(command, &mut Choices::new(true));
            }
        }
        Err(problems) => check_problems(&text, &problems),
    });
}

pub fn recording(bytes: &[u8]) {
    _ = sim::recording::sniff(&mut &*bytes);
    with_machine(|machine| {
        let Ok(mut recording) = Recording::new(bytes, machine, Default::default()) else { return };
        let mut session = Session::new(machine);
        while let Ok(true) = recording.advance() {
            _ = recording.row().play(&mut session, &mut ());
        }
    });
}

fn with_machine(work: impl FnOnce(&Machine)) {
    thread_local! {
        static LOADED: Document = formats::load(Path::new("a.fsm.yaml"), MACHINE.into());
    }
    LOADED.with(|document| work(&document.definitions[0].machine));
}

/// What loads has to lint, and to convert to a definition that loads too.
fn check_file(name: &str, bytes: &[u8]) {
    let document = formats::load(Path::new(name), bytes.to_vec());
    check_problems(&document.text, &document.problems);
    for definition in &document.definitions {
        let options = Options { notes: true, budget: 5_000, ..Options::default() };
        lint::check(&definition.machine, &options.environment_for(&definition.machine), &options);
        let written = yaml::write(&definition.draft);
        let problems = formats::load(Path::new("a.fsm.yaml"), written.clone().into()).problems;
        assert_eq!(problems, [], "in:\n{written}");
    }
}

/// Each has to point into the text, and to be safe on a terminal.
fn check_problems(text: &str, problems: &[Problem]) {
    for problem in problems {
        assert!(text.get(problem.span.range()).is_some(), "{problem:?}");
    }
    // Drawing takes far longer than reading, so only a sample is drawn.
    if let Some(problem) = problems.last().filter(|_| text.len().is_multiple_of(32)) {
        let drawing = Diagnostic::from(problem).render(&Source::new("a", text), Style::default());
        assert!(!drawing.contains(|c| c != '\n' && is_unprintable(c)), "{drawing:?}");
    }
}
