//! Boxes where a person has put them. The others go near their neighbours, and move none.

use super::geometry::{Link, Point, Rectangle, Size};
use super::nest::Shape;

/// Between the border of a box and what it holds.
const PADDING: f64 = 24.0;
/// The least that is kept between two pinned boxes, and around one that is not, where arrows need room.
const GAP: f64 = 8.0;
const ROOM: f64 = 70.0;
/// A shape no wider than this is a dot, which needs little room.
const DOT: f64 = 30.0;

/// A box is higher by this much for each two arrows that meet it, up to a point.
const PORT_HEIGHT: f64 = 9.0;
const MOST_PORTS: usize = 7;

#[derive(Clone, Copy)]
pub struct Pin {
    /// The top left one, measured from that of the parent.
    pub corner: Point,
    /// As it was last drawn. It gets no smaller, so that its arrows still meet it.
    pub size: Option<Size>,
}

/// By shape. A parent comes before what it holds.
pub fn place(shapes: &[Shape], links: &[Link], pins: &[Option<Pin>]) -> Vec<Rectangle> {
    let mut members = vec![Vec::new(); shapes.len() + 1];
    for (place, shape) in shapes.iter().enumerate() {
        members[shape.parent.unwrap_or(shapes.len())].push(place);
    }
    let mut arrows = vec![0_usize; shapes.len()];
    links.iter().flat_map(|it| [it.from, it.to]).for_each(|end| arrows[end] += 1);
    let least = |shape: usize| {
        let Size { width, height } = shapes[shape].size;
        let ports = if width <= DOT { 0 } else { (arrows[shape].div_ceil(2) + 1).min(MOST_PORTS) };
        let roomy = Size { width, height: ports as f64 * PORT_HEIGHT };
        let wanted = pins[shape].and_then(|it| it.size).unwrap_or(roomy);
        Rectangle::from_corner(
            Point::default(),
            Size { width: width.max(wanted.width), height: height.max(wanted.height) },
        )
    };
    let mut boxes: Vec<Rectangle> = (0..shapes.len()).map(least).collect();
    for holder in (0..shapes.len()).rev().filter(|&it| !members[it].is_empty()) {
        let height = shapes[holder].size.height;
        // A box that has been drawn around these has room for them, however near its border they are.
        let padding = if pins[holder].is_some_and(|it| it.size.is_some()) { 0.0 } else { PADDING };
        let inside = Point { x: padding.max(GAP), y: height + padding / 2.0 };
        place_level(&members[holder], Some(inside), (shapes, links, pins), &mut boxes);
        let corner = Rectangle::around(members[holder].iter().map(|&it| boxes[it])).corner();
        let slack = |gap: f64| if pins[holder].is_some() { gap.max(0.0) } else { gap };
        let (x, y) = (slack(inside.x - corner.x), slack(inside.y - corner.y));
        members[holder].iter().for_each(|&it| boxes[it].center = boxes[it].center.moved(x, y));
        let end = Rectangle::around(members[holder].iter().map(|&it| boxes[it])).far_corner();
        let (size, padding) = (&mut boxes[holder].size, padding.max(GAP));
        *size = Size {
            width: size.width.max(end.x + padding),
            height: size.height.max(end.y + padding),
        };
    }
    place_level(&members[shapes.len()], None, (shapes, links, pins), &mut boxes);
    for (place, parent) in
        shapes.iter().enumerate().filter_map(|(place, it)| Some((place, it.parent?)))
    {
        let corner = boxes[parent].corner();
        boxes[place].center = boxes[place].center.moved(corner.x, corner.y);
    }
    boxes
}

/// Those that are not pinned stay right of and below `inside`.
fn place_level(
    members: &[usize],
    inside: Option<Point>,
    (shapes, links, pins): (&[Shape], &[Link], &[Option<Pin>]),
    boxes: &mut [Rectangle],
) {
    let mut order = members.to_vec();
    order.sort_by_key(|&it| (pins[it].is_none(), shapes[it].size.width <= DOT));
    let member_with = |shape: usize| {
        std::iter::successors(Some(shape), |&it| shapes[it].parent)
            .find(|it| members.binary_search(it).is_ok())
    };
    let mut placed: Vec<usize> = Vec::new();
    for &shape in &order {
        let size = boxes[shape].size;
        let (wanted, gap) = match pins[shape] {
            Some(pin) => (Rectangle::from_corner(pin.corner, size), GAP),
            None => {
                let ends = links
                    .iter()
                    .flat_map(|it| [(it.from, it.to), (it.to, it.from)])
                    .filter(|it| it.0 == shape);
                let neighbours = ends
                    .filter_map(|(_, other)| member_with(other))
                    .filter(|it| placed.contains(it));
                let mut near: Vec<usize> = neighbours.collect();
                near.extend(placed.last().filter(|_| near.is_empty()));
                let gap = match size.width <= DOT {
                    true => PADDING / 2.0,
                    false => ROOM * (1.0 + near.len().saturating_sub(2).min(8) as f64 / 4.0),
                };
                let near = Rectangle::around(near.into_iter().map(|it| boxes[it]));
                let is_a_source = links.iter().any(|it| it.from == shape)
                    && links.iter().all(|it| it.to != shape);
                let back = (near.size.width + size.width) / 2.0 + gap + PADDING;
                let center = near.center.moved(if is_a_source { -back } else { 0.0 }, 0.0);
                let x = inside.map_or(center.x, |it| center.x.max(it.x + size.width / 2.0));
                (Rectangle { center: Point { x, ..center }, size }, gap)
            }
        };
        let is_free = |spot: &Rectangle| {
            let is_inside = pins[shape].is_some()
                || inside.is_none_or(|it| spot.corner().x >= it.x && spot.corner().y >= it.y);
            is_inside && placed.iter().all(|&it| !boxes[it].overlaps(spot.grown(gap)))
        };
        boxes[shape] = spiral(wanted).find(is_free).unwrap_or(wanted);
        placed.push(shape);
    }
}

/// `first`, and then places ever further from it, those to its left first.
pub fn spiral(first: Rectangle) -> impl Iterator<Item = Rectangle> {
    const DIRECTIONS: u32 = 12;
    let radii =
        std::iter::successors(Some(12.0_f64), |it| Some((it + 12.0).max(it * 1.1))).take(90);
    let ring = move |radius: f64| {
        (0..DIRECTIONS).map(move |step| {
            let (y, x) =
                (f64::from(step) / f64::from(DIRECTIONS) * std::f64::consts::TAU).sin_cos();
            Rectangle {
                center: first.center.moved((-x * radius).round(), (y * radius).round()),
                ..first
            }
        })
    };
    [first].into_iter().chain(radii.flat_map(ring))
}
