//! What a file is read into.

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

    /// The value of `key`, if this is a map that has one.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Map(entries, _) = self else { return None };
        entries.iter().find(|(name, _)| name.value == key).map(|(_, value)| value)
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
