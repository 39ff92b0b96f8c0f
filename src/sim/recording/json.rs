//! The rows of JSON Lines. A key is a column, and may be left out of any row.

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::bytes::{find_either, same};
use super::columns::{Column, Columns, Role};
use super::lines::{Lines, ROW_BYTES, is_filler};
use super::remark::{ReadError, Remark};
use super::row::Row;

/// Different keys in a file.
const KEYS: usize = 10_000;

#[derive(Default)]
pub struct JsonLines {
    keys: Vec<Key>,
    places: FxHashMap<String, usize>,
    key_bytes: usize,
    /// The key that last came first in a row.
    first: usize,
}

struct Key {
    column: Column,
    /// With its quotes and its colon.
    spelling: String,
    /// The key that last came after it.
    next: usize,
}

impl JsonLines {
    /// Fills `row`, and returns whether there was one.
    pub fn read(
        &mut self,
        lines: &mut Lines,
        columns: &mut Columns,
        row: &mut Row,
    ) -> Result<bool, ReadError> {
        while let Some((number, line)) = lines.next()? {
            row.begin(number);
            // A key that is repeated counts once, as it does for serde_json.
            if self.read_flat(line, columns, row).is_some() && row.events.len() <= 1 {
                return Ok(true);
            }
            if !is_filler(line) {
                row.begin(number);
                return self.read_any(line, columns, row).map(|()| true);
            }
        }
        Ok(false)
    }

    /// Reads an object of known keys with no nesting and no escapes, several times faster than
    /// serde_json. It gives up on anything else, and on a mistake, which `read_any` then words.
    #[inline]
    fn read_flat(&mut self, line: &str, columns: &mut Columns, row: &mut Row) -> Option<()> {
        let mut rest = line.strip_prefix('{')?;
        let mut previous: Option<usize> = None;
        loop {
            let place;
            (place, rest) = self.key(skip_space(rest), previous)?;
            let text;
            (text, rest) = scalar(skip_space(rest))?;
            if !text.is_empty() {
                columns.read(&self.keys[place].column, text, row).ok()?;
            }
            previous = Some(place);
            match rest.strip_prefix(',') {
                Some(more) => rest = more,
                None => return (rest.trim_ascii() == "}").then_some(()),
            }
        }
    }

    /// The known key that `text` starts with, and what follows its colon.
    #[inline]
    fn key<'a>(&mut self, text: &'a str, previous: Option<usize>) -> Option<(usize, &'a str)> {
        let likely = previous.map_or(self.first, |it| self.keys[it].next);
        if let Some(Key { spelling, .. }) = self.keys.get(likely)
            && let Some((start, rest)) = text.split_at_checked(spelling.len())
            && same(start.as_bytes(), spelling.as_bytes())
        {
            return Some((likely, rest));
        }
        let (name, rest) = string(text.strip_prefix('"')?)?;
        let place = *self.places.get(name)?;
        *previous.map_or(&mut self.first, |it| &mut self.keys[it].next) = place;
        Some((place, rest.strip_prefix(':')?))
    }

    #[inline(never)]
    fn read_any(
        &mut self,
        line: &str,
        columns: &mut Columns,
        row: &mut Row,
    ) -> Result<(), ReadError> {
        let (quoted, quotes) = quote_numbers(line);
        let object: Map<String, Value> = serde_json::from_str(&quoted).map_err(|error| {
            let column = error.column() - quotes.partition_point(|&at| at < error.column());
            not_an_object(&error, column, line, row.line)
        })?;
        for (name, value) in &object {
            let place = self.place_of(name, columns, row.line)?;
            let column = &self.keys[place].column;
            let cells = match value {
                Value::Array(events) if column.role == Role::Event => events,
                cell => std::slice::from_ref(cell),
            };
            for cell in cells {
                match cell {
                    Value::Null => {}
                    Value::String(text) => columns.read(column, text, row)?,
                    other => columns.read(column, &other.to_string(), row)?,
                }
            }
        }
        Ok(())
    }

    fn place_of(&mut self, name: &str, columns: &mut Columns, line: u64) -> Result<usize, Remark> {
        if let Some(&place) = self.places.get(name) {
            return Ok(place);
        }
        let place = self.keys.len();
        self.key_bytes += name.len();
        if place == KEYS || self.key_bytes > ROW_BYTES {
            let message = format!("the keys are over the limit of {KEYS}, or of 1 MiB in all");
            return Err(Remark::new(line, message));
        }
        let spelling = format!("{}:", Value::from(name));
        self.keys.push(Key { column: columns.add(name, None, line), spelling, next: place + 1 });
        self.places.insert(name.to_owned(), place);
        Ok(place)
    }
}

/// Writers put one space after a comma or a colon, or none.
#[inline]
fn skip_space(text: &str) -> &str {
    text.strip_prefix(' ').unwrap_or(text)
}

/// The text of the value that `text` starts with, which is empty for null, and what follows it.
#[inline]
fn scalar(text: &str) -> Option<(&str, &str)> {
    let length = match text.as_bytes() {
        [b'"', ..] => return string(&text[1..]),
        [b'n', b'u', b'l', b'l', ..] => return Some(("", &text[4..])),
        [b't', b'r', b'u', b'e', ..] => 4,
        [b'f', b'a', b'l', b's', b'e', ..] => 5,
        [b'-' | b'0'..=b'9', ..] => number_length(text)?,
        _ => return None,
    };
    text.split_at_checked(length)
}

/// A number runs up to the end of the object, or to the comma before the next key.
#[inline]
fn number_length(text: &str) -> Option<usize> {
    match &text.as_bytes()[..=find_either(text, b'"', b'}')?] {
        [number @ .., b'}'] | [number @ .., b',', b'"'] | [number @ .., b',', b' ', b'"'] => {
            // A cell of a table may be `1,5` or `1 000`, but JSON may not.
            number.iter().all(is_in_number).then_some(number.len())
        }
        _ => None,
    }
}

#[inline]
fn is_in_number(byte: &u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'.' | b'-' | b'+' | b'e' | b'E')
}

/// The line with quotes around each cell that is a number, and their offsets in it. serde_json would
/// refuse `011` and respell `1.50`, where `read_flat` hands a number to its column as it is written.
fn quote_numbers(line: &str) -> (String, Vec<usize>) {
    let (mut quoted, mut quotes) = (String::with_capacity(line.len()), Vec::new());
    let (mut rest, mut depth) = (line, 0);
    while let Some(next) = rest.chars().next() {
        let is_cell =
            depth == 1 && matches!(next, '-' | '0'..='9') && quoted.trim_end().ends_with(':');
        let length = match next {
            '"' => string_length(rest),
            _ if is_cell => rest.bytes().take_while(is_in_number).count(),
            _ => next.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        depth += i32::from(matches!(next, '{' | '[')) - i32::from(matches!(next, '}' | ']'));
        if is_cell && !rest.starts_with("Infinity") {
            quotes.extend([quoted.len(), quoted.len() + 1 + length]);
            quoted.extend(["\"", token, "\""]);
        } else {
            quoted.push_str(token);
        }
    }
    (quoted, quotes)
}

/// Of the string that `text` starts with, quotes included, or of all of it if that is never closed.
fn string_length(text: &str) -> usize {
    let mut is_escaped = true;
    for (at, byte) in text.bytes().enumerate() {
        if byte == b'"' && !is_escaped {
            return at + 1;
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    text.len()
}

/// A string up to its closing quote and what follows that, unless it has an escape.
#[inline]
fn string(text: &str) -> Option<(&str, &str)> {
    let end = find_either(text, b'"', b'\\')?;
    Some((&text[..end], text[end..].strip_prefix('"')?))
}

fn not_an_object(error: &serde_json::Error, column: usize, text: &str, line: u64) -> Remark {
    let rest = text.get(column.saturating_sub(1)..).unwrap_or_default();
    if let Some(word) = ["NaN", "Infinity"].into_iter().find(|word| rest.starts_with(word)) {
        let message = format!("column {column}: `{word}` is not a number in JSON");
        return Remark::new(line, message).help("`null` keeps the last value");
    }
    let message = if error.is_data() {
        // The error would quote the value, however long.
        "the line is not a JSON object".to_owned()
    } else if error.is_eof() {
        "the line ends before its JSON object does".to_owned()
    } else {
        let words = error.to_string();
        let cause = words.split(" at line ").next().unwrap_or_default();
        format!("column {column}: the line is not valid JSON: {cause}")
    };
    Remark::new(line, message).help("write one whole object on each line, as `jq -c` does")
}
