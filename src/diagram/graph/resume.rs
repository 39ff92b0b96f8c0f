//! Where a `pop` leads. Conditions are ignored, so a single answer is certain.

use crate::model::{Machine, Move, StateId};

/// What can be suspended right below a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Below {
    Nothing,
    Only(StateId),
    Several,
}

impl Below {
    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, it) | (it, Self::Nothing) => it,
            _ if self == other => self,
            _ => Self::Several,
        }
    }
}

/// By state. An answer can only rise twice, so the time is linear in the machine's size.
pub fn states_below(machine: &Machine) -> Vec<Below> {
    let mut below = vec![Below::Nothing; machine.states.len()];
    if machine.transitions.iter().all(|transition| transition.movement != Move::Pop) {
        return below;
    }
    let mut pending: Vec<StateId> = machine.state_ids().collect();
    while let Some(state) = pending.pop() {
        for id in machine.outgoing(state) {
            let (target, found) = match machine[id].movement {
                Move::Push(target) => (target, Below::Only(state)),
                Move::To(target) => (target, below[state.index()]),
                Move::Pop | Move::Reset(_) | Move::Internal => continue,
            };
            let joined = below[target.index()].or(found);
            if std::mem::replace(&mut below[target.index()], joined) != joined {
                pending.push(target);
            }
        }
    }
    below
}
