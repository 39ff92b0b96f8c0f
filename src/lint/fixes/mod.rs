//! Edits that mend a finding, each checked by linting the result.

mod conditions;
mod loading;
mod rules;

#[cfg(test)]
mod tests;

use std::cell::{Cell, OnceCell};
use std::path::Path;

use super::file::{Entry, FileReport};
use crate::analysis::diff::{Ignored, compare};
use crate::formats::text::Edited;
use crate::formats::yaml::edit::source::Source;
use crate::formats::{self, Definition, Document, Format};
use crate::model::{Rule, Span};
use crate::render::Severity;

pub struct Fix {
    pub title: String,
    pub edited: Edited,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// The behaviour is proved the same, or the file did not load and nothing else can be meant.
    Safe,
    Unsafe,
    /// It declares the behaviour meant, or deletes what is dead. That hides a fault, so no flag applies it.
    ByHand,
}

impl Fix {
    /// None if the edit could not be made. It is safe only once it has been checked.
    fn of(title: impl Into<String>, edited: Option<Edited>) -> Option<Self> {
        Some(Self { title: title.into(), edited: edited?, standing: Standing::Unsafe })
    }

    fn by_hand(self) -> Self {
        Self { standing: Standing::ByHand, ..self }
    }
}

/// Lints a text as if it were the file's.
pub type Relint<'a> = &'a dyn Fn(Document) -> FileReport;

/// The fixes for the findings of one definition.
pub struct Fixer<'a> {
    path: &'a Path,
    source: Source<'a>,
    /// None if it does not load.
    definition: Option<Definition>,
    relint: Relint<'a>,
    /// For each proof that the behaviour is the same. None if it does not matter whether it is.
    diff_budget: Option<u64>,
    /// What `relint` says of the text as it is.
    before: OnceCell<FileReport>,
    checks_left: Cell<usize>,
}

impl<'a> Fixer<'a> {
    /// None for an engine's file, which is never changed.
    pub fn new(
        path: &'a Path,
        text: &'a str,
        relint: Relint<'a>,
        diff_budget: Option<u64>,
    ) -> Option<Self> {
        let source = Source::new(text).filter(|_| Format::of_file(path, text) == Format::Yaml)?;
        Some(Self {
            path,
            source,
            definition: formats::load(path, text.into()).definitions.pop(),
            relint,
            diff_budget,
            before: OnceCell::new(),
            checks_left: Cell::new(usize::MAX),
        })
    }

    /// It makes no more than `checks_for` allows.
    pub fn with_checks(self, most: usize) -> Self {
        self.checks_left.set(checks_for(self.source.text, most));
        self
    }

    /// Those that pass their check, the likeliest first. Each is checked only when it is asked for.
    pub fn fixes(&self, entry: &Entry) -> impl Iterator<Item = Fix> {
        let proposals = match &self.definition {
            _ if self.checks_left.get() == 0 => Vec::new(),
            Some(definition) => rules::proposals(&entry.finding, &self.source, definition),
            None => loading::proposals(&entry.finding, &self.source),
        };
        proposals.into_iter().filter_map(move |fix| {
            self.checks_left.set(self.checks_left.get().checked_sub(1)?);
            let after = formats::load(self.path, fix.edited.text.clone().into_bytes());
            match self.definition {
                Some(_) => self.checked(fix, entry, after),
                None => mends_the_place(&fix, entry, &after).then_some(fix),
            }
        })
    }

    /// Silences a finding where it is. It needs no check, as it changes nothing else.
    pub fn allowing(&self, entry: &Entry) -> Option<Fix> {
        rules::allowing(&entry.finding, &self.source, &self.definition.as_ref()?.machine)
    }

    fn checked(&self, fix: Fix, entry: &Entry, after: Document) -> Option<Fix> {
        let (old, new) =
            (&self.definition.as_ref()?.machine, after.definitions.first()?.machine.clone());
        let before = self
            .before
            .get_or_init(|| (self.relint)(formats::load(self.path, self.source.text.into())));
        let after = (self.relint)(after);
        let count = |report: &FileReport, like: &Entry| {
            report.entries.iter().filter(|it| are_alike(it, like)).count()
        };
        // One finding stands for all the ways to lose a press, so another way may be next.
        let is_gone = match entry.finding.rule {
            Rule::LostPress => {
                after.entries.iter().all(|it| it.finding.message != entry.finding.message)
            }
            _ => count(&after, entry) < count(before, entry),
        };
        let is_new = |it: &Entry| {
            it.finding.rule == Rule::AnalysisIncomplete
                || it.finding.severity > Severity::Note && count(&after, it) > count(before, it)
        };
        if !is_gone || after.entries.iter().any(is_new) {
            return None;
        }
        let is_same = |budget| {
            compare(old, &new, Ignored::default(), budget).is_ok_and(|it| it.is_equivalent())
        };
        let is_safe = fix.standing == Standing::Unsafe && self.diff_budget.is_some_and(is_same);
        Some(if is_safe { Fix { standing: Standing::Safe, ..fix } } else { fix })
    }
}

/// Each check costs a lint, so a report makes at most `most`, and fewer for a large machine.
pub fn checks_for(text: &str, most: usize) -> usize {
    const BYTES_A_CHECK: usize = 4_000;
    most / text.len().div_ceil(BYTES_A_CHECK).max(1)
}

fn are_alike(one: &Entry, other: &Entry) -> bool {
    (one.finding.rule, &one.identity) == (other.finding.rule, &other.identity)
}

/// A file may have other mistakes, and some are seen only once this one is mended.
fn mends_the_place(fix: &Fix, entry: &Entry, after: &Document) -> bool {
    let span = entry.finding.span();
    let shift = |at: usize, counts: &dyn Fn(Span) -> bool| {
        let earlier = fix.edited.edits.iter().filter(|(edit, _)| counts(*edit));
        earlier.fold(at, |at, (edit, text)| (at + text.len()).saturating_sub(edit.range().len()))
    };
    let start = shift(span.start(), &|edit| edit.end() <= span.start());
    let end = shift(span.end(), &|edit| edit.start() < span.end());
    after.problems.iter().all(|it| it.span.end() <= start || it.span.start() >= end.max(start + 1))
}
