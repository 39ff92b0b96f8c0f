//! Cycles that a machine runs for ever, a move a tick, while its inputs are held still.
//!
//! Finding a cycle whose conditions agree is NP-hard, so this narrows before it searches. Only a
//! strongly connected component of the moves that need no time, trigger or edge can hold one.
//! Short cycles are looked for first, then long ones, and where that is too hard, the inputs are
//! decided one by one. A cycle's transitions are set aside, as other cycles through them share its
//! cause.

mod graph;
mod walk;

use rustc_hash::FxHashSet;

use self::graph::{Component, Edge};
use self::walk::{Outcome, Start, Walker};
use super::choices::Ticks;
use super::logic::{Set, Space, role};
use super::runs::{PieceId, Runs};
use crate::model::{Move, Span, StateId, TransitionId};

pub struct Cycle {
    /// Where a run can be at the start of a round.
    pub piece: PieceId,
    pub time: Ticks,
    /// The memories and inputs with which it goes round.
    pub set: Set,
    /// Each transition of a round, with its source.
    pub moves: Vec<(StateId, TransitionId)>,
}

#[derive(Default)]
pub struct Cycles {
    pub found: Vec<Cycle>,
    /// States through which the budget did not rule a cycle out.
    pub undecided: Vec<StateId>,
}

/// Where `set` holds with the inputs held still, whatever the unknown ones are.
fn held_still(space: &Space, set: Set) -> Set {
    space.for_all(space.without_edges(space.cleared(set, role::TRIGGER)), role::UNKNOWN)
}

/// `is_excused` names moves whose cycles are meant.
pub fn find(runs: &Runs, is_excused: impl Fn(StateId, TransitionId) -> bool) -> Cycles {
    let mut edges = candidate_moves(runs);
    edges.retain(|edge| !is_excused(edge.from, edge.transition));
    let mut finder = Finder { runs, cycles: Cycles::default(), reported: FxHashSet::default() };
    for component in Component::split(edges, Set::ALL, runs.choices.space) {
        finder.search(component);
    }
    finder.cycles
}

/// The moves that can be part of a cycle. Every state on one has just been entered, unless it is
/// resumed: only then can time have passed in it, and only at the bottom can it have cues.
fn candidate_moves(runs: &Runs) -> Vec<Edge> {
    let (choices, machine, space) = (runs.choices, runs.choices.machine, runs.choices.space);
    let mut edges: Vec<Edge> = Vec::new();
    for from in machine.state_ids() {
        let pushes =
            machine[from].outgoing.iter().any(|&id| matches!(machine[id].movement, Move::Push(_)));
        let mut found: Vec<Edge> = Vec::new();
        for site in runs.sites_of(from).filter(|site| pushes || site.situation.phase == 0) {
            for branch in choices.table(site.situation).on_tick() {
                let movement = choices.movement(branch);
                let Some(transition) = branch.transition.filter(|_| movement != Move::Internal)
                else {
                    continue;
                };
                let taken = held_still(space, branch.taken);
                let taken = if matches!(movement, Move::Push(_)) {
                    taken
                } else {
                    space.cleared(taken, role::CUE)
                };
                let inputs = space
                    .exists(space.and(taken, space.without_edges(site.set)), role::VAR | role::CUE);
                if !inputs.is_empty() {
                    found.push(Edge { from, transition, movement, inputs });
                }
            }
        }
        found.sort_by_key(|edge| edge.transition);
        for same in found.chunk_by(|a, b| a.transition == b.transition) {
            edges.push(Edge { inputs: space.any(same.iter().map(|edge| edge.inputs)), ..same[0] });
        }
    }
    edges
}

struct Finder<'a> {
    runs: &'a Runs<'a>,
    cycles: Cycles,
    /// The places of the transitions that are part of a cycle already found.
    reported: FxHashSet<Span>,
}

impl Finder<'_> {
    /// The work to spend on what is only worth a try.
    fn allowance(&self, component: &Component) -> u64 {
        self.runs.choices.space.work() + 200_000 + 100 * component.edges.len() as u64
    }

    fn search(&mut self, component: Component) {
        let found_before = self.cycles.found.len();
        if self.short_cycles(&component) {
            return;
        }
        let deadline = self.allowance(&component);
        let unsettled = self.long_cycles(self.without(component, &FxHashSet::default()), deadline);
        // Once something here is reported, the search for more need not be complete: lint has
        // failed already, and will look again when that is fixed.
        if self.cycles.found.len() == found_before {
            unsettled.into_iter().for_each(|component| self.search_by_cases(component));
        }
    }

    /// Returns what the deadline left no time for.
    fn long_cycles(&mut self, mut pending: Vec<Component>, deadline: u64) -> Vec<Component> {
        let space = self.runs.choices.space;
        while let Some(component) = pending.pop() {
            if space.is_spent() || space.work() > deadline {
                pending.push(component);
                break;
            }
            let cleared = self.long_cycle(&component, deadline);
            pending.extend(self.without(component, &cleared));
        }
        pending
    }

    /// Stops at the first cycle.
    fn search_by_cases(&mut self, component: Component) {
        let (space, found_before) = (self.runs.choices.space, self.cycles.found.len());
        let states: Vec<StateId> = component.states().collect();
        let mut pending = component.narrowed(space);
        while let Some(component) = pending.pop().filter(|_| !space.is_spent()) {
            match component.cases(space) {
                Some(cases) => pending.extend(cases),
                None => _ = self.long_cycles(vec![component], u64::MAX),
            }
            if self.cycles.found.len() > found_before {
                return;
            }
        }
        if space.is_spent() {
            self.cycles.undecided.extend(states);
        }
    }

    /// Returns whether no longer cycle is left.
    fn short_cycles(&mut self, component: &Component) -> bool {
        const SHORT: usize = 4;
        let space = self.runs.choices.space;
        let mut starts: Vec<Start> =
            component.states().flat_map(|it| Start::all_in(self.runs, component, it)).collect();
        let mut deadline = u64::MAX;
        for length in 1..=SHORT {
            starts.retain(|start| {
                loop {
                    let walker =
                        Walker { runs: self.runs, component, reported: &self.reported, deadline };
                    match walker.walk(start, length, None) {
                        Outcome::Found(cycle) => self.report(cycle),
                        Outcome::Nothing => return false,
                        Outcome::Longer | Outcome::OutOfWork => return true,
                    }
                }
            });
            if length == 2 {
                deadline = self.allowance(component);
            }
        }
        starts.is_empty() && !space.is_broken()
    }

    /// Searches from one state after another, until a cycle is found or splitting the component
    /// anew is worth its cost. Returns the states that are on no cycle.
    fn long_cycle(&mut self, component: &Component, deadline: u64) -> FxHashSet<StateId> {
        let space = self.runs.choices.space;
        let mut cleared = FxHashSet::default();
        for state in component.states() {
            let distances = component.distances_to(state, space);
            for start in Start::all_in(self.runs, component, state) {
                let mut length = 2;
                loop {
                    length += (length / 4).max(1);
                    let walker =
                        Walker { runs: self.runs, component, reported: &self.reported, deadline };
                    match walker.walk(&start, length, Some(&distances)) {
                        Outcome::Found(cycle) => {
                            self.report(cycle);
                            return cleared;
                        }
                        Outcome::OutOfWork => return cleared,
                        Outcome::Nothing => break,
                        Outcome::Longer => {}
                    }
                }
            }
            cleared.insert(state);
            // With a stack, a cycle may pass through a state above the depth it was cleared at.
            if !component.has_stack() {
                return cleared;
            }
        }
        cleared
    }

    fn report(&mut self, cycle: Cycle) {
        let machine = self.runs.choices.machine;
        self.reported.extend(cycle.moves.iter().map(|&(_, id)| machine[id].span));
        self.cycles.found.push(cycle);
    }

    fn without(&self, component: Component, cleared: &FxHashSet<StateId>) -> Vec<Component> {
        let (machine, space) = (self.runs.choices.machine, self.runs.choices.space);
        let is_settled =
            !component.has_stack() || component.states().all(|it| cleared.contains(&it));
        let mut edges = component.edges;
        edges.retain(|edge| {
            !(is_settled && cleared.contains(&edge.from)
                || self.reported.contains(&machine[edge.transition].span))
        });
        Component::split(edges, component.given, space)
    }
}
