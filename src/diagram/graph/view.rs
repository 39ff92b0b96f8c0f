//! What to draw of a machine.

use super::marks::Marks;
use super::selection::Selection;
use crate::model::{Machine, StateId};

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub machine: &'a Machine,
    /// Shows what each state does, plays and holds.
    pub details: bool,
    pub actions: bool,
    pub marks: &'a Marks,
    /// None for the whole machine.
    pub selection: Option<&'a Selection>,
    /// Parents that are drawn without what they hold.
    pub folded: &'a [StateId],
}

impl View<'_> {
    /// The state itself, or the folded one that stands for it.
    pub fn shown_for(self, state: StateId) -> StateId {
        self.machine.lineage(state).filter(|it| self.folded.contains(it)).last().unwrap_or(state)
    }
}
