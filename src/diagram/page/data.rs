//! A recorded run as the JSON that the page's script reads. scripts/run.js has its types.

use std::fmt::{Display, Write};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde_json::json;

use super::recorder::{Recorder, Scene, Track};
use crate::model::machine::ANIM_DONE;
use crate::model::name::shown;
use crate::model::value::format_float;
use crate::model::{Kind, Machine, Value, Variable};

/// Long columns of numbers are written directly, as a tree of JSON values would be many times
/// their size.
pub fn json(machine: &Machine, run: &Recorder, has_failed: bool) -> String {
    let mut scenes = Vec::new();
    let mut places = FxHashMap::default();
    let scene_column = column(&run.happenings, |happening| {
        *places.entry(Rc::as_ptr(&happening.scene)).or_insert_with(|| {
            scenes.push(scene(&happening.scene));
            scenes.len() - 1
        })
    });
    let happenings = object([
        ("gaps", gaps(&run.happenings)),
        ("scenes", scene_column),
        ("counts", column(&run.happenings, |it| it.count)),
        ("entered", column(&run.happenings, |it| it.entered)),
    ]);
    let start = run.clock.0.first().map(|(_, clock)| clock);
    let clock = object([
        ("gaps", gaps(&run.clock)),
        ("tick", start.map_or(0, |it| it.tick).to_string()),
        ("time", start.map_or(0, |it| it.time).to_string()),
        ("dts", column(&run.clock, |it| json!(it.dt))),
    ]);
    // The built-in cue would be a dead row on the page of a machine that has no use for it.
    let waits_for_clip =
        machine.transitions.iter().any(|it| it.guard.condition.variables().contains(&ANIM_DONE));
    let variables = machine.variable_ids().zip(&run.values);
    let variables =
        variables.filter(|(id, track)| *id != ANIM_DONE || waits_for_clip || track.0.len() > 1);
    let text = object([
        ("first", run.steps.start.to_string()),
        ("last", run.steps.end.saturating_sub(1).to_string()),
        ("failed", has_failed.to_string()),
        ("states", list(machine.states.iter().map(|state| json!(shown(&state.name))))),
        ("scenes", list(scenes)),
        ("happenings", happenings),
        ("clock", clock),
        ("variables", list(variables.map(|(id, track)| variable(&machine[id], track)))),
    ]);
    // Within a script element, `</script` and `<!--` are markup even in a string.
    text.replace('<', "\\u003c")
}

fn scene(scene: &Scene) -> serde_json::Value {
    json!({
        "state": scene.state.index(),
        "transition": scene.transition.map(|(id, _)| id.index()),
        "from": scene.transition.map(|(_, from)| from.index()),
        "dropped": scene.is_dropped_event,
        "summary": scene.summary,
        "cause": scene.cause,
        "actions": scene.actions,
        "suspended": scene.suspended.iter().map(|state| state.index()).collect::<Vec<_>>(),
        "holds": scene.holds,
    })
}

fn variable(variable: &Variable, track: &Track<Value>) -> String {
    let words = match &variable.kind {
        Kind::Int { .. } | Kind::Float { .. } => json!(null),
        Kind::Enum { values } => json!(values.iter().map(|it| shown(it)).collect::<Vec<_>>()),
        Kind::Bool => json!(["false", "true"]),
        Kind::Trigger | Kind::Cue => json!(["clear", "set"]),
        Kind::Button => json!(["up", "held"]),
    };
    let kind = format!("{}{}", variable.kind.name(), if variable.is_var { " var" } else { "" });
    let values = column(track, |value| match *value {
        Value::Float(number) => format_float(number),
        other => other.rank().to_string(),
    });
    object([
        ("name", json!(shown(&variable.name)).to_string()),
        ("kind", json!(kind).to_string()),
        ("words", words.to_string()),
        ("gaps", gaps(track)),
        ("values", values),
    ])
}

/// The steps of a track, each as its distance from the one before, which is mostly one digit.
fn gaps<T>(track: &Track<T>) -> String {
    let mut previous = 0;
    list(track.0.iter().map(|&(step, _)| step - std::mem::replace(&mut previous, step)))
}

fn column<T, Cell: Display>(track: &Track<T>, mut cell: impl FnMut(&T) -> Cell) -> String {
    list(track.0.iter().map(|(_, value)| cell(value)))
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    format!("[{}]", joined(items))
}

fn object<const N: usize>(fields: [(&str, String); N]) -> String {
    format!("{{{}}}", joined(fields.map(|(key, value)| format!("\"{key}\":{value}"))))
}

fn joined(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut text = String::new();
    items.into_iter().for_each(|item| _ = write!(text, "{item},"));
    text.pop();
    text
}
