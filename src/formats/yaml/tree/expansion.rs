//! Adds up what YAML comes to with its aliases expanded, without expanding them.

use rustc_hash::FxHashMap;

use super::bounds;
use crate::model::{Problem, Span};

#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    bytes: usize,
}

/// An anchor whose value is being read.
pub struct Anchor {
    place: usize,
    total_before: Size,
}

/// It never counts more than the tree would have.
#[derive(Default)]
pub struct Expansion<'a> {
    total: Size,
    /// The share of `total` that came through aliases.
    repeated: Size,
    /// By anchor: what is within its value.
    sizes: Vec<Size>,
    /// A name that is given again means the later anchor.
    places: FxHashMap<&'a str, usize>,
    /// The anchor that the next value has.
    waiting: Option<Anchor>,
}

impl<'a> Expansion<'a> {
    /// Counts a key or a value. An alias is one like any other, until it is repeated.
    pub fn count(&mut self, at: Span) -> Result<(), Problem> {
        self.total.nodes += 1;
        bounds::check_size(self.total.nodes, self.total.bytes, at)
    }

    pub fn define(&mut self, name: &'a str) {
        let place = self.sizes.len();
        self.sizes.push(Size::default());
        self.places.insert(name, place);
        self.waiting = Some(Anchor { place, total_before: self.total });
    }

    pub fn scalar(&mut self, bytes: usize) {
        self.total.bytes += bytes;
        let anchor = self.open();
        self.close(anchor);
    }

    /// Starts a list or a map. Returns what to close it with.
    pub fn open(&mut self) -> Option<Anchor> {
        self.waiting.take()
    }

    pub fn close(&mut self, anchor: Option<Anchor>) {
        if let Some(Anchor { place, total_before }) = anchor {
            let nodes = self.total.nodes - total_before.nodes;
            self.sizes[place] = Size { nodes, bytes: self.total.bytes - total_before.bytes };
        }
    }

    pub fn repeat(&mut self, name: &str, at: Span) -> Result<(), Problem> {
        let size = self.places.get(name).map(|&place| self.sizes[place]).unwrap_or_default();
        for sum in [&mut self.total, &mut self.repeated] {
            sum.nodes += size.nodes;
            sum.bytes += size.bytes;
        }
        bounds::check_size(self.total.nodes, self.total.bytes, at)
    }

    /// About how many bytes longer the text would be with its aliases written out.
    pub fn growth(&self) -> usize {
        const BYTES_BETWEEN_VALUES: usize = 2;
        self.repeated.bytes + BYTES_BETWEEN_VALUES * self.repeated.nodes
    }
}
