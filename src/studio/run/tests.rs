use std::fs;
use std::io::{Cursor, Write};

use serde_json::json;
use tempfile::TempDir;

use super::tape::Tape;
use super::*;
use crate::formats::machine_from;
use crate::model::limits;
use crate::sim::{Command, Session};
use crate::studio::Studio;
use crate::tasks::test;
use crate::testing::{Sketch, seeds};

const HERO: &str = "\
initial: idle
params: {speed: float}
tuning: {fast: 10.0}
never: [in(idle) and speed > 50]
states: [idle, run, tired]
transitions:
  - {from: idle, to: run, when: speed > fast and speed < 40}
  - {from: run, to: idle, when: speed < 5}
  - {from: run, to: tired, after: 1s}
";
const HEADING: &str = "# A recording of hero\nexpect state idle\n";

struct Desk {
    folder: TempDir,
    studio: Studio,
}

impl Desk {
    fn new(definition: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("runs")).unwrap();
        let studio = Studio::new(folder.path(), Some(folder.path().join("runs"))).unwrap();
        let desk = Self { folder, studio };
        desk.write("hero.fsm.yaml", definition);
        desk
    }

    fn write(&self, file: &str, text: &str) {
        fs::write(self.folder.path().join(file), text).unwrap();
    }

    fn append(&self, text: &str) {
        let path = self.folder.path().join("runs/one.sim");
        let mut file = fs::OpenOptions::new().create(true).append(true).open(path).unwrap();
        file.write_all(text.as_bytes()).unwrap();
    }

    fn try_to(&self, question: &str, mut wish: Value) -> Result<Value, Error> {
        wish["file"] = "hero.fsm.yaml".into();
        self.studio.answer(question, &wish)
    }

    fn play(&self, wish: Value) -> Value {
        self.try_to("play", wish).unwrap()
    }

    fn give(&self, text: &str) -> Value {
        self.play(json!({"do": "give", "text": text}))
    }

    fn watch(&self, wish: Value) -> Value {
        self.try_to("watch", json!({})).unwrap();
        while lock(&self.studio.runs.live).follow() {}
        self.try_to("watch", wish).unwrap()
    }

    fn passes(&self, script: &str) -> bool {
        test::run(&[self.folder.path().join(script)], None).tally().passed == 1
    }
}

/// The tick and the first active state.
fn at(view: &Value) -> (u64, u64) {
    let moment = &view["moment"];
    (moment["tick"].as_u64().expect("a moment"), moment["active"][0].as_u64().unwrap())
}

#[test]
fn every_step_of_a_tape_is_found_as_the_run_left_it() {
    for seed in seeds(40) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let sketch = Sketch::random(&mut rng);
        let machine = machine_from(&sketch.yaml());
        let stage = Stage::new(&machine);
        let script = parse(&sketch.script(&mut rng, 600), &stage).unwrap();
        let text = inputs::Flat::of(&script.lines, stage.session(None)).unwrap().text;
        let mut tape = Tape::of_a_player();
        for end in (0..text.len()).step_by(700).chain([text.len()]) {
            tape.read_on(Cursor::new(&text.as_bytes()[..end]), u64::MAX, &stage).unwrap();
        }
        let (mut session, mut step) = (Session::new(&machine), 0);
        for (command, _) in parse(&text, &stage).unwrap().lines {
            let (count, one) = match command {
                Command::Tick { count, dt } => (count, Command::Tick { count: 1, dt }),
                _ => (1, command),
            };
            for _ in 0..count {
                if stage::makes_a_step(&one) {
                    session.begin(&mut ());
                    if rng.usize(..40) == 0 {
                        let found = tape.find(Cursor::new(&text), step, &stage).unwrap();
                        let [found, made] =
                            [&found.session, &session].map(|it| it.runner().snapshot());
                        assert_eq!(found, made, "seed {seed}, step {step}");
                    }
                    step += 1;
                }
                session.run(&one, &mut ()).unwrap();
            }
        }
        assert_eq!(tape.last_step(), Some(step), "seed {seed}");
    }
}

#[test]
fn a_saved_run_passes_whatever_was_played() {
    for seed in seeds(40) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let sketch = Sketch::random(&mut rng);
        let desk = Desk::new(&sketch.yaml());
        for _ in 0..3 {
            let last = desk.give(&sketch.script(&mut rng, 15))["moment"]["last"].as_u64().unwrap();
            desk.play(json!({"do": "go", "step": rng.u64(..=last)}));
        }
        desk.play(json!({"do": "save", "name": "kept"}));
        assert!(desk.passes("kept.sim"), "seed {seed}");
    }
}

#[test]
fn input_at_an_earlier_tick_replaces_what_came_after() {
    let desk = Desk::new(HERO);
    desk.give("tick 10\nset speed = 20");
    assert_eq!(at(&desk.play(json!({"do": "next"}))), (11, 1));
    assert_eq!(at(&desk.play(json!({"do": "next"}))), (71, 2));
    assert!(desk.try_to("play", json!({"do": "next"})).is_err());
    let view = desk.play(json!({"do": "go", "step": 30}));
    assert_eq!((at(&view), &view["moment"]["last"]), ((30, 1), &json!(71)));
    assert_eq!(view["moment"]["ways"][0]["words"], "speed is 20, needs < 5");

    let view = desk.give("set speed = 0\ntick");
    assert_eq!((at(&view), &view["moment"]["last"]), ((31, 0), &json!(31)));
    assert_eq!(view["moment"]["log"].as_array().unwrap().len(), 3);
}

#[test]
fn an_edit_marks_the_first_tick_that_differs_until_it_is_undone() {
    let desk = Desk::new(HERO);
    desk.give("set speed = 20\nwait 2s");
    desk.write("hero.fsm.yaml", &HERO.replace("1s", "0.5s"));
    let difference =
        json!({"step": 31, "message": "The edit changes tick 31 from `run` to `tired`."});
    assert_eq!(desk.play(json!({}))["difference"], difference);
    desk.write("hero.fsm.yaml", &HERO.replace("speed", "pace").replace("fast", "quick"));
    assert!(desk.play(json!({}))["trouble"].as_str().unwrap().contains("`speed`"));
    desk.write("hero.fsm.yaml", HERO);
    let view = desk.play(json!({"do": "go", "step": 120}));
    assert_eq!(
        (at(&view), &view["difference"], &view["trouble"]),
        ((120, 2), &Value::Null, &Value::Null)
    );
}

#[test]
fn the_inputs_follow_a_rename_and_its_undoing() {
    let desk = Desk::new(HERO);
    desk.give("set speed = 20\nwait 2s\ntravel run");
    let renamed = HERO.replace("speed", "pace");
    for definition in [&renamed, &renamed.replace("run", "dash"), &renamed, HERO] {
        desk.write("hero.fsm.yaml", definition);
        let view = desk.play(json!({}));
        assert_eq!((&view["moment"]["step"], &view["trouble"]), (&json!(121), &Value::Null));
    }
}

#[test]
fn a_second_recording_in_one_file_is_not_played() {
    let desk = Desk::new(HERO);
    desk.append(&format!("{HEADING}tick\n{HEADING}"));
    assert!(desk.watch(json!({}))["trouble"].as_str().unwrap().contains("a second recording"));
}

#[test]
fn scripts_open_with_their_failure_and_leave_transitions_untested() {
    let desk = Desk::new(HERO);
    desk.write(
        "a.sim",
        "machine hero.fsm.yaml\nset speed = 20\ntick until in(run) within 1s\nexpect state idle",
    );
    let results = desk.try_to("scripts", json!({})).unwrap();
    assert_eq!(results["scripts"], json!([{"file": "a.sim", "passes": false}]));
    assert_eq!(results["untested"].as_array().unwrap().len(), 2);
    let view = desk.play(json!({"do": "open", "name": "a.sim"}));
    assert!(
        view["trouble"].as_str().unwrap().starts_with("At tick 1 the script expected"),
        "{view}"
    );
    assert_eq!(at(&desk.play(json!({"do": "reach", "name": "tired"}))).1, 2);
}

#[test]
fn scripts_outside_the_folder_are_neither_read_nor_written() {
    let (desk, outside) = (Desk::new(HERO), Desk::new(HERO));
    outside.write("secret.sim", "tick\n");
    let secret =
        crate::model::name::as_string(&outside.folder.path().join("secret.sim").to_string_lossy());
    desk.write("a.sim", &format!("machine hero.fsm.yaml\ninclude {secret}\n"));
    for wish in [
        json!({"do": "open", "name": "a.sim"}),
        json!({"do": "give", "text": format!("include {secret}")}),
        json!({"do": "save", "name": "../out"}),
        json!({"do": "save", "name": "a"}),
    ] {
        assert!(desk.try_to("play", wish.clone()).is_err(), "{wish}");
    }
}

#[test]
fn a_state_is_shown_once_the_game_has_confirmed_it() {
    let desk = Desk::new(HERO);
    assert_eq!(desk.watch(json!({}))["instances"], json!([]));
    desk.append(&format!("\u{feff}{}tick\nset speed = 2", HEADING.replace('\n', "\r\n")));
    assert_eq!(at(&desk.watch(json!({}))), (1, 0));
    desk.append("0\ntick\nexpect state run\nset speed = 0\ntick\nexpect sta");
    let view = desk.watch(json!({}));
    assert_eq!((at(&view), &view["instances"][0]["text"]), ((2, 1), &json!("run")));
    desk.append("te idle\n");
    assert_eq!(at(&desk.watch(json!({}))), (3, 0));
    desk.write("runs/one.sim", "tick\n");
    assert_eq!(desk.watch(json!({}))["instances"][0]["text"], "not from a recorder");
}

#[test]
fn a_game_that_starts_again_is_followed_from_its_start() {
    let desk = Desk::new(HERO);
    desk.append(&format!("{HEADING}set speed = 20\ntick\nexpect state run\n"));
    let first = desk.watch(json!({}));
    for ticks in [50, 3] {
        desk.write("runs/one.sim", &format!("{HEADING}{}", "tick\n".repeat(ticks)));
        let again = desk.watch(json!({}));
        assert_eq!(at(&again), (ticks as u64, 0));
        assert_ne!(again["run"], first["run"]);
    }
}

#[test]
fn another_version_is_told_at_the_first_tick_that_disagrees() {
    let runs = [
        ("expect state run\n", "At the start the game is in run, and this file in idle."),
        (
            "tick\nset speed = 8\ntick\nexpect state run\n",
            "At tick 2 the game is in run, and this file in idle.",
        ),
        (
            "set speed = 20\ntick\ntick\n",
            "At tick 1 the game took no transition, and this file takes one to run.",
        ),
        (
            "tick\nexpect state idle\n",
            "At tick 1 the game took a transition, and this file takes none.",
        ),
        ("tick\nset pace = 1\n", "After tick 1 the input does not fit this file"),
    ];
    for (lines, message) in runs {
        let desk = Desk::new(HERO);
        desk.append(&format!("{HEADING}{lines}"));
        let view = desk.watch(json!({}));
        assert!(view["trouble"].as_str().unwrap().starts_with(message), "{view}");
        assert_eq!(
            (&view["moment"], &view["instances"][0]["status"]),
            (&Value::Null, &json!("differs"))
        );
        let latest = desk.watch(json!({"step": 99}));
        assert!(latest["moment"].is_null() || at(&latest).1 == 0, "{latest}");
    }
}

#[test]
fn it_stops_on_a_state_or_a_never_and_keeps_the_run_as_a_test() {
    let desk = Desk::new(HERO);
    desk.append(HEADING);
    let since = desk.watch(json!({}))["round"].clone();
    desk.append(
        "tune fast = 30\nset speed = 60\ntick\nset speed = 35\ntick\nexpect state run\ntick 5\n",
    );
    let entering = desk.watch(json!({"since": since, "entering": "run"}));
    assert_eq!(
        (at(&entering), &entering["stop"]),
        ((2, 1), &json!("At tick 2, `one.sim` enters run."))
    );
    assert_eq!(at(&desk.watch(json!({"since": since, "breaking": true}))), (1, 0));
    assert!(desk.watch(json!({"since": entering["round"], "entering": "run"}))["stop"].is_null());

    let stretch = json!({"do": "take", "instance": "one.sim", "step": 4, "name": "kept"});
    assert_eq!(at(&desk.play(stretch.clone())), (4, 1));
    desk.try_to("keep", stretch).unwrap();
    assert!(desk.passes("kept.sim"));
}

#[test]
fn a_long_recording_keeps_a_short_log_and_is_found_at_any_tick() {
    let desk = Desk::new(HERO);
    let round = "set speed = 20\ntick\nexpect state run\nset speed = 0\ntick\nexpect state idle\n";
    desk.append(&format!("{HEADING}{}", round.repeat(20_000)));
    assert_eq!(at(&desk.watch(json!({}))), (40_000, 0));
    let early = desk.watch(json!({"step": 777}));
    assert_eq!(
        (at(&early), &early["moment"]["log"][0]["tick"]),
        ((777, 1), &json!(40_001 - limits::LIVE_LOG))
    );
}

#[test]
fn the_feed_refuses_a_run_with_no_start_and_one_too_many() {
    let desk = Desk::new(HERO);
    let post =
        |name: &str, lines: &str| desk.studio.runs.feed(name, lines.as_bytes()).map_err(|it| it.0);
    assert_eq!(post("hero", "tick\n"), Err(409));
    assert_eq!((post("hero", HEADING), post("hero", "tick 4\n")), (Ok(()), Ok(())));
    assert_eq!(at(&desk.watch(json!({}))), (4, 0));
    assert_eq!(post("hero", &format!("{HEADING}tick 9\n")), Ok(()));
    assert_eq!(at(&desk.watch(json!({}))), (9, 0));
    (1..limits::FED_RUNS).for_each(|it| assert_eq!(post(&it.to_string(), HEADING), Ok(())));
    assert_eq!((post("more", HEADING), post("hero", HEADING)), (Err(507), Ok(())));
}
