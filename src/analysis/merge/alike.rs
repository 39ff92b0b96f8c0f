//! Which states respond alike to every input: bisimulation, with conditions compared by meaning.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::partition::{self, GuardedArc};
use super::responses::{Dropped, Response, Responses};
use super::verbatim;
use crate::analysis::Decided;
use crate::analysis::logic::Set;
use crate::model::{Machine, State, StateId, TransitionId};

/// The block of each state. States in one block are alike in each of the `settings`.
///
/// States for which `state_key` differs are kept apart, and so are transitions for `edge_key`.
pub fn blocks<StateKey: Eq + Hash, EdgeKey: Eq + Hash>(
    settings: &[Responses],
    dropped: &Dropped,
    state_key: impl Fn(StateId) -> StateKey,
    edge_key: impl Fn(TransitionId) -> EdgeKey,
) -> Decided<Vec<u32>> {
    let machine = settings[0].written;
    let mut block = numbered(
        machine.state_ids().zip(kinds(machine)).map(|(state, kind)| (kind, state_key(state))),
    );
    let responses_by_edge =
        numbered(machine.transition_ids().map(|id| (Response::of(machine, id), edge_key(id))));
    // A later setting can only part them further, and then the earlier ones have to be asked again.
    let (mut stable_in, count) = (0, |block: &[u32]| block.iter().max().copied());
    for responses in settings.iter().cycle() {
        let before = count(&block);
        block = refined(block, responses, dropped, &responses_by_edge)?;
        stable_in = if count(&block) == before { stable_in + 1 } else { 1 };
        if stable_in == settings.len() {
            break;
        }
    }
    Ok(block)
}

fn refined(
    initial: Vec<u32>,
    responses: &Responses,
    dropped: &Dropped,
    responses_by_edge: &[u32],
) -> Decided<Vec<u32>> {
    let machine = responses.written;
    let mut sizes = vec![0_usize; initial.len()];
    initial.iter().for_each(|&block| sizes[block as usize] += 1);
    let mut labels = FxHashMap::default();
    let is_certain = !machine.has_knobs() && !machine.has_luck();
    let mut edges = Vec::new();
    // A state that is alone in its block has nothing to be told from.
    for state in machine.state_ids().filter(|state| sizes[initial[state.index()] as usize] > 1) {
        let verbatim = if is_certain { Vec::new() } else { verbatim::edges(machine, state) };
        let verbatim = verbatim.into_iter().enumerate();
        let mut ways: Vec<_> = verbatim.map(|(place, edge)| (edge, Err(place), Set::ALL)).collect();
        if ways.is_empty() {
            let table = if dropped.is_empty() {
                responses.table(state)
            } else {
                responses.table_without(state, dropped)
            };
            ways.extend(table?.iter().map(|branch| (branch.edge, Ok(branch.act), branch.taken)));
        }
        for (edge, input, guard) in ways {
            let fresh = labels.len() as u32;
            let label = *labels.entry((responses_by_edge[edge.index()], input)).or_insert(fresh);
            // A pop or an internal transition names no state. As a loop, it counts by its label.
            let to = machine[edge].movement.target().unwrap_or(state);
            edges.push(GuardedArc {
                from: state.index() as u32,
                label,
                guard,
                to: to.index() as u32,
            });
        }
    }
    partition::refine(initial, edges, &responses.system)
}

/// By state: a number that those share which could be one, before their transitions are looked at.
pub fn kinds(machine: &Machine) -> Vec<u32> {
    let watched = watched(machine);
    let is_certain = !machine.has_knobs() && !machine.has_luck();
    numbered(machine.state_ids().map(|id| {
        let State {
            children,
            parent,
            instant,
            is_final,
            enter,
            update,
            exit,
            // Only a parent has these, and it is like no other.
            descendants: _,
            initial: _,
            parallel: _,
            history: _,
            // These are compared later, become data, or say nothing of what it does.
            transitions: _,
            external: _,
            plays: _,
            fields: _,
            name: _,
            span: _,
            doc: _,
            allow: _,
            is_implied: _,
            has_behaviour: _,
            groups: _,
        } = &machine[id];
        let is_unique = !children.is_empty() || machine.is_region(id) || watched.contains_key(&id);
        // At the top, `final` shows in the transitions alone.
        let finishes = *is_final && parent.is_some();
        let edges = if is_certain { Vec::new() } else { verbatim::edges(machine, id) };
        let occasions: Vec<_> =
            edges.into_iter().map(|it| verbatim::occasion(machine, it, id)).collect();
        (is_unique.then_some(id), parent, instant, finishes, [enter, update, exit], occasions)
    }))
}

/// The states that other parts of the machine can tell from their siblings, each with how.
pub fn watched(machine: &Machine) -> FxHashMap<StateId, &'static str> {
    let named = machine.transitions.iter().flat_map(|it| it.guard.condition.states());
    let holders = machine
        .variables
        .iter()
        .map(|it| it.within)
        .chain(machine.timers.iter().map(|it| it.within));
    let holders = holders.flatten().map(|state| (state, "is the `in` of a timer or a parameter"));
    named.map(|state| (state, "is named in a condition")).chain(holders).collect()
}

/// Numbers values from 0 in the order they first come.
fn numbered<T: Eq + Hash>(values: impl Iterator<Item = T>) -> Vec<u32> {
    let mut numbers = FxHashMap::default();
    let number = |value| {
        let fresh = numbers.len() as u32;
        *numbers.entry(value).or_insert(fresh)
    };
    values.map(number).collect()
}
