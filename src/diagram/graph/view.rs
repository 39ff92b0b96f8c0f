//! What to draw of a machine.

use super::marks::Marks;
use super::selection::Selection;
use crate::model::Machine;

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub machine: &'a Machine,
    /// Shows what each state does, plays and holds.
    pub details: bool,
    pub actions: bool,
    pub marks: &'a Marks,
    /// None for the whole machine.
    pub selection: Option<&'a Selection>,
}
