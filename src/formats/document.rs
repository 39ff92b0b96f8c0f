//! The machines of one file, and the choice among them.

use crate::model::name::{code, listed, suggestion};
use crate::model::resolve::resolve;
use crate::model::{Draft, Machine, Problem};

/// A machine that loads, with the draft it was checked from.
#[derive(Clone, Debug)]
pub struct Definition {
    pub draft: Draft,
    pub machine: Machine,
}

impl Definition {
    /// Without the transitions that the engine supplies. The others keep their ids.
    pub fn drop_implied_transitions(&mut self) {
        let count = self.draft.transitions.len();
        self.draft.transitions.retain(|transition| !transition.is_implied);
        if self.draft.transitions.len() < count
            && let Ok(machine) = resolve(&self.draft)
        {
            self.machine = machine;
        }
    }
}

/// All that one file holds.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// The decoded source, which every span points into.
    pub text: String,
    pub definitions: Vec<Definition>,
    /// Mistakes that stop a machine from loading, in the order of the text.
    pub problems: Vec<Problem>,
    /// Why the file was not read, if it is of a kind that cannot be.
    pub skipped: Option<Problem>,
}

/// Why a document does not give the machine that was asked for.
pub enum Unpicked {
    /// Its `problems` are the reason.
    Broken,
    /// Words that can follow the file's name, and help.
    Unclear(String, Option<String>),
}

impl Document {
    /// Whether a script has to say which machine it means.
    pub fn has_several(&self) -> bool {
        self.definitions.len() > 1 || !self.problems.is_empty()
    }

    /// The place of the machine called `wanted`, or of the only one. `option` is how to name one.
    pub fn pick(&mut self, wanted: Option<&str>, option: &str) -> Result<usize, Unpicked> {
        self.problems.extend(self.skipped.take());
        let names = self.definitions.iter().map(|it| it.machine.name.as_str());
        // A mistake in another machine of the file does not stand in the way of one picked by name.
        let is_wanted = |name| wanted.map_or(!self.has_several(), |wanted| name == wanted);
        if let Some(place) = names.clone().position(is_wanted) {
            return Ok(place);
        }
        Err(match (wanted, self.definitions.len()) {
            _ if !self.problems.is_empty() => Unpicked::Broken,
            (Some(wanted), _) => Unpicked::Unclear(
                format!("has no machine {}", code(wanted)),
                Some(suggestion(wanted, "machines", names)),
            ),
            (None, 0) => Unpicked::Unclear("holds no state machine".to_owned(), None),
            (None, count) => Unpicked::Unclear(
                format!("holds {count} machines"),
                Some(format!("pick {} with {option}", listed(names.map(code), "or"))),
            ),
        })
    }
}
