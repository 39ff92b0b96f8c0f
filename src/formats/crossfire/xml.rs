//! Parses a scene, within the limits.

use roxmltree::{Document, ParsingOptions};

use super::may_hold_machine;
use crate::formats::conflict_markers;
use crate::model::name::clipped;
use crate::model::resolve::check_counts;
use crate::model::{Problem, Span, limits};

/// The document, and how many bytes of the text come before it.
pub fn parse(text: &str) -> Result<(Document<'_>, usize), Problem> {
    conflict_markers(text).map_or(Ok(()), Err)?;
    check_limits(text)?;
    // The declaration has to come first, but editors and templates leave blank lines before it.
    let skipped = text.len() - text.trim_start().len();
    let options = ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), ..Default::default() };
    match Document::parse_with_options(&text[skipped..], options) {
        Ok(document) => Ok((document, skipped)),
        Err(error) => Err(malformed(text, skipped, &error)),
    }
}

/// An element that is not closed yet.
struct Open {
    tag: Span,
    /// Of the states, transitions and parameters directly in it.
    counts: (usize, usize, usize),
}

impl Open {
    fn count(&mut self, child: &str) {
        let (states, transitions, parameters) = &mut self.counts;
        match child[1..].split(|c: char| c.is_ascii_whitespace()).next() {
            Some("state") => *states += 1,
            Some("transition") => *transitions += 1,
            Some("param") => *parameters += 1,
            _ => {}
        }
    }

    fn close(self, text: &str) -> Result<(), Problem> {
        match check_counts(self.counts, self.tag) {
            Err(problem) if may_hold_machine(&text[self.tag.range()]) => Err(problem),
            _ => Ok(()),
        }
    }
}

/// The parser recurses, compares attributes and namespaces in pairs, and cannot be stopped halfway.
/// So the limits are checked before it runs.
fn check_limits(text: &str) -> Result<(), Problem> {
    let mut open: Vec<Open> = Vec::new();
    let mut namespaces = 0;
    let mut at = 0;
    while let Some(found) = text[at..].find('<') {
        let start = at + found;
        let rest = &text[start..];
        let refuse = |message: String| Err(Problem::limit(Span::new(start, start + 1), message));
        let skip_to = |end: &str| rest.find(end).map_or(rest.len(), |it| it + end.len());
        let length = match rest.as_bytes().get(1) {
            _ if rest.starts_with("<!--") => skip_to("-->"),
            _ if rest.starts_with("<![CDATA[") => skip_to("]]>"),
            Some(b'?') => skip_to("?>"),
            Some(b'!') => 1,
            Some(b'/') => {
                open.pop().map_or(Ok(()), |element| element.close(text))?;
                1
            }
            _ => {
                let (length, attributes) = measure_tag(rest);
                let tag = &rest[..length];
                // Setting up a search for a word costs more than reading a short tag.
                if tag.contains('x') {
                    namespaces += tag.matches("xmlns").count();
                }
                let most = limits::XML_ATTRIBUTES;
                if attributes.max(namespaces) > most {
                    return refuse(format!(
                        "an element may have {most} attributes, and a file {most} namespaces"
                    ));
                }
                if let Some(parent) = open.last_mut() {
                    parent.count(tag);
                }
                if !tag.ends_with("/>") {
                    open.push(Open { tag: Span::new(start, start + length), counts: (0, 0, 0) });
                }
                length
            }
        };
        if open.len() > limits::XML_NESTING {
            return refuse(format!("XML may nest {} levels deep", limits::XML_NESTING));
        }
        at = start + length;
    }
    Ok(())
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

fn malformed(text: &str, skipped: usize, error: &roxmltree::Error) -> Problem {
    use roxmltree::Error;
    if matches!(error, Error::UnexpectedEndOfStream | Error::UnclosedRootNode) {
        let end = text.trim_end().len();
        return Problem::syntax(Span::new(end, end), "the XML ends too early")
            .help("the file may have been cut short");
    }
    let position = error.pos();
    let lines = text[skipped..].split_inclusive('\n').take(position.row as usize - 1);
    let line_start = skipped + lines.map(str::len).sum::<usize>();
    let column = text[line_start..].char_indices().nth(position.col as usize - 1);
    let span = column.map_or(Span::new(line_start, line_start), |(at, c)| {
        Span::new(at, at + c.len_utf8()).shifted(line_start)
    });
    let cause = error.to_string().replace(&format!(" at {position}"), "");
    let problem = Problem::syntax(span, format!("malformed XML: {}", clipped(&cause, 200)));
    match &text[span.range()] {
        "<" => problem.help("in an attribute, write `&lt;` for `<`"),
        "&" => problem.help("in an attribute, write `&amp;` for `&`"),
        _ => problem,
    }
}
