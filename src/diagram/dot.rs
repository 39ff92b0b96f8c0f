//! A diagram in the DOT language of Graphviz.

use std::fmt::Write;

use super::graph::{Diagram, Direction, Edge, Mark, Node, Role, Stroke, visible};
use crate::model::Machine;

/// Its own white ground keeps the picture legible on a page of any colour.
const STYLE: &str = r##"  bgcolor="white"; pad=0.2; nodesep=0.28; ranksep=0.4;
  node [shape=box, style="rounded,filled", margin="0.16,0.07", height=0.42, color="#475569", fillcolor="#f1f5f9", fontcolor="#0f172a", fontname="Helvetica", fontsize=13];
  edge [arrowsize=0.75, color="#64748b", fontcolor="#334155", fontname="Helvetica", fontsize=11];
"##;
const STACK_COLOR: &str = "#7e22ce";
/// Some versions of Graphviz refuse a quoted string of more than 16 kB.
const STRING_BYTES: usize = 8_000;

pub fn write(diagram: &Diagram, machine: &Machine, direction: Direction) -> String {
    let ids: Vec<String> = diagram.nodes.iter().map(|node| id(node.role, machine)).collect();
    let mut out = format!("digraph {} {{\n", quoted(&diagram.name));
    _ = write!(out, "  rankdir={};\n{STYLE}", direction.keyword());
    if let Some(doc) = &diagram.doc {
        _ = writeln!(out, "  tooltip={};", tooltip(doc));
    }
    out.push('\n');
    // Graphviz ranks a cycle from its first node, which should be where the machine starts.
    let others = (0..diagram.nodes.len()).filter(|&place| place != diagram.initial);
    for place in [diagram.initial].into_iter().chain(others) {
        let attributes = node_attributes(&diagram.nodes[place], place == diagram.initial);
        _ = writeln!(out, "  {} [{}];", ids[place], attributes.join(", "));
    }
    out.push('\n');
    let mut loops = vec![0; diagram.nodes.len()];
    for edge in &diagram.edges {
        let mut attributes = edge_attributes(edge);
        if edge.from == edge.to {
            loops[edge.from] += 1;
            attributes.extend(loop_side(loops[edge.from], direction));
        }
        let attributes = attributes.join(", ");
        _ = writeln!(out, "  {} -> {} [{attributes}];", ids[edge.from], ids[edge.to]);
    }
    out + "}\n"
}

/// A state goes by its name, so that adding one changes no other line.
fn id(role: Role, machine: &Machine) -> String {
    match role {
        // Backslashes are doubled first, or a line break and a typed `\n` would be one node.
        Role::State(id) => quoted(&visible(&machine[id].name.replace('\\', "\\\\"))),
        // No state is called `*`, and no other id has a lone backslash.
        Role::Any => r#""*""#.to_owned(),
        Role::Previous => r#""\previous""#.to_owned(),
    }
}

fn node_attributes(node: &Node, is_initial: bool) -> Vec<String> {
    let mut attributes = vec![format!("label={}", node_label(node))];
    if is_initial {
        attributes.push("peripheries=2".to_owned());
    }
    if node.is_final {
        attributes.push("penwidth=2.5".to_owned());
    }
    if node.role.state().is_none() {
        attributes.push(r#"shape=ellipse, style=dashed, margin="0.04,0.04""#.to_owned());
    }
    if let Some(mark) = node.mark {
        let (line, fill) = mark.colors();
        attributes.push(format!(r#"color="{line}", fillcolor="{fill}""#));
    }
    attributes.extend(node.doc.as_deref().map(|doc| format!("tooltip={}", tooltip(doc))));
    attributes
}

/// Only an HTML-like label can have text of two sizes.
fn node_label(node: &Node) -> String {
    if node.notes.is_empty() {
        return quoted(&node.title.join("\n"));
    }
    let lines = |lines: &[String]| {
        let escape = |line: &String| super::escape_markup(line).replace('\\', "\\\\");
        lines.iter().map(escape).collect::<Vec<_>>().join("<br/>")
    };
    let color = node.mark.map_or("#475569", |mark| mark.colors().0);
    format!(
        r#"<<table border="0" cellspacing="0" cellpadding="1"><tr><td>{}</td></tr><tr><td><font point-size="10" color="{color}">{}</font></td></tr></table>>"#,
        lines(&node.title),
        lines(&node.notes),
    )
}

fn edge_attributes(edge: &Edge) -> Vec<String> {
    // Graphviz leaves no room between an arrow and its label.
    let lines: Vec<String> = edge.label.iter().map(|line| format!(" {} ", line.text)).collect();
    let mut attributes = vec![format!("label={}", quoted(&lines.join("\n")))];
    let shape = match edge.stroke {
        Stroke::Move => None,
        Stroke::Push => Some("style=dashed"),
        Stroke::Pop => Some("style=dashed, arrowhead=empty"),
        Stroke::Reset => Some("arrowhead=normalnormal"),
        Stroke::Internal => Some("style=dotted, arrowhead=none"),
        Stroke::Travel => Some("style=dotted"),
    };
    attributes.extend(shape.map(str::to_owned));
    let uses_stack = matches!(edge.stroke, Stroke::Push | Stroke::Pop | Stroke::Reset);
    let color = edge.mark.map(|mark| mark.colors().0).or(uses_stack.then_some(STACK_COLOR));
    attributes.extend(color.map(|color| format!(r#"color="{color}", fontcolor="{color}""#)));
    if matches!(edge.mark, Some(Mark::Flicker | Mark::Taken)) {
        attributes.push("penwidth=2".to_owned());
    }
    if let Some(doc) = edge.doc.as_deref().map(tooltip) {
        attributes.push(format!("tooltip={doc}, labeltooltip={doc}"));
    }
    attributes
}

/// Graphviz nests the loops of a node, each through the label of the last. So every second one
/// goes on the other side.
fn loop_side(number: usize, direction: Direction) -> Option<String> {
    let side = if matches!(direction, Direction::Left | Direction::Right) { 's' } else { 'w' };
    number.is_multiple_of(2).then(|| format!("tailport={side}, headport={side}"))
}

/// Graphviz reads the backslashes of a tooltip twice.
fn tooltip(doc: &str) -> String {
    quoted(&doc.replace('\\', "\\\\"))
}

fn quoted(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    out.push('"');
    let mut piece_start = 0;
    for c in text.chars() {
        if out.len() - piece_start > STRING_BYTES {
            out.push_str("\" + \"");
            piece_start = out.len();
        }
        match c {
            '\\' => out.push_str("\\\\"),
            '"' => out.push_str("\\\""),
            '\n' => out.push_str("\\n"),
            '&' => out.push_str("&amp;"),
            c => out.push(c),
        }
    }
    out + "\""
}
