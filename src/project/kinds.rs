//! Tells which files and folders are an engine's.

use std::path::Path;

use super::scripts::Language;
use crate::formats::Format;

pub fn is_script(path: &Path) -> bool {
    Language::of(path).is_some()
}

/// Whether it is of a kind that a Unity or Godot project has something to say about.
pub fn is_engine_file(path: &Path) -> bool {
    matches!(Format::of_found_file(path), Some(Format::Unity | Format::Godot))
        || is_script(path)
        || is_override_controller(path)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Engine {
    Unity,
    Godot,
}

/// The root of the nearest project around `folder`, which is a real path.
pub fn root_around(folder: &Path) -> Option<(&Path, Engine)> {
    let is_unitys =
        |root: &Path| root.join("Assets").is_dir() && root.join("ProjectSettings").is_dir();
    // To Unity, a project that was copied into `Assets` is just more assets.
    let is_in_assets = |it: &Path| {
        it.ancestors().any(|it| it.ends_with("Assets") && it.parent().is_some_and(is_unitys))
    };
    folder.ancestors().find_map(|root| {
        if root.join("project.godot").is_file() {
            Some((root, Engine::Godot))
        } else if is_unitys(root) && !is_in_assets(root) {
            Some((root, Engine::Unity))
        } else {
            None
        }
    })
}

pub fn is_override_controller(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("overrideController"))
}
