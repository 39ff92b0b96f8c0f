//! Puts a new name into a scalar, in the scalar's own style if that can hold it.

use crate::formats::text::Edit;
use crate::formats::yaml::emit::{self, is_json};
use crate::formats::yaml::syntax::is_line_break;
use crate::model::{Span, Text};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Plain,
    Single,
    Double,
    /// After `|` or `>`, which stands with its options at this place.
    Block(Span),
}

/// Puts `spelling` in place of `parts` of the value. Those, and the edits, are in rising order.
pub fn edits(source: &str, text: &Text, parts: &[Span], spelling: &str) -> Vec<Edit> {
    let (span, style) = (text.span, style_of(text, source));
    let value = new_value(text, parts, spelling);
    let is_whole = matches!(parts[..], [part] if part.range() == (0..text.value.len()));
    if is_whole {
        return replace_name(source, text, style, &value);
    }
    // A plain scalar can take a word anywhere, even as the tag that YAML sees in `!word`.
    let is_word = spelling.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let gains_quotes = style == Style::Plain && !is_word && !emit::is_plain(&value);
    let new_style = if gains_quotes { Style::Double } else { style };

    let place = |&part: &Span| {
        let (found, old) = (text.locate(part), &text.value[part.range()]);
        let before = &source[span.start()..found.start()];
        let is_in_escape = before.trim_end_matches(char::is_alphanumeric).ends_with('\\');
        let is_found = source[found.range()] == *old && escaped(old, style) == old && !is_in_escape;
        is_found.then(|| (found, escaped(spelling, new_style)))
    };
    let in_place = parts.iter().map(place).collect::<Option<Vec<Edit>>>();
    let quote = |at: usize| (Span::new(at, at), "\"".to_owned());
    match (in_place, style) {
        (Some(edits), _) if !gains_quotes => edits,
        (Some(edits), _) if !source[span.range()].contains(['"', '\\']) => {
            [vec![quote(span.start())], edits, vec![quote(span.end())]].concat()
        }
        (_, Style::Plain) => vec![(span, emit::quoted(&value))],
        (_, Style::Block(_)) => vec![(span, value.trim().replace('\n', " "))],
        _ => vec![(span, escaped(&value, style))],
    }
}

/// For a scalar that is nothing but the name.
fn replace_name(source: &str, text: &Text, style: Style, new: &str) -> Vec<Edit> {
    match style {
        Style::Plain => {
            vec![(text.span, if is_json(source) { emit::quoted(new) } else { emit::string(new) })]
        }
        // The white space around a block's text is not within its span, and cannot be set there.
        Style::Block(header) if new.trim() != new || text.value.trim() != text.value => {
            let rest = &source[header.end()..text.span.end()];
            let line_end = header.end() + rest.find(is_line_break).unwrap_or(rest.len());
            let trailing = source[text.span.end()..].bytes().take_while(|&it| it == b' ').count();
            let lines = Span::new(line_end, text.span.end() + trailing);
            vec![(header, emit::quoted(new)), (lines, String::new())]
        }
        _ => vec![(text.span, escaped(new, style))],
    }
}

fn style_of(text: &Text, source: &str) -> Style {
    let before = &source[..text.span.start()];
    match before.chars().next_back() {
        _ if !text.quoted => Style::Plain,
        Some('"') => Style::Double,
        Some('\'') => Style::Single,
        // Without a header, it is `!!str` that makes it text.
        _ => block_header(before).map_or(Style::Plain, Style::Block),
    }
}

/// The `|` or `>` with its options that `before` ends in, but for a comment and white space.
fn block_header(before: &str) -> Option<Span> {
    let before = before.trim_end();
    let line_start = before.rfind(['\n', '\r']).map_or(0, |at| at + 1);
    let line = before[line_start..].split(" #").next()?.trim_end();
    let to_mark = line.trim_end_matches(|c: char| c.is_ascii_digit() || c == '+' || c == '-');
    let start = to_mark.strip_suffix(['|', '>'])?.len();
    Some(Span::new(start, line.len()).shifted(line_start))
}

fn new_value(text: &Text, parts: &[Span], spelling: &str) -> String {
    let mut value = String::new();
    let mut at = 0;
    for part in parts {
        value.extend([&text.value[at..part.start()], spelling]);
        at = part.end();
    }
    value + &text.value[at..]
}

fn escaped(value: &str, style: Style) -> String {
    match style {
        Style::Plain | Style::Block(_) => value.to_owned(),
        Style::Single => value.replace('\'', "''"),
        Style::Double => {
            let quoted = emit::quoted(value);
            quoted[1..quoted.len() - 1].to_owned()
        }
    }
}
