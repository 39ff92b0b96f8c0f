//! `fsm gen`, and what a game can do with its output. Random machines are in `codegen::proof`.

use std::fs;
use std::time::{Duration, SystemTime};

use assert_cmd::Command;
use serde_json::json;

use crate::support::{Project, Run, files_in, fsm, root};

mod shop {
    include!("../../fixtures/generated/shop.rs");
}

mod patrol {
    include!("../../fixtures/generated/patrol.rs");
}

/// Runs rustc in a project, with warnings as errors. The program is `program.exe`.
fn rustc(project: &Project, arguments: &str) -> Run {
    let mut command = Command::new("rustc");
    command.args(["--edition", "2021", "-D", "warnings", "-o", "program.exe"]);
    Run::of(command.args(arguments.split(' ')).current_dir(project.path("")))
}

fn program(project: &Project) -> Run {
    Run::of(&mut Command::new(project.path("program.exe")))
}

/// A project whose `main.rs` is `code` beside the code of a fixture, generated with `flags`.
fn game(fixture: &str, flags: &[&str], code: &str) -> Project {
    let file = format!("{}/fixtures/{fixture}.fsm.yaml", root().display());
    let main = format!("mod machine;\nuse machine::*;\n{code}");
    let project = Project::new().with("main.rs", main);
    project.fsm(&[&["gen", &file, "-o", "machine.rs"], flags].concat()).exits(0);
    project
}

fn play(project: &Project) -> String {
    rustc(project, "main.rs").exits(0);
    program(project).exits(0).stdout
}

#[test]
fn every_fixture_compiles_without_std_and_passes_its_scripts() {
    let project = Project::new();
    let fixtures = |ending| {
        ["fixtures", "fixtures/time", "fixtures/nested", "fixtures/tuning"]
            .map(|it| files_in(it, ending))
            .concat()
    };
    let scripts = fixtures(".sim");
    let mut lib = "#![no_std]\n#![forbid(unsafe_code)]\n".to_owned();
    for file in fixtures(".fsm.yaml") {
        let name = file.file_name().unwrap().to_str().unwrap().split('.').next().unwrap();
        let mut command = project.command();
        command.arg("gen").arg(&file).args(["--recorder", "-o", &format!("{name}.rs")]);
        for script in &scripts {
            if fs::read_to_string(script).unwrap().contains(&format!("machine {name}.")) {
                command.arg("--tests").arg(script);
            }
        }
        Run::of(&mut command).exits(0);
        lib += &format!("mod {name};\n");
    }
    project.write("lib.rs", lib);
    rustc(&project, "--crate-type lib --emit metadata lib.rs").exits(0);
    rustc(&project, "--test lib.rs").exits(0);
    program(&project).exits(0).prints(&format!(" {} passed", scripts.len()));
}

#[test]
fn a_failed_expectation_names_its_line() {
    let project = Project::new().with_fixture("hero.fsm.yaml");
    project.write("bugs/stuck.sim", "tick\nexpect state run\n");
    project.fsm(&["gen", "hero.fsm.yaml", "-o", "hero.rs", "--tests", "bugs/stuck.sim"]).exits(0);
    rustc(&project, "--test hero.rs").exits(0);
    program(&project).exits(101).prints("script_tests::stuck ... FAILED").prints("stuck.sim:2");
}

#[test]
fn mistakes_in_every_script_are_shown_and_nothing_is_written() {
    let project = Project::new().with_fixture("hero.fsm.yaml");
    let project = project.with("a.sim", "set sped = 1\n").with("b.sim", "expect state rn\n");
    project
        .fsm(&["gen", "hero.fsm.yaml", "-o", "hero.rs", "--tests", "a.sim", "b.sim"])
        .exits(2)
        .complains("did you mean `speed`?")
        .complains("did you mean `run`?");
    assert!(!project.path("hero.rs").exists());
}

#[test]
fn a_faulty_machine_is_generated_and_an_unloadable_one_is_not() {
    for file in files_in("fixtures/faulty", ".fsm.yaml") {
        let code = if file.ends_with("typos.fsm.yaml") { 2 } else { 0 };
        fsm(&["gen", file.to_str().unwrap()]).exits(code);
    }
}

#[test]
fn an_unchanged_file_is_left_alone_and_a_stale_one_fails_the_check() {
    let project = Project::new().with("door.fsm.yaml", "{initial: shut, states: [shut]}");
    let arguments = ["gen", "door.fsm.yaml", "-o", "door.rs", "--check"];
    project.fsm(&arguments).exits(1).complains("door.rs does not exist");
    project.fsm(&arguments[..4]).exits(0);
    project.fsm(&arguments).exits(0);

    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    let file = fs::File::options().write(true).open(project.path("door.rs"));
    file.unwrap().set_modified(long_ago).unwrap();
    project.fsm(&arguments[..4]).exits(0);
    project.write("door.fsm.yaml", "{initial: shut, states: [shut, open]}");
    project.fsm(&arguments).exits(1).complains("door.rs is out of date");
    assert_eq!(fs::metadata(project.path("door.rs")).unwrap().modified().unwrap(), long_ago);

    project.fsm(&["gen", "door.fsm.yaml", "--check"]).exits(2).complains("-o FILE");
    project.fsm(&["gen", "door.fsm.yaml", "-o", "door.fsm.yaml"]).exits(2).complains("is an input");
}

#[test]
fn docs_are_carried_over() {
    let definition = "
        doc: A door.
        initial: shut
        states: {shut: {doc: Nobody passes.}}
        transitions: [{from: shut, on: knock, do: echo, doc: It is hollow.}]";
    Project::new()
        .fsm_with_input(&["gen", "-"], definition)
        .prints("/// A door.\n")
        .prints("    /// Nobody passes.\n    Shut,\n")
        .prints("    // It is hollow.\n");
    for language in ["csharp", "typescript"] {
        let run = Project::new().fsm_with_input(&["gen", "-", "--lang", language], definition);
        run.prints(" A door.\n").prints(" Nobody passes.").prints("// It is hollow.\n");
    }
}

#[test]
fn setters_keep_their_range_and_the_machine_is_a_small_value() {
    let mut machine = shop::Machine::default();
    machine.set_gold(5000);
    machine.set_speed(-1.0);
    assert_eq!((machine.gold(), machine.speed()), (999, 0.0));
    machine.set_speed(2.0);
    let before = machine;
    machine.set_speed(f32::NAN);
    assert_eq!(machine, before);

    machine.tick(Duration::MAX, &mut ());
    machine.tick(Duration::MAX, &mut ());
    assert_eq!(machine.time_in_state(), Duration::from_nanos(u64::MAX));

    let project = game("hero", &[], r#"fn main() { print!("{}", size_of::<Machine>()) }"#);
    assert_eq!(play(&project), "24");
    assert!(!project.read("machine.rs").contains("suspended:"));
}

#[test]
fn hooks_and_rendering_come_in_order() {
    let code = r#"
        struct Log;
        impl Hooks for Log {
            fn new_world(&mut self, _: &Machine) { print!("new_world, ") }
            fn step_world(&mut self, _: &Machine, dt: std::time::Duration) {
                print!("step {dt:?}, ")
            }
            fn drop_world(&mut self, it: &Machine) { print!("drop_world in {}, ", it.state()) }
            fn jump(&mut self, _: &Machine) {}
            fn entered(&mut self, _: &Machine, state: State) { print!("entered {state}, ") }
            fn exited(&mut self, _: &Machine, state: State) { print!("exited {state}, ") }
            fn suspended(&mut self, _: &Machine, state: State) { print!("suspended {state}, ") }
        }
        impl Render for Log {
            fn render_menu(&mut self, _: &Machine, _: &Layer) {}
            fn render_play(&mut self, _: &Machine, it: &Layer) {
                print!("play {:?}, ", it.time_in_state())
            }
            fn render_paused(&mut self, _: &Machine, _: &Layer) { print!("pause screen, ") }
            fn render_game_over(&mut self, _: &Machine, _: &Layer) {}
        }
        fn main() {
            let (hooks, dt): (&mut dyn Hooks, _) = (&mut Log, std::time::Duration::from_millis(5));
            let mut screens = Machine::new(hooks);
            screens.travel(State::Play, hooks);
            assert!(!screens.tick(dt, hooks));
            screens.set_pause(true);
            assert!(screens.tick(dt, hooks));
            screens.tick(dt, hooks);
            screens.render(&mut Log);
            screens.travel(State::GameOver, hooks);
        }"#;
    let expected = "entered menu, exited menu, entered play, new_world, step 5ms, suspended play, \
        entered paused, play 10ms, pause screen, exited paused, drop_world in play, exited play, \
        entered game-over, ";
    assert_eq!(play(&game("screens", &[], code)), expected);
}

#[test]
fn hooks_read_data_and_hear_of_dropped_events() {
    let code = r#"
        struct Log;
        impl Hooks for Log {
            fn show_home(&mut self, _: &Machine) {}
            fn hide_home(&mut self, _: &Machine) {}
            fn open_dialog(&mut self, it: &Machine) { print!("{:?} ", it.data().message()) }
            fn dropped(&mut self, _: &Machine, event: Event) { print!("dropped {event}") }
        }
        fn main() {
            let mut dialogs = Machine::new(&mut Log);
            dialogs.travel(Target::Dialog(DialogData { message: "Hello" }), &mut Log);
            assert!(!dialogs.send(Event::Save, &mut Log));
        }"#;
    assert_eq!(play(&game("dialogs", &[], code)), r#"Some("Hello") dropped save"#);
}

#[test]
fn a_forgotten_hook_and_missing_or_mistyped_data_do_not_compile() {
    let code = r#"
        struct Forgetful;
        impl Hooks for Forgetful {}
        fn main() {
            let mut dialogs = Machine::new(&mut Forgetful);
            dialogs.travel(State::Dialog, &mut Forgetful);
            dialogs.travel(Target::Dialog(DialogData {}), &mut Forgetful);
            dialogs.travel(Target::Profile(ProfileData { user_id: "7" }), &mut Forgetful);
        }"#;
    rustc(&game("dialogs", &[], code), "main.rs")
        .exits(1)
        .complains("missing `show_home`, `hide_home`, `open_dialog`")
        .complains("main.rs:8:")
        .complains("missing `message`")
        .complains("expected `i32`, found `&str`");
}

#[test]
fn a_recording_replays_in_the_simulator() {
    let code = r#"
        fn main() {
            let mut hero = Recorder::new(String::new(), &mut ());
            for speed in [12.5, 12.5, f32::NAN, f32::INFINITY] {
                hero.set_speed(speed);
            }
            hero.tick(Machine::TICK, &mut ());
            hero.set_jump();
            hero.tick(std::time::Duration::from_micros(33_100), &mut ());
            assert!(hero.is(State::Jump));
            hero.travel(State::Idle, &mut ());
            print!("{}", hero.finish().unwrap());
        }"#;
    let project = game("hero", &["--recorder"], code);
    let script = play(&project);
    let expected = format!(
        "# A recording of hero\nexpect state idle\nset speed = 12.5\nset speed = {}\ntick\nexpect state run\n\
         set jump = true\ntick dt=0.033100000s\nexpect state jump\ntravel idle\nexpect state idle\n",
        f32::MAX
    );
    assert_eq!(script, expected);
    project
        .with_fixture("hero.fsm.yaml")
        .fsm_with_input(&["sim", "hero.fsm.yaml", "-"], script)
        .exits(0);
}

#[test]
fn a_failed_write_stops_the_recording_and_not_the_game() {
    let code = r#"
        struct Full;
        impl std::fmt::Write for Full {
            fn write_str(&mut self, _: &str) -> std::fmt::Result { Err(std::fmt::Error) }
        }
        fn main() {
            let mut hero = Recorder::new(Full, &mut ());
            hero.set_jump();
            hero.tick(Machine::TICK, &mut ());
            print!("{} {}", hero.state(), hero.finish().is_err());
        }"#;
    assert_eq!(play(&game("hero", &["--recorder"], code)), "jump true");
}

#[test]
fn advance_runs_whole_ticks_and_keeps_what_is_left_unless_there_was_a_hitch() {
    let (mut machine, tick) = (shop::Machine::default(), shop::Machine::TICK);
    let mut advance = |dt| (machine.advance(dt, &mut ()), machine.leftover());
    let (none, part) = (Duration::ZERO, Duration::from_millis(10));
    assert_eq!(advance(none), (0, none));
    assert_eq!(advance(part), (0, part));
    assert_eq!(advance(tick * 2 - part), (2, none));
    assert_eq!(advance(tick * 8 + part), (8, part));
    assert_eq!(advance(tick * 9), (8, none));
    assert_eq!(advance(part), (0, part));
    assert_eq!(advance(Duration::MAX), (8, none));
    for _ in 0..1000 {
        assert_eq!(advance(tick - Duration::from_nanos(7)), (1, none));
    }
    assert_eq!(machine.time_in_state(), tick * 1026);
}

#[test]
fn what_waits_for_a_tick_is_neither_saved_nor_compared() {
    let mut machine = shop::Machine::default();
    machine.advance(shop::Machine::TICK / 2, &mut ());
    machine.set_back(true);
    machine.set_back(false);
    let loaded: shop::Machine = serde_json::from_value(json!(machine)).unwrap();
    assert_eq!((loaded, loaded.leftover()), (machine, Duration::ZERO));
}

#[test]
fn a_tap_between_ticks_is_down_for_one_and_is_recorded_so() {
    let code = r#"
        mod fuse;
        use fuse::*;
        fn main() {
            let mut fuse = Recorder::new(String::new(), &mut ());
            for is_held in [true, false] {
                fuse.set_stamp(is_held);
                fuse.advance(Machine::TICK / 4, &mut ());
            }
            assert_eq!(fuse.advance(Machine::TICK * 2, &mut ()), 2);
            assert_eq!((fuse.stamps(), fuse.stamp()), (1, false));
            print!("{}", fuse.script());
        }"#;
    let definition = fs::read_to_string(root().join("tests/languages/fuse.fsm.yaml")).unwrap();
    let project = Project::new().with("main.rs", code).with("fuse.fsm.yaml", definition);
    project.fsm(&["gen", "fuse.fsm.yaml", "--recorder", "-o", "fuse.rs"]).exits(0);
    let expected = "# A recording of fuse\nexpect state lit\nset stamp = true\nset stamp = false\n\
        set stamp = true\ntick\nexpect state lit\nset stamp = false\ntick\n";
    assert_eq!(play(&project), expected);
}

#[test]
fn the_extension_picks_the_language_and_a_generated_file_is_replaced() {
    let project = Project::new().with_fixture("hero.fsm.yaml");
    for (file, sign) in
        [("a.tsx", "export class"), ("a.cts", "export class"), ("a.GD", "class_name HeroFsm")]
    {
        project.fsm(&["gen", "hero.fsm.yaml", "--saves", "-o", file]).exits(0);
        project.fsm(&["gen", "hero.fsm.yaml", "-o", file]).exits(0);
        assert!(project.read(file).contains(sign), "{file}");
    }
    let named =
        |name| project.fsm(&["gen", "hero.fsm.yaml", "--lang", "gdscript", "--namespace", name]);
    named("Brain").prints("class_name Brain\n");
    named("a.b").exits(2).complains("is not a class name");
}

#[test]
fn advance_and_leftover_give_way_to_the_names_of_a_definition() {
    let definition = "{initial: a, states: [a], params: {advance: bool}, consts: {leftover: 1}}";
    let code =
        |language| Project::new().fsm_with_input(&["gen", "-", "--lang", language], definition);
    code("rust").prints("fn advance(&self)").prints("fn advance_<H").prints("fn leftover(&self)");
    code("csharp")
        .prints("int Advance_<H>")
        .prints("int Leftover = 1")
        .prints("double Leftover_ =>");
    code("typescript").prints("get advance()").prints(" advance_(dt").prints("get leftover()");
}

fn machine_in_the_shop() -> shop::Machine {
    let mut machine = shop::Machine::default();
    machine.set_speed(2.5);
    machine.set_gold(40);
    machine.set_road_surface(shop::RoadSurface::Mud);
    machine.set_back(true);
    machine.set_combo();
    machine.set_talk();
    machine.tick(shop::Machine::TICK, &mut ());
    machine.tick(shop::Machine::TICK, &mut ());
    machine
}

/// Players have saves of this shape. `shop.json` must never be edited to make this pass.
#[test]
fn the_shape_of_a_save_is_pinned() {
    let save = fs::read_to_string(root().join("fixtures/generated/shop.json")).unwrap();
    let machine = machine_in_the_shop();
    assert_eq!(serde_json::from_str::<shop::Machine>(&save).unwrap(), machine);
    // Binary formats go by the order of the fields, so that is compared too.
    let compact = serde_json::from_str::<serde_json::Value>(&save).unwrap().to_string();
    assert_eq!(serde_json::to_string(&machine).unwrap(), compact);
}

#[test]
fn a_save_from_another_version_of_the_definition_loads_if_it_can() {
    let load = |save| serde_json::from_value::<shop::Machine>(save).map_err(|it| it.to_string());
    let square = json!({"state": "town/square", "time_ns": 0});
    assert_eq!(load(json!({"active": square})), Ok(shop::Machine::default()));
    let machine = load(json!({"active": square, "values": {"gold": 5000, "gone": 1}})).unwrap();
    assert_eq!(machine.gold(), 999);

    let refusals = [
        (json!({"active": {"state": "inn", "time_ns": 0}}), r#""inn", expected a state"#),
        (json!({"active": {"state": "shop", "time_ns": 0}}), "the state's data is missing"),
        (json!({"active": square, "suspended": [square, square]}), "too many states are suspended"),
    ];
    for (save, cause) in refusals {
        assert!(load(save).unwrap_err().contains(cause), "{cause}");
    }
}

#[test]
fn text_from_the_game_and_infinity_survive_a_save() {
    let mut machine = shop::Machine::default();
    machine.travel(shop::Target::Shop(shop::ShopData::new("\"Hi\"")), &mut ());
    machine.set_speed(f32::INFINITY);
    let loaded: shop::Machine =
        serde_json::from_str(&serde_json::to_string(&machine).unwrap()).unwrap();
    assert_eq!((loaded.data().greeting(), loaded.speed()), (Some("\"Hi\""), f32::MAX));
}

#[test]
fn committed_code_is_current() {
    for (name, flags) in [
        ("docs/example/screens", None),
        ("fixtures/generated/shop", Some("--serde")),
        ("fixtures/generated/patrol", Some("--serde")),
    ] {
        let (definition, code) = (format!("{name}.fsm.yaml"), format!("{name}.rs"));
        fsm(&[&["gen", &definition, "-o", &code, "--check"], flags.as_slice()].concat()).exits(0);
    }
}

#[test]
fn the_example_game_goes_through_every_screen() {
    let project = Project::new();
    for file in ["main.rs", "screens.rs"] {
        project.write(file, fs::read(root().join("docs/example").join(file)).unwrap());
    }
    let frames = play(&project);
    let mut frames = frames.lines();
    for wanted in ["press start", "lives: 3  [PAUSED]", "lives: 1", "Out of lives", "press start"] {
        assert!(frames.any(|frame| frame.ends_with(wanted)), "{wanted}");
    }
}

#[test]
fn the_library_call_writes_what_the_command_does() {
    let project = Project::new().with_fixture("hero.fsm.yaml").with_fixture("hero.sim");
    let options = fsm_toolchain::Options::new().machine("hero").serde(true).recorder(true);
    let options = options.test(project.path("hero.sim"));
    fsm_toolchain::generate(project.path("hero.fsm.yaml"), project.path("a.rs"), &options).unwrap();
    let run =
        project.fsm(&["gen", "hero.fsm.yaml", "--serde", "--recorder", "--tests", "hero.sim"]);
    assert_eq!(project.read("a.rs"), run.stdout);
}

#[test]
fn the_library_call_says_what_is_wrong_and_where() {
    let project = Project::new().with_fixture("hero.fsm.yaml").with("bad.sim", "\nset sped = 1");
    project.write("bad.fsm.yaml", "states: [idle]\ninitial: idel\n");
    let fails = |definition: &str, output: &str, options: &fsm_toolchain::Options, cause: &str| {
        let result =
            fsm_toolchain::generate(project.path(definition), project.path(output), options);
        let message = format!("{:?}", result.unwrap_err());
        assert!(message.contains(cause), "{message}");
    };
    let none = fsm_toolchain::Options::new();
    fails("bad.fsm.yaml", "a.rs", &none, "bad.fsm.yaml:2:10: ");
    fails("lost.fsm.yaml", "a.rs", &none, "cannot read ");
    fails("hero.fsm.yaml", "lost/a.rs", &none, "cannot write ");
    fails("hero.fsm.yaml", "hero.fsm.yaml", &none, "is an input");
    project.write("Slime.controller", "");
    fails("hero.fsm.yaml", "Slime.controller", &none, "is an engine's file");
    fails("hero.fsm.yaml", "a.rs", &none.clone().machine("her"), "did you mean `hero`?");
    fails("hero.fsm.yaml", "a.rs", &none.test(project.path("bad.sim")), "bad.sim:2:5: ");
    assert!(!project.path("a.rs").exists());
}

#[test]
fn the_order_of_states_does_not_change_the_order_of_a_save() {
    let saved_data = |states: &str| {
        let definition = format!("{{initial: a, states: {{{states}}}}}");
        let code = Project::new().fsm_with_input(&["gen", "-", "--serde"], definition).stdout;
        code.split_once("struct Data {").unwrap().1.split_once('}').unwrap().0.to_owned()
    };
    let (a, b) = ("a: {data: {pace: 1}}", "b: {data: {pace: 1.5}}");
    assert_eq!(saved_data(&format!("{a}, {b}")), saved_data(&format!("{b}, {a}")));
}

#[test]
fn the_machine_and_a_script_cannot_both_be_stdin() {
    let run = Project::new().fsm_with_input(&["gen", "-", "--tests", "-"], "");
    run.exits(2).complains("cannot both be stdin");
}

#[test]
fn the_language_is_named_or_goes_by_the_extension() {
    let project = Project::new().with_fixture("hero.fsm.yaml");
    let generate = |flags: &[&str]| project.fsm(&[&["gen", "hero.fsm.yaml"], flags].concat());
    for (file, language, text) in [
        ("a.rs", "rust", "pub struct Machine"),
        ("a.CS", "csharp", "namespace HeroFsm"),
        ("a.ts", "typescript", "export class Machine"),
    ] {
        generate(&["-o", file]).exits(0);
        assert_eq!(generate(&["--lang", language]).prints(text).stdout, project.read(file));
        generate(&["-o", file, "--check"]).exits(0);
    }
    generate(&["-o", "a.ts", "--lang", "rust", "--check"]).exits(1);
    generate(&["--lang", "csharp", "--namespace", "Game.Hero"]).prints("namespace Game.Hero\n");
    generate(&["--namespace", "Game"])
        .exits(2)
        .complains("only C# and GDScript have a --namespace");
    for bad in ["Game.", "a b", "class", "A{}"] {
        generate(&["-o", "b.cs", "--namespace", bad]).exits(2).complains("is not a namespace");
    }
}

#[test]
fn an_included_script_is_named_in_a_failure_and_never_overwritten() {
    let project = Project::new().with_fixture("hero.fsm.yaml").with("a.sim", "include b.sim\n");
    project.write("b.sim", "repeat 2\n  tick until in(run) within 1s\nend\n");
    let generate =
        |output| project.fsm(&["gen", "hero.fsm.yaml", "-o", output, "--tests", "a.sim"]);
    generate("b.sim").exits(2).complains("is an input");
    generate("hero.rs").exits(0);
    rustc(&project, "--test hero.rs").exits(0);
    program(&project).exits(101).prints("b.sim:2: tick until in(run)");
}

#[test]
fn regions_are_asked_about_and_drawn_in_the_order_of_the_file() {
    let code = r#"
        struct Log;
        impl Hooks for Log {
            fn entered(&mut self, it: &Machine, state: State) { assert!(it.is(state)) }
            fn shout(&mut self, it: &Machine) { print!("{:?} ", it.current_event().unwrap()) }
        }
        impl Render for Log {
            fn render_legs(&mut self, _: &Machine, _: &Layer) { print!("legs ") }
            fn render_stand(&mut self, _: &Machine, _: &Layer) { print!("stand ") }
            fn render_walk(&mut self, _: &Machine, _: &Layer) { print!("walk ") }
            fn render_empty(&mut self, _: &Machine, _: &Layer) { print!("empty ") }
            fn render_aim(&mut self, _: &Machine, _: &Layer) { print!("aim ") }
        }
        fn main() {
            let mut guard = Machine::new(&mut Log);
            guard.tick(Machine::TICK, &mut Log);
            guard.send(Event::Heard { loudness: 70 }, &mut Log);
            guard.tick(Machine::ALARM / 4, &mut Log);
            assert!(guard.is(State::Duty) && guard.current_event().is_none());
            assert_eq!(guard.state_in(State::Arms), Some(State::Aim));
            assert_eq!(guard.animation_in(State::Arms), Some(Animation::Upper));
            assert_eq!(guard.animation(), None);
            assert_eq!(guard.time_in(State::Arms), guard.time_in(State::Aim) + Machine::TICK);
            assert_eq!((guard.alarm_left(), guard.alarm_expired()), (Machine::ALARM * 3 / 4, false));
            assert_eq!(Machine::LOUD, 50);
            guard.render(&mut Log);
        }"#;
    let definition = "
        initial: duty
        consts: {loud: 50}
        timers: {alarm: 2s}
        events: {heard: {loudness: int}}
        states:
          duty:
            parallel: true
            states:
              legs: {initial: stand, states: [stand, walk]}
              arms: {initial: empty, plays: upper, states: [empty, aim]}
        transitions: [{from: empty, on: heard, when: loudness > loud, do: [shout, start alarm], to: aim}]";
    let project = Project::new().with("main.rs", format!("mod machine;\nuse machine::*;\n{code}"));
    project.fsm_with_input(&["gen", "-", "-o", "machine.rs"], definition).exits(0);
    assert_eq!(play(&project), "Heard { loudness: 70 } legs stand aim ");

    project.write("main.rs", project.read("main.rs").replace("{ loudness: 70 }", "{}"));
    rustc(&project, "main.rs").exits(1).complains("missing `loudness`");
}

/// Players have saves of this shape. `patrol.json` must never be edited to make this pass.
#[test]
fn the_shape_of_a_save_with_nesting_and_time_is_pinned() {
    use patrol::{Event, Machine};
    let mut machine = Machine::default();
    machine.set_sees(true);
    for event in [Event::Draw, Event::Rest, Event::Wake] {
        machine.set_poke();
        machine.send(event, &mut ());
        machine.tick(Duration::from_millis(10), &mut ());
    }
    let save = fs::read_to_string(root().join("fixtures/generated/patrol.json")).unwrap();
    assert_eq!(serde_json::from_str::<Machine>(&save).unwrap(), machine);
    let compact = serde_json::from_str::<serde_json::Value>(&save).unwrap().to_string();
    assert_eq!(serde_json::to_string(&machine).unwrap(), compact);
}

#[test]
fn a_save_outlives_edits_to_the_nesting() {
    use patrol::{Event, Machine, State};
    let load = |save| serde_json::from_value::<Machine>(save).unwrap();
    let visit = |state: &str| json!({"state": state, "time_ns": 7});

    let was_flat = load(json!({"active": visit("armed"), "timers": {"alarm": 9_000_000_000_u64}}));
    assert!(was_flat.is(State::Armed) && was_flat.is(State::Stand));
    assert_eq!(was_flat.time_in(State::Arms), Duration::from_nanos(7));
    assert_eq!(was_flat.alarm_left(), Machine::ALARM);

    let was_a_leaf = load(json!({"active": visit("legs")}));
    assert_eq!(was_a_leaf.state(), State::Stand);

    let active = json!({"state": "asleep", "time_ns": 0, "others": [visit("chase")]});
    for (remembered, entered) in [("armed", State::Armed), ("chase", State::Empty)] {
        let mut machine = load(json!({"active": active, "history": {"arms": remembered}}));
        assert!(machine.is(State::Asleep) && !machine.is(State::Chase));
        machine.send(Event::Wake, &mut ());
        assert_eq!(machine.state_in(State::Arms), Some(entered));
    }
}
