//! Refuses a large file that is past a limit, in a fraction of the time that loading it takes.
//!
//! A skim of the text cuts out the states and transitions that are plainly within the limits. The
//! few that are left are loaded in the usual way, so the resolver stays the only judge. What the
//! skim misses is still found by loading the whole file.

mod excerpt;
#[cfg(test)]
mod tests;

use std::ops::Range;

use rustc_hash::FxHashSet;

use self::excerpt::Excerpt;
use super::{Format, crossfire, read, yaml};
use crate::model::draft::MoveDraft;
use crate::model::resolve::resolve;
use crate::model::time::{SECOND, parse_duration};
use crate::model::value::parse_number;
use crate::model::{Draft, Problem, Rule, expression, limits};

/// The limit that `text` is past, if it has over `large` bytes and that is quick to find.
pub fn check(format: Format, text: &str, large: usize) -> Result<(), Problem> {
    let mut sieve = Sieve::default();
    match format {
        Format::Yaml if yaml::is_large(text, large) => yaml::sift(text, &mut sieve)?,
        Format::Crossfire if text.len() > large => crossfire::sift(text, &mut sieve)?,
        _ => return Ok(()),
    }
    // With little to cut, this would only do the work of loading twice.
    let cut: usize = sieve.cuts.iter().map(Range::len).sum();
    if cut < text.len() / 2 {
        return Ok(());
    }
    let excerpt = Excerpt::new(text, &sieve.cuts);
    let mut drafts = read(format, &excerpt.text, "").drafts.into_iter();
    match drafts.find_map(|(draft, _)| limit_passed_by(draft)) {
        Some(problem) => Err(Problem { span: excerpt.locate(problem.span), ..problem }),
        None => Ok(()),
    }
}

fn limit_passed_by(mut draft: Draft) -> Option<Problem> {
    // Most states are cut, and the resolver would give up after so many unknown ones.
    for transition in &mut draft.transitions {
        (transition.from, transition.except, transition.with) = Default::default();
        transition.movement = MoveDraft::Internal;
    }
    // If the tick rate is a const that was cut, the shortest tick makes no duration too long.
    if let Some(rate) = &mut draft.tick_rate
        && parse_number(&rate.value).is_none()
        && draft.consts.iter().all(|(name, _)| name.value != rate.value)
    {
        rate.value = limits::TICK_RATE.to_string().into();
    }
    resolve(&draft).err()?.into_iter().find(|problem| problem.rule == Rule::LimitExceeded)
}

/// Says which values need a closer look, and collects the parts of the text that have none.
#[derive(Default)]
pub struct Sieve<'a> {
    /// In the order of the text, and apart.
    cuts: Vec<Range<usize>>,
    /// Fields and values that were caught to find out what they mean, which takes one of each.
    samples: FxHashSet<(&'a str, &'a str)>,
}

impl<'a> Sieve<'a> {
    /// Whether a value of `field`, as it is written, could be past a limit.
    pub fn catches(&mut self, field: &'a str, written: &'a str) -> bool {
        match field {
            "doc" => false,
            "when" | "never" | "assume" => expression::may_pass_limits(written),
            // The least limit that a const can be held to is that on the tick rate.
            "consts" => parse_number(written).is_none_or(|it| it > f64::from(limits::TICK_RATE)),
            // No tick is longer than a second.
            "after" => {
                parse_duration(written, SECOND, |_| None).is_err() && self.is_new(field, written)
            }
            _ => written.len() > limits::NAME_BYTES,
        }
    }

    /// Whether this is the first time that `field` has a value written so.
    pub fn is_new(&mut self, field: &'a str, written: &'a str) -> bool {
        self.samples.insert((field, written))
    }

    /// Cuts a part that comes after the earlier ones, or holds some of them.
    pub fn cut(&mut self, mut part: Range<usize>) {
        while let Some(last) = self.cuts.pop_if(|last| last.end >= part.start) {
            part.start = part.start.min(last.start);
        }
        self.cuts.push(part);
    }
}
