//! Pictures of a machine: DOT, Mermaid, and a page that replays a run.

pub mod arrangement;
pub mod dot;
pub mod graph;
mod layout;
pub mod mermaid;
pub mod page;
pub mod picture;

/// Text for the content of an HTML or XML element, or for an attribute in double quotes.
fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
