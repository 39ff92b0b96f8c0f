//! The graph of the moves that a cycle could be made of.

use std::collections::BTreeSet;

use petgraph::algo::{dijkstra, kosaraju_scc};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::Reversed;
use rustc_hash::FxHashMap;

use crate::analysis::logic::{Bits, Set, Space};
use crate::model::{Move, StateId, TransitionId};

#[derive(Clone, Copy)]
pub struct Edge {
    pub from: StateId,
    pub transition: TransitionId,
    pub movement: Move,
    /// The inputs with which it may be on a cycle.
    pub inputs: Set,
}

/// Every pop leads to the node of no state, and that leads to every state that pushes.
struct Graph {
    graph: DiGraph<(), ()>,
    nodes: FxHashMap<Option<StateId>, NodeIndex>,
    /// By edge.
    ends: Vec<(NodeIndex, NodeIndex)>,
}

impl Graph {
    fn of(edges: &[Edge], space: &Space) -> Self {
        space.charge(4 * edges.len() as u64);
        let mut graph = DiGraph::new();
        let mut nodes = FxHashMap::default();
        let mut ends = Vec::with_capacity(edges.len());
        for edge in edges {
            let mut node = |state| *nodes.entry(state).or_insert_with(|| graph.add_node(()));
            let (from, to, returning) =
                (node(Some(edge.from)), node(edge.movement.target()), node(None));
            graph.add_edge(from, to, ());
            if matches!(edge.movement, Move::Push(_)) {
                graph.add_edge(returning, from, ());
            }
            ends.push((from, to));
        }
        Self { graph, nodes, ends }
    }

    /// By edge: its strongly connected component, if it is within one.
    fn components(&self) -> Vec<Option<usize>> {
        let mut component_of = vec![0; self.graph.node_count()];
        for (component, nodes) in kosaraju_scc(&self.graph).into_iter().enumerate() {
            nodes.into_iter().for_each(|node| component_of[node.index()] = component);
        }
        let within = |&(from, to): &(NodeIndex, NodeIndex)| {
            Some(component_of[from.index()]).filter(|&it| it == component_of[to.index()])
        };
        self.ends.iter().map(within).collect()
    }
}

/// Edges that each lie on a cycle with every other, by source and then by transition.
pub struct Component {
    pub edges: Vec<Edge>,
    /// The inputs that have been decided. The edges no longer read those.
    pub given: Set,
}

impl Component {
    /// `edges` have to be in order. So are the components, by their first edges.
    pub fn split(edges: Vec<Edge>, given: Set, space: &Space) -> Vec<Self> {
        let mut places: FxHashMap<usize, usize> = FxHashMap::default();
        let mut components: Vec<Self> = Vec::new();
        for (component, edge) in Graph::of(&edges, space).components().into_iter().zip(edges) {
            let Some(component) = component else { continue };
            let place = *places.entry(component).or_insert(components.len());
            if place == components.len() {
                components.push(Self { edges: Vec::new(), given });
            }
            components[place].edges.push(edge);
        }
        components
    }

    pub fn states(&self) -> impl Iterator<Item = StateId> {
        self.edges.chunk_by(|a, b| a.from == b.from).map(|edges| edges[0].from)
    }

    pub fn edges_from(&self, state: StateId) -> &[Edge] {
        let start = self.edges.partition_point(|edge| edge.from < state);
        &self.edges[start..self.edges.partition_point(|edge| edge.from <= state)]
    }

    pub fn has_stack(&self) -> bool {
        self.edges.iter().any(|edge| matches!(edge.movement, Move::Push(_) | Move::Pop))
    }

    /// About how many moves each state is from `goal`.
    pub fn distances_to(&self, goal: StateId, space: &Space) -> FxHashMap<StateId, usize> {
        let Graph { graph, nodes, .. } = Graph::of(&self.edges, space);
        let Some(&goal) = nodes.get(&Some(goal)) else { return FxHashMap::default() };
        let distances = dijkstra(Reversed(&graph), goal, None, |_| 1);
        nodes
            .into_iter()
            .filter_map(|(state, node)| Some((state?, *distances.get(&node)?)))
            .collect()
    }

    /// Takes from each edge the values of a single input with which it is on no cycle. This finds
    /// two conditions that contradict each other, however many paths lie between them.
    pub fn narrowed(mut self, space: &Space) -> Vec<Self> {
        const MOST_CELLS: u64 = 64;
        let read = self.edges.iter().flat_map(|edge| space.registers_in(edge.inputs));
        let mut registers: Vec<_> = read.filter(|it| it.cells() <= MOST_CELLS).collect();
        registers.sort_by_key(|register| register.level);
        registers.dedup_by_key(|register| register.level);
        for register in registers {
            for cell in (0..register.cells()).take_while(|_| !space.is_spent()) {
                let value = register.within(space, cell..=cell);
                let open: Vec<usize> = (0..self.edges.len())
                    .filter(|&it| space.meets(self.edges[it].inputs, value))
                    .collect();
                let edges: Vec<Edge> = open.iter().map(|&place| self.edges[place]).collect();
                for (place, component) in
                    open.into_iter().zip(Graph::of(&edges, space).components())
                {
                    if component.is_none() {
                        self.edges[place].inputs = space.minus(self.edges[place].inputs, value);
                    }
                }
            }
            if !space.is_broken() {
                self.edges.retain(|edge| !edge.inputs.is_empty());
            }
        }
        Self::split(self.edges, self.given, space)
    }

    /// What is left for each value of one bit of input, the more promising last. None if no edge
    /// reads any. As in DPLL (Davis, Logemann and Loveland 1962), the bit is from the condition
    /// with the fewest left, which comes nearest to forcing it.
    pub fn cases(&self, space: &Space) -> Option<Vec<Self>> {
        let distinct: BTreeSet<Set> = self.edges.iter().map(|edge| edge.inputs).collect();
        let supports = distinct.into_iter().map(|inputs| space.support(inputs));
        let level = supports.filter(|it| !it.is_empty()).min_by_key(Vec::len)?[0];
        let mut cases = [space.bit(level), space.not(space.bit(level))].map(|value| {
            let decided = |edge: &Edge| Edge {
                inputs: space.exists(space.and(edge.inputs, value), Bits::at(level)),
                ..*edge
            };
            let edges = self.edges.iter().map(decided).filter(|edge| !edge.inputs.is_empty());
            Self::split(edges.collect(), space.and(self.given, value), space)
        });
        let open = |parts: &Vec<Self>| {
            parts.iter().flat_map(|it| &it.edges).filter(|it| it.inputs == Set::ALL).count()
        };
        cases.sort_by_key(open);
        Some(cases.into_iter().flatten().collect())
    }
}
