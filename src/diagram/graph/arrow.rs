//! A transition as it is drawn: once for each of its sources.

use crate::model::{Machine, StateId, TransitionId};

/// A transition, from one of its sources. None is the source of a `"*"`.
pub type Arrow = (TransitionId, Option<StateId>);

/// The arrow that is followed when a transition is taken from a state.
pub fn arrow(machine: &Machine, id: TransitionId, from: StateId) -> Arrow {
    (id, (!machine[id].wildcard).then_some(from))
}

/// One for each source that a transition names.
pub fn arrows_of(machine: &Machine, id: TransitionId) -> impl Iterator<Item = Arrow> {
    let named = machine[id].from.iter().map(move |&source| (id, Some(source)));
    named.chain(machine[id].wildcard.then_some((id, None)))
}
