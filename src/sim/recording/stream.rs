//! Decodes input that is read as it comes. Its start tells UTF-16, but not Windows-1252 from UTF-8.

use std::io::{Cursor, Read};

use encoding_rs::{UTF_8, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::formats::text::encoding_of;

pub const START_BYTES: u64 = 4;

/// The input for `push_lines`, of which `start` has been read already.
pub fn open<'a>(mut start: Vec<u8>, rest: impl Read + 'a) -> Box<dyn Read + 'a> {
    let (encoding, mark) = encoding_of(&start);
    let input = Cursor::new(start.split_off(mark)).chain(rest);
    if encoding == UTF_8 || encoding == WINDOWS_1252 {
        return Box::new(input);
    }
    Box::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(input))
}

/// Adds whole lines to `text`. One that is not UTF-8 is taken to be Windows-1252.
pub fn push_lines(text: &mut String, lines: &[u8]) {
    if let Ok(valid) = std::str::from_utf8(lines) {
        return text.push_str(valid);
    }
    for line in lines.split_inclusive(|byte| b"\r\n".contains(byte)) {
        let encoding = if std::str::from_utf8(line).is_ok() { UTF_8 } else { WINDOWS_1252 };
        text.push_str(&encoding.decode_without_bom_handling(line).0);
    }
}
