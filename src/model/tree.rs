//! How the states of a machine lie within each other, and which transitions leave them.

use std::iter::successors;

use super::AnimationId;
use super::{Field, Machine, StateId, TransitionId};

impl Machine {
    pub fn top_level_states(&self) -> impl Iterator<Item = StateId> + Clone {
        let next =
            |state: &StateId| Some(StateId::new(state.index() + self[*state].descendants + 1));
        let is_state = |state: &StateId| state.index() < self.states.len();
        successors(Some(StateId::new(0)).filter(is_state), move |state| {
            next(state).filter(is_state)
        })
    }

    /// `state`, its parent, and so on up to the top.
    pub fn lineage(&self, state: StateId) -> impl Iterator<Item = StateId> + Clone {
        successors(Some(state), |&state| self[state].parent)
    }

    /// `state` and all that lies below it, in the order of the file.
    pub fn subtree(
        &self,
        state: StateId,
    ) -> impl DoubleEndedIterator<Item = StateId> + Clone + use<> {
        (state.index()..=state.index() + self[state].descendants).map(StateId::new)
    }

    /// Whether `inner` is `outer` or lies below it.
    pub fn is_within(&self, inner: StateId, outer: StateId) -> bool {
        inner >= outer && inner.index() <= outer.index() + self[outer].descendants
    }

    /// Whether it is a child of a parallel state.
    pub fn is_region(&self, state: StateId) -> bool {
        self[state].parent.is_some_and(|parent| self[parent].parallel)
    }

    /// Whether the two can be active at once.
    pub fn can_coexist(&self, one: StateId, other: StateId) -> bool {
        let Some(shared) = self.lineage(one).find(|&outer| self.is_within(other, outer)) else {
            return false;
        };
        shared == one || shared == other || self[shared].parallel
    }

    /// Whether the two are in different regions of one parallel state.
    pub fn lie_side_by_side(&self, one: StateId, other: StateId) -> bool {
        self.can_coexist(one, other) && !self.is_within(one, other) && !self.is_within(other, one)
    }

    /// The animation of `state`, or else that of its nearest ancestor with one.
    pub fn inherited_animation(&self, state: StateId) -> Option<AnimationId> {
        self.lineage(state).find_map(|outer| self[outer].plays)
    }

    /// An ancestor of `state` that needs data, and what it needs. No travel can pass that.
    pub fn need_above(&self, state: StateId) -> Option<(StateId, &Field)> {
        self.lineage(state).skip(1).find_map(|outer| {
            let needed = self[outer].fields.iter().find(|field| field.default.is_none())?;
            Some((outer, needed))
        })
    }

    /// Whether `"*"` stands for `state` in the transition.
    pub fn wildcard_covers(&self, id: TransitionId, state: StateId) -> bool {
        self[state].parent.is_none()
            && !self[state].is_final
            && self[id].closed_in.binary_search(&state).is_err()
    }

    /// The states that a transition is from, with `"*"` written out.
    pub fn sources(&self, id: TransitionId) -> impl Iterator<Item = StateId> + Clone {
        let candidates = self[id].wildcard.then(|| self.top_level_states()).into_iter().flatten();
        let covered = candidates.filter(move |&state| self.wildcard_covers(id, state));
        self[id].from.iter().copied().chain(covered)
    }

    /// The transitions that have `state` as a source, `"*"` included, in order.
    pub fn outgoing(&self, state: StateId) -> Vec<TransitionId> {
        let mut outgoing = self[state].transitions.clone();
        outgoing.extend(self.wildcards.iter().filter(|&&id| self.wildcard_covers(id, state)));
        outgoing.sort_unstable();
        outgoing
    }
}
