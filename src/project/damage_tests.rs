//! A damaged file of a project causes no panic, and takes nothing away from what the others say.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Projects, search};

fn damaged(text: &[u8], rng: &mut fastrand::Rng) -> Vec<u8> {
    const SCRAPS: [&str; 12] =
        ["\"", "'", "(", "{", "]", "\\", "/*", "\n", "é", "%", "\0", "guid: "];
    let mut text = text.to_vec();
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(..=text.len());
        match rng.u8(..3) {
            0 => text.truncate(at),
            1 => _ = text.drain(at..text.len().min(at + rng.usize(..20))),
            _ => _ = text.splice(at..at, SCRAPS[rng.usize(..SCRAPS.len())].bytes()),
        }
    }
    text
}

/// Damages each file of a fixture in turn. `holder` is the one with the machine.
fn damage_each(game: &str, holder: &str) {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/projects").join(game);
    let folder = tempfile::tempdir().unwrap();
    let mut files: Vec<(PathBuf, Vec<u8>)> = Vec::new();
    for file in search::find(std::slice::from_ref(&source), |_| true).files {
        let copy = folder.path().join(file.strip_prefix(&source).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(&file, &copy).unwrap();
        files.push((copy, fs::read(file).unwrap()));
    }
    let holder = folder.path().join(holder);
    for seed in crate::testing::seeds(150) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let (file, text) = &files[rng.usize(..files.len())];
        fs::write(file, damaged(text, rng)).unwrap();
        let projects = Projects::around(std::slice::from_ref(&holder));
        let machines = projects.facts(&holder).map_or(0, |facts| facts.machines.len());
        assert!(machines == 1 || *file == holder, "seed {seed}");
        fs::write(file, text).unwrap();
    }
}

#[test]
fn a_damaged_unity_project_is_still_read() {
    damage_each("unity", "Assets/Shrine.controller");
}

#[test]
fn a_damaged_godot_project_is_still_read() {
    damage_each("godot", "fox.tscn");
}
