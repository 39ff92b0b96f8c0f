//! One line of a trace, and the words for it that the formats share.

use crate::engine::{Effect, Phase};
use crate::model::name::shown;
use crate::model::{Machine, Move, Nanos, StateId, TransitionId, Value, VariableId};
use crate::sim::Cause;
use crate::sim::choices::Taken;
use crate::sim::why::{self, Refusal};
use crate::sim::words::rounded_seconds;

/// One step, or several ticks in a row that stayed in their states and did the same.
/// All but `count` is as of the last of them.
pub struct Entry {
    pub cause: Cause,
    pub count: u64,
    pub tick: u64,
    pub time: Nanos,
    /// A recording's `frame`, `tick` or `time`, and its text. That is empty without one.
    pub label: (&'static str, String),
    /// The first leaf that was active before.
    pub from: StateId,
    /// Those that are active after.
    pub leaves: Vec<StateId>,
    /// All that an event came with.
    pub fields: Vec<(VariableId, Value)>,
    pub taken: Vec<Taken>,
    pub effects: Vec<Effect>,
    /// The numbers that came up, in order.
    pub rolls: Vec<u32>,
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

    /// That of the first leaf.
    pub fn state_name<'m>(&self, machine: &'m Machine) -> &'m str {
        &machine[self.leaves[0]].name
    }

    /// The kind of its first move.
    pub fn move_name(&self, machine: &Machine) -> Option<&'static str> {
        match (self.cause, self.taken.first()) {
            (Cause::Travel, _) => Some("reset"),
            (_, Some(first)) => Some(move_name(first.transition, machine)),
            (Cause::Event(_), None) => Some("dropped"),
            (Cause::Start | Cause::Tick { .. }, None) => None,
        }
    }

    /// The timers that expired, and the triggers that reached their age unused.
    pub fn expired<'a>(&'a self, machine: &'a Machine) -> impl Iterator<Item = &'a str> {
        self.effects.iter().filter_map(|effect| match *effect {
            Effect::Expired(timer) => Some(machine[timer].name.as_str()),
            Effect::Lapsed(trigger) => Some(machine[trigger].name.as_str()),
            _ => None,
        })
    }

    /// `height = low, damage = 3`
    pub fn field_words(&self, machine: &Machine) -> String {
        let fields = self.fields.iter().map(|&(id, value)| assignment(id, value, machine));
        fields.collect::<Vec<_>>().join(", ")
    }
}

pub fn move_name(id: TransitionId, machine: &Machine) -> &'static str {
    match machine[id].movement {
        Move::To(_) => "to",
        Move::Push(_) => "push",
        Move::Pop => "pop",
        Move::Reset(_) => "reset",
        Move::Internal => "internal",
    }
}

/// A hook's name, a var and the value it came to, or what was done to a timer or a signal.
pub fn action_words(effect: Effect, machine: &Machine) -> Option<(Phase, String)> {
    Some(match effect {
        Effect::Called { hook, phase } => (phase, shown(&machine[hook])),
        Effect::Assigned { var, value, phase } => (phase, assignment(var, value, machine)),
        Effect::Started { timer, lasts, phase } => {
            let is_fixed = machine[timer].lasts.fixed().is_some();
            let length =
                if is_fixed { String::new() } else { format!(" for {} s", rounded_seconds(lasts)) };
            (phase, format!("start {}{length}", shown(&machine[timer].name)))
        }
        Effect::Stopped { timer, phase } => {
            (phase, format!("stop {}", shown(&machine[timer].name)))
        }
        Effect::Cleared { signal, phase } => {
            (phase, format!("clear {}", shown(&machine[signal].name)))
        }
        _ => return None,
    })
}

fn assignment(id: VariableId, value: Value, machine: &Machine) -> String {
    format!("{} = {}", shown(&machine[id].name), shown(&machine[id].plain(value)))
}

/// `transition 2 (→ idle)`
pub fn refusal_title(refusal: &Refusal, machine: &Machine) -> String {
    let id = refusal.transition;
    let pass = if refusal.is_instant { " at once" } else { "" };
    format!("transition {} (→ {}){pass}", why::number(id, machine), machine.describe_outcomes(id))
}
