//! Boxes within boxes. What a box holds is laid out alone, and is then one box of the level above.
//!
//! A link that crosses a border is cut there. Inside, it ends at a point in a column of its own, on
//! the side that faces the link's other end. Outside, it meets the box at the height of that point.

use std::iter::successors;

use super::geometry::{Layout, Link, Point, Rectangle, Route, Size};
use super::grid::{Grid, slots_needed};
use super::{order, rank, route, spread};

/// Past this many slots a picture would be slow to make and of no use to look at.
const MOST_SLOTS: usize = 50_000;

pub struct Shape {
    /// For one that holds others, the size of its heading.
    pub size: Size,
    pub parent: Option<usize>,
    /// The flow of its level starts here.
    pub is_first: bool,
}

/// No link may join a shape that holds others to itself, or to one of those.
/// None if the picture would be too large.
pub fn arrange(shapes: &[Shape], links: &[Link]) -> Option<Layout> {
    let mut nest = Nest::new(shapes, links);
    let mut whole = nest.fill(nest.top(), &[])?;
    whole.boxes.sort_by_key(|&(shape, _)| shape);
    whole.routes.sort_by_key(|&(link, _)| link);
    Some(Layout {
        size: whole.size,
        boxes: whole.boxes.into_iter().map(|(_, rectangle)| rectangle).collect(),
        routes: whole.routes.into_iter().map(|(_, route)| route).collect(),
    })
}

struct Nest<'a> {
    shapes: &'a [Shape],
    links: &'a [Link],
    /// By shape, and then for the top: the shapes right inside it.
    members: Vec<Vec<usize>>,
    /// Likewise: the links for which it is the innermost that holds both ends.
    own_links: Vec<Vec<usize>>,
    slots: usize,
}

/// A link that passes the border of a shape.
#[derive(Clone, Copy)]
struct Crossing {
    link: usize,
    is_leaving: bool,
    is_right: bool,
}

/// What a shape holds, laid out from its own corner.
#[derive(Default)]
struct Contents {
    size: Size,
    boxes: Vec<(usize, Rectangle)>,
    routes: Vec<(usize, Route)>,
    /// By crossing: the part of its link that is inside.
    stubs: Vec<Route>,
}

/// One level, as boxes that hold nothing. The members come first, then a point for each crossing.
struct Level {
    ranks: Vec<usize>,
    /// The level's own links, then its crossings.
    pieces: Vec<Link>,
    /// By piece: the link that it is part of.
    links: Vec<usize>,
}

impl<'a> Nest<'a> {
    fn new(shapes: &'a [Shape], links: &'a [Link]) -> Self {
        let lists = vec![Vec::new(); shapes.len() + 1];
        let mut nest = Self { shapes, links, members: lists.clone(), own_links: lists, slots: 0 };
        let top = nest.top();
        for (place, shape) in shapes.iter().enumerate() {
            nest.members[shape.parent.unwrap_or(top)].push(place);
        }
        for (place, link) in links.iter().enumerate() {
            let holds_target = |&outer: &usize| nest.lineage(link.to).any(|it| it == outer);
            let holder = nest.lineage(link.from).skip(1).find(holds_target);
            nest.own_links[holder.unwrap_or(top)].push(place);
        }
        nest
    }

    fn top(&self) -> usize {
        self.shapes.len()
    }

    fn lineage(&self, shape: usize) -> impl Iterator<Item = usize> {
        successors(Some(shape), |&inner| self.shapes[inner].parent)
    }

    fn fill(&mut self, holder: usize, crossings: &[Crossing]) -> Option<Contents> {
        let mut level = self.level(holder, crossings);
        self.slots += slots_needed(&level.pieces, &level.ranks);
        if self.slots > MOST_SLOTS {
            return None;
        }
        let members = self.members[holder].clone();
        let mut sizes = vec![Size::default(); level.ranks.len()];
        let mut filled = Vec::new();
        for (place, &member) in members.iter().enumerate() {
            let heading = self.shapes[member].size;
            sizes[place] = heading;
            if self.members[member].is_empty() {
                continue;
            }
            let passing = self.passing(&level, place, member);
            let inner: Vec<Crossing> = passing.iter().map(|&(_, crossing)| crossing).collect();
            let mut contents = self.fill(member, &inner)?;
            let Size { width, height } = contents.size;
            sizes[place] =
                Size { width: width.max(heading.width), height: height + heading.height };
            // From here on, it is measured from the middle of its box.
            contents.shift(Point { x: -width / 2.0, y: (heading.height - height) / 2.0 });
            for (&(piece, crossing), stub) in passing.iter().zip(&contents.stubs) {
                match crossing.is_leaving {
                    true => level.pieces[piece].from_port = Some(stub.end().y),
                    false => level.pieces[piece].to_port = Some(stub.start.y),
                }
            }
            filled.push((place, passing, contents));
        }

        let Layout { size, boxes, mut routes } = arrange_level(&sizes, &level.pieces, &level.ranks);
        let mut all = Contents { size, ..Contents::default() };
        for (place, passing, mut contents) in filled {
            contents.shift(boxes[place].center);
            for ((piece, crossing), stub) in passing.into_iter().zip(contents.stubs) {
                match crossing.is_leaving {
                    true => routes[piece].prepend(stub),
                    false => routes[piece].append(stub),
                }
            }
            all.boxes.extend(contents.boxes);
            all.routes.extend(contents.routes);
        }
        all.stubs = routes.split_off(routes.len() - crossings.len());
        all.boxes.extend(members.into_iter().zip(boxes));
        all.routes.extend(level.links.into_iter().zip(routes));
        Some(all)
    }

    fn level(&self, holder: usize, crossings: &[Crossing]) -> Level {
        let members = &self.members[holder];
        let member_with = |shape: usize| {
            let found = self.lineage(shape).find_map(|outer| members.binary_search(&outer).ok());
            found.expect("the level holds this end")
        };
        let mut links = self.own_links[holder].clone();
        let between_members = |&link: &usize| {
            let link = self.links[link];
            Link { from: member_with(link.from), to: member_with(link.to), ..link }
        };
        let mut pieces: Vec<Link> = links.iter().map(between_members).collect();
        let first = members.iter().position(|&member| self.shapes[member].is_first);
        let mut ranks = rank::ranks(members.len(), &pieces, first.as_slice());
        if crossings.iter().any(|crossing| !crossing.is_right) {
            ranks.iter_mut().for_each(|rank| *rank += 1);
        }
        let right = ranks.iter().max().map_or(0, |last| last + 1);
        for crossing in crossings {
            let (link, border) = (self.links[crossing.link], ranks.len());
            ranks.push(if crossing.is_right { right } else { 0 });
            links.push(crossing.link);
            pieces.push(match crossing.is_leaving {
                true => {
                    Link { from_port: link.from_port, ..Link::new(member_with(link.from), border) }
                }
                false => Link { to_port: link.to_port, ..Link::new(border, member_with(link.to)) },
            });
        }
        Level { ranks, pieces, links }
    }

    /// The pieces that pass the border of `member`, which is the level's box at `place`.
    fn passing(&self, level: &Level, place: usize, member: usize) -> Vec<(usize, Crossing)> {
        let mut passing = Vec::new();
        for (number, (piece, &link)) in level.pieces.iter().zip(&level.links).enumerate() {
            let is_leaving = piece.from == place && self.links[link].from != member;
            let is_entering = piece.to == place && self.links[link].to != member;
            if is_leaving || is_entering {
                let other = if is_leaving { piece.to } else { piece.from };
                let is_right = level.ranks[other] > level.ranks[place];
                passing.push((number, Crossing { link, is_leaving, is_right }));
            }
        }
        passing
    }
}

impl Contents {
    fn shift(&mut self, by: Point) {
        self.boxes.iter_mut().for_each(|(_, rectangle)| rectangle.center.shift(by));
        let routes = self.routes.iter_mut().map(|(_, route)| route);
        for route in routes.chain(&mut self.stubs) {
            let points = route.curves.iter_mut().flatten();
            points.chain([&mut route.start, &mut route.label.center]).for_each(|it| it.shift(by));
        }
    }
}

impl Point {
    fn shift(&mut self, by: Self) {
        self.x += by.x;
        self.y += by.y;
    }
}

impl Route {
    fn end(&self) -> Point {
        self.curves.last().map_or(self.start, |curve| curve[2])
    }

    fn append(&mut self, next: Self) {
        self.curves.push([self.end(), next.start, next.start]);
        self.curves.extend(next.curves);
    }

    fn prepend(&mut self, earlier: Self) {
        let label = self.label;
        let rest = std::mem::replace(self, Self { label, ..earlier });
        self.append(rest);
    }
}

/// For boxes that hold no others.
fn arrange_level(boxes: &[Size], links: &[Link], ranks: &[usize]) -> Layout {
    let mut grid = Grid::new(boxes, links, ranks);
    order::untangle(&mut grid);
    spread::settle(&mut grid);
    route::trace(&grid, links)
}
