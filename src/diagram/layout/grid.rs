//! The columns and slots of one level of a layout.

use super::geometry::{Link, Size};

/// The room that each arrow needs on the side of a box.
const PORT_HEIGHT: f64 = 9.0;

pub const LOOP_HEIGHT: f64 = 20.0;

pub const LOOP_WIDTH: f64 = 28.0;

/// A box, or the place where an arrow crosses a column.
#[derive(Default)]
pub struct Slot {
    pub column: usize,
    pub width: f64,
    /// The room it takes on each side of `y`.
    pub above: f64,
    pub below: f64,
    pub y: f64,
    /// The slots that it is joined to.
    pub left: Vec<usize>,
    pub right: Vec<usize>,
    /// For a slot next to a box: the port that its arrow has to use there.
    pub left_port: Option<f64>,
    pub right_port: Option<f64>,
}

pub struct Grid {
    /// The boxes come first, at their own places.
    pub slots: Vec<Slot>,
    /// The slots of each column, from the top down.
    pub columns: Vec<Vec<usize>>,
    pub boxes: Vec<Size>,
    /// By link: its slots from left to right, both boxes included. Empty for a loop.
    pub chains: Vec<Vec<usize>>,
    /// By box: the links that lead back to it.
    pub loops: Vec<Vec<usize>>,
}

pub fn slots_needed(links: &[Link], ranks: &[usize]) -> usize {
    let crossed = links.iter().map(|link| 2 * ranks[link.from].abs_diff(ranks[link.to]));
    ranks.len() + crossed.sum::<usize>()
}

impl Grid {
    pub fn new(boxes: &[Size], links: &[Link], ranks: &[usize]) -> Self {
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
    pub fn port(&self, place: usize, other: usize) -> Option<f64> {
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
pub fn labelled_slot(chain: &[usize], link: &Link) -> usize {
    if chain[0] == link.to { chain[1] } else { chain[chain.len() - 2] }
}

pub fn loop_width(label: Size) -> f64 {
    label.width.max(2.0 * LOOP_WIDTH)
}
