//! Arrows between boxes that are already placed: from border to border, round what is in the way.

use std::iter::successors;

use petgraph::algo::astar;
use petgraph::graph::UnGraph;
use rayon::prelude::*;

use super::geometry::{Link, Point, Rectangle, Route, Size};
use super::nest::Shape;
use super::pins::spiral;

/// How far an arrow goes straight out from a border, and keeps from a box that it passes.
const STUB: f64 = 16.0;
const CLEARANCE: f64 = 14.0;
/// An arrow that more boxes than this stand in the way of crosses the rest.
const MOST_OBSTACLES: usize = 14;
/// Between arrows that go round the same corner.
const LANE: f64 = 26.0;
/// With more arrows than this, they share corners, and a label may lie on the line of another.
const MOST_LINES_AVOIDED: usize = 150;

/// One end of an arrow: the direction in which it leaves its box, and where.
#[derive(Clone, Copy)]
struct End {
    shape: usize,
    outwards: (i8, i8),
    /// The middle of the box at the other end.
    aim: Point,
    at: Point,
}

/// By link, as is `kept`: the routes that still fit.
pub fn route(
    shapes: &[Shape],
    boxes: &[Rectangle],
    links: &[Link],
    kept: Vec<Option<Route>>,
) -> Vec<Route> {
    let mut is_holder = vec![false; shapes.len()];
    shapes.iter().filter_map(|it| it.parent).for_each(|parent| is_holder[parent] = true);
    // Of a box that holds others, only the heading is solid.
    let solid = |shape: usize| match is_holder[shape] {
        true => Rectangle::from_corner(boxes[shape].corner(), shapes[shape].size),
        false => boxes[shape],
    };
    let solids: Vec<Rectangle> = (0..shapes.len()).map(solid).collect();
    let ends = ends(boxes, &solids, links);
    let bows = bows(boxes, links, &ends);
    let line_of = |place: usize, used: &[Point]| {
        if let Some(route) = &kept[place] {
            return route.line();
        }
        let (link, [from, to]) = (&links[place], ends[place]);
        let lineage = |end: usize| successors(Some(end), |&it| shapes[it].parent);
        let holders: Vec<usize> =
            lineage(link.from).skip(1).chain(lineage(link.to).skip(1)).collect();
        let is_beside =
            |&it: &usize| shapes[it].parent.is_none_or(|parent| holders.contains(&parent));
        let obstacles = (0..shapes.len())
            .filter(is_beside)
            .map(|it| if holders.contains(&it) { solids[it] } else { boxes[it] });
        let stub = |end: End| {
            end.at.moved(f64::from(end.outwards.0) * STUB, f64::from(end.outwards.1) * STUB)
        };
        let (obstacles, stubs): (Vec<_>, _) = (obstacles.collect(), [stub(from), stub(to)]);
        let bowed = bows[place].map(|it| vec![stubs[0], it, stubs[1]]);
        let bowed =
            bowed.filter(|way| !obstacles.iter().any(|it| it.grown(GRAZE).is_crossed_by(way)));
        let way = bowed.unwrap_or_else(|| shortest_way(stubs, obstacles, used));
        [vec![from.at], way, vec![to.at]].concat()
    };
    let avoids_lines = links.len() <= MOST_LINES_AVOIDED;
    let mut lines: Vec<Vec<Point>> = Vec::new();
    if avoids_lines {
        (0..links.len()).for_each(|it| lines.push(line_of(it, &lines.concat())));
    } else {
        lines = (0..links.len()).into_par_iter().map(|it| line_of(it, &[])).collect();
    }

    let mut taken = solids.clone();
    let borders = (0..shapes.len()).filter(|&it| is_holder[it]).map(|it| boxes[it]);
    taken.extend(borders.flat_map(sides));
    let avoided = if avoids_lines { &lines[..] } else { &[] };
    let is_kept = |it: &usize| kept[*it].is_some();
    // The label of a short arrow has the fewest places to go.
    let mut order: Vec<usize> = (0..links.len()).collect();
    order.sort_by_cached_key(|it| (!is_kept(it), length_of(&lines[*it]) as u64));
    let new: Vec<usize> = (0..avoided.len()).filter(|it| !is_kept(it)).collect();
    let mut routes = kept;
    for it in order {
        let line = &lines[it];
        let label = routes[it].as_ref().map(|it| it.label);
        let label = label.filter(|label| !new.iter().any(|&it| label.is_crossed_by(&lines[it])));
        let label = label.unwrap_or_else(|| label_beside(line, links[it].label, &taken, avoided));
        routes[it]
            .get_or_insert_with(|| Route { start: line[0], curves: rounded(line), label })
            .label = label;
        taken.extend(has_text(links[it].label).then_some(label));
    }
    routes.into_iter().flatten().collect()
}

/// By link: a point that it bends out to, where several join the same two boxes and each needs room for its label.
fn bows(boxes: &[Rectangle], links: &[Link], ends: &[[End; 2]]) -> Vec<Option<Point>> {
    let pair = |&it: &usize| (links[it].from.min(links[it].to), links[it].from.max(links[it].to));
    let mut order: Vec<usize> =
        (0..links.len()).filter(|&it| links[it].from != links[it].to).collect();
    order.sort_by_key(pair);
    let mut bows = vec![None; links.len()];
    for group in order.chunk_by_mut(|a, b| pair(a) == pair(b)).filter(|it| it.len() > 1) {
        let (one, other) = pair(&group[0]);
        let (from, to) = (boxes[one].center, boxes[other].center);
        let length = from.distance_to(to).max(1.0);
        let (x, y) = ((to.y - from.y) / length, (from.x - to.x) / length);
        let middle = |it: usize| ends[it][0].at.towards(ends[it][1].at, 0.5);
        let aside = |it: usize| middle(it).x * x + middle(it).y * y;
        group.sort_by(|&a, &b| aside(a).total_cmp(&aside(b)));
        let (across, down) = boxes[one].gaps(boxes[other]);
        let apart = (across.max(down) / 6.0).min(36.0);
        for (place, &it) in (0..).zip(group.iter()).filter(|_| apart > STUB) {
            let by = (f64::from(place) - (group.len() - 1) as f64 / 2.0) * apart;
            bows[it] = Some(middle(it).moved(x * by, y * by));
        }
    }
    bows
}

fn length_of(line: &[Point]) -> f64 {
    line.windows(2).map(|leg| leg[0].distance_to(leg[1])).sum()
}

fn has_text(label: Size) -> bool {
    label.width > 8.0
}

fn sides(it: Rectangle) -> [Rectangle; 4] {
    let corners = it.corners().map(|center| Rectangle { center, size: Size::default() }.grown(0.5));
    [0, 1, 2, 3].map(|side| Rectangle::around([corners[side], corners[(side + 1) % 4]]))
}

/// By link. Those on one side of a box are spread along it, in the order of where they lead.
fn ends(boxes: &[Rectangle], solids: &[Rectangle], links: &[Link]) -> Vec<[End; 2]> {
    let end = |shape: usize, other: usize, on_a_loop: (i8, i8)| {
        let (own, aim) = (boxes[shape], boxes[other].center);
        let (across, down) = own.gaps(boxes[other]);
        let [x, y] = [aim.x - own.center.x, aim.y - own.center.y].map(|it| it.signum() as i8);
        let is_beside =
            across > 3.0 * STUB && (down < 2.0 * across || down > 400.0) || across > down;
        let choices = match is_beside {
            _ if shape == other => [on_a_loop; 4],
            true => [(x, 0), (0, y), (0, -y), (-x, 0)],
            false => [(0, y), (x, 0), (-x, 0), (0, -y)],
        };
        let has_room = |&(x, y): &(i8, i8)| {
            let [x, y] = [x, y].map(|it| f64::from(it) * (STUB + GRAZE));
            let moved = Rectangle { center: own.center.moved(x, y), ..own };
            !solids.iter().any(|it| it.overlaps(moved) && !it.overlaps(own))
        };
        let outwards = choices.into_iter().find(has_room).unwrap_or(choices[0]);
        End { shape, outwards, aim, at: own.center }
    };
    let mut ends: Vec<[End; 2]> = links
        .iter()
        .map(|it| [end(it.from, it.to, (1, 0)), end(it.to, it.from, (0, -1))])
        .collect();
    let mut all: Vec<&mut End> = ends.iter_mut().flatten().collect();
    let along = |it: &End| if it.outwards.0 == 0 { it.aim.x } else { it.aim.y };
    all.sort_by(|a, b| {
        (a.shape, a.outwards).cmp(&(b.shape, b.outwards)).then(along(a).total_cmp(&along(b)))
    });
    for side in all.chunk_by_mut(|a, b| (a.shape, a.outwards) == (b.shape, b.outwards)) {
        let (count, Size { width, height }) = (side.len() as f64, boxes[side[0].shape].size);
        for (place, end) in (0..).zip(side) {
            let offset = |length: f64| {
                (f64::from(place) - (count - 1.0) / 2.0)
                    * ((length - 16.0).max(0.0) / count).min(22.0)
            };
            end.at = match end.outwards {
                (0, y) => end.at.moved(offset(width), f64::from(y) * height / 2.0),
                (x, _) => end.at.moved(f64::from(x) * width / 2.0, offset(height)),
            };
        }
    }
    ends
}

/// By the corners of the obstacles, of which only those that a way has run into are looked at.
/// Where another arrow has `used` a corner, it takes a wider turn if it can.
fn shortest_way(ends: [Point; 2], mut others: Vec<Rectangle>, used: &[Point]) -> Vec<Point> {
    let (mut way, mut met) = (ends.to_vec(), Vec::<Rectangle>::new());
    let holds_an_end = |it: Rectangle| {
        ends.iter().any(|&center| it.overlaps(Rectangle { center, size: Size::default() }))
    };
    others.retain(|it| !holds_an_end(it.grown(GRAZE)));
    while met.len() < MOST_OBSTACLES
        && let Some(place) = others.iter().position(|it| it.grown(GRAZE).is_crossed_by(&way))
    {
        met.push(others.swap_remove(place));
        let mut graph = UnGraph::<Point, f64>::default();
        let [start, goal] = ends.map(|it| graph.add_node(it));
        for (it, corner) in met.iter().flat_map(|it| [0, 1, 2, 3].map(|corner| (it, corner))) {
            let lane =
                |number: u8| it.grown(CLEARANCE + f64::from(number) * LANE).corners()[corner];
            graph.add_node(lane(0));
            if used.contains(&lane(0)) {
                graph.add_node((1..4).map(lane).find(|it| !used.contains(it)).unwrap_or(lane(1)));
            }
        }
        let toll = |it: Point| if used.contains(&it) { 2.0 * LANE } else { 0.0 };
        for one in graph.node_indices() {
            for other in graph.node_indices().take(one.index()) {
                let (from, to) = (graph[one], graph[other]);
                if met.iter().all(|it| !it.grown(GRAZE).is_crossed(from, to)) {
                    graph.add_edge(one, other, from.distance_to(to) + BEND + toll(from) + toll(to));
                }
            }
        }
        let Some((_, found)) = astar(
            &graph,
            start,
            |it| it == goal,
            |it| *it.weight(),
            |it| graph[it].distance_to(ends[1]),
        ) else {
            break;
        };
        way = found.into_iter().map(|it| graph[it]).collect();
    }
    way
}

/// A line that comes nearer to a box than this counts as crossing it.
const GRAZE: f64 = 6.0;
/// What a bend costs, as a length.
const BEND: f64 = 10.0;

fn rounded(line: &[Point]) -> Vec<[Point; 3]> {
    let mut curves = Vec::new();
    for bend in line.windows(3) {
        // A slight bend can be wide, and still cut its corner by as little as a sharp one.
        let turn = bend[1].distance_to(bend[1].nearest_between(bend[0], bend[2]));
        let shorter = bend[1].distance_to(bend[0]).min(bend[1].distance_to(bend[2]));
        let radius = (12.0 * shorter / turn.max(1.0)).clamp(18.0, 90.0);
        let near =
            |other: Point| bend[1].towards(other, (radius / bend[1].distance_to(other)).min(0.5));
        let (before, after) = (near(bend[0]), near(bend[2]));
        curves.extend([[before; 3], [bend[1], bend[1], after]]);
    }
    curves.extend(
        line.windows(2)
            .last()
            .map(|leg| [leg[0].towards(leg[1], 0.6), leg[0].towards(leg[1], 0.7), leg[1]]),
    );
    curves
}

/// As near the middle of `line` as there is room that is not `taken`, and that none of `lines` crosses.
fn label_beside(
    line: &[Point],
    size: Size,
    taken: &[Rectangle],
    lines: &[Vec<Point>],
) -> Rectangle {
    let length = length_of(line);
    let beside = |part: f64, gap: f64| {
        let mut left = length * part;
        let leg = line.windows(2).find(|leg| {
            left -= leg[0].distance_to(leg[1]);
            left <= 0.0
        });
        let leg = leg.unwrap_or(&line[..2]);
        let span = leg[0].distance_to(leg[1]).max(1.0);
        let (point, x, y) = (
            leg[1].towards(leg[0], -left / span),
            (leg[1].y - leg[0].y) / span,
            (leg[0].x - leg[1].x) / span,
        );
        let away = (size.width * x.abs() + size.height * y.abs()) / 2.0 + gap;
        let above = if y > 0.0 { -away } else { away };
        [above, -above].map(|by| Rectangle { center: point.moved(x * by, y * by), size })
    };
    let middle = beside(0.5, 2.0)[0];
    if !has_text(size) {
        return middle;
    }
    let parts =
        || (0..12).flat_map(|step| [0.5 - f64::from(step) * 0.04, 0.5 + f64::from(step) * 0.04]);
    let along = |gap: f64| parts().flat_map(move |part| beside(part, gap));

    let is_clear = |spot: &Rectangle| {
        taken.iter().all(|it| !it.overlaps(*spot)) && !lines.iter().any(|it| spot.is_crossed_by(it))
    };
    let near = [2.0, 8.0, 16.0, 28.0].into_iter().flat_map(along);
    near.chain(spiral(middle)).find(is_clear).unwrap_or(middle)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::super::pins::{Pin, place};
    use super::*;

    #[test]
    fn arrows_meet_borders_and_go_round_states_and_labels_cover_nothing() {
        for seed in crate::testing::seeds(100) {
            let rng = &mut Rng::with_seed(seed);
            let count = rng.usize(2..9);
            let shapes: Vec<Shape> = (0..count)
                .map(|_| Shape {
                    size: Size { width: 90.0, height: 40.0 },
                    parent: None,
                    is_first: false,
                })
                .collect();
            let cells = rng.choose_multiple(0..20, count).into_iter();
            let pin =
                |cell: u8| Point { x: f64::from(cell % 5) * 170.0, y: f64::from(cell / 5) * 110.0 };
            let pins: Vec<Option<Pin>> = cells
                .map(|cell| (cell > 2).then(|| Pin { corner: pin(cell), size: None }))
                .collect();
            let link = |_| Link {
                label: Size { width: 80.0, height: 19.0 },
                ..Link::new(rng.usize(..count), rng.usize(..count))
            };
            let links: Vec<Link> = (0..10).map(link).collect();
            let boxes = place(&shapes, &links, &pins);
            assert!(
                pins.iter()
                    .zip(&boxes)
                    .all(|(pin, it)| pin.is_none_or(|pin| pin.corner == it.corner())),
                "seed {seed}"
            );
            let routes = route(&shapes, &boxes, &links, vec![None; links.len()]);
            for (number, (link, route)) in links.iter().zip(&routes).enumerate() {
                let mut line = vec![route.start];
                for &[one, other, end] in &route.curves {
                    let ends = line[line.len() - 1].towards(end, 0.5);
                    line.extend([ends.towards(one.towards(other, 0.5), 0.75), end]);
                }
                for (center, shape) in [(line[0], link.from), (line[line.len() - 1], link.to)] {
                    let (across, down) =
                        boxes[shape].gaps(Rectangle { center, size: Size::default() });
                    assert!(across.max(down).abs() < 0.01, "seed {seed}");
                }
                let is_crossed = |it: &Rectangle| it.grown(-0.5).is_crossed_by(&line);
                assert!(!boxes.iter().any(is_crossed), "seed {seed}");
                assert!(!routes.iter().any(|it| is_crossed(&it.label.grown(-6.0))), "seed {seed}");
                let mut covered = boxes.iter().chain(routes[..number].iter().map(|it| &it.label));
                assert!(!covered.any(|it| it.overlaps(route.label)), "seed {seed}");
            }
        }
    }
}
