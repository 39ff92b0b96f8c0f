//! What the engine readers make of damaged files.

use std::path::Path;

use fastrand::Rng;

use super::{load, yaml};
use crate::testing::seeds;

const FILES: [(&str, &str); 5] = [
    ("Slime.controller", include_str!("../../fixtures/engines/Slime.controller")),
    ("Knight.controller", include_str!("../../fixtures/engines/Knight.controller")),
    ("archer.tscn", include_str!("../../fixtures/engines/archer.tscn")),
    ("chest.tscn", include_str!("../../fixtures/engines/chest.tscn")),
    ("door.tres", include_str!("../../fixtures/engines/door.tres")),
];

#[test]
fn a_file_cut_short_never_loads_as_another_machine() {
    let shape = |name: &str, text: &str| {
        let document = load(Path::new(name), text.into());
        let machines = document.definitions.iter().map(|it| &it.machine);
        let mut shapes: Vec<_> =
            machines.map(|it| (it.states.len(), it.transitions.len())).collect();
        shapes.sort();
        (document.problems.is_empty() && !shapes.is_empty()).then_some(shapes)
    };
    for (name, text) in FILES {
        let whole = shape(name, text).unwrap();
        for length in (0..text.len()).step_by(5) {
            let cut = shape(name, &text[..length]);
            assert!(cut.is_none_or(|cut| cut == whole), "{name} cut at {length}");
        }
    }
}

fn damage(text: &str, rng: &mut Rng) -> String {
    const PIECES: [&str; 20] = [
        "\"", "'", "\\", "[", "]", "(", ")", "{", "}", ":", "- ", "\n", "  ", "é", "*", ";", "0",
        "NaN", "1e99", " and ",
    ];
    let mut words: Vec<&str> = text.split_inclusive([' ', '\n', '"', '}']).collect();
    for _ in 0..rng.usize(1..4) {
        let place = rng.usize(..words.len());
        // Another value of the same key makes a file that is sound, and wired differently.
        let key = words[place.saturating_sub(1)];
        let like = words.windows(2).filter(|it| it[0] == key).map(|it| it[1]);
        match rng.usize(..6) {
            0 => _ = words.remove(place),
            1 => words.insert(place, PIECES[rng.usize(..PIECES.len())]),
            _ => words[place] = rng.choice(like.collect::<Vec<_>>()).unwrap_or(""),
        }
    }
    words.concat()
}

#[test]
fn damage_gives_a_syntax_error_or_machines_that_convert() {
    for seed in seeds(500) {
        let rng = &mut Rng::with_seed(seed);
        let (name, text) = FILES[rng.usize(..FILES.len())];
        let document = load(Path::new(name), damage(text, rng).into());
        for problem in &document.problems {
            assert_eq!(problem.rule, crate::model::Rule::Syntax, "seed {seed}: {problem:?}");
            assert!(document.text.get(problem.span.range()).is_some(), "seed {seed}");
        }
        for definition in &document.definitions {
            let written = yaml::write(&definition.draft);
            let problems = load(Path::new("out.fsm.yaml"), written.into()).problems;
            assert_eq!(problems, [], "seed {seed}");
        }
    }
}
