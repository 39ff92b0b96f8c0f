//! Writes a definition with its states merged, once that is proved to change nothing.

use crate::analysis::Budget;
use crate::analysis::diff::{self, Ignored};
use crate::analysis::merge::apply::{self, Failure, Merged};
use crate::formats;
use crate::model::resolve::resolve;
use crate::model::{Draft, Origin};

pub struct Proved {
    pub merged: Merged,
    pub text: String,
    /// The proof does not hold for ticks of any length.
    pub rests_on_the_rate: bool,
}

/// Proves the text as it will be read, so that the proof covers the writing too.
pub fn merge(original: &Draft, all: bool, budget: u64) -> Result<Proved, Failure> {
    let merged = apply::apply(original, all, budget)?;
    let text = formats::yaml::write(&merged.draft);
    let before = resolve(&Draft { origin: Origin::Native, ..original.clone() })
        .map_err(|_| Failure::Unproved)?;
    let after = formats::load("merged.fsm.yaml".as_ref(), text.clone().into()).definitions.pop();
    let after = after.ok_or(Failure::Unproved)?.machine;
    let ignored = Ignored { names: true, vars: false };
    if !diff::compare(&before, &after, ignored, &Budget::for_machine(budget, &before))?
        .is_equivalent()
    {
        return Err(Failure::Unproved);
    }
    let rests_on_the_rate =
        diff::rests_on_the_rate(&before, &after, ignored, &Budget::for_machine(budget, &before));
    Ok(Proved { merged, text, rests_on_the_rate })
}
