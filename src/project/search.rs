//! Finding files below folders.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use ignore::{DirEntry, WalkBuilder, WalkState};
use rustc_hash::FxHashSet;

use super::kinds::is_engine_file;

#[derive(Default)]
pub struct Search {
    /// In the order the paths were given, and by name within a folder.
    pub files: Vec<PathBuf>,
    /// What could not be looked at, and why. The rest is still worth working through.
    pub failures: Vec<String>,
    /// Links to folders, which are not followed, unless their files are searched in any case.
    pub links: Vec<PathBuf>,
}

/// Each of `paths` that is not a folder, and the `wanted` files below each that is. Hidden files,
/// those that .gitignore or .ignore names, and those that no engine would load are passed over.
pub fn find(paths: &[PathBuf], wanted: fn(&Path) -> bool) -> Search {
    let mut search = Search::default();
    for path in paths {
        if path.as_os_str() != "-" && path.is_dir() {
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

impl Search {
    fn walk(&mut self, folder: &Path, wanted: fn(&Path) -> bool) {
        // Within a repository, a .gitignore above its root means nothing.
        let real = folder.canonicalize().unwrap_or_default();
        let is_in_repository = real.ancestors().any(|it| it.join(".git").exists());
        let mut walk = WalkBuilder::new(folder);
        walk.require_git(is_in_repository).filter_entry(|entry| !is_unity_cache(entry.path()));
        // Such a folder is a good place to keep definitions and scripts out of Unity's sight.
        let is_set_aside = |file: &Path| {
            let mut folders = file.ancestors().skip(1).take_while(|&above| above != folder);
            is_engine_file(file) && folders.any(is_hidden_from_engine)
        };
        let (mut found, errors) = collect(&walk, |entry| {
            let path = entry.path();
            let is_wanted = wanted(path) && path.is_file() && !is_set_aside(path);
            is_wanted || entry.path_is_symlink() && path.is_dir()
        });
        found.sort();
        for path in found {
            if path.is_dir() { self.links.push(path) } else { self.files.push(path) }
        }
        self.failures.extend(errors.iter().map(ToString::to_string));
        self.failures.sort();
    }
}

/// The `wanted` entries of a walk, and its errors, in no order.
pub(super) fn collect(
    walk: &WalkBuilder,
    wanted: impl Fn(&DirEntry) -> bool + Sync,
) -> (Vec<PathBuf>, Vec<ignore::Error>) {
    let results = Mutex::new((Vec::new(), Vec::new()));
    let lock = || results.lock().unwrap_or_else(PoisonError::into_inner);
    walk.build_parallel().run(|| {
        Box::new(|entry| {
            match entry {
                Ok(entry) if wanted(&entry) => lock().0.push(entry.into_path()),
                Ok(_) => {}
                Err(error) => lock().1.push(error),
            }
            WalkState::Continue
        })
    });
    results.into_inner().unwrap_or_else(PoisonError::into_inner)
}

/// A folder of either name anywhere else is the user's own.
fn is_unity_cache(path: &Path) -> bool {
    (path.ends_with("Library") || path.ends_with("Temp")) && path.with_file_name("Assets").is_dir()
}

pub(super) fn is_hidden_from_engine(folder: &Path) -> bool {
    folder.as_os_str().as_encoded_bytes().ends_with(b"~") || folder.join(".gdignore").exists()
}
