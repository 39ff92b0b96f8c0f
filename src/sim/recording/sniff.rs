//! Tells a script from a recording.

use std::io::{self, Read};
use std::path::Path;

use super::lines::is_filler;
use crate::formats::text::decode_lossy;
use crate::script::parse::COMMANDS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Script,
    Recording,
}

/// What a file's extension says that it holds.
pub fn content_of_name(path: &Path) -> Option<Content> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "sim" => Some(Content::Script),
        "csv" | "tsv" | "tab" | "jsonl" | "ndjson" | "json" | "xlsx" | "xls" | "ods" | "gz" => {
            Some(Content::Recording)
        }
        _ => None,
    }
}

/// Reads until it can tell, so that a recording that is still being made can be followed.
/// Returns the bytes it has read too.
pub fn sniff(input: &mut impl Read) -> io::Result<(Content, Vec<u8>)> {
    const MOST: usize = 256 * 1024;
    let mut head = Vec::new();
    loop {
        let mut chunk = [0; 16 * 1024];
        let length = match input.read(&mut chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            length => length?,
        };
        head.extend_from_slice(&chunk[..length]);
        let is_all = length == 0 || head.len() > MOST;
        let text = decode_lossy(&head);
        let whole = if is_all { text.len() } else { text.rfind(['\n', '\r']).unwrap_or(0) };
        if let Some(content) = judge(&text[..whole], is_all) {
            return Ok((content, head));
        }
    }
}

/// By the first two lines that say anything, as the first may be a title or have a slip in it.
fn judge(text: &str, is_all: bool) -> Option<Content> {
    let lines = text.split(['\n', '\r']).map(str::trim);
    let lines: Vec<&str> =
        lines.filter(|it| !is_filler(it) && !it.starts_with('#')).take(2).collect();
    let is_row = |line: &str| line.contains([',', ';', '\t', '|', '{']) && !is_command(line);
    match lines[..] {
        [first, ..] if first.starts_with(['{', '[']) => Some(Content::Recording),
        // An event may well be called `tap` or `wait`.
        [first, ..] if first.eq_ignore_ascii_case("event") => Some(Content::Recording),
        [_, second] if is_row(second) && !second.contains('=') => Some(Content::Recording),
        [first, second] if is_command(first) || is_command(second) => Some(Content::Script),
        [first, second] if !first.contains(' ') || is_row(second) && is_row(first) => {
            Some(Content::Recording)
        }
        [_, _] => Some(Content::Script),
        _ if !is_all => None,
        [only] if is_row(only) && !only.contains('=') => Some(Content::Recording),
        _ => Some(Content::Script),
    }
}

/// `tick 5` is one, and neither `tick , speed` nor `tick<TAB>speed` is.
fn is_command(line: &str) -> bool {
    let (word, rest) = line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()));
    let is_keyword = COMMANDS.iter().chain(&["machine"]).any(|it| it.eq_ignore_ascii_case(word));
    let is_label = word.eq_ignore_ascii_case("tick") && rest.starts_with('\t');
    let goes_on_as_header = match rest.trim_start().chars().next() {
        Some(',' | ';' | '|') => true,
        Some(next) => is_label && next.is_alphabetic() && !rest.contains('='),
        None => false,
    };
    // Alone, these are a column's or a state's name: no script starts with one.
    let is_name = rest.is_empty()
        && ["repeat", "end", "include"].iter().any(|it| it.eq_ignore_ascii_case(word));
    is_keyword && !goes_on_as_header && !is_name
}

#[cfg(test)]
mod tests {
    use super::*;

    fn content(text: &str) -> Content {
        sniff(&mut text.as_bytes()).unwrap().0
    }

    #[test]
    fn scripts_are_known_even_with_a_slip() {
        for text in [
            "",
            "tick",
            "tick\t5\ntick\t# a, b\n",
            "# a, b\n# c, d\nset a = 1, b\ntap a, b\n",
            "sett a = 1, b\ntick\n",
            "tikc\n",
            "repeat 2\nend\n",
            "include a.sim",
            "snd go\nsnd stop\n",
            "tick\nsett a = 1, b = 2\n",
        ] {
            assert_eq!(content(text), Content::Script, "{text:?}");
        }
    }

    #[test]
    fn recordings_are_known_even_with_a_title() {
        for text in [
            "tick,speed\n1,2\n",
            "tick\tspeed\n1\t2\n",
            "tick , speed\n1 , 2\n",
            "event\ntap\n",
            "state\nend\n",
            "repeat\ntrue\n",
            "speed\n1\n2\n",
            "sep=;\na;b\n",
            "Press test 3\n\nframe,speed\n",
            "{\"speed\": 1}",
            "frame,speed",
        ] {
            assert_eq!(content(text), Content::Recording, "{text:?}");
        }
    }
}
