//! What taking a transition does.

use super::{Effect, Frame, Phase, Runner, Visit, Watcher};
use crate::model::machine::Passed;
use crate::model::tuning::passed_with;
use crate::model::{Action, AnimationId, Datum, StateId, TransitionId, Value, VariableId};
use crate::program::{Descent, Operation, Owner, Roll};

/// The state that a move names, and what it gives to that one.
#[derive(Clone, Copy)]
struct Target<'a> {
    state: StateId,
    with: &'a Passed,
    plays: Option<AnimationId>,
}

impl Runner<'_> {
    /// `edge` is the transition that the operation belongs to, if any.
    pub(super) fn perform(
        &mut self,
        operation: Operation,
        edge: Option<TransitionId>,
        watcher: &mut dyn Watcher,
    ) {
        match operation {
            Operation::UseUp(trigger) => self.clear(trigger),
            Operation::ResetClocks => {
                edge.into_iter().for_each(|id| self.reset_clocks(Owner::Edge(id)))
            }
            Operation::MakeWayFor(target) => self.exit(self.in_the_way_of(target), watcher),
            Operation::ExitActive => self.exit_active(watcher),
            Operation::ExitSuspended => {
                while let Some(frame) = self.now.suspended.pop() {
                    self.now.active = frame.visits;
                    self.exit_active(watcher);
                }
            }
            Operation::Do(actions) => self.run(actions, Phase::Do, watcher),
            Operation::Suspend => self.suspend(),
            Operation::Resume => self.resume_suspended(),
            Operation::Enter { target, with, with_knobs, plays } => {
                let with = &passed_with(with, with_knobs, &self.now.values);
                let inactive =
                    self.machine.lineage(target).take_while(|&state| !self.is_active(state));
                let outermost = inactive.last().unwrap_or(target);
                self.enter(outermost, Target { state: target, with, plays }, watcher);
            }
        }
    }

    fn in_the_way_of(&self, target: StateId) -> StateId {
        if self.is_active(target) {
            return target;
        }
        let machine = self.machine;
        let holder = machine.lineage(target).find(|&state| self.is_active(state));
        self.active_states().find(|&state| machine[state].parent == holder).unwrap_or(target)
    }

    fn exit_active(&mut self, watcher: &mut dyn Watcher) {
        if let Some(top) = self.now.active.first() {
            self.exit(top.state, watcher);
        }
    }

    fn exit(&mut self, outermost: StateId, watcher: &mut dyn Watcher) {
        let machine = self.machine;
        let is_inside = |visit: &Visit| machine.is_within(visit.state, outermost);
        while let Some(place) = self.now.active.iter().rposition(is_inside) {
            let state = self.now.active.remove(place).state;
            if state != outermost
                && let Some(bookmark) =
                    machine[state].parent.and_then(|it| self.program.bookmark_of(it))
            {
                self.now.bookmarks[bookmark.index()] = state;
            }
            self.deactivate(state);
            self.run(&machine[state].exit, Phase::Exit(state), watcher);
            self.effects.push(Effect::Exited(state));
        }
    }

    fn suspend(&mut self) {
        let visits = std::mem::take(&mut self.now.active);
        for visit in visits.iter().rev() {
            self.deactivate(visit.state);
            self.effects.push(Effect::Suspended(visit.state));
        }
        let cues = self.program.cues.iter().copied().filter(|&cue| self.value(cue).is_true());
        self.now.suspended.push(Frame { visits, cues: cues.collect() });
    }

    fn deactivate(&mut self, state: StateId) {
        let slot = self.program.layout.slot_of(state);
        for (clock, time) in self.program.clocks.iter().zip(&mut self.now.ages.clocks) {
            if clock.slot == Some(slot) {
                *time = 0;
            }
        }
        self.marks.spent.retain(|&leaf| leaf != state);
        self.marks.fresh.retain(|&leaf| leaf != state);
    }

    fn resume_suspended(&mut self) {
        let Some(Frame { visits, cues }) = self.now.suspended.pop() else { return };
        for cue in &self.program.cues {
            self.now.values[cue.index()] = Value::Bool(cues.contains(cue));
        }
        for visit in &visits {
            self.activate(visit.state);
            self.effects.push(Effect::Resumed(visit.state));
        }
        self.now.active = visits;
    }

    fn visit_to(&self, state: StateId, target: Target) -> Visit {
        let nothing = Passed::new();
        let (with, plays) =
            if state == target.state { (target.with, target.plays) } else { (&nothing, None) };
        let mut visit = Visit::new(self.machine, state, with, plays);
        for (place, field) in self.machine[state].fields.iter().enumerate() {
            if let Some(knob) = field.knob.filter(|_| with.iter().all(|&(at, _)| at != place)) {
                visit.data[place] = Datum::of(self.value(knob));
            }
        }
        visit
    }

    fn enter(&mut self, state: StateId, target: Target, watcher: &mut dyn Watcher) {
        let machine = self.machine;
        let visit =
            Visit { gates: self.draw_gates(state, watcher), ..self.visit_to(state, target) };
        let place = self.now.active.partition_point(|other| other.state < state);
        self.now.active.insert(place, visit);
        self.activate(state);
        if machine[state].instant {
            self.marks.fresh.push(state);
        }
        for &cue in self.program.cues.iter().filter(|&&cue| self.program.clears_cue(state, cue)) {
            self.now.values[cue.index()] = Value::Bool(false);
        }
        self.effects.push(Effect::Entered(state));
        self.run(&machine[state].enter, Phase::Enter(state), watcher);
        match self.program.descent_from(state, target.state) {
            Descent::Nowhere => {}
            Descent::Child(child) => self.enter(child, target, watcher),
            Descent::Bookmarked(bookmark) => {
                self.enter(self.now.bookmarks[bookmark.index()], target, watcher)
            }
            Descent::Regions(regions) => {
                regions.iter().for_each(|&region| self.enter(region, target, watcher))
            }
        }
    }

    fn activate(&mut self, state: StateId) {
        self.is_steady = false;
        self.has_moved = true;
        self.marks.arrived.push(state);
        if self.machine[state].is_leaf() {
            self.marks.spent.push(state);
        }
    }

    pub(super) fn run(&mut self, actions: &[Action], phase: Phase, watcher: &mut dyn Watcher) {
        for &action in actions {
            let effect = self.act(action, phase, watcher);
            self.effects.push(effect);
        }
    }

    fn act(&mut self, action: Action, phase: Phase, watcher: &mut dyn Watcher) -> Effect {
        match action {
            Action::Call(hook) => Effect::Called { hook, phase },
            Action::Set(var, value) => self.assign(var, value, phase),
            Action::Add(var, amount) => {
                let sum = (self.value(var).rank() + amount).clamp(i32::MIN.into(), i32::MAX.into());
                self.assign(var, self.machine[var].kind.clamp(Value::Int(sum as i32)), phase)
            }
            Action::Assign(.., source) => {
                let value = watcher.reads(self, action).unwrap_or(self.value(source));
                self.act(action.given(value, self.machine), phase, watcher)
            }
            Action::Start(timer) => {
                let lasts = match self.machine[timer].lasts {
                    spread if spread.is_range() => self.roll(Roll::Timer(timer), watcher),
                    spread => self.amount(spread.least),
                };
                self.now.ages.timers[timer.index()] = Some(lasts);
                Effect::Started { timer, lasts, phase }
            }
            Action::Stop(timer) => {
                self.now.ages.timers[timer.index()] = None;
                Effect::Stopped { timer, phase }
            }
            Action::Clear(signal) => {
                self.clear(signal);
                Effect::Cleared { signal, phase }
            }
        }
    }

    fn assign(&mut self, var: VariableId, value: Value, phase: Phase) -> Effect {
        self.is_steady &= self.value(var) == value;
        self.now.values[var.index()] = value;
        Effect::Assigned { var, value, phase }
    }

    pub(super) fn clear(&mut self, signal: VariableId) {
        self.is_steady &= !self.value(signal).is_true();
        self.set(signal, Value::Bool(false));
    }
}
