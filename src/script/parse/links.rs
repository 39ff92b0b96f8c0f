//! The lines that name other files: a script's machine, and what it includes.

use std::path::{Path, PathBuf};

use crate::model::scanner::Scanner;
use crate::model::{Problem, Span};

/// What a script's `machine` line says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MachineLine {
    /// Relative to the script.
    pub file: String,
    /// From `name=NAME`, for a file that holds several machines.
    pub name: Option<String>,
    pub span: Span,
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

pub(super) fn read_machine_line(scanner: &mut Scanner) -> Result<MachineLine, Problem> {
    let (file, span) = read_path(scanner, &[" name=", "\tname="])?;
    let name = if scanner.eat("name=") { Some(scanner.label("a name")?.text) } else { None };
    if !scanner.at_end() {
        return Err(scanner.expected("the end of the line"));
    }
    Ok(MachineLine { file, name, span })
}
