//! The objects of a Unity file, by id.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::dialect::{Fields, Node};
use crate::formats::scripted::{cut_short, dangling};
use crate::model::{Problem, Span};

pub const HEADER: &str = "--- !u!";

pub const CONTROLLER: u32 = 91;
pub const BEHAVIOUR: u32 = 114;
pub const BLEND_TREE: u32 = 206;
pub const STATE_TRANSITION: u32 = 1101;
pub const STATE: u32 = 1102;
pub const STATE_MACHINE: u32 = 1107;
/// From Entry, or out of a sub-state machine.
pub const PLAIN_TRANSITION: u32 = 1109;

#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub id: i64,
    pub class: u32,
    /// The line that opens it.
    pub span: Span,
    /// One entry: the name of the class, holding the fields.
    body: Node<'a>,
}

impl<'a> Object<'a> {
    pub fn size(&self) -> usize {
        self.written().len()
    }

    pub fn written(&self) -> &'a str {
        self.body.written()
    }

    /// The value on each of its lines, at any depth. A script's fields have no fixed layout.
    pub fn values(&self) -> impl Iterator<Item = Cow<'a, str>> + use<'a> {
        self.body.written().lines().filter_map(|line| {
            let (_, value) = line.split_once(": ").or(line.split_once("- "))?;
            Some(Node::new(value, 0, value.len()).text())
        })
    }

    pub fn fields(&self) -> Fields<'a> {
        self.body.as_entry().map_or(self.body, |(_, fields)| fields).fields()
    }
}

#[derive(Default)]
pub struct Objects<'a> {
    /// In the order of the file.
    all: Vec<Object<'a>>,
    places: FxHashMap<i64, usize>,
    /// For an id that two different objects have, the header of the later.
    rivals: FxHashMap<i64, Span>,
}

impl<'a> Objects<'a> {
    pub fn split(text: &'a str) -> Result<Self, Problem> {
        let starts: Vec<usize> = memchr::memmem::find_iter(text.as_bytes(), HEADER)
            .filter(|&at| at == 0 || text.as_bytes()[at - 1] == b'\n')
            .chain([text.len()])
            .collect();
        let mut objects = Self::default();
        for (place, bounds) in starts.windows(2).enumerate() {
            let object = object(text, bounds[0], bounds[1])?;
            objects.all.push(object);
            let first = *objects.places.entry(object.id).or_insert(place);
            if first != place && objects.all[first].body.written() != object.body.written() {
                objects.rivals.insert(object.id, object.span);
            }
        }
        Ok(objects)
    }

    pub fn all(&self) -> impl Iterator<Item = &Object<'a>> + Clone {
        self.all.iter()
    }

    pub fn of_class(&self, class: u32) -> impl Iterator<Item = &Object<'a>> + Clone {
        self.all().filter(move |object| object.class == class)
    }

    /// The one whose text has `place` in it.
    pub fn around(&self, place: Span) -> Option<&Object<'a>> {
        self.all[..self.all.partition_point(|object| object.span.start() <= place.start())].last()
    }

    pub fn find(&self, id: i64) -> Option<Object<'a>> {
        self.places.get(&id).map(|&place| self.all[place])
    }

    /// The object that `reference` names, if there is a reference and it is not null.
    pub fn follow(
        &self,
        reference: Option<Node>,
        classes: &[u32],
    ) -> Result<Option<Object<'a>>, Problem> {
        let Some(reference) = reference else { return Ok(None) };
        let Some(id) = reference.reference()? else { return Ok(None) };
        let Some(first) = self.find(id) else {
            return Err(dangling(reference.span(), &format!("the object {id}")));
        };
        if let Some(&rival) = self.rivals.get(&id) {
            return Err(Problem::syntax(rival, format!("two objects have the id {id}"))
                .related(first.span, "the other")
                .help("a merge may have kept both versions: remove one"));
        }
        if !classes.contains(&first.class) {
            let message = format!("the object {id} is not of the class that belongs here");
            return Err(
                Problem::syntax(reference.span(), message).related(first.span, "it is this")
            );
        }
        Ok(Some(first))
    }

    /// A cut between objects leaves references that lead nowhere. This finds one in the last.
    pub fn check_ending(&self, text: &str) -> Result<(), Problem> {
        let Some((last, others)) = self.all.split_last() else { return Ok(()) };
        let closing_field = match last.class {
            CONTROLLER => "m_AnimatorLayers",
            BLEND_TREE => "m_BlendType",
            STATE_TRANSITION => "m_CanTransitionToSelf",
            STATE => "m_Motion",
            STATE_MACHINE => "m_DefaultState",
            PLAIN_TRANSITION => "m_IsExit",
            _ => "m_Name",
        };
        let is_closed = |object: &Object| object.fields().get(closing_field).is_some();
        let is_cut = if text.ends_with('\n') {
            // Fields come and go between versions, so its like in the same file are the measure.
            let mut like = others.iter().filter(|it| it.class == last.class).peekable();
            !is_closed(last) && like.peek().is_some() && like.all(is_closed)
        } else {
            let line = text.rsplit('\n').next().unwrap_or_default();
            !is_closed(last) || !line.contains(": ") || line.contains('{') && !line.contains('}')
        };
        if is_cut { Err(cut_short(text, "its last object is not whole")) } else { Ok(()) }
    }
}

/// Reads `--- !u!<class> &<id>`, which the word `stripped` may follow.
fn object(text: &str, start: usize, end: usize) -> Result<Object<'_>, Problem> {
    let Some((line, _)) = text[start..end].split_once('\n') else {
        return Err(cut_short(text, "its last object is not whole"));
    };
    let span = Span::new(start, start + line.trim_end().len());
    let mut words = line[HEADER.len()..].split_ascii_whitespace();
    let class = words.next().and_then(|it| it.parse().ok());
    let id = words.next().and_then(|it| it.strip_prefix('&')?.parse().ok());
    let (class, id) = class
        .zip(id)
        .ok_or_else(|| Problem::syntax(span, "expected a header such as `--- !u!1102 &123`"))?;
    Ok(Object { id, class, span, body: Node::new(text, start + line.len(), end) })
}
