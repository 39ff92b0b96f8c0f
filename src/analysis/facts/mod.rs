//! What is proved of each state, in every setting, and which of that a change loses.

mod digest;
mod exclusions;
mod lost;
mod prover;
mod ranges;
mod returns;
mod stays;
#[cfg(test)]
mod tests;
mod ways_in;
mod words;

pub use self::digest::{Statement, digest};
pub use self::lost::{LostFact, lost};
pub use self::prover::broken;
use self::prover::{Prover, watching};
use super::Decided;
use crate::model::{Clause, Condition, Machine, Nanos, StateId, TransitionId, Value, VariableId};

struct Fact {
    /// None for what is true everywhere.
    state: Option<StateId>,
    claim: Claim,
}

enum Claim {
    /// A var's value, a running timer or a state of another region.
    Excludes(Condition),
    /// Of an int var: its least and its greatest value.
    Range(VariableId, [i32; 2]),
    /// It is never active for this long.
    Brief(Nanos),
    /// It can always be reached again. If not, there is a script after which it cannot.
    Returns(Result<(), String>),
    /// The var has that value after every way in but this one, as the script shows.
    OddWay(VariableId, Value, TransitionId, String),
    /// The subject of a question that has no answer.
    Undecided(String),
}

/// A fact for what a question has `found`, or one that says that it is undecided.
fn fact(state: Option<StateId>, subject: &str, found: Decided<Option<Claim>>) -> Option<Fact> {
    let claim = found.unwrap_or_else(|_| Some(Claim::Undecided(subject.to_owned())))?;
    Some(Fact { state, claim })
}

/// A script that makes `claim` true, which may have a `for`. None if no run does.
pub fn find(machine: &Machine, claim: Clause, budget: u64) -> Decided<Option<String>> {
    Prover::new(&watching(machine, claim), budget).breach()
}

/// Its settings, each keeping track of every var and timer.
fn watching_all(machine: &Machine) -> Vec<Machine> {
    let vars = vars(machine).map(|id| Condition::equals(id, machine[id].default));
    let timers = machine.timer_ids().map(Condition::Running);
    watching(machine, Clause::of(Condition::Any(vars.chain(timers).collect())))
}

fn vars(machine: &Machine) -> impl Iterator<Item = VariableId> {
    machine.variable_ids().filter(|&id| machine[id].is_var)
}

/// `condition`, while `state` is active.
fn within(state: Option<StateId>, condition: Condition) -> Condition {
    match state {
        Some(state) => Condition::All(vec![Condition::In(state), condition]),
        None => condition,
    }
}

/// The facts of the `wanted` states and of their ancestors, but for the odd ways in.
fn prove(machine: &Machine, prover: &Prover, wanted: &[StateId], budget: u64) -> Vec<Fact> {
    let mut facts = exclusions::prove(machine, prover, wanted);
    facts.extend(ranges::prove(machine, prover, wanted));
    facts.extend(wanted.iter().filter_map(|&state| stays::prove(machine, state, budget)));
    facts.extend(returns::prove(machine, prover, wanted));
    facts
}

/// Those that can be active between two steps, or may.
fn lasting_states(machine: &Machine, prover: &Prover) -> Vec<StateId> {
    machine.state_ids().filter(|&state| prover.can(&Condition::In(state)) != Ok(false)).collect()
}
