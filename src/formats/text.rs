//! From the bytes that editors save to text. No other module knows of encodings.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::model::{Problem, Span, limits};

/// The encoding of `bytes`, and the length of its byte order mark.
pub fn encoding_of(bytes: &[u8]) -> (&'static Encoding, usize) {
    // Joining and converting files can leave several marks.
    let with_repeats = |(encoding, length)| {
        let marks = bytes.chunks(length).take_while(|&it| it == &bytes[..length]);
        (encoding, marks.count() * length)
    };
    Encoding::for_bom(bytes).map(with_repeats).unwrap_or_else(|| match bytes {
        [1..=255, 0, 1..=255, 0, ..] => (UTF_16LE, 0),
        [0, 1..=255, 0, 1..=255, ..] => (UTF_16BE, 0),
        _ if is_single_byte(bytes) => (WINDOWS_1252, 0),
        _ => (UTF_8, 0),
    })
}

/// Whether it has bytes beyond ASCII, and none of them make a UTF-8 character.
fn is_single_byte(bytes: &[u8]) -> bool {
    std::str::from_utf8(bytes).is_err() && bytes.utf8_chunks().all(|it| it.valid().is_ascii())
}

/// The text without its byte order mark. With a problem, it is only good for showing the place.
pub fn decode(mut bytes: Vec<u8>) -> (String, Option<Problem>) {
    let is_too_big = bytes.len() > limits::FILE_BYTES;
    bytes.truncate(limits::FILE_BYTES);
    let (encoding, mark) = encoding_of(&bytes);
    let (text, is_damaged) = encoding.decode_without_bom_handling(&bytes[mark..]);
    let text = with_line_feeds(text.into_owned());
    let at = |found: Option<usize>| found.map_or(Span::default(), |at| Span::new(at, at));
    let problem = if is_too_big {
        Some(too_big())
    } else if memchr::memchr(0, text.as_bytes()).is_some() {
        Some(Problem::syntax(at(text.find('\0')), "the file is binary, not text"))
    } else if is_damaged {
        let message = format!("the file is not valid {}", encoding.name());
        let place = at(text.find(char::REPLACEMENT_CHARACTER));
        Some(Problem::syntax(place, message).help("save it as UTF-8"))
    } else {
        None
    };
    (text, problem)
}

/// The text without its byte order mark, whatever is wrong with it.
pub fn decode_lossy(bytes: &[u8]) -> Cow<'_, str> {
    let (encoding, mark) = encoding_of(bytes);
    encoding.decode_without_bom_handling(&bytes[mark..]).0
}

pub fn too_big() -> Problem {
    let message = format!("the file is over the limit of {} MiB", limits::FILE_BYTES >> 20);
    Problem::limit(Span::default(), message)
}

/// Lines that end in a carriage return alone would otherwise count as one line. No offset moves.
fn with_line_feeds(text: String) -> String {
    let is_alone = |at: usize| text.as_bytes().get(at + 1) != Some(&b'\n');
    if !memchr::memchr_iter(b'\r', text.as_bytes()).any(is_alone) {
        return text;
    }
    text.char_indices().map(|(at, c)| if c == '\r' && is_alone(at) { '\n' } else { c }).collect()
}

/// A place in the decoded text, and what to put there.
pub type Edit = (Span, String);

/// A change to a text, both as an editor wants it and as its result.
#[derive(Debug)]
pub struct Edited {
    /// In rising order, and apart.
    pub edits: Vec<Edit>,
    pub text: String,
}

impl Edited {
    pub fn new(old: &str, edits: Vec<Edit>) -> Self {
        let mut text = String::with_capacity(old.len());
        let mut at = 0;
        for (span, replacement) in &edits {
            text.extend([&old[at.min(span.start())..span.start()], replacement]);
            at = span.end();
        }
        text.push_str(&old[at..]);
        Self { edits, text }
    }
}

/// A file with `edits` made, which come in rising order. Every other byte stays as it is. The
/// error is the name of an encoding that cannot spell the new text.
pub fn edited(bytes: &[u8], edits: &[Edit]) -> Result<Vec<u8>, &'static str> {
    let (encoding, mark) = encoding_of(bytes);
    let new = Edited::new(&decode_lossy(bytes), edits.to_vec()).text;
    let mut encoded = bytes[..mark].to_vec();
    if encoding == UTF_16LE {
        encoded.extend(new.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        encoded.extend(new.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        let (body, _, is_lossy) = encoding.encode(&new);
        // Without a mark, the bytes of some names would be taken for another encoding.
        if is_lossy || mark == 0 && decode_lossy(&body) != new {
            return Err(encoding.name());
        }
        encoded.extend_from_slice(&body);
    }
    Ok(encoded)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_encodings_give_the_same_text() {
        let text = "# Größe\n";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let variants = [
            [b"\xef\xbb\xbf", text.as_bytes()].concat(),
            [b"\xff\xfe", &little[..]].concat(),
            [b"\xfe\xff", &big[..]].concat(),
            little,
            b"# Gr\xf6\xdfe\r".to_vec(),
        ];
        for bytes in variants {
            assert_eq!(decode(bytes), (text.to_owned(), None));
        }
    }

    #[test]
    fn damaged_text_is_refused_at_the_damage() {
        let (_, problem) = decode(b"\xc3\xb6 \xff".to_vec());
        assert_eq!(problem.unwrap().span.start(), 3);
    }
}
