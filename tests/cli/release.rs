//! What users wrote against a release, or stored with it, still works. The scripts in
//! `fixtures/release` say how the files were made. None may be edited to make a test pass.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use assert_cmd::Command;
use serde_json::Value;

use crate::support::{Project, Run, root};

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

fn stored(folder: &str) -> Project {
    let project = Project::new();
    copy_folder(&root().join("fixtures/release").join(folder), &project.path(""));
    project
}

fn run(project: &Project, arguments: &str) -> Run {
    project.fsm(&arguments.split(' ').collect::<Vec<_>>())
}

/// Runs cargo in `made`, where the game finds its saves. The game's dependencies are among those of
/// these tests, so they are at hand.
fn cargo(game: &Project, subcommand: &str) -> Run {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("release-game");
    let mut command = Command::new(env!("CARGO"));
    command.args([subcommand, "--offline", "--quiet", "--target-dir"]).arg(target);
    Run::of(command.current_dir(game.path("made")))
}

fn stored_game(folder: &str) -> Project {
    let game = stored(folder);
    game.write("Cargo.toml", game.read("manifest.toml"));
    fs::copy(root().join("Cargo.lock"), game.path("Cargo.lock")).unwrap();
    game
}

#[test]
fn a_game_compiles_loads_its_saves_and_plays_the_same() {
    let game = stored_game("game");
    run(&game, "gen quest.fsm.yaml -o quest.rs --serde --recorder --tests quest.sim").exits(0);
    run(&game, "gen lamp.fsm.yaml -o lamp.rs --serde").exits(0);
    run(&game, "gen names.fsm.yaml -o names.rs --serde --recorder").exits(0);

    let (played, expected) =
        (cargo(&game, "run").exits(0).stdout, game.read("made/transcript.txt"));
    // A recorder may expect more states than it did.
    let mut expected = expected.lines().peekable();
    for line in played.lines() {
        let is_kept = expected.next_if_eq(&line).is_some();
        assert!(is_kept || line.starts_with("expect state "), "{line}, not {:?}", expected.peek());
    }
    assert_eq!(expected.next(), None);
    cargo(&game, "test").exits(0).prints(" 1 passed");
}

#[test]
fn a_nested_game_loads_the_saves_of_three_languages() {
    let game = stored_game("siege");
    run(&game, "gen siege.fsm.yaml -o siege.rs --serde").exits(0);
    assert_eq!(cargo(&game, "run").exits(0).stdout, game.read("made/rust.txt"));
}

#[test]
fn a_configuration_makes_changes_and_silences_the_same_findings() {
    let project = stored("configured");
    // Other rules may come to find more.
    const RULES: [&str; 5] = [
        "flicker",
        "invariant-violated",
        "overlapping-conditions",
        "trap-state",
        "unreachable-state",
    ];
    let verdicts = |report: Value| -> BTreeSet<String> {
        let findings = report["findings"].as_array().unwrap().iter();
        let findings = findings.filter(|it| RULES.iter().any(|&rule| it["rule"] == rule));
        findings.map(|it| format!("{} {} {}", it["file"], it["rule"], it["severity"])).collect()
    };
    let old = serde_json::from_str(&project.read("made/lint.json")).unwrap();
    assert_eq!(verdicts(run(&project, "lint --format json").exits(1).json()), verdicts(old));
}

#[test]
fn what_the_recorder_wrote_replays() {
    let path = "path: `town/square` -> run -> fight -> shop";
    run(&stored("game"), "sim quest.fsm.yaml made/recorded.sim").exits(0).prints(path);
}

#[test]
fn scripts_witnesses_and_tours_pass_on_definitions_written_converted_and_merged() {
    run(&stored("project"), "test").exits(0).prints("22 passed, 0 failed");
}

fn rules_of(report: &Value) -> BTreeSet<String> {
    let findings = report["findings"].as_array().unwrap();
    findings.iter().map(|finding| finding["rule"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_baseline_still_accepts_the_findings_of_every_rule() {
    let project = stored("project");
    let accepted = rules_of(&serde_json::from_str(&project.read("made/baseline.json")).unwrap());
    let found = rules_of(&run(&project, "lint --notes --format json").json());
    assert_eq!(accepted.difference(&found).next(), None, "the project no longer shows this rule");

    let report = run(&project, "lint --notes --format json --baseline made/baseline.json");
    let left = rules_of(&report.json());
    assert_eq!(left.intersection(&accepted).next(), None, "{}", report.stdout);
}

#[test]
fn every_rule_keeps_its_name() {
    const RULES: &str = "syntax unknown-key unknown-state unknown-name unknown-animation \
        duplicate-name type-mismatch missing-initial missing-data limit-exceeded \
        nondeterministic-transition invariant-violated stack-misuse unreachable-state \
        dead-transition overlapping-conditions flicker trap-state held-button unbalanced-lifecycle \
        endless-wait unused-name ignored-condition skipped-file analysis-incomplete \
        order-dependent stale-trigger one-frame-state chatter wildcard-escape soft-lock \
        stranded-state lost-release stepped-over unknown-in-script never-set missing-clip";
    let allowing = RULES.replace(' ', " --allow ");
    run(&stored("project"), &format!("lint hero.fsm.yaml --allow {allowing}")).exits(0);
}

/// Fields that hold sentences or scripts, which may be reworded.
const WORDING: [&str; 9] =
    ["message", "help", "witness", "reason", "differences", "old", "new", "leaving", "response"];

/// Whether `new` has all that `old` has. It may have more fields and more items.
fn keeps(old: &Value, new: &Value, is_wording: bool) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old.iter().all(|(key, old)| {
            new.get(key).is_some_and(|new| keeps(old, new, WORDING.contains(&key.as_str())))
        }),
        (Value::Array(old), Value::Array(new)) => {
            old.iter().all(|old| new.iter().any(|new| keeps(old, new, is_wording)))
        }
        (Value::String(_), Value::String(_)) if is_wording => true,
        _ => old == new,
    }
}

fn json_values(text: &str) -> Vec<Value> {
    serde_json::Deserializer::from_str(text).into_iter().map(Result::unwrap).collect()
}

#[test]
fn json_output_keeps_its_fields_and_recordings_replay_the_same() {
    let project = stored("project");
    for line in fs::read_to_string(root().join("fixtures/release/commands.txt")).unwrap().lines() {
        let (output, rest) = line.split_once(' ').unwrap();
        let (status, arguments) = rest.split_once(' ').unwrap();
        let old = json_values(&project.read(&format!("made/{output}")));
        let new = json_values(&run(&project, arguments).exits(status.parse().unwrap()).stdout);
        assert_eq!(old.len(), new.len(), "{arguments}");
        for (old, new) in old.iter().zip(&new) {
            assert!(keeps(old, new, false), "{arguments}\nwas {old:#}\nis {new:#}");
        }
    }
}
