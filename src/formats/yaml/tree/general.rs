//! Reads any YAML, through serde_yaml.

use std::fmt;
use std::ops::Range;

use serde::de::{self, DeserializeSeed, Deserializer, VariantAccess, Visitor};

use super::builder::Builder;
use super::node::{Node, Parsed};
use super::{mend, shape};
use crate::formats::yaml::syntax;
use crate::model::value::{parse_bool, parse_number};
use crate::model::{Problem, Rule, Span, Text, limits};

/// However deeply a part of this length nests, serde_yaml is soon through it.
const SHORT_PART_BYTES: usize = 1_024;

pub fn parse(source: &str) -> Parsed {
    build(source, false).or_else(|problems| {
        let is_syntax = problems.iter().all(|it| it.rule == Rule::Syntax);
        match is_syntax.then(|| mend::mended(source)).flatten() {
            Some(mended) => build(&mended, true),
            None => Err(problems),
        }
    })
}

/// A part of the source, if it is sound as a document by itself. The part's own node is not counted.
pub fn parse_part(builder: &mut Builder, part: Range<usize>) -> Option<Node> {
    let text = &builder.source[part.clone()];
    if text.len() > SHORT_PART_BYTES {
        shape::check(text).ok()?;
    }
    let mut reader = Reader { builder, is_mended: false, limit: None };
    let node = serde_yaml::Deserializer::from_str(text).deserialize_any(&mut reader).ok()?;
    // A token that the cursor has not passed would be taken for part of what follows.
    (builder.cursor.next_token() >= part.end).then_some(node)
}

fn build(source: &str, is_mended: bool) -> Parsed {
    shape::check(source).map_err(|problem| vec![problem])?;
    let mut builder = Builder::new(source);
    let mut reader = Reader { builder: &mut builder, is_mended, limit: None };
    match (reader.deserialize(serde_yaml::Deserializer::from_str(source)), reader.limit) {
        (Ok(root), _) => Ok((root, builder.problems)),
        (Err(_), Some(problem)) => Err(vec![problem]),
        (Err(error), None) => {
            let offset = error.location().map(|it| it.index());
            Err(syntax::explain(source, &error.to_string(), offset))
        }
    }
}

struct Reader<'b, 'de> {
    builder: &'b mut Builder<'de>,
    is_mended: bool,
    /// The limit that stopped the parse.
    limit: Option<Problem>,
}

impl<'de> Reader<'_, 'de> {
    fn stop<E: de::Error>(&mut self, limit: Problem) -> E {
        self.limit = Some(limit);
        E::custom("limit")
    }

    fn count<E: de::Error>(&mut self) -> Result<(), E> {
        self.builder.count().map_err(|limit| self.stop(limit))
    }

    fn refuse_tag(&mut self, tag: Span) {
        if self.builder.problems.len() <= limits::PROBLEMS {
            self.builder.problems.push(syntax::unquoted_negation(tag));
        }
    }

    /// The parser drops some tags without a word, and `!!ready` would lose its meaning with them.
    /// Returns the tag, or an empty string.
    fn check_hidden_tag(&mut self, scalar_start: usize) -> &'de str {
        const STANDARD: [&str; 7] =
            ["!!str", "!!int", "!!float", "!!bool", "!!null", "!!map", "!!seq"];
        let Some(tag) = self.builder.cursor.next_tag().filter(|tag| tag.start() < scalar_start)
        else {
            return "";
        };
        let written = &self.builder.source[tag.range()];
        if !STANDARD.contains(&written) {
            self.refuse_tag(tag);
        }
        self.builder.cursor.pass(tag.end());
        written
    }

    fn borrowed(&mut self, value: &'de str) -> Text {
        let start = (value.as_ptr() as usize).wrapping_sub(self.builder.source.as_ptr() as usize);
        if start > self.builder.source.len() {
            return self.unescaped(value);
        }
        let quoted = self.builder.source[..start].ends_with(['"', '\'']);
        let is_closed = self.builder.source[start + value.len()..].starts_with(['"', '\'']);
        let follows_its_double =
            value.starts_with('\'') && self.builder.source[..start].ends_with('\'');
        if is_closed && (!quoted || follows_its_double) && !value.is_empty() {
            // The parser also lends the tail of an escape that happens to spell the value.
            return self.unescaped(value);
        }
        if value.is_empty() && !quoted {
            // Nothing was written, and the parser may point anywhere in the space that follows.
            self.check_hidden_tag(usize::MAX);
            return Text::new("", self.builder.here());
        }
        let is_text = quoted | (self.check_hidden_tag(start) == "!!str");
        self.builder.text(value, Span::new(start, start + value.len()), is_text)
    }

    fn unescaped(&mut self, value: &str) -> Text {
        self.check_hidden_tag(usize::MAX);
        let value = if self.is_mended { &mend::unpadded(value) } else { value };
        match self.builder.cursor.next_string(value) {
            Some((span, quoted)) => self.builder.text(value, span, quoted),
            None => self.builder.unplaced(value),
        }
    }

    /// A number or a boolean. If the next word does not spell it, it came through an alias.
    fn literal(&mut self, parsed: impl ToString, spells_it: impl Fn(&str) -> bool) -> Node {
        let is_float = self.check_hidden_tag(usize::MAX) == "!!float";
        let span = self.builder.cursor.next_word();
        let word = &self.builder.source[span.range()];
        Node::Scalar(if spells_it(word) {
            let value = if is_float { &parsed.to_string() } else { word };
            self.builder.text(value, span, false)
        } else {
            Text::new(parsed.to_string(), self.builder.here())
        })
    }

    fn integer(&mut self, number: impl ToString, magnitude: u128) -> Node {
        self.literal(number, |word| {
            let digits = word.trim_start_matches(['-', '+']);
            let prefixed = [("0x", 16), ("0o", 8), ("0b", 2)];
            let split =
                prefixed.iter().find_map(|&(it, radix)| Some((digits.strip_prefix(it)?, radix)));
            let (digits, radix) = split.unwrap_or((digits, 10));
            u128::from_str_radix(digits, radix) == Ok(magnitude)
        })
    }

    /// `!grounded and speed > 3` is a tag and a scalar to YAML, and one condition to its author.
    fn untagged(&mut self, tag: Span, content: &Node) -> Node {
        let value = match content {
            Node::Scalar(text) | Node::Null(text) if !text.quoted => Some(text.value.as_str()),
            _ => None,
        };
        let span = if value == Some("") { tag } else { tag.join(content.span()) };
        let written = &self.builder.source[span.range()];
        let after_tag = self.builder.source[tag.end()..span.end()].split_whitespace();
        let is_whole = value.is_some_and(|value| after_tag.eq(value.split_whitespace()));
        if is_whole && !self.builder.source[tag.range()].contains([',', '[', ']', '{', '}']) {
            return Node::Scalar(self.builder.text(written, span, false));
        }
        self.refuse_tag(tag);
        Node::Null(Text::new("", tag))
    }
}

impl<'de> DeserializeSeed<'de> for &mut Reader<'_, 'de> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        self.count()?;
        self.builder.depth += 1;
        let node = deserializer.deserialize_any(&mut *self);
        self.builder.depth -= 1;
        node
    }
}

impl<'de> Visitor<'de> for &mut Reader<'_, 'de> {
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
        Ok(self.integer(number, number.unsigned_abs().into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Node, E> {
        Ok(self.integer(number, number.into()))
    }

    fn visit_i128<E>(self, number: i128) -> Result<Node, E> {
        Ok(self.integer(number, number.unsigned_abs()))
    }

    fn visit_u128<E>(self, number: u128) -> Result<Node, E> {
        Ok(self.integer(number, number))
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
        Ok(self.builder.null())
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(&mut *self)? {
            self.builder.add_item(&mut items, item).map_err(|limit| self.stop(limit))?;
        }
        Ok(self.builder.list(items))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = access.next_key_seed(Key(self))? {
            let entry = (key, access.next_value_seed(&mut *self)?);
            self.builder.add_entry(&mut entries, entry).map_err(|limit| self.stop(limit))?;
        }
        Ok(self.builder.map(entries))
    }

    fn visit_enum<A: de::EnumAccess<'de>>(self, access: A) -> Result<Node, A::Error> {
        let tag = self.builder.cursor.next_tag();
        let (name, variant) = access.variant::<String>()?;
        let written = |tag: &Span| self.builder.source[tag.range()].trim_start_matches('!');
        let tag = tag.filter(|tag| written(tag).starts_with(name.trim_start_matches('!')));
        let Some(tag) = tag else {
            // It came through an alias, so its text is not at the cursor.
            let place = self.builder.cursor.next_tag().unwrap_or(self.builder.here());
            self.refuse_tag(place);
            variant.newtype_variant_seed(&mut *self)?;
            return Ok(Node::Null(Text::new("", place)));
        };
        self.builder.cursor.pass(tag.end());
        let content = variant.newtype_variant_seed(&mut *self)?;
        Ok(self.untagged(tag, &content))
    }
}

/// A key, which is always text.
struct Key<'r, 'b, 'de>(&'r mut Reader<'b, 'de>);

impl<'de> DeserializeSeed<'de> for Key<'_, '_, 'de> {
    type Value = Text;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Text, D::Error> {
        self.0.count()?;
        deserializer.deserialize_str(self)
    }
}

impl<'de> Visitor<'de> for Key<'_, '_, 'de> {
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
