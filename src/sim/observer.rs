//! Watching a run, step by step.

use std::ops::ControlFlow;

use crate::engine::{Runner, Watcher};
use crate::model::{EventId, Nanos, StateId, TransitionId, Value, VariableId};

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

impl Step<'_, '_> {
    /// The transition it took, and the state it took it from.
    pub fn taken(&self) -> Option<(TransitionId, StateId)> {
        self.runner.taken().next()
    }
}

/// Watches a run. `()` and `None` watch nothing, and a pair is two observers.
pub trait Observer {
    /// Before a step's transition is chosen. For a tick, its time has already passed.
    /// Ticks that are skipped because they repeat the one before them come to `after` only.
    fn before(&mut self, _cause: Cause, _runner: &Runner) {}

    fn after(&mut self, _step: &Step) {}

    /// A parameter was given a value out of its range, and holds the nearest one instead.
    fn clamped(&mut self, _id: VariableId, _given: Value, _runner: &Runner) {}

    /// A row of a recording begins. `text` is its `frame`, `tick` or `time`, or empty.
    fn labelled(&mut self, _kind: &'static str, _text: &str) {}

    /// The run is about to wait for more input. `Break` says that nobody is watching any more.
    fn waiting(&mut self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Whether to leave out the ticks that a `tick` or a `wait` has still to run.
    fn is_interrupted(&self) -> bool {
        false
    }
}

impl Observer for () {}

impl<O: Observer + ?Sized> Observer for &mut O {
    fn before(&mut self, cause: Cause, runner: &Runner) {
        (**self).before(cause, runner);
    }

    fn after(&mut self, step: &Step) {
        (**self).after(step);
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
    fn before(&mut self, cause: Cause, runner: &Runner) {
        self.0.before(cause, runner);
        self.1.before(cause, runner);
    }

    fn after(&mut self, step: &Step) {
        self.0.after(step);
        self.1.after(step);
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
    /// None once the observer has been told of the step.
    cause: Option<Cause>,
    observer: &'a mut O,
}

impl<'a, O> Watch<'a, O> {
    pub fn new(cause: Cause, observer: &'a mut O) -> Self {
        Self { cause: Some(cause), observer }
    }
}

impl<O: Observer> Watcher for Watch<'_, O> {
    fn choosing(
        &mut self,
        runner: &Runner,
        _: Option<EventId>,
        _: Option<(TransitionId, StateId)>,
    ) {
        if let Some(cause) = self.cause.take() {
            self.observer.before(cause, runner);
        }
    }
}
