//! Text that several commands print: diagnostics, colours, JSON and JUnit.

mod diagnostic;
mod excerpt;
pub mod junit;
pub mod markdown;
mod source;
mod style;

pub use self::diagnostic::{Diagnostic, Label, Severity};
pub use self::source::Source;
pub use self::style::{Style, Tint};
use crate::model::name::printable_json;

/// Indented, and safe on a terminal.
pub fn json_text(value: &serde_json::Value) -> String {
    printable_json(format!("{value:#}\n"))
}
