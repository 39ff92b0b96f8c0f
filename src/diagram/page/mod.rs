//! One self-contained HTML page that replays a run.

mod data;
mod recorder;
pub mod scene;

pub use self::recorder::Recorder;
use super::escape_markup;
use super::graph::{Diagram, Marks, Selection, View};
use super::picture::Picture;
use crate::model::Machine;
use crate::model::name::printable;

/// A larger machine is drawn only as far as the run went.
const MOST_STATES_DRAWN_WHOLE: usize = 100;

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = concat!(include_str!("../picture.css"), include_str!("page.css"));
/// A page opened from a file cannot import, so its modules are joined, each after those it uses.
const MODULES: [&str; 11] = [
    include_str!("scripts/dom.js"),
    include_str!("scripts/time.js"),
    include_str!("scripts/lights.js"),
    include_str!("scripts/run.js"),
    include_str!("scripts/places.js"),
    include_str!("scripts/diagram.js"),
    include_str!("scripts/lanes.js"),
    include_str!("scripts/timeline.js"),
    include_str!("scripts/panel.js"),
    include_str!("scripts/log.js"),
    include_str!("scripts/player.js"),
];

/// `source` names what was played. `failure` is the report of what ended the run, if anything did.
pub fn write(machine: &Machine, run: &Recorder, source: &str, failure: Option<&str>) -> String {
    let (picture, mut remarks) = draw(machine, run);
    if run.is_cut() {
        remarks.push("The run is too long for one page, which holds only its end.");
    }
    let fill = |key: &str| match key {
        "name" => escape_markup(&printable(&machine.name)),
        "source" => escape_markup(&printable(source)),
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
    let mut used = Selection::default();
    for scene in run.scenes() {
        used.states.extend(scene.active.iter().chain(&scene.arrived));
        used.arrows.extend(&scene.arrows);
    }
    let marks = &Marks::of_taken(used.arrows.iter().copied());
    let svg = |selection| {
        let view = View { machine, details: false, actions: true, marks, selection, folded: &[] };
        Picture::of(&Diagram::new(view), machine).map(|it| it.svg())
    };
    if machine.states.len() <= MOST_STATES_DRAWN_WHOLE
        && let Some(whole) = svg(None)
    {
        return (whole, Vec::new());
    }
    match svg(Some(&used)) {
        Some(part) => (part, vec!["The diagram shows only what this run used."]),
        None => (String::new(), vec!["This run uses too much of the machine for a diagram."]),
    }
}
