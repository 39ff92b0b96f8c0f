//! From a stream of bytes in any common encoding to numbered lines, in bounded memory.

use std::io::{self, Read};

use super::remark::{ReadError, Remark};
use super::stream;

pub const ROW_BYTES: usize = 1024 * 1024;
/// Of all that is read to find the header.
const HEAD_BYTES: usize = 32 * ROW_BYTES;
const HEAD_LINES: u64 = 100_000;
/// Bytes asked of the input at a time.
const CHUNK: usize = 64 * 1024;

pub struct Lines<'a> {
    input: Box<dyn Read + 'a>,
    chunk: Vec<u8>,
    /// The start of a line whose end has not come yet.
    partial: Vec<u8>,
    /// Whole lines, each ending in a line feed. Those before `next` have been handed out.
    text: String,
    next: Place,
    /// Lines that have been handed out are kept, to go back to.
    is_marked: bool,
    /// A line feed that comes next is the rest of a line break already counted.
    is_after_return: bool,
    has_ended: bool,
}

/// The start of a line.
#[derive(Clone, Copy)]
pub struct Place {
    offset: usize,
    number: u64,
}

impl<'a> Lines<'a> {
    pub fn new(mut input: impl Read + 'a) -> Result<Self, ReadError> {
        let mut start = Vec::new();
        input.by_ref().take(stream::START_BYTES).read_to_end(&mut start)?;
        refuse_binary(&start)?;
        Ok(Self {
            input: stream::open(start, input),
            chunk: vec![0; CHUNK],
            partial: Vec::new(),
            text: String::new(),
            next: Place { offset: 0, number: 1 },
            is_marked: false,
            is_after_return: false,
            has_ended: false,
        })
    }

    /// The next line without its line break, and its number.
    #[inline(always)]
    pub fn next(&mut self) -> Result<Option<(u64, &str)>, ReadError> {
        if self.is_drained() && !self.fill()? {
            return Ok(None);
        }
        let Place { offset, number } = self.next;
        let rest = &self.text[offset..];
        let bytes = rest.as_bytes();
        let end = memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len() - 1);
        let break_length = if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 };
        self.next = Place { offset: offset + end + break_length, number: number + 1 };
        Ok(Some((number, &rest[..end])))
    }

    pub fn is_drained(&self) -> bool {
        self.next.offset == self.text.len()
    }

    /// The place of the next line, which `rewind` can go back to until `unmark`.
    pub fn mark(&mut self) -> Place {
        self.is_marked = true;
        self.next
    }

    pub fn rewind(&mut self, place: Place) {
        self.next = place;
    }

    pub fn unmark(&mut self) {
        self.is_marked = false;
    }

    /// Reads until there is another whole line. Returns whether there is one.
    #[cold]
    fn fill(&mut self) -> Result<bool, ReadError> {
        if !self.is_marked {
            self.text.clear();
            self.next.offset = 0;
        } else if self.text.len() > HEAD_BYTES || self.next.number > HEAD_LINES {
            return Err(Remark::new(self.next.number, "there is still no header here").into());
        }
        while self.is_drained() && !self.has_ended {
            match self.input.read(&mut self.chunk) {
                Ok(0) => self.end_input(),
                Ok(length) => self.take_chunk(length)?,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(!self.is_drained())
    }

    fn end_input(&mut self) {
        self.has_ended = true;
        if !self.partial.is_empty() {
            self.partial.push(b'\n');
            stream::push_lines(&mut self.text, &self.partial);
        }
    }

    fn take_chunk(&mut self, length: usize) -> Result<(), Remark> {
        let mut chunk = &self.chunk[..length];
        if std::mem::replace(&mut self.is_after_return, chunk.ends_with(b"\r")) {
            chunk = chunk.strip_prefix(b"\n").unwrap_or(chunk);
        }
        let first_break = memchr::memchr2(b'\n', b'\r', chunk).unwrap_or(chunk.len());
        if self.partial.len() + first_break > ROW_BYTES {
            return Err(too_long(self.next.number));
        }
        let whole = memchr::memrchr2(b'\n', b'\r', chunk).map_or(0, |last| last + 1);
        if whole > 0 {
            self.partial.extend_from_slice(&chunk[..=first_break]);
            stream::push_lines(&mut self.text, &self.partial);
            stream::push_lines(&mut self.text, &chunk[first_break + 1..whole]);
            self.partial.clear();
        }
        self.partial.extend_from_slice(&chunk[whole..]);
        Ok(())
    }
}

fn refuse_binary(start: &[u8]) -> Result<(), Remark> {
    let (what, help) = match start {
        b"PK\x03\x04" | b"\xd0\xcf\x11\xe0" => {
            ("a workbook or an archive", "save the sheet as CSV")
        }
        [0x1f, 0x8b, ..] => {
            ("compressed", "unpack it, or pipe it in: `zcat FILE | fsm sim MACHINE`")
        }
        _ => return Ok(()),
    };
    Err(Remark::new(None, format!("the file is {what}, not text")).help(help))
}

pub fn too_long(line: u64) -> Remark {
    Remark::new(line, format!("the row is over the limit of {} MiB", ROW_BYTES >> 20))
        .help("a recording has one line for each tick")
}

/// A blank line, a comment, or the fence around a copied block. `#N/A` is none of them.
pub fn is_filler(line: &str) -> bool {
    let line = line.trim();
    line.is_empty() || line == "#" || ["# ", "//", "```"].iter().any(|it| line.starts_with(it))
}
