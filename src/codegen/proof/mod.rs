//! Compiles and runs the code of many random machines, and holds it against the engine.
//!
//! The ignored tests need more than rustc. `.ci/checks/generated-code.sh` runs them.

mod csharp;
mod frames;
mod gdscript;
mod rust;
mod scripts;
mod typescript;

use std::fs;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use serde_json::Value;
use tempfile::TempDir;

use super::{Extras, Language, ScriptTest, generate};
use crate::engine::Snapshot;
use crate::formats::machine_from;
use crate::model::machine::ANIM_DONE;
use crate::model::resolve::scope::{Names, Scope};
use crate::model::{self, Machine};
use crate::program::Stage;
use crate::script;
use crate::script::parse::{parse, parse_file};
use crate::sim::Session;
use crate::testing::{Naming, Sketch, seeds};

const STEPS: usize = 50;

/// Few random machines have events that only move, which Rust makes a table of. Its rows overlap.
const TABLE: &str = "
    initial: a
    params: {low: bool, high: bool}
    events: [go, back]
    states: {a: {enter: arrive}, b: {}, c: {exit: leave}}
    transitions:
      - {from: [a, b], on: go, when: high, to: c}
      - {from: '*', on: go, when: low, to: b}
      - {from: [a, c], on: go, to: a}
      - {from: b, on: back, when: low and not high, to: c}
      - {from: [b, c], on: back, to: a}";

fn random_machine(seed: u64) -> Machine {
    if seed % 18 == 17 {
        return machine_from(TABLE);
    }
    let rng = &mut Rng::with_seed(seed);
    let sketch = match seed % 6 {
        0 if seed.is_multiple_of(12) => Sketch::lucky(rng),
        0 => Sketch::random(rng),
        1 => Sketch::wide_and_flat(rng),
        2 => Sketch::wide(rng, Naming::Awkward),
        _ => Sketch::wide(rng, Naming::Ordinary),
    };
    machine_from(&sketch.yaml())
}

/// The code of a random machine, with the test of a random script.
fn source(seed: u64, language: Language, extras: Extras) -> String {
    let machine = &random_machine(seed);
    let commands = scripts::random(machine, &mut Rng::with_seed(seed), STEPS).0;
    let text = script::spell(&commands, machine);
    let script =
        parse_file(Path::new("random.sim"), &text, Scope { machine, names: &Names::of(machine) });
    let script = script.unwrap_or_else(|it| panic!("{:?} in:\n{text}", it.problems));
    let extras = Extras { tests: vec![ScriptTest::new(script)], ..extras };
    frames::with_calls(generate(machine, language, &extras), machine, language)
}

fn every_extra() -> Extras {
    Extras { saves: true, recorder: true, ..Extras::default() }
}

/// Makes a game of the test whose first statement begins with `start`: `opening` comes after that,
/// with its `$METHOD` and `$ARGUMENTS`. `after` is given each call of the machine and says what comes
/// after it, and `ending` comes last.
fn as_game(
    source: &str,
    start: &str,
    [opening, ending]: [&str; 2],
    mut after: impl FnMut(&str) -> String,
) -> String {
    let (head, rest) = source.rsplit_once(start).unwrap();
    let (call, body) = rest.split_once(");\n").unwrap();
    let (method, arguments) = call.split_once('(').unwrap();
    let arguments = match arguments.strip_suffix("log") {
        Some(earlier) => format!("{earlier}spare"),
        None => arguments.replace("log.step()", "spare.step()"),
    };
    let opening = opening.replace("$METHOD", method).replace("$ARGUMENTS", &arguments);
    let margin = head.len() - head.trim_end_matches(' ').len();
    let mut game = format!("{head}{start}{call});\n{opening}\n");
    let (mut statement, mut is_over) = (String::new(), false);
    for line in body.lines() {
        if !is_over && line.trim() == "}" && line.len() <= margin {
            is_over = true;
            game += ending;
        }
        game += &format!("{line}\n");
        statement += line.trim();
        if statement.ends_with([';', '{', '}']) {
            if !is_over && statement.starts_with("machine.") {
                game += &(after(&statement) + "\n");
            }
            statement.clear();
        }
    }
    game
}

/// `reload` with its `$TUNING`, which is no part of a save.
fn with_tuning(reload: &str, seed: u64, argument: &str) -> String {
    reload.replace("$TUNING", if random_machine(seed).has_knobs() { argument } else { "" })
}

/// For each call in turn, `reload` until `advance` is first called: a save lacks what that keeps.
fn reload_until_advance<'r>(reload: &'r str) -> impl FnMut(&str) -> &'r str {
    let mut has_advanced = false;
    move |call| {
        has_advanced |= call.to_lowercase().starts_with("machine.advance(");
        if has_advanced { "" } else { reload }
    }
}

/// Where programs are built and run. It is kept if one fails.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn write(&self, name: &str, text: impl AsRef<str>) {
        fs::write(self.0.path().join(name), text.as_ref()).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn run(&mut self, program: impl AsRef<Path>, arguments: &str) -> String {
        let mut command = Command::new(program.as_ref());
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let [stdout, stderr] =
            [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        self.0.disable_cleanup(!output.status.success());
        assert!(output.status.success(), "{command:?} failed\n{stdout}{stderr}");
        stdout.into_owned()
    }

    /// What a game recorded has to bring the engine to where the script did.
    fn check_recording(&self, seed: u64) {
        let machine = random_machine(seed);
        let played = scripts::random(&machine, &mut Rng::with_seed(seed), STEPS).1;
        let text = self.read(&format!("{seed}.sim"));
        let script = parse(&text, &machine).unwrap_or_else(|it| panic!("{it:?} in:\n{text}"));
        let mut replayed = Session::new(&machine);
        assert_eq!(replayed.play(&script, &mut ()), Ok(()), "seed {seed}:\n{text}");
        assert_eq!(replayed.path().states, played.path().states, "seed {seed}:\n{text}");
        assert_eq!(end_of(&replayed), end_of(&played), "seed {seed}:\n{text}");
    }

    fn save(&self, seed: u64) -> Value {
        comparable(serde_json::from_str(&self.read(&format!("{seed}.json"))).unwrap())
    }
}

/// A machine that never reads `anim_done` has no way to be told of it.
fn end_of(session: &Session) -> Snapshot {
    let mut end = session.runner().snapshot().clone();
    end.values[ANIM_DONE.index()] = model::Value::Bool(false);
    end.suspended.iter_mut().for_each(|frame| frame.cues.retain(|&cue| cue != ANIM_DONE));
    end.ages.clocks.truncate(session.runner().program().clocks_in(Stage::Clocks).count());
    end
}

/// Each language spells a float in its own way, and TypeScript rounds times of over 104 days.
fn comparable(value: Value) -> Value {
    const EXACT: f64 = (1_u64 << 53) as f64;
    match value {
        Value::Number(number) => match number.as_f64().unwrap().min(EXACT) {
            whole if whole.fract() == 0.0 && whole > -EXACT => whole.into(),
            float => (float as f32).into(),
        },
        Value::Array(items) => items.into_iter().map(comparable).collect(),
        Value::Object(map) => map.into_iter().map(|(key, it)| (key, comparable(it))).collect(),
        other => other,
    }
}

/// Each game passes its script, saves and loads after every call, and records.
#[test]
#[ignore = "needs cargo's registry, node, $TSC, dotnet, godot3-server and gdtoolkit"]
fn all_languages_play_record_and_save_alike() {
    let seeds = seeds(60);
    let (all, in_godot) = (Vec::from_iter(seeds.clone()), gdscript::possible(seeds.clone()));
    let others = [
        (typescript::play(seeds.clone()), &all),
        (csharp::play(seeds.clone()), &all),
        (gdscript::play(&in_godot), &in_godot),
    ];
    let rust = rust::play(seeds);
    for (folder, seeds) in others {
        for &seed in seeds {
            folder.check_recording(seed);
            assert_eq!(folder.save(seed), rust.save(seed), "seed {seed}");
        }
    }
}
