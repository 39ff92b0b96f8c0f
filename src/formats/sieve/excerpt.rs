//! A text with parts cut out, and the way back to its places.

use std::ops::Range;

use crate::model::Span;

pub struct Excerpt {
    pub text: String,
    /// For each piece that is left, its start here and its start in the source.
    starts: Vec<(usize, usize)>,
}

impl Excerpt {
    /// `cuts` are in the order of the source, and apart.
    pub fn new(source: &str, cuts: &[Range<usize>]) -> Self {
        let mut excerpt = Self { text: String::new(), starts: Vec::new() };
        let mut at = 0;
        for cut in cuts.iter().chain([&(source.len()..source.len())]) {
            excerpt.starts.push((excerpt.text.len(), at));
            excerpt.text.push_str(&source[at..cut.start]);
            at = cut.end;
        }
        excerpt
    }

    /// The place in the source of `span`, as far as the next cut.
    pub fn locate(&self, span: Span) -> Span {
        let piece = self.starts.partition_point(|&(here, _)| here <= span.start()) - 1;
        let (here, there) = self.starts[piece];
        let end = self.starts.get(piece + 1).map_or(span.end(), |&(next, _)| next.min(span.end()));
        Span::new(span.start() - here, end - here).shifted(there)
    }
}
