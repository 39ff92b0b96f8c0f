//! Phrases that several rules use, in the author's own names.

use super::context::Context;
use crate::analysis::logic::Set;
use crate::model::name::{clipped, code, listed, shown};
use crate::model::{StateId, TransitionId, VariableId};

impl Context<'_> {
    pub fn name(&self, state: StateId) -> String {
        shown(&self.machine[state].name)
    }

    pub fn names(&self, states: &[StateId]) -> String {
        listed(states.iter().map(|&state| self.name(state)), "and")
    }

    pub fn variable(&self, id: VariableId) -> String {
        code(&self.machine[id].name)
    }

    /// "idle → run", from one of its sources.
    pub fn arrow(&self, source: StateId, id: TransitionId) -> String {
        format!("{} → {}", self.name(source), self.machine.describe_outcome(id))
    }

    /// " on hit", or nothing for a tick.
    pub fn on_event(&self, id: TransitionId) -> String {
        self.machine[id]
            .event
            .map_or(String::new(), |event| format!(" on {}", shown(&self.machine[event].name)))
    }

    /// " while speed > 10" for the `conjunction` "while", or nothing if `set` is all that is
    /// `possible`.
    pub fn clause(&self, conjunction: &str, set: Set, possible: Set) -> String {
        match self.space.describe(set, self.space.and(possible, self.choices.assumed)) {
            words if words.is_empty() => words,
            words => format!(" {conjunction} {}", clipped(&words, 240)),
        }
    }

    /// A transition's condition as written, in backticks.
    pub fn condition(&self, id: TransitionId) -> String {
        code(&self.machine[id].guard.text)
    }
}
