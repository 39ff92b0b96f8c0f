//! `fsm.config.yaml`: what an engine's files cannot say.

mod machines;
mod read;
mod settings;

use std::io;
use std::path::{Path, PathBuf};

use globset::GlobSet;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::read::{KEYS, MACHINE_KEYS};
pub use self::settings::{MachineSettings, Settings};
use super::kinds::{is_engine_file, is_script};
use super::search;
use crate::files::paths::{real_folder, relative, relative_to_here};
use crate::files::{self, folder_of};
use crate::formats::{self, Format};
use crate::model::name::code;
use crate::model::{Problem, Rule};

pub const FILE_NAME: &str = "fsm.config.yaml";

/// The mistakes in the text of one.
pub fn problems_in(text: &str) -> Vec<Problem> {
    read::settings(text).err().unwrap_or_default()
}

pub struct Config {
    /// As messages name it.
    pub path: PathBuf,
    text: String,
    /// The real path of the folder that its globs start from.
    folder: PathBuf,
    pub settings: Settings,
}

/// Why a configuration cannot be used.
pub enum Unusable {
    Unread { path: PathBuf, cause: io::Error },
    Mistaken { path: PathBuf, text: String, problems: Vec<Problem> },
}

impl Config {
    fn load(path: PathBuf) -> Result<Self, Unusable> {
        let bytes = match files::read(&path) {
            Ok(bytes) => bytes,
            Err(cause) => return Err(Unusable::Unread { path, cause }),
        };
        let (text, problem) = formats::text::decode(bytes);
        match problem.map_or_else(|| read::settings(&text), |problem| Err(vec![problem])) {
            Ok(settings) => Ok(Self { folder: real_folder(&path), path, text, settings }),
            Err(problems) => Err(Unusable::Mistaken { path, text, problems }),
        }
    }

    /// A glob that takes in a folder takes in all that is below it.
    fn matches(&self, globs: &GlobSet, file: &Path) -> bool {
        !globs.is_empty() && relative(file, &self.folder).ancestors().any(|it| globs.is_match(it))
    }

    pub fn excludes(&self, file: &Path) -> bool {
        self.matches(&self.settings.exclude, file)
    }

    pub fn entries_for(&self, file: &Path) -> impl Iterator<Item = &MachineSettings> {
        self.settings.machines.iter().filter(move |entry| self.matches(&entry.files, file))
    }

    /// Holds each entry against all of its files, whether they are `linted` or not. Gives the globs
    /// of those that have none, which a partial checkout can cause as well as a slip. But a `never`
    /// that is held against nothing would pass in silence.
    fn check(&self, linted: &[PathBuf]) -> Result<Vec<&str>, Unusable> {
        if self.settings.machines.is_empty() {
            return Ok(Vec::new());
        }
        let wanted = |path: &Path| Format::of_found_file(path).is_some() || is_engine_file(path);
        let mut files = search::find(std::slice::from_ref(&self.folder), wanted).files;
        files.extend(linted.iter().cloned());
        let mut seen = FxHashSet::default();
        let mut files: Vec<_> = files.iter().map(|it| (relative(it, &self.folder), it)).collect();
        files.retain(|(name, _)| seen.insert(name.clone()));

        let (mut problems, mut idle) = (Vec::new(), Vec::new());
        for entry in &self.settings.machines {
            let is_meant = |name: &Path| name.ancestors().any(|it| entry.files.is_match(it));
            let meant = files.iter().filter(|(name, _)| is_meant(name));
            if meant.clone().next().is_none() {
                if let (Some(glob), [_, ..]) = (entry.patterns.first(), &entry.never[..]) {
                    let message = format!(
                        "{} matches no file, so its `never` is not checked",
                        code(&glob.value)
                    );
                    problems.push(
                        Problem::new(Rule::UnknownName, glob.span, message)
                            .help("correct the path, or remove the entry"),
                    );
                }
                idle.extend(entry.patterns.iter().map(|it| it.value.as_str()));
            }
            let meant = meant.filter(|(name, _)| !is_script(name));
            let documents: Vec<_> = meant
                .filter_map(|(_, it)| Some(formats::load(it, files::read(it).ok()?)))
                .collect();
            // What does not load may be what has the name.
            if documents.iter().any(|it| !it.problems.is_empty() || it.skipped.is_some()) {
                continue;
            }
            let found: Vec<_> = documents.into_iter().flat_map(|it| it.definitions).collect();
            if !found.is_empty() {
                problems.extend(entry.mistakes(&found));
            }
        }
        if problems.is_empty() {
            return Ok(idle);
        }
        problems.sort_by_key(|problem| problem.span);
        Err(Unusable::Mistaken { path: self.path.clone(), text: self.text.clone(), problems })
    }
}

/// The configurations of some files. Each has the one in its folder, or the nearest above it.
#[derive(Default)]
pub struct Configs {
    all: Vec<Config>,
    /// One was named, and serves for every file.
    is_named: bool,
    /// By the folder as it was given.
    places: FxHashMap<PathBuf, Option<usize>>,
}

impl Configs {
    pub fn find(files: &[PathBuf], named: Option<&Path>) -> Result<Self, Unusable> {
        let mut configs = Self { is_named: named.is_some(), ..Self::default() };
        configs.all.extend(named.map(|path| Config::load(path.to_owned())).transpose()?);
        configs.add(files)?;
        Ok(configs)
    }

    pub fn add(&mut self, files: &[PathBuf]) -> Result<(), Unusable> {
        for file in files {
            if self.is_named || self.places.contains_key(folder_of(file)) {
                continue;
            }
            let real = real_folder(file);
            let mut place = None;
            if let Some(folder) = real.ancestors().find(|it| it.join(FILE_NAME).is_file()) {
                place = self.all.iter().position(|config| config.folder == folder);
                if place.is_none() {
                    place = Some(self.all.len());
                    self.all.push(Config::load(relative_to_here(&folder.join(FILE_NAME)))?);
                }
            }
            self.places.insert(folder_of(file).to_owned(), place);
        }
        Ok(())
    }

    pub fn of(&self, file: &Path) -> Option<&Config> {
        let place = if self.is_named { 0 } else { (*self.places.get(folder_of(file))?)? };
        self.all.get(place)
    }

    pub fn excludes(&self, file: &Path) -> bool {
        self.of(file).is_some_and(|config| config.excludes(file))
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.all.iter().map(|config| config.path.as_path())
    }

    /// Checks the names under `machines`. Gives each glob there that takes in no file.
    pub fn check(&self, linted: &[PathBuf]) -> Result<Vec<(&Path, &str)>, Unusable> {
        let mut idle = Vec::new();
        for config in &self.all {
            idle.extend(config.check(linted)?.into_iter().map(|it| (config.path.as_path(), it)));
        }
        Ok(idle)
    }
}
