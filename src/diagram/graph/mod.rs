//! What a picture of a machine shows, whatever its format: boxes, arrows and their text.
//!
//! All text here is printable, and each format only has to escape its own punctuation.

mod edges;
mod label;
mod marks;
mod nodes;
mod resume;
mod selection;
mod strands;
mod wrap;

use std::iter::successors;
use std::ops::Index;

pub use self::label::{PARALLEL, cause, visible};
pub use self::marks::{Mark, Marks};
use self::nodes::Nodes;
pub use self::selection::Selection;
use crate::model::ids::ids;
use crate::model::{Machine, Move, StateId, TransitionId};

ids!(NodeId);

/// A transition, from one of its sources. None is the source of a `"*"`.
pub type Arrow = (TransitionId, Option<StateId>);

/// The arrow that is followed when a transition is taken from a state.
pub fn arrow(machine: &Machine, id: TransitionId, from: StateId) -> Arrow {
    (id, (!machine[id].wildcard).then_some(from))
}

/// One for each source that a transition names.
fn arrows_of(machine: &Machine, id: TransitionId) -> impl Iterator<Item = Arrow> {
    let named = machine[id].from.iter().map(move |&source| (id, Some(source)));
    named.chain(machine[id].wildcard.then_some((id, None)))
}

/// What to draw of a machine.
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

pub struct Diagram {
    pub name: String,
    pub doc: Option<String>,
    /// A box comes before what it holds.
    pub nodes: Vec<Node>,
    /// No edge joins a box to itself, or to something that it holds.
    pub edges: Vec<Edge>,
    /// Where the machine starts, if that is drawn: a state, or a dot that points at a box.
    pub initial: Option<NodeId>,
}

/// The way that the arrows mostly point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Down,
    Right,
    Up,
    Left,
}

impl Direction {
    /// As both Graphviz and Mermaid spell it.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Down => "TB",
            Self::Right => "LR",
            Self::Up => "BT",
            Self::Left => "RL",
        }
    }
}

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
    fn of(movement: Move) -> Self {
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
pub struct Edge {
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

impl Diagram {
    pub fn new(view: View) -> Self {
        let mut nodes = Nodes::new(view);
        let strands = strands::of(view, &mut nodes);
        let (initial, starts) = nodes.add_starts();
        let mut nodes = nodes.finish();
        let mut edges = starts;
        edges.extend(edges::join(view, strands, &mut nodes));
        Self {
            name: visible(&view.machine.name).into_owned(),
            doc: view.machine.doc.as_deref().and_then(label::tooltip),
            nodes,
            edges,
            initial,
        }
    }

    pub fn node_ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId::new)
    }

    /// What no box holds.
    pub fn top_level(&self) -> Vec<NodeId> {
        self.node_ids().filter(|&id| self[id].parent.is_none()).collect()
    }

    /// `id`, the box that holds it, and so on outwards.
    pub fn lineage(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        lineage(&self.nodes, id)
    }

    pub fn is_region(&self, id: NodeId) -> bool {
        self[id].parent.is_some_and(|parent| self[parent].is_parallel)
    }

    /// Whether the machine, or the box that holds the node, starts there.
    pub fn is_start(&self, id: NodeId) -> bool {
        self.initial == Some(id)
            || matches!(self[id].role, Role::Start | Role::History | Role::Entry)
    }

    /// Whether it has the double ring of the initial state.
    pub fn has_ring(&self, id: NodeId) -> bool {
        self.initial == Some(id) && self[id].role != Role::Start
    }
}

fn lineage(nodes: &[Node], node: NodeId) -> impl Iterator<Item = NodeId> {
    successors(Some(node), |inner| nodes[inner.index()].parent)
}

impl Index<NodeId> for Diagram {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}
