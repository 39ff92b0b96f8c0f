//! What was added, removed and changed in the text of a machine, for a review. This proves nothing.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::model::name::as_word;
use crate::model::tuning::Preset;
use crate::model::{
    Amount, Clause, Datum, Kind, Machine, Move, State, StateId, Transition, Variable,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Added,
    Removed,
    Changed,
    /// It is tried at another point in the order.
    Moved,
}

impl Edit {
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
            Self::Moved => "moved",
        }
    }
}

#[derive(Debug)]
pub struct Change {
    pub edit: Edit,
    /// "state", "transition", "parameter" and so on.
    pub kind: &'static str,
    pub old: Option<String>,
    pub new: Option<String>,
}

/// Items with the same `identity` are taken to be one item, edited.
struct Item {
    identity: String,
    text: String,
}

type Items = fn(&Machine) -> Vec<Item>;

const KINDS: [(&str, Items); 13] = [
    ("initial", |machine| {
        vec![Item { identity: String::new(), text: machine[machine.initial].name.clone() }]
    }),
    ("const", |machine| {
        machine.consts.iter().map(|it| named(&it.name, vec![it.spell(machine)])).collect()
    }),
    ("knob", |machine| machine.knobs().map(|id| variable(machine, &machine[id])).collect()),
    ("preset", |machine| machine.presets.iter().map(|it| preset(machine, it)).collect()),
    ("parameter", |machine| {
        machine
            .variables
            .iter()
            .filter(|it| it.is_parameter())
            .map(|it| variable(machine, it))
            .collect()
    }),
    ("var", |machine| {
        machine.variables.iter().filter(|it| it.is_var).map(|it| variable(machine, it)).collect()
    }),
    ("timer", |machine| {
        machine
            .timers
            .iter()
            .map(|it| named(&it.name, ageing(machine, Some(it.lasts.spell(machine)), it.within)))
            .collect()
    }),
    ("field", fields),
    ("state", |machine| machine.states.iter().map(|it| state(machine, it)).collect()),
    ("transition", |machine| {
        machine.transitions.iter().map(|it| transition(machine, it)).collect()
    }),
    ("home", |machine| {
        machine.home.iter().map(|&it| named(&machine[it].name, Vec::new())).collect()
    }),
    ("never", |machine| machine.never.iter().map(|it| clause(machine, it)).collect()),
    ("assume", |machine| machine.assume.iter().map(|it| clause(machine, it)).collect()),
];

pub fn between(old: &Machine, new: &Machine) -> Vec<Change> {
    KINDS.into_iter().flat_map(|(kind, items)| compare(kind, &items(old), &items(new))).collect()
}

/// The transitions of either that the other does not have as they are.
pub(super) fn edited_transitions(machines: [&Machine; 2]) -> [Vec<&Transition>; 2] {
    let texts: [Vec<String>; 2] = machines
        .map(|machine| machine.transitions.iter().map(|it| transition(machine, it).text).collect());
    [0, 1].map(|side| {
        let others: FxHashSet<&String> = texts[1 - side].iter().collect();
        let own = machines[side].transitions.iter().zip(&texts[side]);
        own.filter(|(_, text)| !others.contains(text)).map(|(it, _)| it).collect()
    })
}

fn compare(kind: &'static str, old: &[Item], new: &[Item]) -> Vec<Change> {
    // By new item: the old one it was.
    let mut was: Vec<Option<usize>> = vec![None; new.len()];
    let mut is_matched = vec![false; old.len()];
    let keys: [fn(&Item) -> &str; 2] = [|item| &item.text, |item| &item.identity];
    for key in keys {
        let mut free: FxHashMap<&str, VecDeque<usize>> = FxHashMap::default();
        for place in (0..old.len()).filter(|&place| !is_matched[place]) {
            free.entry(key(&old[place])).or_default().push_back(place);
        }
        for (item, was) in new.iter().zip(&mut was).filter(|(_, was)| was.is_none()) {
            *was = free.get_mut(key(item)).and_then(VecDeque::pop_front);
            was.inspect(|&place| is_matched[place] = true);
        }
    }
    let has_moved =
        if kind == "transition" { moved(&was, old.len()) } else { vec![false; old.len()] };
    let change = |edit, old: Option<&Item>, new: Option<&Item>| Change {
        edit,
        kind,
        old: old.map(|it| it.text.clone()),
        new: new.map(|it| it.text.clone()),
    };
    let removed = old.iter().zip(is_matched).filter(|(_, is_matched)| !is_matched);
    let others = new.iter().zip(was).filter_map(|(item, was)| match was {
        None => Some(change(Edit::Added, None, Some(item))),
        Some(place) if old[place].text != item.text => {
            Some(change(Edit::Changed, Some(&old[place]), Some(item)))
        }
        Some(place) => has_moved[place].then(|| change(Edit::Moved, Some(&old[place]), Some(item))),
    });
    removed.map(|(item, _)| change(Edit::Removed, Some(item), None)).chain(others).collect()
}

/// By old item: whether it is among the few that have to move to give the new order.
fn moved(was: &[Option<usize>], count: usize) -> Vec<bool> {
    /// Comparing orders is quadratic at worst, and nobody reviews a longer shuffle line by line.
    const MOST: usize = 5_000;
    let new_order: Vec<usize> = was.iter().flatten().copied().collect();
    let mut old_order = new_order.clone();
    old_order.sort_unstable();
    let mut has_moved = vec![false; count];
    let displaced = || old_order.iter().zip(&new_order).filter(|(old, new)| old != new);
    if displaced().count() > MOST {
        displaced().for_each(|(&place, _)| has_moved[place] = true);
        return has_moved;
    }
    for operation in capture_diff_slices(Algorithm::Myers, &old_order, &new_order) {
        if !matches!(operation, DiffOp::Equal { .. }) {
            old_order[operation.old_range()].iter().for_each(|&place| has_moved[place] = true);
        }
    }
    has_moved
}

fn named(name: &str, details: Vec<String>) -> Item {
    let text = if details.is_empty() {
        name.to_owned()
    } else {
        format!("{name}: {}", details.join(", "))
    };
    Item { identity: name.to_owned(), text }
}

fn clause(machine: &Machine, clause: &Clause) -> Item {
    let held = clause.held_for.map(|held| format!("for {}", held.as_duration(machine)));
    named(&clause.text, Vec::from_iter(held))
}

fn preset(machine: &Machine, preset: &Preset) -> Item {
    let own = preset.values.iter().filter(|&&(id, value)| value != machine[id].default);
    named(&preset.name, own.map(|&(id, value)| format!("{} = {value}", machine[id].name)).collect())
}

fn ageing(machine: &Machine, lasts: Option<String>, within: Option<StateId>) -> Vec<String> {
    let lasts = lasts.map(|lasts| format!("lasts {lasts}"));
    lasts.into_iter().chain(within.map(|state| format!("in {}", machine[state].name))).collect()
}

fn fields(machine: &Machine) -> Vec<Item> {
    let all = machine
        .events
        .iter()
        .flat_map(|event| event.fields.iter().map(move |field| (event, field)));
    let as_variables = all.map(|(event, field)| {
        let own = &machine[field.variable];
        Variable {
            name: format!("{}.{}", event.name, own.name),
            default: field.default,
            ..own.clone()
        }
    });
    as_variables.map(|it| variable(machine, &it)).collect()
}

fn variable(machine: &Machine, variable: &Variable) -> Item {
    let mut details = vec![variable.kind.name().to_owned()];
    if let Kind::Enum { values } = &variable.kind {
        let values: Vec<_> = values.iter().map(|it| as_word(it)).collect();
        details.push(format!("values [{}]", values.join(", ")));
    }
    let (min, max) = variable.kind.bounds();
    let default =
        (variable.default != variable.kind.zero()).then(|| variable.spell(variable.default));
    let keyed = [("min", min), ("max", max), ("default", default)];
    details.extend(keyed.into_iter().filter_map(|(key, value)| Some(format!("{key} {}", value?))));
    details.extend(ageing(
        machine,
        variable.lasts.map(|it| it.as_duration(machine)),
        variable.within,
    ));
    named(&variable.name, details)
}

fn state(machine: &Machine, state: &State) -> Item {
    let State {
        name,
        parent,
        initial,
        parallel,
        history,
        instant,
        is_final,
        external,
        enter,
        update,
        exit,
        plays,
        fields,
        children: _,
        descendants: _,
        transitions: _,
        span: _,
        doc: _,
        allow: _,
        is_implied: _,
        has_behaviour: _,
        groups: _,
    } = state;
    let mut details: Vec<String> =
        plays.iter().map(|&id| format!("plays {}", machine[id].name)).collect();
    for (key, actions) in [("enter", enter), ("update", update), ("exit", exit)] {
        details.extend(
            (!actions.is_empty()).then(|| format!("{key} [{}]", machine.spell_actions(actions))),
        );
    }
    details.extend(fields.iter().map(|field| match (&field.default, field.knob) {
        (_, Some(knob)) => format!("{} = {}", field.name, machine[knob].name),
        (Some(Datum::Float(number)), _) => format!("{} = {number:?}", field.name),
        (Some(datum), _) => format!("{} = {datum}", field.name),
        (None, _) => format!("needs {} {}", field.data_type.name(), field.name),
    }));
    let places = [("in", *parent), ("initial", *initial)];
    details.extend(
        places
            .into_iter()
            .filter_map(|(key, other)| Some(format!("{key} {}", machine[other?].name))),
    );
    let flags = [
        ("parallel", parallel),
        ("history", history),
        ("instant", instant),
        ("final", is_final),
        ("external", external),
    ];
    details
        .extend(flags.into_iter().filter(|(_, is_set)| **is_set).map(|(flag, _)| flag.to_owned()));
    named(name, details)
}

fn transition(machine: &Machine, transition: &Transition) -> Item {
    let Transition {
        from,
        wildcard,
        closed_in,
        events,
        guard,
        after,
        before,
        held_for,
        chance,
        share,
        with_knobs,
        place: _,
        movement,
        actions,
        with,
        plays,
        span: _,
        is_implied: _,
        legs: _,
        doc: _,
        allow: _,
    } = transition;
    let names = |states: &mut dyn Iterator<Item = StateId>| {
        states.map(|it| machine[it].name.as_str()).collect::<Vec<_>>().join(", ")
    };
    let target = movement.target();
    let from = match from[..] {
        _ if *wildcard => "*".to_owned(),
        [only] => machine[only].name.clone(),
        _ => format!("[{}]", names(&mut from.iter().copied())),
    };
    let to = match (*movement, target.map(|it| &machine[it].name)) {
        (Move::Push(_), Some(name)) => format!(" → push {name}"),
        (Move::Reset(_), Some(name)) => format!(" → reset {name}"),
        (_, Some(name)) => format!(" → {name}"),
        (Move::Pop, None) => " → pop".to_owned(),
        (_, None) => String::new(),
    };
    let events: Vec<&str> = events.iter().map(|&event| machine[event].name.as_str()).collect();
    let on = if events.is_empty() { String::new() } else { format!(" on {}", events.join(", ")) };
    let identity = format!("{from}{to}{on}");

    let closed_target = target.filter(|_| *wildcard);
    let duration = |it: Option<Amount>| it.map(|it| it.as_duration(machine)).unwrap_or_default();
    let fields = target.map_or(&[][..], |it| &machine[it].fields);
    let passed = |(place, datum): &(usize, Datum)| {
        let knob =
            with_knobs.iter().find(|(at, _)| at == place).map(|&(_, id)| machine[id].name.clone());
        format!("{} = {}", fields[*place].name, knob.unwrap_or(datum.to_string()))
    };
    let with: Vec<String> = with.iter().map(passed).collect();
    let keyed = [
        ("except", names(&mut closed_in.iter().copied().filter(|&it| Some(it) != closed_target))),
        ("also from", names(&mut closed_target.into_iter().filter(|it| !closed_in.contains(it)))),
        ("when", guard.text.split_whitespace().collect::<Vec<_>>().join(" ")),
        ("for", duration(*held_for)),
        ("after", if after.is_zero() { String::new() } else { after.spell(machine) }),
        ("before", duration(*before)),
        ("chance", chance.map(|it| it.as_odds(machine)).unwrap_or_default()),
        ("weight", share.map(|it| it.weight.as_weight(machine)).unwrap_or_default()),
        ("do", machine.spell_actions(actions)),
        ("with", with.join(", ")),
        ("plays", plays.map_or(String::new(), |id| machine[id].name.clone())),
    ];
    let details = keyed
        .into_iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(key, value)| format!(" {key} {value}"));
    Item { text: identity.clone() + &details.collect::<String>(), identity }
}
