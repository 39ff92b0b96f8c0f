//! Whether a leaf can always be reached again, short of the machine's end.

use super::prover::{Prover, script};
use super::{Claim, Fact, fact};
use crate::analysis::Decided;
use crate::analysis::logic::Set;
use crate::analysis::reach::{Escape, Reach};
use crate::analysis::system::{Act, Query};
use crate::analysis::traversal::Bounds;
use crate::analysis::witness::Witness;
use crate::model::{Machine, Move, StateId};

/// This is the costliest question, and is asked of every leaf, so each gets a small part of the budget.
const SHARES: u64 = 100;

/// An engine's scripts may jump anywhere, so nothing is said of its machines.
pub fn prove(machine: &Machine, prover: &Prover, states: &[StateId]) -> Vec<Fact> {
    let ending = ending(machine);
    let is_asked = |&&it: &&StateId| {
        machine[it].is_leaf() && !ending.contains(&it) && !machine.origin.is_scripted()
    };
    let ask = |&state: &StateId| {
        let exile =
            exile(machine, prover, state).map(|it| Some(Claim::Returns(it.map_or(Ok(()), Err))));
        fact(Some(state), "whether it can be reached again", exile)
    };
    states.iter().filter(is_asked).filter_map(ask).collect()
}

/// A script after which `state` is out of reach for good.
pub fn exile(machine: &Machine, prover: &Prover, state: StateId) -> Decided<Option<String>> {
    let ending = ending(machine);
    prover.first(|reach| {
        let bounds = Bounds::of(&reach.environment, reach.system.machine);
        let escape =
            Escape { from: in_play(reach, &ending)?, goal: reach.entering(&[state])?, bounds };
        let budget = &reach.system.budget;
        let search = || reach.find_lost(escape, |set| reach.find(set, None));
        let Some((run, lost)) = budget.within(budget.left() / SHARES, search)? else {
            return Ok(None);
        };
        let mut witness = Witness::new(reach, run);
        witness.prepare(Act::Tick, lost)?;
        witness.expect_state_near(state);
        script(witness).map(Some)
    })
}

/// Where none of `ending` is active, nor is sure to be after the next tick.
fn in_play(reach: &Reach, ending: &[StateId]) -> Decided<Set> {
    let system = &reach.system;
    let going_on = system.not(system.any_active(ending.iter().copied())?)?;
    let tick = system.before(Query { forgets_inputs: true, ..Query::new(Act::Tick, going_on) })?;
    system.and(going_on, system.downward_closure(tick, system.bits.cues)?)
}

/// The final states at the top, and the leaves that lead nowhere else.
pub fn ending(machine: &Machine) -> Vec<StateId> {
    let mut ending: Vec<StateId> =
        machine.top_level_states().filter(|&it| machine[it].is_final).collect();
    let leads_there = |leaf: StateId, ending: &[StateId]| {
        let ways = machine.lineage(leaf).flat_map(|state| machine.outgoing(state));
        let mut moves =
            ways.map(|id| machine[id].movement).filter(|&it| it != Move::Internal).peekable();
        moves.peek().is_some() && moves.all(|it| it.target().is_some_and(|it| ending.contains(&it)))
    };
    let is_next = |&state: &StateId, ending: &[StateId]| {
        machine[state].is_leaf()
            && state != machine.initial
            && !ending.contains(&state)
            && leads_there(state, ending)
    };
    while let Some(next) = machine.top_level_states().find(|it| is_next(it, &ending)) {
        ending.push(next);
    }
    ending
}
