//! The trace of a run. Steps become entries, with runs of like ticks folded into one, and a
//! format writes each entry as soon as it is complete.

mod text;

use std::io::{self, Write};
use std::ops::ControlFlow;

pub use text::{Text, path_line};

use super::why::{self, Refusal};
use super::{Cause, Observer, Session, Step};
use crate::engine::Effect;
use crate::model::{Machine, Move, Nanos, StateId, TransitionId, Value, VariableId};

/// One step, or several ticks in a row that stayed in a state and did the same.
/// All but `count` is as of the last of them.
pub struct Entry {
    pub cause: Cause,
    pub count: u64,
    pub tick: u64,
    pub time: Nanos,
    /// The active state before and after.
    pub from: StateId,
    pub state: StateId,
    pub transition: Option<TransitionId>,
    /// What that transition's condition read.
    pub read: Vec<(VariableId, Value)>,
    pub effects: Vec<Effect>,
    /// Only if the trace says why.
    pub refusals: Vec<Refusal>,
}

pub trait Format {
    fn begin(&self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    fn entry(&self, entry: &Entry, machine: &Machine, out: &mut dyn Write) -> io::Result<()>;

    fn end(&self, _session: &Session, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}

pub struct Trace<'a> {
    format: &'a dyn Format,
    out: &'a mut dyn Write,
    says_why: bool,
    machine: &'a Machine,
    /// Noted before a step, since the step changes what they describe.
    from: StateId,
    read: Vec<(VariableId, Value)>,
    refusals: Vec<Refusal>,
    /// The last entry, if further ticks may join it.
    open: Option<Entry>,
    /// The first failure to write. Nothing is written after it.
    outcome: io::Result<()>,
}

impl<'a> Trace<'a> {
    pub fn new(
        machine: &'a Machine,
        format: &'a dyn Format,
        says_why: bool,
        out: &'a mut dyn Write,
    ) -> Self {
        let (read, refusals) = (Vec::new(), Vec::new());
        let from = machine.initial;
        Self { format, out, says_why, machine, from, read, refusals, open: None, outcome: Ok(()) }
    }

    /// Writes what is left, and the format's ending if the run came to one.
    pub fn finish(mut self, session: Option<&Session>) -> io::Result<()> {
        self.close_entry();
        self.outcome?;
        if let Some(session) = session {
            self.format.end(session, self.out)?;
        }
        self.out.flush()
    }

    fn close_entry(&mut self) {
        if let (Some(entry), Ok(())) = (self.open.take(), &self.outcome) {
            self.outcome = self.format.entry(&entry, self.machine, self.out);
        }
    }

    /// Whether the step is a tick that stays in its state.
    fn stays(&self, step: &Step) -> bool {
        let is_internal = |(id, _): (TransitionId, _)| self.machine[id].movement == Move::Internal;
        matches!(step.cause, Cause::Tick { .. }) && step.taken().is_none_or(is_internal)
    }

    fn continues(&self, entry: &Entry, step: &Step) -> bool {
        let gist = |refusal: &'_ Refusal| refusal.gist.clone();
        self.stays(step)
            && entry.transition == step.taken().map(|(id, _)| id)
            && entry.refusals.iter().map(gist).eq(self.refusals.iter().map(gist))
    }
}

impl Observer for Trace<'_> {
    fn before(&mut self, cause: Cause, runner: &crate::engine::Runner) {
        if self.outcome.is_err() {
            return;
        }
        self.from = runner.state();
        let chosen = match cause {
            Cause::Tick { .. } => runner.choose(None),
            Cause::Event(event) => runner.choose(Some(event)),
            Cause::Start | Cause::Travel(_) => None,
        };
        let read = chosen.into_iter().flat_map(|id| self.machine[id].guard.condition.variables());
        self.read = read.map(|id| (id, runner.value(id))).collect();
        if self.says_why {
            self.refusals = why::refusals(cause, runner);
        }
    }

    fn after(&mut self, step: &Step) {
        if step.cause == Cause::Start {
            self.outcome = self.format.begin(self.out);
        }
        if self.outcome.is_err() {
            return;
        }
        if self.says_why && self.stays(step) && step.runner.repeats(1) > 0 {
            // Skipped ticks have no `before`. They changed only the time, so now is as good.
            self.refusals = why::refusals(step.cause, step.runner);
        }
        let joined = self.open.as_ref().is_some_and(|entry| self.continues(entry, step));
        let mut earlier = None;
        if joined {
            earlier = self.open.take();
        } else {
            self.close_entry();
        }
        let (count, mut effects) = earlier.map_or((0, Vec::new()), |it| (it.count, it.effects));
        step.runner.effects().clone_into(&mut effects);
        self.open = Some(Entry {
            cause: step.cause,
            count: count + step.count,
            tick: step.tick,
            time: step.time,
            from: self.from,
            state: step.runner.state(),
            transition: step.taken().map(|(id, _)| id),
            read: self.read.clone(),
            effects,
            refusals: self.refusals.clone(),
        });
        if !self.stays(step) {
            self.close_entry();
        }
    }

    fn waiting(&mut self) -> ControlFlow<()> {
        if self.outcome.is_ok() {
            self.outcome = self.out.flush();
        }
        if self.outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}
