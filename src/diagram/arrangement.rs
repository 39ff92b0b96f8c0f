//! Where the nodes and arrows of a diagram go, from the machine's `layout` and from the last picture.
//!
//! What an edit does not touch stays as it was drawn, which also spares the work of routing it.

use rustc_hash::FxHashMap;

use super::graph::{Diagram, NodeId, Role};
use super::layout::{self, Layout, Link, Pin, Point, Rectangle, Route, Shape};
use crate::model::{Machine, StateId};

/// By the name of a state: its corner, from that of its parent.
pub type Positions = FxHashMap<String, [i32; 2]>;

/// What one picture of a machine leaves to the next, by the keys of its nodes.
#[derive(Clone, Default)]
pub struct Drawn {
    pub positions: Positions,
    /// Those of a folded and of an open state are apart.
    boxes: FxHashMap<(String, bool), Rectangle>,
    routes: FxHashMap<[String; 2], Vec<(Link, Route)>>,
}

impl Drawn {
    /// Becomes the new picture. With no earlier one and no `layout` that is in layers, unless it is too large.
    pub fn arrange(
        &mut self,
        (diagram, machine): (&Diagram, &Machine),
        (shapes, links): (&[Shape], &[Link]),
    ) -> Layout {
        let written = |&(id, at): &(StateId, [i32; 2])| (machine[id].name.clone(), at);
        self.positions.extend(machine.layout.iter().map(written));
        let layered = self.positions.is_empty().then(|| layout::arrange(shapes, links)).flatten();
        let arrangement = layered.unwrap_or_else(|| self.follow(diagram, machine, shapes, links));
        self.remember(diagram, machine, links, &arrangement);
        arrangement
    }

    fn follow(
        &self,
        diagram: &Diagram,
        machine: &Machine,
        shapes: &[Shape],
        links: &[Link],
    ) -> Layout {
        let keys = self.keys(diagram, machine);
        let earlier = |(key, node): (&String, NodeId)| {
            self.boxes.get(&(key.clone(), diagram[node].is_box())).copied()
        };
        let earlier: Vec<Option<Rectangle>> =
            keys.iter().zip(diagram.node_ids()).map(earlier).collect();
        let pin = |(key, earlier): (&String, &Option<Rectangle>)| {
            let [x, y] = self.positions.get(key)?.map(f64::from);
            Some(Pin { corner: Point { x, y }, size: earlier.map(|it| it.size) })
        };
        let pins: Vec<Option<Pin>> = keys.iter().zip(&earlier).map(pin).collect();
        let boxes = layout::place(shapes, links, &pins);

        let has_stayed = |node: usize| earlier[node].is_some_and(|it| it.is_about(boxes[node]));
        let moved: Vec<Rectangle> =
            (0..boxes.len()).filter(|&it| !has_stayed(it)).map(|it| boxes[it]).collect();
        let mut met = FxHashMap::<_, usize>::default();
        let kept = |link: &Link| {
            let place = *met.entry((link.from, link.to)).and_modify(|it| *it += 1).or_default();
            let (old, route) =
                self.routes.get(&[link.from, link.to].map(|it| keys[it].clone()))?.get(place)?;
            let holds_an_end =
                |it: &Rectangle| it.overlaps(boxes[link.from]) || it.overlaps(boxes[link.to]);
            let is_clear = moved.iter().all(|it| holds_an_end(it) || !route.touches(*it));
            (has_stayed(link.from) && has_stayed(link.to) && old.label == link.label && is_clear)
                .then(|| route.clone())
        };
        let kept = links.iter().map(kept).collect();
        let routes = layout::route(shapes, &boxes, links, kept);
        Layout { size: Rectangle::around(boxes.iter().copied()).size, boxes, routes }
    }

    /// By node. A dot goes by the places of what it joins, so that it follows when those move.
    fn keys(&self, diagram: &Diagram, machine: &Machine) -> Vec<String> {
        let name = |node: NodeId| match diagram[node].role {
            Role::State(state) => machine[state].name.clone(),
            role => {
                let path = diagram.lineage(node).map(|it| diagram[it].title.concat());
                format!("\0{role:?} {}", path.collect::<Vec<_>>().join("\0"))
            }
        };
        let mut keys: Vec<String> = diagram.node_ids().map(name).collect();
        for (own, other) in diagram.edges.iter().flat_map(|it| [(it.from, it.to), (it.to, it.from)])
        {
            if matches!(diagram[own].role, Role::Start | Role::History | Role::Junction)
                && let Some(state) = diagram[other].role.state()
            {
                let name = &machine[state].name;
                keys[own.index()] += &format!("\0{name} {:?}", self.positions.get(name));
            }
        }
        let mut met = FxHashMap::<_, usize>::default();
        for key in &mut keys {
            let twins = *met.entry(key.clone()).and_modify(|it| *it += 1).or_default();
            key.extend(std::iter::repeat_n('\0', twins));
        }
        keys
    }

    fn remember(&mut self, diagram: &Diagram, machine: &Machine, links: &[Link], new: &Layout) {
        let corner = |node: NodeId| {
            let origin =
                diagram[node].parent.map_or(Point::default(), |it| new.boxes[it.index()].corner());
            let Point { x, y } = new.boxes[node.index()].corner();
            [x - origin.x, y - origin.y].map(|it| it.round() as i32)
        };
        // The states come first, as the keys of dots are made from their places.
        let of_state =
            |node: NodeId| Some((machine[diagram[node].role.state()?].name.clone(), corner(node)));
        self.positions.retain(|key, _| !key.starts_with('\0'));
        self.positions.extend(diagram.node_ids().filter_map(of_state));
        let keys = self.keys(diagram, machine);
        self.boxes.retain(|(key, _), _| !key.starts_with('\0'));
        for (node, key) in diagram.node_ids().zip(&keys) {
            self.positions.insert(key.clone(), corner(node));
            self.boxes.insert((key.clone(), diagram[node].is_box()), new.boxes[node.index()]);
        }
        self.routes.clear();
        for (link, route) in links.iter().zip(&new.routes) {
            let ends = [link.from, link.to].map(|it| keys[it].clone());
            self.routes.entry(ends).or_default().push((*link, route.clone()));
        }
    }
}
