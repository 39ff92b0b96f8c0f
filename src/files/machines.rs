//! Files that hold machines, for the command line and for build scripts alike.

use std::io;
use std::path::Path;

use crate::files;
use crate::formats::{self, Document, Format};
use crate::model::limits;

/// Loads `bytes` under `name`. `file` is where they were read from, unless that was stdin.
pub fn load(name: &Path, bytes: Vec<u8>, file: Option<&Path>) -> io::Result<Document> {
    let is_cut = bytes.len() > limits::FILE_BYTES;
    let mut document = formats::load(name, bytes);
    // A big scene passes in silence, but only if the part that was not read has no machine either.
    if is_cut && document.problems.is_empty() && document.skipped.is_none() {
        let may_have_machine = match file.filter(|it| it.is_file()) {
            Some(file) => files::any_part_past_limit(file, formats::shows_machine)?,
            None => true,
        };
        document.problems.extend(may_have_machine.then(formats::text::too_big));
    }
    Ok(document)
}

/// Whether it is a file of Crossfire's, Unity's or Godot's.
pub fn is_engines(path: &Path) -> bool {
    match Format::of_found_file(path) {
        Some(Format::Unity | Format::Godot) => true,
        Some(Format::Crossfire) => shows_machine(path).unwrap_or(false),
        Some(Format::Yaml) | None => false,
    }
}

fn shows_machine(scene: &Path) -> io::Result<bool> {
    let (text, _) = formats::text::decode(files::read(scene)?);
    Ok(formats::shows_machine(text.as_bytes())
        || files::any_part_past_limit(scene, formats::shows_machine)?)
}
