//! What goes into a layout, and what comes out.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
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

#[derive(Clone)]
pub struct Route {
    pub start: Point,
    /// Cubic Bézier curves: two control points and an end each.
    pub curves: Vec<[Point; 3]>,
    pub label: Rectangle,
}

impl Route {
    /// With the control points, which the curves stay close to.
    pub fn line(&self) -> Vec<Point> {
        let mut line: Vec<Point> =
            [self.start].into_iter().chain(self.curves.iter().flatten().copied()).collect();
        line.dedup();
        line
    }

    pub fn touches(&self, area: Rectangle) -> bool {
        self.label.overlaps(area) || area.is_crossed_by(&self.line())
    }

    /// A line from the label to the arrow, where a crowd has pushed the two apart.
    pub fn tie(&self) -> Option<[Point; 2]> {
        const NEAR: f64 = 7.0;
        let line = self.line();
        if self.label.grown(NEAR).is_crossed_by(&line) {
            return None;
        }
        let center = self.label.center;
        let to = line
            .windows(2)
            .map(|leg| center.nearest_between(leg[0], leg[1]))
            .min_by(|a, b| a.distance_to(center).total_cmp(&b.distance_to(center)))?;
        let (near, far) = (self.label.corner(), self.label.far_corner());
        Some([Point { x: to.x.clamp(near.x, far.x), y: to.y.clamp(near.y, far.y) }, to])
    }
}

impl Point {
    /// `hypot` is several times slower, and guards against sizes that no diagram has.
    pub fn distance_to(self, other: Self) -> f64 {
        ((self.x - other.x).powi(2) + (self.y - other.y).powi(2)).sqrt()
    }

    pub fn nearest_between(self, from: Self, to: Self) -> Self {
        let along = (self.x - from.x) * (to.x - from.x) + (self.y - from.y) * (to.y - from.y);
        from.towards(to, (along / from.distance_to(to).powi(2).max(1.0)).clamp(0.0, 1.0))
    }

    /// The point that is `part` of the way to `other`.
    pub fn towards(self, other: Self, part: f64) -> Self {
        Self { x: self.x + (other.x - self.x) * part, y: self.y + (other.y - self.y) * part }
    }

    pub fn moved(self, x: f64, y: f64) -> Self {
        Self { x: self.x + x, y: self.y + y }
    }
}

impl Rectangle {
    pub fn from_corner(corner: Point, size: Size) -> Self {
        Self { center: corner.moved(size.width / 2.0, size.height / 2.0), size }
    }

    /// The top left one.
    pub fn corner(self) -> Point {
        self.center.moved(-self.size.width / 2.0, -self.size.height / 2.0)
    }

    pub fn far_corner(self) -> Point {
        self.center.moved(self.size.width / 2.0, self.size.height / 2.0)
    }

    pub fn grown(self, by: f64) -> Self {
        Self {
            size: Size { width: self.size.width + 2.0 * by, height: self.size.height + 2.0 * by },
            ..self
        }
    }

    /// The room between the two across, and down. Both are negative if they overlap.
    pub fn gaps(self, other: Self) -> (f64, f64) {
        let across =
            (self.center.x - other.center.x).abs() - (self.size.width + other.size.width) / 2.0;
        (
            across,
            (self.center.y - other.center.y).abs() - (self.size.height + other.size.height) / 2.0,
        )
    }

    pub fn overlaps(self, other: Self) -> bool {
        let (across, down) = self.gaps(other);
        across < 0.0 && down < 0.0
    }

    /// Positions are stored as whole numbers, so a box that has stayed may be a little off.
    pub fn is_about(self, other: Self) -> bool {
        self.corner().distance_to(other.corner()) < 3.0
            && self.far_corner().distance_to(other.far_corner()) < 3.0
    }

    pub fn corners(self) -> [Point; 4] {
        let (near, far) = (self.corner(), self.far_corner());
        [near, Point { y: near.y, ..far }, far, Point { x: near.x, ..far }]
    }

    pub fn is_crossed_by(self, line: &[Point]) -> bool {
        line.windows(2).any(|leg| self.is_crossed(leg[0], leg[1]))
    }

    /// Whether a line passes through its inside.
    pub fn is_crossed(self, from: Point, to: Point) -> bool {
        let (near, far) = (self.corner(), self.far_corner());
        if from.x.max(to.x) <= near.x
            || from.x.min(to.x) >= far.x
            || from.y.max(to.y) <= near.y
            || from.y.min(to.y) >= far.y
        {
            return false;
        }
        let (x, y) = (to.x - from.x, to.y - from.y);
        let offset = (self.center.x - from.x) * y - (self.center.y - from.y) * x;
        offset.abs() < (self.size.width * y.abs() + self.size.height * x.abs()) / 2.0
    }

    /// The least that holds them all.
    pub fn around(all: impl IntoIterator<Item = Self>) -> Self {
        let join = |one: Self, other: Self| {
            let near = Point {
                x: one.corner().x.min(other.corner().x),
                y: one.corner().y.min(other.corner().y),
            };
            let width = one.far_corner().x.max(other.far_corner().x) - near.x;
            Self::from_corner(
                near,
                Size { width, height: one.far_corner().y.max(other.far_corner().y) - near.y },
            )
        };
        all.into_iter()
            .reduce(join)
            .unwrap_or(Self { center: Point::default(), size: Size::default() })
    }
}
