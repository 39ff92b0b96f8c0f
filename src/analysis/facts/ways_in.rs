//! The one way into a state after which a var is not what it is after all the others.

use super::exclusions::values_of;
use super::prover::{Prover, script};
use super::{Claim, Fact, fact, vars, within};
use crate::analysis::Decided;
use crate::analysis::reach::Reach;
use crate::analysis::system::Probe;
use crate::analysis::witness::Witness;
use crate::model::name::code;
use crate::model::{Condition, Machine, StateId, TransitionId, Value, VariableId};

/// With fewer, none is the odd one.
const FEWEST_WAYS: usize = 3;

pub fn prove(machine: &Machine, prover: &Prover, state: StateId) -> Vec<Fact> {
    let leads_in = |&id: &TransitionId| machine[id].movement.target() == Some(state);
    let ways: Vec<TransitionId> = machine.transition_ids().filter(leads_in).collect();
    if ways.len() < FEWEST_WAYS {
        return Vec::new();
    }
    let values =
        vars(machine).flat_map(|var| values_of(machine, var).map(move |value| (var, value)));
    let ask = |(var, value): (VariableId, Value)| {
        fact(Some(state), &code(&machine[var].name), odd_way(prover, state, &ways, var, value))
    };
    values.filter_map(ask).collect()
}

fn odd_way(
    prover: &Prover,
    state: StateId,
    ways: &[TransitionId],
    var: VariableId,
    value: Value,
) -> Decided<Option<Claim>> {
    let [usual, odd] = [Condition::equals(var, value), Condition::equals(var, value).negated()]
        .map(|it| within(Some(state), it));
    let step = |reach: &Reach, id: TransitionId, after: &Condition| {
        reach.find_step(reach.acts_for(id), Probe::takes(id, None), reach.system.condition(after)?)
    };
    let (mut odd_ways, mut usual_ways) = (Vec::new(), 0);
    for &id in ways {
        if prover.first(|reach| step(reach, id, &odd))?.is_some() {
            odd_ways.push(id);
        } else if prover.first(|reach| step(reach, id, &usual))?.is_some() {
            usual_ways += 1;
        }
    }
    let ([id], true) = (&odd_ways[..], usual_ways + 1 >= FEWEST_WAYS) else { return Ok(None) };
    prover.first(|reach| {
        let Some(step) = step(reach, *id, &odd)? else { return Ok(None) };
        let mut witness = Witness::through(reach, step)?;
        witness.expect_that(odd.clone());
        Ok(Some(Claim::OddWay(var, value, *id, script(witness)?)))
    })
}
