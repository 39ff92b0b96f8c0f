//! Follows the parser through the source, to find the scalars that it gives no place for.
//!
//! serde_yaml has no spans. A borrowed string points into the source, but numbers, booleans,
//! tags and escaped or folded strings do not. They are the next token after the last one found.

use crate::model::Span;

pub struct Cursor<'a> {
    source: &'a str,
    /// The end of the last scalar found.
    at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, at: 0 }
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    /// Never moves back, as it would for the scalars of an alias.
    pub fn pass(&mut self, offset: usize) {
        self.at = self.at.max(offset);
    }

    /// The start of the next scalar or tag: past spaces, comments, punctuation and anchors.
    pub fn next_token(&self) -> usize {
        let bytes = self.source.as_bytes();
        let run = |from: usize, ends: fn(u8) -> bool| {
            bytes[from..].iter().position(|&it| ends(it)).map_or(bytes.len(), |it| from + it)
        };
        let is_blank = |at: usize| bytes.get(at).is_none_or(u8::is_ascii_whitespace);
        let mut at = self.at;
        while let Some(&byte) = bytes.get(at) {
            at = match byte {
                b' ' | b'\n' | b'\r' | b'\t' | b',' | b':' | b'[' | b']' | b'{' | b'}' => at + 1,
                b'-' | b'?' if is_blank(at + 1) => at + 1,
                b'-' if bytes[at..].starts_with(b"---") && is_blank(at + 3) => at + 3,
                b'#' | b'%' => run(at, |it| it == b'\n'),
                b'&' | b'*' => run(at, ends_word),
                _ => break,
            };
        }
        at
    }

    /// The tag that the next token is, if it is one.
    pub fn next_tag(&self) -> Option<Span> {
        let start = self.next_token();
        let rest = &self.source[start..];
        let length = || rest.find(char::is_whitespace).unwrap_or(rest.len());
        rest.starts_with('!').then(|| Span::new(start, start + length()))
    }

    /// The next token, read as a number, a boolean or a null would be written.
    pub fn next_word(&self) -> Span {
        let start = self.next_token();
        let rest = self.source[start..].bytes();
        Span::new(start, start + rest.take_while(|&it| !ends_word(it) && it != b':').count())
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
            b'|' | b'>' => Some((self.folded(start + rest.find('\n')?, value)?, true)),
            _ => Some((self.folded(start, value)?, false)),
        }
    }

    /// The source from `start` that is `value` but for its white space.
    fn folded(&self, start: usize, value: &str) -> Option<Span> {
        let mut span: Option<Span> = None;
        let mut at = start;
        for word in value.split_whitespace() {
            let rest = self.source[at..].trim_start();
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
        if before.ends_with(open) && after.starts_with(close) {
            Span::new(before.len() - 1, self.source.len() - after.len() + 1)
        } else {
            span
        }
    }
}

fn ends_word(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, b',' | b']' | b'}')
}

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
