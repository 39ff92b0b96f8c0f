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
mod general;
mod mend;
mod quick;
mod shape;
#[cfg(test)]
mod tests;
mod tokens;

pub use self::cursor::is_line_break;
use crate::model::{Problem, Span, Text};

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Scalar(Text),
    /// Nothing, `~`, `null` or an anchor alone. The text serves where a name is wanted.
    Null(Text),
    List(Vec<Node>, Span),
    /// A repeated key is kept, for the caller to report.
    Map(Vec<(Text, Node)>, Span),
}

impl Node {
    /// How many things it declares, as a map or as a list of names and maps.
    pub fn name_count(&self) -> usize {
        match self {
            Self::Scalar(_) | Self::Null(_) => 1,
            Self::List(items, _) => items.iter().map(Self::name_count).sum(),
            Self::Map(entries, _) => entries.len(),
        }
    }

    pub fn span(&self) -> Span {
        match self {
            Self::Scalar(text) | Self::Null(text) => text.span,
            Self::List(_, span) | Self::Map(_, span) => *span,
        }
    }
}

/// The tree and the mistakes that did not stop it from being built, or those that did.
pub type Parsed = Result<(Node, Vec<Problem>), Vec<Problem>>;

pub fn parse(source: &str) -> Parsed {
    quick::parse(source).unwrap_or_else(|| general::parse(source))
}
