//! The diagram on the page, as SVG that the style sheet colours and the script lights.

use std::fmt::Write;

use textwrap::core::display_width;

use crate::diagram::escape_markup;
use crate::diagram::graph::{Diagram, Edge, Node, Role};
use crate::diagram::layout::{self, Link, Point, Rectangle, Route, Size};

/// The font sizes of page.css. A monospaced font makes the width of a text known here.
const TITLE_SIZE: f64 = 14.0;
const SMALL_SIZE: f64 = 12.0;
const CHARACTER_WIDTH: f64 = 0.61;
const LINE_HEIGHT: f64 = 1.25;
const RING_GAP: f64 = 4.0;

/// None if it is too large to lay out.
pub fn svg(diagram: &Diagram) -> Option<String> {
    let boxes: Vec<Size> = diagram.nodes.iter().map(node_size).collect();
    let link = |edge: &Edge| {
        let text = text_size(edge.label.iter().map(|line| &line.text), SMALL_SIZE);
        let label = Size { width: text.width + 6.0, height: text.height + 4.0 };
        Link { from: edge.from, to: edge.to, label }
    };
    let links: Vec<Link> = diagram.edges.iter().map(link).collect();
    let layout = layout::arrange(&boxes, &links, diagram.initial)?;

    let Size { width, height } = layout.size;
    let mut out = format!(
        r#"<svg role="img" aria-label="State diagram" width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}">"#
    );
    for (edge, route) in diagram.edges.iter().zip(&layout.routes) {
        write_edge(&mut out, edge, &diagram.nodes[edge.from], route);
    }
    for (place, (node, rectangle)) in diagram.nodes.iter().zip(&layout.boxes).enumerate() {
        write_node(&mut out, node, rectangle, place == diagram.initial);
    }
    Some(out + "</svg>")
}

fn text_size<'a>(lines: impl ExactSizeIterator<Item = &'a String>, font_size: f64) -> Size {
    let height = lines.len() as f64 * font_size * LINE_HEIGHT;
    let columns = lines.map(|line| display_width(line)).max().unwrap_or(0);
    Size { width: columns as f64 * font_size * CHARACTER_WIDTH, height }
}

fn content_size(node: &Node) -> Size {
    let title = text_size(node.title.iter(), TITLE_SIZE);
    let notes = text_size(node.notes.iter(), SMALL_SIZE);
    Size { width: title.width.max(notes.width), height: title.height + notes.height }
}

fn node_size(node: &Node) -> Size {
    let content = content_size(node);
    Size { width: (content.width + 28.0).max(64.0), height: content.height + 20.0 }
}

fn write_node(out: &mut String, node: &Node, rectangle: &Rectangle, is_initial: bool) {
    let Rectangle { center, size } = *rectangle;
    let class = if node.is_final { "node final" } else { "node" };
    _ = match node.role {
        Role::State(id) => write!(out, r#"<g class="{class}" data-state="{}">"#, id.index()),
        Role::Any | Role::Previous => write!(out, r#"<g class="node pseudo">"#),
    };
    write_tooltip(out, node.doc.as_deref());
    for inset in [0.0].into_iter().chain(is_initial.then_some(RING_GAP)) {
        let (width, height) = (size.width - 2.0 * inset, size.height - 2.0 * inset);
        let (x, y, radius) = (center.x - width / 2.0, center.y - height / 2.0, 10.0 - inset);
        _ = write!(
            out,
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="{radius}"/>"#
        );
    }
    let mut top = Point { y: center.y - content_size(node).height / 2.0, ..center };
    for line in &node.title {
        write_line(out, line, r#" class="name""#, &mut top, TITLE_SIZE);
    }
    for line in &node.notes {
        write_line(out, line, "", &mut top, SMALL_SIZE);
    }
    out.push_str("</g>\n");
}

fn write_edge(out: &mut String, edge: &Edge, source: &Node, route: &Route) {
    let from = source.role.state().map_or("any".to_owned(), |id| id.index().to_string());
    let transitions: Vec<_> = edge.transitions.iter().map(|id| id.index().to_string()).collect();
    _ = write!(
        out,
        r#"<g class="edge {}" data-from="{from}" data-transitions="{}">"#,
        edge.stroke.keyword().unwrap_or("move"),
        transitions.join(" ")
    );
    write_tooltip(out, edge.doc.as_deref());
    let spell = |point: &Point| format!("{:.1},{:.1}", point.x, point.y);
    _ = write!(out, r#"<path class="line" d="M{}"#, spell(&route.start));
    for [first, second, end] in &route.curves {
        _ = write!(out, "C{} {} {}", spell(first), spell(second), spell(end));
    }
    out.push_str(r#""/>"#);
    if let Some([_, control, end]) = route.curves.last() {
        let angle = (end.y - control.y).atan2(end.x - control.x).to_degrees();
        _ = write!(
            out,
            r#"<path class="head" d="M0,0L-8,-3.5V3.5Z" transform="translate({}) rotate({angle:.0})"/>"#,
            spell(end)
        );
    }
    let Rectangle { center, size } = route.label;
    let mut top = Point { y: center.y - size.height / 2.0, ..center };
    for line in &edge.label {
        let owner = line.transition.map(|id| format!(r#" data-transition="{}""#, id.index()));
        write_line(out, &line.text, &owner.unwrap_or_default(), &mut top, SMALL_SIZE);
    }
    out.push_str("</g>\n");
}

/// Writes a line below `top`, and moves `top` past it.
fn write_line(out: &mut String, text: &str, attributes: &str, top: &mut Point, font_size: f64) {
    let (x, baseline, text) = (top.x, top.y + 0.95 * font_size, escape_markup(text));
    _ = write!(out, r#"<text x="{x:.1}" y="{baseline:.1}"{attributes}>{text}</text>"#);
    top.y += font_size * LINE_HEIGHT;
}

fn write_tooltip(out: &mut String, doc: Option<&str>) {
    if let Some(doc) = doc {
        _ = write!(out, "<title>{}</title>", escape_markup(doc));
    }
}
