//! What the page draws of a machine.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::folder::Opened;
use crate::diagram::graph::{Diagram, Marks, NodeId, Role, View};
use crate::diagram::picture::{Picture, Point};
use crate::files::overwrite;
use crate::model::span::Lines;
use crate::model::{Machine, StateId};

/// By the name of a state: its corner, from that of its parent.
pub type Positions = FxHashMap<String, [i32; 2]>;

/// `positions` are where states were last drawn, and become where they are now.
pub fn of(opened: &Opened, folded: &Value, positions: &mut Positions) -> Value {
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
    let graph = opened.definition().ok().map(|it| graph(&it.machine, folded, positions));
    json!({"version": opened.version(), "locked": locked, "problems": problems.collect::<Vec<_>>(), "graph": graph})
}

fn graph(machine: &Machine, folded: &Value, positions: &mut Positions) -> Value {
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
    let written: FxHashMap<StateId, [i32; 2]> = machine.layout.iter().copied().collect();
    // Only "any state" at the top has a place of its own. Dots follow the states that they join.
    let name_of = |node: NodeId| match diagram[node].role {
        Role::State(state) => Some(machine[state].name.as_str()),
        Role::Any if diagram[node].parent.is_none() => Some("*"),
        _ => None,
    };
    let pin = |node: NodeId| {
        diagram[node]
            .role
            .state()
            .and_then(|it| written.get(&it))
            .or_else(|| positions.get(name_of(node)?))
            .copied()
    };
    let pins: Vec<Option<[i32; 2]>> = diagram.node_ids().map(pin).collect();
    let is_as_arranged = |it: &Picture| {
        written.is_empty()
            && pins.iter().zip(it.corners()).all(|(pin, now)| pin.is_none_or(|it| it == now))
    };
    let arranged =
        written.is_empty().then(|| Picture::arranged(&diagram)).flatten().filter(is_as_arranged);
    let picture = arranged.unwrap_or_else(|| Picture::pinned(&diagram, &pins));

    let mut places = vec![None; machine.states.len()];
    for ((node, corner), it) in diagram.node_ids().zip(picture.corners()).zip(picture.boxes()) {
        positions.extend(name_of(node).map(|name| (name.to_owned(), corner)));
        let Point { x, y } = it.corner();
        diagram[node]
            .role
            .state()
            .into_iter()
            .for_each(|state| places[state.index()] = Some([x, y, it.size.width, it.size.height]));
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
