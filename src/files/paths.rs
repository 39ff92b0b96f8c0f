//! One spelling for each path, wherever fsm is run from.

use std::path::{Component, Path, PathBuf};

use crate::files::folder_of;

/// Whether file names mostly do, on this system.
pub const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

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

/// One spelling for a file that need not exist. Where case is ignored, it is that on the disk.
pub fn in_real_folder(file: &Path) -> PathBuf {
    let on_disk = (IGNORES_CASE && !file.is_symlink()).then(|| file.canonicalize().ok()).flatten();
    on_disk.unwrap_or_else(|| real_folder(file).join(file.file_name().unwrap_or_default()))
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

/// `file` as seen from the root of its git repository. A submodule is part of the one around it.
pub fn relative_to_repository(file: &Path) -> Option<PathBuf> {
    let folder = real_folder(file);
    let root_with =
        |is_git: fn(&Path) -> bool| folder.ancestors().find(|it| is_git(&it.join(".git")));
    Some(relative(file, root_with(Path::is_dir).or_else(|| root_with(Path::is_file))?))
}

/// `file` as seen from the working folder.
pub fn relative_to_here(file: &Path) -> PathBuf {
    relative(file, &real_folder(Path::new("file")))
}
