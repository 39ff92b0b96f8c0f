//! Odds, the ends of a range, and the knobs that stand for such amounts.

use super::scope::Scope;
use crate::model::name::code;
use crate::model::odds::{self, ODDS_HELP, Odds};
use crate::model::{Amount, Problem, Span, Text};

impl Scope<'_> {
    /// A literal or a const.
    pub fn odds(self, text: &str, span: Span) -> Result<Odds, Problem> {
        let constant = || self.constant(text).filter(|it| it.duration.is_none()).map(|it| it.value);
        let Some(fraction) = odds::parse_fraction(text).or_else(constant) else {
            let problem = Problem::mismatch(span, format!("{} is not a chance", code(text)));
            return Err(match self.find_variable(text) {
                Some(_) => {
                    problem.help("for odds that the game sets, declare a knob under `tuning`")
                }
                None => problem.help(ODDS_HELP),
            });
        };
        odds::from_fraction(fraction).ok_or_else(|| {
            Problem::mismatch(span, format!("{} is not from 0 to 100%", code(text))).help(ODDS_HELP)
        })
    }

    /// Both ends of `1s..3s`, or else all of it, each with its offset.
    pub(super) fn ends_of(self, text: &str) -> Vec<(usize, &str)> {
        let is_name = self.find_const(text.trim()).is_some() || self.find_knob(text).is_some();
        match text.split_once("..") {
            Some((least, most)) if !is_name => vec![(0, least), (text.len() - most.len(), most)],
            _ => vec![(0, text)],
        }
    }

    /// None unless `text` names a knob, which has to be of the type `wanted`, as is `example`.
    pub(super) fn knob_amount(
        self,
        text: &Text,
        wanted: &str,
        example: &str,
    ) -> Option<Result<Amount, Problem>> {
        let id = self.find_knob(&text.value)?;
        self.names.used_knobs.borrow_mut().insert(id);
        let knob = &self.machine[id];
        if knob.kind.name() == wanted {
            return Some(Ok(Amount { value: knob.default.rank().unsigned_abs(), knob: Some(id) }));
        }
        let (name, kind) = (code(&knob.name), knob.kind.with_article());
        let problem = Problem::mismatch(
            text.span,
            format!("{name} is {kind}, and a knob here has to be of type {wanted}"),
        )
        .related(knob.span, "declared here")
        .help(format!("write its default in the way of `{example}`, or give it `type: {wanted}`"));
        Some(Err(problem))
    }
}
