//! What each kind of sketch declares.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::chance::{one_in, pick};
use super::luck::partner_of;
use super::names::Naming;
use super::variables::{Type, Variable, counters, small_params, small_vars};
use super::vocabulary::{Field, Vocabulary};

pub fn small(rng: &mut Rng) -> Vocabulary {
    let (params, vars) = (rng.usize(1..=3), pick(rng, &[0, 0, 1, 1, 2]));
    let states = pick(rng, &[1, 2, 2, 3, 3, 3, 4, 4]);
    Vocabulary {
        states: numbered(states),
        parents: vec![None; states],
        params: rng.choose_multiple(small_params(), params),
        vars: rng.choose_multiple(small_vars(), vars),
        events: vec![("go".to_owned(), Vec::new()), ("hit".to_owned(), Vec::new())],
        hooks: vec!["beep".to_owned(), "flash".to_owned()],
        has_stack: one_in(rng, 4),
        has_time: one_in(rng, 2),
        has_events: one_in(rng, 2),
        ..Vocabulary::default()
    }
}

pub fn with_counters(rng: &mut Rng) -> Vocabulary {
    let mut words = Vocabulary { has_stack: false, has_events: true, ..small(rng) };
    words.params.truncate(rng.usize(1..=2));
    words.vars = rng.choose_multiple(counters(), pick(&mut rng.clone(), &[1, 1, 2]));
    words
}

pub fn rich(rng: &mut Rng, nested_states: RangeInclusive<usize>) -> Vocabulary {
    let mut words = Vocabulary { is_rich: true, ..small(rng) };
    words.params.truncate(rng.usize(1..=2));
    words.vars.truncate(1);
    let power = Variable::new("power", Type::Int, "{type: int, min: 0, max: 1}");
    words.events[1].1.push(power.compared_with("0, 1"));
    words.has_stack &= rng.bool();
    if !one_in(rng, 4) {
        words.states = numbered(rng.usize(nested_states));
        nest(&mut words, rng);
    }
    words
}

pub fn lucky(rng: &mut Rng) -> Vocabulary {
    let mut words = Vocabulary { has_time: true, ..rich(rng, 3..=6) };
    if let Some(partner) = partner_of(&words.params[0]) {
        words.params.truncate(1);
        words.params.push(partner);
    }
    words.add_luck(&["k0", "k1", "k2"][..rng.usize(..=3)], rng);
    words
}

pub fn wide(rng: &mut Rng, naming: Naming, is_rich: bool) -> Vocabulary {
    let is_nested = is_rich && !one_in(rng, 8);
    let states = naming.distinct(rng, 1..=if is_nested { 14 } else { 9 });
    let mut words = Vocabulary {
        is_rich,
        naming: Some(naming),
        parents: vec![None; states.len()],
        fields: vec![Vec::new(); states.len()],
        states,
        hooks: naming.distinct(rng, 0..=4),
        animations: naming.distinct(rng, 0..=3),
        has_stack: !one_in(rng, 4),
        has_time: true,
        ..Vocabulary::default()
    };
    if is_nested {
        nest(&mut words, rng);
    }
    let mut event_fields = Vec::new();
    let mut names = naming.distinct(rng, 2..=15);
    if is_rich && rng.bool() {
        let knobs =
            names.split_off(names.len().saturating_sub(rng.usize(..=5)).max(2).min(names.len()));
        words.add_luck(&knobs, rng);
    }
    for name in names {
        let variable = Variable::wide(&name, naming, rng);
        match rng.usize(..8) {
            0 if is_rich => add_timer(&mut words, &name, rng),
            1 if is_rich => event_fields.push(variable),
            2..=4 => words.params.push(signal(&words, &name, rng)),
            _ if !variable.changes.is_empty() && rng.bool() => words.vars.push(variable),
            _ => words.params.push(variable),
        }
    }
    for name in naming.distinct(rng, usize::from(!is_rich)..=3) {
        words.events.push((name, event_fields.iter().filter(|_| rng.bool()).cloned().collect()));
    }
    words.has_events = !words.events.is_empty();
    if is_rich {
        add_fields(&mut words, &naming.distinct(rng, 0..=3), rng);
    }
    words
}

fn numbered(count: usize) -> Vec<String> {
    (0..count).map(|number| format!("s{number}")).collect()
}

/// Puts the states in a tree. In a small sketch the first always holds the second.
fn nest(words: &mut Vocabulary, rng: &mut Rng) {
    words.parents = vec![None];
    for last in 0..words.states.len() - 1 {
        let open: Vec<usize> =
            std::iter::successors(Some(last), |&state| words.parents[state]).collect();
        let choice = rng.usize(..=open.len().min(3));
        let parent = open.get(if rng.bool() { choice } else { choice.min(1) }).copied();
        words.parents.push(parent.or((last == 0 && !words.is_wide()).then_some(0)));
    }
}

pub fn add_timer(words: &mut Vocabulary, name: &str, rng: &mut Rng) {
    let usual = ["1 tick", "2 ticks", "0.25", "0.9", "1.1"];
    let lasts = words.range(rng).unwrap_or_else(|| words.duration(&usual, rng));
    let declaration = match one_in(rng, 4) {
        true => format!("{{lasts: {lasts}, in: {}}}", words.any_state(rng)),
        false => lasts,
    };
    words.timers.push((name.to_owned(), declaration));
}

/// Gives some triggers of a small sketch a `lasts`, and some signals the first state as their own.
pub fn confine_signals(words: &mut Vocabulary, rng: &mut Rng) {
    for param in &mut words.params {
        let declaration = match (param.of_type, rng.usize(..4)) {
            (Type::Trigger, 0) => "{type: trigger, lasts: 1 tick}",
            (Type::Trigger, 1) => "{type: trigger, lasts: 0.15, in: s0}",
            (Type::Cue, 0 | 1) => "{type: cue, in: s0}",
            _ => continue,
        };
        param.declaration = declaration.to_owned();
    }
}

fn signal(words: &Vocabulary, name: &str, rng: &mut Rng) -> Variable {
    let (lasts, state) = (words.duration(&[], rng), words.any_state(rng));
    let (of_type, declaration) = match rng.usize(..if words.is_rich { 7 } else { 4 }) {
        0 | 1 => (Type::Button, "button".to_owned()),
        2 => (Type::Trigger, "trigger".to_owned()),
        3 => (Type::Cue, "cue".to_owned()),
        4 => (Type::Trigger, format!("{{type: trigger, lasts: {lasts}}}")),
        5 => (Type::Trigger, format!("{{type: trigger, lasts: {lasts}, in: {state}}}")),
        _ => (Type::Cue, format!("{{type: cue, in: {state}}}")),
    };
    Variable::new(name, of_type, &declaration)
}

/// Only a state that is always entered by its own name can need data.
fn add_fields(words: &mut Vocabulary, names: &[String], rng: &mut Rng) {
    for state in 0..words.states.len() {
        let is_lone = words.parents[state].is_none() && words.children(Some(state)).is_empty();
        for name in names {
            let data_type = pick(rng, &["bool", "int", "float", "string"]);
            let is_needed = state > 0 && is_lone && one_in(rng, 4);
            if is_needed || one_in(rng, 4) {
                words.fields[state].push(Field { name: name.clone(), data_type, is_needed });
            }
        }
    }
}
