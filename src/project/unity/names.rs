//! The names that scripts pass to Animators, held against every controller of the project. Which
//! controller a call is for depends on tags, scenes and flags, so a name that any has is accepted.

use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::ScriptCalls;
use super::controller::Controller;
use crate::model::limits;
use crate::model::name::nearest;
use crate::project::facts::{FileFacts, NameKind, UnknownName};
use crate::project::listing::{FileId, Listing};

pub struct Names<'p> {
    listing: &'p Listing,
    /// The controllers that have each name.
    holders: FxHashMap<(NameKind, &'p str), Vec<FileId>>,
}

impl<'p> Names<'p> {
    pub fn new(listing: &'p Listing, controllers: &'p [Controller]) -> Self {
        let mut holders: FxHashMap<_, Vec<FileId>> = FxHashMap::default();
        for controller in controllers {
            let parameters =
                controller.parameters.iter().map(|it| (NameKind::AnimatorParameter, &**it));
            // A state is played by its own name, and a sub-state machine can be played too.
            let states = controller.layers.iter().flat_map(|layer| &layer.states);
            let states = states.flat_map(|state| state.split('/').chain([state.as_str()]));
            let names: FxHashSet<_> =
                parameters.chain(states.map(|name| (NameKind::AnimatorState, name))).collect();
            for name in names {
                holders.entry(name).or_default().push(controller.file);
            }
        }
        Self { listing, holders }
    }

    fn holders_of<'a>(&'a self, kind: NameKind, name: &'a str) -> &'a [FileId] {
        let found = |name| self.holders.get(&(kind, name));
        // `Base Layer.Air.Fall`
        let own_name = || name.rsplit('.').next().filter(|_| kind == NameKind::AnimatorState);
        found(name).or_else(|| found(own_name()?)).map_or(&[], Vec::as_slice)
    }

    pub fn check(&self, calls: &ScriptCalls) -> FileFacts {
        let mut facts = FileFacts::default();
        let mut likely = None;
        for (kind, name, span) in calls.names.iter().take(limits::FINDINGS) {
            if !self.holders_of(*kind, name).is_empty() {
                continue;
            }
            let likely = likely.get_or_insert_with(|| self.likely_controllers(calls));
            let mut files = likely.clone();
            let mut known = self.names_in(*kind, |file| files.contains(&file));
            if nearest(name, known.iter().copied()).is_none()
                && let Some(near) = nearest(name, self.names_in(*kind, |_| true))
            {
                (files, known) = (self.holders_of(*kind, near).to_vec(), vec![near]);
            }
            facts.add_unknown(UnknownName {
                kind: *kind,
                name: name.clone(),
                spans: vec![*span],
                is_leftover: false,
                known: known.into_iter().map(String::from).collect(),
                machine_files: files.iter().map(|&file| self.listing.real_path(file)).collect(),
            });
        }
        facts
    }

    /// Those that have the most of the names that the script passes.
    fn likely_controllers(&self, calls: &ScriptCalls) -> Vec<FileId> {
        let names: FxHashSet<_> = calls.names.iter().map(|(kind, name, _)| (*kind, name)).collect();
        let mut counts: FxHashMap<FileId, usize> = FxHashMap::default();
        for &file in names.into_iter().flat_map(|(kind, name)| self.holders_of(kind, name)) {
            *counts.entry(file).or_default() += 1;
        }
        let most = counts.values().copied().max();
        counts.into_iter().filter(|&(_, count)| Some(count) == most).map(|(file, _)| file).collect()
    }

    fn names_in(&self, kind: NameKind, is_wanted: impl Fn(FileId) -> bool) -> Vec<&'p str> {
        let mut names = Vec::new();
        for (&(its_kind, name), files) in &self.holders {
            if its_kind == kind && files.iter().copied().any(&is_wanted) {
                names.push(name);
            }
        }
        names.sort_unstable();
        names
    }
}
