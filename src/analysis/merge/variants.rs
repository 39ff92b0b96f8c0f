//! States that would be one but for swapping among themselves: grass and mud, left and right.
//!
//! Candidates are states joined by plain swaps in both directions. The machine is compared without
//! those swaps, and candidates that come apart are tried again, until none does.

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::alike::{blocks, kinds};
use super::{Comparison, grouped};
use crate::analysis::Decided;
use crate::model::{Condition, Kind, Machine, Move, StateId, TransitionId};

type Swap = (StateId, TransitionId, StateId);

pub fn find(comparison: &Comparison) -> Decided<Vec<Vec<StateId>>> {
    let mut swaps = plain_moves(comparison)?;
    loop {
        let mut candidates = keep_mutual(&mut swaps, comparison.machine);
        if candidates.is_empty() {
            return Ok(candidates);
        }
        let dropped = swaps.iter().map(|&(from, id, _)| (from, id)).collect();
        let block = blocks(&comparison.responses, &dropped, |_| (), |_| ())?;
        let mut keys = FxHashMap::default();
        for &state in candidates.iter().flatten() {
            let own = block[state.index()];
            keys.insert(state, (own, comparison.entry(state, &block, &[own])?));
        }
        let before = swaps.len();
        swaps.retain(|(from, _, to)| keys[from] == keys[to]);
        if swaps.len() == before {
            let block_of = |state: &StateId| comparison.block[state.index()];
            candidates
                .retain(|states| states.iter().any(|it| block_of(it) != block_of(&states[0])));
            return Ok(candidates);
        }
    }
}

/// Whether it moves on a condition that needs no event, trigger, edge, cue or time, and does
/// nothing else.
fn is_plain(machine: &Machine, id: TransitionId) -> bool {
    let (transition, condition) = (&machine[id], &machine[id].guard.condition);
    transition.events.is_empty()
        && matches!(transition.movement, Move::To(_))
        && !transition.is_timed()
        && !transition.needs_luck()
        && condition.timers().is_empty()
        && transition.actions.is_empty()
        && (transition.guard.is_else || *condition != Condition::Constant(true))
        && condition.edges().is_empty()
        && !condition
            .variables()
            .iter()
            .any(|&it| matches!(machine[it].kind, Kind::Trigger | Kind::Cue))
}

/// Runs are searched only for those that have a way back.
fn plain_moves(comparison: &Comparison) -> Decided<Vec<Swap>> {
    let (machine, kinds) = (comparison.machine, kinds(comparison.machine));
    let mut moves = Vec::new();
    for id in machine.transition_ids().filter(|&id| is_plain(machine, id)) {
        let Some(to) = machine[id].movement.target() else { continue };
        let sources = machine
            .sources(id)
            .filter(|&from| from != to && kinds[from.index()] == kinds[to.index()]);
        let before = moves.len();
        moves.extend(sources.map(|from| (from, id, to)));
        comparison.responses[0].system.budget.charge(4 * (moves.len() - before) as u64)?;
    }
    keep_mutual(&mut moves, machine);
    let mut live = Vec::new();
    for swap @ (from, id, _) in moves {
        live.extend(comparison.takes(id, from)?.then_some(swap));
    }
    Ok(live)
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
    grouped(states.into_iter().map(|state| (state, joined.find(state.index()))))
}
