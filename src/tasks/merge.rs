//! Writes a definition with its states merged, once that is proved to change nothing.

use super::input::Loaded;
use crate::analysis::diff::{self, Ignored};
use crate::analysis::merge::apply::{self, Failure, Merged};
use crate::formats;
use crate::formats::yaml::edit::operation::Refusal;
use crate::formats::yaml::{self, edit};
use crate::model::resolve::resolve;
use crate::model::{Draft, Origin};

pub struct Proved {
    pub merged: Merged,
    pub text: String,
    /// Why a definition could not be edited, and was written afresh.
    pub refusal: Option<Refusal>,
    /// Those at which it is proved.
    pub rates: Vec<u32>,
}

/// Proves the text as it will be read, so that the proof covers the writing too.
pub fn merge(loaded: &Loaded, all: bool, budget: u64) -> Result<Proved, Failure> {
    let original = &loaded.draft;
    let merged = apply::apply(original, all, budget)?;
    let is_definition = original.origin == Origin::Native;
    let edited = is_definition.then(|| edit::redraft(&loaded.text, original, &merged.draft));
    let (text, refusal) = match edited {
        Some(Ok(edited)) => (edited.text, None),
        other => (yaml::write(&merged.draft), other.and_then(Result::err)),
    };
    let before = resolve(&Draft { origin: Origin::Native, ..original.clone() })
        .map_err(|_| Failure::Unproved)?;
    let after = formats::load("merged.fsm.yaml".as_ref(), text.clone().into()).definitions.pop();
    let after = after.ok_or(Failure::Unproved)?.machine;
    let ignored = Ignored { names: true, vars: false };
    let verdict = diff::compare(&before, &after, ignored, budget)?;
    if !verdict.is_equivalent() {
        return Err(Failure::Unproved);
    }
    Ok(Proved { merged, text, refusal, rates: verdict.rates })
}
