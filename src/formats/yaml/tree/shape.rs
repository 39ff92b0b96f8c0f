//! Refuses deep nesting and runaway aliases before serde_yaml sees them.
//!
//! serde_yaml reads all its input before anything can stop it, and takes time for each token in
//! proportion to the open brackets. This only measures: at a mistake it stops, and leaves the
//! wording to serde_yaml.

use libyaml_safer::EventData;
use rustc_hash::FxHashMap;

use super::bounds;
use super::events::events;
use crate::model::{Problem, Span};

pub fn check(source: &str) -> Result<(), Problem> {
    let mut shape = Shape::default();
    for (event, span) in events(source) {
        let span = Span::new(span.start(), span.start());
        shape.add(event).map_err(|problem| Problem { span, ..problem })?;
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
