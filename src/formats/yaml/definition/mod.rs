//! From YAML to a draft.

mod declarations;
mod states;
mod transitions;

use self::declarations::{KNOB_KEYS, PARAMETER_KEYS, VARIABLE_KEYS};
use super::fields::{Fields, Reader, items};
use super::tree::{self, Node};
use crate::formats::reading::Reading;
use crate::model::name::code;
use crate::model::resolve::check_counts;
use crate::model::value::parse_number;
use crate::model::{Draft, Problem, Rule, Span, Text};

pub const FILE_KEYS: [&str; 22] = [
    "initial",
    "states",
    "transitions",
    "params",
    "vars",
    "consts",
    "tuning",
    "presets",
    "timers",
    "events",
    "hooks",
    "animations",
    "home",
    "never",
    "assume",
    "name",
    "tick_rate",
    "frame_rates",
    "doc",
    "allow",
    "version",
    "layout",
];

/// Those of each sort of map.
pub mod keys {
    pub use super::FILE_KEYS;
    pub use super::declarations::{
        CLAUSE_KEYS, KNOB_KEYS, PARAMETER_KEYS, TIMER_KEYS, VARIABLE_KEYS,
    };
    pub use super::states::STATE_KEYS;
    pub use super::transitions::TRANSITION_KEYS;
}

const FORMAT_VERSION: &str = "1";

pub fn read(text: &str, default_name: &str) -> Reading {
    let (root, problems) = match tree::parse(text) {
        Ok(parsed) => parsed,
        Err(problems) => return Reading { drafts: Vec::new(), problems },
    };
    let first_key = match &root {
        Node::Map(entries, span) => entries.first().map_or(*span, |(key, _)| key.span),
        Node::Null(_) => {
            let problem = Problem::new(Rule::MissingInitial, Span::default(), "the file is empty");
            return problem.help("`fsm new NAME` writes a definition to start from").into();
        }
        other => {
            let start = other.span().start();
            let message = "a definition is a map with `initial`, `states` and `transitions`";
            return Problem::syntax(Span::new(start, start), message).into();
        }
    };
    let mut reader = Reader { problems };
    let mut fields = reader.fields(root, "a definition", &FILE_KEYS);
    // Drafts are far bigger than the names that they can be made from.
    let names =
        |key| fields.get(key).filter(|it| !matches!(it, Node::Null(_))).map_or(0, Node::name_count);
    let transitions = match fields.get("transitions") {
        Some(Node::List(items, _)) => items.len(),
        _ => 0,
    };
    let counts = (names("states"), transitions, names("params") + names("vars") + names("tuning"));
    if let Err(problem) = check_counts(counts, first_key) {
        return problem.into();
    }
    let is_known = |it: &Text| matches!(it.value.strip_prefix(FORMAT_VERSION), Some("" | ".0"));
    if let Some(version) = reader.optional(&mut fields, "version").filter(|it| !is_known(it)) {
        let message =
            format!("this fsm reads format version {FORMAT_VERSION}, not {}", code(&version.value));
        return Problem::syntax(version.span, message).help("upgrade fsm").into();
    }
    let draft = Draft { span: first_key, ..reader.machine(&mut fields, default_name) };
    Reading { drafts: vec![(draft, reader.problems)], problems: Vec::new() }
}

impl Reader {
    fn machine(&mut self, fields: &mut Fields, default_name: &str) -> Draft {
        let mut states = Vec::new();
        self.states(fields, None, &mut states);
        let transitions = fields.take("transitions").map(items).unwrap_or_default();
        let lists_events = fields.get("events").is_some();
        let is_blank = |text: &Text| text.value.is_empty() && !text.quoted;
        let initial =
            fields.take("initial").filter(|it| !matches!(it, Node::Null(it) if is_blank(it)));
        Draft {
            name: self
                .optional(fields, "name")
                .map_or(default_name.to_owned(), |it| it.value.into()),
            doc: self.doc(fields),
            allow: self.list(fields, "allow"),
            initial: initial.and_then(|node| self.scalar(node, "initial")),
            tick_rate: self.optional(fields, "tick_rate"),
            frame_rates: self.list(fields, "frame_rates"),
            consts: self.pairs(fields, "consts"),
            knobs: self.variables(fields.take("tuning"), "`tuning`", &KNOB_KEYS),
            presets: self.presets(fields),
            params: self.variables(fields.take("params"), "`params`", &PARAMETER_KEYS),
            vars: self.variables(fields.take("vars"), "`vars`", &VARIABLE_KEYS),
            timers: self.timers(fields),
            events: fields.take("events").map(|node| self.events(node)),
            hooks: self.texts(fields, "hooks"),
            animations: fields.take("animations").map(|node| self.animations(node)),
            states,
            transitions: transitions
                .into_iter()
                .filter_map(|it| self.transition(it, lists_events))
                .collect(),
            home: self.list(fields, "home"),
            never: self.clauses(fields),
            assume: self.list(fields, "assume"),
            layout: self.layout(fields),
            ..Draft::default()
        }
    }

    fn layout(&mut self, fields: &mut Fields) -> Vec<(Text, [i32; 2])> {
        let entries = fields.take("layout").map(|node| self.entries(node, "`layout`"));
        let number = |node: &Node| {
            if let Node::Scalar(text) = node { parse_number(&text.value) } else { None }
        };
        let position = |(name, node): (Text, Node)| {
            let numbers = if let Node::List(all, _) = &node {
                all.iter().map(number).collect()
            } else {
                Vec::new()
            };
            let [Some(x), Some(y)] = numbers[..] else {
                self.wrong_shape(&node, "a position", "two numbers, as in `[120, 40]`");
                return None;
            };
            Some((name, [x, y].map(|it| it.round() as i32)))
        };
        entries.into_iter().flatten().filter_map(position).collect()
    }

    fn actions(&mut self, fields: &mut Fields, key: &str) -> Vec<Text> {
        let help = "an action is text with no colon, as in `start cooldown` or `lives -= 1`";
        self.with_help(help, |reader| reader.list(fields, key))
    }

    fn doc(&mut self, fields: &mut Fields) -> Option<String> {
        self.optional(fields, "doc").map(|text| text.value.trim_end().to_owned())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::declarations::{CLAUSE_KEYS, TIMER_KEYS};
    use super::states::STATE_KEYS;
    use super::transitions::TRANSITION_KEYS;
    use super::*;

    #[test]
    fn the_schema_has_just_the_keys_and_rules_that_are_read() {
        let schema: serde_json::Value =
            serde_json::from_str(include_str!("../../../../docs/fsm.schema.json")).unwrap();
        for (place, keys) in [
            ("", &FILE_KEYS[..]),
            ("/definitions/param/anyOf/1", &PARAMETER_KEYS),
            ("/definitions/var/anyOf/1", &VARIABLE_KEYS),
            ("/definitions/field/anyOf/1", &VARIABLE_KEYS),
            ("/definitions/knob/anyOf/1", &KNOB_KEYS),
            ("/definitions/timer/anyOf/1", &TIMER_KEYS),
            ("/definitions/clause/anyOf/1", &CLAUSE_KEYS),
            ("/definitions/state", &STATE_KEYS),
            ("/definitions/transition", &TRANSITION_KEYS),
        ] {
            let properties = schema.pointer(place).unwrap()["properties"].as_object().unwrap();
            let listed: BTreeSet<&str> = properties.keys().map(String::as_str).collect();
            assert_eq!(listed, keys.iter().copied().collect(), "at {place}");
        }
        let rules: serde_json::Value = Rule::ALL.iter().map(|rule| rule.name()).collect();
        assert_eq!(schema["definitions"]["rule"]["enum"], rules);
    }

    #[test]
    fn the_man_page_has_an_entry_for_every_key() {
        let page = include_str!("../../../../man/fsm.5");
        let heads = page.split(".TP\n").skip(1).filter_map(|entry| entry.lines().next());
        let words: BTreeSet<&str> = heads.flat_map(|head| head.split([' ', '"', ':'])).collect();
        for key in [&FILE_KEYS[..], &PARAMETER_KEYS, &STATE_KEYS, &TRANSITION_KEYS].concat() {
            assert!(words.contains(key), "{key}");
        }
    }
}
