//! What to say of a search for files, and working through them in parallel.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::console::Console;
use super::error::Error;
use super::input::display_name;
use crate::formats::Format;
use crate::project::search::Search;
pub use crate::project::search::find;

/// Says which folders a search has passed over, and gives what it could not look at.
pub fn report(search: &Search, console: &Console) -> Vec<Error> {
    for link in &search.links {
        let name = display_name(link);
        console.note(&format!("{name} is a link to a folder, and is searched only if it is named"));
    }
    search.failures.iter().map(|cause| Error::new(format!("cannot search {cause}"))).collect()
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
