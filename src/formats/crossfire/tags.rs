//! Passes over the tags of an XML text without building anything, and without judging it.

use crate::model::Span;

pub enum Tag {
    /// `is_empty` is for one that closes itself.
    Opening {
        span: Span,
        attributes: usize,
        is_empty: bool,
    },
    Closing(Span),
}

/// Ends at a tag with a `<` in it, as one with an open quote has. The parser stops there too.
pub fn tags(text: &str) -> impl Iterator<Item = Tag> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let mut start = at + text[at..].find('<')?;
        while let Some(length) = other_markup(&text[start..]) {
            start += length + text[start + length..].find('<')?;
        }
        let (length, attributes) = measure_tag(&text[start..]);
        at = start + length;
        let (tag, span) = (&text[start..at], Span::new(start, at));
        if memchr::memchr(b'<', &tag.as_bytes()[1..]).is_some() {
            None
        } else if tag.starts_with("</") {
            Some(Tag::Closing(span))
        } else {
            Some(Tag::Opening { span, attributes, is_empty: tag.ends_with("/>") })
        }
    })
}

/// How much to skip of a `text` that starts with `<`, if what that opens is no tag.
fn other_markup(text: &str) -> Option<usize> {
    let skip_to = |end: &str| text.find(end).map_or(text.len(), |it| it + end.len());
    match text.as_bytes().get(1)? {
        b'!' if text.starts_with("<!--") => Some(skip_to("-->")),
        b'!' if text.starts_with("<![CDATA[") => Some(skip_to("]]>")),
        b'!' => Some(1),
        b'?' => Some(skip_to("?>")),
        _ => None,
    }
}

/// The length of the tag that `text` starts with, and how many attributes it has. A `>` in one of
/// them does not end it.
pub fn measure_tag(text: &str) -> (usize, usize) {
    let (mut quote, mut attributes) = (None, 0);
    let end = text.bytes().position(|byte| {
        match (quote, byte) {
            (None, b'"' | b'\'') => (quote, attributes) = (Some(byte), attributes + 1),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
        quote.is_none() && byte == b'>'
    });
    (end.map_or(text.len(), |at| at + 1), attributes)
}

/// The name in an opening tag.
pub fn name(tag: &str) -> &str {
    let ends = |byte: u8| byte.is_ascii_whitespace() || matches!(byte, b'/' | b'>');
    &tag[1..tag.bytes().position(ends).unwrap_or(tag.len())]
}

/// The names and values in an opening tag, as they are written.
pub fn attributes(tag: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = &tag[1 + name(tag).len()..];
    std::iter::from_fn(move || {
        let start = rest.bytes().position(|byte| matches!(byte, b'"' | b'\''))? + 1;
        let end = start + memchr::memchr(rest.as_bytes()[start - 1], &rest.as_bytes()[start..])?;
        let name = rest[..start - 1].trim_ascii().trim_end_matches('=').trim_ascii_end();
        let value = &rest[start..end];
        rest = &rest[end + 1..];
        Some((name, value))
    })
}
