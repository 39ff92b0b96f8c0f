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
mod luck;
mod memory;

use std::ops::Index;

pub use self::edge::{Edge, Operation, Sources, Test};
pub use self::layout::{LaneId, Layout, SlotId};
pub use self::luck::{Gate, GateId, Load, Miss, Roll, SHUT};
pub use self::memory::{Bookmark, BookmarkId, Clock, ClockId, Owner};
use crate::model::{Condition, Kind, Machine, StateId, TransitionId, VariableId};

pub struct Program<'m> {
    pub machine: &'m Machine,
    pub layout: Layout,
    /// By transition.
    edges: Vec<Edge<'m>>,
    pub clocks: Vec<Clock<'m>>,
    pub bookmarks: Vec<Bookmark>,
    pub gates: Vec<Gate>,
    pub buttons: Vec<VariableId>,
    pub cues: Vec<VariableId>,

    /// The stages of a tick that this machine needs, in order.
    pub tick: Vec<Stage>,
    /// Those of an event.
    pub event: Vec<Stage>,
    /// Those that follow the move of a start or a travel.
    pub arrival: Vec<Stage>,
}

/// A part of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The time in each active state grows, and timers run down.
    Age,
    /// The clocks of signals and edges run.
    Clocks,
    /// A pass over the edges of the step's input, with no leaf spent.
    Pass,
    /// While the last pass or move entered `instant` leaves that are still active: a pass over the
    /// tick's edges, with every other leaf spent. A button's edge holds here only within a tick,
    /// and only if no edge taken in it has named that.
    InstantPasses,
    /// `update` runs for each active state that this tick did not enter or resume, in order.
    Update,
    RememberButtons,
    /// Each signal whose clock has reached its limit is cleared.
    Lapse,
    /// The clocks of claims run.
    Claims,
}

/// Where entering goes on from a state.
pub enum Descent<'m> {
    /// It is a leaf.
    Nowhere,
    Child(StateId),
    Bookmarked(BookmarkId),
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
            clocks: memory::clocks(machine, &layout),
            bookmarks: memory::bookmarks(machine),
            gates: luck::gates(machine, &layout),
            layout,
            buttons: of_kind(Kind::Button).collect(),
            cues: of_kind(Kind::Cue).collect(),

            tick: Vec::new(),
            event: Vec::new(),
            arrival: Vec::new(),
        };
        program.tick = program.needed(&[
            Stage::Age,
            Stage::Clocks,
            Stage::Pass,
            Stage::InstantPasses,
            Stage::Update,
            Stage::RememberButtons,
            Stage::Lapse,
            Stage::Claims,
        ]);
        program.event = program.needed(&[Stage::Pass, Stage::InstantPasses]);
        program.arrival = program.needed(&[Stage::InstantPasses]);

        program
    }

    fn needed(&self, stages: &[Stage]) -> Vec<Stage> {
        let machine = self.machine;
        let is_needed = |stage: &Stage| match stage {
            Stage::Age | Stage::Pass => true,
            Stage::Clocks => self.clocks.iter().any(|clock| !clock.is_of_a_claim()),
            Stage::InstantPasses => machine.states.iter().any(|state| state.instant),
            Stage::Update => machine.states.iter().any(|state| !state.update.is_empty()),
            Stage::RememberButtons => !self.buttons.is_empty(),
            Stage::Lapse => self.clocks.iter().any(|clock| clock.signal().is_some()),
            Stage::Claims => self.clocks.iter().any(Clock::is_of_a_claim),
        };
        stages.iter().copied().filter(is_needed).collect()
    }

    /// Whether a tick ages anything but the active states.
    #[inline]
    pub fn has_ages(&self) -> bool {
        !self.clocks.is_empty() || !self.machine.timers.is_empty()
    }

    pub fn has_instant_passes(&self) -> bool {
        self.arrival.contains(&Stage::InstantPasses)
    }

    /// Whether no step can take more than one edge.
    pub fn takes_one_edge_a_step(&self) -> bool {
        self.layout.lanes.len() == 1 && !self.has_instant_passes()
    }

    /// Where entering goes on from `state`, when it is on its way to `target`.
    pub fn descent_from(&self, state: StateId, target: StateId) -> Descent<'m> {
        let (machine, own) = (self.machine, &self.machine[state]);
        if own.parallel {
            return Descent::Regions(&own.children);
        }
        let Some(initial) = own.initial else { return Descent::Nowhere };
        match machine.lineage(target).find(|&inner| machine[inner].parent == Some(state)) {
            Some(child) => Descent::Child(child),
            None => self.bookmark_of(state).map_or(Descent::Child(initial), Descent::Bookmarked),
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

    pub fn clock_ids(&self) -> impl Iterator<Item = ClockId> + use<> {
        (0..self.clocks.len()).map(ClockId::new)
    }

    /// Those that run in a stage.
    pub fn clocks_in(&self, stage: Stage) -> impl Iterator<Item = ClockId> {
        self.clock_ids().filter(move |&id| self[id].is_of_a_claim() == (stage == Stage::Claims))
    }

    pub fn clocks_of(&self, owner: Owner) -> impl Iterator<Item = ClockId> + use<> {
        let owner = match owner {
            Owner::Edge(edge) => Owner::Edge(self.machine.lead_of(edge)),
            _ => owner,
        };
        let start = self.clocks.partition_point(|clock| clock.owner < owner);
        (start..self.clocks.partition_point(|clock| clock.owner <= owner)).map(ClockId::new)
    }

    /// The one that `Test::Reached` reads.
    pub fn clock_in(&self, edge: TransitionId, source: StateId) -> Option<ClockId> {
        self.clocks_of(Owner::Edge(edge))
            .find(|&id| self[id].slot == Some(self.layout.slot_of(source)))
    }

    pub fn bookmark_of(&self, state: StateId) -> Option<BookmarkId> {
        self.bookmarks.binary_search_by_key(&state, |it| it.parent).ok().map(BookmarkId::new)
    }
}

impl<'m> Index<TransitionId> for Program<'m> {
    type Output = Edge<'m>;

    fn index(&self, id: TransitionId) -> &Edge<'m> {
        &self.edges[id.index()]
    }
}

impl<'m> Index<ClockId> for Program<'m> {
    type Output = Clock<'m>;

    fn index(&self, id: ClockId) -> &Clock<'m> {
        &self.clocks[id.index()]
    }
}

impl Index<GateId> for Program<'_> {
    type Output = Gate;

    fn index(&self, id: GateId) -> &Gate {
        &self.gates[id.index()]
    }
}

impl Index<BookmarkId> for Program<'_> {
    type Output = Bookmark;

    fn index(&self, id: BookmarkId) -> &Bookmark {
        &self.bookmarks[id.index()]
    }
}
