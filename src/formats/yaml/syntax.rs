//! Names the cause of a YAML error, where the parser only says what it expected.

use crate::formats::reading::conflict_markers;
use crate::model::name::clipped;
use crate::model::span::floor_boundary;
use crate::model::{Problem, Span, limits};

pub fn unquoted_negation(span: Span) -> Problem {
    Problem::syntax(span, "YAML reads a leading `!` as a tag, not as a negation")
        .help("quote the whole condition, as in `when: \"!a && b\"`, or write `not`")
}

/// The problems behind the parser's `message` about the byte at `offset`.
pub fn explain(source: &str, message: &str, offset: Option<usize>) -> Vec<Problem> {
    if let Some(conflict) = conflict_markers(source) {
        return vec![conflict];
    }
    if message.contains("more than one document") {
        let at = source.rfind("\n---").map_or(0, |at| at + 1);
        let problem = Problem::syntax(Span::new(at, at), "a second YAML document starts here");
        return vec![problem.help("a file holds one machine: give the other a file of its own")];
    }
    // For a character that it forbids, the parser gives the place only in words.
    let position = message.rsplit_once(" at position ").and_then(|(_, at)| at.parse().ok());
    let offset = floor_boundary(source, position.or(offset).unwrap_or(0));
    if message.contains("limit exceeded") {
        return vec![Problem::limit(
            Span::new(offset, offset),
            "the file nests or repeats too much",
        )];
    }
    if let Some(problem) = odd_space_before(source, offset) {
        return vec![problem];
    }
    let is_json = looks_like_json(source);
    let mut slips = Vec::new();
    let mut is_explained = false;
    let mut start = 0;
    for line in source.split_inclusive('\n') {
        let is_at_error = (start..=start + line.len()).contains(&offset);
        let is_relevant = start + line.len() >= offset && slips.len() < limits::PROBLEMS;
        if let Some(slip) = is_relevant.then(|| slip_in(line, is_at_error, is_json)).flatten() {
            is_explained |= is_at_error;
            slips.push(Problem { span: slip.span.shifted(start), ..slip });
        }
        start += line.len();
    }
    if is_explained { slips } else { vec![reworded(source, message, offset)] }
}

pub fn spells_null(word: &str) -> bool {
    matches!(word, "~" | "null" | "Null" | "NULL")
}

pub fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

pub const ODD_SPACE_HELP: &str = "replace it with an ordinary space";

/// A no-break space or the like, as text from a web page has. To YAML it is a letter.
pub fn is_odd_space(c: char) -> bool {
    c.is_whitespace() && !c.is_ascii() && !is_line_break(c)
}

/// One that stands where YAML needs a space. The parser notices only some lines later.
fn odd_space_before(source: &str, offset: usize) -> Option<Problem> {
    let end = source[offset..].find('\n').map_or(source.len(), |at| offset + at);
    let mut lines = source[..end].rsplit('\n').take(10).scan(end + 1, |start, line| {
        *start -= line.len() + 1;
        Some((*start, line))
    });
    lines.find_map(|(start, line)| {
        let content = line.split(['#', '"', '\'']).next()?;
        let (at, c) = content.char_indices().find(|&(_, c)| is_odd_space(c))?;
        let is_needed = line[..at].trim().is_empty() || line[..at].ends_with([':', '-']);
        let message = format!("this is U+{:04X}, which only looks like a space", u32::from(c));
        let span = Span::new(at, at + c.len_utf8()).shifted(start);
        is_needed.then(|| Problem::syntax(span, message).help(ODD_SPACE_HELP))
    })
}

/// A slip that YAML refuses. Some are only certain on the line where the parser stopped.
fn slip_in(line: &str, is_at_error: bool, is_json: bool) -> Option<Problem> {
    let content = line.trim_start();
    let indentation = &line[..line.len() - content.len()];
    if content.is_empty() || content.starts_with('#') {
        return None;
    }
    if let Some(at) = indentation.find('\t').filter(|_| !is_json) {
        let problem = Problem::syntax(Span::new(at, at + 1), "this line is indented with a tab");
        return Some(problem.help("YAML allows only spaces in indentation"));
    }
    if content.starts_with("```") {
        let span = Span::new(indentation.len(), line.trim_end().len());
        let problem = Problem::syntax(span, "this is a Markdown code fence, not YAML");
        return Some(problem.help("remove the line"));
    }
    let starts_value = |at: usize| line[..at].trim_end().ends_with([':', '[', ',', '-']);
    let is_alone =
        |at: usize| !line[at + 1..].starts_with(|c: char| c.is_alphanumeric() || c == '_');
    let is_unquoted = |at: usize| line[..at].matches('"').count().is_multiple_of(2);
    // A line with more marks than these is not one that a person typed.
    let mut marks = line.match_indices(['*', '!', '`']).take(100);
    marks.find_map(|(at, mark)| match mark {
        _ if !starts_value(at) || !is_unquoted(at) => None,
        "*" if is_alone(at) => Some(
            Problem::syntax(Span::new(at, at + 1), "YAML reads a bare `*` as an alias")
                .help("quote it: `from: \"*\"`"),
        ),
        "!" => {
            let rest = &line[at..];
            let length = rest.find([' ', ',', '}', ']', '\r', '\n']).unwrap_or(rest.len());
            let is_certain = rest[length..].starts_with(['}', ']'])
                || ["&&", "||"].iter().any(|it| rest[length..].trim_start().starts_with(it));
            (is_at_error || is_certain).then(|| unquoted_negation(Span::new(at, at + length)))
        }
        "`" if is_at_error => Some(
            Problem::syntax(
                Span::new(at, at + 1),
                "YAML does not let a value start with a backtick",
            )
            .help("quote the whole value"),
        ),
        _ => None,
    })
}

fn reworded(source: &str, message: &str, offset: usize) -> Problem {
    let cause = message.split(" at line ").next().unwrap_or(message);
    let cause = cause.split(" at position ").next().unwrap_or(cause);
    let length =
        source[offset..].chars().next().filter(|c| !c.is_whitespace()).map_or(0, char::len_utf8);
    let problem = Problem::syntax(
        Span::new(offset, offset + length),
        format!("malformed YAML: {}", clipped(cause, 200)),
    );
    let help = [
        ("mapping values are not allowed", "check the indentation, and quote text that holds `: `"),
        ("expected ',' or '}'", "a `{` before this is not closed, or a comma is missing"),
        ("expected ',' or ']'", "a `[` before this is not closed, or a comma is missing"),
        ("expected key", "check the indentation, and that quotes go around a whole value"),
        ("expected ':'", "a key needs a `:` and a space after it"),
        ("expected '-' indicator", "the items of a list have to line up"),
        ("end of stream", "a quote before this is not closed"),
        ("unknown escape", "within double quotes, write `\\\\` for a backslash"),
        ("unknown anchor", "quote a value that starts with `*`"),
        ("whitespace or line break", "quote a value that starts with `!`"),
        ("control characters", "remove it, or write it as an escape within double quotes"),
        ("cannot start any token", "quote a value that starts with this character"),
    ];
    match help.into_iter().find(|(symptom, _)| cause.contains(symptom)) {
        Some((_, help)) => problem.help(help),
        None => problem,
    }
}

pub fn looks_like_json(source: &str) -> bool {
    source.trim_start().starts_with('{')
}
