//! Puts a definition through the sieve, a state or a transition at a time.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::tree::MERGE_KEY;
use super::tree::skim::{self, FIELD, PART, SECTION, Seen};
use crate::formats::sieve::Sieve;
use crate::model::draft::WILDCARD;
use crate::model::resolve::{EdgeCount, check_counts};
use crate::model::{Problem, Span, limits};

/// Bytes of declarations that stay, so that the parts which are kept find the names they use.
const KEPT_DECLARATIONS: usize = 64 * 1024;

/// Whether it has over `large` bytes, or aliases that add as many.
pub fn is_large(text: &str, large: usize) -> bool {
    text.len() > large || text.contains('&') && skim::grows_by(text, large)
}

pub fn sift<'a>(text: &'a str, sieve: &mut Sieve<'a>) -> Result<(), Problem> {
    let mut sifter = Sifter { text, ..Sifter::default() };
    let reached = skim::skim(text, |seen| sifter.see(seen, sieve))?;
    let rest = &text[reached..];
    // A part that is cut out no longer hides the one of its name that a merge key brings in.
    if sifter.has_merge || rest.contains(MERGE_KEY) {
        return Ok(());
    }
    let needs_anchors = sifter.keeps_alias || sifter.part.has_alias || rest.contains('*');
    for (range, has_anchor) in sifter.dull_parts {
        if !(has_anchor && needs_anchors) {
            sieve.cut(range);
        }
    }
    sifter.tally.check()
}

/// What the limits count over the whole file.
#[derive(Default)]
struct Tally {
    first_key: Option<Span>,
    states: usize,
    variables: usize,
    /// The names in each `from`, and whether each is `*`.
    sources: Vec<(Span, bool)>,
}

impl Tally {
    fn check(&self) -> Result<(), Problem> {
        check_counts((self.states, 0, self.variables), self.first_key.unwrap_or_default())?;
        EdgeCount::default().add_names(&self.sources, self.states)
    }
}

/// What is known of the part that is being read.
#[derive(Default)]
struct Part<'a> {
    field: Option<&'a str>,
    has_name: bool,
    has_anchor: bool,
    has_alias: bool,
    is_kept: bool,
}

#[derive(Default)]
struct Sifter<'a> {
    text: &'a str,
    section: &'a str,
    part: Part<'a>,
    tally: Tally,
    /// By anchor: the section and the field that its value was sifted for.
    anchors: FxHashMap<&'a str, (&'a str, &'a str)>,
    /// Those with nothing near a limit, and whether each has an anchor.
    dull_parts: Vec<(Range<usize>, bool)>,
    keeps_alias: bool,
    declared_bytes: usize,
    /// A section has a `<<`.
    has_merge: bool,
}

impl<'a> Sifter<'a> {
    fn see(&mut self, seen: Seen, sieve: &mut Sieve<'a>) {
        let field = self.part.field.unwrap_or(self.section);
        match seen {
            Seen::Key { depth, span } => self.key(depth, span),
            Seen::Value(span) => {
                let written = &self.text[span.range()];
                self.part.has_name = true;
                self.part.is_kept |= sieve.catches(field, written);
                if (self.section, field) == ("transitions", "from") && !written.starts_with('!') {
                    self.tally.sources.push((span, written == WILDCARD));
                }
            }
            Seen::Alias(name) => {
                let name = &self.text[name.range()];
                let is_sifted = self.anchors.get(name) == Some(&(self.section, field));
                self.part.has_alias = true;
                self.part.is_kept |= !is_sifted && sieve.is_new(field, name);
            }
            Seen::Anchor(name) => {
                self.part.has_anchor = true;
                self.anchors.insert(&self.text[name.range()], (self.section, field));
            }
            // A state's `data` and `needs` count together.
            Seen::End { is_list: false, length } => {
                self.part.is_kept |= length > limits::FIELDS / 2
            }
            Seen::End { length, .. } => {
                self.part.is_kept |= field == "values" && length > limits::ENUM_VALUES;
            }
            Seen::Part { range } => self.end_part(range),
        }
    }

    fn key(&mut self, depth: usize, span: Span) {
        let key = &self.text[span.range()];
        match depth {
            SECTION => {
                self.tally.first_key.get_or_insert(span);
                // What stands directly under a section's key is never cut.
                self.keeps_alias |= self.part.has_alias;
                (self.section, self.part) = (key, Part::default());
                return;
            }
            PART => {
                self.has_merge |= key == MERGE_KEY;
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
        let is_declaration = !matches!(self.section, "states" | "transitions" | "never" | "assume");
        self.declared_bytes += if is_declaration { range.len() } else { 0 };
        let is_needed = is_declaration && self.declared_bytes <= KEPT_DECLARATIONS;
        if !part.is_kept && !is_needed {
            self.dull_parts.push((range, part.has_anchor));
        } else {
            self.keeps_alias |= part.has_alias;
        }
    }
}
