//! From a YAML tree to a draft.

use super::fields::{Fields, Reader, items};
use super::tree::Node;
use crate::formats::Reading;
use crate::model::draft::{
    AnimationDraft, ClauseDraft, EventDraft, MoveDraft, StateDraft, TimerDraft, TransitionDraft,
    VariableDraft,
};
use crate::model::name::code;
use crate::model::resolve::check_counts;
use crate::model::{Draft, Problem, Rule, Span, Text};

pub const FILE_KEYS: [&str; 18] = [
    "initial",
    "states",
    "transitions",
    "params",
    "vars",
    "consts",
    "timers",
    "events",
    "hooks",
    "animations",
    "home",
    "never",
    "assume",
    "name",
    "tick_rate",
    "doc",
    "allow",
    "version",
];
pub const VARIABLE_KEYS: [&str; 5] = ["type", "min", "max", "default", "values"];
pub const PARAMETER_KEYS: [&str; 7] = ["type", "min", "max", "default", "values", "lasts", "in"];
pub const TIMER_KEYS: [&str; 2] = ["lasts", "in"];
pub const CLAUSE_KEYS: [&str; 2] = ["when", "for"];
pub const STATE_KEYS: [&str; 15] = [
    "plays", "enter", "update", "exit", "data", "needs", "final", "external", "instant", "states",
    "initial", "parallel", "history", "doc", "allow",
];
pub const TRANSITION_KEYS: [&str; 17] = [
    "from", "to", "on", "when", "after", "before", "for", "do", "push", "pop", "reset", "with",
    "plays", "except", "reenter", "doc", "allow",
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
            consts: self.pairs(fields, "consts"),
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
            ..Draft::default()
        }
    }

    fn doc(&mut self, fields: &mut Fields) -> Option<String> {
        self.optional(fields, "doc").map(|text| text.value.trim_end().to_owned())
    }

    fn variables(
        &mut self,
        node: Option<Node>,
        what: &str,
        keys: &[&'static str],
    ) -> Vec<VariableDraft> {
        let Some(node) = node else { return Vec::new() };
        let entries = self.named_entries(node, what).into_iter();
        entries.map(|(name, node)| self.variable(name, node, keys)).collect()
    }

    fn variable(&mut self, name: Text, node: Node, keys: &[&'static str]) -> VariableDraft {
        if let Node::Scalar(kind) = node {
            return VariableDraft { name, kind: Some(kind), ..Default::default() };
        }
        let what = if keys == PARAMETER_KEYS { "a parameter" } else { "a var or a field" };
        let fields = &mut self.fields(node, what, keys);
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
            lasts: self.optional(fields, "lasts"),
            within: self.text(fields, "in"),
            ..Default::default()
        }
    }

    fn timers(&mut self, fields: &mut Fields) -> Vec<TimerDraft> {
        let Some(node) = fields.take("timers") else { return Vec::new() };
        let entries = self.named_entries(node, "`timers`").into_iter();
        entries.map(|(name, node)| self.timer(name, node)).collect()
    }

    fn timer(&mut self, name: Text, node: Node) -> TimerDraft {
        if let Node::Scalar(lasts) = node {
            return TimerDraft { name, lasts: Some(lasts), within: None };
        }
        let fields = &mut self.fields(node, "a timer", &TIMER_KEYS);
        TimerDraft { name, lasts: self.optional(fields, "lasts"), within: self.text(fields, "in") }
    }

    fn events(&mut self, node: Node) -> Vec<EventDraft> {
        let entries = self.named_entries(node, "`events`").into_iter();
        let event = |(name, node): (Text, Node)| {
            let fields = if matches!(node, Node::Null(_)) { None } else { Some(node) };
            EventDraft { name, fields: self.variables(fields, "an event's fields", &VARIABLE_KEYS) }
        };
        entries.map(event).collect()
    }

    fn clauses(&mut self, fields: &mut Fields) -> Vec<ClauseDraft> {
        let entries = fields.take("never").map(items).unwrap_or_default();
        entries.into_iter().filter_map(|node| self.clause(node)).collect()
    }

    fn clause(&mut self, node: Node) -> Option<ClauseDraft> {
        let Node::Map(_, span) = node else {
            return self.scalar(node, "never").map(ClauseDraft::from);
        };
        let fields = &mut self.fields(node, "an entry of `never`", &CLAUSE_KEYS);
        if fields.get("when").is_none() && !fields.has_stray_key {
            let problem = Problem::syntax(span, "this entry of `never` has no `when`");
            self.problems.push(problem.help("write it as `{when: CONDITION, for: 2 ticks}`"));
        }
        Some(ClauseDraft {
            when: self.text(fields, "when")?,
            held_for: self.optional(fields, "for"),
        })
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

    /// Adds the `states` of `fields` to `all`, each followed by those that it holds.
    fn states(&mut self, fields: &mut Fields, parent: Option<usize>, all: &mut Vec<StateDraft>) {
        let Some(node) = fields.take("states") else { return };
        for (name, node) in self.named_entries(node, "`states`") {
            let fields = &mut self.fields(node, "a state", &STATE_KEYS);
            all.push(self.state(name, parent, fields));
            self.states(fields, Some(all.len() - 1), all);
        }
    }

    fn state(&mut self, name: Text, parent: Option<usize>, fields: &mut Fields) -> StateDraft {
        StateDraft {
            name,
            parent,
            initial: self.text(fields, "initial"),
            parallel: self.flag(fields, "parallel"),
            history: self.flag(fields, "history"),
            instant: self.flag(fields, "instant"),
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
            ..StateDraft::default()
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
            is_implied: false,
            span,
            doc: self.doc(fields),
            allow: self.list(fields, "allow"),
            from: self.sources(fields),
            except: self.list(fields, "except"),
            reenter: self.flag(fields, "reenter"),
            on: self.on(fields, lists_events),
            when: self.condition(fields),
            after: self.optional(fields, "after"),
            before: self.optional(fields, "before"),
            held_for: self.optional(fields, "for"),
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

    fn on(&mut self, fields: &mut Fields, lists_events: bool) -> Vec<Text> {
        let problem = match fields.take("on") {
            None => return Vec::new(),
            Some(Node::Null(name)) if !name.value.is_empty() && !lists_events => {
                let message =
                    format!("{} may mean no event, or one of that name", code(&name.value));
                Problem::mismatch(name.span, message)
                    .help("leave out `on`, or put the name in quotes")
            }
            Some(Node::List(names, span)) if names.is_empty() => {
                Problem::mismatch(span, "`on` names no event")
                    .help("leave it out to try the transition on every tick")
            }
            Some(Node::List(names, _)) => {
                return names.into_iter().filter_map(|name| self.scalar(name, "on")).collect();
            }
            Some(node) => return self.scalar(node, "on").into_iter().collect(),
        };
        self.problems.push(problem);
        Vec::new()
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
            ("/definitions/param/anyOf/1", &PARAMETER_KEYS),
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
        for key in [&FILE_KEYS[..], &PARAMETER_KEYS, &STATE_KEYS, &TRANSITION_KEYS].concat() {
            assert!(words.contains(key), "{key}");
        }
    }
}
