//! A recorded run as the JSON that the page's script reads. scripts/run.js has its types.

use std::fmt::{Display, Write};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde_json::json;

use super::recorder::{Countdown, Recorder, Track};
use super::scene::{Scene, whole};
use crate::diagram::picture::arrow_key;
use crate::model::machine::{ANIM_DONE, Timer};
use crate::model::odds::as_percentage;
use crate::model::value::format_float;
use crate::model::{Kind, Machine, StateId, Value, Variable};
use crate::program::Program;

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
        ("entered", column(&run.happenings, |it| list(&it.entered))),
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
    let late_value = |id| run.late_values.iter().find(|(late, _)| *late == id).map(|it| it.1);
    let variables = variables.filter(|&(id, track)| {
        let is_used = waits_for_clip || track.0.len() > 1 || late_value(id).is_some();
        !machine[id].is_field && (id != ANIM_DONE || is_used)
    });
    let variables = variables.map(|(id, track)| variable(&machine[id], track, late_value(id)));
    let readings =
        object([("gaps", gaps(&run.readings)), ("texts", column(&run.readings, |it| json!(it)))]);
    let timers = machine.timers.iter().zip(&run.timers);
    let parents = machine.states.iter().map(|state| json!(state.parent.map(StateId::index)));
    let text = object([
        ("first", run.steps.start.to_string()),
        ("last", run.steps.end.saturating_sub(1).to_string()),
        ("failed", has_failed.to_string()),
        ("states", list(machine.states.iter().map(|state| json!(whole(&state.name))))),
        ("parents", list(parents)),
        ("lanes", lanes(machine)),
        ("scenes", list(scenes)),
        ("readings", readings),
        ("labels", labels(run)),
        ("timers", list(timers.map(|(it, track)| timer(machine, it, track)))),
        ("happenings", happenings),
        ("clock", clock),
        ("variables", list(variables)),
    ]);
    // Within a script element, `</script` and `<!--` are markup even in a string.
    text.replace('<', "\\u003c")
}

/// The top of the machine and each region, with the states that can be its innermost.
fn lanes(machine: &Machine) -> String {
    let program = Program::new(machine);
    list(program.layout.lanes.iter().map(
        |lane| json!({"region": lane.region.map(StateId::index), "tips": indexes(&lane.tips)}),
    ))
}

fn indexes(states: &[StateId]) -> Vec<usize> {
    states.iter().map(|state| state.index()).collect()
}

fn scene(scene: &Scene) -> serde_json::Value {
    let moves = scene.moves.iter().map(|it| json!({"summary": it.summary, "cause": it.cause}));
    json!({
        "active": indexes(&scene.active),
        "arrived": indexes(&scene.arrived),
        "arrows": scene.arrows.iter().copied().map(arrow_key).collect::<Vec<_>>(),
        "moves": moves.collect::<Vec<_>>(),
        "remarks": scene.remarks,
        "actions": scene.actions,
        "suspended": indexes(&scene.suspended),
        "holds": scene.holds,
    })
}

fn labels(run: &Recorder) -> String {
    let labels = &run.labels;
    let kind = labels.0.iter().map(|(_, label)| label.kind).find(|kind| !kind.is_empty());
    let values = column(labels, |label| match label.lead {
        Some(lead) => json!(lead),
        None => json!(whole(&label.text)),
    });
    object([("kind", json!(kind).to_string()), ("gaps", gaps(labels)), ("values", values)])
}

fn timer(machine: &Machine, timer: &Timer, track: &Track<Countdown>) -> String {
    let seen = track.0.iter().filter_map(|(_, it)| it.left);
    let ends = column(track, |it| match it.left {
        Some(left) if it.is_ageing => json!(it.time.saturating_add(left)),
        _ => json!(null),
    });
    object([
        ("name", json!(whole(&timer.name)).to_string()),
        ("lasts", json!(whole(&timer.lasts.spell(machine))).to_string()),
        ("longest", seen.fold(timer.lasts.longest(), u64::max).max(1).to_string()),
        ("gaps", gaps(track)),
        ("left", column(track, |it| json!(it.left))),
        ("ends", ends),
    ])
}

fn variable(variable: &Variable, track: &Track<Value>, late_value: Option<Value>) -> String {
    let words = match &variable.kind {
        Kind::Int { .. } | Kind::Float { .. } | Kind::Duration { .. } | Kind::Percentage { .. } => {
            json!(null)
        }
        Kind::Enum { values } => json!(values.iter().map(|it| whole(it)).collect::<Vec<_>>()),
        Kind::Bool => json!(["false", "true"]),
        Kind::Trigger | Kind::Cue => json!(["clear", "set"]),
        Kind::Button => json!(["up", "held"]),
    };
    let role = match (variable.is_var, variable.is_knob, &variable.kind) {
        (true, ..) => " var",
        (_, true, Kind::Duration { .. }) => " knob, in seconds",
        (_, true, _) => " knob",
        _ => "",
    };
    let kind = format!("{}{role}", variable.kind.name());
    let most = match variable.kind {
        Kind::Int { max, .. } => json!(max),
        Kind::Float { max, .. } => json!(max),
        _ => json!(null),
    };
    object([
        ("name", json!(whole(&variable.name)).to_string()),
        ("kind", json!(kind).to_string()),
        ("words", words.to_string()),
        ("gaps", gaps(track)),
        ("values", column(track, |&value| number(value))),
        ("most", most.to_string()),
        ("late", late_value.map_or("null".to_owned(), number)),
    ])
}

fn number(value: Value) -> String {
    match value {
        Value::Float(number) => format_float(number),
        Value::Duration(nanos) => (nanos as f64 / 1e9).to_string(),
        Value::Odds(odds) => as_percentage(odds).replace('%', ""),
        other => other.rank().to_string(),
    }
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
