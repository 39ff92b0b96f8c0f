//! What the Unity and Godot readers share.

use std::str::Chars;

use rustc_hash::FxHashMap;

use crate::model::draft::{VariableDraft, WILDCARD};
use crate::model::machine::ANIM_DONE_NAME;
use crate::model::name::{as_word, code, listed, shown};
use crate::model::{Problem, Span, Text, limits};

/// Places that one remark points at besides its own. More would bury the message.
pub const RELATED_PLACES: usize = 4;

/// Makes an engine's names fit a machine, where none may be empty, `*` or the same as another.
#[derive(Clone, Default)]
pub struct Namer {
    /// How often each name was asked for.
    taken: FxHashMap<String, usize>,
}

impl Namer {
    pub fn claim(&mut self, wanted: &str) -> String {
        let wanted = legal_name(wanted);
        let mut name = wanted.to_owned();
        while self.taken.contains_key(&name) {
            let count = self.taken.entry(wanted.to_owned()).or_default();
            *count += 1;
            name = format!("{wanted} ({count})");
        }
        self.taken.insert(name.clone(), 1);
        name
    }
}

pub fn legal_name(name: &str) -> &str {
    match name {
        "" => "(unnamed)",
        WILDCARD => "(*)",
        name => name,
    }
}

/// The parameters of one machine: those of its file, and those that a reader adds.
#[derive(Clone)]
pub struct Parameters {
    pub drafts: Vec<VariableDraft>,
    namer: Namer,
    /// The spelling of each added parameter, by the name that was wanted for it.
    added: FxHashMap<String, String>,
}

impl Default for Parameters {
    fn default() -> Self {
        let mut namer = Namer::default();
        namer.claim(ANIM_DONE_NAME);
        Self { drafts: Vec::new(), namer, added: FxHashMap::default() }
    }
}

impl Parameters {
    /// A new parameter, under `name` if that is free. It is not reported as unused.
    pub fn declare(&mut self, name: &str, kind: &str, span: Span) -> &mut VariableDraft {
        let place = self.drafts.len();
        self.drafts.push(VariableDraft {
            name: Text::new(self.namer.claim(name), span),
            kind: Some(Text::new(kind, span)),
            used_elsewhere: true,
            ..Default::default()
        });
        &mut self.drafts[place]
    }

    /// How a condition spells the cue `name`.
    pub fn cue(&mut self, name: &str, span: Span) -> String {
        self.add(name, "cue", false, span)
    }

    /// How a condition spells the bool that stands for `test`, whose outcome cannot be known.
    pub fn unknown(&mut self, test: &str, span: Span) -> String {
        self.add(test, "bool", true, span)
    }

    fn add(&mut self, name: &str, kind: &str, unknown: bool, span: Span) -> String {
        if let Some(spelling) = self.added.get(name) {
            return spelling.clone();
        }
        // A test that is not understood is named by its text, which may be of any length.
        let is_too_long = name.len() > limits::NAME_BYTES;
        let draft = self.declare(&if is_too_long { shown(name) } else { name.into() }, kind, span);
        draft.unknown = unknown;
        let spelling = spelling(draft);
        self.added.insert(name.to_owned(), spelling.clone());
        spelling
    }

    /// The sentence that names those that stand in for what was not understood, if any do.
    pub fn approximation(&self) -> Option<String> {
        let unknowns = self.drafts.iter().filter(|it| it.unknown).map(|it| code(&it.name.value));
        let names = Some(listed(unknowns, "and")).filter(|names| !names.is_empty())?;
        Some(format!("what the file leaves open is a parameter for the game to set: {names}"))
    }
}

/// A parameter as a condition names it.
pub fn spelling(parameter: &VariableDraft) -> String {
    as_word(&parameter.name.value).into_owned()
}

/// Bounds what one file may unfold to, since its parts can refer to each other many times over.
#[derive(Default)]
pub struct Budget {
    items: usize,
    bytes: usize,
}

impl Budget {
    /// What these count for besides their text, as they take longer to handle than to read.
    pub const FIELD: usize = 32;
    pub const TEST: usize = 128;
    pub const PARAMETER: usize = 256;
    /// What each byte of an expression counts for.
    pub const EXPRESSION: usize = 64;

    /// Pays for `items` states or transitions, and for `bytes` of text or of work like reading it.
    pub fn spend(&mut self, items: usize, bytes: usize, span: Span) -> Result<(), Problem> {
        self.items += items;
        self.bytes = self.bytes.saturating_add(bytes);
        if !self.is_spent() {
            return Ok(());
        }
        let limit = match self.items > limits::ENGINE_ITEMS {
            true => format!("{} states and transitions", limits::ENGINE_ITEMS),
            false => format!("{} MiB", limits::ENGINE_BYTES >> 20),
        };
        Err(Problem::limit(
            span,
            format!("flattened, the machines of this file come to over {limit}"),
        ))
    }

    pub fn is_spent(&self) -> bool {
        self.items > limits::ENGINE_ITEMS || self.bytes > limits::ENGINE_BYTES
    }
}

/// The error for a file that ends before it is whole. `symptom` is how that shows.
pub fn cut_short(text: &str, symptom: &str) -> Problem {
    let end = text.trim_end().len();
    Problem::syntax(Span::new(end, end), format!("the file is truncated: {symptom}"))
        .help("restore it from version control, or save it again from the editor")
}

/// The error for a reference to `what`, which the file should hold and does not.
pub fn dangling(span: Span, what: &str) -> Problem {
    Problem::syntax(span, format!("{what} is not in the file"))
        .help("the file is truncated or badly merged: restore it from version control")
}

/// Adds a sentence to a draft's approximations, unless it is there.
pub fn note_once(approximations: &mut Vec<String>, sentence: &str) {
    if !approximations.iter().any(|it| it == sentence) {
        approximations.push(sentence.to_owned());
    }
}

/// The text of a string with backslash escapes, in which `\U` takes `long_digits` digits.
pub fn unescaped(text: &str, long_digits: usize) -> String {
    // A character beyond the basic plane may come as two escapes.
    let mut units = Vec::with_capacity(text.len());
    let mut characters = text.chars();
    while let Some(c) = characters.next() {
        let point = if c == '\\' { escape(&mut characters, long_digits) } else { c.into() };
        match char::from_u32(point) {
            Some(c) => units.extend_from_slice(c.encode_utf16(&mut [0; 2])),
            None => units.push(u16::try_from(point).unwrap_or(0xfffd)),
        }
    }
    String::from_utf16_lossy(&units)
}

/// The code point of the escape whose backslash was just read.
fn escape(characters: &mut Chars, long_digits: usize) -> u32 {
    let digits = match characters.next().unwrap_or('\\') {
        'x' => 2,
        'u' => 4,
        'U' => long_digits,
        'n' => return '\n'.into(),
        'r' => return '\r'.into(),
        't' => return '\t'.into(),
        other => return other.into(),
    };
    let digits: String = characters.take(digits).collect();
    u32::from_str_radix(&digits, 16).unwrap_or(char::REPLACEMENT_CHARACTER.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_come_out_legal_and_distinct() {
        let mut namer = Namer::default();
        let names = ["a", "a (2)", "a", "", "*", "a", "a (2)"].map(|name| namer.claim(name));
        assert_eq!(names, ["a", "a (2)", "a (3)", "(unnamed)", "(*)", "a (4)", "a (2) (2)"]);
    }
}
