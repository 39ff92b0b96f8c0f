//! The trace for programs: a JSON object an entry.

use std::io::{self, Write};

use serde_json::{Value as Json, json};

use super::{Entry, Format, move_name};
use crate::engine::Effect;
use crate::model::name::printable_json;
use crate::model::odds::as_fraction;
use crate::model::time::SECOND;
use crate::model::value::parse_number;
use crate::model::{Machine, Value, Variable};
use crate::sim::choices::Taken;
use crate::sim::why::Refusal;

pub struct JsonLines {
    pub says_why: bool,
}

impl Format for JsonLines {
    fn entry(&self, entry: &Entry, machine: &Machine, out: &mut dyn Write) -> io::Result<()> {
        let actions = entry.effects.iter().filter_map(|&effect| action(effect, machine));
        let mut object = json!({
            "tick": entry.tick,
            "time": entry.time as f64 / SECOND as f64,
            "label": Some(&entry.label.1).filter(|text| !text.is_empty()),
            "step": entry.step_name(),
            "count": entry.count,
            "event": entry.event_name(machine),
            "from": entry.source_name(machine),
            "state": entry.state_name(machine),
            "move": entry.move_name(machine),
            "transition": entry.taken.first().map(|first| machine[first.transition].place),
            "actions": actions.collect::<Json>(),
        });
        if self.says_why {
            let why = |it: &Refusal| {
                let mut object =
                    json!({"transition": machine[it.transition].place, "reason": it.reason});
                if it.is_instant {
                    object["instant"] = json!(true);
                }
                object
            };
            object["why"] = entry.refusals.iter().map(why).collect();
        }
        add_further(&mut object, entry, machine);
        writeln!(out, "{}", printable_json(object.to_string()))
    }
}

/// But for `leaves`, each is left out where it would say nothing new.
fn add_further(object: &mut Json, entry: &Entry, machine: &Machine) {
    object["leaves"] = entry.leaves.iter().map(|&id| machine[id].name.as_str()).collect();
    if entry.taken.len() > 1 || entry.taken.iter().any(|taken| taken.from != entry.from) {
        let describe = |taken: &Taken| {
            let id = taken.transition;
            json!({
                "transition": machine[id].place,
                "from": machine[taken.from].name,
                "move": move_name(id, machine),
                "to": machine[id].movement.target().map(|target| &machine[target].name),
            })
        };
        object["transitions"] = entry.taken.iter().map(describe).collect();
    }
    if entry.expired(machine).next().is_some() {
        object["expired"] = entry.expired(machine).collect();
    }
    if !entry.rolls.is_empty() {
        object["rolls"] = entry.rolls.iter().map(|&it| parse_number(&as_fraction(it))).collect();
    }
    for &(id, given) in &entry.fields {
        object["fields"][&machine[id].name] = value(&machine[id], given);
    }
}

fn action(effect: Effect, machine: &Machine) -> Option<Json> {
    Some(match effect {
        Effect::Called { hook, phase } => json!({"phase": phase.key(), "hook": machine[hook]}),
        Effect::Assigned { var, value: assigned, phase } => {
            let var = &machine[var];
            json!({"phase": phase.key(), "var": var.name, "value": value(var, assigned)})
        }
        Effect::Started { timer, phase, .. } => {
            json!({"phase": phase.key(), "start": machine[timer].name})
        }
        Effect::Stopped { timer, phase } => {
            json!({"phase": phase.key(), "stop": machine[timer].name})
        }
        Effect::Cleared { signal, phase } => {
            json!({"phase": phase.key(), "clear": machine[signal].name})
        }
        _ => return None,
    })
}

fn value(variable: &Variable, value: Value) -> Json {
    match value {
        Value::Bool(flag) => json!(flag),
        Value::Int(number) => json!(number),
        // By way of its shortest text, as widening 0.1 would add digits.
        Value::Float(_) => json!(parse_number(&variable.plain(value))),
        Value::Enum(_) | Value::Duration(_) | Value::Odds(_) => json!(variable.plain(value)),
    }
}
