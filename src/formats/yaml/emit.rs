//! Lays out YAML: on one line what fits there, in blocks what does not, quoted only where needed.

use std::fmt::Write;

use crate::model::limits;
use crate::model::name::is_unprintable;

const LINE_WIDTH: usize = 100;
const INDENT: usize = 2;
/// YAML finds the `:` after a key only within 1,024 bytes. A longer key is announced with `?`.
const LONGEST_SIMPLE_KEY: usize = 1_000;

pub enum Yaml {
    /// A scalar as it is to be written.
    Scalar(String),
    /// A scalar that cannot stand within `[ ]` or `{ }`.
    BlockScalar(String),
    /// Text that keeps its line breaks.
    Lines(String),
    List(Vec<Yaml>),
    /// The keys are as they are to be written.
    Map(Vec<(String, Yaml)>),
}

impl Yaml {
    /// Free text, as lines if it has several.
    pub fn prose(text: &str) -> Self {
        let is_safe = |line: &str| !line.contains(needs_escape) && line.trim_end() == line;
        let has_lines = text.contains('\n') && text.trim() == text;
        if has_lines && text.split('\n').all(is_safe) && !looks_nested(text) {
            Self::Lines(text.to_owned())
        } else {
            Self::Scalar(string(text))
        }
    }

    /// Writes `key:` and this value, on one line if it fits.
    pub fn write_entry(&self, key: &str, indent: usize, out: &mut String) {
        let column = write_key(key, indent, out);
        match self.inline(LINE_WIDTH.saturating_sub(column + 1)) {
            Some(line) => _ = writeln!(out, " {line}"),
            None => self.write_block(indent + INDENT, out),
        }
    }

    /// Writes `key:` and this value, with a line or more for each of its items.
    pub fn write_section(&self, key: &str, out: &mut String) {
        write_key(key, 0, out);
        self.write_block(INDENT, out);
    }

    /// The value on one line. Only a scalar or an empty collection may be wider than `room`.
    fn inline(&self, room: usize) -> Option<String> {
        match self {
            Self::Scalar(text) | Self::BlockScalar(text) => Some(text.clone()),
            _ => self.flow().filter(|line| line.len() == 2 || line.chars().count() <= room),
        }
    }

    fn flow(&self) -> Option<String> {
        match self {
            Self::Scalar(text) => Some(text.clone()),
            Self::BlockScalar(_) | Self::Lines(_) => None,
            Self::List(items) => {
                let items: Option<Vec<_>> = items.iter().map(Self::flow).collect();
                Some(format!("[{}]", items?.join(", ")))
            }
            Self::Map(entries) => {
                let entry =
                    |(key, value): &(String, Self)| Some(format!("{key}: {}", value.flow()?));
                let entries: Option<Vec<_>> = entries.iter().map(entry).collect();
                Some(format!("{{{}}}", entries?.join(", ")))
            }
        }
    }

    /// Goes on from just after a key's `:`.
    fn write_block(&self, indent: usize, out: &mut String) {
        match self {
            Self::Scalar(text) | Self::BlockScalar(text) => _ = writeln!(out, " {text}"),
            Self::Lines(text) => {
                out.push_str(" |-\n");
                for line in text.split('\n') {
                    let indent = if line.is_empty() { 0 } else { indent };
                    _ = writeln!(out, "{:indent$}{line}", "");
                }
            }
            Self::List(items) => {
                out.push('\n');
                items.iter().for_each(|item| item.write_item(indent, out));
            }
            Self::Map(entries) => {
                out.push('\n');
                entries.iter().for_each(|(key, value)| value.write_entry(key, indent, out));
            }
        }
    }

    fn write_item(&self, indent: usize, out: &mut String) {
        _ = write!(out, "{:indent$}-", "");
        let inner = indent + INDENT;
        match (self.inline(LINE_WIDTH.saturating_sub(inner)), self) {
            (Some(line), _) => _ = writeln!(out, " {line}"),
            (None, Self::Map(_)) => {
                // The first key shares the line of the dash.
                let mut block = String::new();
                self.write_block(inner, &mut block);
                _ = write!(out, " {}", block.trim_start());
            }
            (None, _) => self.write_block(inner, out),
        }
    }
}

/// Returns the column after the `:`.
fn write_key(key: &str, indent: usize, out: &mut String) -> usize {
    if key.len() > LONGEST_SIMPLE_KEY {
        _ = write!(out, "{0:indent$}? {key}\n{0:indent$}:", "");
        return indent + 1;
    }
    _ = write!(out, "{:indent$}{key}:", "");
    indent + key.chars().count() + 1
}

/// Text that any YAML parser reads back as a string, wherever it stands.
pub fn string(text: &str) -> String {
    const NOT_STRINGS: [&str; 7] = ["true", "false", "null", "yes", "no", "on", "off"];
    let is_word = |word: &&str| word.eq_ignore_ascii_case(text);
    let may_be_number = text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c));
    if is_plain(text) && !may_be_number && !NOT_STRINGS.iter().any(is_word) {
        text.to_owned()
    } else {
        quoted(text)
    }
}

/// Whether `text` can go without quotes, wherever it stands.
pub fn is_plain(text: &str) -> bool {
    is_plain_in_block(text) && !text.contains([',', '[', ']', '{', '}', ':', '?'])
}

/// Whether `text` can go without quotes after a key that starts a line.
pub fn is_plain_in_block(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    !unsigned.is_empty()
        && !unsigned.starts_with(|c| " -?:,[]{}#&*!|>'\"%@`~<=".contains(c))
        && !text.starts_with("...")
        && text.trim() == text
        && !text.ends_with(':')
        && !text.contains(": ")
        && !text.contains(" #")
        && !text.contains(needs_escape)
}

pub fn quoted(text: &str) -> String {
    let hides_brackets = looks_nested(text);
    let mut out = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => _ = write!(out, "\\{c}"),
            '\n' => out.push_str("\\n"),
            '\t' => out.push_str("\\t"),
            '[' | '{' if hides_brackets => _ = write!(out, "\\x{:02X}", u32::from(c)),
            c if needs_escape(c) => _ = write!(out, "\\u{:04X}", u32::from(c)),
            c => out.push(c),
        }
    }
    out + "\""
}

/// The reader may count the brackets of a string towards its limit on nesting.
fn looks_nested(text: &str) -> bool {
    text.matches(['[', '{']).count() > limits::NESTING
}

fn needs_escape(c: char) -> bool {
    is_unprintable(c) || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
