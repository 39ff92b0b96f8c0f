//! Parses a scene, within the limits.

use roxmltree::{Document, ParsingOptions};

use super::tags::{Tag, tags};
use crate::formats::reading::conflict_markers;
use crate::model::name::clipped;
use crate::model::{Problem, Span, limits};

const ENTITY: &str = "<!ENTITY";

/// The document, and how many bytes of the text come before it.
pub fn parse(text: &str) -> Result<(Document<'_>, usize), Problem> {
    conflict_markers(text).map_or(Ok(()), Err)?;
    check_limits(text)?;
    // The declaration has to come first, but editors and templates leave blank lines before it.
    let skipped = text.len() - text.trim_start().len();
    let options = ParsingOptions { allow_dtd: !text.contains(ENTITY), ..Default::default() };
    match Document::parse_with_options(&text[skipped..], options) {
        Ok(document) => Ok((document, skipped)),
        Err(roxmltree::Error::DtdDetected) => {
            let span = Span::new(0, ENTITY.len()).shifted(text.find(ENTITY).unwrap_or(0));
            Err(Problem::limit(span, "XML may declare no entities").help("write out their text"))
        }
        Err(error) => Err(malformed(text, skipped, &error)),
    }
}

/// The parser recurses, compares attributes and namespaces in pairs, and cannot be stopped halfway.
/// So the limits are checked before it runs.
fn check_limits(text: &str) -> Result<(), Problem> {
    let (mut depth, mut namespaces) = (0_usize, 0);
    for tag in tags(text) {
        let Tag::Opening { span, attributes, is_empty } = tag else {
            depth = depth.saturating_sub(1);
            continue;
        };
        let refuse = |message| Err(Problem::limit(Span::new(0, 1).shifted(span.start()), message));
        // Setting up a search for a word costs more than reading a short tag.
        if text[span.range()].contains('x') {
            namespaces += text[span.range()].matches("xmlns").count();
        }
        let most = limits::XML_ATTRIBUTES;
        if attributes > most {
            return refuse(format!("an element may have {most} attributes"));
        } else if namespaces > most {
            return refuse(format!("a file may have {most} `xmlns` attributes"));
        }
        depth += usize::from(!is_empty);
        if depth > limits::XML_NESTING {
            return refuse(format!("XML may nest {} levels deep", limits::XML_NESTING));
        }
    }
    Ok(())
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
