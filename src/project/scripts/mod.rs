//! A project's scripts. They are read, never run.
//!
//! tree-sitter parses about 3 MB a second, which is too slow for every script of a game. So each is
//! skimmed for its words and strings, and parsed only if it names a call that matters or declares
//! something that such a call uses.

mod csharp;
mod gdscript;
mod meaning;
mod outline;
pub mod skim;

use std::path::Path;
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use self::meaning::{Meaning, Name};
use self::outline::Outline;
pub use self::outline::{Call, Expression, INDEXING};
use self::skim::Skim;
use super::listing::{FileId, Links, Listing};
use super::mentions::Mentions;
use crate::formats::text::decode_lossy;
use crate::model::limits;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    CSharp,
    GdScript,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "cs" => Some(Self::CSharp),
            "gd" => Some(Self::GdScript),
            _ => None,
        }
    }
}

pub struct Script {
    pub file: FileId,
    language: Language,
    pub text: String,
    pub skim: Skim,
    outline: OnceLock<Option<Outline>>,
}

impl Script {
    fn new(file: FileId, language: Language, text: String) -> Self {
        Self { file, language, skim: Skim::new(&text, language), text, outline: OnceLock::new() }
    }

    pub fn has_any_word(&self, words: &[&str]) -> bool {
        words.iter().any(|&word| self.skim.words.contains(word))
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

    fn outline(&self) -> Option<&Outline> {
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

pub struct Scripts {
    /// In the order of their files.
    pub all: Vec<Script>,
    /// The places of the scripts that declare each type. A GDScript is also known by its path.
    by_type: FxHashMap<String, Vec<usize>>,
    /// Those that could not be read.
    pub unread: Vec<FileId>,
}

impl Scripts {
    pub fn read(listing: &Listing) -> Self {
        let read = |file: FileId| -> Result<Script, FileId> {
            let path = listing.real_path(file);
            let language = Language::of(&path).unwrap_or(Language::CSharp);
            let bytes = crate::files::read(&path).map_err(|_| file)?;
            Ok(Script::new(file, language, decode_lossy(&bytes).into_owned()))
        };
        let files = listing.with_extension(&["cs", "gd"]);
        let (all, unread): (Vec<Script>, Vec<FileId>) =
            files.into_par_iter().partition_map(|file| {
                read(file).map_or_else(rayon::iter::Either::Right, rayon::iter::Either::Left)
            });
        let mut by_type: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (place, script) in all.iter().enumerate() {
            let path = format!("res://{}", &listing[script.file]);
            for name in script.skim.types.iter().cloned().chain([path]) {
                by_type.entry(name).or_default().push(place);
            }
        }
        Self { all, by_type, unread }
    }

    pub fn get(&self, file: FileId) -> Option<&Script> {
        let place = self.all.binary_search_by_key(&file, |script| script.file).ok()?;
        Some(&self.all[place])
    }

    pub fn declaring(&self, type_name: &str) -> impl Iterator<Item = &Script> {
        self.by_type.get(type_name).into_iter().flatten().map(|&place| &self.all[place])
    }

    /// Each script leads to those whose types it names.
    pub fn add_links(&self, links: &mut Links) {
        for script in &self.all {
            let named = script.skim.words.iter().flat_map(|word| self.declaring(word));
            links.add(script.file, named.map(|other| other.file));
        }
    }

    /// Each script leads to those that derive from it.
    pub fn heirs(&self, listing: &Listing) -> Links {
        let mut heirs = Links::new(listing);
        for script in &self.all {
            for base in script.skim.bases.iter().flat_map(|name| self.declaring(name)) {
                heirs.add(base.file, [script.file]);
            }
        }
        heirs
    }

    pub fn mentions(&self) -> Mentions {
        let add = |mut mentions: Mentions, script: &Script| {
            skim::add_mentions(&script.text, &script.skim.strings, &mut mentions);
            mentions
        };
        self.all.par_iter().fold(Mentions::default, add).reduce(Mentions::default, Mentions::join)
    }
}
