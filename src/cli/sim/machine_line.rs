//! The path in a `machine` line, which is relative to its script.

use std::path::{Component, Path, PathBuf};

use crate::cli::input::{Loaded, display_name};
use crate::sim::parse::MachineLine;

/// The file that a script's `machine` line names.
pub fn resolve(script: &Path, line: &MachineLine) -> PathBuf {
    let folder = script.parent().unwrap_or(Path::new(""));
    let as_written = folder.join(&line.file);
    // A script from Windows may part its folders with backslashes.
    if as_written.exists() { as_written } else { folder.join(line.file.replace('\\', "/")) }
}

/// The line with which a script at `script` names the machine that was loaded from `file`.
pub fn spell(script: &Path, file: &Path, loaded: &Loaded) -> String {
    let name = loaded.is_one_of_several.then_some(loaded.machine.name.as_str());
    MachineLine::spell(&display_name(&relative(file, &real_folder(script))), name)
}

/// `file` as seen from `folder`, which is a real path.
pub fn relative(file: &Path, folder: &Path) -> PathBuf {
    let file = real_folder(file).join(file.file_name().unwrap_or_default());
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return file;
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(file.components().skip(shared)).collect()
}

/// The folder that holds `file`, with links followed, as `..` follows them.
pub fn real_folder(file: &Path) -> PathBuf {
    let folder = file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    folder.canonicalize().or_else(|_| std::path::absolute(folder)).unwrap_or(folder.to_owned())
}
