//! A diagram in the DOT language of Graphviz.

mod flow;
mod look;

use std::borrow::Cow;
use std::fmt::Write;

use self::flow::{Anchor, Flow, Side};
use self::look::{Attributes, STYLE, UNSEEN_POINT, quoted, tooltip};
use super::graph::{Diagram, Direction, Node, NodeId, Role, visible};
use crate::model::Machine;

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
        let (diagram, indent) = (self.diagram, "  ".repeat(depth));
        for id in first.into_iter().chain(rest) {
            let (node, name) = (&self.diagram[id], &self.ids[NodeId::index(id)]);
            if node.is_box() {
                _ = write!(self.out, "{indent}subgraph {name} {{\n{indent}  graph");
                Attributes::write(&mut self.out, |list| list.of_box(node, diagram.is_region(id)));
                if !node.notes.is_empty() || !node.internals.is_empty() {
                    _ = write!(self.out, r#"{indent}  "\text {}""#, id.index());
                    Attributes::write(&mut self.out, |list| list.of_box_text(node));
                }
                self.ports(id, &indent);
                self.nodes(&node.children, depth + 1);
                _ = writeln!(self.out, "{indent}}}");
            } else {
                self.out.extend([&indent, name].map(String::as_str));
                Attributes::write(&mut self.out, |list| list.of_node(node, diagram.has_ring(id)));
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
            let (tail, head) = (name_of(course.tail, &self.ids), name_of(course.head, &self.ids));
            self.out.extend(["  ", &tail, " -> ", &head]);
            Attributes::write(&mut self.out, |list| {
                list.of_edge(edge, course.is_reversed);
                if edge.from == edge.to {
                    loops[edge.from.index()] += 1;
                    list.extend(loop_side(loops[edge.from.index()], self.direction));
                }
                for (key, end) in [("ltail", course.tail), ("lhead", course.head)] {
                    if let Anchor::Port(node, ..) = end {
                        list.set(key, &self.ids[node.index()]);
                    }
                }
            });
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
            return quoted(&[prefix, &visible(&name)].concat());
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

/// Graphviz nests the loops of a node, each through the label of the last. So every second one
/// goes on the other side.
fn loop_side(number: usize, direction: Direction) -> Option<&'static str> {
    number.is_multiple_of(2).then_some(match direction {
        Direction::Left | Direction::Right => "tailport=s, headport=s",
        Direction::Down | Direction::Up => "tailport=w, headport=w",
    })
}
