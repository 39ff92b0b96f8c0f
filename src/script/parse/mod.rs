//! Reads a script and checks its names against a machine.

mod blocks;
mod command;
mod expectation;
mod fragment;
mod links;
mod setup;
mod skim;
#[cfg(test)]
mod tests;
mod words;

use std::path::{Path, PathBuf};

use self::blocks::Reader;
pub use self::fragment::{parse, parse_fields, parse_in};
pub use self::links::{MachineLine, beside};
pub use self::skim::{included_by, machine_line};
pub use self::words::{COMMANDS, EXPECTATIONS};
use super::Script;
use crate::model::Problem;
use crate::model::resolve::scope::Scope;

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
