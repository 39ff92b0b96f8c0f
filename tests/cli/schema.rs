//! The JSON Schema, held against the fixtures and the loader.

use std::fs;

use serde_json::Value;

use crate::support::{Project, files_in, fsm, root};

/// Every key, and every shape that a value may have.
const SAMPLER: &str = r#"
version: 1
name: sampler
doc: All at once.
allow: [unused-name]
initial: idle
tick_rate: rate
consts: {rate: 30, fast: 1.5, grace: 6 ticks}
tuning: {luck: 25%, wait: {type: duration, default: 1s, min: 0.5, max: 2s}}
presets: {elite: {luck: 1/2}}
params:
  speed: {type: Float, min: 0, max: fast, default: 1}
  surface: {type: enum, values: [grass, 7]}
  jump: trigger
  dash: {type: trigger, lasts: 80ms, in: idle}
vars:
  - lives: {type: int, min: 0, max: 3}
timers: {coyote: grace, rage: {lasts: 2, in: armed}}
events: {hit: , struck: {power: {type: float, min: 0}, low: bool}}
hooks: [wake, breathe, bow]
home: idle
animations: {idle: loop, fall: }
states:
  - 7
  - idle: {plays: idle, enter: [lives = 3, wake], update: breathe, exit: , data: {pace: 1.5}}
    talk: {needs: {line: string}, external: true, doc: Talks., allow: trap-state}
    dead: {final: true}
    blank:
    armed:
      parallel: true
      states:
        arms: {initial: empty, history: true, states: [empty, {aiming: {instant: true}}]}
        legs:
transitions:
  - {from: "*", except: talk, reenter: true, on: hit, to: idle, with: {pace: 2}, plays: fall}
  - {from: [idle, 7], push: talk, when: jump, after: 6 ticks, with: {line: Hello}}
  - {from: talk, pop: true, after: 0.5, do: bow, doc: Ends., allow: []}
  - {from: idle, reset: dead, when: false}
  - {from: idle, pop: false, when: , do: [lives -= 1]}
  - {from: empty, on: [struck], when: power > 1, before: 1s, to: aiming, do: start coyote}
  - {from: arms, when: running(coyote), for: grace, do: [stop coyote, clear dash]}
  - {from: blank, after: 0.1..wait, chance: luck, to: {idle: 3, dead: 0.5}}
never: [in(dead), {when: in(aiming), for: 2 ticks}]
assume: [speed < 1 or surface == grass]
"#;

fn schema() -> Value {
    serde_json::from_slice(&fs::read(root().join("docs/fsm.schema.json")).unwrap()).unwrap()
}

fn validator() -> impl Fn(&str) -> Result<(), String> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:fsm", schema()).unwrap();
    let index = compiler.compile("urn:fsm", &mut schemas).unwrap();
    move |yaml| {
        let instance: Value = serde_yaml::from_str(yaml).unwrap();
        schemas.validate(&instance, index).map_err(|error| format!("{error:#}"))
    }
}

fn loads(yaml: &str) -> bool {
    Project::new().with("a.fsm.yaml", yaml).fsm(&["list", "a.fsm.yaml"]).code == 0
}

#[test]
fn the_fixtures_and_what_fsm_writes_fit() {
    let validate = validator();
    for folder in [
        "fixtures",
        "fixtures/faulty",
        "fixtures/diagrams",
        "fixtures/time",
        "fixtures/nested",
        "fixtures/tuning",
    ] {
        for path in files_in(folder, ".fsm.yaml") {
            assert_eq!(validate(&fs::read_to_string(&path).unwrap()), Ok(()), "{path:?}");
        }
    }
    for file in ["hero.scene.xml", "engines/Slime.controller", "engines/door.tres"] {
        let converted = fsm(&["convert", &format!("fixtures/{file}")]).exits(0).stdout;
        assert_eq!(validate(&converted), Ok(()), "{file}");
    }
    let project = Project::new();
    project.fsm(&["new", "a"]).exits(0);
    assert_eq!(validate(&project.read("a.fsm.yaml")), Ok(()));
}

#[test]
fn both_take_every_key_in_every_shape() {
    assert!(loads(SAMPLER));
    assert_eq!(validator()(SAMPLER), Ok(()));
}

#[test]
fn both_refuse_the_same_slips() {
    let validate = validator();
    for (right, wrong) in [
        ("version: 1", "version: 2"),
        ("initial: idle", ""),
        ("initial: idle", "initial: [idle]"),
        ("tick_rate: rate", "tick_rate: 0"),
        ("never:", "nevr:"),
        ("[unused-name]", "[unused]"),
        ("fast: 1.5", "fast: true"),
        ("jump: trigger", "jump: triger"),
        ("jump: trigger", "jump: {}"),
        ("type: int", "type: float"),
        ("default: 1", "value: 1"),
        ("idle: loop", "idle: forever"),
        ("update: breathe", "tick: breathe"),
        ("line: string", "line: enum"),
        ("final: true", "final: 1"),
        ("blank:", "\"*\":"),
        ("blank:", "blank: idle"),
        ("from: talk, ", ""),
        ("on: hit", "on: []"),
        ("lasts: 2,", ""),
        ("lasts: 80ms", "lasts: 0"),
        ("low: bool", "low: trigger"),
        ("history: true", "history: deep"),
        ("for: 2 ticks", "during: 2 ticks"),
        ("before: 1s", "before: 0"),
        ("after: 0.5", "after: -1"),
        ("when: false", "when: 3"),
        ("reset: dead", "reset: dead, to: idle"),
        ("reset: dead", "reset: dead, pop: true"),
        ("reset: dead, ", ""),
        ("pace: 2", "pace: [2]"),
    ] {
        assert!(SAMPLER.contains(right), "{right}");
        let text = SAMPLER.replacen(right, wrong, 1);
        assert!(!loads(&text), "the loader takes {wrong:?} for {right:?}");
        assert!(validate(&text).is_err(), "the schema takes {wrong:?} for {right:?}");
    }
}
