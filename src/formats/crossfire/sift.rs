//! Puts a scene through the sieve, an element at a time, and counts what its machines hold.

use rustc_hash::FxHashSet;

use super::tags::{self, Tag, tags};
use super::{KIND, calls, guard_name};
use crate::formats::sieve::Sieve;
use crate::model::draft::WILDCARD;
use crate::model::resolve::{EdgeCount, check_counts};
use crate::model::{Problem, Span, limits};

pub fn sift<'a>(text: &'a str, sieve: &mut Sieve<'a>) -> Result<(), Problem> {
    let mut open: Vec<Element> = Vec::new();
    let mut edges = EdgeCount::default();
    let mut previous_end = 0;
    for tag in tags(text) {
        let (closed, span) = match tag {
            // The parser refuses this before it reads anything.
            _ if open.len() > limits::XML_NESTING => break,
            Tag::Closing(span) => (open.pop(), span),
            Tag::Opening { span, is_empty, .. } => {
                let machine = open.last_mut().and_then(|parent| parent.machine.as_mut());
                let element = Element::new(text, span, previous_end, machine, sieve);
                open.push(element);
                (open.pop_if(|_| is_empty), span)
            }
        };
        previous_end = span.end();
        let Some(element) = closed else { continue };
        if let Some(machine) = element.machine {
            machine.check(&mut edges)?;
        }
        match open.last_mut() {
            Some(parent) if element.is_kept => parent.is_kept = true,
            Some(_) => sieve.cut(element.start..span.end()),
            None => break,
        }
    }
    Ok(())
}

struct Element<'a> {
    /// With the text before it.
    start: usize,
    /// It has a value that the sieve caught, or holds an element that has.
    is_kept: bool,
    machine: Option<Tally<'a>>,
}

impl<'a> Element<'a> {
    /// `parent` is the machine that it stands directly in.
    fn new(
        text: &'a str,
        span: Span,
        start: usize,
        mut parent: Option<&mut Tally<'a>>,
        sieve: &mut Sieve<'a>,
    ) -> Self {
        let mut element = Self { start, is_kept: false, machine: None };
        let tag = &text[span.range()];
        let name = tags::name(tag);
        if let Some(machine) = &mut parent {
            machine.count(name, span);
        } else if name != "node" {
            return element;
        }
        for (field, written) in tags::attributes(tag) {
            element.is_kept |= sieve.catches(field, written);
            if (name, field, written) == ("node", "kind", KIND) {
                element.machine = Some(Tally { tag: span, ..Tally::default() });
            } else if let Some(machine) = &mut parent {
                machine.note(name, field, written);
            }
        }
        element
    }
}

/// What the limits count in one machine.
#[derive(Default)]
struct Tally<'a> {
    tag: Span,
    states: usize,
    /// With the guards, each of which becomes one.
    parameters: FxHashSet<&'a str>,
    /// Each with whether it is from every state.
    transitions: Vec<(Span, bool)>,
}

impl<'a> Tally<'a> {
    fn count(&mut self, element: &str, span: Span) {
        match element {
            "state" => self.states += 1,
            "transition" => self.transitions.push((span, false)),
            _ => {}
        }
    }

    /// An attribute of the element that was counted last.
    fn note(&mut self, element: &str, field: &str, written: &'a str) {
        match (element, field, self.transitions.last_mut()) {
            ("param", "name", _) => _ = self.parameters.insert(written),
            ("transition", "from", Some((_, is_wildcard))) => *is_wildcard = written == WILDCARD,
            ("transition", "guard", _) if !written.trim().is_empty() => {
                self.parameters.insert(guard_name(written));
            }
            ("transition", "when", _) => {
                self.parameters.extend(calls(written).map(|name| &written[name.range()]));
            }
            _ => {}
        }
    }

    fn check(&self, edges: &mut EdgeCount) -> Result<(), Problem> {
        check_counts((self.states, self.transitions.len(), self.parameters.len()), self.tag)?;
        edges.add_names(&self.transitions, self.states)
    }
}
