//! A transition as an engine's Inspector shows it.

use crate::model::Span;

pub trait Inspector {
    /// The transition at `place`. Only its machine knows whether one is from every state.
    fn transition(&self, place: Span, is_wildcard: &dyn Fn(Span) -> bool) -> Option<Shown>;
}

pub struct Shown {
    pub span: Span,
    /// Where it leads, if that is no state: an Exit, or a sub-state machine.
    pub target: Option<String>,
    pub settings: Vec<Setting>,
}

/// The name and the value of a field. A list goes on under an empty name.
pub type Setting = (&'static str, String);
