//! Places boxes and labelled arrows from left to right, so that a page needs no Graphviz.
//!
//! This is the layered method of Sugiyama, Tagawa and Toda. Boxes take the even columns. An arrow
//! takes a slot in each column that it crosses, and its label is part of one such slot, so no
//! arrow or label can overlap a box or another label.

mod order;
mod rank;
mod route;
mod spread;

/// Past this many slots a picture would be slow to make and of no use to look at.
const MOST_SLOTS: usize = 50_000;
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

/// `first` is the box to start from. None if the picture would be too large.
pub fn arrange(boxes: &[Size], links: &[Link], first: usize) -> Option<Layout> {
    let ranks = rank::ranks(boxes.len(), links, first);
    let crossed = links.iter().map(|link| 2 * ranks[link.from].abs_diff(ranks[link.to]));
    if boxes.len() + crossed.sum::<usize>() > MOST_SLOTS {
        return None;
    }
    let mut grid = Grid::new(boxes, links, &ranks);
    order::untangle(&mut grid);
    spread::settle(&mut grid);
    Some(route::trace(&grid, links))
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
        let labelled = &mut self.slots[labelled_slot(&chain)];
        (labelled.width, labelled.above) = (link.label.width, link.label.height);
        chain
    }

    /// Makes a box large enough for its arrows, and keeps the room above it for its loops.
    fn fit_box(&mut self, place: usize, links: &[Link]) {
        let (slot, size) = (&mut self.slots[place], &mut self.boxes[place]);
        let ports = slot.left.len().max(slot.right.len());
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

/// The last before the right-hand box. Arrows fan out to the right, where there is more room.
fn labelled_slot(chain: &[usize]) -> usize {
    chain[chain.len() - 2]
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

    #[test]
    fn nothing_overlaps_and_every_arrow_joins_its_boxes() {
        for seed in crate::testing::seeds(100) {
            let mut rng = Rng::with_seed(seed);
            let size = |rng: &mut Rng| Size {
                width: f64::from(rng.u8(60..200)),
                height: f64::from(rng.u8(15..70)),
            };
            let count = rng.usize(1..12);
            let boxes: Vec<Size> = (0..count).map(|_| size(&mut rng)).collect();
            let link = |rng: &mut Rng| Link {
                from: rng.usize(..count),
                to: rng.usize(..count),
                label: size(rng),
            };
            let links: Vec<Link> = (0..rng.usize(..25)).map(|_| link(&mut rng)).collect();
            let layout = arrange(&boxes, &links, rng.usize(..count)).unwrap();

            let labels = layout.routes.iter().map(|route| &route.label);
            let all: Vec<&Rectangle> = layout.boxes.iter().chain(labels).collect();
            for (place, it) in all.iter().enumerate() {
                assert!(all[..place].iter().all(|other| !overlap(it, other)), "seed {seed}");
                let (Point { x, y }, Size { width, height }) = (it.center, it.size);
                assert!(x >= width / 2.0 && x + width / 2.0 <= layout.size.width, "seed {seed}");
                assert!(y >= height / 2.0 && y + height / 2.0 <= layout.size.height, "seed {seed}");
            }
            for (link, route) in links.iter().zip(&layout.routes) {
                let end = route.curves.last().unwrap()[2];
                for (point, place) in [(route.start, link.from), (end, link.to)] {
                    let distance = distance_outside(point, &layout.boxes[place]);
                    assert!(distance.abs() < 0.01, "seed {seed}");
                }
            }
        }
    }

    #[test]
    fn a_hopeless_tangle_is_refused() {
        let link = |from, to| Link { from, to, label: Size::default() };
        let links: Vec<Link> = (1..500).flat_map(|n| [link(n - 1, n), link(n, 0)]).collect();
        assert!(arrange(&[Size::default(); 500], &links, 0).is_none());
    }
}
