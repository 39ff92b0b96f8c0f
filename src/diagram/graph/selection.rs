//! A part of a machine to draw.

use rustc_hash::FxHashSet;

use super::arrow::{Arrow, arrows_of};
use super::resume::Resumed;
use crate::model::{Machine, Move, StateId, TransitionId};

/// The ends of its arrows are drawn too, and the boxes around all that is drawn.
#[derive(Default)]
pub struct Selection {
    pub states: FxHashSet<StateId>,
    pub arrows: FxHashSet<Arrow>,
}

impl Selection {
    /// A state or a sub-state machine, what is in it, and every arrow that enters or leaves it.
    /// None if nothing has that name.
    pub fn around(machine: &Machine, name: &str) -> Option<Self> {
        let roots = roots(machine, name);
        let first = *roots.first()?;
        let states: FxHashSet<_> = roots.iter().flat_map(|&root| machine.subtree(root)).collect();
        let entrances: FxHashSet<_> = entrances(machine, first).collect();
        let resumed = Resumed::new(machine);
        let enters = |arrow: Arrow| {
            let target = match machine[arrow.0].movement {
                Move::Pop => resumed.by(&[arrow]),
                movement => movement.target(),
            };
            target.is_some_and(|state| states.contains(&state) || entrances.contains(&state))
        };
        let leaves = |(id, source): Arrow| match source {
            Some(source) if states.contains(&source) => true,
            Some(source) => machine.is_within(first, source) && is_open(machine, id, first),
            None => roots.iter().any(|&root| {
                let is_covered = machine.lineage(root).any(|it| machine.wildcard_covers(id, it));
                is_covered && is_open(machine, id, root)
            }),
        };
        let all = machine.transition_ids().flat_map(|id| arrows_of(machine, id));
        let arrows = all.filter(|&arrow| enters(arrow) || leaves(arrow)).collect();
        Some(Self { states, arrows })
    }

    pub(super) fn has_state(&self, state: StateId) -> bool {
        self.states.contains(&state)
    }

    pub(super) fn has_arrow(&self, arrow: Arrow) -> bool {
        self.arrows.contains(&arrow)
    }
}

/// The state of that name, or else those of the sub-state machine with that path.
fn roots(machine: &Machine, name: &str) -> Vec<StateId> {
    if let Some(state) = machine.state_named(name) {
        return vec![state];
    }
    let paths = |state: StateId| {
        let groups = &machine[state].groups;
        (1..=groups.len()).map(|depth| groups[..depth].join("/"))
    };
    machine.state_ids().filter(|&state| paths(state).any(|path| path == name)).collect()
}

/// The ancestors that may lead on to `state` when they are entered.
fn entrances(machine: &Machine, state: StateId) -> impl Iterator<Item = StateId> {
    machine.lineage(state).map_while(|child| {
        let parent = machine[child].parent?;
        let outer = &machine[parent];
        (outer.parallel || outer.history || outer.initial == Some(child)).then_some(parent)
    })
}

/// Whether an `except` lets the transition be taken while `state` is active.
fn is_open(machine: &Machine, id: TransitionId, state: StateId) -> bool {
    machine[id].closed_in.iter().all(|&closed| !machine.is_within(state, closed))
}
