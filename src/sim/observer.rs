//! Watching a run, step by step.

use std::ops::ControlFlow;

use crate::engine::{Runner, Watcher};
use crate::model::{Condition, EventId, Nanos, Span, StateId, TransitionId, Value, VariableId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Start,
    Tick { dt: Nanos },
    Event(EventId),
    Travel,
}

/// A step that has just been made. Its effects are the runner's.
pub struct Step<'a, 'm> {
    pub cause: Cause,
    /// More than 1 for a run of ticks that all did the same.
    pub count: u64,
    /// Ticks since the start, these included.
    pub tick: u64,
    /// Time since the start, this step included.
    pub time: Nanos,
    pub runner: &'a Runner<'m>,
}

/// A transition, and the source that it is taken from.
pub type Choice = (TransitionId, StateId);

/// Watches a run. `()` and `None` watch nothing, and a pair is two observers.
pub trait Observer {
    /// A line of a script is about to run.
    fn reached(&mut self, _line: Span) {}

    /// Before any step but the start takes a transition. For a tick, its time has already passed.
    /// Of a run of ticks that all do the same, only the last is shown.
    fn before(&mut self, _cause: Cause, _runner: &Runner) {}

    /// As `Watcher::choosing`: a pass is about to take `next`, or with none has come to its end.
    fn choosing(&mut self, _runner: &Runner, _event: Option<EventId>, _next: Option<Choice>) {}

    fn after(&mut self, _step: &Step) {}

    /// A travel to `state` is about to be made.
    fn travelling(&mut self, _state: StateId) {}

    /// An `expect that` or a `tick until` has been met.
    fn expected(&mut self, _condition: &Condition, _runner: &Runner) {}

    /// A parameter or a field was given a value out of its range, and has the nearest one instead.
    fn clamped(&mut self, _id: VariableId, _given: Value, _runner: &Runner) {}

    /// A row of a recording begins. `text` is its `frame`, `tick` or `time`, or empty.
    fn labelled(&mut self, _kind: &'static str, _text: &str) {}

    /// The run is about to wait for more input. `Break` says that nobody is watching any more.
    fn waiting(&mut self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Whether to leave out what a `tick`, a `wait` or a `repeat` has still to run.
    fn is_interrupted(&self) -> bool {
        false
    }
}

impl Observer for () {}

impl<O: Observer + ?Sized> Observer for &mut O {
    fn reached(&mut self, line: Span) {
        (**self).reached(line);
    }

    fn choosing(&mut self, runner: &Runner, event: Option<EventId>, next: Option<Choice>) {
        (**self).choosing(runner, event, next);
    }

    fn before(&mut self, cause: Cause, runner: &Runner) {
        (**self).before(cause, runner);
    }

    fn after(&mut self, step: &Step) {
        (**self).after(step);
    }

    fn travelling(&mut self, state: StateId) {
        (**self).travelling(state);
    }

    fn expected(&mut self, condition: &Condition, runner: &Runner) {
        (**self).expected(condition, runner);
    }

    fn clamped(&mut self, id: VariableId, given: Value, runner: &Runner) {
        (**self).clamped(id, given, runner);
    }

    fn labelled(&mut self, kind: &'static str, text: &str) {
        (**self).labelled(kind, text);
    }

    fn waiting(&mut self) -> ControlFlow<()> {
        (**self).waiting()
    }

    fn is_interrupted(&self) -> bool {
        (**self).is_interrupted()
    }
}

impl<O: Observer> Observer for Option<O> {
    fn reached(&mut self, line: Span) {
        if let Some(observer) = self {
            observer.reached(line);
        }
    }

    fn choosing(&mut self, runner: &Runner, event: Option<EventId>, next: Option<Choice>) {
        if let Some(observer) = self {
            observer.choosing(runner, event, next);
        }
    }

    fn before(&mut self, cause: Cause, runner: &Runner) {
        if let Some(observer) = self {
            observer.before(cause, runner);
        }
    }

    fn after(&mut self, step: &Step) {
        if let Some(observer) = self {
            observer.after(step);
        }
    }

    fn travelling(&mut self, state: StateId) {
        if let Some(observer) = self {
            observer.travelling(state);
        }
    }

    fn expected(&mut self, condition: &Condition, runner: &Runner) {
        if let Some(observer) = self {
            observer.expected(condition, runner);
        }
    }

    fn clamped(&mut self, id: VariableId, given: Value, runner: &Runner) {
        if let Some(observer) = self {
            observer.clamped(id, given, runner);
        }
    }

    fn labelled(&mut self, kind: &'static str, text: &str) {
        if let Some(observer) = self {
            observer.labelled(kind, text);
        }
    }

    fn waiting(&mut self) -> ControlFlow<()> {
        self.as_mut().map_or(ControlFlow::Continue(()), O::waiting)
    }

    fn is_interrupted(&self) -> bool {
        self.as_ref().is_some_and(O::is_interrupted)
    }
}

impl<A: Observer, B: Observer> Observer for (A, B) {
    fn reached(&mut self, line: Span) {
        self.0.reached(line);
        self.1.reached(line);
    }

    fn choosing(&mut self, runner: &Runner, event: Option<EventId>, next: Option<Choice>) {
        self.0.choosing(runner, event, next);
        self.1.choosing(runner, event, next);
    }

    fn before(&mut self, cause: Cause, runner: &Runner) {
        self.0.before(cause, runner);
        self.1.before(cause, runner);
    }

    fn after(&mut self, step: &Step) {
        self.0.after(step);
        self.1.after(step);
    }

    fn travelling(&mut self, state: StateId) {
        self.0.travelling(state);
        self.1.travelling(state);
    }

    fn expected(&mut self, condition: &Condition, runner: &Runner) {
        self.0.expected(condition, runner);
        self.1.expected(condition, runner);
    }

    fn clamped(&mut self, id: VariableId, given: Value, runner: &Runner) {
        self.0.clamped(id, given, runner);
        self.1.clamped(id, given, runner);
    }

    fn labelled(&mut self, kind: &'static str, text: &str) {
        self.0.labelled(kind, text);
        self.1.labelled(kind, text);
    }

    fn waiting(&mut self) -> ControlFlow<()> {
        self.0.waiting()?;
        self.1.waiting()
    }

    fn is_interrupted(&self) -> bool {
        self.0.is_interrupted() || self.1.is_interrupted()
    }
}

/// Passes on to an observer what the engine shows within a step.
pub(super) struct Watch<'a, O> {
    /// None if the observer has been told of the step.
    cause: Option<Cause>,
    observer: &'a mut O,
}

impl<'a, O> Watch<'a, O> {
    pub fn new(cause: Option<Cause>, observer: &'a mut O) -> Self {
        Self { cause, observer }
    }
}

impl<O: Observer> Watcher for Watch<'_, O> {
    #[inline]
    fn choosing(&mut self, runner: &Runner, event: Option<EventId>, next: Option<Choice>) {
        if let Some(cause) = self.cause.take() {
            self.observer.before(cause, runner);
        }
        self.observer.choosing(runner, event, next);
    }
}
