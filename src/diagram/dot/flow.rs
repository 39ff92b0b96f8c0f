//! Tells Graphviz what comes before what.
//!
//! Graphviz has no edges between boxes. It draws one between two nodes in them and cuts off what
//! is inside, but leaves the label where it was. So that a label stays on what is left, such boxes
//! stand one after the other, and their edges run between unseen points on the sides that face
//! each other. Graphviz keeps that order only if no edge on their level is written against it.

use std::collections::{BTreeMap, BTreeSet};

use crate::diagram::graph::{Connector, Diagram, NodeId};
use crate::diagram::layout::{Link, ranks};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Front,
    Back,
}

/// What an edge of the DOT file names.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Anchor {
    Node(NodeId),
    /// An unseen point on a side of a box, by its number there.
    Port(NodeId, Side, usize),
}

/// An edge as it is written.
pub struct Course {
    pub tail: Anchor,
    pub head: Anchor,
    /// It points from its head to its tail.
    pub is_reversed: bool,
}

#[derive(Default)]
pub struct Flow {
    /// By edge.
    pub courses: Vec<Course>,
    /// Unseen edges, which keep the order where no edge does.
    pub spacers: Vec<(Anchor, Anchor)>,
    /// How many each side has.
    ports: BTreeMap<(NodeId, Side), usize>,
}

impl Flow {
    pub fn new(diagram: &Diagram) -> Self {
        let meets_box =
            |edge: &&Connector| diagram[edge.from].is_box() || diagram[edge.to].is_box();
        let level = |edge: &Connector| diagram[siblings(diagram, edge)[0]].parent;
        let ordered: BTreeSet<_> = diagram.edges.iter().filter(meets_box).map(level).collect();
        let ranks = if ordered.is_empty() { Vec::new() } else { ranks_among_siblings(diagram) };

        let mut flow = Self::default();
        // The siblings that have to stand apart, and those that an edge of their own keeps so.
        let (mut apart, mut joined) = (BTreeSet::new(), BTreeSet::new());
        for edge in &diagram.edges {
            let (mut ends, mut pair) = ([edge.from, edge.to], siblings(diagram, edge));
            let is_ordered = ordered.contains(&diagram[pair[0]].parent);
            let is_reversed = is_ordered && ranks[pair[0].index()] > ranks[pair[1].index()];
            if is_reversed {
                ends.reverse();
                pair.reverse();
            }
            if meets_box(&edge) {
                apart.insert(pair);
                joined.extend((ends == pair).then_some(pair));
            }
            let tail = flow.new_port(diagram, ends[0], Side::Back);
            let head = flow.new_port(diagram, ends[1], Side::Front);
            flow.courses.push(Course { tail, head, is_reversed });
        }
        for &[earlier, later] in apart.difference(&joined) {
            let tail = flow.any_port(diagram, earlier, Side::Back);
            let head = flow.any_port(diagram, later, Side::Front);
            flow.spacers.push((tail, head));
        }
        flow.keep_ports_outermost(diagram);
        flow
    }

    pub fn ports(&self, node: NodeId, side: Side) -> impl Iterator<Item = Anchor> + use<> {
        let count = self.ports.get(&(node, side)).copied().unwrap_or(0);
        (0..count).map(move |number| Anchor::Port(node, side, number))
    }

    /// Graphviz puts a port before or after the nodes beside it, but not the boxes.
    fn keep_ports_outermost(&mut self, diagram: &Diagram) {
        for node in diagram.node_ids().filter(|&node| diagram[node].is_box()) {
            let Some(parent) = diagram[node].parent else { continue };
            for side in [Side::Front, Side::Back] {
                let Some(outer) = self.ports(parent, side).next() else { continue };
                let inner = self.any_port(diagram, node, side);
                self.spacers.push(if side == Side::Front {
                    (outer, inner)
                } else {
                    (inner, outer)
                });
            }
        }
    }

    /// Each edge gets its own, so that their heads do not hide each other.
    fn new_port(&mut self, diagram: &Diagram, node: NodeId, side: Side) -> Anchor {
        if !diagram[node].is_box() {
            return Anchor::Node(node);
        }
        let count = self.ports.entry((node, side)).or_default();
        *count += 1;
        Anchor::Port(node, side, *count - 1)
    }

    fn any_port(&mut self, diagram: &Diagram, node: NodeId, side: Side) -> Anchor {
        self.ports(node, side).next().unwrap_or_else(|| self.new_port(diagram, node, side))
    }
}

/// The two nodes of one box that are, or hold, the ends of an edge.
fn siblings(diagram: &Diagram, edge: &Connector) -> [NodeId; 2] {
    let pair = diagram.lineage(edge.from).find_map(|from| {
        let to = diagram.lineage(edge.to).find(|&to| diagram[to].parent == diagram[from].parent)?;
        Some([from, to])
    });
    pair.unwrap_or([edge.from, edge.to])
}

/// By node. No link joins two levels, so all can be ranked at once.
fn ranks_among_siblings(diagram: &Diagram) -> Vec<usize> {
    let link = |edge: &Connector| {
        let [from, to] = siblings(diagram, edge);
        Link::new(from.index(), to.index())
    };
    let links: Vec<Link> = diagram.edges.iter().map(link).collect();
    let outermost = diagram.initial.and_then(|node| diagram.lineage(node).last());
    let starts = diagram.node_ids().filter(|&node| diagram.is_start(node));
    let firsts: Vec<usize> = starts.chain(outermost).map(NodeId::index).collect();
    ranks(diagram.nodes.len(), &links, &firsts)
}
