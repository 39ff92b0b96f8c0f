//! YAML as a tree in which every scalar is the text that was typed, with its place.
//!
//! serde_yaml says what a file means, and what is wrong with it. It is slow, and nothing can stop
//! it before the end of its input, so `quick` reads the everyday part of YAML in its place.
//! `shape` refuses what would keep serde_yaml busy for too long.

#[cfg(any(test, feature = "fuzzing"))]
pub mod agreement;
mod bounds;
mod builder;
mod cursor;
mod events;
mod general;
mod mend;
mod node;
pub mod outline;
mod quick;
mod shape;
#[cfg(test)]
mod tests;
mod tokens;

pub use self::node::{Node, Parsed};

pub fn parse(source: &str) -> Parsed {
    quick::parse(source).unwrap_or_else(|| general::parse(source))
}
