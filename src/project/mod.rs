//! What lies around a machine's file: the configuration, and the engine project with its scripts,
//! scenes and clips.
//!
//! A project is read once, into facts about each of its files. A fact that denies something rests on
//! every file that could contradict it having been read. Where one was not, the fact is left out.

pub mod config;
#[cfg(test)]
mod damage_tests;
pub mod facts;
mod godot;
mod kinds;
mod listing;
mod mentions;
mod scripts;
pub mod search;
mod survey;
mod unity;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use self::facts::FileFacts;
pub use self::godot::facts_of_lone_scene;
use self::kinds::{Engine, root_around};
pub use self::kinds::{is_engine_file, is_override_controller, is_script};
use self::listing::FileId;
use self::survey::Project;
pub use self::unity::base_controller;
use crate::files::folder_of;
use crate::files::paths::{in_real_folder, real_folder};
use crate::model::name::shown;

/// A script that names something which no machine has.
pub struct FaultyScript<'p> {
    pub real_path: PathBuf,
    pub text: &'p str,
    pub facts: &'p FileFacts,
}

/// The projects that some files belong to.
#[derive(Default)]
pub struct Projects {
    all: Vec<Project>,
    /// By the folder as it was given: its real path, and the place of its project.
    folders: FxHashMap<PathBuf, Option<(PathBuf, usize)>>,
}

impl Projects {
    pub fn around(files: &[PathBuf]) -> Self {
        let mut projects = Self::default();
        let mut places: FxHashMap<PathBuf, usize> = FxHashMap::default();
        for file in files.iter().filter(|file| is_engine_file(file)) {
            if projects.folders.contains_key(folder_of(file)) {
                continue;
            }
            let real = real_folder(file);
            let place = root_around(&real).map(|(root, engine)| {
                *places.entry(root.to_owned()).or_insert_with(|| {
                    projects.all.push(match engine {
                        Engine::Unity => unity::read(root),
                        Engine::Godot => godot::read(root),
                    });
                    projects.all.len() - 1
                })
            });
            projects.folders.insert(folder_of(file).to_owned(), place.map(|place| (real, place)));
        }
        projects
    }

    fn locate(&self, file: &Path) -> Option<(&Project, FileId)> {
        let (folder, place) = self.folders.get(folder_of(file))?.as_ref()?;
        let project = &self.all[*place];
        let find = |real: PathBuf| project.listing.find_real(&real);
        // The name may have been typed in another case.
        Some((
            project,
            find(folder.join(file.file_name()?)).or_else(|| find(in_real_folder(file)))?,
        ))
    }

    pub fn facts(&self, file: &Path) -> Option<&FileFacts> {
        let (project, file) = self.locate(file)?;
        project.facts.get(&file)
    }

    /// Whether `script` was held against the machines of a project.
    pub fn has_checked(&self, script: &Path) -> bool {
        self.locate(script).is_some_and(|(project, _)| !project.facts.is_empty())
    }

    /// A sentence for each part of a project that is lacking.
    pub fn gaps(&self) -> impl Iterator<Item = String> {
        self.all.iter().flat_map(|project| {
            let name = project.listing.root().file_name().unwrap_or_default().to_string_lossy();
            project.gaps.iter().map(move |gap| format!("in the project {}, {gap}", shown(&name)))
        })
    }

    pub fn faulty_scripts(&self) -> impl Iterator<Item = FaultyScript<'_>> {
        self.all.iter().flat_map(|project| {
            project.faulty_scripts.iter().map(|(file, text)| FaultyScript {
                real_path: project.listing.real_path(*file),
                text,
                facts: &project.facts[file],
            })
        })
    }
}
