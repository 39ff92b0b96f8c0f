//! The rules, and the reports of what they find.

pub mod diagnostic;
mod excerpt;

/// Indented JSON that is safe on a terminal too: serde_json leaves some control characters raw.
pub fn json_text(value: &serde_json::Value) -> String {
    let mut text = String::new();
    for c in format!("{value:#}\n").chars() {
        if c != '\n' && crate::model::name::is_unprintable(c) {
            text.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            text.push(c);
        }
    }
    text
}
