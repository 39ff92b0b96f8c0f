//! Plays the text of a run from any line on.
//!
//! A run is a row of steps, numbered from 0: the start, then each tick, event and travel.

use std::rc::Rc;

use crate::engine::{Runner, Snapshot};
use crate::model::resolve::scope::{Names, Scope};
use crate::model::{Machine, Nanos, Span};
use crate::program::Program;
use crate::script::parse::parse_in;
use crate::sim::{Cause, Command, Failure, Observer, Session, Step};
use crate::tasks::play::too_busy;

pub struct Stage<'m> {
    program: Rc<Program<'m>>,
    names: Names,
}

/// The clock of a run, which a resumed session does not have.
#[derive(Clone, Copy, Default)]
pub struct Clock {
    pub step: u64,
    pub tick: u64,
    pub time: Nanos,
}

impl<'m> Stage<'m> {
    pub fn new(machine: &'m Machine) -> Self {
        Self { program: Rc::new(Program::new(machine)), names: Names::of(machine) }
    }

    pub fn machine(&self) -> &'m Machine {
        self.program.machine
    }

    pub fn scope(&self) -> Scope<'_> {
        Scope { machine: self.machine(), names: &self.names }
    }

    /// With no snapshot, it has yet to start.
    pub fn session(&self, snapshot: Option<&Snapshot>) -> Session<'m> {
        match snapshot {
            Some(it) => Session::resume(Runner::resume(self.program.clone(), it.clone())),
            None => Session::of(self.program.clone()),
        }
    }

    /// None for a comment or an empty line.
    pub fn command(&self, line: &[u8]) -> Result<Option<Command>, String> {
        let line = String::from_utf8_lossy(line);
        match parse_in(line.trim_start_matches('\u{feff}').trim_end(), self.scope()) {
            Ok(mut script) => Ok(script.lines.pop().map(|(command, _)| command)),
            Err(mut problems) => Err(problems.remove(0).message),
        }
    }
}

impl Observer for Clock {
    fn after(&mut self, step: &Step) {
        if step.cause != Cause::Start {
            self.step += step.count;
        }
        if let Cause::Tick { dt } = step.cause {
            self.tick += step.count;
            self.time = self.time.saturating_add(dt.saturating_mul(step.count));
        }
    }
}

pub fn makes_a_step(command: &Command) -> bool {
    !command.is_a_setting() && !matches!(command, Command::Expect(_))
}

pub fn in_words(failure: Failure) -> String {
    match failure {
        Failure::Unmet(mismatch) => mismatch.to_string(),
        Failure::TooBusy => too_busy(Span::default()).message,
    }
}
