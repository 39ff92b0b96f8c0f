//! The states that the shape of a machine lets be active. It needs no search, so it holds when the
//! budget does not.

use std::cell::OnceCell;

use super::Runs;
use crate::analysis::logic::Set;
use crate::analysis::system::{Act, Probe, Quantity, Query, System};
use crate::analysis::{Decided, Environment};
use crate::model::{StateId, TransitionId};
use crate::program::{Descent, LaneId, Program};

pub struct Outline {
    /// By state.
    is_possible: Vec<bool>,
    situations: OnceCell<Set>,
}

impl Outline {
    pub fn new(system: &System, environment: &Environment, runs: &Runs) -> Self {
        let may_be_taken =
            |edge| runs.have_taken(edge, None) || can_win(system, edge).unwrap_or(true);
        Self {
            is_possible: possible_states(&system.program, environment, may_be_taken),
            situations: OnceCell::new(),
        }
    }

    pub fn has(&self, state: StateId) -> bool {
        self.is_possible[state.index()]
    }

    /// Each lane is at a possible tip while its parallel state is active, and else at none.
    pub fn situations(&self, system: &System) -> Decided<Set> {
        if let Some(&known) = self.situations.get() {
            return Ok(known);
        }
        let (machine, layout) = (system.machine, &system.program.layout);
        let of_lane = |lane: LaneId| {
            let tips = system
                .any_active(layout[lane].tips.iter().copied().filter(|&tip| self.has(tip)))?;
            let Some(parallel) = layout[lane].region.and_then(|region| machine[region].parent)
            else {
                return Ok(tips);
            };
            system.if_else(
                system.active(parallel)?,
                tips,
                system.not(system.is_set(Quantity::Innermost(lane))?)?,
            )
        };
        let situations = system.all(layout.lane_ids().map(of_lane))?;
        Ok(*self.situations.get_or_init(|| situations))
    }
}

/// By state: whether a path of edges that `may_be_taken` leads to it.
pub fn possible_states(
    program: &Program,
    environment: &Environment,
    may_be_taken: impl Fn(TransitionId) -> bool,
) -> Vec<bool> {
    let machine = program.machine;
    let mut is_possible = vec![false; machine.states.len()];
    let mut is_target = is_possible.clone();
    let mut wildcards = machine.wildcards.clone();
    let mut targets = environment.travel_targets(machine);
    targets.push(machine.initial);
    while let Some(target) = targets.pop() {
        if std::mem::replace(&mut is_target[target.index()], true) {
            continue;
        }
        let mut entered: Vec<StateId> = machine.lineage(target).last().into_iter().collect();
        while let Some(state) = entered.pop() {
            match program.descent_from(state, target) {
                Descent::Nowhere => {}
                Descent::Child(child) => entered.push(child),
                Descent::Bookmarked(bookmark) => entered.push(program[bookmark].initial),
                Descent::Regions(regions) => entered.extend(regions),
            }
            if !std::mem::replace(&mut is_possible[state.index()], true) {
                let covering =
                    wildcards.extract_if(.., |&mut id| machine.wildcard_covers(id, state));
                let edges = machine[state].transitions.iter().copied().chain(covering);
                targets.extend(
                    edges
                        .filter(|&id| may_be_taken(id))
                        .filter_map(|id| machine[id].movement.target()),
                );
            }
        }
    }
    // A bookmark may lead back to a state that was only ever entered on the way to one below it.
    let remembered = machine.state_ids().filter(|&state| {
        is_possible[state.index()]
            && !is_target[state.index()]
            && machine[state].parent.is_some_and(|it| program.bookmark_of(it).is_some())
    });
    let mut wider = environment.clone();
    remembered.for_each(|state| wider.add_external(state));
    if wider.travel_targets(machine).len() > environment.travel_targets(machine).len() {
        return possible_states(program, &wider, may_be_taken);
    }
    is_possible
}

/// Whether there are any values at all with which the edge is taken.
fn can_win(system: &System, edge: TransitionId) -> Decided<bool> {
    if system.inventory.instant_edges.binary_search(&edge).is_ok() {
        return Ok(!system.guard(edge)?.is_empty());
    }
    for act in Act::answered_by(&system.machine[edge]) {
        if !system.before(Query::new(act, Set::ALL).with(Probe::takes(edge, None)))?.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}
