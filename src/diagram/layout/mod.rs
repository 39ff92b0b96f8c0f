//! Places boxes and labelled arrows from left to right, so that a page needs no Graphviz.
//!
//! This is the layered method of Sugiyama, Tagawa and Toda. Boxes take the even columns. An arrow
//! takes a slot in each column that it crosses, and its label is part of one such slot, so no
//! arrow or label can overlap a box or another label.

mod detours;
mod geometry;
mod grid;
mod nest;
mod order;
mod pins;
mod rank;
mod route;
mod spread;

pub use self::detours::route;
pub use self::geometry::{Layout, Link, Point, Rectangle, Route, Size};
pub use self::nest::{Shape, arrange};
pub use self::pins::{Pin, place};
pub use self::rank::ranks;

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
