//! The way that a run has gone.

use crate::model::StateId;

/// The leaves that were made active, in order. A very long path keeps only its start.
#[derive(Clone, Debug, Default)]
pub struct Path {
    pub states: Vec<StateId>,
    pub length: u64,
    pub last: Option<StateId>,
}

impl Path {
    const KEPT: usize = 1_000_000;

    pub(super) fn push(&mut self, state: StateId) {
        self.length += 1;
        self.last = Some(state);
        if self.states.len() < Self::KEPT {
            self.states.push(state);
        }
    }
}
