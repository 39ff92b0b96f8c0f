//! Gives findings their fixes, and applies those.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::lint::Linter;
use super::{Error, input, rewrite};
use crate::formats::{self, Format, text};
use crate::lint::file::FileReport;
use crate::lint::fixes::{Fix, Fixer, Standing, checks_for};

/// How much of its fixes a report shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shown {
    First,
    All,
}

/// A fix that is not checked within this part of the budget is not offered.
const PARTS_OF_THE_BUDGET: u64 = 10;

/// `work` with the fixer for `text`, as the file at `path`. None if that is no definition.
pub fn with_fixer<T>(
    linter: &Linter,
    path: &Path,
    text: &str,
    shown: Shown,
    work: impl FnOnce(Fixer) -> T,
) -> Option<T> {
    let budget = linter.budget() / PARTS_OF_THE_BUDGET;
    let relint = |document| linter.lint_document(path, document, budget).report;
    Fixer::new(path, text, &relint, (shown == Shown::All).then_some(budget / PARTS_OF_THE_BUDGET))
        .map(work)
}

pub fn offer(linter: &Linter, path: &Path, report: &mut FileReport, shown: Shown) {
    let (checks, most) = if shown == Shown::First { (12, 1) } else { (60, usize::MAX) };
    if report.entries.is_empty()
        || Format::of_file(path, &report.text) != Format::Yaml
        || checks_for(&report.text, checks) == 0
    {
        return;
    }
    let of_each = |fixer: Fixer| -> Vec<Vec<Fix>> {
        let fixer = fixer.with_checks(checks);
        report.entries.iter().map(|entry| fixer.fixes(entry).take(most).collect()).collect()
    };
    let fixes = with_fixer(linter, path, &report.text, shown, of_each).unwrap_or_default();
    report.entries.iter_mut().zip(fixes).for_each(|(entry, fixes)| entry.fixes = fixes);
}

/// A file before and after its fixes.
pub struct Fixed {
    pub texts: [String; 2],
    pub bytes: [Vec<u8>; 2],
    pub titles: Vec<String>,
}

/// Applies one fix after another until there is none, and writes nothing. The safe ones come first.
pub fn settle(linter: &Linter, file: &Path, with_unsafe: bool) -> Result<Fixed, Error> {
    let (path, old) = (linter.name_of(file), input::read(file)?);
    let (old_text, damage) = text::decode(old.clone());
    let mut fixed = Fixed {
        texts: [old_text.clone(), old_text],
        bytes: [old.clone(), old],
        titles: Vec::new(),
    };
    // Two fixes may undo each other.
    let mut seen = FxHashSet::default();
    while damage.is_none()
        && Format::of_file(path, &fixed.texts[1]) == Format::Yaml
        && seen.insert(fixed.texts[1].clone())
    {
        let report = linter
            .lint_document(path, formats::load(path, fixed.bytes[1].clone()), linter.budget())
            .report;
        let next = |fixer: Fixer| {
            let mut first_unsafe = None;
            for fix in report.entries.iter().flat_map(|entry| fixer.fixes(entry)) {
                match fix.standing {
                    _ if seen.contains(&fix.edited.text) => {}
                    Standing::Safe => return Some(fix),
                    Standing::Unsafe if with_unsafe => first_unsafe = first_unsafe.or(Some(fix)),
                    Standing::Unsafe | Standing::ByHand => {}
                }
            }
            first_unsafe
        };
        let Some(fix) = with_fixer(linter, path, &fixed.texts[1], Shown::All, next).flatten()
        else {
            break;
        };
        fixed.bytes[1] = rewrite::edited(&fixed.bytes[1], &fix.edited.edits)?;
        fixed.texts[1] = fix.edited.text;
        fixed.titles.push(fix.title);
    }
    Ok(fixed)
}
