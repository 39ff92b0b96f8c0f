//! States that would be one but for swapping among themselves: grass and mud, left and right.
//!
//! Candidates are states joined by plain swaps in both directions. The machine is compared without
//! those swaps, and candidates that come apart are tried again, until none does.

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Comparison, grouped};
use crate::analysis::alike::blocks;
use crate::model::{Condition, Kind, Machine, Move, StateId, TransitionId};

type Swap = (StateId, TransitionId, StateId);

pub fn find(comparison: &Comparison) -> Vec<Vec<StateId>> {
    let (choices, machine) = (&comparison.choices, comparison.choices.machine);
    let mut swaps = plain_moves(comparison);
    loop {
        let candidates = keep_mutual(&mut swaps, machine);
        if candidates.is_empty() || choices.space.is_spent() {
            return Vec::new();
        }
        let without_swaps =
            choices.in_full(swaps.iter().map(|&(from, id, _)| (from, id)).collect());
        let block = blocks(&[&without_swaps], false, |_, _| ());
        let key = |state: StateId| {
            (block[state.index()], comparison.entry(state, &block, &[block[state.index()]]))
        };
        let before = swaps.len();
        let keys: FxHashMap<StateId, _> =
            candidates.iter().flatten().map(|&it| (it, key(it))).collect();
        swaps.retain(|(from, _, to)| keys[from] == keys[to]);
        if swaps.len() == before {
            let is_alike_anyway = |states: &Vec<StateId>| {
                states
                    .iter()
                    .all(|it| comparison.block[it.index()] == comparison.block[states[0].index()])
            };
            return candidates.into_iter().filter(|states| !is_alike_anyway(states)).collect();
        }
    }
}

/// Whether it moves on a condition that needs no event, trigger, edge, cue or time, and does
/// nothing else.
pub fn is_plain(machine: &Machine, id: TransitionId) -> bool {
    let (transition, condition) = (&machine[id], &machine[id].guard.condition);
    transition.event.is_none()
        && matches!(transition.movement, Move::To(_))
        && transition.after == 0
        && transition.actions.is_empty()
        && (transition.guard.is_else || *condition != Condition::Constant(true))
        && condition.edges().is_empty()
        && !condition
            .variables()
            .iter()
            .any(|&it| matches!(machine[it].kind, Kind::Trigger | Kind::Cue))
}

fn plain_moves(comparison: &Comparison) -> Vec<Swap> {
    let machine = comparison.choices.machine;
    let has_same_hooks =
        |a: StateId, b: StateId| machine[a].action_lists() == machine[b].action_lists();
    let mut moves = Vec::new();
    for to in machine.state_ids() {
        let ways = comparison.ways_in[to.index()].iter();
        let plain = ways
            .filter(|&&(from, id)| from != to && is_plain(machine, id) && has_same_hooks(from, to));
        moves.extend(plain.map(|&(from, id)| (from, id, to)));
    }
    moves
}

/// Keeps the moves within groups that are joined by moves in both directions. Returns the groups.
fn keep_mutual(moves: &mut Vec<Swap>, machine: &Machine) -> Vec<Vec<StateId>> {
    let pairs: FxHashSet<(StateId, StateId)> =
        moves.iter().map(|&(from, _, to)| (from, to)).collect();
    let mut joined = UnionFind::new(machine.states.len());
    let mut states = Vec::new();
    for &(from, _, to) in moves.iter().filter(|&&(from, _, to)| pairs.contains(&(to, from))) {
        joined.union(from.index(), to.index());
        states.push(from);
    }
    states.sort_unstable();
    states.dedup();
    moves.retain(|(from, _, to)| joined.equiv(from.index(), to.index()));
    grouped(states.into_iter(), |state| joined.find(state.index()))
}
