//! Spelling names: in conditions, in scripts, in messages and on a terminal.

use std::borrow::Cow;
use std::fmt::Write;

const KEYWORDS: [&str; 9] =
    ["and", "or", "not", "true", "false", "else", "in", "pressed", "released"];
/// Characters of a name that a message shows.
const SHOWN_CHARACTERS: usize = 80;
/// Names that a message lists before it counts the rest.
const LISTED_NAMES: usize = 8;
/// Names to look through for help with a mistake. Nobody types by hand among more than these.
pub const SEARCHED_NAMES: usize = 5_000;

pub fn starts_word(c: char) -> bool {
    c == '_' || unicode_ident::is_xid_start(c)
}

pub fn continues_word(c: char) -> bool {
    unicode_ident::is_xid_continue(c)
}

/// Whether a state, event or hook may stand without backticks: `run`, `main-menu`, `007`.
pub fn is_bare(name: &str) -> bool {
    name.split('-').all(|part| !part.is_empty() && part.chars().all(continues_word))
}

/// A parameter, var or enum value as a condition has to spell it.
pub fn as_word(name: &str) -> Cow<'_, str> {
    let is_word = name.starts_with(starts_word) && name.chars().all(continues_word);
    let is_keyword = KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(name));
    if is_word && !is_keyword { name.into() } else { delimited(name).into() }
}

/// A state, event, hook or animation as a script or an action has to spell it.
pub fn as_label(name: &str) -> Cow<'_, str> {
    if is_bare(name) { name.into() } else { delimited(name).into() }
}

fn delimited(name: &str) -> String {
    if name.chars().any(is_unprintable) {
        // Backticks have no escapes, and a script's line cannot hold a line break.
        as_string(name)
    } else {
        format!("`{}`", name.replace('`', "``"))
    }
}

/// Text in double quotes, as scripts read it.
pub fn as_string(text: &str) -> String {
    // Clippy refuses these in a string, and serde copies strings to where no `allow` covers them.
    const INVISIBLE: [char; 3] = ['\u{ad}', '\u{200b}', '\u{2060}'];
    let text = printable(&text.replace('\\', "\\\\").replace('"', "\\\"")).into_owned();
    let escape = |text: String, c: char| text.replace(c, &c.escape_unicode().to_string());
    format!("\"{}\"", INVISIBLE.into_iter().fold(text, escape))
}

/// Control characters, and those that break a line or reorder the text around them.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text that cannot drive a terminal or break a line.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.chars().any(is_unprintable) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        match c {
            '\n' => safe.push_str("\\n"),
            '\r' => safe.push_str("\\r"),
            '\t' => safe.push_str("\\t"),
            c if is_unprintable(c) => _ = write!(safe, "\\u{{{:x}}}", u32::from(c)),
            c => safe.push(c),
        }
    }
    safe.into()
}

/// JSON that is safe on a terminal too: serde_json leaves some control characters raw.
pub fn printable_json(json: String) -> String {
    let is_raw = |c: char| c != '\n' && is_unprintable(c);
    if !json.contains(is_raw) {
        return json;
    }
    let escaped =
        |c: char| if is_raw(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    json.chars().map(escaped).collect()
}

/// Printable text of at most `characters`, with an ellipsis if it was cut.
pub fn clipped(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((cut, _)) => format!("{}…", printable(&text[..cut])),
        None => printable(text).into_owned(),
    }
}

/// A user's name as a message shows it.
pub fn shown(name: &str) -> String {
    clipped(name, SHOWN_CHARACTERS)
}

/// A user's name or text in backticks, for a message.
pub fn code(text: &str) -> String {
    format!("`{}`", shown(text))
}

/// "a", "a and b", "a, b and c", or the first few and a count of the rest.
pub fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let mut items = items.into_iter();
    let mut parts: Vec<String> =
        items.by_ref().take(LISTED_NAMES).map(|item| item.as_ref().to_owned()).collect();
    match items.count() {
        0 => {}
        rest => parts.push(format!("{rest} more")),
    }
    match parts.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} {conjunction} {last}", others.join(", ")),
    }
}

/// "1 state", "2 states".
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The candidate that `typed` is most likely a slip for.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Edit distance is quadratic, and a file may have a thousand mistakes.
    let mut steps_left: usize = 200_000;
    let is_short = |name: &&str| name.len() <= 4 * SHOWN_CHARACTERS;
    if !is_short(&typed) {
        return None;
    }
    let typed = typed.to_lowercase();
    let tolerance = (typed.chars().count() / 3).clamp(1, 4);
    let mut distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let common = typed.len().min(candidate.len());
        if typed.len().abs_diff(candidate.len()) <= 2 * tolerance && steps_left > 0 {
            let pairs = typed.chars().zip(candidate.chars());
            let shared: usize = pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum();
            let (rest, other) = (&typed[shared..], &candidate[shared..]);
            steps_left = steps_left.saturating_sub(rest.len() * other.len());
            let edits = strsim::osa_distance(rest, other);
            if edits <= tolerance && edits < common {
                return Some(edits);
            }
        }
        let extends = typed.starts_with(&candidate) || candidate.starts_with(&typed);
        (extends && common >= 3).then_some(tolerance + 1)
    };
    let candidates = candidates.into_iter().take(SEARCHED_NAMES).filter(is_short);
    let scored = candidates.filter_map(|candidate| Some((distance(candidate)?, candidate)));
    scored.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}

/// Help for an unknown name: the nearest known one, or else what there is to choose from.
pub fn suggestion<'a>(
    typed: &str,
    plural: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> String {
    match nearest(typed, known.clone()) {
        Some(name) => format!("did you mean {}?", code(name)),
        None if known.clone().next().is_none() => format!("there are no {plural}"),
        None if known.clone().nth(SEARCHED_NAMES).is_some() => {
            format!("there are too many {plural} to list")
        }
        None => {
            let names = known.enumerate().map(|(place, name)| match place {
                0..LISTED_NAMES => code(name),
                _ => String::new(),
            });
            format!("the {plural} are {}", listed(names, "and"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_get_backticks_only_where_they_need_them() {
        assert_eq!(as_word("Größe"), "Größe");
        assert_eq!(as_word("main-menu"), "`main-menu`");
        assert_eq!(as_word("not"), "`not`");
        assert_eq!(as_label("main-menu"), "main-menu");
        assert_eq!(as_label("007"), "007");
        assert_eq!(as_label("a`b c"), "`a``b c`");
        assert_eq!(as_label("a\nb"), "\"a\\nb\"");
    }

    #[test]
    fn slips_are_matched_and_strangers_are_not() {
        let names = ["idle", "run", "speed"];
        assert_eq!(nearest("idel", names), Some("idle"));
        assert_eq!(nearest("running", names), Some("run"));
        assert_eq!(nearest("SPEED", names), Some("speed"));
        assert_eq!(nearest("jump", names), None);
    }

    #[test]
    fn escapes_cannot_reach_a_terminal() {
        assert_eq!(printable("a\u{1b}[2Jb\u{202e}"), "a\\u{1b}[2Jb\\u{202e}");
    }

    #[test]
    fn a_string_has_no_invisible_characters() {
        assert_eq!(as_string("a\u{200b}b"), r#""a\u{200b}b""#);
    }
}
