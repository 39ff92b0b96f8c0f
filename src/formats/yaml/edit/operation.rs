//! What can be done to a document, and why it may not be.

use std::fmt;

use crate::formats::yaml::emit::{Scalar, Yaml};
use crate::model::name::shown;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Key(String),
    Item(usize),
}

impl Step {
    /// To the entry at `place`, which has a key unless it is in a list.
    pub fn to(place: usize, key: Option<&str>) -> Self {
        key.map_or(Self::Item(place), |key| Self::Key(key.to_owned()))
    }
}

/// The way to a value from the top of the document.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Path(pub Vec<Step>);

impl Path {
    pub fn then(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    pub fn key(&self, key: &str) -> Self {
        self.then(Step::Key(key.to_owned()))
    }

    pub fn ends_in_key(&self, key: &str) -> bool {
        matches!(self.0.last(), Some(Step::Key(last)) if last == key)
    }

    pub fn item(&self, place: usize) -> Self {
        self.then(Step::Item(place))
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (depth, step) in self.0.iter().enumerate() {
            match step {
                Step::Key(key) if depth == 0 => f.write_str(&shown(key))?,
                Step::Key(key) => write!(f, ".{}", shown(key))?,
                Step::Item(place) => write!(f, "[{place}]")?,
            }
        }
        Ok(())
    }
}

/// As `before`, the place after the last entry.
pub const END: usize = usize::MAX;

/// Paths and places are those of the document before any operation.
#[derive(Clone, Debug)]
pub enum Operation {
    /// To a list, or with a key to a map. Where nothing is written, it starts one.
    Add {
        to: Path,
        before: usize,
        key: Option<Scalar>,
        value: Yaml,
    },
    Remove(Path),
    /// Within its list or map.
    Move {
        path: Path,
        before: usize,
    },
    Set(Path, Yaml),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Refusal {
    NotYaml,
    NoSuchPlace(Path),
    /// An addition has a key for a list, or none for a map.
    WrongShape(Path),
    /// The place is only in what an alias repeats.
    InAlias(Path),
    /// The edited text does not say what was meant.
    Unproved,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotYaml => f.write_str("the file is not sound YAML"),
            Self::NoSuchPlace(path) => write!(f, "there is no `{path}`"),
            Self::WrongShape(path) => write!(f, "`{path}` cannot hold what is added to it"),
            Self::InAlias(path) => write!(f, "`{path}` comes from a YAML alias"),
            Self::Unproved => f.write_str(
                "an edit in place would change more than it should, as one to a YAML anchor does",
            ),
        }
    }
}
