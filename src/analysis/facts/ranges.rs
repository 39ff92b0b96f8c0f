//! The least and the greatest value of each int var in a state.

use rustc_hash::FxHashMap;

use super::prover::Prover;
use super::{Claim, Fact, fact, vars, within};
use crate::analysis::Decided;
use crate::analysis::logic::least;
use crate::model::name::code;
use crate::model::{Comparison, Condition, Kind, Machine, StateId, Value, VariableId};

/// Only those that are narrower than the parent's.
pub fn prove(machine: &Machine, prover: &Prover, states: &[StateId]) -> Vec<Fact> {
    let mut facts = Vec::new();
    for var in vars(machine) {
        let Kind::Int { min, max } = machine[var].kind else { continue };
        let mut ranges: FxHashMap<Option<StateId>, [i32; 2]> = FxHashMap::default();
        for state in [None].into_iter().chain(states.iter().copied().map(Some)) {
            let outer = state.map_or([min, max], |it| ranges[&machine[it].parent]);
            let range = narrowed(prover, state, var, outer);
            ranges.insert(state, range.unwrap_or(outer));
            let claim = range.map(|it| (it != outer).then_some(Claim::Range(var, it)));
            facts.extend(fact(state, &code(&machine[var].name), claim));
        }
    }
    facts
}

fn narrowed(
    prover: &Prover,
    state: Option<StateId>,
    var: VariableId,
    [min, max]: [i32; 2],
) -> Decided<[i32; 2]> {
    // How far in from one end the nearest value lies. Most often it is that end.
    let gap = |end: i32, sign: i64, comparison: Comparison| {
        let value = |distance: u64| (i64::from(end) + sign * distance as i64) as i32;
        let is_met = |distance| {
            prover.can(&within(
                state,
                Condition::Compare(var, comparison, Value::Int(value(distance))),
            ))
        };
        let width = u64::from(max.abs_diff(min));
        Ok(value(if width == 0 || is_met(0)? { 0 } else { least(1..=width, is_met)? }))
    };
    Ok([gap(min, 1, Comparison::LessOrEqual)?, gap(max, -1, Comparison::GreaterOrEqual)?])
}
