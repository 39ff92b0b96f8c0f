//! A diagram as a Mermaid `stateDiagram-v2`.
//!
//! Mermaid cannot style one arrow, so what tells arrows apart there is the words in their labels.

use std::collections::BTreeMap;
use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::graph::{Diagram, Direction, Mark, Node, NodeId, PARALLEL, Role, lines_of};

/// Mermaid draws no longer text unless its `maxTextSize` is raised.
pub const DEFAULT_TEXT_LIMIT: usize = 50_000;

pub fn write(diagram: &Diagram, direction: Direction) -> String {
    let is_start = |node: NodeId| diagram[node].role == Role::Start;
    let (starts, edges): (Vec<_>, Vec<_>) = diagram.edges.iter().partition(|it| is_start(it.from));
    let mut firsts: FxHashMap<_, _> =
        starts.iter().map(|edge| (diagram[edge.from].parent, edge.to)).collect();
    if let Some(initial) = diagram.initial {
        firsts.entry(None).or_insert(initial);
    }
    let mut writer = Writer { diagram, direction, firsts, out: "stateDiagram-v2\n".to_owned() };
    writer.contents(None, &diagram.top_level(), 1);
    let mut out = writer.out;
    // An arrow that is written within a state would draw both its ends into that state.
    for edge in edges {
        _ = write!(out, "  s{} --> s{}", edge.from.index(), edge.to.index());
        match label(lines_of(&edge.captions)).as_str() {
            "" => out.push('\n'),
            text => _ = writeln!(out, " : {text}"),
        }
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

struct Writer<'a> {
    diagram: &'a Diagram,
    direction: Direction,
    /// By box: what its `[*]` points at.
    firsts: FxHashMap<Option<NodeId>, NodeId>,
    out: String,
}

impl Writer<'_> {
    fn contents(&mut self, parent: Option<NodeId>, nodes: &[NodeId], depth: usize) {
        let indent = "  ".repeat(depth);
        let is_parallel = parent.is_some_and(|parent| self.diagram[parent].is_parallel);
        if !is_parallel {
            _ = writeln!(self.out, "{indent}direction {}", self.direction.keyword());
        }
        for (place, &node) in nodes.iter().enumerate() {
            if is_parallel && place > 0 {
                _ = writeln!(self.out, "{indent}--");
            }
            self.node(node, depth);
        }
        if let Some(first) = self.firsts.get(&parent) {
            _ = writeln!(self.out, "{indent}[*] --> s{}", first.index());
        }
    }

    /// Most names are not valid as ids, and some that are valid are keywords.
    fn node(&mut self, id: NodeId, depth: usize) {
        let (node, place, indent) = (&self.diagram[id], id.index(), "  ".repeat(depth));
        // The dividers between regions say it, and Mermaid 11 would draw them over the word.
        let notes = node.notes.iter().filter(|&note| note != PARALLEL);
        let small_print = notes.chain(lines_of(&node.internals));
        match node.role {
            Role::Start => {}
            Role::Junction => _ = writeln!(self.out, "{indent}state s{place} <<choice>>"),
            // A composite state can have no description.
            _ if node.is_box() => {
                let heading = label(node.title.iter().chain(small_print));
                _ = writeln!(self.out, "{indent}state \"{heading}\" as s{place} {{");
                self.contents(Some(id), &node.children, depth + 1);
                _ = writeln!(self.out, "{indent}}}");
            }
            _ => {
                _ = writeln!(self.out, "{indent}state \"{}\" as s{place}", label(&node.title));
                let description = label(small_print);
                if !description.is_empty() {
                    _ = writeln!(self.out, "{indent}s{place} : {description}");
                }
            }
        }
    }
}

/// The name and the style of a node that does not look like the rest.
fn class(node: &Node) -> Option<(&'static str, String)> {
    if matches!(node.role, Role::Any | Role::Previous | Role::Entry | Role::Exit | Role::History) {
        return Some(("pseudo", "fill:none,stroke-dasharray:4 3".to_owned()));
    }
    let mark = node.mark?;
    let name = match mark {
        Mark::Flicker => "flicker",
        Mark::Never => "unreachable",
        Mark::Taken => "visited",
        Mark::Outside => "outside",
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
        if c.is_ascii_alphanumeric() {
            out.push(c);
            continue;
        }
        let (before, after) = (&line[..place], &line[place + c.len_utf8()..]);
        let is_plain = match c {
            // `direction LR` is a command wherever it stands.
            _ if c.is_whitespace() => {
                c == ' ' && !before.is_empty() && !after.is_empty() && !ends_in_direction(before)
            }
            '_' | '-' | '.' => {
                before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
            }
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
