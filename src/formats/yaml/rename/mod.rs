//! Renames by editing the source in place, and proves the result by loading it.

mod mentions;
mod respell;

use std::path::Path;

use crate::formats::{self, Definition, text};
use crate::model::draft::WILDCARD;
use crate::model::name::is_unprintable;
use crate::model::{EventId, Machine, Span, StateId, VariableId, limits};

/// The thing to rename.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    State(StateId),
    Variable(VariableId),
    Event(EventId),
}

pub struct Renamed {
    /// In the encoding of the original.
    pub bytes: Vec<u8>,
    pub text: String,
    /// How often the name stood in the file.
    pub places: usize,
}

#[derive(Debug)]
pub enum Refusal {
    NotAName,
    /// The file's encoding, which lacks a character of the name.
    Unencodable(&'static str),
    /// What else would be different.
    ChangesMore(String),
}

/// `source` and `definition` are what `bytes` loaded as.
pub fn rename(
    path: &Path,
    bytes: &[u8],
    source: &str,
    definition: Definition,
    subject: Subject,
    new: &str,
) -> Result<Renamed, Refusal> {
    if !(1..=limits::NAME_BYTES).contains(&new.len())
        || new == WILDCARD
        || new.contains(is_unprintable)
    {
        return Err(Refusal::NotAName);
    }
    let mentions = mentions::find(&definition, subject, new);
    let places = mentions.iter().map(|mention| mention.parts.len()).sum();
    let edits: Vec<_> = mentions.iter().flat_map(|it| respell::edits(source, it)).collect();
    let bytes = text::edited(bytes, &edits).map_err(Refusal::Unencodable)?;

    let mut expected = { definition }.machine;
    *match subject {
        Subject::State(id) => &mut expected.states[id.index()].name,
        Subject::Variable(id) => &mut expected.variables[id.index()].name,
        Subject::Event(id) => &mut expected.events[id.index()].name,
    } = new.to_owned();
    let mut document = formats::load(path, bytes.clone());
    if let Some(problem) = document.problems.into_iter().next() {
        return Err(Refusal::ChangesMore(problem.message));
    }
    if document.definitions.pop().map(|it| unspelt(it.machine)) != Some(unspelt(expected)) {
        return Err(Refusal::ChangesMore("the result is another machine".to_owned()));
    }
    Ok(Renamed { bytes, text: document.text, places })
}

/// The machine without its places and without the wording of its conditions.
fn unspelt(mut machine: Machine) -> Machine {
    let nowhere = Span::default();
    machine.span = nowhere;
    machine.consts.iter_mut().for_each(|it| it.span = nowhere);
    machine.variables.iter_mut().for_each(|it| it.span = nowhere);
    machine.events.iter_mut().for_each(|it| it.span = nowhere);
    machine.states.iter_mut().for_each(|it| it.span = nowhere);
    for transition in &mut machine.transitions {
        (transition.span, transition.guard.text) = (nowhere, String::new());
    }
    for clause in machine.never.iter_mut().chain(&mut machine.assume) {
        (clause.span, clause.text) = (nowhere, String::new());
    }
    machine
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::testing::{Sketch, seeds};

    const AWKWARD: [&str; 24] = [
        "plain",
        "Größe",
        "main-menu",
        "007",
        "1e3",
        "off",
        "null",
        "true",
        "True",
        "not",
        "else",
        "in",
        "a b",
        " a",
        "a: b",
        "a, b",
        "a #b",
        "{a",
        "it's",
        "\"a\"",
        "a`b",
        "a\\n",
        "<<",
        "red",
    ];

    #[test]
    fn anything_can_take_any_name_and_get_its_own_back() {
        let path = Path::new("a.fsm.yaml");
        let renamed = |source: &str, subject, new: &str| {
            let definition = formats::load(path, source.into()).definitions.remove(0);
            let result = rename(path, source.as_bytes(), source, definition, subject, new);
            result.unwrap_or_else(|it| panic!("{it:?}: {subject:?} to {new:?} in:\n{source}")).text
        };
        for seed in seeds(300) {
            let rng = &mut Rng::with_seed(seed);
            let source = Sketch::random(rng).yaml();
            let machine = formats::machine_from(&source);
            let state = rng.choice(machine.state_ids().collect::<Vec<_>>()).unwrap();
            let variable = VariableId::new(rng.usize(1..machine.variables.len()));
            let (subject, old) = match rng.usize(..4) {
                0 => (Subject::State(state), machine[state].name.as_str()),
                1 => (Subject::Event(EventId::new(0)), "go"),
                _ => (Subject::Variable(variable), machine[variable].name.as_str()),
            };
            let names =
                [rng.choice(AWKWARD).unwrap(), "between", rng.choice(AWKWARD).unwrap(), old];
            let end = names.iter().fold(source.clone(), |text, new| renamed(&text, subject, new));
            assert_eq!(end.replace('"', ""), source.replace('"', ""), "seed {seed}");
        }
    }
}
