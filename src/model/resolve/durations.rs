//! Durations and ranges of them, and the timers that have one.

use super::Resolver;
use super::index::Sort;
use crate::model::machine::{ANIM_DONE_NAME, Timer};
use crate::model::name::{as_word, code, nearest};
use crate::model::time::{DURATION_HELP, DurationError};
use crate::model::{Amount, Origin, Problem, Rule, Span, Spread, Text, TimerId};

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
                Some(text) => self.spread(text).filter(|&it| self.is_above_zero(it, text, "lasts")),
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
                lasts: lasts.unwrap_or_default(),
                within: draft.within.as_ref().and_then(|name| self.state(name)),
            };
            let id = TimerId::new(self.machine.timers.len());
            self.names.timers.entry(timer.name.clone()).or_insert(id);
            self.machine.timers.push(timer);
        }
    }

    /// A duration under `key`, which has to be above zero.
    pub(super) fn length(&mut self, text: &Text, key: &str) -> Option<Amount> {
        let least = self.duration(text, key)?;
        self.is_above_zero(Spread { least, most: None }, text, key).then_some(least)
    }

    fn is_above_zero(&mut self, spread: Spread, text: &Text, key: &str) -> bool {
        let is_zero = spread.least == 0.into() && spread.most.is_none_or(|it| it == 0.into());
        if is_zero {
            let problem = Problem::mismatch(text.span, format!("`{key}` has to be above zero"));
            self.problems.push(problem.help("the least that a tick can tell is `1 tick`"));
        }
        !is_zero
    }

    /// One under a `key` that takes no range.
    pub(super) fn duration(&mut self, text: &Text, key: &str) -> Option<Amount> {
        let spread = self.spread(text)?;
        if spread.is_range() {
            let problem = Problem::mismatch(text.span, format!("`{key}` cannot be a range here"));
            self.problems.push(problem.help("only `after` and a timer are drawn by a roll"));
        }
        Some(spread.least)
    }

    /// A duration, or a range of them.
    pub(super) fn spread(&mut self, text: &Text) -> Option<Spread> {
        self.scope().index_amount(text);
        let part = |(start, end): (usize, &str)| {
            Text::new(end.trim(), text.locate(Span::new(start, start + end.len())))
        };
        let [least, most] = match self.scope().ends_of(&text.value)[..] {
            [least, most] => [least, most].map(part),
            _ => return Some(Spread { least: self.end(text)?, most: None }),
        };
        let (low, high) = (self.end(&least), self.end(&most));
        let (least, most) = low.zip(high)?;
        if let Some(with) = self.wrong_tuning(|values| least.among(values) > most.among(values)) {
            let message = format!("the range {} runs backwards{with}", code(&text.value));
            let help = "write the shorter duration first, and give each its unit";
            self.problems.push(Problem::mismatch(text.span, message).help(help));
        }
        Some(Spread { least, most: Some(most) })
    }

    fn end(&mut self, text: &Text) -> Option<Amount> {
        if self.names.broken.contains(text.value.as_str()) {
            return None;
        }
        if let Some(knob) = self.scope().knob_amount(text, "duration", "500ms") {
            return self.note(knob);
        }
        if self.machine.origin == Origin::Native && self.scope().is_bare_number(&text.value) {
            self.machine.bare_durations.push(text.clone());
        }
        let parsed = self.scope().duration(&text.value).map_err(|error| {
            let message = format!("{} {}", code(&text.value), error.predicate());
            let consts = self.machine.consts.iter().map(|it| it.name.as_str());
            if self.scope().find_timer(&text.value).is_some() {
                let test = code(&format!("when: expired({})", as_word(&text.value)));
                return Problem::mismatch(text.span, format!("{message}, but a timer"))
                    .help(format!("write {test}, or make the duration a const that both use"));
            }
            let counted = text.value.rsplit_once(' ').map(|(name, _unit)| name);
            if let Some(name) = counted.filter(|it| self.scope().find_knob(it).is_some()) {
                let help = format!("write {} alone, and give the unit under `tuning`", code(name));
                return Problem::mismatch(text.span, "a knob has its own unit").help(help);
            }
            if let Some(problem) = self.scope().not_a_literal(&text.value, text.span) {
                return problem
                    .help("for a duration that the game sets, declare a knob under `tuning`");
            }
            let knobs = self.machine.knobs().map(|id| self.machine[id].name.as_str());
            match (error, nearest(&text.value, consts.chain(knobs))) {
                (DurationError::TooLong, _) => Problem::limit(text.span, message),
                (DurationError::Malformed, Some(name)) => Problem::new(
                    Rule::UnknownName,
                    text.span,
                    message,
                )
                .suggest(&text.value, "names", [name].into_iter()),
                _ => Problem::mismatch(text.span, message).help(DURATION_HELP),
            }
        });
        self.note(parsed).map(Amount::from)
    }
}
