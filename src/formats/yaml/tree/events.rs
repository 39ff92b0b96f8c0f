//! YAML as libyaml-safer reads it: a port of serde_yaml's parser that yields one event at a time,
//! each with its place.

use std::io::Cursor;

use libyaml_safer::{Encoding, EventData, Parser};

use crate::model::Span;
use crate::model::span::floor_boundary;

/// They end early at a mistake.
pub fn events(source: &str) -> impl Iterator<Item = (EventData, Span)> {
    let (padded, spaces) = padded(source);
    let mut parser = Parser::new();
    parser.set_encoding(Encoding::Utf8);
    parser.set_input(Cursor::new(padded));
    let in_source = move |offset: u64| {
        let offset = offset as usize;
        floor_boundary(source, offset - spaces.partition_point(|&space| space < offset))
    };
    parser.map_while(Result::ok).map(move |event| {
        (event.data, Span::new(in_source(event.start_mark.index), in_source(event.end_mark.index)))
    })
}

/// The source with white space where libyaml-safer 0.3 would panic without it: between a tag and a
/// comma, as in `{when: !grounded, to: fall}`, and at the end. With the offset of each added space.
fn padded(source: &str) -> (String, Vec<usize>) {
    let (mut text, mut spaces) = (String::with_capacity(source.len() + 1), Vec::new());
    for piece in source.split(',') {
        text.push_str(piece);
        let last_word = piece.rsplit([' ', '\t', '\n', '<']).next().unwrap_or_default();
        if last_word.contains('!') || last_word.ends_with('>') {
            spaces.push(text.len());
            text.push(' ');
        }
        text.push(',');
    }
    text.pop();
    text.push('\n');
    (text, spaces)
}
