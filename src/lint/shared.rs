//! What one rule finds and others ask for.

use std::cell::OnceCell;

use super::Finding;
use crate::analysis::reach::Step;
use crate::analysis::system::Memo;
use crate::model::{StateId, TransitionId};

#[derive(Default)]
pub struct Shared {
    pub rivals: OnceCell<Vec<Pair>>,
    pub passed_over: OnceCell<Vec<PassedOver>>,
    pub stepped_over: OnceCell<Vec<Miss>>,
    pub stranded: OnceCell<Vec<Finding>>,
    /// By state: whether it is a leaf that no transition ever leaves.
    pub is_never_left: Memo<StateId, bool>,
}

/// Two transitions that nothing but order tells apart.
pub struct Duplicate {
    pub source: StateId,
    pub first: TransitionId,
    pub later: TransitionId,
}

/// Two transitions that do different things, and whose conditions can hold together.
pub struct Pair {
    pub first: TransitionId,
    pub later: TransitionId,
    /// None if both are from `"*"`.
    pub source: Option<StateId>,
    /// They answer the same input and read the same things, so one of them was meant to stop where
    /// the other starts.
    pub is_overlap: bool,
}

/// A `push` or `pop` that the stack forbids in some run.
pub struct PassedOver {
    pub transition: TransitionId,
    pub source: StateId,
    pub step: Step,
}

/// A finding of `stepped-over`.
pub struct Miss {
    pub finding: Finding,
    /// The states in which this explains that nothing moves any more.
    pub stuck_in: Vec<StateId>,
}
