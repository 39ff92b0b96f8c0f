//! Places boxes and labelled arrows from left to right, so that a page needs no Graphviz.
//!
//! This is the layered method of Sugiyama, Tagawa and Toda. Boxes take the even columns. An arrow
//! takes a slot in each column that it crosses, and its label is part of one such slot, so no
//! arrow or label can overlap a box or another label.

mod nest;
mod order;
mod rank;
mod route;
mod spread;

pub use self::nest::{Shape, arrange};
pub use self::rank::ranks;

/// The room that each arrow needs on the side of a box.
const PORT_HEIGHT: f64 = 9.0;
const LOOP_HEIGHT: f64 = 20.0;
const LOOP_WIDTH: f64 = 28.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Rectangle {
    pub center: Point,
    pub size: Size,
}

/// An arrow between two boxes, by their places.
#[derive(Clone, Copy)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub label: Size,
    /// How far below the middle of its box it has to start, if it matters.
    pub from_port: Option<f64>,
    pub to_port: Option<f64>,
}

impl Link {
    pub fn new(from: usize, to: usize) -> Self {
        Self { from, to, label: Size::default(), from_port: None, to_port: None }
    }
}

pub struct Layout {
    pub size: Size,
    pub boxes: Vec<Rectangle>,
    /// By link.
    pub routes: Vec<Route>,
}

pub struct Route {
    pub start: Point,
    /// Cubic Bézier curves: two control points and an end each.
    pub curves: Vec<[Point; 3]>,
    pub label: Rectangle,
}

/// A box, or the place where an arrow crosses a column.
#[derive(Default)]
struct Slot {
    column: usize,
    width: f64,
    /// The room it takes on each side of `y`.
    above: f64,
    below: f64,
    y: f64,
    /// The slots that it is joined to.
    left: Vec<usize>,
    right: Vec<usize>,
    /// For a slot next to a box: the port that its arrow has to use there.
    left_port: Option<f64>,
    right_port: Option<f64>,
}

struct Grid {
    /// The boxes come first, at their own places.
    slots: Vec<Slot>,
    /// The slots of each column, from the top down.
    columns: Vec<Vec<usize>>,
    boxes: Vec<Size>,
    /// By link: its slots from left to right, both boxes included. Empty for a loop.
    chains: Vec<Vec<usize>>,
    /// By box: the links that lead back to it.
    loops: Vec<Vec<usize>>,
}

fn slots_needed(links: &[Link], ranks: &[usize]) -> usize {
    let crossed = links.iter().map(|link| 2 * ranks[link.from].abs_diff(ranks[link.to]));
    ranks.len() + crossed.sum::<usize>()
}

/// For boxes that hold no others.
fn arrange_level(boxes: &[Size], links: &[Link], ranks: &[usize]) -> Layout {
    let mut grid = Grid::new(boxes, links, ranks);
    order::untangle(&mut grid);
    spread::settle(&mut grid);
    route::trace(&grid, links)
}

impl Grid {
    fn new(boxes: &[Size], links: &[Link], ranks: &[usize]) -> Self {
        let slot = |rank: &usize| Slot { column: 2 * rank, ..Slot::default() };
        let mut grid = Self {
            slots: ranks.iter().map(slot).collect(),
            columns: vec![Vec::new(); 2 * ranks.iter().max().unwrap_or(&0) + 1],
            boxes: boxes.to_vec(),
            chains: Vec::new(),
            loops: vec![Vec::new(); boxes.len()],
        };
        for (place, link) in links.iter().enumerate() {
            let chain = if link.from == link.to {
                grid.loops[link.from].push(place);
                Vec::new()
            } else {
                grid.add_chain(link)
            };
            grid.chains.push(chain);
        }
        (0..boxes.len()).for_each(|place| grid.fit_box(place, links));
        grid
    }

    fn add_chain(&mut self, link: &Link) -> Vec<usize> {
        let mut ends = [link.from, link.to];
        ends.sort_by_key(|&end| self.slots[end].column);
        let mut chain = vec![ends[0]];
        for column in self.slots[ends[0]].column + 1..self.slots[ends[1]].column {
            chain.push(self.slots.len());
            self.slots.push(Slot { column, ..Slot::default() });
        }
        chain.push(ends[1]);
        for pair in chain.windows(2) {
            self.slots[pair[0]].right.push(pair[1]);
            self.slots[pair[1]].left.push(pair[0]);
        }
        let mut ports = [link.from_port, link.to_port];
        if ends[0] != link.from {
            ports.reverse();
        }
        self.slots[chain[1]].left_port = ports[0];
        self.slots[chain[chain.len() - 2]].right_port = ports[1];
        let labelled = &mut self.slots[labelled_slot(&chain, link)];
        (labelled.width, labelled.above) = (link.label.width, link.label.height);
        chain
    }

    /// The port at `place` that the arrow from its neighbour `other` has to use.
    fn port(&self, place: usize, other: usize) -> Option<f64> {
        let (slot, other) = (&self.slots[place], &self.slots[other]);
        if other.column > slot.column { other.left_port } else { other.right_port }
    }

    /// Makes a box large enough for its arrows, and keeps the room above it for its loops.
    fn fit_box(&mut self, place: usize, links: &[Link]) {
        let Slot { left, right, .. } = &self.slots[place];
        let is_free = |other: &&usize| self.port(place, **other).is_none();
        let ports = left.iter().filter(is_free).count().max(right.iter().filter(is_free).count());
        let (slot, size) = (&mut self.slots[place], &mut self.boxes[place]);
        size.height = size.height.max((ports + 1) as f64 * PORT_HEIGHT);
        let labels = self.loops[place].iter().map(|&link| links[link].label);
        let labels_width: f64 = labels.clone().map(loop_width).sum();
        if labels.len() > 1 {
            size.width = size.width.max(labels_width);
        }
        slot.width = size.width.max(labels_width);
        slot.below = size.height / 2.0;
        slot.above = slot.below + labels.map(|it| it.height + LOOP_HEIGHT).fold(0.0, f64::max);
    }
}

/// The last before the target, so that a label and the state it leads to can be seen together.
fn labelled_slot(chain: &[usize], link: &Link) -> usize {
    if chain[0] == link.to { chain[1] } else { chain[chain.len() - 2] }
}

fn loop_width(label: Size) -> f64 {
    label.width.max(2.0 * LOOP_WIDTH)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    fn distance_outside(point: Point, rectangle: &Rectangle) -> f64 {
        let Rectangle { center, size } = rectangle;
        let x = (point.x - center.x).abs() - size.width / 2.0;
        x.max((point.y - center.y).abs() - size.height / 2.0)
    }

    fn overlap(a: &Rectangle, b: &Rectangle) -> bool {
        let size =
            Size { width: a.size.width + b.size.width, height: a.size.height + b.size.height };
        distance_outside(a.center, &Rectangle { center: b.center, size }) < -0.01
    }

    fn is_within(shapes: &[Shape], inner: usize, outer: usize) -> bool {
        inner == outer || shapes[inner].parent.is_some_and(|it| is_within(shapes, it, outer))
    }

    fn random_picture(rng: &mut Rng) -> (Vec<Shape>, Vec<Link>) {
        let size = |rng: &mut Rng| Size {
            width: f64::from(rng.u8(60..200)),
            height: f64::from(rng.u8(15..70)),
        };
        let (count, is_nested) = (rng.usize(1..12), rng.bool());
        let shape = |place: usize| {
            let parent = (is_nested && place > 0 && rng.bool()).then(|| rng.usize(..place));
            Shape { size: size(rng), parent, is_first: rng.bool() }
        };
        let shapes: Vec<Shape> = (0..count).map(shape).collect();
        let mut links = Vec::new();
        for _ in 0..rng.usize(..25) {
            let (from, to) = (rng.usize(..count), rng.usize(..count));
            let is_loop = from == to && shapes.iter().all(|it| it.parent != Some(from));
            if is_loop || !is_within(&shapes, from, to) && !is_within(&shapes, to, from) {
                links.push(Link { label: size(rng), ..Link::new(from, to) });
            }
        }
        (shapes, links)
    }

    #[test]
    fn a_box_overlaps_only_what_it_holds_and_every_arrow_joins_its_boxes() {
        for seed in crate::testing::seeds(200) {
            let (shapes, links) = random_picture(&mut Rng::with_seed(seed));
            let layout = arrange(&shapes, &links).unwrap();
            for (place, it) in layout.boxes.iter().enumerate() {
                for (outer, other) in layout.boxes[..place].iter().enumerate() {
                    assert_eq!(overlap(it, other), is_within(&shapes, place, outer), "seed {seed}");
                }
                let (Point { x, y }, Size { width, height }) = (it.center, it.size);
                assert!(x >= width / 2.0 && x + width / 2.0 <= layout.size.width, "seed {seed}");
                assert!(y >= height / 2.0 && y + height / 2.0 <= layout.size.height, "seed {seed}");
            }
            for (number, (link, route)) in links.iter().zip(&layout.routes).enumerate() {
                let end = route.curves.last().unwrap()[2];
                for (point, place) in [(route.start, link.from), (end, link.to)] {
                    let distance = distance_outside(point, &layout.boxes[place]);
                    assert!(distance.abs() < 0.01, "seed {seed}");
                }
                for (place, rectangle) in layout.boxes.iter().enumerate() {
                    let holds = |end| end != place && is_within(&shapes, end, place);
                    let is_inside = holds(link.from) && holds(link.to);
                    assert_eq!(overlap(&route.label, rectangle), is_inside, "seed {seed}");
                }
                let mut earlier = layout.routes[..number].iter();
                assert!(earlier.all(|other| !overlap(&route.label, &other.label)), "seed {seed}");
            }
        }
    }

    #[test]
    fn a_hopeless_tangle_is_refused() {
        let shape = |_| Shape { size: Size::default(), parent: None, is_first: false };
        let shapes: Vec<Shape> = (0..500).map(shape).collect();
        let links: Vec<_> = (1..500).flat_map(|n| [Link::new(n - 1, n), Link::new(n, 0)]).collect();
        assert!(arrange(&shapes, &links).is_none());
    }
}
