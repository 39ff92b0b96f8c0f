//! Durations, and the timers that have one.

use super::Resolver;
use super::index::Sort;
use crate::model::machine::{ANIM_DONE_NAME, Timer};
use crate::model::name::{as_word, code, nearest};
use crate::model::time::{DURATION_HELP, DurationError};
use crate::model::{Nanos, Problem, Rule, Text, TimerId};

impl Resolver<'_> {
    pub(super) fn timers(&mut self) {
        for draft in &self.draft.timers {
            self.scope().index_declaration(Sort::Timer, &draft.name);
            if draft.name.value == ANIM_DONE_NAME {
                let problem =
                    Problem::new(Rule::DuplicateName, draft.name.span, "`anim_done` is built in");
                self.problems.push(problem.help("give the timer another name"));
            }
            let lasts = match &draft.lasts {
                Some(text) => self.length(text, "lasts"),
                None => {
                    let message = format!("the timer {} has no duration", code(&draft.name.value));
                    let problem = Problem::mismatch(draft.name.span, message);
                    self.problems.push(problem.help("write it as `2s`, or as `{lasts: 2s}`"));
                    None
                }
            };
            let timer = Timer {
                name: draft.name.value.to_string(),
                span: draft.name.span,
                lasts: lasts.unwrap_or(1),
                within: draft.within.as_ref().and_then(|name| self.state(name)),
            };
            let id = TimerId::new(self.machine.timers.len());
            self.names.timers.entry(timer.name.clone()).or_insert(id);
            self.machine.timers.push(timer);
        }
    }

    /// A duration under `key`, which has to be above zero.
    pub(super) fn length(&mut self, text: &Text, key: &str) -> Option<Nanos> {
        let duration = self.duration(text)?;
        if duration == 0 {
            let problem = Problem::mismatch(text.span, format!("`{key}` has to be above zero"));
            self.problems.push(problem.help("the least that a tick can tell is `1 tick`"));
            return None;
        }
        Some(duration)
    }

    pub(super) fn duration(&mut self, text: &Text) -> Option<Nanos> {
        self.scope().index_amount(text);
        if self.names.broken.contains(text.value.as_str()) {
            return None;
        }
        let parsed = self.scope().duration(&text.value).map_err(|error| {
            let message = format!("{} {}", code(&text.value), error.predicate());
            let consts = self.machine.consts.iter().map(|it| it.name.as_str());
            if self.scope().find_timer(&text.value).is_some() {
                let test = code(&format!("when: expired({})", as_word(&text.value)));
                return Problem::mismatch(text.span, format!("{message}, but a timer"))
                    .help(format!("write {test}, or make the duration a const that both use"));
            }
            match (error, nearest(&text.value, consts)) {
                (DurationError::TooLong, _) => Problem::limit(text.span, message),
                (DurationError::Malformed, Some(name)) => {
                    Problem::new(Rule::UnknownName, text.span, message)
                        .help(format!("did you mean {}?", code(name)))
                }
                _ => Problem::mismatch(text.span, message).help(DURATION_HELP),
            }
        });
        self.note(parsed)
    }
}
