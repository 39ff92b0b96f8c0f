//! Writes any machine as a definition.

use std::path::Path;

use super::input::Loaded;
use crate::formats::yaml;
use crate::formats::yaml::tree::outline::has_comments;
use crate::model::name::{code, listed, printable};
use crate::model::{Draft, Machine, Origin, Rule, StateId, Text};

pub struct Converted {
    pub yaml: String,
    /// Where the definition is not quite what the engine runs.
    pub approximations: Vec<String>,
    /// What the file had, and the definition will not show: findings, or comments.
    pub warnings: Vec<String>,
}

pub fn convert(loaded: Loaded) -> Converted {
    let Loaded { name, text, mut draft, machine, .. } = loaded;
    if machine.origin.is_scripted() {
        mark_entrances(&mut draft, &machine);
        allow_shared_parameters(&mut draft, &machine);
    }
    let yaml = heading(&name, &draft.approximations) + &yaml::write(&draft);
    let mut warnings = Vec::new();
    if draft.origin == Origin::Native && has_comments(&text) {
        warnings.push(format!("{name}: its comments are dropped, as it is laid out afresh"));
    }
    for remark in &draft.remarks {
        if !draft.approximations.contains(&remark.message) {
            warnings.push(format!("{name}: {}", remark.message));
        }
    }
    Converted { yaml, approximations: draft.approximations, warnings }
}

/// In an engine a script may jump to any state. A definition has to say to which, so those that
/// can be reached in no other way become `external`.
fn mark_entrances(draft: &mut Draft, machine: &Machine) {
    let mut is_target = vec![false; machine.states.len()];
    for target in machine.transitions.iter().filter_map(|it| it.movement.target()) {
        is_target[target.index()] = true;
    }
    let mut is_reached = vec![false; machine.states.len()];
    reach(machine, machine.initial, &mut is_reached);
    // A state that nothing leads to comes first, since the others may lie beyond it.
    let mut candidates: Vec<StateId> = machine.state_ids().collect();
    candidates.sort_by_key(|state| is_target[state.index()]);
    for state in candidates {
        draft.states[state.index()].external = !is_reached[state.index()];
        reach(machine, state, &mut is_reached);
    }
    let marked = draft.states.iter().filter(|it| it.external).map(|it| code(&it.name.value));
    let names = listed(marked, "and");
    if !names.is_empty() {
        let sentence =
            format!("states that only a script can lead to are marked `external`: {names}");
        draft.approximations.push(sentence);
    }
}

fn reach(machine: &Machine, start: StateId, is_reached: &mut [bool]) {
    let mut waiting = vec![start];
    while let Some(state) = waiting.pop() {
        if !std::mem::replace(&mut is_reached[state.index()], true) {
            let outgoing = machine.outgoing(state).into_iter();
            waiting.extend(outgoing.filter_map(|id| machine[id].movement.target()));
        }
    }
}

/// Parameters that only other layers or blend trees read stay, since the game still sets them.
fn allow_shared_parameters(draft: &mut Draft, machine: &Machine) {
    let mut is_read = vec![false; machine.variables.len()];
    for id in machine.transitions.iter().flat_map(|it| it.guard.condition.variables()) {
        is_read[id.index()] = true;
    }
    let mut parameters = machine.variables.iter().zip(is_read).skip(1);
    if parameters.any(|(parameter, is_read)| parameter.used_elsewhere && !is_read) {
        draft.allow.push(Text::new(Rule::UnusedName.name(), draft.span));
    }
}

/// A comment that names the source and keeps the approximations with the definition.
fn heading(source: &str, approximations: &[String]) -> String {
    const WIDTH: usize = 100;
    if approximations.is_empty() {
        return String::new();
    }
    let file = Path::new(source).file_name().unwrap_or_default().to_string_lossy();
    let mut text = format!("# Converted from {}, with these approximations:\n", as_comment(&file));
    let layout = textwrap::Options::new(WIDTH).initial_indent("# - ").subsequent_indent("#   ");
    for sentence in approximations {
        text += &textwrap::fill(&as_comment(sentence), &layout);
        text.push('\n');
    }
    text
}

/// YAML refuses two characters even in a comment that are otherwise printable.
fn as_comment(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
