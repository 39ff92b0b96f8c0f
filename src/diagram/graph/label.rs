//! The words on states and arrows, and where their lines break.

use std::borrow::Cow;

use textwrap::core::display_width;
use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};

use super::{Marks, Stroke};
use crate::model::name::{clipped, listed, printable};
use crate::model::time::as_duration;
use crate::model::{Machine, StateId, TransitionId};

/// Columns in a line. Wider labels push the states apart.
const WIDTH: usize = 28;
/// Characters shown of one name, condition or list of actions.
const PART_CHARACTERS: usize = 300;
const TOOLTIP_CHARACTERS: usize = 4_000;

/// Printable text, less the two further characters that XML forbids.
pub fn visible(text: &str) -> Cow<'_, str> {
    match printable(text) {
        text if text.contains(['\u{fffe}', '\u{ffff}']) => {
            text.replace('\u{fffe}', "\\u{fffe}").replace('\u{ffff}', "\\u{ffff}").into()
        }
        text => text,
    }
}

fn part(text: &str) -> String {
    visible(&clipped(text, PART_CHARACTERS)).into_owned()
}

pub fn title(name: &str) -> Vec<String> {
    if name.trim().is_empty() {
        return vec![format!("\"{}\"", part(name))];
    }
    wrap(&[part(name)], false)
}

/// Unlike a label, a tooltip keeps its author's line breaks.
pub fn tooltip(doc: &str) -> Option<String> {
    let doc: String = doc.trim().chars().take(TOOLTIP_CHARACTERS).collect();
    (!doc.is_empty()).then(|| doc.lines().map(visible).collect::<Vec<_>>().join("\n"))
}

/// The lines below a state's name.
pub fn notes(machine: &Machine, id: StateId, details: bool, marks: &Marks) -> Vec<String> {
    let state = &machine[id];
    let mut notes = Vec::new();
    notes.extend(state.is_final.then(|| "«final»".to_owned()));
    notes.extend(state.external.then(|| "«external»".to_owned()));
    if details {
        notes.extend(state.plays.map(|clip| format!("plays {}", machine[clip].name)));
        notes.extend(state.fields.iter().map(|field| match &field.default {
            Some(datum) => format!("{} = {datum}", field.name),
            None => format!("needs {}: {}", field.name, field.data_type.name()),
        }));
        let lists = [("enter", &state.enter), ("update", &state.update), ("exit", &state.exit)];
        for (key, actions) in lists.into_iter().filter(|(_, actions)| !actions.is_empty()) {
            notes.push(format!("{key} / {}", machine.spell_actions(actions)));
        }
    }
    notes.extend(marks.remarks_on_state(id));
    notes.iter().flat_map(|note| wrap(&[part(note)], false)).collect()
}

/// `«push»`, `event`, `[condition]`, `after 1s`: the pieces that a transition's label starts with.
pub fn cause(machine: &Machine, id: TransitionId) -> Vec<String> {
    let transition = &machine[id];
    let mut parts = Vec::new();
    parts.extend(transition.events.iter().map(|&event| part(&machine[event].name)));
    // A condition may be written over several lines.
    let condition: Vec<&str> = transition.guard.text.trim().lines().map(str::trim).collect();
    if !condition.is_empty() {
        parts.push(format!("[{}]", part(&condition.join(" "))));
    }
    if transition.after > 0 {
        parts.push(format!("after {}", as_duration(transition.after, machine.tick_length())));
    }
    if parts.is_empty() {
        parts.push("always".to_owned());
    }
    if let Some(keyword) = Stroke::of(transition.movement).keyword() {
        parts.insert(0, format!("«{keyword}»"));
    }
    parts
}

/// All the pieces of a transition's label.
pub fn parts(machine: &Machine, id: TransitionId, details: bool) -> Vec<String> {
    let transition = &machine[id];
    let mut parts = cause(machine, id);
    if !transition.actions.is_empty() {
        parts.push(format!("/ {}", part(&machine.spell_actions(&transition.actions))));
    }
    if details {
        parts.extend(transition.plays.map(|clip| format!("plays {}", part(&machine[clip].name))));
        parts.extend(passed(machine, id));
    }
    parts.extend(exceptions(machine, id));
    parts
}

fn passed(machine: &Machine, id: TransitionId) -> Option<String> {
    let fields = &machine[machine[id].movement.target()?].fields;
    let values = machine[id].with.iter();
    let values: Vec<_> =
        values.map(|(place, datum)| format!("{} = {datum}", fields[*place].name)).collect();
    (!values.is_empty()).then(|| format!("with {}", part(&values.join(", "))))
}

/// The states that a `"*"` leaves out, beyond those that it always does.
fn exceptions(machine: &Machine, id: TransitionId) -> Option<String> {
    let transition = &machine[id];
    if !transition.wildcard {
        return None;
    }
    let mut is_source = vec![false; machine.states.len()];
    machine.sources(id).for_each(|state| is_source[state.index()] = true);
    let left_out = machine.state_ids().filter(|&state| {
        let is_usual = machine[state].is_final
            || machine[state].is_implied
            || transition.movement.target() == Some(state);
        !is_source[state.index()] && !is_usual
    });
    let names = listed(left_out.map(|state| &machine[state].name), "and");
    (!names.is_empty()).then(|| format!("(not from {})", part(&names)))
}

/// Fills lines, and breaks within a part only if it is too long for a line of its own. A bullet
/// shows where an item starts, on an arrow that has several.
pub fn wrap(parts: &[String], has_bullet: bool) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for part in parts {
        let width = display_width(part);
        match lines.last_mut() {
            Some(line) if display_width(line) + 1 + width <= WIDTH => {
                line.push(' ');
                line.push_str(part);
            }
            _ if width <= WIDTH => lines.push(part.clone()),
            _ => lines.extend(break_part(part)),
        }
    }
    if has_bullet && let Some(first) = lines.first_mut() {
        first.insert_str(0, "• ");
    }
    lines
}

/// Breaks before `and` and `or` where it can, so that a comparison stays in one piece.
fn break_part(part: &str) -> Vec<String> {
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
        return wrap(&clauses, false);
    }
    let options = Options::new(WIDTH)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .wrap_algorithm(WrapAlgorithm::FirstFit)
        .break_words(part.split(' ').any(|word| display_width(word) > 2 * WIDTH));
    textwrap::wrap(part, options).into_iter().map(Cow::into_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str) -> Vec<String> {
        wrap(&[text.to_owned()], false)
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
