//! Reads a script and checks its names against a machine.

mod blocks;
mod command;
mod expectation;
#[cfg(feature = "cli")]
mod fragment;
mod links;
#[cfg(feature = "cli")]
mod skim;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use self::blocks::Reader;
#[cfg(feature = "cli")]
pub use self::{
    fragment::{parse, parse_fields, parse_in},
    links::{MachineLine, beside},
    skim::{included_by, machine_line},
};
use super::script::Script;
use crate::model::Problem;
use crate::model::resolve::scope::Scope;

pub const COMMANDS: [&str; 12] = [
    "set", "send", "press", "release", "tap", "tick", "wait", "travel", "expect", "repeat", "end",
    "include",
];
pub const EXPECTATIONS: [&str; 8] =
    ["state", "path", "actions", "calls", "plays", "data", "that", "suspended"];

/// What is wrong in one of a script's files.
#[derive(Debug)]
pub struct Mistakes {
    pub path: PathBuf,
    pub text: String,
    pub problems: Vec<Problem>,
}

/// Reads the `text` of the script at `path`, with all that it includes. Of several files with
/// mistakes, it reports the first.
pub fn parse_file(path: &Path, text: &str, scope: Scope) -> Result<Script, Mistakes> {
    let mut reader = Reader::new(scope);
    let lines = reader.read_file(path, text, 0);
    let Reader { files, mut problems, .. } = reader;
    let Some(first) = problems.first().map(|problem| problem.span) else {
        return Ok(Script { lines, files });
    };
    problems.retain(|problem| files.index_of(problem.span) == files.index_of(first));
    for problem in &mut problems {
        problem.span = files.locate(problem.span).1;
    }
    let (file, _) = files.locate(first);
    Err(Mistakes { path: file.path.clone(), text: file.text.clone(), problems })
}

/// Each line with the offset of its start.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    ends.scan(0, |next, end| {
        let start = std::mem::replace(next, end + 1);
        Some((start, text[start..end].trim_end()))
    })
}
