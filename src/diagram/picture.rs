//! The diagram on a page, as SVG that the style sheet colours and the script lights.

use std::fmt::Write;

use textwrap::core::display_width;

use crate::diagram::arrangement::Drawn;

use crate::diagram::escape_markup;
use crate::diagram::graph::{
    Arrow, Caption, Connector, Diagram, Node, NodeId, Role, Stroke, lines_of,
};
pub use crate::diagram::layout::Point;
use crate::diagram::layout::{self, Layout, Link, Rectangle, Route, Shape, Size};
use crate::model::Machine;

/// The font sizes of picture.css. A monospaced font makes the width of a text known here.
const TITLE_SIZE: f64 = 14.0;
const SMALL_SIZE: f64 = 12.0;
const CHARACTER_WIDTH: f64 = 0.61;
const LINE_HEIGHT: f64 = 1.25;
const RING_GAP: f64 = 4.0;
/// Between the border of a state and its text.
const PADDING: Size = Size { width: 14.0, height: 10.0 };
/// Around the rule above internal transitions.
const RULE_GAP: f64 = 4.0;

/// A diagram, laid out.
pub struct Picture<'d> {
    diagram: &'d Diagram,
    /// By node, and by edge.
    boxes: Vec<Rectangle>,
    routes: Vec<Route>,
}

impl<'d> Picture<'d> {
    /// With the machine's `layout`, if it has one. None if it has none, and is too large for layers.
    pub fn of(diagram: &'d Diagram, machine: &Machine) -> Option<Self> {
        if !machine.layout.is_empty() {
            return Some(Self::after(&mut Drawn::default(), diagram, machine));
        }
        let (shapes, links) = shapes_and_links(diagram);
        let Layout { boxes, routes, .. } = layout::arrange(&shapes, &links)?;
        Some(Self { diagram, boxes, routes })
    }

    /// As near to what was `drawn` as it can be, which it then replaces.
    pub fn after(drawn: &mut Drawn, diagram: &'d Diagram, machine: &Machine) -> Self {
        let (shapes, links) = shapes_and_links(diagram);
        let Layout { boxes, routes, .. } = drawn.arrange((diagram, machine), (&shapes, &links));
        Self { diagram, boxes, routes }
    }

    pub fn boxes(&self) -> &[Rectangle] {
        &self.boxes
    }

    /// All that is drawn, with a margin.
    pub fn area(&self) -> Rectangle {
        let bends = self.routes.iter().flat_map(|it| it.curves.iter().flatten());
        let bends = bends.map(|&center| Rectangle { center, size: Size::default() });
        Rectangle::around(
            self.boxes.iter().copied().chain(self.routes.iter().map(|it| it.label)).chain(bends),
        )
        .grown(PADDING.width)
    }

    /// Without the element around them.
    pub fn elements(&self) -> String {
        let mut out = String::new();
        for (id, rectangle) in self.diagram.node_ids().zip(&self.boxes) {
            write_node(&mut out, self.diagram, id, rectangle);
        }
        for (edge, route) in self.diagram.edges.iter().zip(&self.routes) {
            write_edge(&mut out, edge, route);
        }
        out
    }

    pub fn svg(&self) -> String {
        let (Point { x, y }, Size { width, height }) = (self.area().corner(), self.area().size);
        format!(
            r#"<svg role="img" aria-label="State diagram" width="{width:.0}" height="{height:.0}" viewBox="{x:.0} {y:.0} {width:.0} {height:.0}">{}</svg>"#,
            self.elements()
        )
    }
}

pub fn arrow_key((id, source): Arrow) -> String {
    match source {
        Some(state) => format!("{}-{}", id.index(), state.index()),
        None => id.index().to_string(),
    }
}

fn shapes_and_links(diagram: &Diagram) -> (Vec<Shape>, Vec<Link>) {
    let shape = |id: NodeId| Shape {
        size: node_size(&diagram[id]),
        parent: diagram[id].parent.map(NodeId::index),
        is_first: diagram.is_start(id),
    };
    let link = |edge: &Connector| {
        let text = text_size(lines_of(&edge.captions), SMALL_SIZE);
        let middle = |end: NodeId| radius(diagram[end].role).map(|_| 0.0);
        Link {
            label: Size { width: text.width + 6.0, height: text.height + 4.0 },
            from_port: middle(edge.from),
            to_port: middle(edge.to),
            ..Link::new(edge.from.index(), edge.to.index())
        }
    };
    (diagram.node_ids().map(shape).collect(), diagram.edges.iter().map(link).collect())
}

fn text_size<'a>(lines: impl Iterator<Item = &'a String> + Clone, font_size: f64) -> Size {
    let height = lines.clone().count() as f64 * font_size * LINE_HEIGHT;
    let columns = lines.map(|line| display_width(line)).max().unwrap_or(0);
    Size { width: columns as f64 * font_size * CHARACTER_WIDTH, height }
}

fn content_size(node: &Node) -> Size {
    let title = text_size(node.title.iter(), TITLE_SIZE);
    let small = text_size(node.notes.iter().chain(lines_of(&node.internals)), SMALL_SIZE);
    let rule = if node.internals.is_empty() { 0.0 } else { 2.0 * RULE_GAP };
    Size { width: title.width.max(small.width), height: title.height + rule + small.height }
}

/// For the nodes that are round, whose arrows all meet in the middle.
fn radius(role: Role) -> Option<f64> {
    match role {
        Role::Start | Role::Junction => Some(6.0),
        Role::History => Some(12.0),
        _ => None,
    }
}

fn node_size(node: &Node) -> Size {
    if let Some(radius) = radius(node.role) {
        return Size { width: 2.0 * radius, height: 2.0 * radius };
    }
    let content = content_size(node);
    let margins = if node.is_box() { 1.0 } else { 2.0 };
    let width = (content.width + 2.0 * PADDING.width).max(64.0);
    Size { width, height: content.height + margins * PADDING.height }
}

fn write_node(out: &mut String, diagram: &Diagram, id: NodeId, rectangle: &Rectangle) {
    let node = &diagram[id];
    let kind = match node.role {
        Role::State(_) | Role::Group if node.is_box() => "box",
        Role::State(_) | Role::Group => "node",
        Role::Start | Role::Junction => "dot",
        Role::History => "history",
        Role::Any | Role::Previous | Role::Entry | Role::Exit => "node pseudo",
    };
    let region = if diagram.is_region(id) { " region" } else { "" };
    _ = write!(out, r#"<g class="{kind}{region}{}""#, if node.is_final { " final" } else { "" });
    if let Some(state) = node.role.state() {
        _ = write!(out, r#" data-state="{}""#, state.index());
    }
    out.push('>');
    write_tooltip(out, node.doc.as_deref());
    let Rectangle { center, size } = *rectangle;
    if node.role == Role::Junction {
        let Point { x, y } = center;
        _ = write!(out, r#"<path d="M{x:.1},{y:.1}m-7,0l7,-7l7,7l-7,7z"/>"#);
    } else {
        for inset in [0.0].into_iter().chain(diagram.has_ring(id).then_some(RING_GAP)) {
            let (width, height) = (size.width - 2.0 * inset, size.height - 2.0 * inset);
            let (x, y) = (center.x - width / 2.0, center.y - height / 2.0);
            let radius = radius(node.role).unwrap_or(10.0 - inset);
            _ = write!(
                out,
                r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="{radius}"/>"#
            );
        }
    }
    write_text(out, node, rectangle);
    out.push_str("</g>\n");
}

/// A box has its text in its top left corner, and any other node in its middle.
fn write_text(out: &mut String, node: &Node, &Rectangle { center, size }: &Rectangle) {
    let content = content_size(node);
    let width = if node.is_box() { size.width - 2.0 * PADDING.width } else { content.width };
    let left = center.x - width / 2.0;
    let mut top = match node.is_box() {
        true => Point { x: left, y: center.y - size.height / 2.0 + PADDING.height },
        false => Point { y: center.y - content.height / 2.0, ..center },
    };
    for line in &node.title {
        write_line(out, line, r#" class="name""#, &mut top, TITLE_SIZE);
    }
    for line in &node.notes {
        write_line(out, line, "", &mut top, SMALL_SIZE);
    }
    if !node.internals.is_empty() {
        let (y, length) = (top.y + RULE_GAP, content.width);
        _ = write!(out, r#"<path class="rule" d="M{left:.1},{y:.1}h{length:.1}"/>"#);
        write_captions(out, &node.internals, Point { x: left, y: y + RULE_GAP });
    }
}

fn write_captions(out: &mut String, captions: &[Caption], mut top: Point) {
    for caption in captions.iter().filter(|caption| !caption.lines.is_empty()) {
        _ = write!(out, r#"<g class="caption" data-arrows="{}">"#, arrow_list(&caption.arrows));
        for line in &caption.lines {
            write_line(out, line, "", &mut top, SMALL_SIZE);
        }
        out.push_str("</g>");
    }
}

fn arrow_list<'a>(arrows: impl IntoIterator<Item = &'a Arrow>) -> String {
    arrows.into_iter().map(|&arrow| arrow_key(arrow)).collect::<Vec<_>>().join(" ")
}

fn write_edge(out: &mut String, edge: &Connector, route: &Route) {
    let class = match edge.stroke {
        Stroke::Feeder => "feeder",
        stroke => stroke.keyword().unwrap_or("move"),
    };
    let arrows = arrow_list(edge.captions.iter().flat_map(|caption| &caption.arrows));
    _ = write!(out, r#"<g class="edge {class}" data-arrows="{arrows}">"#);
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
    if let Some([from, to]) = route.tie().filter(|_| lines_of(&edge.captions).next().is_some()) {
        _ = write!(out, r#"<path class="tie" d="M{}L{}"/>"#, spell(&from), spell(&to));
    }
    let Rectangle { center, size } = route.label;
    write_captions(out, &edge.captions, Point { y: center.y - size.height / 2.0, ..center });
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
