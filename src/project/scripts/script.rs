//! One script, which is parsed only when asked about its calls.

use std::sync::OnceLock;

use super::language::Language;
use super::outline::{Call, Outline};
use super::skim::Skim;
use super::{csharp, gdscript};
use crate::model::limits;
use crate::project::listing::FileId;

pub struct Script {
    pub file: FileId,
    pub(super) language: Language,
    pub text: String,
    pub skim: Skim,
    outline: OnceLock<Option<Outline>>,
}

impl Script {
    pub(super) fn new(file: FileId, language: Language, text: String) -> Self {
        Self { file, language, skim: Skim::new(&text, language), text, outline: OnceLock::new() }
    }

    pub fn has_any_word(&self, words: &[&str]) -> bool {
        words.iter().any(|&word| self.skim.words.contains(word))
    }

    pub(super) fn may_declare(&self, name: &str) -> bool {
        let follows_a_keyword = |(at, _)| {
            let before = self.text[..at].trim_end();
            ["var", "const", "enum", "func", "class", "signal"]
                .iter()
                .any(|it| before.ends_with(it))
        };
        // The values of an enum with no name are members too.
        let is_loose = self.language == Language::CSharp || !name.contains(char::is_lowercase);
        self.has_any_word(&["_get", "_Get"])
            || self.has_any_word(&[name])
                && (is_loose || self.text.match_indices(name).any(follows_a_keyword))
    }

    /// Its calls of `methods`.
    pub fn calls(&self, methods: &[&str]) -> Calls<'_> {
        if !self.has_any_word(methods) {
            return Calls { found: Vec::new(), are_all: true };
        }
        let Some(outline) = self.outline() else {
            return Calls { found: Vec::new(), are_all: false };
        };
        let found = outline.calls.iter().filter(|call| methods.contains(&call.method.as_str()));
        Calls { found: found.collect(), are_all: !outline.has_errors }
    }

    /// Whether it may give a value to a member of one of these names, on any object.
    pub fn assigns(&self, names: &[&str]) -> bool {
        let has_one =
            |outline: &Outline| names.iter().any(|&it| outline.variables.contains_key(it));
        self.has_any_word(names) && self.outline().is_none_or(has_one)
    }

    /// Every call and every indexing.
    pub fn all_calls(&self) -> &[Call] {
        self.outline().map_or(&[], |outline| &outline.calls)
    }

    pub(super) fn outline(&self) -> Option<&Outline> {
        let read = || {
            if self.text.len() > limits::PARSED_SCRIPT_BYTES {
                return None;
            }
            match self.language {
                Language::CSharp => csharp::read(&self.text),
                Language::GdScript => gdscript::read(&self.text),
            }
        };
        self.outline.get_or_init(read).as_ref()
    }
}

pub struct Calls<'s> {
    pub found: Vec<&'s Call>,
    /// No part of the script was too broken or too large to be looked into.
    pub are_all: bool,
}
