//! The nodes and edges of a diagram.

use std::iter::successors;

use super::arrow::Arrow;
use super::marks::Mark;
use crate::model::ids::ids;
use crate::model::{Move, StateId};

ids!(NodeId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    State(StateId),
    /// One of Unity's sub-state machines.
    Group,
    /// The source of `"*"` transitions, or of those from a parent to a state within it.
    Any,
    /// The target of a `pop` that does not always resume the same state.
    Previous,
    /// Unity's nodes of these names.
    Entry,
    Exit,
    /// Points at the initial child of its box.
    Start,
    /// Stands for `Start` in a box that remembers its child.
    History,
    /// Gathers the sources of a transition.
    Junction,
}

impl Role {
    pub fn state(self) -> Option<StateId> {
        match self {
            Self::State(id) => Some(id),
            _ => None,
        }
    }
}

pub struct Node {
    pub role: Role,
    pub parent: Option<NodeId>,
    pub children: Vec<NodeId>,
    /// The lines of its name.
    pub title: Vec<String>,
    /// Smaller lines below the name.
    pub notes: Vec<String>,
    /// Its internal transitions, which go below the notes.
    pub internals: Vec<Caption>,
    pub doc: Option<String>,
    pub is_final: bool,
    /// Its children are regions.
    pub is_parallel: bool,
    pub mark: Option<Mark>,
}

impl Node {
    pub fn is_box(&self) -> bool {
        !self.children.is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stroke {
    Move,
    Push,
    Pop,
    Reset,
    Travel,
    /// From a source to its junction.
    Feeder,
}

impl Stroke {
    pub fn of(movement: Move) -> Self {
        match movement {
            Move::To(_) | Move::Internal => Self::Move,
            Move::Push(_) => Self::Push,
            Move::Pop => Self::Pop,
            Move::Reset(_) => Self::Reset,
        }
    }

    /// The word that tells it from a plain move.
    pub fn keyword(self) -> Option<&'static str> {
        match self {
            Self::Move | Self::Feeder => None,
            Self::Push => Some("push"),
            Self::Pop => Some("pop"),
            Self::Reset => Some("reset"),
            Self::Travel => Some("travel"),
        }
    }
}

/// One line, for all the transitions that have the same ends, stroke and mark.
pub struct Connector {
    pub from: NodeId,
    pub to: NodeId,
    pub stroke: Stroke,
    pub mark: Option<Mark>,
    pub captions: Vec<Caption>,
    pub doc: Option<String>,
}

/// The words for one transition, or for a stretch that several share.
pub struct Caption {
    /// Empty if it is left unsaid.
    pub lines: Vec<String>,
    pub arrows: Vec<Arrow>,
    pub mark: Option<Mark>,
}

pub fn lines_of(captions: &[Caption]) -> impl Iterator<Item = &String> + Clone {
    captions.iter().flat_map(|caption| &caption.lines)
}

pub fn lineage(nodes: &[Node], node: NodeId) -> impl Iterator<Item = NodeId> {
    successors(Some(node), |inner| nodes[inner.index()].parent)
}
