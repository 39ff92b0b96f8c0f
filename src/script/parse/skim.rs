//! Finds the files that a script names, before there is a machine to check it against.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::links::{MachineLine, beside, read_machine_line, read_path};
use super::words::lines;
use crate::formats::text::decode;
use crate::model::name::{as_label, as_string};
use crate::model::scanner::Scanner;
use crate::model::{Problem, limits};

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
