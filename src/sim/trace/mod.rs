//! The trace of a run. Steps become entries, with runs of like ticks folded into one, and a
//! format writes each entry as soon as it is complete.

mod csv;
mod entry;
mod jsonl;
mod text;

use std::io::{self, Write};
use std::ops::ControlFlow;

pub use csv::Csv;
pub use entry::refusal_title;
pub use jsonl::JsonLines;
pub use text::{Text, path_line};

use self::entry::{Entry, action_words};
use super::why::{self, Refusal};
use super::{Cause, Observer, Session, Step};
use crate::engine::Runner;
use crate::model::{Machine, Move, StateId, TransitionId, Value, VariableId};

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
    label: (&'static str, String),
    /// Noted before a step, since the step changes what it describes.
    before: Option<Before>,
    /// The last entry, if further ticks may join it.
    open: Option<Entry>,
    /// The first failure to write. Nothing is written after it.
    outcome: io::Result<()>,
}

struct Before {
    from: StateId,
    read: Vec<(VariableId, Value)>,
    refusals: Vec<Refusal>,
}

impl<'a> Trace<'a> {
    pub fn new(
        machine: &'a Machine,
        format: &'a dyn Format,
        says_why: bool,
        out: &'a mut dyn Write,
    ) -> Self {
        let label = ("", String::new());
        Self { format, out, says_why, machine, label, before: None, open: None, outcome: Ok(()) }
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

    fn look(&self, cause: Cause, runner: &Runner) -> Before {
        let chosen = match cause {
            Cause::Tick { .. } => runner.choose(None),
            Cause::Event(event) => runner.choose(Some(event)),
            Cause::Start | Cause::Travel => None,
        };
        let read = chosen.into_iter().flat_map(|id| self.machine[id].guard.condition.variables());
        Before {
            from: runner.state(),
            read: read.map(|id| (id, runner.value(id))).collect(),
            refusals: if self.says_why { why::refusals(cause, runner) } else { Vec::new() },
        }
    }

    fn close_entry(&mut self) {
        if let (Some(entry), Ok(())) = (self.open.take(), &self.outcome) {
            self.outcome = self.format.entry(&entry, self.machine, self.out);
        }
    }
}

impl Observer for Trace<'_> {
    fn before(&mut self, cause: Cause, runner: &Runner) {
        if self.outcome.is_ok() {
            self.before = Some(self.look(cause, runner));
        }
    }

    fn after(&mut self, step: &Step) {
        if self.outcome.is_err() {
            return;
        }
        if step.cause == Cause::Start {
            self.outcome = self.format.begin(self.out);
        }
        // Skipped ticks have no `before`. They change only the time, so now is as good.
        let Before { from, read, refusals } =
            self.before.take().unwrap_or_else(|| self.look(step.cause, step.runner));
        let transition = step.taken().map(|(id, _)| id);
        let is_internal = |id: TransitionId| self.machine[id].movement == Move::Internal;
        let stays = matches!(step.cause, Cause::Tick { .. }) && transition.is_none_or(is_internal);
        let earlier = self.open.take_if(|open| {
            let (old, new) = (open.refusals.iter(), refusals.iter());
            stays
                && open.transition == transition
                && old.map(|it| &it.gist).eq(new.map(|it| &it.gist))
        });
        self.close_entry();
        self.open = Some(Entry {
            cause: step.cause,
            count: step.count + earlier.map_or(0, |it| it.count),
            tick: step.tick,
            time: step.time,
            label: (!self.label.1.is_empty()).then(|| self.label.clone()),
            from,
            state: step.runner.state(),
            transition,
            read,
            effects: step.runner.effects().to_vec(),
            refusals,
        });
        if !stays {
            self.close_entry();
        }
    }

    fn labelled(&mut self, kind: &'static str, text: &str) {
        self.label.0 = kind;
        text.clone_into(&mut self.label.1);
    }

    fn waiting(&mut self) -> ControlFlow<()> {
        if self.outcome.is_ok() {
            self.outcome = self.out.flush();
        }
        if self.outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}
