//! Follows the parser through the source, to find the scalars that it gives no place for.
//!
//! serde_yaml has no spans. A borrowed string points into the source, but numbers, booleans,
//! tags and escaped or folded strings do not. They are the next token after the last one found.

use std::cell::Cell;

use crate::formats::yaml::syntax::is_line_break;
use crate::model::Span;

pub struct Cursor<'a> {
    source: &'a str,
    /// The end of the last scalar found.
    at: usize,
    /// Bytes looked at. Each scalar of an alias looks at the same ones again.
    work: Cell<usize>,
    /// The last place from which the next token was sought, and where that is.
    last_search: Cell<Option<(usize, usize)>>,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, at: 0, work: Cell::new(0), last_search: Cell::new(None) }
    }

    pub fn work(&self) -> usize {
        self.work.get()
    }

    /// The first place from `start` on that has a character for which `ends` holds.
    fn find(&self, start: usize, ends: impl Fn(char) -> bool) -> usize {
        let length = self.source[start..].find(ends).unwrap_or(self.source.len() - start);
        self.work.set(self.work.get() + length + 1);
        start + length
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    /// Never moves back, as it would for the scalars of an alias.
    pub fn pass(&mut self, offset: usize) {
        self.at = self.at.max(offset);
    }

    pub fn rewind(&mut self, offset: usize) {
        self.at = offset;
    }

    /// The start of the next scalar or tag: past spaces, comments, punctuation and anchors.
    pub fn next_token(&self) -> usize {
        // The cursor stands still through a run of aliases, however long that is.
        let known = self.last_search.get().filter(|&(from, _)| from == self.at);
        let token = known.map_or_else(|| self.seek_token(), |(_, token)| token);
        self.last_search.set(Some((self.at, token)));
        token
    }

    fn seek_token(&self) -> usize {
        let is_punctuation = |c| is_blank(c) || matches!(c, ',' | ':' | '[' | ']' | '{' | '}');
        let stands_alone = |at: usize| self.source[at..].chars().next().is_none_or(is_blank);
        let mut at = self.at;
        loop {
            at = self.find(at, |c| !is_punctuation(c));
            at = match self.source.as_bytes()[at..] {
                [b'-' | b'?', ..] if stands_alone(at + 1) => at + 1,
                [b'-', b'-', b'-', ..] if stands_alone(at + 3) => at + 3,
                [b'#' | b'%', ..] => self.find(at, is_line_break),
                [b'&' | b'*', ..] => self.find(at, ends_word),
                _ => return at,
            };
        }
    }

    /// The tag that the next token is, if it is one.
    pub fn next_tag(&self) -> Option<Span> {
        let start = self.next_token();
        let end = || self.find(start, |c| is_blank(c) || c == ',');
        self.source[start..].starts_with('!').then(|| Span::new(start, end()))
    }

    /// The anchor that follows the last scalar or its `:` directly, if one does.
    pub fn next_anchor(&self) -> Option<Span> {
        let start = self.find(self.at, |c| !matches!(c, ' ' | '\t' | ':'));
        self.source[start..].starts_with('&').then(|| Span::new(start, self.find(start, ends_word)))
    }

    /// The next token, read as a number, a boolean or a null would be written.
    pub fn next_word(&self) -> Span {
        let start = self.next_token();
        Span::new(start, self.find(start, |c| ends_word(c) || c == ':'))
    }

    /// The next token, given that it is a string which the parser had to unescape or fold.
    /// Returns its contents, and whether quotes or a block header make it text.
    pub fn next_string(&self, value: &str) -> Option<(Span, bool)> {
        let start = self.next_token();
        let rest = &self.source[start..];
        match rest.bytes().next()? {
            quote @ (b'"' | b'\'') => {
                let length = quoted_length(&rest.as_bytes()[1..], quote)?;
                Some((Span::new(start + 1, start + 1 + length), true))
            }
            b'|' | b'>' => Some((self.folded(self.find(start, is_line_break), value)?, true)),
            _ => Some((self.folded(start, value)?, false)),
        }
    }

    /// The source from `start` that is `value` but for its white space.
    fn folded(&self, start: usize, value: &str) -> Option<Span> {
        let mut span: Option<Span> = None;
        let mut at = start;
        for word in value.split_whitespace() {
            let rest = &self.source[self.find(at, |c| !c.is_whitespace())..];
            at = self.source.len() - rest.strip_prefix(word)?.len();
            let found = Span::new(at - word.len(), at);
            span = Some(span.map_or(found, |span| span.join(found)));
        }
        Some(span.unwrap_or(Span::new(start, start)))
    }

    /// `span` with the brackets that stand directly around it.
    pub fn with_brackets(&self, span: Span, open: char, close: char) -> Span {
        let before = self.source[..span.start()].trim_end_matches([' ', '"', '\'']);
        let after = self.source[span.end()..].trim_start_matches([' ', '"', '\'', ',']);
        let looked_at = self.source.len() - before.len() - span.range().len() - after.len();
        self.work.set(self.work.get() + looked_at);
        if before.ends_with(open) && after.starts_with(close) {
            Span::new(before.len() - 1, self.source.len() - after.len() + 1)
        } else {
            span
        }
    }
}

fn is_blank(c: char) -> bool {
    c == ' ' || c == '\t' || is_line_break(c)
}

fn ends_word(c: char) -> bool {
    is_blank(c) || matches!(c, ',' | ']' | '}')
}

/// `bytes` start after the opening `quote`.
fn quoted_length(bytes: &[u8], quote: u8) -> Option<usize> {
    let mut at = 0;
    loop {
        match (*bytes.get(at)?, quote) {
            (b'\\', b'"') => at += 2,
            (b'\'', b'\'') if bytes.get(at + 1) == Some(&b'\'') => at += 2,
            (byte, _) if byte == quote => return Some(at),
            _ => at += 1,
        }
    }
}
