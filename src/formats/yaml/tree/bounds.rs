//! Refuses YAML that is past the limits before serde_yaml sees it. That parser reads all its input
//! before anything can stop it, and takes time for each token in proportion to the open brackets.

use crate::model::span::floor_boundary;
use crate::model::{Problem, Span, limits};

/// Counts the marks that come with values, which is far quicker than reading them.
pub fn check_values(source: &str) -> Result<(), Problem> {
    if source.len() <= limits::YAML_NODES {
        return Ok(());
    }
    let mut values = 0;
    let mut previous = b'\n';
    for (at, byte) in source.bytes().enumerate() {
        let is_mark = matches!(byte, b'[' | b'{' | b',' | b':');
        values += usize::from(is_mark | ends_dash(previous, byte));
        previous = byte;
        if values > limits::YAML_NODES {
            return Err(limit_at(source, at, too_many_values()));
        }
    }
    Ok(())
}

pub fn check_nesting(source: &str) -> Result<(), Problem> {
    let mut brackets = memchr::memchr2_iter(b'[', b'{', source.as_bytes());
    let has_many_brackets = brackets.nth(limits::NESTING).is_some();
    match excess_dash(source).or_else(|| has_many_brackets.then(|| excess_bracket(source))?) {
        Some(at) => Err(limit_at(source, at, too_deep())),
        None => Ok(()),
    }
}

fn limit_at(source: &str, at: usize, message: String) -> Problem {
    let start = floor_boundary(source, at);
    Problem::limit(Span::new(start, floor_boundary(source, at + 1)), message)
}

/// Whether the two are the `- ` of a list's item, or the `? ` of a key.
fn ends_dash(previous: u8, byte: u8) -> bool {
    matches!(byte, b' ' | b'\n' | b'\r' | b'\t') & matches!(previous, b'-' | b'?')
}

/// The place of a dash that follows too many others.
fn excess_dash(source: &str) -> Option<usize> {
    let (mut dashes, mut previous) = (0, b'\n');
    source.bytes().position(|byte| {
        dashes += usize::from(ends_dash(previous, byte));
        if !matches!(byte, b' ' | b'-' | b'?') {
            dashes = 0;
        }
        previous = byte;
        dashes > SLACK
    })
}

/// `depth` counts the lists and maps around a key or a value.
pub fn check_depth(depth: usize, at: Span) -> Result<(), Problem> {
    if depth > limits::NESTING { Err(Problem::limit(at, too_deep())) } else { Ok(()) }
}

/// Whether a list or a map that has `taken` places has one more.
pub fn check_room(taken: usize, is_list: bool, at: Span) -> Result<(), Problem> {
    if taken < limits::LIST_ITEMS {
        return Ok(());
    }
    let (whole, parts) = if is_list { ("list", "items") } else { ("map", "keys") };
    Err(Problem::limit(at, format!("a {whole} may have {} {parts}", limits::LIST_ITEMS)))
}

/// `nodes` and `bytes` are those of all keys and values so far, with aliases expanded.
pub fn check_size(nodes: usize, bytes: usize, at: Span) -> Result<(), Problem> {
    if nodes > limits::YAML_NODES {
        Err(Problem::limit(at, too_many_values()))
    } else if bytes > limits::YAML_BYTES {
        Err(too_much_text(at))
    } else {
        Ok(())
    }
}

fn too_many_values() -> String {
    format!(
        "the file has over {} values, counting keys and what aliases repeat",
        limits::YAML_NODES
    )
}

pub fn too_much_text(at: Span) -> Problem {
    let most = limits::YAML_BYTES >> 20;
    Problem::limit(at, format!("with aliases expanded, the file has over {most} MiB of text"))
}

pub fn too_deep() -> String {
    format!("YAML may nest {} levels deep", limits::NESTING)
}

/// What looks like nesting may be prose, so only far more than the limit is refused here.
const SLACK: usize = 4 * limits::NESTING;
/// How many characters between tokens the parser may be given at a depth past the limit.
const DEEP_CHARACTERS: usize = 100_000;

/// Where the parser may be, within brackets.
#[derive(Clone, Copy)]
enum Place {
    Between,
    Plain,
    /// After white space in a plain scalar, where `#` starts a comment.
    PlainGap,
    /// After a `:` in a plain scalar, which ends it if white space follows.
    PlainColon,
    Single,
    Double,
    Escape,
    Comment,
    Anchor,
    Tag,
    /// In `!<...>`, which may hold brackets.
    Verbatim,
}

const PLACES: [Place; 11] = {
    use Place::*;
    [Between, Plain, PlainGap, PlainColon, Single, Double, Escape, Comment, Anchor, Tag, Verbatim]
};

/// The place of a bracket that may be nested too deeply. Counting would not do, as brackets in
/// strings and comments could hide the real ones. Whether a bracket opens anything depends on
/// indentation, but what follows it does not. So each after white space is taken to open, and
/// of the readings that meet in one place the deepest is kept.
fn excess_bracket(source: &str) -> Option<usize> {
    let mut depths = [0_usize; PLACES.len()];
    let mut deep_characters = 0;
    let mut start = 0;
    for line in source.split_inclusive('\n') {
        let is_settled = depths == [0; PLACES.len()] && closes_plainly(line);
        let mut follows_blank = true;
        for (at, c) in if is_settled { "" } else { line }.char_indices() {
            depths = advance(depths, c, follows_blank);
            follows_blank = c.is_whitespace() || c == '\u{feff}';
            let depth = depths[Place::Between as usize];
            deep_characters += usize::from(depth > limits::NESTING);
            if depth > SLACK || deep_characters > DEEP_CHARACTERS {
                return Some(start + at);
            }
        }
        start += line.len();
    }
    None
}

/// Whether a line closes all that it opens, with nothing in it that could hide a bracket. Nearly
/// all do, and need not be followed character by character.
fn closes_plainly(line: &str) -> bool {
    let mut depth = 0_usize;
    for byte in line.bytes() {
        match byte {
            b'"' | b'\'' | b'#' | b'!' => return false,
            b'[' | b'{' if depth == limits::NESTING => return false,
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    depth == 0
}

/// By place: the deepest reading that is there after `c`.
fn advance(depths: [usize; PLACES.len()], c: char, follows_blank: bool) -> [usize; PLACES.len()] {
    let between = Place::Between as usize;
    let mut next = [0; PLACES.len()];
    next[between] = usize::from(follows_blank && matches!(c, '[' | '{'));
    for (place, depth) in PLACES.into_iter().zip(depths).filter(|&(_, depth)| depth > 0) {
        let (place, change) = step(place, c);
        let depth = depth.saturating_add_signed(change);
        next[place as usize] = next[place as usize].max(depth);
    }
    if c == '\u{feff}' {
        // At the start of a line it is passed over.
        next[between] = next[between].max(depths[between]);
    }
    next
}

/// The place after `c`, and the change in depth.
fn step(place: Place, c: char) -> (Place, isize) {
    use Place::*;
    let is_blank = matches!(c, ' ' | '\t') || is_line_break(c);
    let next = match (place, c) {
        (Single, '\'') | (Double, '"') | (Verbatim, '>') => Between,
        (Double, '\\') => Escape,
        (Escape, _) => Double,
        (Comment, _) if is_line_break(c) => Between,
        (Single | Double | Comment | Verbatim, _) => place,
        (_, '[' | '{') => return (Between, 1),
        (_, ']' | '}') => return (Between, -1),
        (_, ',') => Between,
        (Between | PlainGap, '#') => Comment,
        (Plain | PlainGap, _) if is_blank => PlainGap,
        _ if is_blank => Between,
        (Plain | PlainGap | PlainColon, ':') => PlainColon,
        (Plain | PlainGap | PlainColon, _) => Plain,
        (Tag, '<') => Verbatim,
        (Tag, _) => Tag,
        (Between | Anchor, '?' | ':') => Between,
        (Anchor, _) | (Between, '&' | '*') => Anchor,
        (Between, '\'') => Single,
        (Between, '"') => Double,
        (Between, '!') => Tag,
        (Between, _) => Plain,
    };
    (next, 0)
}

pub fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nesting_cannot_be_hidden() {
        for level in [
            "[",
            "- ",
            "[\"]\", ",
            "['a'']', ",
            "[ #]\n",
            "{a: \"\\\"}\", b: ",
            "[!<]> ",
            "[a\", ",
            "[&a \"]\",",
        ] {
            let source = format!("# [ \"\na: |\n  ['\nb:\n {}", level.repeat(2 * SLACK));
            assert!(check_nesting(&source).is_err(), "{level}");
        }
    }

    #[test]
    fn much_text_just_past_the_limit_is_not_parsed() {
        let nested = |depth| "[".repeat(depth) + &"a, ".repeat(DEEP_CHARACTERS);
        assert_eq!(check_nesting(&nested(limits::NESTING)), Ok(()));
        assert!(check_nesting(&nested(limits::NESTING + 1)).is_err());
    }

    #[test]
    fn brackets_in_comments_and_strings_are_not_nesting() {
        for line in
            ["- {a: b} # in [0, 1)\n", "- {doc: \"[0, 1)\"}\n", "- doc: ':-['\n  a: {b: c}\n"]
        {
            assert_eq!(check_nesting(&line.repeat(2 * SLACK)), Ok(()), "{line}");
        }
    }
}
