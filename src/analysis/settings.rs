//! The settings in which a machine is checked: a frame rate, and a tuning.

use std::borrow::Cow;

use crate::model::name::{code, listed};
use crate::model::{Kind, Machine, Tuning, Value, VariableId};

/// The machine at each of its rates, with its default tuning. The first is at its own `tick_rate`.
pub fn at_each_rate(machine: &Machine) -> Vec<Cow<'_, Machine>> {
    let others = machine.frame_rates.iter().filter(|&&rate| rate != machine.tick_rate);
    let rates = [&machine.tick_rate].into_iter().chain(others);
    rates.map(|&rate| of(machine, rate, &Tuning::default())).collect()
}

/// The machine in a game that ticks at `rate` and has `tuning`. Nothing in it reads a knob.
pub fn of<'m>(machine: &'m Machine, rate: u32, tuning: &Tuning) -> Cow<'m, Machine> {
    let mut setting = if machine.has_knobs() {
        Cow::Owned(machine.tuned(tuning))
    } else {
        Cow::Borrowed(machine)
    };
    if rate != machine.frame_rate {
        setting.to_mut().frame_rate = rate;
        setting.to_mut().never.retain(|clause| !clause.is_in_ticks);
    }
    setting
}

/// The defaults and each preset at each rate, and then the `ends` at `tick_rate`.
pub fn all(machine: &Machine) -> Vec<Machine> {
    let others = machine.frame_rates.iter().filter(|&&rate| rate != machine.tick_rate);
    let rates = [&machine.tick_rate].into_iter().chain(others);
    let named =
        machine.named_tunings().flat_map(|it| rates.clone().map(move |&rate| (rate, it.clone())));
    let ends = ends(machine).map(|tuning| (machine.tick_rate, tuning));
    named.chain(ends).map(|(rate, tuning)| of(machine, rate, &tuning).into_owned()).collect()
}

/// What `all` has, as the end of a sentence.
pub fn all_in_words(machine: &Machine) -> String {
    let tunings =
        machine.has_knobs().then(|| format!(", with {}", tunings_in_words(machine, None)));
    phrase(&machine.frame_rates) + &tunings.unwrap_or_default()
}

/// "the default tuning, the preset `elite` and 4 ends of ranges". `given` is one more.
pub fn tunings_in_words(machine: &Machine, given: Option<Tuning>) -> String {
    let ends = match ends(machine).count() {
        0 => None,
        1 => Some("1 end of a range".to_owned()),
        count => Some(format!("{count} ends of ranges")),
    };
    let whole = machine.named_tunings().chain(given);
    listed(whole.map(|it| tuning_in_words(machine, &it)).chain(ends), "and")
}

/// The defaults, each preset, and then the `ends`.
pub fn tunings(machine: &Machine) -> impl Iterator<Item = Tuning> {
    machine.named_tunings().chain(ends(machine))
}

/// The defaults with one knob at an end of its range. A bool has two ends, whatever is written.
pub fn ends(machine: &Machine) -> impl Iterator<Item = Tuning> {
    let ends_of = move |id: VariableId| {
        let ends = match &machine[id].kind {
            Kind::Bool => [false, true].map(|it| Some(Value::Bool(it))),
            _ => machine[id].written_ends,
        };
        ends.into_iter()
            .flatten()
            .filter(move |&end| end != machine[id].default)
            .map(move |end| (id, end))
    };
    machine.knobs().flat_map(ends_of).map(|end| Tuning { preset: None, values: vec![end] })
}

/// "the default tuning", "the preset `elite`", "`sight = 4`".
pub fn tuning_in_words(machine: &Machine, tuning: &Tuning) -> String {
    let preset = tuning.preset.map(|it| format!("the preset {}", code(&machine.presets[it].name)));
    let values =
        tuning.values.iter().map(|&(id, value)| code(&format!("{} = {value}", machine[id].name)));
    Some(listed(preset.into_iter().chain(values), "and"))
        .filter(|it| !it.is_empty())
        .unwrap_or("the default tuning".to_owned())
}

/// The rate of a verdict that was checked at just one.
pub fn only(rates: &[u32]) -> Option<u32> {
    if let &[only] = rates { Some(only) } else { None }
}

/// As `in_words`, after a space. Nothing for no rates.
pub fn phrase(rates: &[u32]) -> String {
    if rates.is_empty() { String::new() } else { format!(" {}", in_words(rates)) }
}

/// "at 30 and 60 ticks a second"
pub fn in_words(rates: &[u32]) -> String {
    let unit = if rates == [1] { "tick" } else { "ticks" };
    format!("at {} {unit} a second", listed(rates.iter().map(u32::to_string), "and"))
}
