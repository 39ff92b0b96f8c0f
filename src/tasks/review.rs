//! Compares two machines, or all that have changed since a git revision.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Error;
use super::git::{Changed, Since};
use super::input::{display_name, read_document};
use crate::analysis::diff::changes::{self, Change};
use crate::analysis::diff::{Ignored, Verdict, compare};
use crate::analysis::facts::{self, LostFact};
use crate::analysis::{Decided, Undecided};
use crate::files::machines;
use crate::formats::{Document, Format};
use crate::model::span::Lines;
use crate::model::{Machine, Problem};

pub struct Comparison {
    pub verdict: Verdict,
    pub changes: Vec<Change>,
    pub lost_facts: Vec<LostFact>,
}

impl Comparison {
    pub fn of(old: &Machine, new: &Machine, ignored: Ignored, budget: u64) -> Decided<Self> {
        let verdict = compare(old, new, ignored, budget)?;
        let lost_facts =
            if verdict.is_equivalent() { Vec::new() } else { facts::lost(old, new, budget / 5) };
        Ok(Self { verdict, changes: changes::between(old, new), lost_facts })
    }
}

/// What has become of one machine.
pub struct Entry {
    pub file: String,
    /// If the file was renamed.
    pub old_file: Option<String>,
    /// If the file holds several.
    pub machine: Option<String>,
    pub status: Status,
}

pub enum Status {
    Added,
    Deleted,
    Compared(Box<Comparison>),
    Undecided(Undecided),
    /// Each with the place and the cause.
    DidNotLoad(String),
    DoesNotLoad(String),
}

/// In the order of the files.
pub fn since(
    revision: &str,
    paths: &[PathBuf],
    ignored: Ignored,
    budget: u64,
) -> Result<Vec<Entry>, Error> {
    let mut entries = Vec::new();
    for path in paths {
        let (folder, name) = match path.file_name().filter(|_| !path.is_dir()) {
            Some(name) => {
                (Path::new(".").join(path.parent().unwrap_or(path)), name.to_string_lossy())
            }
            None => (path.clone(), ".".into()),
        };
        let since = Since::new(&folder, revision)?;
        let mut changed = since.changed(&name)?;
        if changed.is_empty() && !path.exists() {
            return Err(Error::new(format!(
                "there is no {}, now or in {revision}",
                display_name(path)
            )));
        }
        changed.retain(|it| {
            name != "."
                || it.old.iter().chain(&it.new).any(|it| Format::of_found_file(it).is_some())
        });
        let review = |it: &Changed| review_file(&since, &folder, it, ignored, budget);
        entries.extend(
            changed.par_iter().map(review).collect::<Result<Vec<_>, _>>()?.into_iter().flatten(),
        );
    }
    entries.sort_by(|a, b| (&a.file, &a.machine).cmp(&(&b.file, &b.machine)));
    entries.dedup_by(|a, b| (&a.file, &a.machine) == (&b.file, &b.machine));
    Ok(entries)
}

fn review_file(
    since: &Since,
    folder: &Path,
    changed: &Changed,
    ignored: Ignored,
    budget: u64,
) -> Result<Vec<Entry>, Error> {
    let read_old = |path: &PathBuf| {
        machines::load(path, since.read(path)?, None).map_err(|it| Error::file("read", path, &it))
    };
    let old = changed.old.as_ref().map(read_old).transpose()?.unwrap_or_default();
    let new = changed
        .new
        .as_ref()
        .map(|it| read_document(&folder.join(it)))
        .transpose()?
        .unwrap_or_default();
    let [old_file, new_file] =
        [&changed.old, &changed.new].map(|path| Some(display_name(&folder.join(path.as_ref()?))));
    let file = new_file.clone().or(old_file.clone()).unwrap_or_default();
    let is_alone = old.definitions.len() < 2 && new.definitions.len() < 2;
    let entry = |machine: Option<&Machine>, status| Entry {
        file: file.clone(),
        old_file: old_file.clone().filter(|it| *it != file),
        machine: machine.filter(|_| !is_alone).map(|it| it.name.clone()),
        status,
    };
    match (first_mistake(&old), first_mistake(&new)) {
        (_, Some(cause)) => return Ok(vec![entry(None, Status::DoesNotLoad(cause))]),
        (Some(_), None) if new_file.is_none() => return Ok(vec![entry(None, Status::Deleted)]),
        (Some(cause), None) => return Ok(vec![entry(None, Status::DidNotLoad(cause))]),
        (None, None) => {}
    }

    let mut left: Vec<&Machine> = old.definitions.iter().map(|it| &it.machine).collect();
    let mut entries = Vec::new();
    for machine in new.definitions.iter().map(|it| &it.machine) {
        let twin = left
            .iter()
            .position(|it| is_alone || it.name == machine.name)
            .map(|place| left.remove(place));
        let status = match twin.map(|old| Comparison::of(old, machine, ignored, budget)) {
            None => Status::Added,
            Some(Ok(comparison)) => Status::Compared(Box::new(comparison)),
            Some(Err(why)) => Status::Undecided(why),
        };
        // A scene changes for many reasons that have nothing to do with its machines.
        let is_untouched = matches!(&status, Status::Compared(it) if it.changes.is_empty() && it.verdict.is_equivalent());
        if !is_untouched || old_file != new_file {
            entries.push(entry(Some(machine), status));
        }
    }
    entries.extend(left.into_iter().map(|machine| entry(Some(machine), Status::Deleted)));
    Ok(entries)
}

fn first_mistake(document: &Document) -> Option<String> {
    let on_its_line = |problem: &Problem| {
        let line = Lines::new(&document.text).position(problem.span.range().start).line;
        format!("line {line}: {}", problem.message)
    };
    document
        .problems
        .first()
        .map(on_its_line)
        .or(document.skipped.as_ref().map(|it| it.message.clone()))
}
