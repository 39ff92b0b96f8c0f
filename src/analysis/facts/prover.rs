//! Asks one question of a machine in each of its settings.

use std::cell::OnceCell;

use crate::analysis::logic::Set;
use crate::analysis::reach::Reach;
use crate::analysis::system::{Act, Query, System};
use crate::analysis::witness::Witness;
use crate::analysis::{Budget, Decided, Environment, settings};
use crate::model::resolve::scope::{Names, Scope};
use crate::model::{Clause, Condition, Machine};
use crate::program::Owner;

/// The settings of `machine` with `claim` for its `never`, so that they keep track of what that reads.
pub fn watching(machine: &Machine, claim: Clause) -> Vec<Machine> {
    settings::all(&Machine { never: vec![claim], ..machine.clone() })
}

pub struct Prover<'m> {
    /// Each is searched only once the earlier ones have no answer.
    settings: Vec<(&'m Machine, OnceCell<Decided<Reach<'m>>>)>,
    budget: u64,
}

impl<'m> Prover<'m> {
    /// Each setting has a `budget` of its own.
    pub fn new(settings: &'m [Machine], budget: u64) -> Self {
        let with_claim = settings.iter().filter(|it| !it.never.is_empty());
        Self { settings: with_claim.map(|it| (it, OnceCell::new())).collect(), budget }
    }

    /// The first answer. A setting that is undecided matters only if no other has one.
    pub fn first<T>(&self, ask: impl Fn(&Reach<'m>) -> Decided<Option<T>>) -> Decided<Option<T>> {
        let mut answer = Ok(None);
        for &(machine, ref reach) in &self.settings {
            let reach = reach.get_or_init(|| {
                Reach::of(
                    machine,
                    &Environment::of(machine),
                    &Budget::for_machine(self.budget, machine),
                )
            });
            match reach.as_ref().map_err(|&cause| cause).and_then(&ask) {
                Ok(None) => {}
                found @ Ok(Some(_)) => return found,
                undecided => answer = undecided,
            }
        }
        answer
    }

    /// Whether it can hold between two steps. It may read states, vars and timers.
    pub fn can(&self, condition: &Condition) -> Decided<bool> {
        Ok(self.first(|reach| reach.find(reach.system.condition(condition)?, None))?.is_some())
    }

    /// A script after which it holds, as `can` has it.
    pub fn script_to(&self, condition: &Condition) -> Decided<Option<String>> {
        self.first(|reach| between_steps(reach, condition))
    }

    /// A script that breaks the claim.
    pub fn breach(&self) -> Decided<Option<String>> {
        self.first(|reach| {
            let (system, claim) = (&reach.system, &reach.system.machine.never[0]);
            let reads_inputs =
                claim.condition.variables().iter().any(|&id| !system.machine[id].is_var);
            if claim.held_for.is_none() && !reads_inputs {
                return between_steps(reach, &claim.condition);
            }
            let tick = Query::new(Act::Tick, broken(system, 0)?);
            let set = system.before(Query { forgets_inputs: true, ..tick })?;
            let Some(run) = reach.find(set, None)? else { return Ok(None) };
            let mut witness = Witness::new(reach, run);
            witness.step_as(tick)?;
            witness.expect_that(claim.condition.clone());
            script(witness).map(Some)
        })
    }
}

/// Where the entry of `never` at `place` is broken, if a tick has just ended.
pub fn broken(system: &System, place: usize) -> Decided<Set> {
    match system.program.clocks_of(Owner::Claim(place)).next() {
        Some(clock) => system.reached(clock),
        None => system.condition(&system.machine.never[place].condition),
    }
}

fn between_steps(reach: &Reach, condition: &Condition) -> Decided<Option<String>> {
    let Some(run) = reach.find(reach.system.condition(condition)?, None)? else { return Ok(None) };
    let mut witness = Witness::new(reach, run);
    witness.expect_that(condition.clone());
    script(witness).map(Some)
}

pub fn script(witness: Witness) -> Decided<String> {
    let machine = witness.runner().machine();
    witness.into_script(Scope { machine, names: &Names::of(machine) })
}
