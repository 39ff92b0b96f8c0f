//! Places in a source text.

use std::ops::Range;
use std::sync::OnceLock;

/// A range of bytes in a decoded source. The size limit keeps offsets within 32 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        let narrow = |offset: usize| u32::try_from(offset).unwrap_or(u32::MAX);
        Self { start: narrow(start), end: narrow(end.max(start)) }
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }

    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }

    /// The least span that holds both.
    pub fn join(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn shifted(self, by: usize) -> Self {
        Self::new(self.start() + by, self.end() + by)
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

/// A line and a column, both counted from 1. Columns count Unicode code points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// Turns offsets into positions.
pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
    /// The characters before each block, so that a file of one line is not counted for each place.
    before_blocks: OnceLock<Vec<usize>>,
}

const BLOCK_BYTES: usize = 4096;

fn characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| !matches!(byte, 0x80..=0xbf)).count()
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let after_breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        let starts = std::iter::once(0).chain(after_breaks).collect();
        Self { text, starts, before_blocks: OnceLock::new() }
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = floor_boundary(self.text, offset);
        let line = self.line_of(offset);
        let start = self.starts[line - 1];
        let before = match offset - start {
            0..BLOCK_BYTES => characters(&self.text.as_bytes()[start..offset]),
            _ => self.characters_before(offset) - self.characters_before(start),
        };
        Position { line, column: before + 1 }
    }

    fn characters_before(&self, offset: usize) -> usize {
        let bytes = self.text.as_bytes();
        let before_blocks = self.before_blocks.get_or_init(|| {
            let totals = bytes.chunks(BLOCK_BYTES).scan(0, |total, block| {
                *total += characters(block);
                Some(*total)
            });
            std::iter::once(0).chain(totals).collect()
        });
        let block = offset / BLOCK_BYTES;
        before_blocks[block] + characters(&bytes[block * BLOCK_BYTES..offset])
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    /// The bytes of a line, without its line break.
    pub fn range_of(&self, line: usize) -> Range<usize> {
        let start = self.starts[line - 1];
        let end = self.starts.get(line).copied().unwrap_or(self.text.len());
        start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len()
    }

    pub fn count(&self) -> usize {
        self.starts.len()
    }
}

/// The nearest offset at or before `offset` at which `text` can be cut.
pub fn floor_boundary(text: &str, offset: usize) -> usize {
    (0..=offset.min(text.len())).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_not_bytes() {
        let lines = Lines::new("a\r\nGröße: x");
        assert_eq!(lines.position(12), Position { line: 2, column: 8 });
        assert_eq!(lines.range_of(1), 0..1);
        assert_eq!(lines.position(999).line, 2);
        let long = format!("ö\n{}", "€".repeat(5_000));
        assert_eq!(Lines::new(&long).position(long.len()), Position { line: 2, column: 5_001 });
    }
}
