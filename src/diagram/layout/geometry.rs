//! What goes into a layout, and what comes out.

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
