//! Depth-first search for a cycle from one start. The states are concrete. The inputs, and the
//! vars and cues at the start, are a set that each move narrows.

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::Component;
use super::{Cycle, held_still};
use crate::analysis::choices::{Branch, Ticks};
use crate::analysis::logic::{Set, Update, role};
use crate::analysis::runs::{PieceId, Runs};
use crate::model::{Move, Span, StateId, TransitionId};

/// The point of a cycle at which its stack is lowest. The state there has either just been
/// entered, or is never left and has outlasted every `after`.
pub struct Start {
    state: StateId,
    depth: usize,
    time: Ticks,
    set: Set,
    pieces: Vec<PieceId>,
}

impl Start {
    pub fn all_in(runs: &Runs, component: &Component, state: StateId) -> Vec<Self> {
        let space = runs.choices.space;
        let pushes =
            component.edges_from(state).iter().any(|it| matches!(it.movement, Move::Push(_)));
        let last = Some(runs.choices.last_time(state)).filter(|&last| pushes && last > 0);
        let mut starts: Vec<Self> = Vec::new();
        for &id in runs.sites_of(state).flat_map(|site| &site.pieces) {
            let (piece, depth) = (runs.piece(id), runs.depth(id));
            space.charge(1);
            for time in [0].into_iter().chain(last).filter(|time| piece.times.contains(time)) {
                let place = starts.iter().position(|it| (it.depth, it.time) == (depth, time));
                let place = place.unwrap_or_else(|| {
                    starts.push(Self { state, depth, time, set: Set::NONE, pieces: Vec::new() });
                    starts.len() - 1
                });
                starts[place].set = space.or(starts[place].set, space.without_edges(piece.set));
                starts[place].pieces.push(id);
            }
        }
        starts
    }
}

pub enum Outcome {
    Found(Cycle),
    Nothing,
    /// None within the length given, but perhaps a longer one.
    Longer,
    OutOfWork,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Position {
    /// Above the stack of the start, each with its time.
    suspended: Vec<(StateId, Ticks)>,
    state: StateId,
    time: Ticks,
    /// The lowest state is still the visit that the walk started in, with its cues.
    is_first_visit: bool,
    /// Since the start.
    update: Update,
}

struct Stop {
    position: Position,
    set: Set,
    /// The move that led here.
    arrival: Option<(StateId, TransitionId)>,
    /// Branches not yet tried, the first last.
    untried: Vec<(Branch, Set)>,
}

pub struct Walker<'a> {
    pub runs: &'a Runs<'a>,
    pub component: &'a Component,
    pub reported: &'a FxHashSet<Span>,
    pub deadline: u64,
}

impl Walker<'_> {
    pub fn walk(
        &self,
        start: &Start,
        length: usize,
        distances: Option<&FxHashMap<StateId, usize>>,
    ) -> Outcome {
        let space = self.runs.choices.space;
        let Start { state, time, .. } = *start;
        let first = Position {
            suspended: Vec::new(),
            state,
            time,
            is_first_visit: true,
            update: Update::default(),
        };
        let mut path =
            vec![self.stop(start, first, space.and(start.set, self.component.given), None)];
        let mut on_path = FxHashSet::default();
        let mut outcome = Outcome::Nothing;
        while let Some(stop) = path.last_mut() {
            if space.is_spent() || space.work() > self.deadline {
                return Outcome::OutOfWork;
            }
            let Some((branch, inputs)) = stop.untried.pop() else {
                on_path.remove(&stop.position);
                path.pop();
                continue;
            };
            let set = self.narrow(stop, &branch, inputs);
            let next = Some(&branch)
                .filter(|_| !set.is_empty())
                .and_then(|it| self.advance(start, &stop.position, it));
            let Some(next) = next else { continue };
            let arrival = branch.transition.map(|id| (stop.position.state, id));
            if let Some((piece, set)) = self.closes(start, &next, set) {
                let moves = path.iter().filter_map(|stop| stop.arrival).chain(arrival).collect();
                return Outcome::Found(Cycle { piece, time, set, moves });
            }
            let distance =
                distances.map_or(Some(1), |all| all.get(&next.state).map(|&it| it.max(1)));
            match distance {
                // A walk that meets itself is on a cycle of some other start.
                _ if on_path.contains(&next) => {}
                Some(distance) if path.len() + distance > length => outcome = Outcome::Longer,
                Some(_) => {
                    on_path.insert(next.clone());
                    path.push(self.stop(start, next, set, arrival));
                }
                None => {}
            }
        }
        outcome
    }

    fn stop(
        &self,
        start: &Start,
        position: Position,
        set: Set,
        arrival: Option<(StateId, TransitionId)>,
    ) -> Stop {
        let choices = self.runs.choices;
        let depth = start.depth + position.suspended.len();
        let table = choices.table(choices.situation(position.state, depth, position.time));
        let edges = self.component.edges_from(position.state);
        choices.space.charge(16 + edges.len() as u64);
        let open = table.on_tick().filter_map(|&branch| {
            let place =
                edges.binary_search_by_key(&branch.transition?, |edge| edge.transition).ok()?;
            let is_new = !self.reported.contains(&choices.machine[edges[place].transition].span);
            is_new.then_some((branch, edges[place].inputs))
        });
        let mut untried: Vec<_> = open.collect();
        untried.reverse();
        Stop { position, set, arrival, untried }
    }

    /// The part of a stop's set with which `branch` is taken.
    fn narrow(&self, stop: &Stop, branch: &Branch, inputs: Set) -> Set {
        let (space, position) = (self.runs.choices.space, &stop.position);
        let set = space.and(stop.set, inputs);
        if set.is_empty() {
            return set;
        }
        let mut taken = held_still(space, branch.taken);
        if !(position.is_first_visit && position.suspended.is_empty()) {
            taken = space.cleared(taken, role::CUE);
        }
        space.and(set, space.preimage(taken, &position.update))
    }

    /// None if the move would go below the stack of the start.
    fn advance(&self, start: &Start, from: &Position, branch: &Branch) -> Option<Position> {
        let choices = self.runs.choices;
        let mut next = from.clone();
        let mut unwinding = Update::default();
        let movement = choices.movement(branch);
        match movement {
            Move::Push(_) => next
                .suspended
                .push((from.state, (from.time + 1).min(choices.last_time(from.state)))),
            Move::Pop => (next.state, next.time) = next.suspended.pop()?,
            Move::Reset(_) if start.depth > 0 => return None,
            Move::Reset(_) => {
                for (state, _) in next.suspended.drain(..) {
                    unwinding = choices.exit_all(state, &unwinding);
                }
            }
            Move::To(_) | Move::Internal => {}
        }
        if let Some(target) = movement.target() {
            (next.state, next.time) = (target, 0);
            next.is_first_visit &= !next.suspended.is_empty();
        }
        next.update =
            next.update.then(&choices.update_of(from.state, branch, &unwinding), choices.space);
        Some(next)
    }

    /// A piece of the start, and the part of `set` in it with which `position` is the start again.
    fn closes(&self, start: &Start, position: &Position, set: Set) -> Option<(PieceId, Set)> {
        let space = self.runs.choices.space;
        if !position.suspended.is_empty()
            || (position.state, position.time) != (start.state, start.time)
        {
            return None;
        }
        let set = space.and(set, space.fixed_by(&position.update));
        let set = if position.is_first_visit { set } else { space.with_none_of(set, role::CUE) };
        let set = Some(space.and(set, space.steady_buttons())).filter(|set| !set.is_empty())?;
        let piece = start.pieces.iter().find(|&&id| space.meets(self.runs.piece(id).set, set))?;
        Some((*piece, set))
    }
}
