//! The order in which variables get their bits. Diagrams stay small if what is read together lies
//! together.

use crate::model::{Condition, Machine};

/// Every condition of a machine, in the order whose first mentions make a good order of bits.
///
/// The largest diagrams are those of the state with the most transitions, which include the
/// `"*"` ones. Its conditions come first, each followed by those it shares a variable with.
pub fn in_good_order(machine: &Machine) -> Vec<&Condition> {
    let busiest =
        machine.states.iter().rev().map(|state| &state.outgoing).max_by_key(|it| it.len());
    let first: Vec<&Condition> =
        busiest.into_iter().flatten().map(|&id| &machine[id].guard.condition).collect();
    let mut readers: Vec<Vec<usize>> = vec![Vec::new(); machine.variables.len()];
    for (place, condition) in first.iter().enumerate().rev() {
        condition.variables().into_iter().for_each(|id| readers[id.index()].push(place));
    }
    let mut ordered = Vec::new();
    let mut is_placed = vec![false; first.len()];
    let mut pending: Vec<usize> = (0..first.len()).rev().collect();
    while let Some(place) = pending.pop() {
        if !std::mem::replace(&mut is_placed[place], true) {
            ordered.push(first[place]);
            first[place]
                .variables()
                .into_iter()
                .for_each(|id| pending.append(&mut readers[id.index()]));
        }
    }
    ordered.extend(machine.transitions.iter().map(|it| &it.guard.condition));
    ordered.extend(machine.assume.iter().chain(&machine.never).map(|it| &it.condition));
    ordered
}
