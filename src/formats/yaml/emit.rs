//! Lays out YAML: on one line what fits there, in blocks what does not, quoted only where needed.

use std::fmt::Write;

use crate::model::limits;
use crate::model::name::is_unprintable;

const LINE_WIDTH: usize = 100;
/// YAML finds the `:` after a key only within 1,024 bytes. A longer key is announced with `?`.
const LONGEST_SIMPLE_KEY: usize = 1_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Yaml {
    Scalar(Scalar),
    List(Vec<Yaml>),
    Map(Entries),
}

pub type Entries = Vec<(Scalar, Yaml)>;

/// A value, by the quotes that it may have.
#[derive(Clone, Debug, PartialEq)]
pub enum Scalar {
    /// Quoted where any parser could take it for something else.
    Text(String),
    /// Text that keeps its line breaks where it can.
    Prose(String),
    /// A number, a bool, a duration or a key of the format. Only JSON may need to quote it.
    Literal(String),
    /// Quotes would change its meaning, as they do in `data`.
    Bare(String),
    Quoted(String),
}

impl Scalar {
    /// As it was read.
    pub fn of(text: &crate::model::Text) -> Self {
        if text.quoted {
            Self::Quoted(text.value.to_string())
        } else {
            Self::Bare(text.value.to_string())
        }
    }

    pub fn value(&self) -> &str {
        let (Self::Text(value)
        | Self::Prose(value)
        | Self::Literal(value)
        | Self::Bare(value)
        | Self::Quoted(value)) = self;
        value
    }

    /// Whether it is written after a `|`, outside of brackets.
    fn has_lines(&self) -> bool {
        let Self::Prose(text) = self else { return false };
        let is_safe = |line: &str| !line.contains(needs_escape) && line.trim_end() == line;
        let has_lines = text.contains('\n') && text.trim() == text;
        has_lines && text.split('\n').all(is_safe) && !looks_nested(text)
    }
}

impl Yaml {
    fn may_stand_in_brackets(&self) -> bool {
        match self {
            Self::Scalar(Scalar::Bare(value)) => is_plain(value),
            Self::Scalar(scalar) => !scalar.has_lines(),
            Self::List(items) => items.iter().all(Self::may_stand_in_brackets),
            Self::Map(entries) => entries.iter().all(|(_, value)| value.may_stand_in_brackets()),
        }
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Scalar(_) => false,
            Self::List(items) => items.is_empty(),
            Self::Map(entries) => entries.is_empty(),
        }
    }
}

/// Text comes back without the indentation of its first line, and without a final line break.
#[derive(Clone, Copy)]
pub struct Style {
    pub indent: usize,
    /// The mark for text that needs no quotes, if it is to have them anyway.
    pub quote: Option<char>,
    pub is_json: bool,
    /// A list or a map gets a line for each item even if all would fit on one. Those within it do not.
    pub is_spread: bool,
}

impl Style {
    pub const TIDY: Self = Self { indent: 2, quote: None, is_json: false, is_spread: false };

    pub fn scalar(self, scalar: &Scalar) -> String {
        let value = scalar.value();
        let is_json_literal = || serde_json::from_str::<serde::de::IgnoredAny>(value).is_ok();
        match scalar {
            Scalar::Bare(_) => value.to_owned(),
            Scalar::Literal(_) if !self.is_json || is_json_literal() => value.to_owned(),
            _ if self.quote == Some('\'') && !value.contains(needs_escape) => {
                format!("'{}'", value.replace('\'', "''"))
            }
            Scalar::Text(_) | Scalar::Prose(_) if !self.is_json && self.quote.is_none() => {
                string(value)
            }
            _ => quoted(value),
        }
    }

    /// On one line.
    pub fn flow(self, value: &Yaml) -> String {
        match value {
            Yaml::Scalar(scalar) => self.scalar(scalar),
            Yaml::List(items) => {
                let items: Vec<_> = items.iter().map(|item| self.flow(item)).collect();
                format!("[{}]", items.join(", "))
            }
            Yaml::Map(entries) => {
                let entry = |(key, value): &(Scalar, Yaml)| {
                    format!("{}: {}", self.scalar(key), self.flow(value))
                };
                format!("{{{}}}", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
            }
        }
    }

    /// An entry of a map without brackets. `key` is as it is to be written.
    pub fn entry(self, key: &str, value: &Yaml, column: usize) -> String {
        let (head, width) = match key.len() > LONGEST_SIMPLE_KEY {
            true => (format!("? {key}\n{:column$}:", ""), 1),
            false => (format!("{key}:"), key.chars().count() + 1),
        };
        let inner = column + self.indent;
        match (self.line(value, column + width + 1), value) {
            (Some(line), _) => format!("{head} {line}"),
            (None, Yaml::Scalar(_)) => format!("{head} {}", self.block(value, inner)),
            (None, _) => format!("{head}\n{:inner$}{}", "", self.block(value, inner)),
        }
    }

    /// An item of a list without brackets.
    pub fn item(self, value: &Yaml, column: usize) -> String {
        let inner = column + "- ".len();
        format!("- {}", self.line(value, inner).unwrap_or_else(|| self.block(value, inner)))
    }

    /// The value on one line, from `column` on. Only a scalar or an empty collection may overrun it.
    fn line(self, value: &Yaml, column: usize) -> Option<String> {
        match value {
            Yaml::Scalar(scalar) => (!scalar.has_lines()).then(|| self.scalar(scalar)),
            _ if value.is_empty() => Some(self.flow(value)),
            _ if self.is_spread || !value.may_stand_in_brackets() => None,
            _ => Some(self.flow(value)).filter(|line| column + line.chars().count() <= LINE_WIDTH),
        }
    }

    fn block(self, value: &Yaml, column: usize) -> String {
        let inner = Self { is_spread: false, ..self };
        let new_line = format!("\n{:column$}", "");
        let lines: Vec<String> = match value {
            Yaml::Scalar(prose) => {
                let start = |line: &str| if line.is_empty() { "\n" } else { new_line.as_str() };
                let lines = prose.value().split('\n');
                return lines.fold("|-".to_owned(), |text, line| text + start(line) + line);
            }
            Yaml::List(items) => items.iter().map(|item| inner.item(item, column)).collect(),
            Yaml::Map(entries) => entries
                .iter()
                .map(|(key, value)| inner.entry(&inner.scalar(key), value, column))
                .collect(),
        };
        lines.join(&new_line)
    }
}

/// Whether what is added to `source` has to be JSON, and not only YAML in braces.
pub fn is_json(source: &str) -> bool {
    source.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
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

/// With only those escapes that JSON has too.
pub fn quoted(text: &str) -> String {
    let hides_brackets = looks_nested(text);
    let mut out = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => _ = write!(out, "\\{c}"),
            '\n' => out.push_str("\\n"),
            '\t' => out.push_str("\\t"),
            c if needs_escape(c) || hides_brackets && matches!(c, '[' | '{') => {
                _ = write!(out, "\\u{:04X}", u32::from(c))
            }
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
