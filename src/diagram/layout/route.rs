//! From slots to coordinates. An arrow runs level through a column, and bends between columns.

use super::geometry::{Layout, Link, Point, Rectangle, Route, Size};
use super::grid::{Grid, LOOP_HEIGHT, LOOP_WIDTH, labelled_slot, loop_width};

const MARGIN: f64 = 16.0;

struct Router<'a> {
    grid: &'a Grid,
    /// By column: where it starts and ends.
    spans: Vec<(f64, f64)>,
}

pub fn trace(grid: &Grid, links: &[Link]) -> Layout {
    let router = Router { grid, spans: spans(grid) };
    let bottom = grid.slots.iter().map(|slot| slot.y + slot.below).fold(0.0, f64::max);
    let right = router.spans.last().map_or(0.0, |span| span.1);
    let route = |(place, link): (usize, &Link)| match grid.chains[place].as_slice() {
        [] => router.round(place, links),
        chain => router.along(chain, link),
    };
    Layout {
        size: Size { width: right + MARGIN, height: bottom + 2.0 * MARGIN },
        boxes: (0..grid.boxes.len()).map(|place| router.rectangle(place)).collect(),
        routes: links.iter().enumerate().map(route).collect(),
    }
}

fn spans(grid: &Grid) -> Vec<(f64, f64)> {
    let mut x = MARGIN;
    let span = |column: &Vec<usize>| {
        let slots = column.iter().map(|&place| &grid.slots[place]);
        let width = slots.clone().map(|slot| slot.width).fold(0.0, f64::max);
        let climbs =
            slots.flat_map(|slot| slot.right.iter().map(|&it| (grid.slots[it].y - slot.y).abs()));
        // A steep bend needs a wider gap to be followed by eye.
        let gap = (20.0 + climbs.fold(0.0, f64::max) / 4.0).min(140.0);
        let start = x;
        x += width + gap;
        (start, start + width)
    };
    grid.columns.iter().map(span).collect()
}

impl Router<'_> {
    fn center(&self, place: usize) -> Point {
        let slot = &self.grid.slots[place];
        let (start, end) = self.spans[slot.column];
        Point { x: start.midpoint(end), y: slot.y + MARGIN }
    }

    fn rectangle(&self, place: usize) -> Rectangle {
        Rectangle { center: self.center(place), size: self.grid.boxes[place] }
    }

    /// Where the arrow from the slot `other` meets a box, and then the edge of the box's column.
    fn port(&self, place: usize, other: usize) -> [Point; 2] {
        let slots = &self.grid.slots;
        let Rectangle { center, size } = self.rectangle(place);
        let (start, end) = self.spans[slots[place].column];
        let (side, x, column_x) = if slots[other].column > slots[place].column {
            (&slots[place].right, center.x + size.width / 2.0, end)
        } else {
            (&slots[place].left, center.x - size.width / 2.0, start)
        };
        let y = center.y + self.port_height(place, other, side);
        [Point { x, y }, Point { x: column_x, y }]
    }

    /// From the middle of the box. Arrows that are free to choose share the room between the ports
    /// that are fixed.
    fn port_height(&self, place: usize, other: usize, side: &[usize]) -> f64 {
        let grid = self.grid;
        if let Some(port) = grid.port(place, other) {
            return port;
        }
        let mut side = side.to_vec();
        side.sort_by(|&a, &b| grid.slots[a].y.total_cmp(&grid.slots[b].y));
        let (higher, lower) = side.split_at(side.iter().take_while(|&&it| it != other).count());
        let fixed = |(free, &slot): (usize, &usize)| Some((free, grid.port(place, slot)?));
        let half = grid.boxes[place].height / 2.0;
        let above = higher.iter().rev().enumerate().find_map(fixed);
        let (free_above, top) = above.unwrap_or((higher.len(), -half));
        let (free_from_here, bottom) =
            lower.iter().enumerate().find_map(fixed).unwrap_or((lower.len(), half));
        top + (bottom - top) * (free_above + 1) as f64 / (free_above + free_from_here + 1) as f64
    }

    fn along(&self, chain: &[usize], link: &Link) -> Route {
        let last = chain.len() - 1;
        let mut points = self.port(chain[0], chain[1]).to_vec();
        for &place in &chain[1..last] {
            let (start, end) = self.spans[self.grid.slots[place].column];
            points.extend([start, end].map(|x| Point { x, ..self.center(place) }));
        }
        points.extend(self.port(chain[last], chain[last - 1]).into_iter().rev());
        points.dedup_by(|a, b| (a.x - b.x).abs() < 0.001);
        if chain[0] != link.from {
            points.reverse();
        }
        let curve = |pair: &[Point]| {
            let x = pair[0].x.midpoint(pair[1].x);
            [Point { x, ..pair[0] }, Point { x, ..pair[1] }, pair[1]]
        };
        Route {
            start: points[0],
            curves: points.windows(2).map(curve).collect(),
            label: standing_on(self.center(labelled_slot(chain, link)), link.label),
        }
    }

    /// Loops stand side by side on top of their box.
    fn round(&self, place: usize, links: &[Link]) -> Route {
        let link = &links[place];
        let Rectangle { center, size } = self.rectangle(link.from);
        let loops = self.grid.loops[link.from].iter();
        let width = |&it: &usize| loop_width(links[it].label);
        let before: f64 = loops.clone().take_while(|&&it| it != place).map(width).sum();
        let x = center.x + before + (width(&place) - loops.map(width).sum::<f64>()) / 2.0;
        let top = center.y - size.height / 2.0;
        let point =
            |across: f64, up: f64| Point { x: x + across * LOOP_WIDTH, y: top - up * LOOP_HEIGHT };
        // A curve rises three quarters of the way to its control points.
        Route {
            start: point(-0.5, 0.0),
            curves: vec![[point(-0.8, 4.0 / 3.0), point(0.8, 4.0 / 3.0), point(0.5, 0.0)]],
            label: standing_on(point(0.0, 1.0), link.label),
        }
    }
}

fn standing_on(foot: Point, size: Size) -> Rectangle {
    Rectangle { center: Point { y: foot.y - size.height / 2.0, ..foot }, size }
}
