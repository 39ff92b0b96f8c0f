//! Puts a scene through the sieve, an element at a time, and counts what its machines hold.

use super::KIND;
use super::tags::{self, Tag, tags};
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

struct Element {
    /// With the text before it.
    start: usize,
    /// It has a value that the sieve caught, or holds an element that has.
    is_kept: bool,
    machine: Option<Tally>,
}

impl Element {
    /// `parent` is the machine that it stands directly in.
    fn new<'a>(
        text: &'a str,
        span: Span,
        start: usize,
        parent: Option<&mut Tally>,
        sieve: &mut Sieve<'a>,
    ) -> Self {
        let tag = &text[span.range()];
        let name = tags::name(tag);
        let (mut is_kept, mut is_machine, mut is_wildcard) = (false, false, false);
        if name == "node" || parent.is_some() {
            for attribute @ (field, written) in tags::attributes(tag) {
                is_kept |= sieve.catches(field, written);
                is_machine |= name == "node" && attribute == ("kind", KIND);
                is_wildcard |= attribute == ("from", WILDCARD);
            }
        }
        match (parent, name) {
            (Some(machine), "state") => machine.states += 1,
            (Some(machine), "param") => machine.parameters += 1,
            (Some(machine), "transition") => machine.transitions.push((span, is_wildcard)),
            _ => {}
        }
        let machine = is_machine.then(|| Tally { tag: span, ..Tally::default() });
        Self { start, is_kept, machine }
    }
}

/// What the limits count in one machine.
#[derive(Default)]
struct Tally {
    tag: Span,
    states: usize,
    parameters: usize,
    /// Each with whether it is from every state.
    transitions: Vec<(Span, bool)>,
}

impl Tally {
    fn check(&self, edges: &mut EdgeCount) -> Result<(), Problem> {
        check_counts((self.states, self.transitions.len(), self.parameters), self.tag)?;
        self.transitions.iter().try_for_each(|&(span, is_wildcard)| {
            edges.add(if is_wildcard { self.states } else { 1 }, span)
        })
    }
}
