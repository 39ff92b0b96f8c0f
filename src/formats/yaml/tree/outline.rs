//! Where everything stands in a sound text, to the byte: entries, brackets, aliases and comments.
//!
//! The tree says what a file means, and keeps only the places that messages need. An edit needs
//! the rest, and ordinary loading should not pay for it.

use libyaml_safer::{EventData, MappingStyle, ScalarStyle, SequenceStyle};

use super::events::events;
use super::mend;
use crate::formats::yaml::syntax::is_line_break;
use crate::model::Span;

pub struct Outline {
    pub root: Part,
    /// In rising order, each from its `#` to the end of its line.
    pub comments: Vec<Span>,
}

/// A key or a value, with its anchor, tag, quotes or brackets.
pub struct Part {
    pub span: Span,
    pub form: Form,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// Nothing is written.
    Empty,
    Scalar {
        quote: Option<char>,
    },
    Alias,
    /// A list or a map without brackets.
    Block,
    Flow,
}

/// An entry of a map, or an item of a list.
pub struct Entry {
    /// From its key or its dash to the end of its value.
    pub span: Span,
    pub key: Option<Key>,
    pub value: Part,
}

pub struct Key {
    pub name: String,
    pub part: Part,
}

impl Outline {
    /// `source` has to have given a tree, which bounds its depth.
    pub fn of(source: &str) -> Option<Self> {
        Self::read(source).or_else(|| Self::read(&mend::mended(source)?))
    }

    fn read(source: &str) -> Option<Self> {
        let mut reader =
            Reader { source, events: events(source), at: 0, last_dash: 0, comments: Vec::new() };
        let first = reader.next_where(|event| {
            !matches!(event, EventData::StreamStart { .. } | EventData::DocumentStart { .. })
        })?;
        let root = reader.part(first)?;
        reader.next_where(|event| matches!(event, EventData::StreamEnd))?;
        reader.pass_to(source.len());
        Some(Self { root, comments: reader.comments })
    }
}

pub fn has_comments(source: &str) -> bool {
    source.contains('#') && Outline::of(source).is_some_and(|it| !it.comments.is_empty())
}

type Event = (EventData, Span);

struct Reader<'a, Events> {
    source: &'a str,
    events: Events,
    /// How far comments and dashes have been looked for.
    at: usize,
    last_dash: usize,
    comments: Vec<Span>,
}

impl<Events: Iterator<Item = Event>> Reader<'_, Events> {
    fn next_where(&mut self, is_wanted: impl Fn(&EventData) -> bool) -> Option<Event> {
        self.events.find(|(event, _)| is_wanted(event))
    }

    /// Goes through text that has no scalar in it.
    fn pass_to(&mut self, end: usize) {
        while self.at < end {
            match self.source.as_bytes()[self.at] {
                b'#' => {
                    let end = self.line_end(self.at);
                    self.comments.push(Span::new(self.at, end));
                    self.at = end;
                }
                b'-' => (self.last_dash, self.at) = (self.at, self.at + 1),
                _ => self.at += 1,
            }
        }
    }

    fn line_end(&self, at: usize) -> usize {
        self.source[at..].find(is_line_break).map_or(self.source.len(), |length| at + length)
    }

    fn part(&mut self, (event, span): Event) -> Option<Part> {
        self.pass_to(span.start());
        match event {
            EventData::Scalar { style, .. } => Some(self.scalar(style, span)),
            EventData::Alias { .. } => Some(Part { span, form: Form::Alias, entries: Vec::new() }),
            EventData::SequenceStart { style, .. } => {
                self.collection(span, style == SequenceStyle::Flow, Self::item)
            }
            EventData::MappingStart { style, .. } => {
                self.collection(span, style == MappingStyle::Flow, Self::entry)
            }
            _ => None,
        }
    }

    fn scalar(&mut self, style: ScalarStyle, span: Span) -> Part {
        let length = self.source[span.range()].trim_end_matches([' ', '\t', '\r', '\n']).len();
        let span = Span::new(span.start(), span.start() + length);
        if matches!(style, ScalarStyle::Literal | ScalarStyle::Folded) {
            // The line of the `|` may have a comment.
            self.pass_to(self.line_end(span.start()));
        }
        self.at = self.at.max(span.end());
        let form = match style {
            _ if length == 0 => Form::Empty,
            ScalarStyle::SingleQuoted => Form::Scalar { quote: Some('\'') },
            ScalarStyle::DoubleQuoted => Form::Scalar { quote: Some('"') },
            _ => Form::Scalar { quote: None },
        };
        Part { span, form, entries: Vec::new() }
    }

    fn collection(
        &mut self,
        opening: Span,
        is_flow: bool,
        read_entry: fn(&mut Self, Event, bool) -> Option<Entry>,
    ) -> Option<Part> {
        let mut entries = Vec::new();
        let closing = loop {
            match self.events.next()? {
                (EventData::SequenceEnd | EventData::MappingEnd, span) => break span,
                event => entries.push(read_entry(self, event, is_flow)?),
            }
        };
        // An end without a bracket is placed at whatever follows.
        let last = if closing.range().is_empty() { entries.last()?.span } else { closing };
        let form = if is_flow { Form::Flow } else { Form::Block };
        Some(Part { span: Span::new(opening.start(), last.end()), form, entries })
    }

    fn item(&mut self, event: Event, is_flow: bool) -> Option<Entry> {
        self.pass_to(event.1.start());
        let start = if is_flow { event.1.start() } else { self.last_dash };
        let value = self.part(event)?;
        Some(Entry { span: Span::new(start, value.span.end()), key: None, value })
    }

    fn entry(&mut self, event: Event, is_flow: bool) -> Option<Entry> {
        let name = match &event.0 {
            EventData::Scalar { value, .. } => mend::unpadded(value),
            _ => String::new(),
        };
        let part = self.part(event)?;
        let event = self.events.next()?;
        let mut value = self.part(event)?;
        if is_flow && value.form == Form::Empty {
            // The parser places it at the next token, which may be lines away.
            let is_kept = |c| matches!(c, ' ' | ':');
            let rest = self.source[part.span.end()..].trim_start_matches(is_kept);
            let end = self.source.len() - rest.len();
            value.span = Span::new(end, end);
        }
        let span = Span::new(part.span.start(), value.span.end());
        Some(Entry { span, key: Some(Key { name, part }), value })
    }
}
