//! The moves from leaf to leaf that a cycle could be made of, where a step takes one edge.

use rustc_hash::FxHashMap;

use super::Excuses;
use super::graph::Arrow;
use crate::analysis::Decided;
use crate::analysis::logic::{Cube, Set};
use crate::analysis::reach::Reach;
use crate::analysis::system::{Act, Pass, Probe, Quantity, Query, System};
use crate::model::{Machine, Move, StateId, TransitionId};
use crate::program::Test;

/// By source, and then by transition.
pub fn held(reach: &Reach, excuses: &Excuses) -> Decided<Vec<Arrow>> {
    let (system, machine) = (&*reach.system, reach.system.machine);
    let moves = |&edge: &TransitionId| {
        machine[edge].answers(None) && machine[edge].movement != Move::Internal
    };
    let edges: Vec<TransitionId> = machine.transition_ids().filter(moves).collect();
    let memory =
        system.inventory.ids().filter(|&id| !matches!(system.quantity(id), Quantity::Input(_)));
    let (memory, just_entered) = (system.bits_of(memory)?, just_entered(system)?);
    let has_stack = system.id(Quantity::Depth).is_some();
    let pushers: Vec<StateId> = machine
        .state_ids()
        .filter(|&it| has_stack && machine[it].is_leaf() && can_push(machine, it))
        .collect();
    let mut moves_on = None;
    let unopposed = unopposed_by_source(system, memory)?;
    let mut arrows = Vec::new();
    for &edge in edges.iter().filter(|&&edge| !(excuses.transition)(edge)) {
        let outwaits_a_cycle =
            !keeps_states(system) && machine[edge].after.longest() > machine.dt();
        if outwaits_a_cycle || quiet_guard(system, edge)?.is_empty() {
            continue;
        }
        let taken = if machine[edge].wildcard {
            // Hundreds of these are each from hundreds of states, so those that lead to rest go first.
            let after = match moves_on {
                Some(set) => set,
                None => *moves_on.insert(next_tick_may_move(system, &edges)?),
            };
            let query = Query { is_quiet: true, ..Query::new(Act::Tick, after) };
            system.before(query.with(Probe::takes(edge, None)))?
        } else {
            system.and(quiet_guard(system, edge)?, system.assumed)?
        };
        let taken = system.and(taken, just_entered)?;
        if taken.is_empty() {
            continue;
        }
        let ends: Vec<StateId> = match machine[edge].movement.target() {
            Some(target) => machine.subtree(target).filter(|&it| machine[it].is_leaf()).collect(),
            None => pushers.clone(),
        };
        let sources = machine.sources(edge).filter(|&source| !(excuses.state)(source));
        let leaves =
            sources.flat_map(|source| machine.subtree(source).map(move |leaf| (source, leaf)));
        for (source, from) in leaves.filter(|&(_, it)| machine[it].is_leaf() && reach.may_enter(it))
        {
            let open =
                unopposed.get(&(edge, source)).copied().map_or_else(|| system.active(from), Ok)?;
            let inputs = system.exists(system.and(taken, open)?, memory)?;
            system.budget.charge(4 * ends.len() as u64)?;
            if !inputs.is_empty() {
                arrows.extend(ends.iter().map(|&to| Arrow { from, transition: edge, to, inputs }));
            }
        }
    }
    arrows.sort_by_key(|arrow| (arrow.from, arrow.transition, arrow.to));
    arrows.dedup();
    Ok(arrows)
}

fn quiet_guard(system: &System, edge: TransitionId) -> Decided<Set> {
    system.given(system.guard(edge)?, system.bits.triggers)
}

/// For each edge and named source: the inputs with which no earlier edge of that source is sure to
/// be taken. That is wider than the truth, but reads no state, and so costs next to nothing.
fn unopposed_by_source(
    system: &System,
    memory: Cube,
) -> Decided<FxHashMap<(TransitionId, StateId), Set>> {
    let (machine, mut all) = (system.machine, FxHashMap::default());
    for source in machine.state_ids() {
        let mut open = Set::ALL;
        for &edge in machine[source].transitions.iter().filter(|&&edge| machine[edge].answers(None))
        {
            all.insert((edge, source), open);
            if system.program[edge].tests.iter().all(|test| matches!(test, Test::Holds(_))) {
                open = system.minus(open, system.for_all(quiet_guard(system, edge)?, memory)?)?;
            }
        }
    }
    Ok(all)
}

/// Without a stack or nesting, all that is active after a move is new.
fn keeps_states(system: &System) -> bool {
    system.id(Quantity::Depth).is_some() || system.program.layout.slots.len() > 1
}

/// What holds between two ticks of a cycle.
fn just_entered(system: &System) -> Decided<Set> {
    let keeps_states = keeps_states(system);
    let is_cleared = |&id: &_| match system.quantity(id) {
        Quantity::Time(_) => !keeps_states,
        Quantity::Clock(id) => !keeps_states && system.program[id].slot.is_some(),
        Quantity::Cue(cue) => !keeps_states && system.machine[cue].within.is_none(),
        _ => false,
    };
    system.and(
        system.steady_buttons()?,
        system.bits_of(system.inventory.ids().filter(is_cleared))?.set(),
    )
}

/// Wider than the truth, as it takes no account of order nor of time.
fn next_tick_may_move(system: &System, edges: &[TransitionId]) -> Decided<Set> {
    let ways = edges.iter().flat_map(|&edge| system.instances(edge));
    let open = system
        .any(ways.map(|way| system.given(system.open(way, Pass::First)?, system.bits.triggers)))?;
    let counters = system.inventory.counters.iter().copied();
    system.exists(
        open,
        system.bits_of(counters.filter(|&id| !matches!(system.quantity(id), Quantity::Var(_))))?,
    )
}

/// Whether a leaf can be suspended, and so be where a `pop` leads.
fn can_push(machine: &Machine, leaf: StateId) -> bool {
    let edges = machine.lineage(leaf).flat_map(|state| &machine[state].transitions);
    let is_push = |id: &TransitionId| matches!(machine[*id].movement, Move::Push(_));
    edges.into_iter().any(is_push) || machine.wildcards.iter().any(is_push)
}
