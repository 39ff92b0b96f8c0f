//! Linting files, each with its configuration and in its project.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::Error;
use super::input::{
    display_name, is_scene_pointer, is_stdin, problems_in, read, read_document_as, skipped_pointers,
};
use crate::files::paths::{in_real_folder, relative_to_here};
use crate::formats::{self, Document, Format, text};
use crate::lint::file::FileReport;
use crate::lint::{Finding, Options};
use crate::model::name::code;
use crate::model::{Origin, Rule};
use crate::project::config::{Configs, Unusable};
use crate::project::facts::{FileFacts, UnknownName};
use crate::project::{self, Projects};

pub struct Request<'r> {
    /// As the flags give them. They win over a configuration.
    pub options: Options,
    pub config: Option<&'r Path>,
    pub reads_projects: bool,
    /// The paths that were given outright.
    pub named: &'r [PathBuf],
    /// Those are passed over too if a configuration excludes them.
    pub excludes_named: bool,
    /// Check only the machines of this name.
    pub machine: Option<&'r str>,

    pub stdin_name: Option<&'r Path>,
}

/// One file, linted.
#[derive(Default)]
pub struct Linted {
    /// Where it is, or is said to be.
    pub path: PathBuf,
    pub report: FileReport,
    /// Which of the `external` states it has.
    pub externals: Vec<String>,
    /// The names of its knobs.
    pub knobs: Vec<String>,
    /// It holds more machines than those that were checked, or several of those.
    pub has_several: bool,
    /// It is a Git LFS pointer to a scene, which may well hold no machine.
    pub is_scene_pointer: bool,
}

pub struct Linter<'r> {
    request: Request<'r>,
    /// Those to give to `lint`.
    pub files: Vec<PathBuf>,
    scripts: Vec<PathBuf>,
    pub configs: Configs,
    projects: Projects,
    pub warnings: Vec<String>,
}

/// Whether lint has anything to say about a file that it meets in a folder.
pub fn is_of_interest(path: &Path) -> bool {
    Format::of_found_file(path).is_some() || project::is_engine_file(path)
}

impl<'r> Linter<'r> {
    pub fn new(request: Request<'r>, mut files: Vec<PathBuf>) -> Result<Self, Error> {
        let named = |file: &PathBuf| request.name_of(file).to_owned();
        let mut configs =
            Configs::find(&files.iter().map(named).collect::<Vec<_>>(), request.config)?;
        let is_forced = |file: &PathBuf| !request.excludes_named && request.named.contains(file);
        files.retain(|file| !configs.excludes(request.name_of(file)) || is_forced(file));
        let warnings = configs.check(&files)?;
        let warnings = warnings.into_iter().map(|(config, glob)| {
            format!("in {}, {} matches no file", display_name(config), code(glob))
        });
        let mut warnings: Vec<String> = warnings.collect();
        let bases = bases_of_overrides(&files, request.named, &mut warnings);
        configs.add(&bases)?;
        files.extend(bases);
        let projects =
            if request.reads_projects { Projects::around(&files) } else { Projects::default() };
        let is_script = |file: &PathBuf| project::is_script(file) && file.is_file();
        let (scripts, files) = files.into_iter().partition(is_script);
        Ok(Self { request, files, scripts, configs, projects, warnings })
    }

    /// For one file, with its configuration and no flags.
    pub fn for_editor(file: &Path, reads_projects: bool) -> Result<Self, Error> {
        let request = Request {
            options: Options::default(),
            config: None,
            reads_projects,
            named: &[],
            excludes_named: true,
            machine: None,
            stdin_name: None,
        };
        Self::new(request, vec![file.to_owned()])
    }

    pub fn lint(&self, path: &Path) -> Result<Linted, Error> {
        let name = self.name_of(path);
        let document = match project::is_override_controller(name) {
            true => Document { text: text::decode(read(path)?).0, ..Document::default() },
            false => read_document_as(path, name)?,
        };
        Ok(self.lint_document(path, document, self.budget()))
    }

    /// What stdin is said to be. Any other file is itself.
    pub fn name_of<'a>(&'a self, path: &'a Path) -> &'a Path {
        self.request.name_of(path)
    }

    pub fn budget(&self) -> u64 {
        self.request.options.budget
    }

    /// As if the file at `path` held it.
    pub fn lint_document(&self, path: &Path, mut document: Document, budget: u64) -> Linted {
        let (machine, name) = (self.request.machine, self.name_of(path));
        let options = Options { budget, ..self.options_for(name) };
        let mut linted = Linted { has_several: document.has_several(), ..Linted::default() };
        if is_scene_pointer(name, &document) {
            linted.is_scene_pointer = true;
            document.skipped = None;
        }
        document.definitions.retain(|it| machine.is_none_or(|name| it.machine.name == name));
        let entries: Vec<_> =
            self.configs.of(name).into_iter().flat_map(|it| it.entries_for(name)).collect();
        for definition in &mut document.definitions {
            definition.drop_implied_transitions();
            entries.iter().for_each(|entry| entry.apply(definition, &self.request.options.deny));
            let is_here = |name: &&String| definition.machine.state_named(name).is_some();
            linted.externals.extend(self.request.options.external.iter().filter(is_here).cloned());
            linted
                .knobs
                .extend(definition.machine.knobs().map(|id| definition.machine[id].name.clone()));
        }
        let is_godot = document.definitions.iter().any(|it| it.machine.origin == Origin::Godot);
        let facts = match self.projects.facts(path) {
            Some(facts) => facts,
            None if is_godot => &project::facts_of_lone_scene(&document.text),
            None => &FileFacts::default(),
        };
        let report = FileReport::new(display_name(name), document, facts, &options);
        Linted { path: name.to_owned(), report, ..linted }
    }

    pub fn has_overrides(&self) -> bool {
        self.files.iter().any(|file| project::is_override_controller(file))
    }

    /// Whether nothing silences `rule` in `file`.
    pub fn wants(&self, rule: Rule, file: &Path) -> bool {
        !self.options_for(file).allow.contains(&rule)
    }

    /// What the projects lack, and what is not checked for that reason.
    pub fn gaps(&self) -> impl Iterator<Item = String> {
        self.projects.gaps()
    }

    /// How many scripts were held against the machines of their project.
    pub fn checked_scripts(&self) -> usize {
        self.scripts.iter().filter(|script| self.projects.has_checked(script)).count()
    }

    /// The findings in the scripts that were asked for, and in those that mean a machine which was.
    pub fn lint_scripts(&self) -> Vec<Linted> {
        if self.request.machine.is_some() || self.projects.faulty_scripts().next().is_none() {
            return Vec::new();
        }
        let asked = self.files.iter().chain(&self.scripts);
        let asked: FxHashMap<PathBuf, &PathBuf> =
            asked.map(|it| (in_real_folder(it), it)).collect();
        let searched: Vec<PathBuf> =
            self.request.named.iter().flat_map(|it| it.canonicalize()).collect();
        let mut linted = Vec::new();
        for script in self.projects.faulty_scripts() {
            let mut names: Vec<&UnknownName> = script.facts.unknown_names.iter().collect();
            let (path, governed_by) = match asked.get(&script.real_path) {
                Some(&path) => (path.clone(), path),
                // The search has met it, and passed over it.
                None if searched.iter().any(|folder| script.real_path.starts_with(folder)) => {
                    continue;
                }
                None => {
                    let asked_machine =
                        |name: &UnknownName| name.machine_files.iter().find_map(|it| asked.get(it));
                    names.retain(|name| asked_machine(name).is_some());
                    let Some(&machine) = names.first().and_then(|name| asked_machine(name)) else {
                        continue;
                    };
                    (relative_to_here(&script.real_path), machine)
                }
            };
            let config = self.configs.of(governed_by);
            if governed_by != &path && config.is_some_and(|config| config.excludes(&path)) {
                continue;
            }
            let options = self.options_in(governed_by, &path);
            let is_unused = script.facts.is_unused;
            let report = FileReport::of_script(
                display_name(&path),
                script.text,
                &names,
                is_unused,
                &options,
            );
            linted.push(Linted { path, report, ..Linted::default() });
        }
        linted
    }

    /// The one finding that stands for all `pointers`, and its message.
    pub fn lint_pointers(&self, pointers: &[&Path]) -> Option<(Linted, String)> {
        let first = pointers.first()?;
        let message = skipped_pointers(pointers);
        // A baseline knows it as the finding of the first file alone.
        let note = Finding { message: message.clone(), ..Finding::from(&formats::pointer()) }
            .note_if(true);
        let report = FileReport::of_finding(display_name(first), note, &self.options_for(first));
        Some((Linted { path: first.to_path_buf(), report, ..Linted::default() }, message))
    }

    fn options_for(&self, file: &Path) -> Options {
        self.options_in(file, file)
    }

    /// The options for `file` under the configuration of `governed`. A flag wins over an entry of
    /// `machines`, and that over the top of the file.
    fn options_in(&self, governed: &Path, file: &Path) -> Options {
        let mut options = self.request.options.clone();
        let Some(config) = self.configs.of(governed) else { return options };
        let whole_file = config.entries_for(file).flat_map(|entry| entry.allowed_in_whole_file());
        options.allow.extend(whole_file);
        let denied = config.settings.deny.iter().filter(|rule| !options.allow.contains(rule));
        options.deny.extend(denied.collect::<Vec<_>>());
        options.allow.extend(&config.settings.allow);
        options
    }
}

impl Request<'_> {
    fn name_of<'a>(&'a self, path: &'a Path) -> &'a Path {
        if is_stdin(path) { self.stdin_name.unwrap_or(path) } else { path }
    }
}

/// An override controller stands for its base if it is `named`, or if there is no other machine.
fn bases_of_overrides(
    files: &[PathBuf],
    named: &[PathBuf],
    warnings: &mut Vec<String>,
) -> Vec<PathBuf> {
    let has_controller = files.iter().any(|it| Format::of_found_file(it) == Some(Format::Unity));
    let overrides = files.iter().filter(|file| project::is_override_controller(file));
    let mut bases: Vec<PathBuf> = Vec::new();
    for file in overrides.filter(|file| !has_controller || named.contains(file)) {
        match project::base_controller(file) {
            Some(base) => {
                let is_same = |other: &PathBuf| {
                    other.file_name() == base.file_name()
                        && in_real_folder(other) == in_real_folder(&base)
                };
                if !files.iter().chain(&bases).any(is_same) {
                    bases.push(base);
                }
            }
            None => warnings.push(super::input::without_base(file)),
        }
    }
    bases
}

impl From<Unusable> for Error {
    fn from(unusable: Unusable) -> Self {
        match unusable {
            Unusable::Unread { path, cause } => Self::file("read", &path, &cause),
            Unusable::Mistaken { path, text, problems } => problems_in(&path, text, problems),
        }
    }
}
