//! All the scripts of a project, and how they lead to each other.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::language::Language;
use super::script::Script;
use super::skim;
use crate::formats::text::decode_lossy;
use crate::model::limits;
use crate::project::listing::{FileId, Links, Listing};
use crate::project::mentions::Mentions;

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

    /// Whether the script in `file`, or one that it derives from, may have a member of that name.
    pub fn may_declare(&self, file: FileId, name: &str) -> bool {
        let Some(script) = self.get(file) else { return true };
        let mut family = vec![script];
        for place in 0..limits::NESTING {
            let Some(script) = family.get(place) else { return false };
            // Its base is by a path that is not followed here.
            let has_unknown_base =
                ["extends \"", "extends '"].iter().any(|it| script.text.contains(it))
                    && script.skim.bases.iter().all(|it| self.declaring(it).next().is_none());
            if has_unknown_base || script.may_declare(name) {
                return true;
            }
            let parts = script
                .skim
                .bases
                .iter()
                .chain(&script.skim.types)
                .flat_map(|it| self.declaring(it));
            let new: Vec<_> =
                parts.filter(|it| family.iter().all(|known| known.file != it.file)).collect();
            family.extend(new);
        }
        true
    }

    pub fn mentions(&self) -> Mentions {
        let add = |mut mentions: Mentions, script: &Script| {
            skim::add_mentions(&script.text, &script.skim.strings, &mut mentions);
            mentions
        };
        self.all.par_iter().fold(Mentions::default, add).reduce(Mentions::default, Mentions::join)
    }
}
