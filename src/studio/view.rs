//! What the page draws of a machine.

use serde_json::{Value, json};

use super::folder::Opened;
use crate::diagram::arrangement::Drawn;
use crate::diagram::graph::{Diagram, Marks, View};
use crate::diagram::picture::{Picture, Point};
use crate::files::overwrite;
use crate::model::span::Lines;
use crate::model::{Machine, StateId};

/// `drawn` is the last picture, and becomes this one.
pub fn of(opened: &Opened, folded: &Value, drawn: &mut Drawn) -> Value {
    let lines = Lines::new(&opened.document.text);
    let problems = opened.document.problems.iter().chain(&opened.document.skipped);
    let problems = problems.map(|it| json!({"line": lines.line_of(it.span.start()), "message": it.message, "help": it.help}));
    let locked = match () {
        () if !opened.is_definition() => Some(
            "This is an engine's file, which is only shown. `fsm convert` makes a definition of it.",
        ),
        () if overwrite::is_read_only(&opened.path) => {
            Some("The file is read-only, so nothing can be changed.")
        }
        () => None,
    };
    let graph = opened.definition().ok().map(|it| graph(&it.machine, folded, drawn));
    json!({"version": opened.version(), "locked": locked, "problems": problems.collect::<Vec<_>>(), "graph": graph})
}

fn graph(machine: &Machine, folded: &Value, drawn: &mut Drawn) -> Value {
    let folded =
        folded.as_array().into_iter().flatten().filter_map(|it| machine.state_named(it.as_str()?));
    let folded: Vec<StateId> = folded.collect();
    let view = View {
        machine,
        details: false,
        actions: true,
        marks: &Marks::default(),
        selection: None,
        folded: &folded,
    };
    let diagram = Diagram::new(view);
    let picture = Picture::after(drawn, &diagram, machine);
    let mut places = vec![None; machine.states.len()];
    for (node, it) in diagram.nodes.iter().zip(picture.boxes()) {
        if let (Some(state), Point { x, y }) = (node.role.state(), it.corner()) {
            places[state.index()] = Some([x, y, it.size.width, it.size.height]);
        }
    }
    let state = |(id, place): (StateId, Option<[f64; 4]>)| json!({"name": machine[id].name, "parent": machine[id].parent.map(StateId::index), "box": place});
    let area = picture.area();
    json!({
        "name": machine.name,
        "picture": picture.elements(),
        "area": [area.corner().x, area.corner().y, area.size.width, area.size.height],
        "states": machine.state_ids().zip(places).map(state).collect::<Vec<_>>(),
        "places": machine.transitions.iter().map(|it| it.place).collect::<Vec<_>>(),
    })
}
