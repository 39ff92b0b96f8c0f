//! The lines that name other files: a script's machine, and what it includes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::lines;
use crate::formats::text::decode;
use crate::model::name::{as_label, as_string};
use crate::model::scanner::Scanner;
use crate::model::{Problem, Span, limits};

/// What a script's `machine` line says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MachineLine {
    /// Relative to the script.
    pub file: String,
    /// From `name=NAME`, for a file that holds several machines.
    pub name: Option<String>,
    pub span: Span,
}

impl MachineLine {
    /// The line that reads back as this file and name.
    pub fn spell(file: &str, name: Option<&str>) -> String {
        let is_plain = file.chars().all(|c| c.is_alphanumeric() || "./-_".contains(c));
        let file = if is_plain { file.to_owned() } else { as_string(file) };
        match name {
            Some(name) => format!("machine {file} name={}", as_label(name)),
            None => format!("machine {file}"),
        }
    }
}

/// The script's `machine` line, if it has one.
pub fn machine_line(text: &str) -> Result<Option<MachineLine>, Problem> {
    let may_be_it = |(_, line): &(usize, &str)| line.trim_start().starts_with(['m', 'M']);
    for (start, line) in lines(text).filter(may_be_it) {
        let mut scanner = Scanner::with_comments(line);
        if scanner.eat_keyword("machine") {
            return match read_machine_line(&mut scanner) {
                Ok(found) => Ok(Some(MachineLine { span: found.span.shifted(start), ..found })),
                Err(problem) => Err(Problem { span: problem.span.shifted(start), ..problem }),
            };
        }
    }
    Ok(None)
}

/// A path, in quotes or else up to a comment or one of `ends`.
pub(super) fn read_path(scanner: &mut Scanner, ends: &[&str]) -> Result<(String, Span), Problem> {
    let start = scanner.offset();
    let rest = scanner.rest();
    let file = if scanner.at_end() || rest.starts_with(['"', '\'', '`']) {
        scanner.label("a file")?.text
    } else {
        let ends = [" #", "\t#"].iter().chain(ends).filter_map(|end| rest.find(end));
        let file = rest[..ends.min().unwrap_or(rest.len())].trim_end();
        scanner.advance(file.len());
        file.to_owned()
    };
    Ok((file, scanner.span_from(start)))
}

/// The file that a line of `script` means by `file`.
pub fn beside(script: &Path, file: &str) -> PathBuf {
    let folder = script.parent().unwrap_or(Path::new(""));
    let as_written = folder.join(file);
    // A script from Windows may part its folders with backslashes.
    if as_written.exists() { as_written } else { folder.join(file.replace('\\', "/")) }
}

/// The real paths of the files that a script includes, at any depth. It needs no machine, and
/// leaves mistakes to the parser.
pub fn included_by(script: &Path, text: &str) -> BTreeSet<PathBuf> {
    let mut found = BTreeSet::new();
    let mut pending = named_by_includes(script, text);
    while let Some(path) = pending.pop()
        && found.len() < limits::INCLUDES
    {
        let is_new = path.is_file() && path.canonicalize().is_ok_and(|real| found.insert(real));
        if is_new && let Ok(bytes) = crate::files::read(&path) {
            pending.extend(named_by_includes(&path, &decode(bytes).0));
        }
    }
    found
}

fn named_by_includes(script: &Path, text: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for (_, line) in lines(text).filter(|(_, line)| line.trim_start().starts_with(['i', 'I'])) {
        let mut scanner = Scanner::with_comments(line);
        if scanner.next_word().eq_ignore_ascii_case("include") && files.len() < limits::INCLUDES {
            scanner.advance("include".len());
            files.extend(read_path(&mut scanner, &[]).map(|(file, _)| beside(script, &file)));
        }
    }
    files
}

pub(super) fn read_machine_line(scanner: &mut Scanner) -> Result<MachineLine, Problem> {
    let (file, span) = read_path(scanner, &[" name=", "\tname="])?;
    let name = if scanner.eat("name=") { Some(scanner.label("a name")?.text) } else { None };
    if !scanner.at_end() {
        return Err(scanner.expected("the end of the line"));
    }
    Ok(MachineLine { file, name, span })
}
