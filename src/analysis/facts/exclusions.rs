//! The values, running timers and states of other regions that never go with a state.

use super::prover::Prover;
use super::{Claim, Fact, fact, vars, within, words};
use crate::model::{Condition, Kind, Machine, StateId, Value, VariableId};

/// Each is said of the outermost states that it is true of. `states` holds the parent of each.
pub fn prove(machine: &Machine, prover: &Prover, states: &[StateId]) -> Vec<Fact> {
    let values = vars(machine)
        .flat_map(|id| values_of(machine, id).map(move |it| Condition::equals(id, it)));
    let has_regions = machine.states.iter().any(|state| state.parallel);
    let others = states.iter().filter(|_| has_regions).map(|&state| Condition::In(state));
    let mut facts = Vec::new();
    for term in values.chain(machine.timer_ids().map(Condition::Running)).chain(others) {
        let subject = words::subject(machine, &term);
        let mut excluded: Option<StateId> = None;
        for state in [None].into_iter().chain(states.iter().copied().map(Some)) {
            let is_implied =
                excluded.zip(state).is_some_and(|(outer, it)| machine.is_within(it, outer));
            if is_implied || !is_worth_asking(machine, prover, state, &term) {
                continue;
            }
            let is_possible = prover.can(&within(state, term.clone()));
            facts.extend(fact(
                state,
                &subject,
                is_possible.map(|it| (!it).then(|| Claim::Excludes(term.clone()))),
            ));
            match state {
                _ if is_possible != Ok(false) => {}
                None => break,
                Some(_) => excluded = state,
            }
        }
    }
    facts
}

/// None for an int.
pub fn values_of(machine: &Machine, var: VariableId) -> impl Iterator<Item = Value> + use<> {
    let count = match &machine[var].kind {
        Kind::Bool => 2,
        Kind::Enum { values } => values.len(),
        _ => 0,
    };
    let default = machine[var].default;
    (0..count).map(move |rank| default.with_rank(rank as i64))
}

/// A pair of states is asked about once, and not if the other's parent is kept apart already.
fn is_worth_asking(
    machine: &Machine,
    prover: &Prover,
    state: Option<StateId>,
    term: &Condition,
) -> bool {
    let Condition::In(other) = *term else { return true };
    state.is_some_and(|it| it < other && machine.lie_side_by_side(it, other))
        && machine[other]
            .parent
            .is_none_or(|it| prover.can(&within(state, Condition::In(it))) != Ok(false))
}
