//! What both readers make their nodes with, so that they give the same places and keep the same
//! limits.

use rustc_hash::FxHashSet;

use super::bounds;
use super::cursor::Cursor;
use super::node::Node;
use crate::formats::yaml::syntax::spells_null;
use crate::model::{Problem, Span, Text, limits};

pub const MERGE_KEY: &str = "<<";

pub struct Builder<'a> {
    pub source: &'a str,
    pub cursor: Cursor<'a>,
    pub problems: Vec<Problem>,
    /// The lists and maps that are open.
    pub depth: usize,
    nodes: usize,
    /// Of all scalars so far, which aliases can make more than the file holds.
    bytes: usize,
}

/// A point to go back to, to read what follows it again.
#[derive(Clone, Copy)]
pub struct Mark {
    offset: usize,
    problems: usize,
    depth: usize,
    nodes: usize,
    bytes: usize,
}

impl<'a> Builder<'a> {
    pub fn new(source: &'a str) -> Self {
        let cursor = Cursor::new(source);
        Self { source, cursor, problems: Vec::new(), depth: 0, nodes: 0, bytes: 0 }
    }

    pub fn mark(&self) -> Mark {
        let Self { depth, nodes, bytes, .. } = *self;
        Mark { offset: self.cursor.offset(), problems: self.problems.len(), depth, nodes, bytes }
    }

    pub fn rewind(&mut self, mark: Mark) {
        self.cursor.rewind(mark.offset);
        self.problems.truncate(mark.problems);
        (self.depth, self.nodes, self.bytes) = (mark.depth, mark.nodes, mark.bytes);
    }

    pub fn here(&self) -> Span {
        Span::new(self.cursor.offset(), self.cursor.offset())
    }

    /// Counts a key or a value that is about to be read.
    pub fn count(&mut self) -> Result<(), Problem> {
        self.nodes += 1;
        bounds::check_depth(self.depth, self.here())?;
        bounds::check_nodes(self.nodes, self.here())?;
        let most_work = 8 * self.source.len() + limits::YAML_BYTES;
        if self.bytes > limits::YAML_BYTES || self.cursor.work() > most_work {
            return Err(bounds::too_much_text(self.here()));
        }
        Ok(())
    }

    pub fn add_item(&self, items: &mut Vec<Node>, item: Node) -> Result<(), Problem> {
        bounds::check_room(items.len(), true, self.here())?;
        items.push(item);
        Ok(())
    }

    pub fn add_entry(
        &self,
        entries: &mut Vec<(Text, Node)>,
        entry: (Text, Node),
    ) -> Result<(), Problem> {
        bounds::check_room(entries.len(), false, self.here())?;
        entries.push(entry);
        Ok(())
    }

    pub fn text(&mut self, value: &str, span: Span, quoted: bool) -> Text {
        let closing_quote = quoted && self.source[span.end()..].starts_with(['"', '\'']);
        self.cursor.pass(span.end() + usize::from(closing_quote));
        self.bytes += value.len();
        Text { quoted, ..Text::found(value, span, self.source) }
    }

    /// A string that stands somewhere else, as one that came through an alias does.
    pub fn unplaced(&mut self, value: &str) -> Text {
        self.bytes += value.len();
        Text { quoted: true, ..Text::new(value, self.here()) }
    }

    pub fn null(&mut self) -> Node {
        let span = self.cursor.next_word();
        let word = &self.source[span.range()];
        let is_key = self.source[span.end()..].starts_with(':');
        Node::Null(if spells_null(word) && !is_key {
            self.text(word, span, false)
        } else if let Some(anchor) = self.cursor.next_anchor() {
            // An anchor on nothing is more likely the end of a condition such as `!a &b`.
            self.text(&self.source[anchor.range()], anchor, false)
        } else {
            Text::new("", self.here())
        })
    }

    pub fn list(&self, items: Vec<Node>) -> Node {
        let span =
            self.enclosing(items.first().map(Node::span), items.last().map(Node::span), '[', ']');
        Node::List(items, span)
    }

    pub fn map(&self, mut entries: Vec<(Text, Node)>) -> Node {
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
        Node::Map(entries, span)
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
    let is_map = |node: &Node| matches!(node, Node::Map(..));
    let has_maps =
        |node: &Node| is_map(node) || matches!(node, Node::List(all, _) if all.iter().all(is_map));
    let is_merge =
        |(key, value): &(Text, Node)| key.value == MERGE_KEY && !key.quoted && has_maps(value);
    let Some(place) = entries.iter().position(is_merge) else { return };
    let sources = match entries.remove(place).1 {
        Node::List(maps, _) => maps,
        map => vec![map],
    };
    let mut keys: FxHashSet<_> = entries.iter().map(|it| it.0.value.clone()).collect();
    for source in sources {
        if let Node::Map(merged, _) = source {
            entries.extend(merged.into_iter().filter(|(key, _)| keys.insert(key.value.clone())));
        }
    }
}
