//! Godot's text container: `[headers]`, each followed by `key = value` entries.
//!
//! Strings hold line breaks and whole scripts, so it cannot be read by lines. Values are only
//! skipped here, without recursion, and are looked into when they are asked for.

use std::borrow::Cow;

use crate::formats::scripted::{cut_short, unescaped};
use crate::model::name::code;
use crate::model::{Problem, Span};

/// The hexadecimal digits after `\U`.
pub const LONG_ESCAPE_DIGITS: usize = 6;

pub struct Section<'a> {
    pub tag: &'a str,
    /// Its header.
    pub span: Span,
    attributes: Vec<Entry<'a>>,
    pub entries: Vec<Entry<'a>>,
}

pub struct Entry<'a> {
    pub key: Cow<'a, str>,
    pub key_span: Span,
    pub value: Value<'a>,
}

#[derive(Clone, Copy)]
pub struct Value<'a> {
    written: &'a str,
    pub span: Span,
}

pub enum Reference<'a> {
    /// The id of a sub-resource of this file.
    Local(Cow<'a, str>),
    /// The id under which it lists another file.
    External(Cow<'a, str>),
}

impl<'a> Section<'a> {
    /// Its length in bytes.
    pub fn size(&self) -> usize {
        self.entries.last().map_or(self.span, |last| self.span.join(last.value.span)).range().len()
    }

    pub fn attribute(&self, key: &str) -> Option<Cow<'a, str>> {
        self.attribute_value(key).map(Value::text)
    }

    pub fn attribute_value(&self, key: &str) -> Option<Value<'a>> {
        self.attributes.iter().find(|it| it.key == key).map(|it| it.value)
    }

    /// As in the engine, the last of several wins.
    pub fn get(&self, key: &str) -> Option<Value<'a>> {
        self.entries.iter().rfind(|it| it.key == key).map(|it| it.value)
    }

    pub fn flag(&self, key: &str) -> bool {
        self.get(key).is_some_and(Value::is_true)
    }

    pub fn number(&self, key: &str, default: f64) -> Result<f64, Problem> {
        let Some(value) = self.get(key) else { return Ok(default) };
        value.written.parse().map_err(|_| value.expected("a number"))
    }
}

impl<'a> Value<'a> {
    /// A string or a StringName without its quotes. Anything else as it is written.
    pub fn text(self) -> Cow<'a, str> {
        let quoted = self.written.trim_start_matches(['&', '@']);
        match quoted.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
            Some(inner) if inner.contains('\\') => unescaped(inner, LONG_ESCAPE_DIGITS).into(),
            Some(inner) => inner.into(),
            None => self.written.into(),
        }
    }

    /// Of a `Vector2`, rounded.
    pub fn vector(self) -> Option<[i32; 2]> {
        let (x, y) = self.written.strip_prefix("Vector2(")?.strip_suffix(')')?.split_once(',')?;
        Some([x.trim().parse::<f64>().ok()?, y.trim().parse().ok()?].map(|it| it.round() as i32))
    }

    pub fn is_true(self) -> bool {
        matches!(self.written, "true" | "1")
    }

    pub fn reference(self) -> Option<Reference<'a>> {
        match self.constructor()? {
            ("SubResource", id) => Some(Reference::Local(id)),
            ("ExtResource" | "Resource", id) => Some(Reference::External(id)),
            _ => None,
        }
    }

    pub fn node_path(self) -> Option<String> {
        let (name, path) = self.constructor()?;
        (name == "NodePath").then(|| path.into())
    }

    /// The two parts of `Name(argument)`.
    fn constructor(self) -> Option<(&'a str, Cow<'a, str>)> {
        let (name, argument) = self.written.strip_suffix(')')?.split_once('(')?;
        Some((name.trim_end(), Self { written: argument.trim(), ..self }.text()))
    }

    /// The entries of a dictionary whose keys are strings, as far as they can be read.
    pub fn pairs(self, source: &'a str) -> Vec<(Self, Self)> {
        let mut parser = Parser { text: &source[..self.span.end()], at: self.span.start() };
        let mut pairs = Vec::new();
        while (parser.eat(b'{') || parser.eat(b','))
            && let Ok(key) = parser.value()
            && parser.eat(b':')
            && let Ok(value) = parser.value()
        {
            pairs.push((key, value));
        }
        pairs
    }

    /// The items of an array. `source` is the text that it is from.
    pub fn items(self, source: &'a str) -> Result<Vec<Self>, Problem> {
        if !self.written.starts_with('[') {
            return Err(self.expected("an array"));
        }
        let mut parser = Parser { text: source, at: self.span.start() + 1 };
        let mut items = Vec::new();
        while !parser.eat(b']') {
            items.push(parser.value()?);
            parser.eat(b',');
        }
        Ok(items)
    }

    fn expected(self, wanted: &str) -> Problem {
        Problem::syntax(self.span, format!("expected {wanted}, found {}", code(self.written)))
    }
}

pub fn parse(text: &str) -> Result<Vec<Section<'_>>, Problem> {
    let mut parser = Parser { text, at: 0 };
    let mut sections = Vec::new();
    while parser.peek().is_some() {
        let mut section = parser.header()?;
        while parser.peek().is_some_and(|byte| byte != b'[') {
            section.entries.push(parser.entry()?);
        }
        sections.push(section);
    }
    Ok(sections)
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    fn header(&mut self) -> Result<Section<'a>, Problem> {
        let start = self.at;
        if !self.eat(b'[') {
            return Err(self.expected("a header such as `[gd_scene]`"));
        }
        self.peek();
        let tag = self.take_until(|byte| byte.is_ascii_whitespace() || byte == b']');
        let mut attributes = Vec::new();
        while !self.eat(b']') {
            attributes.push(self.entry()?);
        }
        Ok(Section { tag, span: Span::new(start, self.at), attributes, entries: Vec::new() })
    }

    fn entry(&mut self) -> Result<Entry<'a>, Problem> {
        let start = self.at;
        let (key, key_span) = if self.peek() == Some(b'"') {
            self.skip_string()?;
            let key = self.value_from(start);
            (key.text(), key.span)
        } else {
            let key = self.take_until(|byte| matches!(byte, b'=' | b'\n')).trim_end();
            (key.into(), Span::new(start, start + key.len()))
        };
        if self.peek().is_none() {
            return Err(cut_short(self.text, "it ends within an entry"));
        }
        if !self.eat(b'=') {
            return Err(Problem::syntax(key_span, "expected `=` and a value after this"));
        }
        Ok(Entry { key, key_span, value: self.value()? })
    }

    /// A word or number, a string, brackets, or a run of those: `&"a"`, `Array[int]([1])`.
    fn value(&mut self) -> Result<Value<'a>, Problem> {
        self.peek();
        let start = self.at;
        self.take_until(|byte| byte.is_ascii_whitespace() || b"\"()[]{},;".contains(&byte));
        if self.rest().starts_with('"') {
            self.skip_string()?;
        } else {
            while self.rest().starts_with(['[', '{']) || self.rest().trim_start().starts_with('(') {
                self.skip_brackets()?;
            }
        }
        if self.at == start {
            return Err(self.expected("a value"));
        }
        Ok(self.value_from(start))
    }

    fn skip_brackets(&mut self) -> Result<(), Problem> {
        let start = self.at;
        let mut depth = 0_usize;
        loop {
            self.take_until(|byte| {
                matches!(byte, b'"' | b';' | b'(' | b')' | b'[' | b']' | b'{' | b'}')
            });
            match self.peek() {
                None => return Err(self.unclosed("bracket", start)),
                Some(b'"') => self.skip_string()?,
                Some(b'(' | b'[' | b'{') => (depth, self.at) = (depth + 1, self.at + 1),
                Some(b')' | b']' | b'}') => {
                    (depth, self.at) = (depth.saturating_sub(1), self.at + 1);
                    if depth == 0 {
                        return Ok(());
                    }
                }
                Some(_) => {}
            }
        }
    }

    fn skip_string(&mut self) -> Result<(), Problem> {
        let bytes = self.text.as_bytes();
        let mut at = self.at + 1;
        while let Some(found) = bytes.get(at..).and_then(|it| memchr::memchr2(b'"', b'\\', it)) {
            if bytes[at + found] == b'"' {
                self.at = at + found + 1;
                return Ok(());
            }
            at += found + 2;
        }
        Err(self.unclosed("string", self.at))
    }

    /// Passes blanks and comments, and gives the byte after them.
    fn peek(&mut self) -> Option<u8> {
        loop {
            self.take_until(|byte| !byte.is_ascii_whitespace());
            if !self.rest().starts_with(';') {
                return self.rest().bytes().next();
            }
            self.take_until(|byte| byte == b'\n');
        }
    }

    fn eat(&mut self, byte: u8) -> bool {
        let is_there = self.peek() == Some(byte);
        self.at += usize::from(is_there);
        is_there
    }

    /// `stops` has to treat all bytes beyond ASCII alike, so that no character is cut.
    fn take_until(&mut self, stops: impl Fn(u8) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.bytes().position(stops).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn value_from(&self, start: usize) -> Value<'a> {
        Value { written: &self.text[start..self.at], span: Span::new(start, self.at) }
    }

    fn unclosed(&self, what: &str, start: usize) -> Problem {
        let length = self.text[start..].chars().next().map_or(0, char::len_utf8);
        cut_short(self.text, &format!("a {what} is never closed"))
            .related(Span::new(start, start + length), "it opens here")
    }

    fn expected(&self, wanted: &str) -> Problem {
        match self.rest().chars().next() {
            Some(c) => {
                let span = Span::new(self.at, self.at + c.len_utf8());
                Problem::syntax(span, format!("expected {wanted} here"))
            }
            None => cut_short(self.text, "it ends within an entry"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_looks_like_a_header_in_a_value_is_none() {
        let text = "[a id=\"x]\" of=ExtResource( 1 ) groups=[\n\"g\",\n]]\n; [no]\n\
                    code = \"say \\\"hi\\\"\n[node]\\\\\"\n\
                    \"b c\" = {\n\"k\": [1, ; ]\n\")\"]\n}\nt = Array[int]([1])\n[b]\nn = &\"ö\"";
        let sections = parse(text).unwrap();
        assert_eq!(sections.iter().map(|it| it.tag).collect::<Vec<_>>(), ["a", "b"]);
        assert_eq!(sections[0].attribute("id").unwrap(), "x]");
        let keys: Vec<_> = sections[0].entries.iter().map(|it| &*it.key).collect();
        assert_eq!(keys, ["code", "b c", "t"]);
        assert_eq!(sections[0].get("code").unwrap().text(), "say \"hi\"\n[node]\\");
        assert_eq!(sections[1].get("n").unwrap().text(), "ö");
    }
}
