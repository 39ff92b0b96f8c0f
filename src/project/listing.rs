//! The files of a project, and which of them lead to which.

use std::ops::{Index, Range};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::search;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(usize);

impl FileId {
    /// The file that is read with no project around it.
    pub const ONLY: Self = Self(0);
}

pub type FileSet = FxHashSet<FileId>;

/// Indexing gives a file's path from the root, with `/` on every system.
pub struct Listing {
    root: PathBuf,
    /// Sorted.
    paths: Vec<String>,
    /// A folder could not be looked into.
    pub has_gaps: bool,
}

impl Listing {
    /// The files below `folders` of `root`. Engines know nothing of .gitignore, so neither does this.
    pub fn new(root: &Path, folders: &[&str]) -> Self {
        let mut listing = Self { root: root.to_owned(), paths: Vec::new(), has_gaps: false };
        for folder in folders.iter().map(|name| root.join(name)).filter(|path| path.is_dir()) {
            let mut walk = ignore::WalkBuilder::new(folder);
            walk.standard_filters(false).hidden(true).follow_links(true).filter_entry(|entry| {
                let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
                !(is_folder && search::is_hidden_from_engine(entry.path()))
            });
            let is_file =
                |entry: &ignore::DirEntry| entry.file_type().is_some_and(|it| it.is_file());
            let (files, errors) = search::collect(&walk, is_file);
            listing.paths.extend(files.iter().filter_map(|file| path_from(root, file)));
            let mut causes = errors.iter().filter_map(ignore::Error::io_error);
            listing.has_gaps |= causes.any(|it| it.kind() == std::io::ErrorKind::PermissionDenied);
        }
        listing.paths.par_sort_unstable();
        listing
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn ids(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.paths.len()).map(FileId)
    }

    /// The files that have one of `extensions`, which are in lower case.
    pub fn with_extension(&self, extensions: &[&str]) -> Vec<FileId> {
        self.ids().filter(|&file| self.has_extension(file, extensions)).collect()
    }

    pub fn has_extension(&self, file: FileId, extensions: &[&str]) -> bool {
        let (_, extension) = self[file].rsplit_once('.').unwrap_or_default();
        extensions.iter().any(|wanted| wanted.eq_ignore_ascii_case(extension))
    }

    pub fn find(&self, path: &str) -> Option<FileId> {
        self.paths.binary_search_by(|known| known.as_str().cmp(path)).ok().map(FileId)
    }

    /// As on Windows and macOS, where most projects are made.
    pub fn find_in_any_case(&self, path: &str) -> Option<FileId> {
        self.find(path).or_else(|| self.ids().find(|&it| self[it].eq_ignore_ascii_case(path)))
    }

    /// `file` has to be in a real folder, as the root is.
    pub fn find_real(&self, file: &Path) -> Option<FileId> {
        self.find(&path_from(&self.root, file)?)
    }

    pub fn starting_with(&self, prefix: &str) -> impl Iterator<Item = FileId> + use<> {
        let start = self.paths.partition_point(|path| path.as_str() < prefix);
        let count = self.paths[start..].partition_point(|path| path.starts_with(prefix));
        Range { start, end: start + count }.map(FileId)
    }

    pub fn real_path(&self, file: FileId) -> PathBuf {
        self.root.join(&self[file])
    }
}

impl Index<FileId> for Listing {
    type Output = str;

    fn index(&self, file: FileId) -> &str {
        &self.paths[file.0]
    }
}

fn path_from(root: &Path, file: &Path) -> Option<String> {
    let path = file.strip_prefix(root).ok()?.to_string_lossy();
    Some(path.replace(std::path::MAIN_SEPARATOR, "/"))
}

/// For each file, the files that it leads to.
#[derive(Clone)]
pub struct Links(Vec<Vec<FileId>>);

impl Links {
    pub fn new(listing: &Listing) -> Self {
        Self(vec![Vec::new(); listing.paths.len()])
    }

    pub fn add(&mut self, from: FileId, to: impl IntoIterator<Item = FileId>) {
        self.0[from.0].extend(to);
    }

    pub fn from(&self, file: FileId) -> &[FileId] {
        &self.0[file.0]
    }

    pub fn reversed(&self) -> Self {
        let mut reversed = Self(vec![Vec::new(); self.0.len()]);
        for (from, targets) in self.0.iter().enumerate() {
            targets.iter().for_each(|&to| reversed.add(to, [FileId(from)]));
        }
        reversed
    }

    /// `starts`, and all that they lead to.
    pub fn reach(&self, starts: impl IntoIterator<Item = FileId>) -> FileSet {
        let mut reached = FileSet::default();
        let mut waiting = Vec::from_iter(starts);
        while let Some(file) = waiting.pop() {
            if reached.insert(file) {
                waiting.extend(self.from(file));
            }
        }
        reached
    }
}

/// The files that are part of the game, where that can be told.
pub struct Used(pub Option<FileSet>);

impl Used {
    pub fn may_include(&self, file: FileId) -> bool {
        self.0.as_ref().is_none_or(|used| used.contains(&file))
    }
}
