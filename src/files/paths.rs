//! One spelling for each path, wherever fsm is run from.

use std::path::{Component, Path, PathBuf};

use crate::files::folder_of;

/// `file` as seen from `folder`, which is a real path.
pub fn relative(file: &Path, folder: &Path) -> PathBuf {
    let file = in_real_folder(file);
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return file;
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(file.components().skip(shared)).collect()
}

/// One spelling for a file that need not exist.
pub fn in_real_folder(file: &Path) -> PathBuf {
    real_folder(file).join(file.file_name().unwrap_or_default())
}

/// The folder that holds `file`, with links followed, as `..` follows them. It need not exist yet.
pub fn real_folder(file: &Path) -> PathBuf {
    let folder = folder_of(file);
    if let Ok(real) = folder.canonicalize() {
        return real;
    }
    let mut real = PathBuf::new();
    for part in std::path::absolute(folder).unwrap_or(folder.to_owned()).components() {
        match part {
            Component::ParentDir => _ = real.pop(),
            part => real.push(part),
        }
        if real.has_root() {
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real
}

/// `file` as seen from the working folder.
pub fn relative_to_here(file: &Path) -> PathBuf {
    relative(file, &real_folder(Path::new("file")))
}
