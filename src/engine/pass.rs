//! Which transitions a step takes.

use super::{Effect, Runner};
use crate::model::{EventId, Nanos, StateId, TransitionId, VariableId, limits};
use crate::program::{Program, Sources, Test};

/// Looks on while a step chooses. `()` does nothing.
pub trait Watcher {
    /// A pass over the transitions on `event`, or else on the tick, is about to take `next` from
    /// that source. With none, it has come to its end.
    fn choosing(
        &mut self,
        _runner: &Runner,
        _event: Option<EventId>,
        _next: Option<(TransitionId, StateId)>,
    ) {
    }
}

impl Watcher for () {}

/// Why a pass cannot take a transition from an active source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle<'m> {
    /// An earlier pass of this step took it.
    Taken,
    /// This leaf, at or below the source, is spent.
    Spent(StateId),
    Failed(Test<'m>),
}

/// What a step keeps in mind until it ends.
#[derive(Clone, Default)]
pub(super) struct Marks {
    pub is_tick: bool,
    pub is_instant_pass: bool,
    /// Leaves that this pass has spent.
    pub spent: Vec<StateId>,
    /// Active `instant` leaves that this pass or move has entered.
    pub fresh: Vec<StateId>,
    /// States that this step has entered or resumed.
    pub arrived: Vec<StateId>,
    /// The button edges that its transitions have named: a button, and whether it is a press.
    used_edges: Vec<(VariableId, bool)>,
}

impl Marks {
    pub fn clear(&mut self) {
        (self.is_tick, self.is_instant_pass) = (false, false);
        self.spent.clear();
        self.fresh.clear();
        self.arrived.clear();
        self.used_edges.clear();
    }

    pub fn lets_edge_hold(&self, button: VariableId, is_press: bool) -> bool {
        !self.is_instant_pass || self.is_tick && !self.used_edges.contains(&(button, is_press))
    }
}

impl<'m> Runner<'m> {
    /// The transitions that have an active source, whatever their input, in order.
    pub fn candidates(&self) -> Vec<TransitionId> {
        let mut candidates = Vec::new();
        self.list_candidates(&mut candidates);
        candidates
    }

    /// The active sources of a transition, in the order they are tried.
    pub fn active_sources(&self, id: TransitionId) -> impl Iterator<Item = StateId> {
        let (named, top) = match self.program[id].sources {
            Sources::Named(named) => (named, None),
            Sources::TopLevel => (&[][..], self.active_states().next()),
        };
        let named = named.iter().copied().filter(|&source| self.is_active(source));
        named.chain(top.filter(|&state| !self.machine[state].is_final))
    }

    /// All that keeps a pass from taking a transition from an active `source` at this moment.
    pub fn obstacles(
        &self,
        id: TransitionId,
        source: StateId,
    ) -> impl Iterator<Item = Obstacle<'m>> {
        let is_taken = self.marks.is_instant_pass && self.taken().any(|(taken, _)| taken == id);
        let spent = self.marks.spent.iter().find(|&&leaf| self.machine.is_within(leaf, source));
        let tests = self.program[id].tests.iter().copied();
        let failed = tests.filter(move |&test| !self.passes(test, id, source));
        let marks = [is_taken.then_some(Obstacle::Taken), spent.copied().map(Obstacle::Spent)];
        marks.into_iter().flatten().chain(failed.map(Obstacle::Failed))
    }

    pub fn is_in_instant_pass(&self) -> bool {
        self.marks.is_instant_pass
    }

    /// The count that a transition with `for` has in `source`.
    pub fn held_for(&self, id: TransitionId, source: StateId) -> Nanos {
        self.program.count_in(id, source).map_or(0, |count| self.now.ages.counts[count.index()])
    }

    fn passes(&self, test: Test, id: TransitionId, source: StateId) -> bool {
        match test {
            Test::Outside(state) => !self.is_active(state),
            Test::After(duration) => self.time_in(source) >= duration,
            Test::Before(duration) => self.time_in(source) < duration,
            Test::Holds(condition) => self.holds(condition),
            Test::HeldFor(duration) => self.held_for(id, source) >= duration,
            Test::StackHasRoom => self.now.suspended.len() < limits::STACK_DEPTH,
            Test::StackHasStates => !self.now.suspended.is_empty(),
        }
    }

    fn list_candidates(&self, candidates: &mut Vec<TransitionId>) {
        candidates.extend(&self.machine.wildcards);
        for state in self.active_states() {
            candidates.extend(&self.machine[state].transitions);
        }
        candidates.sort();
        candidates.dedup();
    }

    /// A state that the pass enters is spent, so the candidates at its start are all that matter.
    pub(super) fn pass(
        &mut self,
        program: &Program<'m>,
        event: Option<EventId>,
        watcher: &mut impl Watcher,
    ) {
        let mut candidates = std::mem::take(&mut self.candidates);
        if candidates.is_empty() {
            self.list_candidates(&mut candidates);
        }
        let arrivals_before = self.marks.arrived.len();
        for &id in candidates.iter().filter(|&&id| program.machine[id].answers(event)) {
            let is_open = |&source: &StateId| self.obstacles(id, source).next().is_none();
            let Some(source) = self.active_sources(id).find(is_open) else { continue };
            watcher.choosing(self, event, Some((id, source)));
            self.take(program, id, source);
            if self.leaves().all(|leaf| self.marks.spent.contains(&leaf)) {
                break;
            }
        }
        watcher.choosing(self, event, None);
        if self.marks.arrived.len() > arrivals_before {
            candidates.clear();
        }
        self.candidates = candidates;
    }

    pub(super) fn instant_passes(&mut self, program: &Program<'m>, watcher: &mut impl Watcher) {
        while !self.marks.fresh.is_empty() {
            let fresh = std::mem::take(&mut self.marks.fresh);
            self.marks.spent = self.leaves().filter(|leaf| !fresh.contains(leaf)).collect();
            self.marks.is_instant_pass = true;
            self.pass(program, None, watcher);
        }
        self.marks.is_instant_pass = false;
    }

    pub(super) fn take(&mut self, program: &Program<'m>, id: TransitionId, source: StateId) {
        let machine = self.machine;
        self.effects.push(Effect::Took { transition: id, from: source });
        let active = self.now.active.iter().map(|visit| visit.state);
        let leaves =
            active.filter(|&state| machine.is_within(state, source) && machine[state].is_leaf());
        self.marks.spent.extend(leaves);
        if program.has_instant_passes() {
            self.marks.used_edges.extend(machine[id].guard.condition.edges());
        }
        for &operation in &program[id].operations {
            self.perform(operation, Some(id));
        }
    }
}
