//! The side panel of a subject: its keys as fields that need no YAML, and the lists beside them.

use serde_json::{Value, json};

use super::folder::Opened;
use super::subject::{Subject, VALUE, items, named};
use crate::formats::yaml::edit::apply::{self, without_places};
use crate::formats::yaml::edit::source::{Source, literal, text};
use crate::formats::yaml::emit::{Scalar, Style, Yaml};
use crate::formats::yaml::tree::Node;
use crate::formats::{Definition, yaml};
use crate::model::name::code;
use crate::model::resolve::index::Sort;
use crate::model::resolve::resolve_for_editing;
use crate::model::{Machine, Span, StateId, Text, TransitionId};
use crate::sim::why::requirements;
use crate::tasks::Error;

/// The sections whose entries have names.
pub const NAMED_SECTIONS: [(&str, Sort); 9] = [
    ("states", Sort::State),
    ("params", Sort::Param),
    ("vars", Sort::Var),
    ("events", Sort::Event),
    ("timers", Sort::Timer),
    ("tuning", Sort::Knob),
    ("presets", Sort::Preset),
    ("consts", Sort::Const),
    ("animations", Sort::Animation),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Flag,
    /// Names or actions, between commas.
    List,
    /// `name: value`, between commas.
    Map,
    Number,
    Text,
    Prose,
}

fn shape_of(section: &str, key: &str) -> Shape {
    match key {
        "final" | "external" | "instant" | "parallel" | "history" | "reenter" | "pop" => {
            Shape::Flag
        }
        "from" | "except" | "on" | "do" | "enter" | "update" | "exit" | "allow" | "values"
        | "home" | "hooks" | "frame_rates" => Shape::List,
        "data" | "needs" | "with" => Shape::Map,
        VALUE if matches!(section, "events" | "presets") => Shape::Map,
        "after" | "before" | "for" | "chance" | "min" | "max" | "default" | "lasts"
        | "tick_rate" => Shape::Number,
        VALUE if section == "consts" => Shape::Number,
        "doc" => Shape::Prose,
        _ => Shape::Text,
    }
}

fn is_code(key: &str) -> bool {
    matches!(key, "do" | "enter" | "update" | "exit")
}

/// A name with a comma in it goes in backticks.
fn spell(node: &Node, key: &str, shape: Shape) -> String {
    match node {
        Node::Null(_) => String::new(),
        Node::Scalar(it) if shape == Shape::List && !is_code(key) && it.value.contains(',') => {
            format!("`{}`", it.value)
        }
        Node::Scalar(it) => it.value.to_string(),
        Node::List(all, _) => {
            all.iter().map(|it| spell(it, key, shape)).collect::<Vec<_>>().join(", ")
        }
        Node::Map(..) => {
            let flow = Style::TIDY.flow(&without_places(node.clone()));
            flow[1..flow.len() - 1].to_owned()
        }
    }
}

/// What a field's text stands for. None for no key at all.
pub fn parse(
    section: &str,
    key: &str,
    typed: &str,
    machine: &Machine,
) -> Result<Option<Yaml>, Error> {
    let typed = typed.trim();
    let is_weighted = key == "to" && typed.contains(':') && machine.state_named(typed).is_none();
    let number = |it: &str| {
        if it.chars().all(|c| c.is_ascii_alphanumeric() || " .%/_".contains(c))
            || it.parse::<f64>().is_ok()
        {
            literal(it)
        } else {
            text(it)
        }
    };
    Ok(Some(match shape_of(section, key) {
        _ if typed.is_empty() => return Ok(None),
        Shape::Flag => literal(typed),
        Shape::Text if !is_weighted => text(typed),
        Shape::Number => number(typed),
        Shape::Prose => Yaml::Scalar(Scalar::Prose(typed.to_owned())),
        Shape::Map | Shape::Text => apply::read(&format!("{{{typed}}}")).ok_or_else(|| {
            Error::with_help(
                format!("{} cannot be read", code(typed)),
                "write `name: value`, with commas between",
            )
        })?,
        Shape::List => {
            let mut is_in_backticks = false;
            let parts = typed.split(|c| {
                is_in_backticks ^= c == '`';
                c == ',' && !is_in_backticks
            });
            let item = |it: &str| match key {
                "frame_rates" => number(it),
                _ => text(if is_code(key) { it } else { it.trim_matches('`') }),
            };
            let mut all: Vec<Yaml> =
                parts.map(str::trim).filter(|it| !it.is_empty()).map(item).collect();
            if all.len() == 1 { all.remove(0) } else { Yaml::List(all) }
        }
    }))
}

pub fn inspect(opened: &Opened, wanted: &Value) -> Result<Value, Error> {
    let definition = opened.definition()?;
    let converted = (!opened.is_definition()).then(|| yaml::write(&definition.draft));
    let source = Source::new(converted.as_ref().unwrap_or(&opened.document.text))
        .ok_or(Error::new("the file is not sound YAML"))?;
    let (subject, machine) = (Subject::find(&source, wanted)?, &definition.machine);
    let field = |key: &str| {
        let shape = shape_of(subject.section, key);
        let value = subject.get(key).map(|it| spell(it, key, shape)).unwrap_or_default();
        json!({"key": key, "value": value, "is_flag": shape == Shape::Flag, "is_list": shape == Shape::List, "is_prose": shape == Shape::Prose})
    };
    let name = wanted["name"].as_str();
    let state = name.filter(|_| subject.section == "states").and_then(|it| machine.state_named(it));
    let sort = NAMED_SECTIONS
        .iter()
        .find(|it| it.0 == subject.section)
        .map(|it| it.1)
        .filter(|&it| it != Sort::State);
    Ok(json!({
        "fields": subject.keys().into_iter().map(field).collect::<Vec<_>>(),
        "ways_out": state.map(|it| ways_out(machine, it)),
        "uses": sort.zip(name).map(|it| uses(definition, it)),
        "sections": subject.section.is_empty().then(|| sections(&source)),
    }))
}

fn transition(machine: &Machine, id: TransitionId) -> Value {
    let arrow = format!("{} → {}", machine.describe_sources(id), machine.describe_outcomes(id));
    json!({"subject": {"section": "transitions", "place": machine[id].place}, "title": arrow, "detail": requirements(machine, id)})
}

/// With those of its ancestors, in the order that they are tried.
fn ways_out(machine: &Machine, state: StateId) -> Vec<Value> {
    let mut ways: Vec<TransitionId> =
        machine.lineage(state).flat_map(|it| machine.outgoing(it)).collect();
    ways.sort_unstable();
    ways.dedup();
    let is_open = |&id: &TransitionId| {
        machine[id].leads() && !machine[id].closed_in.iter().any(|&it| machine.is_within(state, it))
    };
    ways.into_iter().filter(is_open).map(|id| transition(machine, id)).collect()
}

/// The transitions and the states that name it.
fn uses(Definition { draft, machine }: &Definition, (sort, name): (Sort, &str)) -> Vec<Value> {
    let passages = resolve_for_editing(draft).index.passages.into_iter();
    let passages = passages.filter(|it| {
        it.mentions.iter().any(|it| it.sort == sort && it.name == name && !it.is_declaration)
    });
    let spans: Vec<Span> = passages.map(|it| it.text.span).collect();
    let is_among = |it: &Text| spans.contains(&it.span);
    let uses_it = |&id: &TransitionId| {
        let own = &draft.transitions[machine[id].place];
        machine[id].leads()
            && (own.when.iter().any(is_among)
                || spans.iter().any(|it| own.span.range().contains(&it.start())))
    };
    let states = draft.states.iter().filter(|it| {
        it.enter.iter().chain(&it.update).chain(&it.exit).chain(&it.plays).any(is_among)
    });
    let states = states.map(|it| json!({"subject": {"section": "states", "name": it.name.value.as_str()}, "title": it.name.value.as_str(), "detail": ""}));
    machine
        .transition_ids()
        .filter(uses_it)
        .map(|id| transition(machine, id))
        .chain(states)
        .collect()
}

/// All that is declared, but for states.
fn sections(source: &Source) -> Vec<Value> {
    let (top, root) = source.top();
    let detail = |node: &Node| spell(node, "do", Shape::Text);
    let of_names = NAMED_SECTIONS[1..].iter().map(|&(section, _)| {
        let entries = root.get(section).into_iter().flat_map(|it| named(it, top.clone())).map(|(name, _, node)| {
            json!({"subject": {"section": section, "name": name}, "title": name, "detail": Some(detail(node)).filter(|it| it != name).unwrap_or_default()})
        });
        json!({"section": section, "entries": entries.collect::<Vec<_>>()})
    });
    let of_claims = ["never", "assume"].map(|section| {
        let entries = root.get(section).into_iter().flat_map(|it| items(it, top.clone())).enumerate();
        let entries = entries.map(|(place, (_, node))| json!({"subject": {"section": section, "place": place}, "title": detail(node), "detail": ""}));
        json!({"section": section, "entries": entries.collect::<Vec<_>>()})
    });
    of_names.chain(of_claims).collect()
}
