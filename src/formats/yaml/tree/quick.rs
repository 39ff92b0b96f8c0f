//! Reads everyday YAML: lists, maps, comments, and scalars that fit on a line.
//!
//! It judges nothing but the limits. An entry with anything else in it, such as a tag or a block
//! of text, goes to serde_yaml. So does the whole file if it has a mistake or an alias.

use super::builder::{Builder, MERGE_KEY, Mark};
use super::general;
use super::node::{Node, Parsed};
use super::tokens::{Context, Scalar, Tokens, has_ordinary_characters};
use crate::formats::yaml::syntax::spells_null;
use crate::model::{Problem, Text};

/// YAML looks only 1,024 characters ahead for the `:` of a key.
const KEY_BYTES: usize = 1_000;

/// None if the whole file is for serde_yaml.
pub fn parse(source: &str) -> Option<Parsed> {
    if !has_ordinary_characters(source) {
        return None;
    }
    let mut reader =
        Reader { tokens: Tokens::new(source), builder: Builder::new(source), is_json: false };
    match reader.document() {
        Ok(root) => Some(Ok((root, reader.builder.problems))),
        Err(Stop::Limit(problem)) => Some(Err(vec![*problem])),
        Err(Stop::Unusual | Stop::GiveUp) => None,
    }
}

enum Stop {
    /// The entry that this is in goes to serde_yaml.
    Unusual,
    /// The whole file does.
    GiveUp,
    Limit(Box<Problem>),
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Self::Limit(Box::new(problem))
    }
}

type Read<T> = Result<T, Stop>;

fn require(is_usual: bool) -> Read<()> {
    if is_usual { Ok(()) } else { Err(Stop::Unusual) }
}

/// What a value without brackets around it belongs to, and the column of that list or map.
#[derive(Clone, Copy)]
enum Parent {
    List(usize),
    Map(usize),
}

impl Parent {
    /// Whether the next token, which starts a line, is still part of the value.
    fn holds(self, tokens: &Tokens) -> bool {
        match self {
            Self::List(column) => tokens.column() > Some(column),
            // The list under a key need not be indented.
            Self::Map(column) if tokens.is_at("-") => tokens.column() >= Some(column),
            Self::Map(column) => tokens.column() > Some(column),
        }
    }
}

struct Reader<'a> {
    tokens: Tokens<'a>,
    builder: Builder<'a>,
    is_json: bool,
}

impl<'a> Reader<'a> {
    fn document(&mut self) -> Read<Node> {
        self.skip_filler();
        if self.tokens.column() == Some(0) && self.tokens.eat_mark("---") {
            self.skip_filler();
            require(self.tokens.starts_line())?;
        }
        self.is_json = self.tokens.peek() == Some(b'{');
        require(self.is_json || self.is_at_key())?;
        let root = self.nested(Self::block)?;
        self.skip_filler();
        require(self.tokens.peek().is_none())?;
        Ok(root)
    }

    fn skip_filler(&mut self) {
        self.tokens.skip_filler(self.is_json && self.builder.depth > 0);
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Read<Node>) -> Read<Node> {
        self.builder.count()?;
        self.builder.depth += 1;
        let node = read(self)?;
        self.builder.depth -= 1;
        Ok(node)
    }

    /// A value at a place where a list or a map may start without brackets.
    fn block(&mut self) -> Read<Node> {
        match self.tokens.column() {
            Some(column) if self.tokens.is_at("-") => self.block_list(column),
            Some(column) if self.is_at_key() => self.block_map(column),
            _ => self.inline(Context::Block),
        }
    }

    fn is_at_key(&self) -> bool {
        let mut ahead = self.tokens;
        let is_scalar = ahead.scalar(Context::Block).is_some();
        ahead.skip_spaces();
        is_scalar && ahead.is_at(":")
    }

    fn block_list(&mut self, column: usize) -> Read<Node> {
        let mut items = Vec::new();
        while self.tokens.column() == Some(column) && self.tokens.is_at("-") {
            let start = (self.tokens, self.builder.mark());
            self.tokens.eat_mark("-");
            let item = self.value_in(Parent::List(column), start)?;
            self.builder.add_item(&mut items, item)?;
        }
        Ok(self.builder.list(items))
    }

    fn block_map(&mut self, column: usize) -> Read<Node> {
        let mut entries = Vec::new();
        while self.tokens.column() == Some(column) {
            let start = (self.tokens, self.builder.mark());
            let key = self.key(Context::Block)?;
            require(self.tokens.eat_mark(":"))?;
            let value = self.value_in(Parent::Map(column), start)?;
            self.builder.add_entry(&mut entries, (key, value))?;
        }
        Ok(self.builder.map(entries))
    }

    /// The value after a `-` or a `:`, up to the line after it. `start` is before its entry.
    fn value_in(&mut self, parent: Parent, start: (Tokens<'a>, Mark)) -> Read<Node> {
        match self.nested(|reader| reader.usual_value_in(parent)) {
            // serde_yaml has to see the indentation, so an entry is handed over with its line.
            Err(Stop::Unusual) if start.0.starts_line() => {
                self.tokens = start.0;
                self.builder.rewind(start.1);
                self.unusual_value_in(parent)
            }
            read => read,
        }
    }

    fn usual_value_in(&mut self, parent: Parent) -> Read<Node> {
        let line = self.tokens.line_start();
        self.skip_to_value()?;
        let is_on_line = self.tokens.line_start() == line && self.tokens.peek().is_some();
        let value = match parent {
            Parent::Map(_) if is_on_line => self.inline(Context::Block)?,
            _ if is_on_line || parent.holds(&self.tokens) => self.block()?,
            _ => self.builder.null(),
        };
        self.skip_filler();
        let has_ended = self.tokens.starts_line() && !parent.holds(&self.tokens);
        require(has_ended || self.tokens.peek().is_none())?;
        Ok(value)
    }

    fn unusual_value_in(&mut self, parent: Parent) -> Read<Node> {
        let start = self.tokens.line_start();
        self.tokens.skip_lines(|tokens| parent.holds(tokens));
        let end = self.tokens.offset() - self.tokens.column().unwrap_or(0);
        match general::parse_part(&mut self.builder, start..end) {
            Some(Node::List(mut items, _)) if items.len() == 1 => Ok(items.remove(0)),
            Some(Node::Map(mut entries, _)) if entries.len() == 1 => Ok(entries.remove(0).1),
            _ => Err(Stop::GiveUp),
        }
    }

    /// An alias anywhere may need an anchor, so only serde_yaml can read a file that has one.
    fn skip_to_value(&mut self) -> Read<()> {
        self.skip_filler();
        if self.tokens.peek() == Some(b'&') { Err(Stop::GiveUp) } else { Ok(()) }
    }

    /// A scalar, or a list or a map in brackets.
    fn inline(&mut self, context: Context) -> Read<Node> {
        if self.tokens.eat(b'[') {
            return self.flow_list();
        } else if self.tokens.eat(b'{') {
            return self.flow_map();
        } else if self.tokens.peek() == Some(b'*') {
            return Err(Stop::GiveUp);
        }
        match self.tokens.scalar(context).ok_or(Stop::Unusual)? {
            Scalar::Plain(span) if spells_null(&self.builder.source[span.range()]) => {
                Ok(self.builder.null())
            }
            scalar => self.text(scalar).map(Node::Scalar),
        }
    }

    fn flow_list(&mut self) -> Read<Node> {
        let mut items = Vec::new();
        while self.has_more_before(b']', items.is_empty())? {
            self.skip_to_value()?;
            let item = self.nested(|reader| reader.inline(Context::Flow))?;
            self.builder.add_item(&mut items, item)?;
        }
        Ok(self.builder.list(items))
    }

    fn flow_map(&mut self) -> Read<Node> {
        let mut entries = Vec::new();
        while self.has_more_before(b'}', entries.is_empty())? {
            let key = self.key(Context::Flow)?;
            let has_colon = self.tokens.eat(b':');
            self.skip_to_value()?;
            let value = self.nested(|reader| match reader.tokens.peek() {
                Some(b',' | b'}') => Ok(reader.builder.null()),
                _ if has_colon => reader.inline(Context::Flow),
                _ => Err(Stop::Unusual),
            })?;
            self.builder.add_entry(&mut entries, (key, value))?;
        }
        Ok(self.builder.map(entries))
    }

    /// Steps to the next item within brackets, or past the closing one.
    fn has_more_before(&mut self, close: u8, is_first: bool) -> Read<bool> {
        self.skip_filler();
        require(is_first || self.tokens.eat(b',') || self.tokens.peek() == Some(close))?;
        self.skip_filler();
        Ok(!self.tokens.eat(close))
    }

    /// Up to the `:`.
    fn key(&mut self, context: Context) -> Read<Text> {
        self.builder.count()?;
        let start = self.tokens.offset();
        let scalar = self.tokens.scalar(context).ok_or(Stop::Unusual)?;
        let key = self.text(scalar)?;
        self.tokens.skip_spaces();
        require(self.tokens.offset() - start <= KEY_BYTES)?;
        if key.value == MERGE_KEY { Err(Stop::GiveUp) } else { Ok(key) }
    }

    fn text(&mut self, scalar: Scalar) -> Read<Text> {
        let source = self.builder.source;
        match scalar {
            Scalar::Plain(span) => Ok(self.builder.text(&source[span.range()], span, false)),
            Scalar::Quoted(span) => Ok(self.builder.text(&source[span.range()], span, true)),
            Scalar::Escaped(span) => {
                let with_quotes = span.start() - 1..span.end() + 1;
                match general::parse_part(&mut self.builder, with_quotes) {
                    Some(Node::Scalar(text)) => Ok(text),
                    _ => Err(Stop::GiveUp),
                }
            }
        }
    }
}
