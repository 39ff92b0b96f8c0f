//! The knobs and presets of two machines, matched by name.

use crate::analysis::settings;
use crate::model::name::{code, listed};
use crate::model::{Machine, Tuning, Value, Variable, VariableId};

/// A sentence each. Another type is a difference of the interface.
pub fn differences(machines @ [old, new]: [&Machine; 2]) -> Vec<String> {
    let mut found = Vec::new();
    for (side, machine) in machines.into_iter().enumerate() {
        let (other, when) = (machines[1 - side], if side == 0 { "no longer" } else { "now" });
        let knobs = machine.knobs().filter(|&id| twin(machine, id, other).is_none());
        found.extend(knobs.map(|id| format!("{} is {when} a knob", code(&machine[id].name))));
        let presets =
            machine.presets.iter().filter(|it| other.presets.iter().all(|own| own.name != it.name));
        found.extend(presets.map(|it| format!("{} is {when} a preset", code(&it.name))));
    }
    let twins: Vec<_> = old.knobs().filter_map(|id| Some((id, twin(old, id, new)?))).collect();
    for &(id, own) in &twins {
        let [was, is] = [&old[id], &new[own]].map(in_words);
        found.extend(
            (was != is).then(|| format!("{} was {was} and is now {is}", code(&old[id].name))),
        );
    }
    for tuning in old.named_tunings().skip(1) {
        let Some(other) = translated(&tuning, machines) else { continue };
        let (was, is) = (old.values_with(&tuning), new.values_with(&other));
        let is_changed = |&&(id, own): &&(VariableId, VariableId)| {
            let are_defaults =
                (was[id.index()], is[own.index()]) == (old[id].default, new[own].default);
            was[id.index()] != is[own.index()] && !are_defaults
        };
        found.extend(twins.iter().filter(is_changed).map(|&(id, own)| {
            let (name, preset) = (code(&old[id].name), settings::tuning_in_words(old, &tuning));
            format!("with {preset}, {name} was {} and is now {}", was[id.index()], is[own.index()])
        }));
    }
    found
}

/// Those at which both are run: as lint's, and with each knob that has no other value at one.
pub fn pairs(machines @ [old, _]: [&Machine; 2]) -> Vec<[Tuning; 2]> {
    let mut tunings: Vec<Tuning> = settings::tunings(old).collect();
    for id in old.knobs() {
        if tunings.iter().all(|it| it.values.iter().all(|&(tuned, _)| tuned != id)) {
            tunings.push(Tuning { preset: None, values: vec![(id, another_value(&old[id]))] });
        }
    }
    tunings.into_iter().filter_map(|it| Some([it.clone(), translated(&it, machines)?])).collect()
}

fn another_value(knob: &Variable) -> Value {
    let default = knob.default;
    let doubled = match default {
        Value::Float(number) => Value::float(number * 2.0 + 1.0),
        Value::Int(number) => Value::Int(number.saturating_mul(2).saturating_add(1)),
        _ => default.with_rank(2 * default.rank() + 1),
    };
    Some(knob.kind.clamp(doubled))
        .filter(|&it| it != default)
        .unwrap_or(knob.kind.clamp(default.with_rank(default.rank() / 2)))
}

fn twin(machine: &Machine, knob: VariableId, other: &Machine) -> Option<VariableId> {
    other.knobs().find(|&id| other[id].name == machine[knob].name)
}

/// None if the new machine lacks a name that it has.
fn translated(tuning: &Tuning, [old, new]: [&Machine; 2]) -> Option<Tuning> {
    let preset = match tuning.preset {
        Some(place) => Some(new.presets.iter().position(|it| it.name == old.presets[place].name)?),
        None => None,
    };
    let values = tuning.values.iter().map(|&(id, value)| Some((twin(old, id, new)?, value)));
    Some(Tuning { preset, values: values.collect::<Option<_>>()? })
}

/// "12", "12 with min 4 and max 30".
fn in_words(knob: &Variable) -> String {
    let (min, max) = knob.kind.bounds();
    let ends = [("min", min), ("max", max)]
        .into_iter()
        .filter_map(|(key, end)| Some(format!("{key} {}", end?)));
    match listed(ends, "and") {
        range if range.is_empty() => knob.default.to_string(),
        range => format!("{} with {range}", knob.default),
    }
}
