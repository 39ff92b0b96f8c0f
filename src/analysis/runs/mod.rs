//! Everything that any run of a machine can reach: a breadth-first search over sets.
//!
//! The state, the time in it and the stack are explicit. What else the machine remembers (vars,
//! cues, last tick's buttons) is a set, and inputs are quantified away at each step. Triggers need
//! no tracking: none can be negated, so a run loses nothing by setting each just when it is used.
//!
//! Stacks are not listed either. As in interprocedural analysis (Reps, Horwitz and Sagiv 1995),
//! what happens above a suspended state is searched once for each way of getting there, a
//! *context*, and each pop returns to all that called it.

mod plan;
mod search;
mod step;
mod timeline;

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

pub use self::plan::{Act, Planned};
pub use self::step::{Landing, Step};
use self::timeline::Timeline;
use super::choices::{Choices, Situation, Ticks};
use super::logic::{Set, Update};
use crate::model::{StateId, TransitionId};

pub type PieceId = usize;
type ContextId = usize;
type CallId = usize;
type Times = RangeInclusive<Ticks>;

/// The context of the empty stack.
const ROOT: ContextId = 0;

/// Memories that are all reached, at each of some times within one phase.
pub struct Piece {
    pub situation: Situation,
    pub times: Times,
    pub set: Set,
    context: ContextId,
    /// Parts of `set`, each with how it was first reached.
    origins: Vec<(Set, Origin)>,
}

#[derive(Clone, Copy)]
enum Origin {
    Start,
    /// By the branch at this place in the piece's table.
    Step(PieceId, usize),
    /// By ticks that change nothing.
    Wait(PieceId),
    /// By one of the calls of its context.
    Push,
    /// By a pop, from that piece and branch, that returns to the call.
    Return(PieceId, usize, CallId),
    Travel,
}

#[derive(Default)]
struct Context {
    depth: usize,
    /// What the `exit` actions of the suspended states do, from the top down.
    unwinding: Update,
    calls: Vec<CallId>,
    /// Each pop with the memories it was the first to return.
    returns: Vec<(PieceId, usize, Set)>,
    returned: Set,
}

/// A suspended state. All of its times and cues go with all that its callee is entered with.
struct Call {
    context: ContextId,
    state: StateId,
    times: Times,
    cues: Set,
    /// The piece and branch of the push. None if it was made before the search began.
    push: Option<(PieceId, usize)>,
}

/// All that is reached in one situation.
pub struct Site {
    pub situation: Situation,
    pub set: Set,
    /// Nearest to the start first.
    pub pieces: Vec<PieceId>,
}

pub struct Runs<'a> {
    pub choices: &'a Choices<'a>,
    pieces: Vec<Piece>,
    /// Those before this place have been stepped from.
    explored: usize,
    /// Pieces not yet stepped from, which later arrivals can still join.
    waiting: FxHashMap<(ContextId, StateId, Times), PieceId>,
    seen: FxHashMap<(ContextId, StateId), Timeline>,
    contexts: Vec<Context>,
    context_ids: FxHashMap<(usize, Update, StateId, Set), ContextId>,
    calls: Vec<Call>,
    sites: Vec<Site>,
    sites_by_state: FxHashMap<StateId, Vec<usize>>,
    site_ids: FxHashMap<Situation, usize>,
    travel: search::Travel,
}

impl Runs<'_> {
    pub fn piece(&self, id: PieceId) -> &Piece {
        &self.pieces[id]
    }

    /// The pieces explored so far, nearest to the start first.
    pub fn piece_ids(&self) -> std::ops::Range<PieceId> {
        0..self.explored
    }

    pub fn depth(&self, id: PieceId) -> usize {
        self.contexts[self.pieces[id].context].depth
    }

    /// Nearest to the start first.
    pub fn sites(&self) -> &[Site] {
        &self.sites
    }

    pub fn sites_of(&self, state: StateId) -> impl Iterator<Item = &Site> {
        self.sites_by_state.get(&state).into_iter().flatten().map(|&place| &self.sites[place])
    }

    pub fn reaches(&self, state: StateId) -> bool {
        self.sites_by_state.contains_key(&state)
    }

    /// Whether a run reaches `state` without a jump that only an engine's scripts could make.
    pub fn reaches_unscripted(&self, state: StateId) -> bool {
        let first = self.sites_of(state).next().and_then(|site| site.pieces.first());
        first.is_some_and(|&piece| {
            self.travel.first_scripted.is_none_or(|scripted| piece < scripted)
        })
    }

    /// The transitions that some run takes at a site, in the order of its table.
    pub fn taken_at(&self, site: &Site) -> Vec<TransitionId> {
        let table = self.choices.table(site.situation);
        let taken = table.branches.iter().filter(|it| self.choices.space.meets(site.set, it.taken));
        taken.filter_map(|branch| branch.transition).collect()
    }

    /// By transition: whether some run takes it.
    pub fn live_transitions(&self) -> Vec<bool> {
        let mut live = vec![false; self.choices.machine.transitions.len()];
        for id in self.sites.iter().flat_map(|site| self.taken_at(site)) {
            live[id.index()] = true;
        }
        live
    }
}
