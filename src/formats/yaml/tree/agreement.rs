//! Holds the quick reader and the skim to serde_yaml, for the property tests and the fuzzer.

use super::skim::{self, SECTION, Seen};
use super::{MERGE_KEY, Node, bounds, general, quick};

/// Panics if the quick reader and serde_yaml disagree. Returns whether the quick one gave a tree.
pub fn check_readers_agree(source: &str) -> bool {
    let Some(quickly) = quick::parse(source) else { return false };
    // That check is an estimate, which the quick reader has no need of.
    if quickly.is_ok() && bounds::check_nesting(source).is_err() {
        return true;
    }
    let generally = general::parse(source);
    match quickly {
        Ok(_) => assert_eq!(quickly, generally, "in {source:?}"),
        Err(_) => assert!(generally.is_err(), "{quickly:?} in {source:?}"),
    }
    quickly.is_ok()
}

/// Panics if the skim refuses sound YAML, or if cutting out a part that it found does more than
/// remove that part. Returns how many it found.
pub fn check_skim_agrees(source: &str) -> usize {
    const MOST_CUTS: usize = 8;
    let Some(whole) = sections(source) else { return 0 };
    let (mut parts, mut section, mut place) = (Vec::new(), 0, 0);
    let skimmed = skim::skim(source, |seen| match seen {
        Seen::Key { depth: SECTION, .. } => (section, place) = (section + 1, 0),
        Seen::Part { range } => {
            parts.push((section - 1, place, range));
            place += 1;
        }
        _ => {}
    });
    assert!(skimmed.is_ok(), "{skimmed:?} in {source:?}");
    // With these, one part shows up in others.
    if source.contains(MERGE_KEY) || source.contains('&') && source.contains('*') {
        return parts.len();
    }
    for (section, place, range) in parts.iter().take(MOST_CUTS) {
        let mut expected = whole.clone();
        expected[*section].1.remove(*place);
        let rest = [&source[..range.start], &source[range.end..]].concat();
        assert_eq!(sections(&rest), Some(expected), "without {range:?} of {source:?}");
    }
    parts.len()
}

/// Each key of the top map with its parts, spelt without their places.
fn sections(source: &str) -> Option<Vec<(String, Vec<String>)>> {
    let (root, problems) = general::parse(source).ok()?;
    let (Node::Map(entries, _), []) = (root, &problems[..]) else { return None };
    Some(entries.iter().map(|(key, value)| (key.value.to_string(), parts(value))).collect())
}

fn parts(node: &Node) -> Vec<String> {
    let spell = |node: &Node| match node {
        Node::Scalar(text) => text.value.split_whitespace().collect(),
        other => format!("({})", parts(other).join(", ")),
    };
    match node {
        Node::List(items, _) => items.iter().map(spell).collect(),
        Node::Map(entries, _) => {
            entries.iter().map(|(key, value)| format!("{}: {}", key.value, spell(value))).collect()
        }
        Node::Scalar(_) | Node::Null(_) => Vec::new(),
    }
}
