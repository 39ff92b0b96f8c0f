//! A diagram in the DOT language of Graphviz.

mod flow;

use std::borrow::Cow;
use std::fmt::Write;

use self::flow::{Anchor, Flow, Side};
use super::graph::{Diagram, Direction, Edge, Mark, Node, NodeId, Role, Stroke, lines_of, visible};
use crate::model::Machine;

/// Its own white ground keeps the picture legible on a page of any colour.
const STYLE: &str = r##"  bgcolor="white"; pad=0.2; nodesep=0.28; ranksep=0.4;
  node [shape=box, style="rounded,filled", margin="0.16,0.07", height=0.42, color="#475569", fillcolor="#f1f5f9", fontcolor="#0f172a", fontname="Helvetica", fontsize=13];
  edge [arrowsize=0.75, color="#64748b", fontcolor="#334155", fontname="Helvetica", fontsize=11];
"##;
const STACK_COLOR: &str = "#7e22ce";
const NOTE_COLOR: &str = "#475569";
const FEEDER_COLOR: &str = "#94a3b8";
const UNSEEN_POINT: &str = "shape=point, style=invis, width=0, height=0";
/// Some versions of Graphviz refuse a quoted string of more than 16 kB.
const STRING_BYTES: usize = 8_000;

pub fn write(diagram: &Diagram, machine: &Machine, direction: Direction) -> String {
    let ids = diagram.node_ids().map(|node| id(diagram, node, machine)).collect();
    let mut writer =
        Writer { diagram, direction, ids, flow: Flow::new(diagram), out: String::new() };
    let out = &mut writer.out;
    _ = write!(out, "digraph {} {{\n  rankdir={};\n", quoted(&diagram.name), direction.keyword());
    out.push_str(STYLE);
    if diagram.nodes.iter().any(Node::is_box) {
        out.push_str("  compound=true; nodesep=0.4;\n");
    }
    if let Some(doc) = &diagram.doc {
        _ = writeln!(out, "  tooltip={};", tooltip(doc));
    }
    out.push('\n');
    writer.nodes(&diagram.top_level(), 1);
    writer.out.push('\n');
    writer.edges();
    writer.out + "}\n"
}

struct Writer<'a> {
    diagram: &'a Diagram,
    direction: Direction,
    /// By node.
    ids: Vec<String>,
    flow: Flow,
    out: String,
}

impl Writer<'_> {
    fn nodes(&mut self, nodes: &[NodeId], depth: usize) {
        // Graphviz ranks a cycle from its first node, which should be where the machine starts.
        let (first, rest): (Vec<_>, Vec<_>) =
            nodes.iter().partition(|&&it| self.diagram.is_start(it));
        let indent = "  ".repeat(depth);
        for id in first.into_iter().chain(rest) {
            let (node, name) = (&self.diagram[id], &self.ids[NodeId::index(id)]);
            if node.is_box() {
                let attributes = box_attributes(node, self.diagram.is_region(id)).join("; ");
                _ = writeln!(self.out, "{indent}subgraph {name} {{\n{indent}  {attributes};");
                self.ports(id, &indent);
                self.nodes(&node.children, depth + 1);
                _ = writeln!(self.out, "{indent}}}");
            } else {
                let attributes = node_attributes(node, self.diagram.has_ring(id)).join(", ");
                _ = writeln!(self.out, "{indent}{name} [{attributes}];");
            }
        }
    }

    fn ports(&mut self, node: NodeId, indent: &str) {
        for (side, rank) in [(Side::Front, "min"), (Side::Back, "max")] {
            let ports = self.flow.ports(node, side).map(|port| name_of(port, &self.ids));
            let names = ports.collect::<Vec<_>>().join(" ");
            if !names.is_empty() {
                _ = writeln!(self.out, "{indent}  {{rank={rank}; node [{UNSEEN_POINT}]; {names}}}");
            }
        }
    }

    fn edges(&mut self) {
        let diagram = self.diagram;
        let mut loops = vec![0; diagram.nodes.len()];
        for (edge, course) in diagram.edges.iter().zip(&self.flow.courses) {
            let mut attributes = edge_attributes(edge, course.is_reversed);
            if edge.from == edge.to {
                loops[edge.from.index()] += 1;
                attributes.extend(loop_side(loops[edge.from.index()], self.direction));
            }
            for (key, end) in [("ltail", course.tail), ("lhead", course.head)] {
                if let Anchor::Port(node, ..) = end {
                    attributes.push(format!("{key}={}", self.ids[node.index()]));
                }
            }
            let (tail, head) = (name_of(course.tail, &self.ids), name_of(course.head, &self.ids));
            _ = writeln!(self.out, "  {tail} -> {head} [{}];", attributes.join(", "));
        }
        for &(tail, head) in &self.flow.spacers {
            let (tail, head) = (name_of(tail, &self.ids), name_of(head, &self.ids));
            _ = writeln!(self.out, "  {tail} -> {head} [style=invis];");
        }
    }
}

fn name_of(anchor: Anchor, ids: &[String]) -> Cow<'_, str> {
    match anchor {
        Anchor::Node(node) => Cow::from(&ids[node.index()]),
        Anchor::Port(node, side, number) => {
            let side = if side == Side::Front { "front" } else { "back" };
            format!(r#""\{side} {}.{number}""#, node.index()).into()
        }
    }
}

/// A state goes by its name, so that adding one changes no other line.
fn id(diagram: &Diagram, id: NodeId, machine: &Machine) -> String {
    let node = &diagram[id];
    let prefix = if node.is_box() { "cluster " } else { "" };
    let word = match node.role {
        Role::State(state) => {
            // Backslashes are doubled first, or a line break and a typed `\n` would be one node.
            let name = machine[state].name.replace('\\', "\\\\");
            return quoted(&format!("{prefix}{}", visible(&name)));
        }
        // No state is called `*`, and no state's id has a lone backslash.
        Role::Any if node.parent.is_none() => return r#""*""#.to_owned(),
        Role::Previous => return r#""\previous""#.to_owned(),
        Role::Any => "any",
        Role::Group => "group",
        Role::Entry => "entry",
        Role::Exit => "exit",
        Role::Start | Role::History => "start",
        Role::Junction => "junction",
    };
    format!(r#""{prefix}\{word} {}""#, id.index())
}

fn node_attributes(node: &Node, has_ring: bool) -> Vec<String> {
    let look = match node.role {
        Role::State(_) | Role::Group => None,
        Role::Start => Some(r##"shape=point, width=0.13, height=0.13, fillcolor="#475569""##),
        Role::Junction => {
            Some(r##"shape=diamond, style=filled, width=0.16, height=0.16, fillcolor="#475569""##)
        }
        Role::History => Some("shape=circle, fixedsize=true, width=0.3, height=0.3, fontsize=11"),
        Role::Any if !node.internals.is_empty() => Some(r#"style="rounded,dashed""#),
        Role::Any | Role::Previous | Role::Entry | Role::Exit => {
            Some(r#"shape=ellipse, style=dashed, margin="0.04,0.04""#)
        }
    };
    let mut attributes = vec![format!("label={}", node_label(node))];
    attributes.extend(look.map(str::to_owned));
    if has_ring {
        attributes.push("peripheries=2".to_owned());
    }
    if node.is_final {
        attributes.push("penwidth=2.5".to_owned());
    }
    if let Some(mark) = node.mark {
        let (line, fill) = mark.colors();
        attributes.push(format!(r#"color="{line}", fillcolor="{fill}""#));
    }
    attributes.extend(node.doc.as_deref().map(|doc| format!("tooltip={}", tooltip(doc))));
    attributes
}

/// A box inherits from the one around it, so each says everything.
fn box_attributes(node: &Node, is_region: bool) -> Vec<String> {
    let color = node.mark.map_or(NOTE_COLOR, |mark| mark.colors().0);
    vec![
        format!("label={}", node_label(node)),
        r##"labeljust=l; labelloc=t; fontname="Helvetica-Bold"; fontsize=13; fontcolor="#0f172a""##
            .to_owned(),
        format!(r#"style="rounded{}""#, if is_region { ",dashed" } else { "" }),
        format!(r#"color="{color}"; penwidth={}"#, if node.is_final { 2.5 } else { 1.2 }),
        format!("margin=12; tooltip={}", tooltip(node.doc.as_deref().unwrap_or(" "))),
    ]
}

/// Only an HTML-like label can have text of two sizes.
fn node_label(node: &Node) -> String {
    if node.notes.is_empty() && node.internals.is_empty() {
        return quoted(&node.title.join("\n"));
    }
    let lines = |lines: &[String]| {
        let escape = |line: &String| super::escape_markup(line).replace('\\', "\\\\");
        lines.iter().map(escape).collect::<Vec<_>>().join("<br/>")
    };
    let row = |alignment: &str, text: String| format!("<tr><td{alignment}>{text}</td></tr>");
    let small = |text: &[String], mark: Option<Mark>| {
        let color = mark.map_or(NOTE_COLOR, |mark| mark.colors().0);
        format!(r#"<font face="Helvetica" point-size="10" color="{color}">{}</font>"#, lines(text))
    };
    let left = r#" align="left" balign="left""#;
    let alignment = if node.is_box() { left } else { "" };
    let mut rows = row(alignment, lines(&node.title));
    if !node.notes.is_empty() {
        rows += &row(alignment, small(&node.notes, node.mark));
    }
    if !node.internals.is_empty() {
        rows += "<hr/>";
    }
    for caption in node.internals.iter().filter(|caption| !caption.lines.is_empty()) {
        rows += &row(left, small(&caption.lines, caption.mark));
    }
    format!(r#"<<table border="0" cellspacing="0" cellpadding="1">{rows}</table>>"#)
}

fn edge_attributes(edge: &Edge, is_reversed: bool) -> Vec<String> {
    // Graphviz leaves no room between an arrow and its label.
    let lines: Vec<String> = lines_of(&edge.captions).map(|line| format!(" {line} ")).collect();
    let mut attributes = Vec::new();
    if !lines.is_empty() {
        attributes.push(format!("label={}", quoted(&lines.join("\n"))));
    }
    let (style, tip, color) = match edge.stroke {
        Stroke::Move => (None, None, None),
        Stroke::Push => (Some("dashed"), None, Some(STACK_COLOR)),
        Stroke::Pop => (Some("dashed"), Some("empty"), Some(STACK_COLOR)),
        Stroke::Reset => (None, Some("normalnormal"), Some(STACK_COLOR)),
        Stroke::Travel => (Some("dotted"), None, None),
        Stroke::Feeder => (None, Some("none"), Some(FEEDER_COLOR)),
    };
    attributes.extend(style.map(|style| format!("style={style}")));
    if is_reversed {
        attributes.push("dir=back".to_owned());
    }
    let end = if is_reversed { "arrowtail" } else { "arrowhead" };
    attributes.extend(tip.map(|tip| format!("{end}={tip}")));
    let color = edge.mark.map(|mark| mark.colors().0).or(color);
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
