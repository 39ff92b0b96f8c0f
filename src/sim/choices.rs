//! What the passes of a step chose, noted while they do: the step changes what they looked at.

use super::why::{Refusal, Refusals};
use super::words::rounded_roll;
use super::{Choice, Observer};
use crate::engine::Runner;
use crate::model::name::{listed, shown};
use crate::model::{EventId, Machine, StateId, TransitionId, Value, VariableId};

/// An observer of `choosing`, to be emptied after each step.
pub struct Choices {
    taken: Vec<Taken>,
    refusals: Option<Refusals>,
}

/// What one step chose, in order.
#[derive(Default)]
pub struct Chosen {
    pub taken: Vec<Taken>,
    /// Empty unless they were asked for.
    pub refusals: Vec<Refusal>,
}

#[derive(Clone, Debug)]
pub struct Taken {
    pub transition: TransitionId,
    pub from: StateId,
    /// The parameters, vars and fields of its condition, as that saw them.
    pub read: Vec<(VariableId, Value)>,
    /// The numbers that came up for its `chance` and for its target.
    pub rolled: Vec<u32>,
}

impl Choices {
    pub fn new(says_why: bool) -> Self {
        Self { taken: Vec::new(), refusals: says_why.then(Refusals::default) }
    }

    /// What has been chosen since the last call.
    pub fn take(&mut self) -> Chosen {
        let refusals = self.refusals.as_mut().map(Refusals::take).unwrap_or_default();
        Chosen { taken: std::mem::take(&mut self.taken), refusals }
    }
}

impl Observer for Choices {
    #[inline]
    fn choosing(&mut self, runner: &Runner, event: Option<EventId>, next: Option<Choice>) {
        if let Some(refusals) = &mut self.refusals {
            refusals.look(runner, event, next);
        }
        if let Some((transition, from)) = next {
            let variables = runner.machine()[transition].guard.condition.variables();
            let read = variables.into_iter().map(|id| (id, runner.value(id))).collect();
            let own = &runner.machine()[transition];
            let count = usize::from(own.chance.is_some()) + usize::from(own.share.is_some());
            let rolls = &runner.rolls()[runner.rolls().len() - count..];
            let rolled = rolls.iter().map(|&(_, number)| number).collect();
            self.taken.push(Taken { transition, from, read, rolled });
        }
    }
}

impl Taken {
    /// The values that the words of its condition leave open: "speed is 12 and lives is 3".
    pub fn values(&self, machine: &Machine) -> String {
        let telling = self.read.iter().filter(|(id, _)| !machine[*id].kind.is_flag());
        let values = telling.map(|&(id, value)| {
            format!("{} is {}", shown(&machine[id].name), shown(&machine[id].plain(value)))
        });
        let rolls = self.rolled.iter().map(|&number| format!("rolled {}", rounded_roll(number)));
        listed(values.chain(rolls), "and")
    }
}
