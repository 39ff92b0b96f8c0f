//! What `for`, `lasts` and `history` come to. Nothing that runs, proves or prints a program has to
//! know those keys: there are only clocks and bookmarks.

use std::borrow::Cow;

use super::layout::{Layout, SlotId};
use crate::model::ids::ids;
use crate::model::{Amount, Condition, Kind, Machine, StateId, TransitionId, VariableId};

ids!(ClockId, BookmarkId);

/// A time that starts at zero, and grows on each tick on which it runs.
pub struct Clock<'m> {
    pub owner: Owner,
    /// All that is ever asked of it is whether it has reached this, and is above zero.
    pub limit: Amount,
    /// It runs only while one of these is active, if there are any.
    pub states: Vec<StateId>,
    /// And only while this holds.
    pub condition: Cow<'m, Condition>,
    /// It is zero after a tick on which it does not run. Otherwise it just stands still.
    pub restarts: bool,
    /// It is zero once the state in this slot is exited or suspended.
    pub slot: Option<SlotId>,
}

/// What a clock's reaching its limit is for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    /// It clears this signal at the end of the tick. Setting or clearing that makes it zero.
    Signal(VariableId),
    /// It lets this edge be taken from the clock's slot.
    Edge(TransitionId),
    /// It breaks the entry of `never` at this place. No step depends on such a clock.
    Claim(usize),
}

/// One of the children of a state: the one that was active when that last exited.
pub struct Bookmark {
    pub parent: StateId,
    pub initial: StateId,
}

/// In the order of their owners.
pub(super) fn clocks<'m>(machine: &'m Machine, layout: &Layout) -> Vec<Clock<'m>> {
    let mut clocks = Vec::new();
    for id in machine.variable_ids().filter(|&id| machine[id].kind == Kind::Trigger) {
        clocks.extend(machine[id].lasts.map(|limit| Clock {
            owner: Owner::Signal(id),
            limit,
            states: Vec::from_iter(machine[id].within),
            condition: Cow::Owned(Condition::Flag(id)),
            restarts: false,
            slot: None,
        }));
    }
    for id in machine.transition_ids().filter(|&id| machine[id].leads()) {
        let Some(limit) = machine[id].held_for else { continue };
        for (slot, states) in sources_by_slot(machine, id, layout) {
            clocks.push(Clock {
                owner: Owner::Edge(id),
                limit,
                states,
                condition: Cow::Borrowed(&machine[id].guard.condition),
                restarts: true,
                slot: Some(slot),
            });
        }
    }
    for (place, clause) in machine.never.iter().enumerate() {
        clocks.extend(clause.held_for.map(|limit| Clock {
            owner: Owner::Claim(place),
            limit,
            states: Vec::new(),
            condition: Cow::Borrowed(&clause.condition),
            restarts: true,
            slot: None,
        }));
    }
    clocks
}

/// Sources that share a slot are never active at once, so they share what an edge remembers.
pub(super) fn sources_by_slot(
    machine: &Machine,
    edge: TransitionId,
    layout: &Layout,
) -> Vec<(SlotId, Vec<StateId>)> {
    let mut sources: Vec<StateId> = machine.sources(edge).collect();
    sources.sort_by_key(|&source| layout.slot_of(source));
    let sharing = sources.chunk_by(|&a, &b| layout.slot_of(a) == layout.slot_of(b));
    sharing.map(|states| (layout.slot_of(states[0]), states.to_vec())).collect()
}

/// In the order of their parents.
pub(super) fn bookmarks(machine: &Machine) -> Vec<Bookmark> {
    let parents = machine.state_ids().filter(|&state| machine[state].history);
    parents
        .filter_map(|parent| Some(Bookmark { parent, initial: machine[parent].initial? }))
        .collect()
}

impl Clock<'_> {
    pub fn signal(&self) -> Option<VariableId> {
        if let Owner::Signal(signal) = self.owner { Some(signal) } else { None }
    }

    pub fn is_of_a_claim(&self) -> bool {
        matches!(self.owner, Owner::Claim(_))
    }
}
