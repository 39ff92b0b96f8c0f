//! Which transitions a step takes.

use super::{Effect, Runner};
use crate::model::{Action, Condition, EventId, StateId, TransitionId, Value, VariableId, limits};
use crate::program::{Program, Roll, SHUT, Sources, Test};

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

    /// Whether a transition passes its tests from an active source. An analysis answers in the
    /// engine's place, to follow a step for values that it has not fixed.
    #[inline]
    fn passes(
        &mut self,
        runner: &Runner,
        tests: &[Test],
        id: TransitionId,
        source: StateId,
    ) -> bool {
        tests.iter().all(|test| runner.passes(test, id, source))
    }

    /// As `passes`, for whether the condition of a clock holds on this tick.
    #[inline]
    fn runs(&mut self, runner: &Runner, condition: &Condition) -> bool {
        runner.holds(condition)
    }

    /// The number that a roll comes up with, in the place of the dice.
    fn rolls(&mut self, _runner: &Runner, _roll: Roll) -> Option<u32> {
        None
    }

    /// The value of an action's source, in the place of the runner's.
    fn reads(&mut self, _runner: &Runner, _action: Action) -> Option<Value> {
        None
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
}

impl<'m> Runner<'m> {
    /// The transitions that have an active source, whatever their input, in order.
    pub fn candidates(&self) -> Vec<TransitionId> {
        let mut candidates = self.machine.wildcards.clone();
        for state in self.active_states() {
            candidates.extend(&self.machine[state].transitions);
        }
        candidates.sort();
        candidates.dedup();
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
        let tests = self.program[id].tests.iter().copied();
        let failed = tests.filter(move |test| !self.passes(test, id, source));
        self.marks_against(id, source).into_iter().flatten().chain(failed.map(Obstacle::Failed))
    }

    /// The obstacles that come of what the step has done so far.
    fn marks_against(&self, id: TransitionId, source: StateId) -> [Option<Obstacle<'m>>; 2] {
        let is_taken = self.marks.is_instant_pass
            && self.taken().any(|(taken, _)| self.machine.lead_of(taken) == id);
        [is_taken.then_some(Obstacle::Taken), self.spent_leaf(source).map(Obstacle::Spent)]
    }

    /// One at or below `state`, which the running pass has spent.
    pub fn spent_leaf(&self, state: StateId) -> Option<StateId> {
        self.marks.spent.iter().copied().find(|&leaf| self.machine.is_within(leaf, state))
    }

    /// Whether a press or a release of a button would count at this point of the step.
    pub fn lets_edge_hold(&self, button: VariableId, is_press: bool) -> bool {
        let marks = &self.marks;
        !marks.is_instant_pass || marks.is_tick && !marks.used_edges.contains(&(button, is_press))
    }

    pub fn is_in_instant_pass(&self) -> bool {
        self.marks.is_instant_pass
    }

    /// Luck is tried only once all else has passed, and is no obstacle before that.
    #[inline(always)]
    pub fn passes(&self, test: &Test, id: TransitionId, source: StateId) -> bool {
        match *test {
            Test::Outside(state) => !self.is_active(state),
            Test::After(duration) => self.time_in(source) >= self.amount(duration),
            Test::Before(duration) => self.time_in(source) < self.amount(duration),
            Test::Gate => {
                self.gate(id, source).is_some_and(|it| it != SHUT && self.time_in(source) >= it)
            }
            Test::Chance(_) | Test::Picked(_) => true,
            Test::Holds(condition) => self.holds(condition),
            Test::Reached => {
                self.program.clock_in(id, source).is_some_and(|it| self.has_reached(it))
            }
            Test::StackHasRoom => self.now.suspended.len() < limits::STACK_DEPTH,
            Test::StackHasStates => !self.now.suspended.is_empty(),
        }
    }

    #[inline(never)]
    fn list_tries(&mut self) {
        let mut tries = std::mem::take(&mut self.tries);
        tries.clear();
        for state in self.active_states() {
            let leads =
                self.machine[state].transitions.iter().filter(|&&id| self.machine[id].leads());
            tries.extend(leads.map(|&id| (id, state)));
        }
        for &id in &self.machine.wildcards {
            if let Some(source) = self.active_sources(id).next() {
                tries.push((id, source));
            }
        }
        let place_in_from = |id, source| self.active_sources(id).position(|it| it == source);
        tries.sort_by(|&(one, first), &(other, second)| {
            one.cmp(&other).then_with(|| place_in_from(one, first).cmp(&place_in_from(one, second)))
        });
        (self.tries, self.has_moved) = (tries, false);
    }

    /// A state that the pass enters is spent, so the sources at its start are all that matter.
    #[inline]
    pub(super) fn pass(
        &mut self,
        program: &Program<'m>,
        event: Option<EventId>,
        watcher: &mut impl Watcher,
    ) {
        if self.has_moved {
            self.list_tries();
        }
        let mut last_taken = None;
        for place in 0..self.tries.len() {
            let (id, source) = self.tries[place];
            if !program.machine[id].answers(event) {
                continue;
            }
            let is_first_choice = last_taken.is_none() && !self.marks.is_instant_pass;
            if !is_first_choice && (last_taken == Some(id) || !self.is_still_free(id, source)) {
                continue;
            }
            if !watcher.passes(self, &program[id].tests, id, source) {
                continue;
            }
            let Some(share) = self.try_luck(id, source, watcher) else { continue };
            watcher.choosing(self, event, Some((share, source)));
            self.take(program, share, source, watcher);
            last_taken = Some(id);
            if self.leaves().all(|leaf| self.marks.spent.contains(&leaf)) {
                break;
            }
        }
        watcher.choosing(self, event, None);
    }

    #[inline(never)]
    fn is_still_free(&self, id: TransitionId, source: StateId) -> bool {
        self.is_active(source) && self.marks_against(id, source).iter().all(Option::is_none)
    }

    #[inline(never)]
    pub(super) fn instant_passes(&mut self, program: &Program<'m>, watcher: &mut impl Watcher) {
        while !self.marks.fresh.is_empty() {
            let fresh = std::mem::take(&mut self.marks.fresh);
            self.marks.spent = self.leaves().filter(|leaf| !fresh.contains(leaf)).collect();
            self.marks.is_instant_pass = true;
            self.pass(program, None, watcher);
        }
        self.marks.is_instant_pass = false;
    }

    #[inline(never)]
    pub(super) fn take(
        &mut self,
        program: &Program<'m>,
        id: TransitionId,
        source: StateId,
        watcher: &mut dyn Watcher,
    ) {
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
            self.perform(operation, Some(id), watcher);
        }
    }
}
