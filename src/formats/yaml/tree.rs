//! YAML as a tree in which every scalar is the text that was typed, with its place.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, VariantAccess, Visitor};

use super::cursor::Cursor;
use super::{bounds, mend, syntax};
use crate::model::value::{parse_bool, parse_number};
use crate::model::{Problem, Rule, Span, Text, limits};

#[derive(Clone, Debug)]
pub enum Node {
    Scalar(Text),
    /// Nothing, `~`, `null` or an anchor alone. The text serves where a name is wanted.
    Null(Text),
    List(Vec<Node>, Span),
    /// A repeated key is kept, for the caller to report.
    Map(Vec<(Text, Node)>, Span),
}

impl Node {
    /// How many things it declares, as a map or as a list of names and maps.
    pub fn name_count(&self) -> usize {
        match self {
            Self::Scalar(_) | Self::Null(_) => 1,
            Self::List(items, _) => items.iter().map(Self::name_count).sum(),
            Self::Map(entries, _) => entries.len(),
        }
    }

    pub fn span(&self) -> Span {
        match self {
            Self::Scalar(text) | Self::Null(text) => text.span,
            Self::List(_, span) | Self::Map(_, span) => *span,
        }
    }
}

/// The tree, and the mistakes that did not stop it from being built.
pub fn parse(source: &str) -> Result<(Node, Vec<Problem>), Vec<Problem>> {
    bounds::check(source).map_err(|problem| vec![problem])?;
    build(source, false).or_else(|problems| {
        let is_syntax = problems.iter().all(|it| it.rule == Rule::Syntax);
        match is_syntax.then(|| mend::mended(source)).flatten() {
            Some(mended) => build(&mended, true),
            None => Err(problems),
        }
    })
}

fn build(source: &str, is_mended: bool) -> Result<(Node, Vec<Problem>), Vec<Problem>> {
    let mut builder = Builder {
        source,
        is_mended,
        cursor: Cursor::new(source),
        problems: Vec::new(),
        limit: None,
        nodes: 0,
        bytes: 0,
        depth: 0,
    };
    match (&mut builder).deserialize(serde_yaml::Deserializer::from_str(source)) {
        Ok(root) => Ok((root, builder.problems)),
        Err(error) => Err(match builder.limit {
            Some(problem) => vec![problem],
            None => {
                syntax::explain(source, &error.to_string(), error.location().map(|it| it.index()))
            }
        }),
    }
}

struct Builder<'de> {
    source: &'de str,
    is_mended: bool,
    cursor: Cursor<'de>,
    problems: Vec<Problem>,
    /// The limit that stopped the parse.
    limit: Option<Problem>,
    nodes: usize,
    /// Of all scalars so far, which aliases can make more than the file holds.
    bytes: usize,
    depth: usize,
}

impl<'de> Builder<'de> {
    fn here(&self) -> Span {
        Span::new(self.cursor.offset(), self.cursor.offset())
    }

    fn check_limits<E: de::Error>(&mut self) -> Result<(), E> {
        self.nodes += 1;
        let most_work = 8 * self.source.len() + 2 * limits::FILE_BYTES;
        let message = if self.depth > limits::NESTING {
            bounds::too_deep()
        } else if self.nodes > limits::YAML_NODES {
            format!("with aliases expanded, the file has over {} values", limits::YAML_NODES)
        } else if self.bytes > 2 * limits::FILE_BYTES || self.cursor.work() > most_work {
            "with aliases expanded, the file is over twice the size limit".to_owned()
        } else {
            return Ok(());
        };
        Err(self.stop(message))
    }

    fn stop<E: de::Error>(&mut self, message: String) -> E {
        self.limit = Some(Problem::limit(self.here(), message));
        E::custom("limit")
    }

    fn refuse_tag(&mut self, tag: Span) {
        if self.problems.len() <= limits::PROBLEMS {
            self.problems.push(syntax::unquoted_negation(tag));
        }
    }

    /// The parser drops some tags without a word, and `!!ready` would lose its meaning with them.
    /// Returns the tag, or an empty string.
    fn check_hidden_tag(&mut self, scalar_start: usize) -> &'de str {
        const STANDARD: [&str; 7] =
            ["!!str", "!!int", "!!float", "!!bool", "!!null", "!!map", "!!seq"];
        let Some(tag) = self.cursor.next_tag().filter(|tag| tag.start() < scalar_start) else {
            return "";
        };
        let written = &self.source[tag.range()];
        if !STANDARD.contains(&written) {
            self.refuse_tag(tag);
        }
        self.cursor.pass(tag.end());
        written
    }

    fn text(&mut self, value: &str, span: Span, quoted: bool) -> Text {
        let closing_quote = quoted && self.source[span.end()..].starts_with(['"', '\'']);
        self.cursor.pass(span.end() + usize::from(closing_quote));
        self.bytes += value.len();
        Text { quoted, ..Text::found(value, span, self.source) }
    }

    fn borrowed(&mut self, value: &'de str) -> Text {
        let start = (value.as_ptr() as usize).wrapping_sub(self.source.as_ptr() as usize);
        if start > self.source.len() {
            return self.unescaped(value);
        }
        let quoted = self.source[..start].ends_with(['"', '\'']);
        let is_closed = self.source[start + value.len()..].starts_with(['"', '\'']);
        if is_closed && !quoted && !value.is_empty() {
            // The parser also lends the tail of an escape that happens to spell the value.
            return self.unescaped(value);
        }
        if value.is_empty() && !quoted {
            // Nothing was written, and the parser may point anywhere in the space that follows.
            self.check_hidden_tag(usize::MAX);
            return Text::new("", self.here());
        }
        let is_text = quoted | (self.check_hidden_tag(start) == "!!str");
        self.text(value, Span::new(start, start + value.len()), is_text)
    }

    fn unescaped(&mut self, value: &str) -> Text {
        self.check_hidden_tag(usize::MAX);
        let value = if self.is_mended { &mend::unpadded(value) } else { value };
        match self.cursor.next_string(value) {
            Some((span, quoted)) => self.text(value, span, quoted),
            None => {
                self.bytes += value.len();
                Text { quoted: true, ..Text::new(value, self.here()) }
            }
        }
    }

    /// A number or a boolean. If the next word does not spell it, it came through an alias.
    fn literal(&mut self, parsed: impl ToString, spells_it: impl Fn(&str) -> bool) -> Node {
        let is_float = self.check_hidden_tag(usize::MAX) == "!!float";
        let span = self.cursor.next_word();
        let word = &self.source[span.range()];
        Node::Scalar(if spells_it(word) {
            let value = if is_float { &parsed.to_string() } else { word };
            self.text(value, span, false)
        } else {
            Text::new(parsed.to_string(), self.here())
        })
    }

    fn integer(&mut self, number: i128) -> Node {
        self.literal(number, |word| {
            let digits = word.trim_start_matches(['-', '+']);
            let prefixed = [("0x", 16), ("0o", 8), ("0b", 2)];
            let split =
                prefixed.iter().find_map(|&(it, radix)| Some((digits.strip_prefix(it)?, radix)));
            let (digits, radix) = split.unwrap_or((digits, 10));
            u128::from_str_radix(digits, radix) == Ok(number.unsigned_abs())
        })
    }

    /// `!grounded and speed > 3` is a tag and a scalar to YAML, and one condition to its author.
    fn untagged(&mut self, tag: Span, content: &Node) -> Node {
        let value = match content {
            Node::Scalar(text) | Node::Null(text) if !text.quoted => Some(text.value.as_str()),
            _ => None,
        };
        let span = if value == Some("") { tag } else { tag.join(content.span()) };
        let written = &self.source[span.range()];
        let after_tag = self.source[tag.end()..span.end()].split_whitespace();
        let is_whole = value.is_some_and(|value| after_tag.eq(value.split_whitespace()));
        if is_whole && !self.source[tag.range()].contains([',', '[', ']', '{', '}']) {
            return Node::Scalar(self.text(written, span, false));
        }
        self.refuse_tag(tag);
        Node::Null(Text::new("", tag))
    }

    fn enclosing(&self, first: Option<Span>, last: Option<Span>, open: char, close: char) -> Span {
        match first.zip(last) {
            Some((first, last)) if first <= last => {
                self.cursor.with_brackets(first.join(last), open, close)
            }
            Some((first, _)) => first,
            None => self.here(),
        }
    }
}

/// Puts the entries of each `<<` in its place, where the map does not have their keys itself.
fn apply_merge_keys(entries: &mut Vec<(Text, Node)>) {
    let is_merge = |(key, value): &(Text, Node)| {
        let is_map = |node: &Node| matches!(node, Node::Map(..));
        let has_maps =
            is_map(value) || matches!(value, Node::List(all, _) if all.iter().all(is_map));
        key.value == "<<" && !key.quoted && has_maps
    };
    let Some(place) = entries.iter().position(is_merge) else { return };
    let sources = match entries.remove(place).1 {
        Node::List(maps, _) => maps,
        map => vec![map],
    };
    let mut keys: rustc_hash::FxHashSet<String> =
        entries.iter().map(|it| it.0.value.clone()).collect();
    for source in sources {
        if let Node::Map(merged, _) = source {
            entries.extend(merged.into_iter().filter(|(key, _)| keys.insert(key.value.clone())));
        }
    }
}

impl<'de> DeserializeSeed<'de> for &mut Builder<'de> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        self.check_limits()?;
        self.depth += 1;
        let node = deserializer.deserialize_any(&mut *self);
        self.depth -= 1;
        node
    }
}

impl<'de> Visitor<'de> for &mut Builder<'de> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_borrowed_str<E>(self, value: &'de str) -> Result<Node, E> {
        Ok(Node::Scalar(self.borrowed(value)))
    }

    fn visit_str<E>(self, value: &str) -> Result<Node, E> {
        Ok(Node::Scalar(self.unescaped(value)))
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Node, E> {
        Ok(self.literal(flag, |word| parse_bool(word) == Some(flag)))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Node, E> {
        Ok(self.integer(number.into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Node, E> {
        Ok(self.integer(number.into()))
    }

    fn visit_i128<E>(self, number: i128) -> Result<Node, E> {
        Ok(self.integer(number))
    }

    fn visit_u128<E>(self, number: u128) -> Result<Node, E> {
        Ok(self.literal(number, |word| word.parse() == Ok(number)))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Node, E> {
        let is_special = |word: &str| !number.is_finite() && word.contains('.');
        let spells_it = |word: &str| parse_number(word) == Some(number) || is_special(word);
        Ok(self.literal(format!("{number:?}"), spells_it))
    }

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.visit_unit()
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        let span = self.cursor.next_word();
        let word = &self.source[span.range()];
        let is_key = self.source[span.end()..].starts_with(':');
        Ok(Node::Null(if matches!(word, "~" | "null" | "Null" | "NULL") && !is_key {
            self.text(word, span, false)
        } else if let Some(anchor) = self.cursor.next_anchor() {
            // An anchor on nothing is more likely the end of a condition such as `!a &b`.
            self.text(&self.source[anchor.range()], anchor, false)
        } else {
            Text::new("", self.here())
        }))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(&mut *self)? {
            items.push(item);
            if items.len() > limits::LIST_ITEMS {
                let message = format!("a list may have {} items", limits::LIST_ITEMS);
                return Err(self.stop(message));
            }
        }
        let span =
            self.enclosing(items.first().map(Node::span), items.last().map(Node::span), '[', ']');
        Ok(Node::List(items, span))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = access.next_key_seed(Key(self))? {
            entries.push((key, access.next_value_seed(&mut *self)?));
            if entries.len() > limits::LIST_ITEMS {
                return Err(self.stop(format!("a map may have {} keys", limits::LIST_ITEMS)));
            }
        }
        let first = entries.first().map(|(key, _)| key.span);
        let last = entries.last().map(|(key, value)| match value {
            // An alias has the place of its anchor, which comes earlier.
            _ if value.span() < key.span => key.span,
            Node::Scalar(text) if text.quoted => Span::new(text.span.start(), self.cursor.offset()),
            _ => value.span(),
        });
        let span = self.enclosing(first, last, '{', '}');
        apply_merge_keys(&mut entries);
        // Most maps are small, and spare room in each adds up to much of a large file's memory.
        entries.shrink_to_fit();
        Ok(Node::Map(entries, span))
    }

    fn visit_enum<A: de::EnumAccess<'de>>(self, access: A) -> Result<Node, A::Error> {
        let tag = self.cursor.next_tag();
        let (name, variant) = access.variant::<String>()?;
        let written = |tag: &Span| self.source[tag.range()].trim_start_matches('!');
        let tag = tag.filter(|tag| written(tag).starts_with(name.trim_start_matches('!')));
        let Some(tag) = tag else {
            // It came through an alias, so its text is not at the cursor.
            let place = self.cursor.next_tag().unwrap_or(self.here());
            self.refuse_tag(place);
            variant.newtype_variant_seed(&mut *self)?;
            return Ok(Node::Null(Text::new("", place)));
        };
        self.cursor.pass(tag.end());
        let content = variant.newtype_variant_seed(&mut *self)?;
        Ok(self.untagged(tag, &content))
    }
}

/// A key, which is always text.
struct Key<'b, 'de>(&'b mut Builder<'de>);

impl<'de> DeserializeSeed<'de> for Key<'_, 'de> {
    type Value = Text;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Text, D::Error> {
        self.0.check_limits()?;
        deserializer.deserialize_str(self)
    }
}

impl<'de> Visitor<'de> for Key<'_, 'de> {
    type Value = Text;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name as the key")
    }

    fn visit_borrowed_str<E>(self, value: &'de str) -> Result<Text, E> {
        Ok(self.0.borrowed(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<Text, E> {
        Ok(self.0.unescaped(value))
    }
}
