//! How nodes, boxes and edges look in DOT, and how text is written there.

use crate::diagram::escape_markup;
use crate::diagram::graph::{Connector, Mark, Node, Role, Stroke, lines_of};

/// Its own white ground keeps the picture legible on a page of any colour.
pub const STYLE: &str = r##"  bgcolor="white"; pad=0.2; nodesep=0.28; ranksep=0.4;
  node [shape=box, style="rounded,filled", margin="0.16,0.07", height=0.42, color="#475569", fillcolor="#f1f5f9", fontcolor="#0f172a", fontname="Helvetica", fontsize=13];
  edge [arrowsize=0.75, color="#64748b", fontcolor="#334155", fontname="Helvetica", fontsize=11];
"##;
const BOX_STYLE: &str = r##"labeljust=l, labelloc=t, margin=12, fontname="Helvetica-Bold", fontsize=13, fontcolor="#0f172a""##;
const STACK_COLOR: &str = "#7e22ce";
const NOTE_COLOR: &str = "#475569";
const FEEDER_COLOR: &str = "#94a3b8";
pub const UNSEEN_POINT: &str = "shape=point, style=invis, width=0, height=0";
/// Some versions of Graphviz refuse a quoted string of more than 16 kB.
const STRING_BYTES: usize = 8_000;

/// A list of attributes, written straight to the file's text.
pub struct Attributes<'a> {
    out: &'a mut String,
    is_empty: bool,
}

impl Attributes<'_> {
    /// Ends a statement with the attributes that `fill` gives.
    pub fn write(out: &mut String, fill: impl FnOnce(&mut Attributes)) {
        out.push_str(" [");
        fill(&mut Attributes { out, is_empty: true });
        out.push_str("];\n");
    }

    /// For attributes that are already spelled out.
    pub fn extend(&mut self, text: Option<&str>) {
        let Some(text) = text else { return };
        if !std::mem::take(&mut self.is_empty) {
            self.out.push_str(", ");
        }
        self.out.push_str(text);
    }

    pub fn set(&mut self, key: &str, value: &str) {
        self.extend(Some(key));
        self.out.extend(["=", value]);
    }

    pub fn of_node(&mut self, node: &Node, has_ring: bool) {
        let look = match node.role {
            Role::State(_) | Role::Group => None,
            Role::Start => Some(r##"shape=point, width=0.13, height=0.13, fillcolor="#475569""##),
            Role::Junction => Some(
                r##"shape=diamond, style=filled, width=0.16, height=0.16, fillcolor="#475569""##,
            ),
            Role::History => {
                Some("shape=circle, fixedsize=true, width=0.3, height=0.3, fontsize=11")
            }
            Role::Any if !node.internals.is_empty() => Some(r#"style="rounded,dashed""#),
            Role::Any | Role::Previous | Role::Entry | Role::Exit => {
                Some(r#"shape=ellipse, style=dashed, margin="0.04,0.04""#)
            }
        };
        self.set("label", &node_label(node));
        self.extend(look);
        self.extend(has_ring.then_some("peripheries=2"));
        self.extend(node.is_final.then_some("penwidth=2.5"));
        if let Some((line, fill)) = node.mark.map(Mark::colors) {
            self.set("color", &quoted(line));
            self.set("fillcolor", &quoted(fill));
        }
        if let Some(doc) = &node.doc {
            self.set("tooltip", &tooltip(doc));
        }
    }

    /// Graphviz keeps edges off nodes, but not off the label of a box. So all but a box's name is a node.
    pub fn of_box_text(&mut self, node: &Node) {
        self.set("label", &node_label(node));
        self.extend(Some(r#"shape=plain, style="""#));
    }

    /// A box inherits from the one around it, so each says everything.
    pub fn of_box(&mut self, node: &Node, is_region: bool) {
        self.set("label", &quoted(&node.title.join("\n")));
        self.extend(Some(BOX_STYLE));
        self.set("style", if is_region { r#""rounded,dashed""# } else { "rounded" });
        self.set("color", &quoted(node.mark.map_or(NOTE_COLOR, |mark| mark.colors().0)));
        self.set("penwidth", if node.is_final { "2.5" } else { "1.2" });
        self.set("tooltip", &tooltip(node.doc.as_deref().unwrap_or(" ")));
    }

    pub fn of_edge(&mut self, edge: &Connector, is_reversed: bool) {
        let mut label = String::with_capacity(64);
        for line in lines_of(&edge.captions) {
            // Graphviz leaves no room between an arrow and its label.
            label.extend([if label.is_empty() { " " } else { "\n " }, line, " "]);
        }
        if !label.is_empty() {
            self.set("label", &quoted(&label));
        }
        let (style, tip, color) = match edge.stroke {
            Stroke::Move => (None, None, None),
            Stroke::Push => (Some("dashed"), None, Some(STACK_COLOR)),
            Stroke::Pop => (Some("dashed"), Some("empty"), Some(STACK_COLOR)),
            Stroke::Reset => (None, Some("normalnormal"), Some(STACK_COLOR)),
            Stroke::Travel => (Some("dotted"), None, None),
            Stroke::Feeder => (None, Some("none"), Some(FEEDER_COLOR)),
        };
        if let Some(style) = style {
            self.set("style", style);
        }
        self.extend(is_reversed.then_some("dir=back"));
        if let Some(tip) = tip {
            self.set(if is_reversed { "arrowtail" } else { "arrowhead" }, tip);
        }
        if let Some(color) = edge.mark.map(|mark| mark.colors().0).or(color).map(quoted) {
            self.set("color", &color);
            self.set("fontcolor", &color);
        }
        self.extend(matches!(edge.mark, Some(Mark::Flicker | Mark::Taken)).then_some("penwidth=2"));
        if let Some(doc) = edge.doc.as_deref().map(tooltip) {
            self.set("tooltip", &doc);
            self.set("labeltooltip", &doc);
        }
    }
}

/// Only an HTML-like label can have text of two sizes.
fn node_label(node: &Node) -> String {
    if node.notes.is_empty() && node.internals.is_empty() {
        return quoted(&node.title.join("\n"));
    }
    let lines = |lines: &[String]| {
        let escape = |line: &String| escape_markup(line).replace('\\', "\\\\");
        lines.iter().map(escape).collect::<Vec<_>>().join("<br/>")
    };
    let row = |alignment: &str, text: String| format!("<tr><td{alignment}>{text}</td></tr>");
    let small = |text: &[String], mark: Option<Mark>| {
        let color = mark.map_or(NOTE_COLOR, |mark| mark.colors().0);
        format!(r#"<font face="Helvetica" point-size="10" color="{color}">{}</font>"#, lines(text))
    };
    let left = r#" align="left" balign="left""#;
    let alignment = if node.is_box() { left } else { "" };
    let mut rows = if node.is_box() { String::new() } else { row(alignment, lines(&node.title)) };
    if !node.notes.is_empty() {
        rows += &row(alignment, small(&node.notes, node.mark));
    }
    if !node.internals.is_empty() && !rows.is_empty() {
        rows += "<hr/>";
    }
    for caption in node.internals.iter().filter(|caption| !caption.lines.is_empty()) {
        rows += &row(left, small(&caption.lines, caption.mark));
    }
    format!(r#"<<table border="0" cellspacing="0" cellpadding="1">{rows}</table>>"#)
}

/// Graphviz reads the backslashes of a tooltip twice.
pub fn tooltip(doc: &str) -> String {
    quoted(&doc.replace('\\', "\\\\"))
}

pub fn quoted(text: &str) -> String {
    let is_special = |byte: u8| matches!(byte, b'\\' | b'"' | b'\n' | b'&');
    if text.len() < STRING_BYTES && !text.bytes().any(is_special) {
        return ["\"", text, "\""].concat();
    }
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
