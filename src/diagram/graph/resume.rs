//! Where a `pop` leads. Conditions are ignored, so a single answer is certain.

use super::arrow::Arrow;
use crate::model::{Machine, Move, StateId};

/// What can be suspended right below a state: the source of the `push`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Below {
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

pub struct Resumed {
    /// By state. Empty if nothing pops.
    below: Vec<Below>,
}

impl Resumed {
    /// An answer can only rise twice, so the time is linear in the machine's size.
    pub fn new(machine: &Machine) -> Self {
        if machine.transitions.iter().all(|transition| transition.movement != Move::Pop) {
            return Self { below: Vec::new() };
        }
        let top = |state: StateId| machine.lineage(state).last().unwrap_or(state);
        let mut below = vec![Below::Nothing; machine.states.len()];
        let mut pending: Vec<StateId> = machine.top_level_states().collect();
        while let Some(outer) = pending.pop() {
            for state in machine.subtree(outer) {
                for id in machine.outgoing(state) {
                    let (target, found) = match machine[id].movement {
                        Move::Push(target) => (target, Below::Only(state)),
                        Move::To(target) => (top(target), below[outer.index()]),
                        Move::Pop | Move::Reset(_) | Move::Internal => continue,
                    };
                    let joined = below[target.index()].or(found);
                    if std::mem::replace(&mut below[target.index()], joined) != joined {
                        pending.push(target);
                    }
                }
            }
        }
        Self { below: machine.state_ids().map(|state| below[top(state).index()]).collect() }
    }

    /// The one state that all these arrows of a `pop` resume, if there is one.
    pub fn by(&self, arrows: &[Arrow]) -> Option<StateId> {
        let below =
            |&(_, source): &Arrow| source.map_or(Below::Several, |it| self.below[it.index()]);
        match arrows.iter().map(below).fold(Below::Nothing, Below::or) {
            Below::Only(state) => Some(state),
            Below::Nothing | Below::Several => None,
        }
    }
}
