//! Passes over the tags of an XML text without building anything, and without judging it.

use crate::model::Span;

pub enum Tag {
    /// `is_empty` is for one that closes itself.
    Opening {
        span: Span,
        attributes: usize,
        is_empty: bool,
    },
    Closing,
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
            Some(Tag::Closing)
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
