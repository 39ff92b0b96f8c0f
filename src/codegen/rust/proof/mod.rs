//! Compiles and runs the code of many random machines, and holds it against the engine.
//!
//! The ignored tests need more than rustc. `.ci/checks/generated-code.sh` runs them.

mod definitions;
mod scripts;

use std::fs;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use tempfile::TempDir;

use self::definitions::Style;
use super::{Extras, ScriptTest, generate};
use crate::formats::machine_from;
use crate::model::Machine;
use crate::model::machine::ANIM_DONE;
use crate::sim::parse::parse;
use crate::sim::{Session, script};
use crate::testing::{Sketch, seeds};

const MACHINES: u64 = 60;
const STEPS: usize = 50;

fn random_machine(seed: u64) -> Machine {
    let rng = &mut Rng::with_seed(seed);
    machine_from(&match seed % 4 {
        0 => Sketch::random(rng).yaml(),
        1 => definitions::random(rng, Style::AwkwardNames),
        2 => definitions::random(rng, Style::OrdinaryNames),
        _ => definitions::random(rng, Style::Plain),
    })
}

/// A test of a random script, and the engine's run of it.
fn random_test(machine: &Machine, seed: u64) -> (ScriptTest, Session<'_>) {
    let (commands, session) = scripts::random(machine, &mut Rng::with_seed(seed), STEPS);
    let text = script::spell(&commands, machine);
    let script = parse(&text, machine).unwrap_or_else(|it| panic!("{it:?} in:\n{text}"));
    (ScriptTest::new(Path::new("random.sim"), &text, script), session)
}

/// A `no_std` crate with a module for each seed.
struct Crate {
    folder: TempDir,
}

impl Crate {
    fn of(seeds: impl Iterator<Item = u64>, source: impl Fn(u64) -> String) -> Self {
        let folder = TempDir::new().unwrap();
        // Two machines may have names that look alike, which neither can know.
        let mut root =
            "#![no_std]\n#![forbid(unsafe_code)]\n#![allow(confusable_idents)]\n".to_owned();
        for seed in seeds {
            fs::write(folder.path().join(format!("seed_{seed}.rs")), source(seed)).unwrap();
            root += &match seed % 3 {
                0 => format!("mod seed_{seed};\n"),
                _ => format!("pub mod seed_{seed} {{\n    include!(\"seed_{seed}.rs\");\n}}\n"),
            };
        }
        fs::write(folder.path().join("lib.rs"), root).unwrap();
        Self { folder }
    }

    /// Runs a program in the crate's folder, and keeps the folder if it fails.
    fn run(&mut self, program: impl AsRef<Path>, arguments: &str) -> String {
        let mut command = Command::new(program.as_ref());
        command.args(arguments.split_whitespace()).current_dir(self.folder.path());
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let [stdout, stderr] =
            [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        self.folder.disable_cleanup(!output.status.success());
        assert!(output.status.success(), "{command:?} failed\n{stdout}{stderr}");
        stdout.into_owned()
    }

    fn test(&mut self, edition: u32) -> String {
        self.run("rustc", &format!("--test --edition {edition} -D warnings lib.rs -o tests.exe"));
        self.run(self.folder.path().join("tests.exe"), "")
    }
}

#[test]
fn generated_code_does_what_the_engine_does() {
    let seeds = seeds(MACHINES);
    let mut compiled = Crate::of(seeds.clone(), |seed| {
        let machine = random_machine(seed);
        generate(
            &machine,
            &Extras { tests: vec![random_test(&machine, seed).0], ..Extras::default() },
        )
    });
    assert!(compiled.test(2024).contains(&format!(" {} passed", seeds.count())));
}

#[test]
fn recordings_replay_to_the_same_end() {
    let seeds = seeds(30);
    let mut compiled = Crate::of(seeds.clone(), |seed| {
        let machine = random_machine(seed);
        let tests = vec![random_test(&machine, seed).0];
        // The script's test becomes the game: it feeds a recorder, and saves what that wrote.
        let source = generate(&machine, &Extras { recorder: true, serde: false, tests });
        let start = "Recorder::new(std::string::String::new(), &mut log)";
        let source = source.replace("Machine::new(&mut log)", start);
        let body = source.strip_suffix("    }\n}\n").unwrap();
        // `expect that` reads the machine's fields, which a recorder's own may hide.
        let lines = body.split_inclusive('\n').filter(|it| !it.trim_start().starts_with("assert!"));
        let save = format!(r#"std::fs::write("{seed}.sim", machine.finish().unwrap()).unwrap();"#);
        lines.chain([save.as_str(), "}}"]).collect()
    });
    compiled.test(2021);

    for seed in seeds {
        let machine = random_machine(seed);
        let played = random_test(&machine, seed).1;
        let text = fs::read_to_string(compiled.folder.path().join(format!("{seed}.sim"))).unwrap();
        let script = parse(&text, &machine).unwrap_or_else(|it| panic!("{it:?} in:\n{text}"));
        let mut replayed = Session::start(&machine, &mut ());
        assert_eq!(replayed.play(&script, &mut ()), Ok(()), "seed {seed}:\n{text}");
        assert_eq!(replayed.path().states, played.path().states, "seed {seed}:\n{text}");
        // A machine that never reads `anim_done` has no way to be told of it.
        let end = |session: &Session| {
            let runner = session.runner();
            let ids = machine.variable_ids().filter(|&id| id != ANIM_DONE);
            let values: Vec<_> = ids.map(|id| runner.value(id)).collect();
            (values, runner.time_in_state(), runner.data().to_vec())
        };
        assert_eq!(end(&replayed), end(&played), "seed {seed}:\n{text}");
    }
}

#[test]
fn both_forms_of_send_are_among_the_machines_tried() {
    let source = |seed| generate(&random_machine(seed), &Extras::default());
    let sources: Vec<String> = (0..MACHINES).map(source).collect();
    for form in ["static TABLE", "match (self.state, event)"] {
        assert!(sources.iter().filter(|it| it.contains(form)).count() >= 3, "{form}");
    }
}

fn with_every_extra(seed: u64) -> String {
    let machine = random_machine(seed);
    let tests = vec![random_test(&machine, seed).0];
    generate(&machine, &Extras { serde: true, recorder: true, tests })
}

#[test]
#[ignore = "needs rustfmt"]
fn rustfmt_changes_nothing() {
    let seeds = seeds(150);
    let files: String = seeds.clone().map(|seed| format!(" seed_{seed}.rs")).collect();
    let mut written = Crate::of(seeds, with_every_extra);
    for edition in [2021, 2024] {
        written.run("rustfmt", &format!("--check --edition {edition} {files}"));
    }
}

#[test]
#[ignore = "needs clippy, rustdoc and serde's sources"]
fn saves_load_again_and_no_tool_warns() {
    const MANIFEST: &str = r#"
        package = { name = "generated", edition = "2024" }
        lib = { path = "lib.rs" }
        profile.dev.debug = false
        dependencies.serde = { version = "1", default-features = false, features = ["derive"] }
        dev-dependencies.serde_json = { version = "1", features = ["float_roundtrip"] }
        dev-dependencies.postcard = { version = "1", default-features = false }
        [workspace]"#;
    const ROUND_TRIPS: &str = "
        #[cfg(test)]
        fn reload(machine: &Machine) {
            let json = serde_json::to_string(machine).unwrap();
            assert_eq!(&serde_json::from_str::<Machine>(&json).unwrap(), machine);
            let mut buffer = [0; 4096];
            let bytes = postcard::to_slice(machine, &mut buffer).unwrap();
            assert_eq!(&postcard::from_bytes::<Machine>(bytes).unwrap(), machine);
        }";
    let mut compiled = Crate::of(seeds(24), |seed| {
        with_every_extra(seed).replace("log.step());", "log.step()); reload(&machine);")
            + ROUND_TRIPS
    });
    fs::write(compiled.folder.path().join("Cargo.toml"), MANIFEST).unwrap();
    compiled.run("cargo", "clippy --quiet --all-targets -- -D warnings");
    assert!(compiled.run("cargo", "test --quiet --doc").contains("running 0 tests"));
    compiled.run("cargo", "test --quiet --lib");
    compiled.run("cargo", "rustdoc --quiet -- -D warnings");
}
