//! What a game can see of two machines after the same step.

use super::interface::Interface;
use crate::analysis::logic::translate;
use crate::engine::{Effect, Runner};
use crate::model::name::shown;
use crate::model::{Condition, Datum};
use crate::sim::Expectation;

/// One thing that differs.
pub struct Observed {
    /// "state", "hooks", "animation", or the name of some data or of a var.
    pub what: String,
    pub old: String,
    pub new: String,
    /// What holds of the old machine and not of the new, if a script can say it.
    pub(super) expectation: Option<Expectation>,
}

const NOTHING: &str = "(none)";

fn hook_names<'m>(runner: &Runner<'m>) -> impl Iterator<Item = &'m str> {
    runner.hooks().map(|hook| runner.machine()[hook].as_str())
}

pub fn differences(
    [old, new]: &[Runner; 2],
    interface: &Interface,
    ignore_names: bool,
) -> Vec<Observed> {
    let mut found = Vec::new();
    let mut note = |what: &str, [old, new]: [Option<String>; 2], expectation| {
        let text = |it: Option<String>| {
            it.filter(|it| !it.is_empty()).map_or(NOTHING.to_owned(), |it| shown(&it))
        };
        found.push(Observed { what: shown(what), old: text(old), new: text(new), expectation });
    };
    let states = [old, new].map(|runner| &runner.machine()[runner.state()]);
    if !ignore_names && states[0].name != states[1].name {
        note(
            "state",
            states.map(|it| Some(it.name.clone())),
            Some(Expectation::State(old.state())),
        );
    }
    if !hook_names(old).eq(hook_names(new)) {
        let lists =
            [old, new].map(|runner| Some(hook_names(runner).collect::<Vec<_>>().join(", ")));
        note("hooks", lists, Some(Expectation::Actions(old.hooks().collect())));
    }
    let animations =
        [old, new].map(|runner| runner.animation().map(|id| &runner.machine()[id].name));
    if animations[0] != animations[1] {
        note(
            "animation",
            animations.map(Option::<&String>::cloned),
            Some(Expectation::Plays(old.animation())),
        );
    }
    let added = states[1].fields.iter().filter(|field| old.datum(&field.name).is_none());
    for field in states[0].fields.iter().chain(added) {
        let data = [old, new].map(|runner| runner.datum(&field.name));
        if data[0].map(Datum::canonical) != data[1].map(Datum::canonical) {
            let expectation = data[0].map(|it| Expectation::Data(field.name.clone(), it.clone()));
            note(&field.name, data.map(|it| it.map(Datum::to_string)), expectation);
        }
    }
    // A var that is gone counts as staying at its default. One that is new may be a helper.
    for &[in_old, in_new] in &interface.variables {
        let Some(id) = in_old.filter(|&id| old.machine()[id].is_var) else { continue };
        let (variable, value) = (&old.machine()[id], old.value(id));
        let other = in_new.map(|it| translate(new.value(it), &new.machine()[it], variable));
        if value != other.unwrap_or(variable.default) {
            let values = [Some(value), other].map(|it| it.map(|value| variable.plain(value)));
            note(&variable.name, values, Some(Expectation::That(Condition::equals(id, value))));
        }
    }
    found
}

/// "takes idle → run", "stays in idle".
pub fn last_step(runner: &Runner) -> String {
    let machine = runner.machine();
    let state = shown(&machine[runner.state()].name);
    match runner.effects().first() {
        Some(&Effect::Took { transition, from }) => {
            format!(
                "takes {} → {}",
                shown(&machine[from].name),
                machine.describe_outcome(transition)
            )
        }
        Some(Effect::Travelled { .. }) => format!("travels to {state}"),
        Some(Effect::Entered(_)) => format!("starts in {state}"),
        _ => format!("stays in {state}"),
    }
}
