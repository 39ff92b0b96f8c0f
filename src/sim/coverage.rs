//! Which states and transitions a set of runs has reached.

use super::{Observer, Step};
use crate::engine::Effect;
use crate::model::{Machine, StateId, TransitionId};

#[derive(Clone)]
pub struct Coverage {
    /// None for one that the engine supplies, which is not counted.
    states: Vec<Option<bool>>,
    transitions: Vec<Option<bool>>,
}

/// So many of so many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    pub covered: usize,
    pub total: usize,
}

impl Coverage {
    pub fn new(machine: &Machine) -> Self {
        Self {
            states: machine.states.iter().map(|it| (!it.is_implied).then_some(false)).collect(),
            transitions: machine
                .transitions
                .iter()
                .map(|it| (!it.is_implied).then_some(false))
                .collect(),
        }
    }

    pub fn states(&self) -> Share {
        Share::of(self.states.iter().flatten())
    }

    pub fn transitions(&self) -> Share {
        Share::of(self.transitions.iter().flatten())
    }

    pub fn missed_states(&self) -> impl Iterator<Item = StateId> {
        (0..self.states.len()).filter(|&it| self.states[it] == Some(false)).map(StateId::new)
    }

    pub fn missed_transitions(&self) -> impl Iterator<Item = TransitionId> {
        (0..self.transitions.len())
            .filter(|&it| self.transitions[it] == Some(false))
            .map(TransitionId::new)
    }
}

impl Observer for Coverage {
    fn after(&mut self, step: &Step) {
        for effect in step.runner.effects() {
            let flag = match *effect {
                Effect::Took { transition, .. } => &mut self.transitions[transition.index()],
                Effect::Entered(state) => &mut self.states[state.index()],
                _ => continue,
            };
            if let Some(is_covered) = flag {
                *is_covered = true;
            }
        }
    }
}

impl Share {
    fn of<'a>(flags: impl Iterator<Item = &'a bool>) -> Self {
        flags.map(|&flag| Self { covered: flag.into(), total: 1 }).sum()
    }

    /// Rounded down to a tenth, so that only all is 100.
    pub fn percent(self) -> f64 {
        (self.covered * 1000).checked_div(self.total).map_or(100.0, |it| it as f64 / 10.0)
    }

    pub fn reaches(self, percent: f64) -> bool {
        self.percent() >= percent || self.covered as f64 * 100.0 >= percent * self.total as f64
    }
}

impl std::iter::Sum for Share {
    fn sum<I: Iterator<Item = Self>>(shares: I) -> Self {
        shares.fold(Self::default(), |sum, it| Self {
            covered: sum.covered + it.covered,
            total: sum.total + it.total,
        })
    }
}
