//! The keys of a random state or transition, as YAML.

use fastrand::Rng;

use super::chance::{one_in, pick};
use super::names::{DOCS, list, map, scalar};
use super::variables::{Place, Type, Variable};
use super::vocabulary::{Field, Vocabulary};

/// What any state may have, wherever it is.
pub fn state(words: &Vocabulary, rng: &mut Rng) -> Vec<String> {
    let mut keys = vec![match words.is_wide() {
        true => doc(rng),
        false => format!("data: {{pace: {}}}", rng.usize(..2)),
    }];
    for key in ["enter", "update", "exit"] {
        if one_in(rng, 4) {
            keys.extend(words.actions(rng).map(|actions| format!("{key}: {actions}")));
        }
    }
    if one_in(rng, 2) {
        keys.extend(words.plays("walk", rng));
    }
    for (key, odds) in [("final: true", 12), ("external: true", 10)] {
        if one_in(rng, odds) {
            keys.push(key.to_owned());
        }
    }
    keys
}

/// How a state holds its children.
pub fn holding(words: &Vocabulary, state: usize, rng: &mut Rng) -> Vec<String> {
    let children = words.children(Some(state));
    if children.is_empty() {
        Vec::new()
    } else if (children.len() > 1 || words.is_wide()) && rng.bool() {
        vec!["parallel: true".to_owned()]
    } else {
        let initial = scalar(&words.states[pick(rng, &children)]);
        vec![format!("initial: {initial}"), format!("history: {}", one_in(rng, 3))]
    }
}

pub fn fields(words: &Vocabulary, fields: &[Field], rng: &mut Rng) -> [String; 2] {
    let (needs, data): (Vec<&Field>, Vec<&Field>) = fields.iter().partition(|it| it.is_needed);
    let data = map(data.iter().map(|it| (&it.name, words.datum(it.data_type, rng))));
    let needs = map(needs.iter().map(|it| (&it.name, it.data_type)));
    [format!("data: {data}"), format!("needs: {needs}")]
}

pub fn doc(rng: &mut Rng) -> String {
    format!("doc: {}", scalar(pick(rng, &DOCS)))
}

pub fn transition(words: &Vocabulary, rng: &mut Rng) -> Vec<String> {
    let mut keys = sources(words, rng);
    let has_bare_events = words.is_wide() && !words.is_rich;
    let has_event = words.has_events && (one_in(rng, 2) || has_bare_events && rng.bool());
    let event = event(words, rng).filter(|_| has_event);
    keys.extend(event.iter().map(|(on, _)| format!("on: {on}")));
    if has_event && has_bare_events {
        return [keys, bare_move(words, rng)].concat();
    }
    let (mut can_count, mut can_roll) = (!has_event, true);
    if !one_in(rng, if has_event { 2 } else { 8 }) {
        let (condition, is_momentary) = match event {
            Some((_, fields @ [_, ..])) if rng.bool() => (field_term(words, fields, rng), false),
            _ => words.condition(!has_event, rng),
        };
        can_count &= !is_momentary;
        can_roll = !is_momentary || words.params.iter().all(|it| it.of_type != Type::Trigger);
        keys.push(format!("when: {}", scalar(&condition)));
    }
    if words.has_time {
        keys.extend(times(words, can_count, rng));
    }
    keys.extend(words.chance(rng).filter(|_| can_roll).map(|odds| format!("chance: {odds}")));
    let kinds: &[&str] = match words.has_stack {
        true => &["to", "to", "push", "push", "pop", "pop", "reset", "do"],
        false => &["to", "to", "to", "to", "to", "to", "do"],
    };
    let kind = pick(rng, kinds);
    match kind {
        "pop" => keys.push("pop: true".to_owned()),
        "do" => {}
        "to" if !keys[0].contains('*') => match words.weighted_targets(rng) {
            Some(targets) => keys.push(format!("to: {targets}")),
            None => keys.extend(target(words, kind, rng)),
        },
        _ => keys.extend(target(words, kind, rng)),
    }
    if kind == "do" || one_in(rng, 4) {
        let fields = event.map(|it| it.1).filter(|_| words.has_luck);
        let assignment = fields.and_then(|fields| words.assignment(fields, rng));
        match assignment.map(|it| scalar(&it)).or_else(|| words.actions(rng)) {
            Some(actions) => keys.push(format!("do: {actions}")),
            None if kind == "do" => keys.extend(target(words, "to", rng)),
            None => {}
        }
    }
    if words.is_wide() && one_in(rng, 4) {
        keys.push(doc(rng));
    }
    keys
}

/// Where events do little but move a flat machine, generated code looks them up in a table.
fn bare_move(words: &Vocabulary, rng: &mut Rng) -> Vec<String> {
    let mut keys = vec![format!("to: {}", words.any_state(rng))];
    if one_in(rng, 5) {
        keys.push(format!("when: {}", scalar(&words.condition(false, rng).0)));
    }
    if one_in(rng, 6) {
        keys.extend(words.actions(rng).map(|actions| format!("do: {actions}")));
    }
    keys
}

fn sources(words: &Vocabulary, rng: &mut Rng) -> Vec<String> {
    let several = |rng: &mut Rng| {
        let count = pick(rng, &[1, 2, 3, 6]);
        list(rng.choose_multiple(&words.states, count))
    };
    let mut keys = vec![match rng.usize(..12) {
        0 => "from: \"*\"".to_owned(),
        1 => format!("from: \"*\", except: {}, reenter: {}", words.any_state(rng), rng.bool()),
        2 => format!("from: [{}, {}]", words.any_state(rng), words.any_state(rng)),
        3 if words.is_wide() => format!("from: \"*\", reenter: {}", rng.bool()),
        4 if words.is_wide() => format!("from: \"*\", except: {}", several(rng)),
        5..=7 if words.is_wide() => format!("from: {}", several(rng)),
        _ => format!("from: {}", words.any_state(rng)),
    }];
    if words.is_rich && !keys[0].contains("except") && one_in(rng, 8) {
        keys.push(format!("except: {}", words.any_state(rng)));
    }
    keys
}

/// The value of `on`, and the fields that a condition may then read. The first event is the most
/// common, so that transitions often compete.
fn event<'w>(words: &'w Vocabulary, rng: &mut Rng) -> Option<(String, &'w [Variable])> {
    let each = [words.events.first()?].into_iter().chain(&words.events);
    let mut choices: Vec<_> = each.map(|(name, fields)| (scalar(name), &fields[..])).collect();
    if words.is_rich {
        choices.push((list(words.events.iter().map(|(name, _)| name)), &[]));
    }
    Some(pick(rng, &choices))
}

fn field_term(words: &Vocabulary, fields: &[Variable], rng: &mut Rng) -> String {
    match fields {
        [only] if !words.is_wide() => format!("{} == {}", only.name, only.value(rng)),
        _ => pick(rng, fields).term(Place::default(), rng).0,
    }
}

fn times(words: &Vocabulary, can_count: bool, rng: &mut Rng) -> Vec<String> {
    const WAITS: [&str; 5] = ["1 tick", "2 ticks", "0.25", "500ms", "0.95"];
    const WINDOWS: [&str; 4] = ["1 tick", "0.15", "3 ticks", "0.9"];
    let keys: &[&'static str] = if one_in(rng, 3) {
        &["after"]
    } else if !words.is_rich || !one_in(rng, if words.is_wide() { 2 } else { 4 }) {
        &[]
    } else if !can_count || !rng.bool() {
        &["before"]
    } else if words.is_wide() {
        pick(rng, &[&["for"][..], &["for"], &["for", "after"], &["for", "before"]])
    } else {
        &["for"]
    };
    let usual = |key| if key == "after" { &WAITS[..] } else { &WINDOWS };
    let timed = |&key: &&'static str| {
        let range = words.range(rng).filter(|_| key == "after");
        format!("{key}: {}", range.unwrap_or_else(|| words.duration(usual(key), rng)))
    };
    keys.iter().map(timed).collect()
}

fn target(words: &Vocabulary, kind: &str, rng: &mut Rng) -> Vec<String> {
    let top = pick(rng, &words.children(None));
    let target = if kind == "push" { top } else { rng.usize(..words.states.len()) };
    let mut keys = vec![format!("{kind}: {}", scalar(&words.states[target]))];
    if one_in(rng, 10) {
        keys.extend(words.plays("slide", rng));
    }
    if words.is_wide() {
        let passed = words.fields[target].iter().filter_map(|field| {
            let is_passed = field.is_needed || rng.bool();
            is_passed.then(|| (&field.name, words.datum(field.data_type, rng)))
        });
        keys.push(format!("with: {}", map(passed)));
    } else if one_in(rng, 10) {
        keys.push("with: {pace: 7}".to_owned());
    }
    keys
}
