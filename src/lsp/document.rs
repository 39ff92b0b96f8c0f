//! One version of a file, as the editor or the disk has it.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};

use crate::analysis::facts::Statement;
use crate::files::uri;
use crate::formats::text::decode;
use crate::formats::{self, Format};
use crate::lint::file::FileReport;
use crate::model::resolve::Resolution;
use crate::model::span::{Lines, floor_boundary};
use crate::model::{Problem, Span};
use crate::project::{self, config};
use crate::tasks::input::display_name;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Definition,
    Script,
    Config,
    /// A file or a script of a game engine's, which is checked as it is saved.
    Engine,
    Other,
}

pub struct Document {
    pub uri: String,
    pub path: PathBuf,
    pub version: Option<i64>,
    pub role: Role,
    /// As every reader has it: with no byte order mark, and no CR that is not before an LF.
    pub text: String,
    /// The editor counts a mark as a character of the first line.
    has_mark: bool,
    /// What stops a definition or a configuration from loading.
    pub problems: Vec<Problem>,
    /// Of this very text. None if that is not YAML.
    pub resolution: Option<Arc<Resolution>>,
    /// The last that there was, for the names in half-typed text.
    pub latest: Option<Arc<Resolution>>,
    /// The editor has a later version.
    pub is_stale: AtomicBool,
    pub report: OnceLock<FileReport>,
    pub facts: OnceLock<Vec<Statement>>,
}

impl Document {
    pub fn new(uri: &str, version: Option<i64>, given: &str, earlier: Option<&Self>) -> Self {
        let (path, (text, damage)) = (path_of(uri), decode(given.into()));
        let role = role_of(&path);
        let (problems, resolution) = match (role, damage) {
            (Role::Definition | Role::Config, Some(damage)) => (vec![damage], None),
            (Role::Definition, None) => formats::load_for_editing(&path, &text),
            (Role::Config, None) => (config::problems_in(&text), None),
            _ => (Vec::new(), None),
        };
        let resolution = resolution.map(Arc::new);
        let latest = resolution.clone().or_else(|| earlier?.latest.clone()).or_else(|| {
            let mistake = problems.first().filter(|_| role == Role::Definition)?;
            formats::load_for_editing(&path, &without_line(&text, mistake.span)).1.map(Arc::new)
        });
        Self {
            uri: uri.to_owned(),
            has_mark: given.starts_with('\u{feff}'),
            is_stale: AtomicBool::new(false),
            report: OnceLock::new(),
            facts: OnceLock::new(),
            path,
            version,
            role,
            text,
            problems,
            resolution,
            latest,
        }
    }

    /// The same text, with nothing yet proved of it.
    pub fn renewed(&self) -> Self {
        Self {
            has_mark: self.has_mark,
            ..Self::new(&self.uri, self.version, &self.text, Some(self))
        }
    }

    pub fn places(&self) -> Places<'_> {
        Places { mark: self.has_mark.into(), ..Places::of(&self.text) }
    }
}

fn role_of(path: &Path) -> Role {
    match Format::of_found_file(path) {
        Some(Format::Yaml) => Role::Definition,
        Some(_) => Role::Engine,
        None if project::is_engine_file(path) || project::is_script(path) => Role::Engine,
        None if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("sim")) => Role::Script,
        None if path.ends_with(config::FILE_NAME) => Role::Config,
        None => Role::Other,
    }
}

/// Without the line of `span`, and those that leave a bracket open.
fn without_line(text: &str, span: Span) -> String {
    let is_unclosed =
        |line: &&str| line.matches(['{', '[']).count() > line.matches(['}', ']']).count();
    let place = text[..floor_boundary(text, span.start())].matches('\n').count();
    let lines = text.lines().enumerate().filter(|(at, line)| *at != place && !is_unclosed(line));
    lines.map(|(_, line)| format!("{line}\n")).collect()
}

pub fn path_of(uri: &str) -> PathBuf {
    uri::path_in(uri).into()
}

pub fn uri_of(path: &Path) -> String {
    uri::of(&display_name(path))
}

/// Between offsets, and the protocol's lines and UTF-16 units.
pub struct Places<'t> {
    text: &'t str,
    lines: Lines<'t>,
    mark: usize,
}

impl<'t> Places<'t> {
    pub fn of(text: &'t str) -> Self {
        Self { text, lines: Lines::new(text), mark: 0 }
    }

    pub fn range(&self, span: Span) -> Value {
        json!({"start": self.position(span.start()), "end": self.position(span.end())})
    }

    pub fn edit(&self, (span, text): &(Span, String)) -> Value {
        json!({"range": self.range(*span), "newText": text})
    }

    fn position(&self, offset: usize) -> Value {
        let offset = floor_boundary(self.text, offset);
        let line = self.lines.line_of(offset);
        let units = self.text[self.lines.range_of(line).start..offset].encode_utf16().count();
        json!({"line": line - 1, "character": units + if line == 1 { self.mark } else { 0 }})
    }

    /// What lies past the end of a line, or of the text, is at that end.
    pub fn offset(&self, position: &Value) -> usize {
        let number = |key: &str| position[key].as_u64().unwrap_or(0) as usize;
        if number("line") >= self.lines.count() {
            return self.text.len();
        }
        let line = self.lines.range_of(number("line") + 1);
        let mut units = if number("line") == 0 { self.mark } else { 0 };
        let is_past = |&(_, c): &(usize, char)| {
            units += c.len_utf16();
            units > number("character")
        };
        self.text[line.clone()]
            .char_indices()
            .find(is_past)
            .map_or(line.end, |(at, _)| line.start + at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_utf_16_units_in_lines_of_any_ending() {
        let document = Document::new("file:///a.sim", None, "\u{feff}a\r\n🔥ö x\rz", None);
        let (places, at) = (document.places(), |c| document.text.find(c).unwrap());
        for (c, line, character) in [('a', 0, 1), ('x', 1, 4), ('z', 2, 0)] {
            let position = json!({"line": line, "character": character});
            assert_eq!((places.position(at(c)), places.offset(&position)), (position, at(c)));
        }
        assert_eq!(places.offset(&json!({"line": 0, "character": 99})), 1);
    }
}
