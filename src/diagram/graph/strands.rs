//! The way that each transition takes from node to node.
//!
//! A *strand* is one stretch of such a way. Most transitions are a single strand. A list of sources
//! goes through a junction, and a Unity transition through the Entry and Exit nodes on its route.

use rustc_hash::FxHashMap;

use super::arrow::{Arrow, arrows_of};
use super::nodes::Nodes;
use super::parts::{NodeId, Role, Stroke};
use super::resume::Resumed;
use super::view::View;
use crate::model::draft::Gate;
use crate::model::{Move, StateId, TransitionId};

pub struct Strand<'a> {
    pub from: NodeId,
    /// None for an internal transition.
    pub to: Option<NodeId>,
    pub stroke: Stroke,
    pub words: Words<'a>,
    pub arrows: Vec<Arrow>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Words<'a> {
    None,
    /// The whole label of a transition.
    Of(TransitionId),
    /// What Unity tests on this stretch.
    Condition(&'a str),
    Travel(StateId, StateId),
}

struct Router<'a, 'n> {
    view: View<'a>,
    nodes: &'n mut Nodes<'a>,
    resumed: Resumed,
    strands: Vec<Strand<'a>>,
    /// The places of the strands that transitions may share.
    shared: FxHashMap<(NodeId, NodeId, Words<'a>), usize>,
    /// By sources and box.
    junctions: FxHashMap<(Vec<NodeId>, Option<NodeId>), NodeId>,
}

pub fn of<'a>(view: View<'a>, nodes: &mut Nodes<'a>) -> Vec<Strand<'a>> {
    let mut router = Router {
        view,
        nodes,
        resumed: Resumed::new(view.machine),
        strands: Vec::new(),
        shared: FxHashMap::default(),
        junctions: FxHashMap::default(),
    };
    for arrows in bundles(view) {
        router.add_bundle(arrows);
    }
    for (from, to) in view.marks.travels() {
        if view.selection.is_none_or(|it| it.has_state(from) || it.has_state(to)) {
            router.add_travel(from, to);
        }
    }
    router.strands
}

/// The arrows to draw, gathered by label: those of one transition, or equal ones that lead from one
/// sub-state machine to the same state of another.
fn bundles(view: View) -> Vec<Vec<Arrow>> {
    let machine = view.machine;
    let mut bundles: Vec<Vec<Arrow>> = Vec::new();
    let mut crossings = FxHashMap::default();
    for id in machine.transition_ids() {
        let transition = &machine[id];
        let is_folded_away = |source: StateId| {
            let (shown, target) =
                (view.shown_for(source), transition.movement.target().unwrap_or(source));
            view.shown_for(target) == shown && [source, target] != [shown; 2]
        };
        let is_drawn = |arrow: &Arrow| {
            !arrow.1.is_some_and(is_folded_away)
                && view.selection.is_none_or(|selection| selection.has_arrow(*arrow))
                && (!transition.is_implied || view.marks.is_taken(*arrow))
        };
        let arrows: Vec<Arrow> = arrows_of(machine, id).filter(is_drawn).collect();
        let mut place = bundles.len();
        if let ([(_, Some(source))], Move::To(target)) = (&arrows[..], transition.movement)
            && machine[*source].groups != machine[target].groups
            && transition.legs.is_empty()
        {
            let key = (&machine[*source].groups, target, &transition.guard.text);
            place = *crossings.entry(key).or_insert(place);
        }
        match bundles.get_mut(place) {
            Some(bundle) => bundle.extend(arrows),
            None if arrows.is_empty() => {}
            None => bundles.push(arrows),
        }
    }
    bundles
}

impl<'a> Router<'a, '_> {
    fn add_bundle(&mut self, arrows: Vec<Arrow>) {
        let id = arrows[0].0;
        let transition = &self.view.machine[id];
        let (stroke, words) = (Stroke::of(transition.movement), Words::Of(id));
        let to = match transition.movement {
            Move::To(target) | Move::Push(target) | Move::Reset(target) => self.nodes.state(target),
            Move::Pop => match self.resumed.by(&arrows) {
                Some(state) => self.nodes.state(state),
                None => self.nodes.pseudo_state(Role::Previous, None),
            },
            Move::Internal => {
                for arrow in arrows {
                    let (from, arrows) = (self.source(arrow), vec![arrow]);
                    self.strands.push(Strand { from, to: None, stroke, words, arrows });
                }
                return;
            }
        };
        if transition.legs.is_empty() {
            let from = self.gather(&arrows, to);
            self.strands.push(Strand { from, to: Some(to), stroke, words, arrows });
        } else {
            self.add_legs(arrows[0], to);
        }
    }

    fn add_travel(&mut self, source: StateId, target: StateId) {
        let (mut from, to) = (self.nodes.state(source), self.nodes.state(target));
        if self.nodes[to].is_box() && self.nodes.is_within(from, to) {
            let junction = self.junction(vec![from], to);
            self.share(from, junction, Words::None, None);
            from = junction;
        }
        let (stroke, words) = (Stroke::Travel, Words::Travel(source, target));
        self.strands.push(Strand { from, to: Some(to), stroke, words, arrows: Vec::new() });
    }

    fn source(&mut self, (_, source): Arrow) -> NodeId {
        match source {
            Some(state) => self.nodes.state(state),
            None => self.nodes.pseudo_state(Role::Any, None),
        }
    }

    /// The node from which one line leads to `to` for all of `arrows`.
    fn gather(&mut self, arrows: &[Arrow], to: NodeId) -> NodeId {
        if let [only] = *arrows {
            let from = self.source(only);
            let nodes = &mut *self.nodes;
            let is_inwards = nodes[from].is_box() && nodes.is_within(to, from);
            let is_outwards = nodes[to].is_box() && nodes.is_within(from, to);
            // No format can draw a line between a box and what it holds.
            if !is_inwards && !is_outwards {
                return from;
            }
            if !is_outwards && !nodes[from].is_parallel {
                return nodes.pseudo_state(Role::Any, Some(from));
            }
        }
        let mut sources: Vec<NodeId> = arrows.iter().map(|&arrow| self.source(arrow)).collect();
        sources.sort_unstable();
        sources.dedup();
        if let Some(group) = self.group_of_just(&sources)
            && !self.nodes.is_within(to, group)
        {
            return group;
        }
        let junction = self.junction(sources, to);
        for &arrow in arrows {
            let from = self.source(arrow);
            self.share(from, junction, Words::None, Some(arrow));
        }
        junction
    }

    /// The sub-state machine that has these states and no others.
    fn group_of_just(&self, sources: &[NodeId]) -> Option<NodeId> {
        let group = self.nodes[sources[0]].parent?;
        let members = self.nodes[group].children.iter();
        let members =
            members.filter(|&&it| matches!(self.nodes[it].role, Role::State(_) | Role::Group));
        // A selection may have left some of its states out.
        let is_whole = self.nodes[group].role == Role::Group && self.view.selection.is_none();
        (is_whole && members.eq(sources)).then_some(group)
    }

    /// It goes in the innermost box that holds all the sources, and is not `to` or within it.
    fn junction(&mut self, sources: Vec<NodeId>, to: NodeId) -> NodeId {
        let nodes = &mut *self.nodes;
        let holder = nodes.boxes_around(sources[0]).find(|&outer| {
            let holds = |&source: &NodeId| source != outer && nodes.is_within(source, outer);
            !nodes[outer].is_parallel && !nodes.is_within(outer, to) && sources.iter().all(holds)
        });
        *self.junctions.entry((sources, holder)).or_insert_with(|| nodes.junction(holder))
    }

    fn add_legs(&mut self, arrow: Arrow, target: NodeId) {
        let mut from = self.source(arrow);
        for leg in &self.view.machine[arrow.0].legs {
            let to = match &leg.gate {
                Some(gate) => self.gate(gate),
                None => Some(target),
            };
            // The layer's own Entry may be left out, or be where the transition starts.
            if let Some(to) = to
                && (to != from || leg.gate.is_none())
            {
                self.share(from, to, Words::Condition(&leg.when), Some(arrow));
                from = to;
            }
        }
    }

    /// A layer's Entry is a state if it has conditions, and else is not worth a node.
    fn gate(&mut self, gate: &'a Gate) -> Option<NodeId> {
        let machine = self.view.machine;
        let group = self.nodes.group(&gate.groups);
        if gate.is_exit {
            Some(self.nodes.pseudo_state(Role::Exit, group))
        } else if group.is_some() {
            Some(self.nodes.pseudo_state(Role::Entry, group))
        } else {
            machine[machine.initial].is_implied.then(|| self.nodes.state(machine.initial))
        }
    }

    fn share(&mut self, from: NodeId, to: NodeId, words: Words<'a>, arrow: Option<Arrow>) {
        let stroke = if words == Words::None { Stroke::Feeder } else { Stroke::Move };
        let place = *self.shared.entry((from, to, words)).or_insert_with(|| {
            self.strands.push(Strand { from, to: Some(to), stroke, words, arrows: Vec::new() });
            self.strands.len() - 1
        });
        self.strands[place].arrows.extend(arrow);
    }
}
