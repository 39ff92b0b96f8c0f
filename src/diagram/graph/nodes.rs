//! The nodes of a diagram. Each is added when it is first asked for, after the boxes around it.

use std::ops::Index;

use rustc_hash::FxHashMap;

use super::label;
use super::marks::Mark;
use super::parts::{Connector, Node, NodeId, Role, Stroke, lineage};
use super::view::View;
use crate::model::StateId;
use crate::model::name::counted;

pub struct Nodes<'a> {
    view: View<'a>,
    list: Vec<Node>,
    /// By state.
    states: Vec<Option<NodeId>>,
    groups: FxHashMap<&'a [String], NodeId>,
    /// By role and box.
    pseudo_states: FxHashMap<(Role, Option<NodeId>), NodeId>,
}

impl<'a> Nodes<'a> {
    /// Starts with the states that are drawn whether or not an arrow touches them.
    pub fn new(view: View<'a>) -> Self {
        let mut nodes = Self {
            view,
            list: Vec::new(),
            states: vec![None; view.machine.states.len()],
            groups: FxHashMap::default(),
            pseudo_states: FxHashMap::default(),
        };
        for state in view.machine.state_ids() {
            if view.selection.is_none_or(|selection| selection.has_state(state)) {
                nodes.state(state);
            }
        }
        nodes
    }

    pub fn state(&mut self, id: StateId) -> NodeId {
        let id = self.view.shown_for(id);
        if let Some(node) = self.states[id.index()] {
            return node;
        }
        let view = self.view;
        let state = &view.machine[id];
        let parent = match state.parent {
            Some(parent) => Some(self.state(parent)),
            None => self.group(&state.groups),
        };
        let is_outside = view.selection.is_some_and(|selection| !selection.has_state(id));
        let node = self.add(Node {
            title: label::title(label::name_in_group(state)),
            notes: label::notes(view, id),
            doc: state.doc.as_deref().and_then(label::tooltip),
            is_final: state.is_final,
            is_parallel: state.parallel,
            mark: view.marks.of_state(id).or(is_outside.then_some(Mark::Outside)),
            ..blank(Role::State(id), parent)
        });
        self.states[id.index()] = Some(node);
        node
    }

    /// The box of a sub-state machine. None for the layer itself, whose path is empty.
    pub fn group(&mut self, path: &'a [String]) -> Option<NodeId> {
        let (name, outer) = path.split_last()?;
        if !self.groups.contains_key(path) {
            let parent = self.group(outer);
            let node = self.add(Node { title: label::title(name), ..blank(Role::Group, parent) });
            self.groups.insert(path, node);
        }
        Some(self.groups[path])
    }

    /// The one node with `role` in a box, or at the top.
    pub fn pseudo_state(&mut self, role: Role, parent: Option<NodeId>) -> NodeId {
        if let Some(&node) = self.pseudo_states.get(&(role, parent)) {
            return node;
        }
        let mut node = blank(role, parent);
        let title = match role {
            Role::Any => Some("any state"),
            Role::Previous => Some("previous state"),
            Role::Entry => Some("Entry"),
            Role::Exit => Some("Exit"),
            Role::History => Some("H"),
            _ => None,
        };
        node.title.extend(title.map(str::to_owned));
        if let (Role::Any, Some(parent)) = (role, parent) {
            node.title.extend(label::title(&format!("in {}", self[parent].title.join(" "))));
        }
        let node = self.add(node);
        self.pseudo_states.insert((role, parent), node);
        node
    }

    pub fn junction(&mut self, parent: Option<NodeId>) -> NodeId {
        self.add(blank(Role::Junction, parent))
    }

    /// Whether `inner` is `outer` or lies in it.
    pub fn is_within(&self, inner: NodeId, outer: NodeId) -> bool {
        lineage(&self.list, inner).any(|node| node == outer)
    }

    /// The boxes that hold a node, from the innermost out.
    pub fn boxes_around(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        lineage(&self.list, node).skip(1)
    }

    /// Points at each initial state that is drawn. Returns where the machine starts, and the edges.
    pub fn add_starts(&mut self) -> (Option<NodeId>, Vec<Connector>) {
        let machine = self.view.machine;
        let mut edges = Vec::new();
        let mut initial = self.states[machine.initial.index()];
        if let Some(first) = initial
            && self[first].is_box()
        {
            let start = self.pseudo_state(Role::Start, None);
            edges.push(Connector::new(start, first, Stroke::Move, None));
            initial = Some(start);
        }
        for state in &machine.states {
            let Some(child) = state.initial.and_then(|id| self.states[id.index()]) else {
                continue;
            };
            let role = if state.history { Role::History } else { Role::Start };
            let start = self.pseudo_state(role, self[child].parent);
            edges.push(Connector::new(start, child, Stroke::Move, None));
        }
        (initial, edges)
    }

    pub fn finish(mut self) -> Vec<Node> {
        for node in self.list.iter_mut().filter(|node| !node.is_box()) {
            let hidden = node.role.state().map_or(0, |id| self.view.machine[id].descendants);
            if hidden > 0 {
                node.notes.push(format!("({} inside)", counted(hidden, "state")));
            }
        }
        self.list
    }

    fn add(&mut self, node: Node) -> NodeId {
        let id = NodeId::new(self.list.len());
        if let Some(parent) = node.parent {
            self.list[parent.index()].children.push(id);
        }
        self.list.push(node);
        id
    }
}

fn blank(role: Role, parent: Option<NodeId>) -> Node {
    Node {
        role,
        parent,
        children: Vec::new(),
        title: Vec::new(),
        notes: Vec::new(),
        internals: Vec::new(),
        doc: None,
        is_final: false,
        is_parallel: false,
        mark: None,
    }
}

impl Index<NodeId> for Nodes<'_> {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.list[id.index()]
    }
}
