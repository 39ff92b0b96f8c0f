//! Notices what a run does that the definition says cannot happen. None of it stops the run.

use rustc_hash::FxHashSet;

use super::expect::values_read;
use super::{Cause, Observer, Step};
use crate::engine::Runner;
use crate::model::name::{code, shown};

use crate::model::{Clause, Span, Value, VariableId};

/// Warns once of each cause.
#[derive(Clone, Default)]
pub struct Warnings {
    given: FxHashSet<Subject>,
    /// Each with the line of the script that caused it.
    fresh: Vec<(Span, String)>,
    line: Span,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Assume(usize),
    Never(usize),
    Range(VariableId),
}

impl Warnings {
    pub fn has_fresh(&self) -> bool {
        !self.fresh.is_empty()
    }

    /// The warnings since the last call. They are safe to print.
    pub fn take(&mut self) -> Vec<(Span, String)> {
        std::mem::take(&mut self.fresh)
    }

    #[cold]
    fn warn(&mut self, subject: Subject, message: impl FnOnce() -> String) {
        if self.given.insert(subject) {
            self.fresh.push((self.line, message()));
        }
    }
}

impl Observer for Warnings {
    fn reached(&mut self, line: Span) {
        self.line = line;
    }

    #[inline]
    fn before(&mut self, _: Cause, runner: &Runner) {
        for (place, Clause { condition, text, .. }) in runner.machine().assume.iter().enumerate() {
            if !runner.holds(condition) {
                self.warn(Subject::Assume(place), || {
                    let values = values_read(condition, runner);
                    format!("the assumption {} is broken: {values}", code(text))
                });
            }
        }
    }

    #[inline]
    fn after(&mut self, step: &Step) {
        let Step { cause: Cause::Tick { .. }, runner, tick, .. } = *step else { return };
        let machine = runner.machine();
        for (place, Clause { condition, held_for, text, .. }) in machine.never.iter().enumerate() {
            if runner.violates(place) {
                self.warn(Subject::Never(place), || {
                    let (text, values) = (code(text), values_read(condition, runner));
                    let length = held_for.map(|time| time.as_duration(machine));
                    let length = length.map(|it| format!(" for {it}")).unwrap_or_default();
                    format!(
                        "{text} should never hold{length}, and does after tick {tick}: {values}"
                    )
                });
            }
        }
    }

    #[cold]
    fn clamped(&mut self, id: VariableId, given: Value, runner: &Runner) {
        self.warn(Subject::Range(id), || {
            let variable = &runner.machine()[id];
            let held = variable.kind.clamp(given);
            let bound = if given.compare(held).is_lt() { "below its min" } else { "above its max" };
            let (given, held) = (variable.plain(given), variable.plain(held));
            format!("{} = {given} is {bound}, so {held} is used", shown(&variable.name))
        });
    }
}
