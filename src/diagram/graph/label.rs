//! The words on states and arrows.

use std::borrow::Cow;

use super::parts::Stroke;
use super::view::View;
use super::wrap::{LABEL_WIDTH, wrap};
use crate::model::name::{clipped, listed, printable};
use crate::model::{Action, Datum, Machine, State, StateId, TransitionId, VariableId};

pub const PARALLEL: &str = "«parallel»";
/// Characters shown of one name, condition or list of actions.
const PART_CHARACTERS: usize = 300;
const TOOLTIP_CHARACTERS: usize = 4_000;

/// Printable text, less the two further characters that XML forbids.
pub fn visible(text: &str) -> Cow<'_, str> {
    if is_plain(text) {
        return text.into();
    }
    match printable(text) {
        text if text.contains(['\u{fffe}', '\u{ffff}']) => {
            text.replace('\u{fffe}', "\\u{fffe}").replace('\u{ffff}', "\\u{ffff}").into()
        }
        text => text,
    }
}

fn is_plain(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
}

fn part(text: &str) -> String {
    if text.len() <= PART_CHARACTERS && is_plain(text) {
        return text.to_owned();
    }
    visible(&clipped(text, PART_CHARACTERS)).into_owned()
}

pub fn title(name: &str) -> Vec<String> {
    if name.trim().is_empty() {
        return vec![format!("\"{}\"", part(name))];
    }
    wrap(vec![part(name)], LABEL_WIDTH)
}

/// Unlike a label, a tooltip keeps its author's line breaks.
pub fn tooltip(doc: &str) -> Option<String> {
    let doc: String = doc.trim().chars().take(TOOLTIP_CHARACTERS).collect();
    (!doc.is_empty()).then(|| doc.lines().map(visible).collect::<Vec<_>>().join("\n"))
}

/// Without the path of its sub-state machine, which the boxes around it show.
pub fn name_in_group(state: &State) -> &str {
    let mut groups = state.groups.iter();
    let inner = groups.try_fold(&*state.name, |rest, it| rest.strip_prefix(it)?.strip_prefix('/'));
    inner.unwrap_or(&state.name)
}

/// The lines below a state's name.
pub fn notes(view: View, id: StateId) -> Vec<String> {
    let machine = view.machine;
    let state = &machine[id];
    let kinds = [
        (state.parallel, PARALLEL),
        (state.instant, "«instant»"),
        (state.is_final, "«final»"),
        (state.external, "«external»"),
    ];
    let kinds = kinds.into_iter().filter(|(applies, _)| *applies);
    let mut notes: Vec<String> = kinds.map(|(_, word)| word.to_owned()).collect();
    if view.details {
        notes.extend(state.plays.map(|clip| format!("plays {}", machine[clip].name)));
        notes.extend(state.fields.iter().map(|field| match &field.default {
            Some(datum) => given(machine, &field.name, datum, field.knob),
            None => format!("needs {}: {}", field.name, field.data_type.name()),
        }));
        for (key, list) in state.action_lists() {
            notes.extend(actions(view, list).map(|text| format!("{key} / {text}")));
        }
    }
    notes.extend(view.marks.remarks_on_state(id));
    notes.iter().flat_map(|note| wrap(vec![part(note)], LABEL_WIDTH)).collect()
}

/// `«push»`, `event`, `[condition]`, `after 1s`: the pieces that a transition's label starts with.
pub fn cause(machine: &Machine, id: TransitionId) -> Vec<String> {
    let transition = &machine[id];
    let mut parts = Vec::new();
    if !transition.events.is_empty() {
        let events: Vec<&str> = transition.events.iter().map(|&it| &*machine[it].name).collect();
        parts.push(part(&events.join(", ")));
    }
    parts.extend(condition(&transition.guard.text));
    parts.extend(machine.spell_timing(id).iter().map(|it| part(it)));
    if parts.is_empty() {
        parts.push("always".to_owned());
    }
    let weight = transition.share.map(|share| share.weight.as_weight(machine));
    parts.extend(weight.map(|weight| format!("weight {}", part(&weight))));
    if let Some(keyword) = Stroke::of(transition.movement).keyword() {
        parts.insert(0, format!("«{keyword}»"));
    }
    parts
}

/// On one line, though it may be written over several. None if it is blank.
pub fn condition(text: &str) -> Option<String> {
    let line = match text.trim() {
        "" => return None,
        text if text.contains('\n') => {
            part(&text.lines().map(str::trim).collect::<Vec<_>>().join(" "))
        }
        text => part(text),
    };
    Some(["[", &line, "]"].concat())
}

/// All the pieces of a transition's label.
pub fn parts(view: View, id: TransitionId) -> Vec<String> {
    let machine = view.machine;
    let transition = &machine[id];
    let mut parts = cause(machine, id);
    if has_a_rival(machine, id) {
        parts[0].insert_str(0, &format!("({}) ", transition.place + 1));
    }
    parts.extend(actions(view, &transition.actions).map(|text| ["/ ", &part(&text)].concat()));
    if view.details {
        parts.extend(transition.plays.map(|clip| format!("plays {}", part(&machine[clip].name))));
        parts.extend(passed(machine, id));
    }
    parts.extend(exceptions(machine, id));
    parts
}

/// Whether another transition may be open on the same input at the same time, so that their order counts.
fn has_a_rival(machine: &Machine, id: TransitionId) -> bool {
    let own = &machine[id];
    let is_rival = |&other: &TransitionId| {
        let other = &machine[other];
        other.place != own.place
            && (own.events.is_empty() && other.events.is_empty()
                || own.events.iter().any(|it| other.events.contains(it)))
    };
    let in_line = own
        .from
        .iter()
        .flat_map(|&source| machine.lineage(source).skip(1).chain(machine.subtree(source)));
    match own.wildcard {
        true => machine.transition_ids().any(|it| is_rival(&it)),
        false => in_line
            .flat_map(|state| &machine[state].transitions)
            .chain(&machine.wildcards)
            .any(is_rival),
    }
}

/// A timer's length is given where it starts, as the diagram has no other place for it.
fn actions(view: View, list: &[Action]) -> Option<String> {
    if !view.actions || list.is_empty() {
        return None;
    }
    let machine = view.machine;
    let spell = |&action: &Action| match action {
        Action::Start(timer) => {
            format!("{} ({})", action.spell(machine), machine[timer].lasts.spell(machine))
        }
        _ => action.spell(machine),
    };
    Some(list.iter().map(spell).collect::<Vec<_>>().join(", "))
}

fn passed(machine: &Machine, id: TransitionId) -> Option<String> {
    let fields = &machine[machine[id].movement.target()?].fields;
    let knob_at = |place| machine[id].with_knobs.iter().find(|it| it.0 == place).map(|it| it.1);
    let values = machine[id].with.iter();
    let values: Vec<_> = values
        .map(|(place, datum)| given(machine, &fields[*place].name, datum, knob_at(*place)))
        .collect();
    (!values.is_empty()).then(|| format!("with {}", part(&values.join(", "))))
}

/// `name = datum`, or the knob that `datum` is the default of.
fn given(machine: &Machine, name: &str, datum: &Datum, knob: Option<VariableId>) -> String {
    format!("{name} = {}", knob.map_or_else(|| datum.to_string(), |id| machine[id].name.clone()))
}

/// The states that close a transition, beyond those that a `"*"` always leaves out.
fn exceptions(machine: &Machine, id: TransitionId) -> Option<String> {
    let transition = &machine[id];
    if transition.closed_in.is_empty() {
        return None;
    }
    let is_usual = |state: StateId| {
        let is_end = machine[state].is_final && machine[state].parent.is_none();
        let is_target = transition.movement.target() == Some(state);
        transition.wildcard && (is_end || is_target || machine[state].is_implied)
    };
    let closed = transition.closed_in.iter().copied().filter(|&state| !is_usual(state));
    let names = listed(closed.clone().map(|state| &machine[state].name), "and");
    if names.is_empty() {
        return None;
    }
    // The others are in another region.
    let is_source = |state| transition.from.iter().any(|&from| machine.is_within(state, from));
    let word = if transition.wildcard || closed.clone().all(is_source) { "from" } else { "in" };
    Some(format!("(not {word} {})", part(&names)))
}
