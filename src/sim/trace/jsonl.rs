//! The trace for programs: a JSON object an entry.

use std::io::{self, Write};

use serde_json::{Value as Json, json};

use super::{Entry, Format};
use crate::engine::Effect;
use crate::model::name::printable_json;
use crate::model::time::SECOND;
use crate::model::{Machine, Value};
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
            "label": entry.label.as_ref().map(|(_, text)| text),
            "step": entry.step_name(),
            "count": entry.count,
            "event": entry.event_name(machine),
            "from": entry.source_name(machine),
            "state": machine[entry.state].name,
            "move": entry.move_name(machine),
            "transition": entry.transition.map(|id| id.index()),
            "actions": actions.collect::<Json>(),
        });
        if self.says_why {
            let why =
                |it: &Refusal| json!({"transition": it.transition.index(), "reason": it.reason});
            object["why"] = entry.refusals.iter().map(why).collect();
        }
        writeln!(out, "{}", printable_json(object.to_string()))
    }
}

fn action(effect: Effect, machine: &Machine) -> Option<Json> {
    match effect {
        Effect::Called { hook, phase } => {
            Some(json!({"phase": phase.key(), "hook": machine[hook]}))
        }
        Effect::Assigned { var, value, phase } => {
            let value = match value {
                Value::Bool(flag) => json!(flag),
                Value::Int(number) => json!(number),
                _ => json!(machine[var].plain(value)),
            };
            Some(json!({"phase": phase.key(), "var": machine[var].name, "value": value}))
        }
        _ => None,
    }
}
