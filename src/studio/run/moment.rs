//! What the page shows of a run at one step.

use serde_json::{Value, json};

use super::log::{Entry, News};
use super::tape::{Found, Tape};
use crate::diagram::picture::arrow_key;
use crate::engine::Runner;
use crate::model::machine::ANIM_DONE;
use crate::model::name::{as_label, as_word, shown};
use crate::model::{EventId, Kind, Machine, StateId, VariableId};
use crate::sim::expect::animations;
use crate::sim::prospects::{outline, prospects};
use crate::sim::words::{rounded_seconds, timer_status};

/// Entries of the log that are sent, before the step and after it.
const LOG_BEFORE: usize = 30;
const LOG_AFTER: usize = 10;

pub fn of(found: &Found, tape: &Tape) -> Value {
    let Found { session, clock, .. } = found;
    let (runner, machine) = (session.runner(), session.runner().machine());
    let (entries, count) = (&tape.log.entries, tape.log.count_to(clock.step));
    let last_move = entries.range(..count).rev().find_map(Entry::moving);
    let arrows = last_move.iter().flat_map(|it| &it.arrows).map(|&it| arrow_key(it));
    let log = entries.range(count.saturating_sub(LOG_BEFORE)..entries.len().min(count + LOG_AFTER));
    let suspended = runner.snapshot().suspended.iter().flat_map(|frame| &frame.visits);
    let ways =
        prospects(session, found.next_dt.unwrap_or(machine.tick_length())).into_iter().map(|it| {
            let (place, title) = (machine[it.transition].place, outline(it.transition, runner));
            json!({"place": place, "title": title, "is_taken": it.is_taken, "words": it.words})
        });
    let events = machine.event_ids().map(|id| event(id, machine));
    json!({
        "step": clock.step,
        "last": tape.last_step(),
        "tick": clock.tick,
        "time": clock.time,
        "tick_rate": machine.tick_rate,
        "active": runner.active_states().map(StateId::index).collect::<Vec<_>>(),
        "suspended": suspended.map(|it| it.state.index()).collect::<Vec<_>>(),
        "arrows": arrows.collect::<Vec<_>>(),
        "readings": readings(runner),
        "controls": variables(runner).chain(events).chain(presets(machine)).collect::<Vec<_>>(),
        "ways": ways.collect::<Vec<_>>(),
        "log": log.map(|it| entry(it, machine)).collect::<Vec<_>>(),
    })
}

/// All that the machine itself changes.
fn readings(runner: &Runner) -> Vec<String> {
    let machine = runner.machine();
    let mut lines = Vec::new();
    for visit in &runner.snapshot().active {
        let state = &machine[visit.state];
        if state.is_leaf() {
            lines.push(format!("in {} for {} s", shown(&state.name), rounded_seconds(visit.time)));
        }
        let data = state.fields.iter().zip(&visit.data);
        lines.extend(data.map(|(field, datum)| format!("{} = {datum}", shown(&field.name))));
    }
    let suspended = runner.snapshot().suspended.iter().flat_map(|frame| &frame.visits);
    let leaves = suspended.map(|it| &machine[it.state]).filter(|it| it.is_leaf());
    lines.extend(leaves.map(|it| format!("{} is suspended", shown(&it.name))));
    lines
        .extend(animations(runner).iter().map(|&id| format!("plays {}", shown(&machine[id].name))));
    let var = |id: VariableId| {
        format!("{} = {}", shown(&machine[id].name), machine[id].plain(runner.value(id)))
    };
    lines.extend(machine.variable_ids().filter(|&id| machine[id].is_var).map(var));
    lines.extend(machine.timer_ids().map(|id| timer_status(id, runner)));
    lines
}

/// A control's `line`, with a value after it, is a line of a script.
fn variables<'a>(runner: &'a Runner) -> impl Iterator<Item = Value> + 'a {
    let machine = runner.machine();
    let is_read =
        |id| machine.transitions.iter().any(|it| it.guard.condition.variables().contains(&id));
    let is_given = move |&id: &VariableId| {
        machine[id].is_knob || (machine[id].is_parameter() && (id != ANIM_DONE || is_read(id)))
    };
    machine.variable_ids().filter(is_given).map(move |id| {
        let it = &machine[id];
        let (group, verb) = if it.is_knob { ("Knobs", "tune") } else { ("Parameters", "set") };
        let choices = match &it.kind {
            Kind::Enum { values } => values.iter().map(|value| as_word(value)).collect(),
            _ => Vec::new(),
        };
        json!({
            "group": group,
            "name": it.name,
            "kind": it.kind.name(),
            "line": format!("{verb} {} = ", as_word(&it.name)),
            "value": it.spell(runner.value(id)),
            "choices": choices,
            "bounds": it.kind.bounds(),
        })
    })
}

fn event(id: EventId, machine: &Machine) -> Value {
    let fields = machine[id].fields.iter().map(|field| {
        let it = &machine[field.variable];
        format!("{} = {}", as_word(&it.name), it.spell(field.default))
    });
    json!({
        "group": "Events",
        "name": machine[id].name,
        "kind": "event",
        "line": format!("send {} ", as_label(&machine[id].name)),
        "value": fields.collect::<Vec<_>>().join(", "),
    })
}

fn presets(machine: &Machine) -> impl Iterator<Item = Value> {
    machine.presets.iter().map(|it| {
        let line = format!("preset {}", as_label(&it.name));
        json!({"group": "Presets", "name": it.name, "kind": "event", "line": line, "value": ""})
    })
}

fn entry(Entry { clock, news, .. }: &Entry, machine: &Machine) -> Value {
    let (text, detail) = match news {
        News::Scene(scene) => {
            let (summaries, causes): (Vec<_>, Vec<_>) =
                scene.moves.iter().map(|it| (it.summary.as_str(), it.cause.as_str())).unzip();
            let text = summaries.into_iter().chain(scene.remarks.iter().map(String::as_str));
            let detail = causes.into_iter().chain([&*scene.actions]).filter(|it| !it.is_empty());
            (text.collect::<Vec<_>>().join(", "), detail.collect::<Vec<_>>().join(" · "))
        }
        News::Broken(place) => (broken(*place, machine), String::new()),
    };
    let is_alarm = matches!(news, News::Broken(_));
    json!({"step": clock.step, "tick": clock.tick, "text": text, "detail": detail, "is_alarm": is_alarm})
}

pub fn broken(place: usize, machine: &Machine) -> String {
    format!("breaks `never: {}`", machine.never[place].condition.spell(machine))
}
