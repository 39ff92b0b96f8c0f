//! Writes a definition with its states merged, once that is proved to change nothing.

use crate::analysis::diff::{self, Ignored};
use crate::analysis::merge::apply::{self, Failure, Merged};
use crate::formats;
use crate::model::resolve::resolve;
use crate::model::{Draft, Origin};

pub struct Proved {
    pub merged: Merged,
    pub text: String,
    /// Those at which it is proved.
    pub rates: Vec<u32>,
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
    let verdict = diff::compare(&before, &after, ignored, budget)?;
    if !verdict.is_equivalent() {
        return Err(Failure::Unproved);
    }
    Ok(Proved { merged, text, rates: verdict.rates })
}
