//! The trace of a run. Steps become entries, with runs of like ticks folded into one, and a
//! format writes each entry as soon as it is complete.

mod csv;
mod entry;
mod jsonl;
mod text;

use std::io::{self, Write};
use std::ops::ControlFlow;

pub use csv::Csv;
pub use entry::{action_words, refusal_title};
pub use jsonl::JsonLines;
pub use text::{Text, path_line};

use self::entry::{Entry, move_name};
use super::choices::{Choices, Chosen};
use super::{Cause, Choice, Observer, Session, Step};
use crate::engine::{Effect, Runner};
use crate::model::{EventId, Machine, StateId, Value, VariableId};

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
    machine: &'a Machine,
    label: (&'static str, String),
    /// Noted before a step, since the step changes them: the first leaf, and an event's fields.
    from: StateId,
    fields: Vec<(VariableId, Value)>,
    choices: Choices,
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
        Self {
            format,
            out,
            machine,
            label: ("", String::new()),
            from: machine.initial,
            fields: Vec::new(),
            choices: Choices::new(says_why),
            open: None,
            outcome: Ok(()),
        }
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
}

/// Whether a step may share its entry with others.
fn is_quiet(step: &Step) -> bool {
    let stands_out = |effect: &Effect| {
        matches!(
            effect,
            Effect::Entered(_) | Effect::Resumed(_) | Effect::Expired(_) | Effect::Lapsed(_)
        )
    };
    matches!(step.cause, Cause::Tick { .. })
        && step.runner.rolls().is_empty()
        && !step.runner.effects().iter().any(stands_out)
}

fn chose_alike(entry: &Entry, chosen: &Chosen) -> bool {
    let (old, new) = (entry.taken.iter(), chosen.taken.iter());
    let took_alike = old.map(|it| it.transition).eq(new.map(|it| it.transition));
    let (old, new) = (entry.refusals.iter(), chosen.refusals.iter());
    took_alike && old.map(|it| &it.gist).eq(new.map(|it| &it.gist))
}

impl Observer for Trace<'_> {
    fn before(&mut self, cause: Cause, runner: &Runner) {
        self.from = runner.state();
        if let Cause::Event(event) = cause {
            let fields = self.machine[event].fields.iter();
            self.fields = fields.map(|it| (it.variable, runner.value(it.variable))).collect();
        }
    }

    fn choosing(&mut self, runner: &Runner, event: Option<EventId>, next: Option<Choice>) {
        if self.outcome.is_ok() {
            self.choices.choosing(runner, event, next);
        }
    }

    fn after(&mut self, step: &Step) {
        if self.outcome.is_err() {
            return;
        }
        if step.cause == Cause::Start {
            self.outcome = self.format.begin(self.out);
        }
        let (chosen, is_quiet) = (self.choices.take(), is_quiet(step));
        if let Some(open) = &mut self.open
            && is_quiet
            && chose_alike(open, &chosen)
        {
            open.count += step.count;
            (open.tick, open.time) = (step.tick, step.time);
            (open.taken, open.refusals) = (chosen.taken, chosen.refusals);
            open.label.0 = self.label.0;
            open.label.1.clone_from(&self.label.1);
            step.runner.effects().clone_into(&mut open.effects);
            return;
        }
        self.close_entry();
        self.open = Some(Entry {
            cause: step.cause,
            count: step.count,
            tick: step.tick,
            time: step.time,
            label: self.label.clone(),
            from: self.from,
            leaves: step.runner.leaves().collect(),
            fields: std::mem::take(&mut self.fields),
            taken: chosen.taken,
            effects: step.runner.effects().to_vec(),
            rolls: step.runner.rolls().iter().map(|&(_, number)| number).collect(),
            refusals: chosen.refusals,
        });
        if !is_quiet {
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
