//! Finding files below folders, and working through them in parallel.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ignore::DirEntry;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::console::Console;
use super::error::Error;
use super::input::{display_name, is_stdin};
use crate::formats::Format;

pub struct Search {
    /// In the order the paths were given, and by name within a folder.
    pub files: Vec<PathBuf>,
    /// What could not be looked at. The rest is still worth working through.
    pub errors: Vec<Error>,
    /// Links to folders, which are not followed, unless their files are searched in any case.
    pub links: Vec<PathBuf>,
}

/// Each of `paths` that is a file, and the `wanted` files below each that is a folder.
/// Hidden files and those that .gitignore or .ignore names are passed over, unless given outright.
pub fn find(paths: &[PathBuf], wanted: fn(&Path) -> bool) -> Search {
    let mut search = Search { files: Vec::new(), errors: Vec::new(), links: Vec::new() };
    for path in paths {
        if !is_stdin(path) && path.is_dir() {
            search.walk(path, wanted);
        } else {
            search.files.push(path.clone());
        }
    }
    if paths.len() > 1 {
        let mut seen = FxHashSet::default();
        search.files.retain(|path| seen.insert(path.canonicalize().unwrap_or(path.clone())));
    }
    let searched: Vec<PathBuf> = paths.iter().flat_map(|path| path.canonicalize()).collect();
    search.links.retain(|link| {
        let target = link.canonicalize().unwrap_or_default();
        !searched.iter().any(|folder| target.starts_with(folder))
    });
    search
}

/// Says which folders a search has passed over.
pub fn note_links(search: &Search, console: &Console) {
    for link in &search.links {
        let name = display_name(link);
        console.note(&format!("{name} is a link to a folder, and is searched only if it is named"));
    }
}

impl Search {
    fn walk(&mut self, folder: &Path, wanted: fn(&Path) -> bool) {
        let found = Mutex::new(Vec::new());
        // Within a repository, a .gitignore above its root means nothing.
        let real = folder.canonicalize().unwrap_or_default();
        let is_in_repository = real.ancestors().any(|it| it.join(".git").exists());
        let is_of_interest = |entry: &DirEntry| {
            let path = entry.path();
            wanted(path) && path.is_file() || entry.path_is_symlink() && path.is_dir()
        };
        let mut walk = ignore::WalkBuilder::new(folder);
        walk.require_git(is_in_repository).build_parallel().run(|| {
            Box::new(|entry| {
                if entry.as_ref().map_or(true, is_of_interest) {
                    let entry = entry.map(DirEntry::into_path).map_err(|it| it.to_string());
                    found.lock().unwrap_or_else(|poisoned| poisoned.into_inner()).push(entry);
                }
                ignore::WalkState::Continue
            })
        });
        let mut found = found.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner());
        found.sort();
        for entry in found {
            match entry {
                Ok(path) if path.is_dir() => self.links.push(path),
                Ok(path) => self.files.push(path),
                Err(cause) => self.errors.push(Error::new(format!("cannot search {cause}"))),
            }
        }
    }
}

/// What a report must not replace. XML that was only come across may be an earlier report, and
/// a scene is never written in any case.
pub fn inputs<'a>(paths: &'a [PathBuf], found: &'a [PathBuf]) -> Vec<&'a Path> {
    let found = found.iter().filter(|it| Format::of_found_file(it) != Some(Format::Crossfire));
    paths.iter().chain(found).map(PathBuf::as_path).collect()
}

/// The error for paths in which there was nothing to work on.
pub fn nothing_found(what: &str, paths: &[PathBuf], help: &str) -> Error {
    let names = paths.iter().map(|path| display_name(path));
    Error::with_help(
        format!("no {what} found in {}", crate::model::name::listed(names, "or")),
        help,
    )
}

/// `work` for each file, in order. Many files get a progress bar on a terminal.
pub fn in_parallel<T: Send>(files: &[PathBuf], work: impl Fn(&Path) -> T + Sync) -> Vec<T> {
    const WORTH_A_BAR: usize = 50;
    if let [only] = files {
        return vec![work(only)];
    }
    let bar = if files.len() >= WORTH_A_BAR && std::io::stderr().is_terminal() {
        let style = ProgressStyle::with_template("{bar:40} {pos}/{len} files");
        ProgressBar::new(files.len() as u64)
            .with_style(style.unwrap_or(ProgressStyle::default_bar()))
    } else {
        ProgressBar::hidden()
    };
    let results = files.par_iter().map(|path| work(path)).inspect(|_| bar.inc(1)).collect();
    bar.finish_and_clear();
    results
}

/// What to say when no machine is found.
pub const MACHINE_FILES: &str =
    "fsm looks for *.fsm.yaml, *.fsm.json, *.controller, *.tscn, *.tres and *.xml";

pub fn may_hold_machine(path: &Path) -> bool {
    Format::of_found_file(path).is_some()
}
