//! Random machines in Rust.

use std::ops::Range;

use super::{Folder, as_game, every_extra, random_machine, source};
use crate::codegen::{Extras, Language, generate};
use crate::testing::seeds;

const MACHINES: u64 = 36;
const START: &str = "let mut machine = Machine::";

const MANIFEST: &str = r#"
    package = { name = "generated", edition = "2024" }
    lib = { path = "lib.rs" }
    profile.dev.debug = false
    dependencies.serde = { version = "1", default-features = false, features = ["derive"] }
    dev-dependencies.serde_json = { version = "1", features = ["float_roundtrip"] }
    dev-dependencies.postcard = { version = "1", default-features = false }
    [workspace]"#;

/// Once a time has saturated, a save no longer tells by how much a parent was ahead.
const RELOAD: &str = r#"
    #[cfg(test)]
    fn reload(machine: &Machine) {
        let json = serde_json::to_string(machine).unwrap();
        let mut buffer = [0; 16384];
        let bytes = postcard::to_slice(machine, &mut buffer).unwrap();
        for loaded in [serde_json::from_str::<Machine>(&json).unwrap(), postcard::from_bytes(bytes).unwrap()] {
            assert_eq!(serde_json::to_string(&loaded).unwrap(), json);
            assert!(&loaded == machine || json.contains("18446744073709551615"), "{loaded:?}\n{machine:?}");
        }
    }"#;

/// A `no_std` crate with a module for each seed.
fn library(seeds: Range<u64>, source: impl Fn(u64) -> String) -> Folder {
    let folder = Folder::new();
    // Two machines may have names that look alike, which neither can know.
    let mut root = "#![no_std]\n#![forbid(unsafe_code)]\n#![allow(confusable_idents)]\n".to_owned();
    for seed in seeds {
        folder.write(&format!("seed_{seed}.rs"), source(seed));
        root += &match seed % 5 {
            0 => format!("mod seed_{seed};\n"),
            _ => format!("pub mod seed_{seed} {{\n    include!(\"seed_{seed}.rs\");\n}}\n"),
        };
    }
    folder.write("lib.rs", root);
    folder
}

/// Leaves each seed's last save in the folder.
pub fn play(seeds: Range<u64>) -> Folder {
    let mut folder = library(seeds, |seed| {
        let ending = format!(
            r#"std::fs::write("{seed}.json", serde_json::to_string(&machine).unwrap()).unwrap();"#
        );
        let source = source(seed, Language::Rust, every_extra());
        as_game(&source, START, ["", &ending], |_| "reload(&machine);".to_owned()) + RELOAD
    });
    folder.write("Cargo.toml", MANIFEST);
    folder.run("cargo", "test --quiet --lib");
    folder
}

#[test]
fn generated_code_does_what_the_engine_does_and_its_recordings_replay() {
    let seeds = seeds(MACHINES);
    let mut folder = library(seeds.clone(), |seed| {
        let opening = "let mut spare: ScriptLog = Default::default();
            let mut recorder = Recorder::$METHOD(std::string::String::new(), $ARGUMENTS);";
        let ending =
            format!(r#"std::fs::write("{seed}.sim", recorder.finish().unwrap()).unwrap();"#);
        let source = source(seed, Language::Rust, Extras { recorder: true, ..Extras::default() });
        as_game(&source, START, [opening, &ending], |call| {
            call.replacen("machine", "recorder", 1).replace("log.step()", "spare.step()")
        })
    });
    folder.run("rustc", "--test --edition 2021 -D warnings lib.rs -o tests.exe");
    let report = folder.run(folder.0.path().join("tests.exe"), "");
    assert!(report.contains(&format!(" {} passed", seeds.clone().count())));
    seeds.for_each(|seed| folder.check_recording(seed));
}

#[test]
fn every_form_is_among_the_machines_tried() {
    let source = |seed| generate(&random_machine(seed), Language::Rust, &Extras::default());
    let sources: Vec<String> = (0..MACHINES).map(source).collect();
    let forms = [
        "static TABLE",
        "if moves",
        "match event",
        "match (self.state, event)",
        "spent",
        "fresh",
        "_history",
        "held_in",
        "sent_",
        "_age",
        "tapped_",
        "_wait",
        "_length",
        "roll_below",
        "sum_within",
        "with_tuning",
    ];
    for form in forms {
        assert!(sources.iter().filter(|it| it.contains(form)).count() >= 2, "{form}");
    }
}

#[test]
#[ignore = "needs rustfmt, clippy, rustdoc and serde's sources"]
fn no_tool_warns_or_changes_anything() {
    let seeds = seeds(24);
    let files: String = seeds.clone().map(|seed| format!(" seed_{seed}.rs")).collect();
    let mut folder = library(seeds, |seed| source(seed, Language::Rust, every_extra()));
    folder.write("Cargo.toml", MANIFEST);
    for edition in [2021, 2024] {
        folder.run("rustfmt", &format!("--check --edition {edition} {files}"));
    }
    folder.run("cargo", "clippy --quiet --all-targets -- -D warnings");
    assert!(folder.run("cargo", "test --quiet --doc").contains("running 0 tests"));
    folder.run("cargo", "rustdoc --quiet -- -D warnings");
}
