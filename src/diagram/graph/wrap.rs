//! Where the lines of a label break.

use std::borrow::Cow;

use textwrap::core::display_width;
use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};

/// Columns in a line. Wider labels push the states apart.
pub const LABEL_WIDTH: usize = 28;
/// Columns in a line of an internal transition. A narrow list would make its state a tower.
pub const BOX_WIDTH: usize = 44;

/// Fills lines, and breaks within a part only if it is too long for a line of its own.
pub fn wrap(parts: Vec<String>, columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for part in parts {
        let width = width_of(&part);
        match lines.last_mut() {
            Some(line) if width_of(line) + 1 + width <= columns => {
                line.push(' ');
                line.push_str(&part);
            }
            _ if width <= columns => lines.push(part),
            _ => lines.extend(break_part(&part, columns)),
        }
    }
    lines
}

fn width_of(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { display_width(text) }
}

/// Breaks before `and` and `or` where it can, so that a comparison stays in one piece.
fn break_part(part: &str, columns: usize) -> Vec<String> {
    let joints = [" and ", " or ", " && ", " || "];
    let is_joint = |&place: &usize| {
        part[..place].ends_with(',') || joints.iter().any(|it| part[place..].starts_with(it))
    };
    let ends = part.match_indices(' ').map(|(place, _)| place).filter(is_joint);
    let mut clauses = Vec::new();
    let mut start = 0;
    for end in ends {
        clauses.push(part[start..end].to_owned());
        start = end + 1;
    }
    if start > 0 {
        clauses.push(part[start..].to_owned());
        return wrap(clauses, columns);
    }
    let options = Options::new(columns)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .wrap_algorithm(WrapAlgorithm::FirstFit)
        .break_words(part.split(' ').any(|word| display_width(word) > 2 * columns));
    textwrap::wrap(part, options).into_iter().map(Cow::into_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str) -> Vec<String> {
        wrap(vec![text.to_owned()], LABEL_WIDTH)
    }

    #[test]
    fn a_long_condition_breaks_between_its_comparisons() {
        assert_eq!(
            lines("[grounded and stamina >= 20 and speed > run_speed or boosted]"),
            ["[grounded and stamina >= 20", "and speed > run_speed", "or boosted]"]
        );
    }

    #[test]
    fn a_word_is_cut_only_when_it_is_far_too_long() {
        assert_eq!(lines(&"a".repeat(40)).len(), 1);
        assert_eq!(lines(&"a".repeat(80)).len(), 3);
    }
}
