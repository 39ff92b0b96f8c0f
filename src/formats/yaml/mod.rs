//! The native format. `tree` is the only module that knows how YAML is parsed.

mod definition;
mod emit;
pub mod fields;
#[cfg(feature = "cli")]
pub mod rename;
mod syntax;
pub mod tree;
mod write;

pub use self::write::write;
use super::Reading;

pub fn read(text: &str, default_name: &str) -> Reading {
    match tree::parse(text) {
        Ok((root, problems)) => definition::read(root, default_name, problems),
        Err(problems) => Reading { drafts: Vec::new(), problems },
    }
}
