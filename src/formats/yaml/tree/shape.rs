//! Refuses deep nesting and runaway aliases before serde_yaml sees them.
//!
//! serde_yaml reads all its input before anything can stop it, and takes time for each token in
//! proportion to the open brackets. libyaml-safer is a port of the same parser that yields one event
//! at a time. It only measures here: at a mistake it stops, and leaves the wording to serde_yaml.

use std::io::BufReader;

use libyaml_safer::{Encoding, EventData, Parser};
use rustc_hash::FxHashMap;

use super::bounds;
use crate::model::span::floor_boundary;
use crate::model::{Problem, Span};

pub fn check(source: &str) -> Result<(), Problem> {
    let padded = Padded::new(source);
    let mut parser = Parser::new();
    parser.set_encoding(Encoding::Utf8);
    parser.set_input(BufReader::new(padded.text.as_bytes()));
    let mut shape = Shape::default();
    for event in parser.map_while(Result::ok) {
        if let Err(problem) = shape.add(event.data) {
            let at = floor_boundary(source, padded.in_source(event.start_mark.index as usize));
            return Err(Problem { span: Span::new(at, at), ..problem });
        }
    }
    Ok(())
}

#[derive(Default)]
struct Shape {
    /// Keys and values so far, with aliases expanded.
    nodes: usize,
    /// The lists and maps that are open: the anchor of each, and `nodes` at its start.
    open: Vec<(Option<String>, usize)>,
    /// By anchor: the nodes within its value.
    sizes: FxHashMap<String, usize>,
}

impl Shape {
    /// The problem has no place yet.
    fn add(&mut self, event: EventData) -> Result<(), Problem> {
        match event {
            EventData::Scalar { anchor, .. } => {
                self.start(anchor)?;
                self.end();
            }
            EventData::SequenceStart { anchor, .. } | EventData::MappingStart { anchor, .. } => {
                self.start(anchor)?;
            }
            EventData::SequenceEnd | EventData::MappingEnd => self.end(),
            EventData::Alias { anchor } => {
                self.nodes += 1 + self.sizes.get(&anchor).unwrap_or(&0);
            }
            _ => {}
        }
        bounds::check_nodes(self.nodes, Span::default())
    }

    fn start(&mut self, anchor: Option<String>) -> Result<(), Problem> {
        bounds::check_depth(self.open.len(), Span::default())?;
        self.nodes += 1;
        if let Some(anchor) = &anchor {
            // A name that is given again means the anchor that starts last.
            self.sizes.remove(anchor);
        }
        self.open.push((anchor, self.nodes));
        Ok(())
    }

    fn end(&mut self) {
        if let Some((Some(anchor), nodes_before)) = self.open.pop() {
            self.sizes.entry(anchor).or_insert(self.nodes - nodes_before);
        }
    }
}

/// The source with white space where libyaml-safer 0.3 would panic without it: between a tag and a
/// comma, as in `{when: !grounded, to: fall}`, and at the end.
struct Padded {
    text: String,
    /// The offset in `text` of each space that was added.
    spaces: Vec<usize>,
}

impl Padded {
    fn new(source: &str) -> Self {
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
        Self { text, spaces }
    }

    fn in_source(&self, offset: usize) -> usize {
        offset - self.spaces.partition_point(|&space| space < offset)
    }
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
            "[!a, !<b,c>, ",
            "[a\", ",
            "[&a \"]\",",
        ] {
            let source = format!("# [ \"\na: |\n  ['\nb:\n {}", level.repeat(2_000));
            assert!(check(&source).is_err(), "{level}");
        }
    }

    #[test]
    fn the_first_value_that_is_too_deep_is_the_place() {
        let nested = |depth| format!("[é, !a, {}x{}]", "[".repeat(depth), "]".repeat(depth));
        assert_eq!(check(&nested(63)), Ok(()));
        assert_eq!(Some(check(&nested(64)).unwrap_err().span.start()), nested(64).find('x'));
    }

    #[test]
    fn brackets_in_comments_and_text_are_not_nesting() {
        for line in ["- {a: b} # in [0, 1)\n", "- {doc: \"[0, 1)\"}\n", "- doc: in [0, 1)\n"] {
            assert_eq!(check(&line.repeat(500)), Ok(()), "{line}");
        }
    }

    #[test]
    fn aliases_are_added_up_without_being_expanded() {
        let doubled = |times: usize| {
            let lines = (0..times).map(|i| format!("- &a{} [*a{i}, *a{i}]\n", i + 1));
            format!("- &a0 x\n{}", lines.collect::<String>())
        };
        assert_eq!(check(&doubled(20)), Ok(()));
        assert!(check(&doubled(21)).unwrap_err().message.contains("5000000 values"));
    }
}
