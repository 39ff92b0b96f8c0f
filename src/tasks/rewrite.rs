//! Changes a definition's file in place, in its own encoding, and only if nothing else has.

use std::path::Path;

use super::Error;
use super::input::display_name;
use crate::files::{self, overwrite};
use crate::formats::text::{self, Edit};

pub fn edited(bytes: &[u8], edits: &[Edit]) -> Result<Vec<u8>, Error> {
    text::edited(bytes, edits).map_err(|encoding| {
        let message = format!("the file is saved as {encoding}, which cannot spell the new text");
        Error::with_help(message, "save it as UTF-8 first")
    })
}

/// `old` is what the file held when it was read.
pub fn write(path: &Path, old: &[u8], new: &[u8]) -> Result<(), Error> {
    let file = display_name(path);
    if overwrite::is_read_only(path) {
        return Err(Error::with_help(format!("{file} is read-only"), "make it writable first"));
    }
    // An editor does not wait for its turn.
    if !files::holds(path, old) {
        let message = format!("{file} has changed since it was read, and is left as it is");
        return Err(Error::with_help(message, "run the command again"));
    }
    files::write(path, new).map_err(|error| Error::file("write", path, &error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_made_in_the_meantime_is_not_lost() {
        let folder = tempfile::tempdir().unwrap();
        let file = &folder.path().join("a.fsm.yaml");
        std::fs::write(file, "edited").unwrap();
        assert!(write(file, b"read", b"fixed").is_err());
        assert_eq!(std::fs::read_to_string(file).unwrap(), "edited");
    }
}
