//! Steps over the white space, marks and one-line scalars of everyday YAML.

use crate::model::Span;

/// Where a scalar stands, which decides what ends it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    Block,
    /// Within `[ ]` or `{ }`.
    Flow,
}

/// The span of a quoted one is without its quotes.
#[derive(Clone, Copy)]
pub enum Scalar {
    Plain(Span),
    Quoted(Span),
    /// Quoted, with escapes in it.
    Escaped(Span),
}

#[derive(Clone, Copy)]
pub struct Tokens<'a> {
    bytes: &'a [u8],
    at: usize,
    line_start: usize,
}

/// Whether lines end only in LF or CRLF, and YAML forbids or skips none of the characters.
pub fn has_ordinary_characters(source: &str) -> bool {
    let is_odd_byte = |byte: u8| byte < b' ' && !matches!(byte, b'\t' | b'\n' | b'\r');
    let is_odd = |c| {
        matches!(
            c,
            '\u{80}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
    };
    let bytes = source.as_bytes();
    // With no early exit, this is done many bytes at a time.
    !bytes.iter().fold(false, |found, &byte| found | is_odd_byte(byte) | (byte == 0x7f))
        && (source.is_ascii() || !source.contains(is_odd))
        && memchr::memchr_iter(b'\r', bytes).all(|at| bytes.get(at + 1) == Some(&b'\n'))
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { bytes: source.as_bytes(), at: 0, line_start: 0 }
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    pub fn line_start(&self) -> usize {
        self.line_start
    }

    pub fn peek(&self) -> Option<u8> {
        self.bytes.get(self.at).copied()
    }

    /// The column of the next token, or none at the end.
    pub fn column(&self) -> Option<usize> {
        self.peek().map(|_| self.at - self.line_start)
    }

    pub fn starts_line(&self) -> bool {
        self.bytes[self.line_start..self.at].iter().all(|&byte| byte == b' ')
    }

    fn is_blank(&self, at: usize) -> bool {
        matches!(self.bytes.get(at), None | Some(b' ' | b'\t' | b'\r' | b'\n'))
    }

    /// Whether `mark` is next, with white space after it.
    pub fn is_at(&self, mark: &str) -> bool {
        self.bytes[self.at..].starts_with(mark.as_bytes()) && self.is_blank(self.at + mark.len())
    }

    pub fn eat_mark(&mut self, mark: &str) -> bool {
        let is_there = self.is_at(mark);
        self.at += if is_there { mark.len() } else { 0 };
        is_there
    }

    pub fn eat(&mut self, byte: u8) -> bool {
        let is_there = self.peek() == Some(byte);
        self.at += usize::from(is_there);
        is_there
    }

    pub fn skip_spaces(&mut self) {
        while self.eat(b' ') {}
    }

    /// To the line break.
    fn skip_line(&mut self) {
        let rest = &self.bytes[self.at..];
        self.at += memchr::memchr(b'\n', rest).unwrap_or(rest.len());
    }

    /// Past spaces, comments and line breaks. YAML forbids tabs in some places, but not in JSON.
    pub fn skip_filler(&mut self, with_tabs: bool) {
        loop {
            match self.peek() {
                Some(b' ' | b'\r') => self.at += 1,
                Some(b'\t') if with_tabs => self.at += 1,
                Some(b'\n') => (self.at, self.line_start) = (self.at + 1, self.at + 1),
                Some(b'#') => self.skip_line(),
                _ => return,
            }
        }
    }

    /// Past the rest of the line, and the lines after it for which `belongs` holds.
    pub fn skip_lines(&mut self, belongs: impl Fn(&Self) -> bool) {
        loop {
            self.skip_line();
            self.skip_filler(false);
            if self.peek().is_none() || !belongs(self) {
                return;
            }
        }
    }

    /// None if no scalar is next, or if it takes more than a look at one line to tell.
    pub fn scalar(&mut self, context: Context) -> Option<Scalar> {
        let follows = self.bytes.get(self.at + 1).copied().unwrap_or(b' ');
        match self.peek()? {
            quote @ (b'"' | b'\'') => self.quoted(quote),
            b'-' if follows.is_ascii_alphanumeric() || follows == b'.' => self.plain(context),
            b'.' if self.is_at("...") => None,
            b'-' | b'?' | b':' | b',' | b'[' | b']' | b'{' | b'}' | b'#' | b'&' | b'*' | b'!'
            | b'|' | b'>' | b'%' | b'@' | b'`' => None,
            _ if self.is_blank(self.at) => None,
            _ => self.plain(context),
        }
    }

    fn plain(&mut self, context: Context) -> Option<Scalar> {
        let is_flow = context == Context::Flow;
        let (start, mut end) = (self.at, self.at);
        for (at, byte) in (start..).zip(&self.bytes[start..]) {
            match byte {
                b' ' | b'\t' => continue,
                b'\r' | b'\n' => break,
                b'#' if end < at => break,
                b',' | b'[' | b']' | b'{' | b'}' if is_flow => break,
                b':' if self.is_blank(at + 1) => break,
                b':' if is_flow && b",?[]{}".contains(&self.bytes[at + 1]) => return None,
                _ => end = at + 1,
            }
        }
        self.at = end;
        Some(Scalar::Plain(Span::new(start, end)))
    }

    fn quoted(&mut self, quote: u8) -> Option<Scalar> {
        let start = self.at + 1;
        let (mut at, mut has_escapes) = (start, false);
        loop {
            match self.bytes[at..] {
                [] | [b'\r' | b'\n', ..] | [b'\\', b'\r' | b'\n', ..] => return None,
                [b'\\', _, ..] if quote == b'"' => (at, has_escapes) = (at + 2, true),
                [b'\'', b'\'', ..] if quote == b'\'' => (at, has_escapes) = (at + 2, true),
                [byte, ..] if byte == quote => break,
                _ => at += 1,
            }
        }
        self.at = at + 1;
        let span = Span::new(start, at);
        Some(if has_escapes { Scalar::Escaped(span) } else { Scalar::Quoted(span) })
    }
}
