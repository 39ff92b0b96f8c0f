//! One self-contained HTML page that replays a run.

mod data;
mod picture;
mod recorder;

use rustc_hash::FxHashSet;

pub use self::recorder::Recorder;
use super::escape_markup;
use super::graph::{Diagram, Marks, arrow};
use crate::model::Machine;
use crate::model::name::shown;

/// A larger machine is drawn only as far as the run went.
const MOST_STATES_DRAWN_WHOLE: usize = 100;

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
/// A page opened from a file cannot import, so its modules are joined, each after those it uses.
const MODULES: [&str; 7] = [
    include_str!("scripts/dom.js"),
    include_str!("scripts/run.js"),
    include_str!("scripts/diagram.js"),
    include_str!("scripts/lanes.js"),
    include_str!("scripts/timeline.js"),
    include_str!("scripts/panel.js"),
    include_str!("scripts/player.js"),
];

/// `source` names what was played. `failure` is the report of what ended the run, if anything did.
pub fn write(machine: &Machine, run: &Recorder, source: &str, failure: Option<&str>) -> String {
    let (picture, mut remarks) = draw(machine, run);
    if run.is_cut() {
        remarks.push("The run is too long for one page, which holds only its end.");
    }
    let fill = |key: &str| match key {
        "name" => escape_markup(&shown(&machine.name)),
        "source" => escape_markup(&shown(source)),
        "remarks" => remarks.join(" "),
        "failure" => escape_markup(failure.unwrap_or_default().trim_end()),
        "picture" => picture.clone(),
        "style" => STYLE.to_owned(),
        "data" => data::json(machine, run, failure.is_some()),
        "script" => script(),
        _ => unreachable!("page.html has an unknown key"),
    };
    // One pass, so that a name that looks like a key is not filled in turn.
    let pieces = TEMPLATE.split("@@").enumerate();
    pieces.map(|(place, it)| if place % 2 == 0 { it.to_owned() } else { fill(it) }).collect()
}

fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines());
    let lines = lines.filter(|line| !line.starts_with("import "));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}

/// The picture, and what the reader should be told about it.
fn draw(machine: &Machine, run: &Recorder) -> (String, Vec<&'static str>) {
    let mut diagram = Diagram::new(machine, false, &Marks::default());
    if machine.states.len() <= MOST_STATES_DRAWN_WHOLE
        && let Some(whole) = picture::svg(&diagram)
    {
        return (whole, Vec::new());
    }
    keep_what_ran(&mut diagram, machine, run);
    match picture::svg(&diagram) {
        Some(part) => (part, vec!["The diagram shows only what this run used."]),
        None => (String::new(), vec!["This run uses too much of the machine for a diagram."]),
    }
}

fn keep_what_ran(diagram: &mut Diagram, machine: &Machine, run: &Recorder) {
    let mut is_kept = vec![false; diagram.nodes.len()];
    is_kept[diagram.initial] = true;
    let mut taken = FxHashSet::default();
    for (_, happening) in &run.happenings.0 {
        is_kept[happening.scene.state.index()] = true;
        if let Some((id, from)) = happening.scene.transition {
            taken.insert(arrow(machine, id, from));
        }
    }
    diagram.edges.retain(|edge| {
        let source = diagram.nodes[edge.from].role.state();
        edge.transitions.iter().any(|&id| taken.contains(&(id, source)))
    });
    for edge in &diagram.edges {
        (is_kept[edge.from], is_kept[edge.to]) = (true, true);
    }
    diagram.keep_nodes(&is_kept);
}
