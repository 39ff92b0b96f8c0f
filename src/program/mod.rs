//! What a step does, said once: a machine lowered to ordered edges, each with its tests and its
//! operations. The engine interprets this, the analysis folds it into sets, and the generator
//! prints it.
//!
//! A *pass* goes down the edges of its input once. It takes an edge from the first of its sources
//! that is active, has no *spent* leaf at or below it, and passes the edge's tests. That spends
//! the leaves at or below the source, and each leaf that is entered or resumed. No edge is taken
//! twice in a step.

mod edge;
mod layout;

use std::ops::Index;

pub use self::edge::{Edge, Operation, Sources, Test};
pub use self::layout::{LaneId, Layout, SlotId};
use crate::model::ids::ids;
use crate::model::{Condition, Kind, Machine, StateId, TransitionId, VariableId};

ids!(CountId);

pub struct Program<'m> {
    pub machine: &'m Machine,
    pub layout: Layout,
    /// By transition.
    edges: Vec<Edge<'m>>,
    /// In the order of their transitions.
    pub counts: Vec<Count>,
    pub buttons: Vec<VariableId>,
    pub cues: Vec<VariableId>,
    /// The triggers that have `lasts`.
    pub buffers: Vec<VariableId>,
    /// The stages of a tick that this machine needs, in order.
    pub tick: Vec<Stage>,
    /// Those of an event.
    pub event: Vec<Stage>,
    /// Those that follow the move of a start or a travel.
    pub arrival: Vec<Stage>,
    has_ages: bool,
}

/// A part of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The time in each active state grows, and then timers and buffers age.
    Age,
    /// Each count of an active source grows if its condition holds, and is otherwise zero.
    Count,
    /// A pass over the edges of the step's input, with no leaf spent.
    Pass,
    /// While the last pass or move entered `instant` leaves that are still active: a pass over the
    /// tick's edges, with every other leaf spent. A button's edge holds here only within a tick,
    /// and only if no edge taken in it has named that.
    InstantPasses,
    /// `update` runs for each active state that this tick did not enter or resume, in order.
    Update,
    RememberButtons,
    /// Each buffer that has reached its age is cleared.
    ClearBuffers,
    /// The count of each `never` with `for` grows if its condition holds, and is otherwise zero.
    CountNever,
}

/// For how long the condition of a transition with `for` has held. Sources that share a slot are
/// never active at once, so they share a count. It is zero when a state in the slot is entered or
/// resumed.
pub struct Count {
    pub transition: TransitionId,
    pub slot: SlotId,
    pub sources: Vec<StateId>,
}

/// Where entering goes on from a state.
pub enum Way<'m> {
    /// It is a leaf.
    Nowhere,
    Child(StateId),
    /// To the child that was active when the state last exited, or else to this one.
    Remembered {
        initial: StateId,
    },
    Regions(&'m [StateId]),
}

impl<'m> Program<'m> {
    pub fn new(machine: &'m Machine) -> Self {
        let layout = Layout::new(machine);
        let of_kind =
            |kind: Kind| machine.variable_ids().filter(move |&id| machine[id].kind == kind);
        let mut program = Self {
            machine,
            edges: machine.transitions.iter().map(Edge::new).collect(),
            counts: counts(machine, &layout),
            layout,
            buttons: of_kind(Kind::Button).collect(),
            cues: of_kind(Kind::Cue).collect(),
            buffers: of_kind(Kind::Trigger).filter(|&id| machine[id].lasts.is_some()).collect(),
            tick: Vec::new(),
            event: Vec::new(),
            arrival: Vec::new(),
            has_ages: false,
        };
        program.tick = program.needed(&[
            Stage::Age,
            Stage::Count,
            Stage::Pass,
            Stage::InstantPasses,
            Stage::Update,
            Stage::RememberButtons,
            Stage::ClearBuffers,
            Stage::CountNever,
        ]);
        program.event = program.needed(&[Stage::Pass, Stage::InstantPasses]);
        program.arrival = program.needed(&[Stage::InstantPasses]);
        let ages =
            |stage: &Stage| matches!(stage, Stage::Count | Stage::ClearBuffers | Stage::CountNever);
        program.has_ages = !machine.timers.is_empty() || program.tick.iter().any(ages);
        program
    }

    fn needed(&self, stages: &[Stage]) -> Vec<Stage> {
        let machine = self.machine;
        let is_needed = |stage: &Stage| match stage {
            Stage::Age | Stage::Pass => true,
            Stage::Count => !self.counts.is_empty(),
            Stage::InstantPasses => machine.states.iter().any(|state| state.instant),
            Stage::Update => machine.states.iter().any(|state| !state.update.is_empty()),
            Stage::RememberButtons => !self.buttons.is_empty(),
            Stage::ClearBuffers => !self.buffers.is_empty(),
            Stage::CountNever => machine.never.iter().any(|clause| clause.held_for.is_some()),
        };
        stages.iter().copied().filter(is_needed).collect()
    }

    /// Whether a tick ages anything but the active states.
    #[inline]
    pub fn has_ages(&self) -> bool {
        self.has_ages
    }

    pub fn has_instant_passes(&self) -> bool {
        self.arrival.contains(&Stage::InstantPasses)
    }

    /// Whether no step can take more than one edge.
    pub fn takes_one_edge_a_step(&self) -> bool {
        self.layout.lanes.len() == 1 && !self.has_instant_passes()
    }

    /// Where entering goes on from `state`, when it is on its way to `target`.
    pub fn way_on(&self, state: StateId, target: StateId) -> Way<'m> {
        let (machine, own) = (self.machine, &self.machine[state]);
        if own.parallel {
            return Way::Regions(&own.children);
        }
        let Some(initial) = own.initial else { return Way::Nowhere };
        match machine.lineage(target).find(|&inner| machine[inner].parent == Some(state)) {
            Some(child) => Way::Child(child),
            None if own.history => Way::Remembered { initial },
            None => Way::Child(initial),
        }
    }

    /// Whether entering `state` clears the cue.
    pub fn clears_cue(&self, state: StateId, cue: VariableId) -> bool {
        self.machine[cue].within.is_none_or(|outer| self.machine.is_within(state, outer))
    }

    /// `finished(state)`, in terms of `in()`.
    pub fn finished(&self, state: StateId) -> Condition {
        let machine = self.machine;
        let children = machine[state].children.iter().copied();
        if !machine[state].parallel {
            return Condition::Any(
                children.filter(|&child| machine[child].is_final).map(Condition::In).collect(),
            );
        }
        let unfinished = children.filter(|&region| !machine[region].is_final);
        let regions = unfinished.map(|region| self.finished(region));
        Condition::All([Condition::In(state)].into_iter().chain(regions).collect())
    }

    pub fn count_ids(&self) -> impl Iterator<Item = CountId> + use<> {
        (0..self.counts.len()).map(CountId::new)
    }

    /// Those of a transition. There are none unless it has `for`.
    pub fn counts_of(&self, id: TransitionId) -> impl Iterator<Item = CountId> + use<> {
        let start = self.counts.partition_point(|count| count.transition < id);
        (start..self.counts.partition_point(|count| count.transition <= id)).map(CountId::new)
    }

    /// The count that a transition with `for` has in `source`.
    pub fn count_in(&self, id: TransitionId, source: StateId) -> Option<CountId> {
        self.counts_of(id).find(|&count| self[count].slot == self.layout.slot_of(source))
    }
}

fn counts(machine: &Machine, layout: &Layout) -> Vec<Count> {
    let mut counts = Vec::new();
    for transition in machine.transition_ids().filter(|&id| machine[id].held_for.is_some()) {
        let mut sources: Vec<StateId> = machine.sources(transition).collect();
        sources.sort_by_key(|&source| layout.slot_of(source));
        for sharing in sources.chunk_by(|&a, &b| layout.slot_of(a) == layout.slot_of(b)) {
            let slot = layout.slot_of(sharing[0]);
            counts.push(Count { transition, slot, sources: sharing.to_vec() });
        }
    }
    counts
}

impl<'m> Index<TransitionId> for Program<'m> {
    type Output = Edge<'m>;

    fn index(&self, id: TransitionId) -> &Edge<'m> {
        &self.edges[id.index()]
    }
}

impl Index<CountId> for Program<'_> {
    type Output = Count;

    fn index(&self, id: CountId) -> &Count {
        &self.counts[id.index()]
    }
}
