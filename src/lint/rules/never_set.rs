use super::analysis_incomplete;
use super::prelude::*;
use crate::analysis::{Environment, reached_states};
use crate::formats::engine_of;
use crate::formats::profile::Engine;
use crate::lint::Options;
use crate::model::name::{code, listed, shown};
use crate::model::{Machine, Value, VariableId};
use crate::project::facts::MachineFacts;

pub const ABOUT: About = About {
    rule: Rule::NeverSet,
    severity: Severity::Warning,
    summary: "Conditions read a parameter that nothing in the Unity or Godot project can set.",
    explanation: "It keeps its default for good. Set it from a script, or remove it with the \
        transitions that wait for it. The finding is a warning if that cuts off a state, and otherwise \
        a note.\n\nA parameter counts as set if its name is a string in any script, could be built \
        from one, or is a word in a field of a scene, prefab or other asset. It also does if a script \
        that may drive this machine sets a name which is only known at run time. Nothing is reported \
        where a scene or a script could not be read, or the project has no script.",
    example: "",
    check: Check::Elsewhere,
};

pub fn check(
    machine: &Machine,
    environment: &Environment,
    facts: &MachineFacts,
    options: &Options,
) -> Vec<Finding> {
    let Some(engine) = engine_of(machine) else { return Vec::new() };
    let unset = unset(machine, engine, facts);
    if unset.is_empty() {
        return Vec::new();
    }
    // A script that may jump anywhere leaves no state cut off.
    if facts.jumps.is_none() {
        return unset.iter().map(|&id| finding(machine, engine, id, Vec::new())).collect();
    }
    let budget = options.budget / (2 * unset.len() as u64 + 2);
    let reached = |kept: &[VariableId]| {
        reached_states(machine, &keeping(kept, machine, environment, facts), budget)
    };
    let (with_all, with_none) = (reached(&[]), reached(&unset));
    // Two parameters may each be a way to a state, or may both be needed for it.
    let cut_off = |id: VariableId| -> Decided<Vec<StateId>> {
        let (with_all, with_none) = (with_all.clone()?, with_none.clone()?);
        let others: Vec<VariableId> = unset.iter().copied().filter(|&other| other != id).collect();
        let (with_it, without_it) = (reached(&others)?, reached(&[id])?);
        let is_cut_off = |state: &StateId| {
            let at = state.index();
            with_all[at] && !with_none[at] && (with_it[at] || !without_it[at])
        };
        Ok(machine.state_ids().filter(|&it| !machine[it].is_implied).filter(is_cut_off).collect())
    };
    let (mut findings, mut undecided) = (Vec::new(), Vec::new());
    for &id in &unset {
        let states = cut_off(id).inspect_err(|_| undecided.push(id));
        findings.push(finding(machine, engine, id, states.unwrap_or_default()));
    }
    findings.extend(analysis_incomplete::of_never_set(machine, &undecided, options));
    findings
}

/// Whether `state` is entered only if a parameter is set that nothing sets.
pub fn cuts_off(
    state: StateId,
    machine: &Machine,
    environment: &Environment,
    facts: &MachineFacts,
    options: &Options,
) -> bool {
    let unset = engine_of(machine).map(|engine| unset(machine, engine, facts)).unwrap_or_default();
    let reaches = |kept| {
        reached_states(machine, &keeping(kept, machine, environment, facts), options.budget / 8)
            .map(|it| it[state.index()])
    };
    !unset.is_empty() && reaches(&[]) == Ok(true) && reaches(&unset) == Ok(false)
}

fn unset(machine: &Machine, engine: &Engine, facts: &MachineFacts) -> Vec<VariableId> {
    let is_read = |id: &VariableId| readers(machine, *id).next().is_some();
    let is_meant =
        |id: &VariableId| engine.true_default_is_meant && machine[*id].default == Value::Bool(true);
    let mut unset: Vec<VariableId> =
        facts.never_set.iter().filter_map(|it| machine.variable_named(it)).collect();
    unset.retain(|id| is_read(id) && !is_meant(id));
    unset.sort();
    unset
}

/// That in which `kept` are never set, and scripts jump only to the states that they name.
fn keeping(
    kept: &[VariableId],
    machine: &Machine,
    environment: &Environment,
    facts: &MachineFacts,
) -> Environment {
    let mut environment = environment.without_jumps();
    let named = facts.jumps.as_ref().unwrap_or(&facts.travelled_to);
    named
        .iter()
        .filter_map(|name| machine.state_named(name))
        .for_each(|it| environment.add_external(it));
    environment.never_sets = kept.to_vec();
    environment
}

fn readers(
    machine: &Machine,
    id: VariableId,
) -> impl Iterator<Item = &crate::model::machine::Transition> {
    machine.transitions.iter().filter(move |it| it.guard.condition.variables().contains(&id))
}

fn finding(machine: &Machine, engine: &Engine, id: VariableId, cut_off: Vec<StateId>) -> Finding {
    const SHOWN_TRANSITIONS: usize = 3;
    let name = &machine[id].name;
    let states = listed(cut_off.iter().map(|&state| shown(&machine[state].name)), "and");
    let consequence = match cut_off.len() {
        0 => String::new(),
        1 => format!(", so {states} never plays"),
        _ => format!(", so {states} never play"),
    };
    let call = (engine.setting_parameter)(name, &machine[id].kind);
    let message = format!("nothing in the project sets {}{consequence}", code(name));
    let mut finding = ABOUT.finding(message).note_if(cut_off.is_empty());
    for transition in readers(machine, id).take(SHOWN_TRANSITIONS) {
        finding = finding.label(transition.span, format!("reads {}", code(name)));
    }
    finding
        .help(format!("{call} from a script, or remove the condition"))
        .states(cut_off)
        .subject(name)
}
