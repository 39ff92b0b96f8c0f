//! One line of a trace, and the words for it that the formats share.

use crate::engine::{Effect, Phase};
use crate::model::name::shown;
use crate::model::{Machine, Move, Nanos, StateId, TransitionId, Value, VariableId};
use crate::sim::Cause;
use crate::sim::why::{self, Refusal};

/// One step, or several ticks in a row that stayed in a state and did the same.
/// All but `count` is as of the last of them.
pub struct Entry {
    pub cause: Cause,
    pub count: u64,
    pub tick: u64,
    pub time: Nanos,
    /// A recording's `frame`, `tick` or `time`, and its text.
    pub label: Option<(&'static str, String)>,
    /// The active state before and after.
    pub from: StateId,
    pub state: StateId,
    pub transition: Option<TransitionId>,
    /// What that transition's condition read.
    pub read: Vec<(VariableId, Value)>,
    pub effects: Vec<Effect>,
    /// Only if the trace says why.
    pub refusals: Vec<Refusal>,
}

impl Entry {
    pub fn step_name(&self) -> &'static str {
        match self.cause {
            Cause::Start => "start",
            Cause::Tick { .. } => "tick",
            Cause::Event(_) => "event",
            Cause::Travel => "travel",
        }
    }

    pub fn event_name<'m>(&self, machine: &'m Machine) -> Option<&'m str> {
        if let Cause::Event(event) = self.cause { Some(&machine[event].name) } else { None }
    }

    pub fn source_name<'m>(&self, machine: &'m Machine) -> Option<&'m str> {
        (self.cause != Cause::Start).then(|| machine[self.from].name.as_str())
    }

    pub fn move_name(&self, machine: &Machine) -> Option<&'static str> {
        match (self.transition.map(|id| machine[id].movement), self.cause) {
            (Some(Move::To(_)), _) => Some("to"),
            (Some(Move::Push(_)), _) => Some("push"),
            (Some(Move::Pop), _) => Some("pop"),
            (Some(Move::Reset(_)), _) | (None, Cause::Travel) => Some("reset"),
            (Some(Move::Internal), _) => Some("internal"),
            (None, Cause::Event(_)) => Some("dropped"),
            (None, Cause::Start | Cause::Tick { .. }) => None,
        }
    }
}

/// A hook's name, or a var and the value it came to.
pub fn action_words(effect: Effect, machine: &Machine) -> Option<(Phase, String)> {
    match effect {
        Effect::Called { hook, phase } => Some((phase, shown(&machine[hook]))),
        Effect::Assigned { var, value, phase } => {
            let var = &machine[var];
            Some((phase, format!("{} = {}", shown(&var.name), shown(&var.plain(value)))))
        }
        _ => None,
    }
}

/// `transition 2 (→ idle)`
pub fn refusal_title(refusal: &Refusal, machine: &Machine) -> String {
    let id = refusal.transition;
    format!("transition {} (→ {})", why::number(id), machine.describe_outcome(id))
}
