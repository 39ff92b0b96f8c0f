//! Reads a script and checks its names against a machine.

mod blocks;
mod command;
mod expectation;
mod links;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

pub use self::links::{MachineLine, beside, included_by, machine_line};

use self::blocks::Reader;
use self::command::Parser;
use super::script::Script;
use crate::model::resolve::scope::{Names, Scope};
use crate::model::scanner::Scanner;
use crate::model::{EventId, Machine, Problem, Value, VariableId};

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

/// Reads a text that is not from a file, and so can include none. It reports the mistakes of
/// every line.
pub fn parse(text: &str, machine: &Machine) -> Result<Script, Vec<Problem>> {
    parse_in(text, Scope { machine, names: &Names::of(machine) })
}

/// As `parse`, for a caller that reads many scripts for one machine.
pub fn parse_in(text: &str, scope: Scope) -> Result<Script, Vec<Problem>> {
    let mut reader = Reader::new(scope);
    let lines = reader.read_text(text, 0, 0);
    if reader.problems.is_empty() {
        Ok(Script { lines, files: reader.files })
    } else {
        Err(reader.problems)
    }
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

/// Reads what follows `send` on a line, after the name of the `event`.
pub fn parse_fields(
    text: &str,
    event: EventId,
    scope: Scope,
) -> Result<Vec<(VariableId, Value)>, Problem> {
    let mut parser = Parser { scanner: Scanner::new(text), scope };
    let fields = parser.event_fields(event)?;
    if !parser.scanner.at_end() {
        let help = "give each event a column `event` of its own, or in JSON a place in a list";
        return Err(parser.scanner.expected("the end of the cell").help(help));
    }
    Ok(fields)
}

/// Each line with the offset of its start.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    ends.scan(0, |next, end| {
        let start = std::mem::replace(next, end + 1);
        Some((start, text[start..end].trim_end()))
    })
}
