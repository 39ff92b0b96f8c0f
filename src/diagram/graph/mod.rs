//! What a picture of a machine shows, whatever its format: boxes, arrows and their text.
//!
//! All text here is printable, and each format only has to escape its own punctuation.

mod label;
mod marks;
mod resume;

use rustc_hash::FxHashMap;

pub use self::label::{cause, visible};
pub use self::marks::{Mark, Marks};
use self::resume::Below;
use crate::model::{Machine, Move, StateId, TransitionId};

/// Transitions that one arrow spells out. The rest are counted.
const LISTED_TRANSITIONS: usize = 12;

/// A transition, from one of its sources. None is the source of a `"*"`.
pub type Arrow = (TransitionId, Option<StateId>);

/// The arrow that is followed when a transition is taken from a state.
pub fn arrow(machine: &Machine, id: TransitionId, from: StateId) -> Arrow {
    (id, (!machine[id].wildcard).then_some(from))
}

pub struct Diagram {
    pub name: String,
    pub doc: Option<String>,
    /// The states in their order, then any nodes that stand for no one state.
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    pub initial: usize,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    State(StateId),
    /// The source of `"*"` transitions.
    Any,
    /// The target of a `pop` that does not always resume the same state.
    Previous,
}

impl Role {
    pub fn state(self) -> Option<StateId> {
        match self {
            Self::State(id) => Some(id),
            Self::Any | Self::Previous => None,
        }
    }
}

pub struct Node {
    pub role: Role,
    /// The lines of its name.
    pub title: Vec<String>,
    /// Smaller lines below the name.
    pub notes: Vec<String>,
    pub doc: Option<String>,
    pub is_final: bool,
    pub mark: Option<Mark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stroke {
    Move,
    Push,
    Pop,
    Reset,
    Internal,
    Travel,
}

impl Stroke {
    fn of(movement: Move) -> Self {
        match movement {
            Move::To(_) => Self::Move,
            Move::Push(_) => Self::Push,
            Move::Pop => Self::Pop,
            Move::Reset(_) => Self::Reset,
            Move::Internal => Self::Internal,
        }
    }

    /// The word that tells it from a plain move.
    pub fn keyword(self) -> Option<&'static str> {
        match self {
            Self::Move => None,
            Self::Push => Some("push"),
            Self::Pop => Some("pop"),
            Self::Reset => Some("reset"),
            Self::Internal => Some("internal"),
            Self::Travel => Some("travel"),
        }
    }
}

/// One arrow, for all the transitions that have the same ends, stroke and mark.
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub stroke: Stroke,
    pub mark: Option<Mark>,
    pub transitions: Vec<TransitionId>,
    pub label: Vec<Line>,
    pub doc: Option<String>,
}

pub struct Line {
    pub text: String,
    /// The transition that it describes.
    pub transition: Option<TransitionId>,
}

impl Diagram {
    /// With `details`, it also shows what each state does, plays and holds.
    pub fn new(machine: &Machine, details: bool, marks: &Marks) -> Self {
        let node = |id: StateId| Node {
            role: Role::State(id),
            title: label::title(&machine[id].name),
            notes: label::notes(machine, id, details, marks),
            doc: machine[id].doc.as_deref().and_then(label::tooltip),
            is_final: machine[id].is_final,
            mark: marks.of_state(id),
        };
        let mut diagram = Self {
            name: visible(&machine.name).into_owned(),
            doc: machine.doc.as_deref().and_then(label::tooltip),
            nodes: machine.state_ids().map(node).collect(),
            edges: Vec::new(),
            initial: machine.initial.index(),
        };
        diagram.connect(machine, marks);
        for edge in &mut diagram.edges {
            edge.describe(machine, details, marks);
        }
        diagram.add_travels(marks);
        diagram
    }

    /// Drops the other nodes, which no edge may touch.
    pub fn keep_nodes(&mut self, is_kept: &[bool]) {
        let kept: Vec<usize> = (0..is_kept.len()).filter(|&place| is_kept[place]).collect();
        let renumber = |place: &mut usize| *place = kept.partition_point(|it| it < place);
        renumber(&mut self.initial);
        self.edges.iter_mut().flat_map(|edge| [&mut edge.from, &mut edge.to]).for_each(renumber);
        let mut is_kept = is_kept.iter();
        self.nodes.retain(|_| is_kept.next() == Some(&true));
    }

    fn connect(&mut self, machine: &Machine, marks: &Marks) {
        let below = resume::states_below(machine);
        let mut places = FxHashMap::default();
        for id in machine.transition_ids() {
            let transition = &machine[id];
            let sources: Vec<Option<StateId>> = if transition.wildcard {
                vec![None]
            } else {
                transition.from.iter().copied().map(Some).collect()
            };
            let stroke = Stroke::of(transition.movement);
            for source in sources {
                let from = source.map_or_else(|| self.pseudo_state(Role::Any), StateId::index);
                let to = match transition.movement {
                    Move::To(target) | Move::Push(target) | Move::Reset(target) => target.index(),
                    Move::Internal => from,
                    Move::Pop => match source.map(|state| below[state.index()]) {
                        Some(Below::Only(state)) => state.index(),
                        _ => self.pseudo_state(Role::Previous),
                    },
                };
                let mark = marks.of_transition(id, source);
                let place = *places.entry((from, to, stroke, mark)).or_insert_with(|| {
                    self.edges.push(Edge::new(from, to, stroke, mark));
                    self.edges.len() - 1
                });
                self.edges[place].transitions.push(id);
            }
        }
    }

    /// The place of a node that stands for no one state, which is added when first asked for.
    fn pseudo_state(&mut self, role: Role) -> usize {
        let added = self.nodes.iter().enumerate().rev();
        let mut added = added.take_while(|(_, node)| node.role.state().is_none());
        if let Some((place, _)) = added.find(|(_, node)| node.role == role) {
            return place;
        }
        let title = if role == Role::Any { "any state" } else { "previous state" };
        let (title, notes) = (vec![title.to_owned()], Vec::new());
        self.nodes.push(Node { role, title, notes, doc: None, is_final: false, mark: None });
        self.nodes.len() - 1
    }

    fn add_travels(&mut self, marks: &Marks) {
        for (from, to, steps) in marks.travels() {
            let mut edge = Edge::new(from.index(), to.index(), Stroke::Travel, Some(Mark::Taken));
            let text = format!("«travel» {steps}");
            edge.label.push(Line { text, transition: None });
            self.edges.push(edge);
        }
    }
}

impl Edge {
    fn new(from: usize, to: usize, stroke: Stroke, mark: Option<Mark>) -> Self {
        Self { from, to, stroke, mark, transitions: Vec::new(), label: Vec::new(), doc: None }
    }

    fn describe(&mut self, machine: &Machine, details: bool, marks: &Marks) {
        let listed = &self.transitions[..self.transitions.len().min(LISTED_TRANSITIONS)];
        let is_merged = listed.len() > 1;
        for &id in listed {
            let (_, source) = arrow(machine, id, StateId::new(self.from));
            let mut parts = label::parts(machine, id, details);
            parts.extend(marks.remarks(id, source));
            let lines = label::wrap(&parts, is_merged).into_iter();
            self.label.extend(lines.map(|text| Line { text, transition: Some(id) }));
        }
        if let rest @ 1.. = self.transitions.len() - listed.len() {
            self.label.push(Line { text: format!("and {rest} more"), transition: None });
        }
        let docs: Vec<&str> = listed.iter().filter_map(|&id| machine[id].doc.as_deref()).collect();
        self.doc = label::tooltip(&docs.join("\n"));
    }
}
