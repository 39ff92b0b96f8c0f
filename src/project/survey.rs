//! What was learnt by reading one project.

use rustc_hash::FxHashMap;

use super::facts::FileFacts;
use super::listing::{FileId, Listing, Used};
use super::scripts::Scripts;

pub struct Project {
    pub listing: Listing,
    /// For each file that holds a machine, each override controller, and each script with a mistake.
    pub facts: FxHashMap<FileId, FileFacts>,
    /// The text of each such script.
    pub faulty_scripts: Vec<(FileId, String)>,
    /// What was not there or could not be read, and so what is not claimed.
    pub gaps: Vec<String>,
}

impl Project {
    pub fn new(
        listing: Listing,
        mut facts: FxHashMap<FileId, FileFacts>,
        scripts: Scripts,
        used: &Used,
        gaps: Vec<String>,
    ) -> Self {
        facts.iter_mut().for_each(|(&file, facts)| facts.is_unused |= !used.may_include(file));
        let faulty = scripts.all.into_iter().filter(|script| facts.contains_key(&script.file));
        let faulty_scripts = faulty.map(|script| (script.file, script.text)).collect();
        Self { listing, facts, faulty_scripts, gaps }
    }
}

/// `cause` says why the project is not whole.
pub fn unchecked_parameters(cause: &str) -> String {
    format!("{cause}, so `never-set` is not checked")
}
