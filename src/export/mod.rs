//! What is made from a machine: diagrams, a page that replays a run, and Rust.

#[cfg(feature = "cli")]
pub mod diagram;
#[cfg(feature = "cli")]
pub mod dot;
#[cfg(feature = "cli")]
mod layout;
#[cfg(feature = "cli")]
pub mod mermaid;
#[cfg(feature = "cli")]
pub mod page;

/// Text for the content of an HTML or XML element, or for an attribute in double quotes.
#[cfg(feature = "cli")]
fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub mod rust;
