//! The subset of YAML that Unity writes.
//!
//! Nothing is built ahead: a node is a stretch of the source, cut into its parts by indentation
//! when they are asked for. So the bulk of a file is never looked at, and nothing recurses.

use std::borrow::Cow;

use crate::formats::scripted::unescaped;
use crate::model::name::code;
use crate::model::{Problem, Span};

/// The hexadecimal digits after `\U`.
const LONG_ESCAPE_DIGITS: usize = 8;
/// Far beyond Unity's indentation. It bounds the look back along a line that is very long.
const DEEPEST_COLUMN: usize = 64;

/// A scalar, a list or a map, without the space around it.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    source: &'a str,
    start: usize,
    end: usize,
}

/// The entries of a map. A key may come several times.
pub struct Fields<'a>(Vec<(&'a str, Node<'a>)>);

impl<'a> Node<'a> {
    pub fn new(source: &'a str, start: usize, end: usize) -> Self {
        let text = source[start..end].trim_ascii_end();
        let end = start + text.len();
        Self { source, start: end - text.trim_ascii_start().len(), end }
    }

    pub fn span(self) -> Span {
        Span::new(self.start, self.end)
    }

    pub fn written(self) -> &'a str {
        &self.source[self.start..self.end]
    }

    pub fn fields(self) -> Fields<'a> {
        Fields(self.parts(false).filter_map(Node::as_entry).collect())
    }

    /// The items of a list, or nothing if it is not one.
    pub fn items(self) -> impl Iterator<Item = Node<'a>> {
        let is_block = self.is_block_list();
        let is_list = is_block || self.written().starts_with('[');
        let after_dash = move |it: Self| Self::new(it.source, it.start + 1, it.end);
        let parts = self.parts(true).take_while(move |_| is_list);
        parts.map(move |it| if is_block && it.is_block_list() { after_dash(it) } else { it })
    }

    fn is_block_list(self) -> bool {
        starts_item(self.written().as_bytes())
    }

    /// The key and the value of `key: value`.
    pub fn as_entry(self) -> Option<(&'a str, Self)> {
        let colon = memchr::memchr(b':', self.written().as_bytes())?;
        Some((&self.written()[..colon], Self::new(self.source, self.start + colon + 1, self.end)))
    }

    /// The items of a list or the entries of a map, each as it is written.
    fn parts(self, is_list: bool) -> impl Iterator<Item = Self> {
        let text = self.written();
        let is_flow = matches!(text.as_bytes(), [b'{', .., b'}'] | [b'[', .., b']']);
        let (mut at, end) = (self.start + usize::from(is_flow), self.end - usize::from(is_flow));
        let before = self.source[..self.start].bytes().rev().take(DEEPEST_COLUMN);
        let column = before.take_while(|&byte| byte != b'\n').count();
        let parts = std::iter::from_fn(move || {
            let rest = self.source.as_bytes().get(at..end)?;
            let length = if is_flow { flow_part(rest) } else { block_part(rest, column, is_list) };
            let part = Self::new(self.source, at, at + length);
            at += length + 1;
            Some(part)
        });
        parts.filter(|part| part.start < part.end)
    }

    /// A scalar as text, whatever it looks like.
    pub fn text(self) -> Cow<'a, str> {
        let written = self.written();
        let within = |quote| written.strip_prefix(quote)?.strip_suffix(quote);
        if let Some(inner) = within('"') {
            unescaped(&folded(inner), LONG_ESCAPE_DIGITS).into()
        } else if let Some(inner) = within('\'') {
            folded(inner).replace("''", "'").into()
        } else {
            folded(written)
        }
    }

    pub fn number<T: std::str::FromStr>(self) -> Result<T, Problem> {
        self.written().parse().map_err(|_| self.expected("a number"))
    }

    /// The object of this file that a reference names. None if it is null or in another asset.
    pub fn reference(self) -> Result<Option<i64>, Problem> {
        let fields = self.fields();
        let id = fields.get("fileID").filter(|_| self.written().ends_with('}'));
        let id = id.ok_or_else(|| self.expected("a reference such as `{fileID: 0}`"))?.number()?;
        Ok(Some(id).filter(|&id| id != 0 && fields.get("guid").is_none()))
    }

    fn expected(self, wanted: &str) -> Problem {
        let found = if self.start < self.end { code(self.written()) } else { "nothing".into() };
        Problem::syntax(self.span(), format!("expected {wanted}, found {found}"))
    }
}

impl<'a> Fields<'a> {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        self.all(key).next()
    }

    pub fn all(&self, key: &str) -> impl Iterator<Item = Node<'a>> {
        self.0.iter().filter(move |(name, _)| *name == key).map(|&(_, node)| node)
    }

    pub fn items(&self, key: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.get(key).into_iter().flat_map(Node::items)
    }

    pub fn text(&self, key: &str) -> Cow<'a, str> {
        self.get(key).map(Node::text).unwrap_or_default()
    }

    pub fn number<T: std::str::FromStr>(&self, key: &str) -> Result<Option<T>, Problem> {
        self.get(key).map(Node::number).transpose()
    }

    pub fn flag(&self, key: &str) -> Result<bool, Problem> {
        Ok(self.number::<i64>(key)?.is_some_and(|it| it != 0))
    }
}

fn starts_item(line: &[u8]) -> bool {
    matches!(line, [b'-'] | [b'-', b' ' | b'\r' | b'\n', ..])
}

/// The length of the first part of `text`, up to the line on which the next starts at `column`.
fn block_part(text: &[u8], column: usize, is_list: bool) -> usize {
    let starts_part = |&at: &usize| {
        let Some((indentation, line)) = text[at + 1..].split_at_checked(column) else {
            return false;
        };
        // A list stands at the same indentation as its key.
        line.first().is_some_and(|it| !it.is_ascii_whitespace())
            && indentation.iter().all(|&it| it == b' ')
            && starts_item(line) == is_list
    };
    memchr::memchr_iter(b'\n', text).find(starts_part).unwrap_or(text.len())
}

/// The length of `text` up to the first comma that is in no brackets.
fn flow_part(text: &[u8]) -> usize {
    let mut depth = 0_usize;
    let comma = text.iter().position(|byte| {
        match byte {
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        *byte == b',' && depth == 0
    });
    comma.unwrap_or(text.len())
}

/// A scalar that goes on over several lines: a break is a space, and an empty line a break.
fn folded(text: &str) -> Cow<'_, str> {
    let Some((first, rest)) = text.split_once('\n') else { return text.into() };
    let mut joined = first.trim_ascii_end().to_owned();
    let mut lines = rest.split('\n').peekable();
    while let Some(line) = lines.next() {
        let is_last = lines.peek().is_none();
        let line = if is_last { line.trim_ascii_start() } else { line.trim_ascii() };
        if line.is_empty() && !is_last {
            joined.push('\n');
        } else if !joined.ends_with('\n') {
            joined.push(' ');
        }
        joined.push_str(line);
    }
    joined.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn node(text: &str) -> Node<'_> {
        Node::new(text, 0, text.len())
    }

    #[test]
    fn lists_stand_at_the_indentation_of_their_key() {
        let text = "  a:\r\n  - x: 1\r\n    y:\r\n    - 2\r\n    - -3\r\n  - x: 4\r\n  b: []\r\n  b: 5\r\n";
        let fields = node(text).fields();
        let items: Vec<_> = fields.items("a").map(Node::fields).collect();
        assert_eq!(items.iter().map(|it| it.text("x")).collect::<Vec<_>>(), ["1", "4"]);
        assert_eq!(items[0].items("y").map(Node::written).collect::<Vec<_>>(), ["2", "-3"]);
        assert_eq!(fields.items("b").count(), 0);
        assert_eq!(fields.all("b").count(), 2);
    }

    #[test]
    fn scalars_are_unquoted_and_unfolded() {
        let cases = [
            ("Off", "Off"),
            ("a: b, c", "a: b, c"),
            ("' it''s'", " it's"),
            (r#""\uAE30\uC0AC \xE9\uD83D\uDE42\\""#, "기사 é🙂\\"),
            ("long\n    name", "long name"),
            ("'two\n\n    lines'", "two\nlines"),
        ];
        for (written, text) in cases {
            assert_eq!(node(written).text(), text);
        }
    }

    #[test]
    fn only_references_into_the_file_give_an_id() {
        let reference = |text| node(text).reference();
        assert_eq!(reference("{fileID: -9223372036854775807}"), Ok(Some(-i64::MAX)));
        assert_eq!(reference("{fileID: 0}"), Ok(None));
        assert_eq!(reference("{fileID: 7400000, guid: 0a,\n    type: 2}"), Ok(None));
        assert!(reference("{fileID: 12").is_err());
    }
}
