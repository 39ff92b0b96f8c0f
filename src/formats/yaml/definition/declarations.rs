//! Parameters, vars, knobs, presets, timers, events, animations and the entries of `never`.

use crate::formats::yaml::fields::{Fields, Reader, items};
use crate::formats::yaml::tree::Node;
use crate::model::draft::{
    AnimationDraft, ClauseDraft, EventDraft, PresetDraft, TimerDraft, VariableDraft,
};
use crate::model::{Problem, Text};

pub const VARIABLE_KEYS: [&str; 5] = ["type", "min", "max", "default", "values"];
pub const PARAMETER_KEYS: [&str; 7] = ["type", "min", "max", "default", "values", "lasts", "in"];
pub const KNOB_KEYS: [&str; 4] = ["type", "min", "max", "default"];
pub const TIMER_KEYS: [&str; 2] = ["lasts", "in"];
pub const CLAUSE_KEYS: [&str; 2] = ["when", "for"];

impl Reader {
    pub(super) fn variables(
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
        let (what, node) = match node {
            Node::Scalar(default) if keys == KNOB_KEYS => {
                return VariableDraft { name, default: Some(default), ..Default::default() };
            }
            Node::Scalar(kind) => {
                return VariableDraft { name, kind: Some(kind), ..Default::default() };
            }
            node if keys == KNOB_KEYS => ("a knob", node),
            node if keys == PARAMETER_KEYS => ("a parameter", node),
            node => ("a var or a field", node),
        };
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
            within: self.within(fields),
            ..Default::default()
        }
    }

    fn within(&mut self, fields: &mut Fields) -> Option<Text> {
        let help = "name one state; for several, name the state that holds them";
        self.with_help(help, |reader| reader.text(fields, "in"))
    }

    pub(super) fn presets(&mut self, fields: &mut Fields) -> Vec<PresetDraft> {
        let Some(node) = fields.take("presets") else { return Vec::new() };
        let entries = self.named_entries(node, "`presets`").into_iter();
        entries
            .map(|(name, node)| PresetDraft { name, values: self.pairs_in(node, "a preset") })
            .collect()
    }

    pub(super) fn timers(&mut self, fields: &mut Fields) -> Vec<TimerDraft> {
        let Some(node) = fields.take("timers") else { return Vec::new() };
        let entries = self.named_entries(node, "`timers`").into_iter();
        entries.map(|(name, node)| self.timer(name, node)).collect()
    }

    fn timer(&mut self, name: Text, node: Node) -> TimerDraft {
        if let Node::Scalar(lasts) = node {
            return TimerDraft { name, lasts: Some(lasts), within: None };
        }
        let fields = &mut self.fields(node, "a timer", &TIMER_KEYS);
        TimerDraft { name, lasts: self.optional(fields, "lasts"), within: self.within(fields) }
    }

    pub(super) fn events(&mut self, node: Node) -> Vec<EventDraft> {
        let entries = self.named_entries(node, "`events`").into_iter();
        let event = |(name, node): (Text, Node)| {
            let fields = match node {
                Node::Null(_) => None,
                Node::Scalar(_) => {
                    let help = "give each field a name and a type, as in `struck: {damage: int}`";
                    self.with_help(help, |it| it.wrong_shape(&node, "an event's fields", "a map"));
                    None
                }
                fields => Some(fields),
            };
            EventDraft { name, fields: self.variables(fields, "an event's fields", &VARIABLE_KEYS) }
        };
        entries.map(event).collect()
    }

    pub(super) fn clauses(&mut self, fields: &mut Fields) -> Vec<ClauseDraft> {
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

    pub(super) fn animations(&mut self, node: Node) -> Vec<AnimationDraft> {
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
}
