//! What a picture of a machine shows, whatever its format: boxes, arrows and their text.
//!
//! All text here is printable, and each format only has to escape its own punctuation.

mod arrow;
mod edges;
mod label;
mod marks;
mod nodes;
mod parts;
mod resume;
mod selection;
mod strands;
mod view;
mod wrap;

use std::ops::Index;

pub use self::arrow::{Arrow, arrow};
pub use self::label::{PARALLEL, cause, visible};
pub use self::marks::{Mark, Marks};
use self::nodes::Nodes;
use self::parts::lineage;
pub use self::parts::{Caption, Connector, Node, NodeId, Role, Stroke, lines_of};
pub use self::selection::Selection;
pub use self::view::View;

pub struct Diagram {
    pub name: String,
    pub doc: Option<String>,
    /// A box comes before what it holds.
    pub nodes: Vec<Node>,
    /// No edge joins a box to itself, or to something that it holds.
    pub edges: Vec<Connector>,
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

impl Index<NodeId> for Diagram {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}
