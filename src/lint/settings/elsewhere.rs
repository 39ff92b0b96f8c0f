//! What happens at the other tunings. An attack that only the elite has is not dead.

use std::sync::OnceLock;

use crate::analysis::reach::Reach;

use crate::analysis::{Budget, Decided, Environment, settings};
use crate::lint::context::holds_for_any;
use crate::model::{Machine, StateId, TransitionId, Tuning};

/// It searches a setting only once a rule has found something dead in another.
pub struct Elsewhere<'a> {
    machine: &'a Machine,
    environment: &'a Environment,
    budget: u64,
    /// Each tuning at each rate.
    settings: Vec<(&'a Tuning, u32, OnceLock<Decided<Outcome>>)>,
}

struct Outcome {
    /// By state.
    entered: Vec<Decided<bool>>,
    /// By transition.
    taken: Vec<Decided<bool>>,
}

impl<'a> Elsewhere<'a> {
    pub fn new(
        machine: &'a Machine,
        tunings: &'a [Tuning],
        environment: &'a Environment,
        budget: u64,
    ) -> Self {
        let rates = if machine.frame_rates.is_empty() {
            &[machine.tick_rate][..]
        } else {
            &machine.frame_rates
        };
        let at_each_rate = |tuning| rates.iter().map(move |&rate| (tuning, rate, OnceLock::new()));
        Self {
            machine,
            environment,
            budget,
            settings: tunings.iter().flat_map(at_each_rate).collect(),
        }
    }

    /// Whether a run enters it at the rate of `setting`, with another tuning.
    pub fn enters(&self, setting: &Machine, state: StateId) -> Decided<bool> {
        self.has(setting, |outcome| outcome.entered[state.index()])
    }

    pub fn takes(&self, setting: &Machine, id: TransitionId) -> Decided<bool> {
        self.has(setting, |outcome| outcome.taken[id.index()])
    }

    fn has(&self, setting: &Machine, answer: impl Fn(&Outcome) -> Decided<bool>) -> Decided<bool> {
        let others = self
            .settings
            .iter()
            .filter(|(tuning, rate, _)| **tuning != setting.tuning && *rate == setting.frame_rate);
        holds_for_any(others, |(tuning, rate, outcome)| {
            answer(
                outcome
                    .get_or_init(|| self.search(tuning, *rate))
                    .as_ref()
                    .map_err(|&cause| cause)?,
            )
        })
    }

    fn search(&self, tuning: &Tuning, rate: u32) -> Decided<Outcome> {
        let machine = &*settings::of(self.machine, rate, tuning);
        let reach =
            Reach::of(machine, self.environment, &Budget::for_machine(self.budget, machine))?;
        Ok(Outcome {
            entered: machine.state_ids().map(|state| reach.enters(state)).collect(),
            taken: machine.transition_ids().map(|id| reach.takes(id, None)).collect(),
        })
    }
}
