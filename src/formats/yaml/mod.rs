//! The native format. `tree` is the only module that knows how YAML is parsed.

mod definition;
pub mod edit;
pub mod emit;
pub mod fields;
mod syntax;
pub mod tree;
mod write;

pub use self::definition::{keys, read};
pub use self::write::write;
