//! The one way to change a definition: as the smallest edits of its text, in the style of what is
//! around them, and proved by reading the result.
//!
//! No comment is lost. Those of an entry that moves go with it, and those of one that is removed
//! stay where it stood.

pub mod apply;
mod gap;
mod lines;
pub mod operation;
mod plan;
mod redraft;
pub mod rename;
mod respell;
pub mod source;
mod splice;
#[cfg(test)]
mod tests;

pub use self::redraft::redraft;
