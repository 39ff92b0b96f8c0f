//! The native format. `tree` is the only module that knows how YAML is parsed.

mod definition;
#[cfg(feature = "cli")]
pub mod edit;
#[cfg(feature = "cli")]
pub mod emit;
pub mod fields;
mod syntax;
pub mod tree;
#[cfg(feature = "cli")]
mod write;

pub use self::definition::read;
#[cfg(feature = "cli")]
pub use self::write::write;
