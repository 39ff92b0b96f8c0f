//! How one file names another, wherever fsm is run from.

use std::path::Path;

use super::input::display_name;
use crate::files::paths::{real_folder, relative};

pub fn is_stdout(path: &Path) -> bool {
    path.as_os_str() == "-" || path.as_os_str() == "/dev/stdout"
}

/// The name by which the file at `viewpoint` refers to `file`.
pub fn seen_from(viewpoint: &Path, file: &Path) -> String {
    display_name(&relative(file, &real_folder(viewpoint)))
}
