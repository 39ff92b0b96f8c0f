//! From a YAML tree to a draft.

use super::fields::{Fields, Reader, items};
use super::tree::Node;
use crate::formats::Reading;
use crate::model::draft::{AnimationDraft, MoveDraft, StateDraft, TransitionDraft, VariableDraft};
use crate::model::name::code;
use crate::model::resolve::check_counts;
use crate::model::{Draft, Problem, Rule, Span, Text};

pub const FILE_KEYS: [&str; 15] = [
    "initial",
    "states",
    "transitions",
    "params",
    "vars",
    "consts",
    "events",
    "animations",
    "never",
    "assume",
    "name",
    "tick_rate",
    "doc",
    "allow",
    "version",
];
pub const VARIABLE_KEYS: [&str; 5] = ["type", "min", "max", "default", "values"];
pub const STATE_KEYS: [&str; 10] =
    ["plays", "enter", "update", "exit", "data", "needs", "final", "external", "doc", "allow"];
pub const TRANSITION_KEYS: [&str; 15] = [
    "from", "to", "on", "when", "after", "do", "push", "pop", "reset", "with", "plays", "except",
    "reenter", "doc", "allow",
];

const FORMAT_VERSION: &str = "1";

pub fn read(root: Node, default_name: &str, problems: Vec<Problem>) -> Reading {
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
    let counts = (names("states"), transitions, names("params") + names("vars"));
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
        let states = fields.take("states").map(|node| self.named_entries(node, "`states`"));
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
            consts: self.pairs(fields, "consts"),
            params: self.variables(fields, "params"),
            vars: self.variables(fields, "vars"),
            events: self.texts(fields, "events"),
            animations: fields.take("animations").map(|node| self.animations(node)),
            states: states
                .into_iter()
                .flatten()
                .map(|(name, node)| self.state(name, node))
                .collect(),
            transitions: transitions
                .into_iter()
                .filter_map(|it| self.transition(it, lists_events))
                .collect(),
            never: self.list(fields, "never"),
            assume: self.list(fields, "assume"),
            ..Draft::default()
        }
    }

    fn doc(&mut self, fields: &mut Fields) -> Option<String> {
        self.optional(fields, "doc").map(|text| text.value.trim_end().to_owned())
    }

    fn variables(&mut self, fields: &mut Fields, key: &str) -> Vec<VariableDraft> {
        let Some(node) = fields.take(key) else { return Vec::new() };
        let entries = self.named_entries(node, &code(key)).into_iter();
        entries.map(|(name, node)| self.variable(name, node)).collect()
    }

    fn variable(&mut self, name: Text, node: Node) -> VariableDraft {
        if let Node::Scalar(kind) = node {
            return VariableDraft { name, kind: Some(kind), ..Default::default() };
        }
        let fields = &mut self.fields(node, "a parameter or var", &VARIABLE_KEYS);
        let values = self.texts(fields, "values");
        let is_value = |null: &Text| values.iter().flatten().any(|it| it.value == null.value);
        let default = match fields.get("default") {
            Some(Node::Null(null)) if is_value(null) => self.text(fields, "default"),
            _ => self.optional(fields, "default"),
        };
        VariableDraft {
            name,
            kind: self.optional(fields, "type"),
            min: self.optional(fields, "min"),
            max: self.optional(fields, "max"),
            default,
            values,
            ..Default::default()
        }
    }

    fn animations(&mut self, node: Node) -> Vec<AnimationDraft> {
        let entries = self.named_entries(node, "`animations`").into_iter();
        let animation = |(name, node): (Text, Node)| {
            let playback = match node {
                Node::Null(_) => None,
                node => self.scalar(node, &name.value),
            };
            AnimationDraft { name, playback }
        };
        entries.map(animation).collect()
    }

    fn state(&mut self, name: Text, node: Node) -> StateDraft {
        let fields = &mut self.fields(node, "a state", &STATE_KEYS);
        StateDraft {
            name,
            doc: self.doc(fields),
            allow: self.list(fields, "allow"),
            plays: self.optional(fields, "plays"),
            enter: self.list(fields, "enter"),
            update: self.list(fields, "update"),
            exit: self.list(fields, "exit"),
            data: self.pairs(fields, "data"),
            needs: self.pairs(fields, "needs"),
            is_final: self.flag(fields, "final"),
            external: self.flag(fields, "external"),
            is_implied: false,
        }
    }

    fn transition(&mut self, node: Node, lists_events: bool) -> Option<TransitionDraft> {
        if self.is_hopeless() {
            return None;
        }
        if !matches!(node, Node::Map(..)) {
            self.wrong_shape(&node, "a transition", "a map such as `{from: idle, to: run}`");
            return None;
        }
        let span = node.span();
        let fields = &mut self.fields(node, "a transition", &TRANSITION_KEYS);
        let problems_before = self.problems.len();
        let transition = TransitionDraft {
            span,
            doc: self.doc(fields),
            allow: self.list(fields, "allow"),
            from: self.sources(fields),
            except: self.list(fields, "except"),
            reenter: self.flag(fields, "reenter"),
            on: self.event(fields, lists_events),
            when: self.condition(fields),
            after: self.optional(fields, "after"),
            movement: self.movement(fields),
            actions: self.list(fields, "do"),
            with: self.pairs(fields, "with"),
            plays: self.optional(fields, "plays"),
        };
        if self.problems.len() == problems_before && !fields.has_stray_key {
            self.check_complete(&transition);
        }
        Some(transition)
    }

    fn sources(&mut self, fields: &mut Fields) -> Vec<Text> {
        match fields.take("from") {
            Some(Node::Null(name)) if !name.value.is_empty() => vec![name],
            Some(node) => {
                items(node).into_iter().filter_map(|it| self.scalar(it, "from")).collect()
            }
            None => Vec::new(),
        }
    }

    fn condition(&mut self, fields: &mut Fields) -> Option<Text> {
        match fields.get("when")? {
            Node::Null(anchor) if anchor.value.starts_with('&') => self.text(fields, "when"),
            _ => self.optional(fields, "when"),
        }
    }

    fn event(&mut self, fields: &mut Fields, lists_events: bool) -> Option<Text> {
        match fields.take("on")? {
            Node::Null(name) if !name.value.is_empty() && !lists_events => {
                let message =
                    format!("{} may mean no event, or one of that name", code(&name.value));
                let problem = Problem::mismatch(name.span, message);
                self.problems.push(problem.help("leave out `on`, or put the name in quotes"));
                None
            }
            Node::List(_, span) => {
                let problem = Problem::mismatch(span, "`on` names one event");
                self.problems.push(problem.help("write a transition for each"));
                None
            }
            node => self.scalar(node, "on"),
        }
    }

    fn movement(&mut self, fields: &mut Fields) -> MoveDraft {
        let mut moves = Vec::new();
        for key in ["to", "push", "pop", "reset"] {
            let Some(span) = fields.span_of(key) else { continue };
            let movement = match key {
                "to" => self.text(fields, key).map(MoveDraft::To),
                "push" => self.text(fields, key).map(MoveDraft::Push),
                "reset" => self.text(fields, key).map(MoveDraft::Reset),
                _ => self.flag(fields, key).then_some(MoveDraft::Pop),
            };
            moves.extend(movement.map(|movement| (key, span, movement)));
        }
        if let [(first, first_span, _), (second, span, _), ..] = moves.as_slice() {
            let message = format!("a transition cannot have both `{first}` and `{second}`");
            self.problems.push(Problem::syntax(*span, message).related(*first_span, "the other"));
        }
        moves.into_iter().next().map(|(.., movement)| movement).unwrap_or_default()
    }

    fn check_complete(&mut self, transition: &TransitionDraft) {
        if transition.from.is_empty() {
            let problem = Problem::syntax(transition.span, "this transition has no `from`");
            self.problems.push(problem.help("name a state, a list of states, or \"*\""));
        }
        if matches!(transition.movement, MoveDraft::Internal) && transition.actions.is_empty() {
            let problem = Problem::syntax(transition.span, "this transition does nothing");
            self.problems.push(problem.help("give it `to`, `push`, `pop`, `reset` or `do`"));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_schema_has_just_the_keys_and_rules_that_are_read() {
        let schema: serde_json::Value =
            serde_json::from_str(include_str!("../../../docs/fsm.schema.json")).unwrap();
        for (place, keys) in [
            ("", &FILE_KEYS[..]),
            ("/definitions/param/anyOf/1", &VARIABLE_KEYS),
            ("/definitions/var/anyOf/1", &VARIABLE_KEYS),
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
        let page = include_str!("../../../man/fsm.5");
        let heads = page.split(".TP\n").skip(1).filter_map(|entry| entry.lines().next());
        let words: BTreeSet<&str> = heads.flat_map(|head| head.split([' ', '"', ':'])).collect();
        for key in [&FILE_KEYS[..], &VARIABLE_KEYS, &STATE_KEYS, &TRANSITION_KEYS].concat() {
            assert!(words.contains(key), "{key}");
        }
    }
}
