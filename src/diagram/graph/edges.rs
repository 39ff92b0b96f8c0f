//! Joins the strands that run side by side into one edge, and gives each its words.

use rustc_hash::FxHashMap;

use super::label;
use super::marks::Mark;
use super::parts::{Caption, Connector, Node, NodeId, Stroke};
use super::strands::{Strand, Words};
use super::view::View;
use super::wrap::{BOX_WIDTH, LABEL_WIDTH, wrap};

/// Transitions that one edge or one state spells out. The rest are counted.
const LISTED_TRANSITIONS: usize = 12;

impl Connector {
    pub(super) fn new(from: NodeId, to: NodeId, stroke: Stroke, mark: Option<Mark>) -> Self {
        Self { from, to, stroke, mark, captions: Vec::new(), doc: None }
    }
}

/// Internal transitions go to their nodes.
pub fn join(view: View, strands: Vec<Strand>, nodes: &mut [Node]) -> Vec<Connector> {
    let mut edges: Vec<Connector> = Vec::new();
    let mut places = FxHashMap::with_capacity_and_hasher(strands.len(), Default::default());
    for strand in strands {
        let Strand { from, stroke, words, .. } = strand;
        let mark = match words {
            Words::Travel(..) => Some(Mark::Taken),
            _ => view.marks.of_arrows(&strand.arrows),
        };
        let (captions, doc, width) = match strand.to {
            Some(to) => {
                let place = *places.entry((from, to, stroke, mark)).or_insert(edges.len());
                if place == edges.len() {
                    edges.push(Connector::new(from, to, stroke, mark));
                }
                let edge = &mut edges[place];
                (&mut edge.captions, &mut edge.doc, LABEL_WIDTH)
            }
            None => {
                let node = &mut nodes[from.index()];
                (&mut node.internals, &mut node.doc, BOX_WIDTH)
            }
        };
        let mut lines = Vec::new();
        if captions.len() < LISTED_TRANSITIONS {
            lines = wrap(parts(view, &strand), width);
            if let Words::Of(id) = words {
                add_paragraph(doc, view.machine[id].doc.as_deref());
            }
        }
        captions.reserve_exact(usize::from(captions.is_empty()));
        captions.push(Caption { lines, arrows: strand.arrows, mark });
    }
    for edge in edges.iter_mut().filter(|edge| edge.captions.len() > 1) {
        make_list(&mut edge.captions);
    }
    for node in nodes {
        // These are not centred, so their lines can hang from the bullet.
        let later_lines = node.internals.iter_mut().flat_map(|it| it.lines.iter_mut().skip(1));
        later_lines.for_each(|line| line.insert_str(0, "\u{a0}\u{a0}"));
        make_list(&mut node.internals);
    }
    edges
}

fn parts(view: View, strand: &Strand) -> Vec<String> {
    let mut parts = match strand.words {
        Words::None => return Vec::new(),
        Words::Travel(from, to) => return vec![view.marks.remark_on_travel(from, to)],
        Words::Of(id) => label::parts(view, id),
        Words::Condition(text) => vec![label::condition(text).unwrap_or("default".to_owned())],
    };
    parts.extend(view.marks.remarks(&strand.arrows));
    parts
}

fn add_paragraph(tooltip: &mut Option<String>, doc: Option<&str>) {
    let Some(doc) = doc else { return };
    *tooltip = match tooltip {
        Some(earlier) => label::tooltip(&format!("{earlier}\n{doc}")),
        None => label::tooltip(doc),
    };
}

/// A bullet shows where each transition starts.
fn make_list(captions: &mut Vec<Caption>) {
    for first in captions.iter_mut().filter_map(|caption| caption.lines.first_mut()) {
        first.insert_str(0, "• ");
    }
    if let rest @ 1.. = captions.len().saturating_sub(LISTED_TRANSITIONS) {
        let lines = vec![format!("and {rest} more")];
        captions.push(Caption { lines, arrows: Vec::new(), mark: None });
    }
}
