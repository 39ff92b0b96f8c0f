//! The keys, names and values that fit the place of the cursor.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Reply;
use super::document::{Document, Role};
use super::place::{self, Place};
use super::workspace::Workspace;
use crate::formats::yaml::emit::{is_plain, quoted};
use crate::formats::yaml::keys;
use crate::model::resolve::index::Sort;
use crate::model::resolve::resolve_for_editing;
use crate::model::{Draft, Kind, Machine, Rule, Span};
use crate::project::config;
use crate::script::offers::{Offer, Offers, split};

/// What to offer, and the end of the text that it replaces.
type Found<'t> = (Vec<Offer>, &'t str);

pub fn at(workspace: &Workspace, document: &Arc<Document>, params: &Value) -> Reply {
    let places = document.places();
    let before = &document.text[..places.offset(&params["position"])];
    let resolution = workspace.machine_of(document).and_then(|it| it.latest.clone());
    let resolution = resolution.unwrap_or_else(|| Arc::new(resolve_for_editing(&Draft::default())));
    let (offers, typed) = match document.role {
        Role::Script => {
            in_script(before.rsplit('\n').next().unwrap_or_default(), &resolution.machine)
        }
        Role::Definition => place::at_end_of(before)
            .map(|it| in_definition(&it, &resolution.machine))
            .unwrap_or_default(),
        Role::Config => place::at_end_of(before).map(|it| in_config(&it)).unwrap_or_default(),
        Role::Engine | Role::Other => Found::default(),
    };
    let range = places.range(Span::new(before.len() - typed.len(), before.len()));
    let item = |(place, offer): (usize, &Offer)| {
        const KEYWORD: u8 = 14;
        const VARIABLE: u8 = 6;
        json!({
            "label": offer.text.trim_end_matches([':', ' ']),
            "kind": if offer.name.is_some() { VARIABLE } else { KEYWORD },
            "detail": offer.name.as_ref().map_or("", |(sort, _)| sort.word()),
            "sortText": format!("{place:06}"),
            "textEdit": {"range": range, "newText": offer.text},
        })
    };
    Ok(offers.iter().enumerate().map(item).collect())
}

/// For a value that is typed outside YAML, under the keys of `path`, in a transition `on` an event or none.
pub fn offers_under<'t>(
    path: &[&'t str],
    typed: &'t str,
    on: &'t str,
    machine: &Machine,
) -> Found<'t> {
    in_definition(
        &Place {
            path: path.to_vec(),
            may_be_key: false,
            siblings: vec![("on", on)],
            typed,
            is_quoted: true,
        },
        machine,
    )
}

/// The finished words, and the one being typed.
fn words_of(text: &str) -> (Vec<&str>, &str) {
    let mut words: Vec<&str> = split(text).into_iter().map(|(_, word)| word).collect();
    let typed = words.pop().unwrap_or_default();
    (words, typed)
}

fn in_script<'t>(line: &'t str, machine: &Machine) -> Found<'t> {
    let (words, typed) = words_of(line);
    let mut offers = if line.contains('#') { Vec::new() } else { Offers(machine).after(&words) };
    offers.extend(Offer::words(words.is_empty().then_some("machine")));
    (offers, typed)
}

/// Those of `all` that the map does not have yet.
fn keys_for<'t>(place: &Place<'t>, all: &[&str]) -> Found<'t> {
    let missing = all.iter().filter(|&key| place.siblings.iter().all(|(own, _)| own != key));
    let offer = |key: &&str| Offer {
        text: if place.is_quoted { key.to_string() } else { format!("{key}: ") },
        name: None,
    };
    (missing.map(offer).collect(), place.typed)
}

fn rules() -> Vec<Offer> {
    Offer::words(Rule::ALL.iter().map(|it| it.name()))
}

fn in_config<'t>(place: &Place<'t>) -> Found<'t> {
    match place.path[..] {
        [] if place.may_be_key => keys_for(place, &config::KEYS),
        ["machines"] if place.may_be_key => keys_for(place, &config::MACHINE_KEYS),
        [.., "allow" | "deny"] => (rules(), place.typed),
        _ => Found::default(),
    }
}

fn in_definition<'t>(place: &Place<'t>, machine: &Machine) -> Found<'t> {
    // A state within a state is written as one at the top is.
    let mut path = &place.path[..];
    while let ["states", _, "states", ..] = path {
        path = &path[2..];
    }
    let keys: &[&str] = match path {
        [] => &keys::FILE_KEYS,
        ["states", _] => &keys::STATE_KEYS,
        ["transitions"] => &keys::TRANSITION_KEYS,
        ["params", _] => &keys::PARAMETER_KEYS,
        ["vars", _] | ["events", _, _] => &keys::VARIABLE_KEYS,
        ["tuning", _] => &keys::KNOB_KEYS,
        ["timers", _] => &keys::TIMER_KEYS,
        _ => &[],
    };
    match path {
        _ if place.may_be_key && !keys.is_empty() => keys_for(place, keys),
        ["transitions" | "never", "when"] | ["never" | "assume"] => in_condition(place, machine),
        ["transitions", "do"] | ["states", _, "enter" | "update" | "exit"] => {
            in_action(place.typed, machine)
        }
        _ => {
            let spelt = |offer: Offer| match offer.name.clone().map(|(_, name)| name) {
                Some(name) if place.is_quoted || is_plain(&name) => Offer { text: name, ..offer },
                Some(name) => Offer { text: quoted(&name), ..offer },
                None => offer,
            };
            (values(path, place, machine).into_iter().map(spelt).collect(), place.typed)
        }
    }
}

fn values(path: &[&str], place: &Place, machine: &Machine) -> Vec<Offer> {
    let offers = Offers(machine);
    let amounts = |kind: &str| {
        let knobs = offers.variables(|it| it.is_knob && it.kind.name() == kind);
        knobs.into_iter().chain(offers.all(Sort::Const)).collect()
    };
    match *path {
        ["params", _] | ["params", _, "type"] => {
            Offer::words(["bool", "int", "float", "enum", "trigger", "button", "cue"])
        }
        ["vars", _] | ["vars", _, "type"] => Offer::words(["bool", "int", "enum"]),
        ["events", _, _] | ["events", _, _, "type"] => {
            Offer::words(["bool", "int", "float", "enum"])
        }
        ["tuning", _, "type"] => Offer::words(["bool", "int", "float", "duration", "percentage"]),
        ["states", _, "needs", _] => Offer::words(["bool", "int", "float", "string"]),
        ["animations", _] => Offer::words(["loop", "once"]),
        ["presets", _] => offers.all(Sort::Knob),
        ["transitions", "from"] => {
            let any = if place.is_quoted { "*" } else { "\"*\"" };
            offers.all(Sort::State).into_iter().chain(Offer::words([any])).collect()
        }
        ["initial" | "home"]
        | ["transitions", "to" | "push" | "reset" | "except"]
        | [_, _, "initial" | "in"] => offers.all(Sort::State),
        ["transitions", "on"] => offers.all(Sort::Event),
        ["transitions", "with"] => offers.data(|_| true),
        ["transitions", "chance"] => amounts("percentage"),
        ["transitions" | "never", "after" | "before" | "for"] | ["timers", _] | [_, _, "lasts"] => {
            amounts("duration")
        }
        ["transitions", "plays"] | ["states", _, "plays"] => offers.all(Sort::Animation),
        ["transitions", "pop" | "reenter"]
        | ["states", _, "final" | "external" | "instant" | "parallel" | "history"] => {
            Offer::words(["true", "false"])
        }
        ["allow"] | ["transitions", "allow"] | ["states", _, "allow"] => rules(),
        [_, _, "min" | "max" | "default"] => offers.all(Sort::Const),
        _ => Vec::new(),
    }
}

fn in_condition<'t>(place: &Place<'t>, machine: &Machine) -> Found<'t> {
    let (words, typed) = words_of(place.typed);
    let finished = place.typed[..place.typed.len() - typed.len()].trim_end();
    let wants_a_term = matches!(words.last(), None | Some(&("and" | "or" | "not" | "&&" | "||")));
    if !wants_a_term && !finished.ends_with(['(', '=', '<', '>', '!']) {
        return (Offer::words(["and", "or"]), typed);
    }
    let mut offers = match words[..] {
        [.., name] if finished.ends_with(['<', '>']) => Offers(machine).in_condition(&[name, "="]),
        _ => Offers(machine).in_condition(&words),
    };
    if wants_a_term {
        let event = place
            .siblings
            .iter()
            .find(|(key, _)| *key == "on")
            .and_then(|(_, it)| machine.event_named(it));
        let fields: Vec<&str> = event
            .iter()
            .flat_map(|&id| &machine[id].fields)
            .map(|it| machine[it.variable].name.as_str())
            .collect();
        offers.extend(
            Offers(machine).variables(|it| it.is_field && fields.contains(&it.name.as_str())),
        );
        offers.extend(Offer::words([
            "not",
            "in(",
            "finished(",
            "running(",
            "expired(",
            "pressed(",
            "released(",
        ]));
        offers.extend(Offer::words(words.is_empty().then_some("else")));
    }
    (offers, typed)
}

fn in_action<'t>(text: &'t str, machine: &Machine) -> Found<'t> {
    let ((words, typed), offers) = (words_of(text), Offers(machine));
    let found = match words[..] {
        [] => [
            offers.all(Sort::Hook),
            offers.all(Sort::Var),
            Offer::words(["start", "stop", "clear"]),
        ]
        .into_iter()
        .flatten()
        .collect(),
        ["start" | "stop"] => offers.all(Sort::Timer),
        ["clear"] => offers.variables(|it| matches!(it.kind, Kind::Trigger | Kind::Cue)),
        [var, .., "="] => offers.in_condition(&[var, "="]),
        _ => Vec::new(),
    };
    (found, typed)
}
