//! A diagram as a Mermaid `stateDiagram-v2`.
//!
//! Mermaid cannot style one arrow, so what tells arrows apart there is the words in their labels.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::graph::{Diagram, Direction, Mark, Node};

/// Mermaid draws no longer text unless its `maxTextSize` is raised.
pub const DEFAULT_TEXT_LIMIT: usize = 50_000;

pub fn write(diagram: &Diagram, direction: Direction) -> String {
    let mut out = format!("stateDiagram-v2\n  direction {}\n", direction.keyword());
    // Most names are not valid as ids, and some that are valid are keywords.
    for (place, node) in diagram.nodes.iter().enumerate() {
        _ = writeln!(out, "  state \"{}\" as s{place}", label(&node.title));
        if !node.notes.is_empty() {
            _ = writeln!(out, "  s{place} : {}", label(&node.notes));
        }
    }
    _ = writeln!(out, "  [*] --> s{}", diagram.initial);
    for edge in &diagram.edges {
        let text = label(edge.label.iter().map(|line| &line.text));
        _ = writeln!(out, "  s{} --> s{} : {text}", edge.from, edge.to);
    }
    let mut classes: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for (place, node) in diagram.nodes.iter().enumerate() {
        if let Some(class) = class(node) {
            classes.entry(class).or_default().push(format!("s{place}"));
        }
    }
    for ((name, style), members) in classes {
        _ = writeln!(out, "  classDef {name} {style}\n  class {} {name}", members.join(","));
    }
    out
}

/// The name and the style of a node that does not look like the rest.
fn class(node: &Node) -> Option<(&'static str, String)> {
    if node.role.state().is_none() {
        return Some(("pseudo", "fill:none,stroke-dasharray:4 3".to_owned()));
    }
    let mark = node.mark?;
    let name = match mark {
        Mark::Flicker => "flicker",
        Mark::Never => "unreachable",
        Mark::Taken => "visited",
    };
    let (line, fill) = mark.colors();
    Some((name, format!("fill:{fill},stroke:{line},color:#0f172a")))
}

fn label<'a>(lines: impl IntoIterator<Item = &'a String>) -> String {
    lines.into_iter().map(|line| escape(line)).collect::<Vec<_>>().join("<br>")
}

/// Writes as a numeric code whatever Mermaid, Markdown or HTML could take for syntax. The
/// punctuation of ordinary conditions stays, for those who read the source.
fn escape(line: &str) -> String {
    let mut out = String::with_capacity(line.len());
    for (place, c) in line.char_indices() {
        let (before, after) = (&line[..place], &line[place + c.len_utf8()..]);
        let is_inside_word =
            before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        let is_plain = match c {
            // `direction LR` is a command wherever it stands.
            _ if c.is_whitespace() => {
                c == ' ' && !before.is_empty() && !after.is_empty() && !ends_in_direction(before)
            }
            '_' | '-' | '.' => is_inside_word,
            // `[a](b)` is a link, and `[[fork]]` a shape.
            '(' => !before.ends_with(']'),
            '[' => !before.ends_with('['),
            // These would start a Markdown list, quotation or heading.
            ')' => !before.bytes().all(|byte| byte.is_ascii_digit()),
            '+' | '=' | '>' => before.ends_with(' ') || before.ends_with(['<', '>', '=', '!', '+']),
            ']' | ',' | '/' | '?' | '\'' => true,
            '!' => !after.starts_with('['),
            _ => !c.is_ascii_punctuation(),
        };
        if is_plain {
            out.push(c);
        } else {
            _ = write!(out, "#{};", u32::from(c));
        }
    }
    out
}

fn ends_in_direction(text: &str) -> bool {
    let last = text.as_bytes().last_chunk::<9>();
    last.is_some_and(|word| word.eq_ignore_ascii_case(b"direction"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_conditions_stay_readable() {
        assert_eq!(escape("hit [speed >= 1.5] / shrug_off"), "hit [speed >= 1.5] / shrug_off");
    }

    #[test]
    fn syntax_becomes_codes() {
        assert_eq!(escape("a::b;*c*"), "a#58;#58;b#59;#42;c#42;");
        assert_eq!(escape("Direction LR"), "Direction#32;LR");
        assert_eq!(escape("[a](b)"), "[a]#40;b)");
        assert_eq!(escape("<b>"), "#60;b#62;");
    }
}
