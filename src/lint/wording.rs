//! Phrases that several rules use, in the author's own names.

use super::context::Context;
use crate::analysis::Decided;
use crate::analysis::logic::Set;
use crate::analysis::system::Point;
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
        self.on_shared_event(id, id)
    }

    pub fn on_shared_event(&self, one: TransitionId, other: TransitionId) -> String {
        let shared = self.machine[one]
            .events
            .iter()
            .filter(|event| self.machine[other].events.contains(event));
        let events = shared.map(|&event| shown(&self.machine[event].name));
        match listed(events, "or") {
            events if events.is_empty() => events,
            events => format!(" on {events}"),
        }
    }

    /// " while speed > 10" for the `conjunction` "while": what puts `member` in `set`. Nothing if there
    /// is nothing to say.
    pub fn clause(&self, conjunction: &str, set: Set, member: &Point) -> Decided<String> {
        let system = self.system()?;
        let Some(member) = system.nearest_in(system.and(set, system.assumed)?, member)? else {
            return Ok(String::new());
        };
        Ok(match system.describe(set, &member)? {
            words if words.is_empty() => words,
            words => format!(" {conjunction} {}", clipped(&words, 240)),
        })
    }

    /// A transition's condition as written, in backticks unless it has some of its own.
    pub fn condition(&self, id: TransitionId) -> String {
        let text = &self.machine[id].guard.text;
        if text.contains('`') { shown(text) } else { code(text) }
    }
}
