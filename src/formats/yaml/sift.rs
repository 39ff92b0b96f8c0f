//! Puts a definition through the sieve, a state or a transition at a time.

use std::ops::Range;

use super::tree::MERGE_KEY;
use super::tree::skim::{self, FIELD, PART, SECTION, Seen};
use crate::formats::sieve::Sieve;
use crate::model::draft::WILDCARD;
use crate::model::resolve::{EdgeCount, check_counts};
use crate::model::{Problem, Span, limits};

/// Whether it has over `large` bytes, or aliases that add as many.
pub fn is_large(text: &str, large: usize) -> bool {
    text.len() > large || text.contains('&') && skim::grows_by(text, large)
}

pub fn sift<'a>(text: &'a str, sieve: &mut Sieve<'a>) -> Result<(), Problem> {
    let mut tally = Tally::default();
    let mut sifter = Sifter { text, sieve, tally: &mut tally, section: "", part: Part::default() };
    let reached = skim::skim(text, |seen| sifter.see(seen))?;
    // A part that is cut out no longer hides the one of its name that a merge key brings in.
    if tally.has_merge || text[reached..].contains(MERGE_KEY) {
        sieve.keep_all();
        return Ok(());
    }
    tally.check()
}

/// What the limits count over the whole file.
#[derive(Default)]
struct Tally {
    first_key: Option<Span>,
    states: usize,
    variables: usize,
    /// The names in each `from`.
    sources: Vec<(Span, bool)>,
    /// A section has a `<<`.
    has_merge: bool,
}

impl Tally {
    fn check(&self) -> Result<(), Problem> {
        check_counts((self.states, 0, self.variables), self.first_key.unwrap_or_default())?;
        let mut edges = EdgeCount::default();
        self.sources.iter().try_for_each(|&(span, is_wildcard)| {
            edges.add(if is_wildcard { self.states } else { 1 }, span)
        })
    }
}

/// What is known of the part that is being read.
#[derive(Default)]
struct Part<'a> {
    field: Option<&'a str>,
    has_name: bool,
    is_kept: bool,
}

struct Sifter<'s, 'a> {
    text: &'a str,
    sieve: &'s mut Sieve<'a>,
    tally: &'s mut Tally,
    section: &'a str,
    part: Part<'a>,
}

impl Sifter<'_, '_> {
    fn see(&mut self, seen: Seen) {
        let field = self.part.field.unwrap_or(self.section);
        match seen {
            Seen::Key { depth, span } => self.key(depth, span),
            Seen::Value(span) => {
                let written = &self.text[span.range()];
                self.part.has_name = true;
                self.part.is_kept |= self.sieve.catches(field, written);
                if (self.section, field) == ("transitions", "from") && !written.starts_with('!') {
                    self.tally.sources.push((span, written == WILDCARD));
                }
            }
            Seen::Alias(name) => {
                let with_sign = &self.text[name.start() - 1..name.end()];
                self.part.is_kept |= self.sieve.is_new(field, with_sign);
            }
            Seen::Anchor => self.part.is_kept = true,
            // A state's `data` and `needs` count together.
            Seen::MapEnd { keys } => self.part.is_kept |= keys > limits::FIELDS / 2,
            Seen::Part { range } => self.end_part(range),
        }
    }

    fn key(&mut self, depth: usize, span: Span) {
        let key = &self.text[span.range()];
        match depth {
            SECTION => {
                self.tally.first_key.get_or_insert(span);
                (self.section, self.part) = (key, Part::default());
                return;
            }
            PART => {
                self.tally.has_merge |= key == MERGE_KEY;
                // These are the fields of a transition that stands alone.
                self.part.is_kept |= self.section == "transitions";
            }
            FIELD => self.part.field = Some(key),
            _ => {}
        }
        self.part.has_name = true;
        self.part.is_kept |= key.len() > limits::NAME_BYTES;
    }

    fn end_part(&mut self, range: Range<usize>) {
        let part = std::mem::take(&mut self.part);
        match self.section {
            "states" => self.tally.states += usize::from(part.has_name),
            "params" | "vars" => self.tally.variables += usize::from(part.has_name),
            _ => {}
        }
        // The parts that are kept need the declarations.
        if !part.is_kept && matches!(self.section, "states" | "transitions" | "never" | "assume") {
            self.sieve.cut(range);
        }
    }
}
