//! The path in a `machine` line, which is relative to its script.

use std::path::{Path, PathBuf};

use super::input::Loaded;
use super::paths::{is_stdout, seen_from};
use crate::script::parse::{MachineLine, beside};

/// The file that a script's `machine` line names.
pub fn resolve(script: &Path, line: &MachineLine) -> PathBuf {
    beside(script, &line.file)
}

/// The line with which a script at `script` names the machine that was loaded from `file`.
pub fn spell(script: &Path, file: &Path, loaded: &Loaded) -> String {
    let name = loaded.is_one_of_several.then_some(loaded.machine.name.as_str());
    // What is printed will most likely be saved in the working folder.
    let script = if is_stdout(script) { Path::new("-") } else { script };
    MachineLine::spell(&seen_from(script, file), name)
}
