//! Puts a new name into a scalar, in the scalar's own style if that can hold it.

use super::mentions::Mention;
use crate::formats::text::Edit;
use crate::formats::yaml::emit;
use crate::model::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Plain,
    Single,
    Double,
    /// After `|` or `>`.
    Block,
}

/// In rising order.
pub fn edits(source: &str, mention: &Mention) -> Vec<Edit> {
    let Mention { text, parts, spelling } = mention;
    let span = text.span;
    let style = match source[..span.start()].chars().next_back() {
        _ if !text.quoted => Style::Plain,
        Some('"') => Style::Double,
        Some('\'') => Style::Single,
        _ => Style::Block,
    };
    let is_whole = matches!(parts[..], [part] if part.range() == (0..text.value.len()));
    if style == Style::Plain && is_whole {
        let is_json = source
            .trim_start()
            .strip_prefix('{')
            .is_some_and(|it| it.trim_start().starts_with('"'));
        let is_plain = !is_json && emit::string(spelling) == *spelling;
        return vec![(span, if is_plain { spelling.to_string() } else { in_quotes(spelling) })];
    }
    // A plain scalar can take a word anywhere, even as the tag that YAML sees in `!word`.
    let is_word = spelling.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let value = new_value(mention);
    let gains_quotes = style == Style::Plain && !is_word && !emit::is_plain(&value);
    let new_style = if gains_quotes { Style::Double } else { style };

    let place = |&part: &Span| {
        let found = text.locate(part);
        let is_found = is_whole || source[found.range()] == text.value[part.range()];
        is_found.then(|| (found, escaped(spelling, new_style)))
    };
    let in_place = parts.iter().map(place).collect::<Option<Vec<Edit>>>();
    let quote = |at: usize| (Span::new(at, at), "\"".to_owned());
    match in_place {
        Some(edits) if !gains_quotes => edits,
        Some(edits) if !source[span.range()].contains(['"', '\\']) => {
            [vec![quote(span.start())], edits, vec![quote(span.end())]].concat()
        }
        _ if style == Style::Plain => vec![(span, in_quotes(&value))],
        _ if style == Style::Block => vec![(span, value.trim().replace('\n', " "))],
        _ => vec![(span, escaped(&value, style))],
    }
}

fn new_value(Mention { text, parts, spelling }: &Mention) -> String {
    let mut value = String::new();
    let mut at = 0;
    for part in parts {
        value.extend([&text.value[at..part.start()], spelling]);
        at = part.end();
    }
    value + &text.value[at..]
}

fn in_quotes(value: &str) -> String {
    format!("\"{}\"", escaped(value, Style::Double))
}

/// With only those escapes that JSON has too.
fn escaped(value: &str, style: Style) -> String {
    match style {
        Style::Plain | Style::Block => value.to_owned(),
        Style::Single => value.replace('\'', "''"),
        Style::Double => value.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n"),
    }
}
