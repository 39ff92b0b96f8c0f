//! Source code that runs a machine.
//!
//! `plan` turns a program into cells and routines, and knows no language. Each language has a
//! folder that prints a plan: its types by itself, and its statements through `printer`. Saves and
//! the recorder are routines of the plan too.

mod code;
mod csharp;
mod extras;
mod gdscript;
mod identifier;
mod plan;
mod printer;
#[cfg(all(test, feature = "cli"))]
mod proof;
mod rust;
mod typescript;

use std::path::Path;

pub use self::csharp::is_namespace;
pub use self::extras::{Extras, ScriptTest};
pub use self::gdscript::is_class_name;
use crate::model::Machine;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Rust,
    CSharp,
    TypeScript,
    GdScript,
}

impl Language {
    /// Rust, unless the extension is another's.
    pub fn of_file(path: &Path) -> Self {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("cs") => Self::CSharp,
            Some("ts" | "mts" | "cts" | "tsx") => Self::TypeScript,
            Some("gd") => Self::GdScript,
            _ => Self::Rust,
        }
    }
}

pub fn generate(machine: &Machine, language: Language, extras: &Extras) -> String {
    match language {
        Language::Rust => rust::generate(machine, extras),
        Language::CSharp => csharp::generate(machine, extras),
        Language::TypeScript => typescript::generate(machine, extras),
        Language::GdScript => gdscript::generate(machine, extras),
    }
}
