//! The runs that have been made on real values, as a tree.

use std::iter::successors;
use std::ops::Index;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Decided;
use crate::analysis::logic::Set;
use crate::analysis::system::{Point, System};
use crate::engine::{Effect, Runner, Snapshot};
use crate::model::ids::ids;
use crate::model::{StateId, TransitionId};
use crate::sim::Command;

ids!(RunId);

impl RunId {
    /// The run that has made no step.
    pub const START: Self = Self::new(0);
}

pub struct Run {
    pub parent: Option<RunId>,
    /// What it does after its parent.
    pub commands: Vec<Command>,
    /// Where it ends. What nothing reads may be out of date, as iterations are skipped.
    pub end: Snapshot,
    pub point: Point,
}

pub struct Runs<'m> {
    system: Rc<System<'m>>,
    all: Vec<Run>,
    /// Those that end with a state active, in the order they were made.
    by_state: FxHashMap<StateId, Vec<RunId>>,
    /// By state.
    pub(super) entered: Vec<bool>,
    /// By transition.
    taken: Vec<bool>,
    taken_from: FxHashSet<(TransitionId, StateId)>,
}

impl<'m> Runs<'m> {
    pub(super) fn new(system: Rc<System<'m>>) -> Self {
        let machine = system.machine;
        Self {
            system,
            all: Vec::new(),
            by_state: FxHashMap::default(),
            entered: vec![false; machine.states.len()],
            taken: vec![false; machine.transitions.len()],
            taken_from: FxHashSet::default(),
        }
    }

    /// In the order they were made, which puts short ones first.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = RunId> + use<> {
        (0..self.all.len()).map(RunId::new)
    }

    pub fn have_entered(&self, state: StateId) -> bool {
        self.entered[state.index()]
    }

    pub fn have_taken(&self, edge: TransitionId, source: Option<StateId>) -> bool {
        source.map_or(self.taken[edge.index()], |source| self.taken_from.contains(&(edge, source)))
    }

    /// The first that some inputs and cues bring into `set`, of those that end in `focus`.
    pub fn first_in(&self, set: Set, focus: Option<StateId>) -> Decided<Option<RunId>> {
        match focus {
            Some(state) => {
                self.first_of(self.by_state.get(&state).into_iter().flatten().copied(), set)
            }
            None => self.first_of(self.ids(), set),
        }
    }

    pub(super) fn first_of(
        &self,
        runs: impl Iterator<Item = RunId>,
        set: Set,
    ) -> Decided<Option<RunId>> {
        for run in runs {
            if self.system.admits(set, &self[run].point)? {
                return Ok(Some(run));
            }
        }
        Ok(None)
    }

    /// `run`, its parent, and so on to the start.
    pub fn lineage(&self, run: RunId) -> impl Iterator<Item = RunId> {
        successors(Some(run), |&run| self[run].parent)
    }

    /// All that `run` does after `ancestor`.
    pub fn commands(&self, ancestor: RunId, run: RunId) -> Vec<Command> {
        let parts: Vec<RunId> = self.lineage(run).take_while(|&part| part != ancestor).collect();
        parts.into_iter().rev().flat_map(|part| self[part].commands.iter().cloned()).collect()
    }

    pub fn runner(&self, run: RunId) -> Runner<'m> {
        Runner::resume(self.system.program.clone(), self[run].end.clone())
    }

    /// Notes what the last step of `runner` did.
    pub(super) fn note(&mut self, runner: &Runner) {
        for effect in runner.effects() {
            match *effect {
                Effect::Entered(state) => self.entered[state.index()] = true,
                Effect::Took { transition, from } => {
                    self.taken[transition.index()] = true;
                    self.taken_from.insert((transition, from));
                }
                _ => {}
            }
        }
    }

    pub(super) fn add(&mut self, run: Run) -> RunId {
        let id = RunId::new(self.all.len());
        for visit in &run.end.active {
            self.by_state.entry(visit.state).or_default().push(id);
        }
        self.all.push(run);
        id
    }
}

impl Index<RunId> for Runs<'_> {
    type Output = Run;

    fn index(&self, id: RunId) -> &Run {
        &self.all[id.index()]
    }
}
