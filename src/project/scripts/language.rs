//! The languages that scripts are written in.

use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    CSharp,
    GdScript,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "cs" => Some(Self::CSharp),
            "gd" => Some(Self::GdScript),
            _ => None,
        }
    }
}
