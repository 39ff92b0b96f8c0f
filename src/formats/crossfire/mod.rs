//! The `StateMachine` nodes of the Crossfire engine's XML scenes.

mod profile;
mod tags;
mod xml;

use std::cmp::Reverse;

use roxmltree::Node;

pub use self::profile::PROFILE;
use super::reading::Reading;
use crate::model::draft::{MoveDraft, StateDraft, TransitionDraft, VariableDraft};
use crate::model::expression::{self, Expression};
use crate::model::machine::ANIM_DONE_NAME;
use crate::model::name::{as_word, code, continues_word};
use crate::model::scanner::Scanner;
use crate::model::value::{parse_bool, parse_number};
use crate::model::{Draft, Origin, Problem, Rule, Span, Text, limits};

const KIND: &str = "StateMachine";

/// Lets other XML pass without being parsed, and so without being judged.
pub fn may_hold_machine(text: &str) -> bool {
    text.match_indices(KIND).any(|(at, _)| {
        let before = text[..at].strip_suffix(['"', '\'']).unwrap_or_default();
        before.trim_end().strip_suffix('=').is_some_and(|it| it.trim_end().ends_with("kind"))
    })
}

pub fn read(text: &str, default_name: &str) -> Reading {
    let (document, skipped) = match xml::parse(text) {
        Ok(parsed) => parsed,
        Err(problem) => return problem.into(),
    };
    let is_machine =
        |node: &Node| node.has_tag_name("node") && node.attribute("kind") == Some(KIND);
    let drafts = document.descendants().filter(is_machine).map(|node| {
        let reader = Reader { text, skipped, draft: Draft::default(), problems: Vec::new() };
        reader.machine(node, default_name)
    });
    Reading { drafts: drafts.collect(), problems: Vec::new() }
}

fn guard_name(attribute: &str) -> &str {
    attribute.trim().trim_end_matches("()")
}

/// The name of each `name()` in a condition.
fn calls(condition: &str) -> impl Iterator<Item = Span> {
    let brackets =
        condition.match_indices('(').filter(|(at, _)| condition[*at..].starts_with("()"));
    let names = brackets
        .take(limits::CONDITION_TERMS)
        .map(|(end, _)| Span::new(condition[..end].trim_end_matches(continues_word).len(), end));
    names.filter(|name| !name.range().is_empty())
}

struct Reader<'a> {
    text: &'a str,
    /// Bytes before the part that was parsed.
    skipped: usize,
    draft: Draft,
    problems: Vec<Problem>,
}

impl Reader<'_> {
    fn machine(mut self, node: Node, default_name: &str) -> (Draft, Vec<Problem>) {
        self.draft.name = node.attribute("name").unwrap_or(default_name).to_owned();
        self.draft.origin = Origin::Crossfire;
        self.draft.span = self.opening_tag(node);
        let children = |tag| node.children().filter(move |child| child.has_tag_name(tag));
        children("param").for_each(|child| self.parameter(child));
        children("state").for_each(|child| self.state(child));
        let mut ranked: Vec<_> =
            children("transition").filter_map(|it| self.transition(it)).collect();
        ranked.sort_by_key(|&(priority, _)| Reverse(priority));
        self.draft.transitions = ranked.into_iter().map(|(_, transition)| transition).collect();
        self.start(node);
        (self.draft, self.problems)
    }

    fn start(&mut self, node: Node) {
        self.draft.initial = self.attribute(node, "start");
        if self.draft.initial.is_none() {
            let first = self.draft.states.first().map(|state| state.name.clone());
            if let Some(first) = &first {
                let problem = Problem::new(
                    Rule::MissingInitial,
                    self.draft.span,
                    "the machine has no `start`",
                );
                self.problems.push(problem.help(format!(
                    "the engine falls back on the first state: say so with {}",
                    code(&format!("start=\"{}\"", first.value))
                )));
            }
            self.draft.initial = first;
        }
    }

    fn parameter(&mut self, node: Node) {
        let Some(name) = self.required(node, "name") else { return };
        let trimmed = |text: Text| Text { value: text.value.trim().into(), ..text };
        let kind = self.attribute(node, "type").map(trimmed);
        let is_trigger = kind.as_ref().is_some_and(|it| it.value.eq_ignore_ascii_case("trigger"));
        let default = self.attribute(node, "value").map(trimmed).filter(|_| !is_trigger);
        self.draft.params.push(VariableDraft { name, kind, default, ..Default::default() });
    }

    fn state(&mut self, node: Node) {
        let Some(name) = self.required(node, "name") else { return };
        self.note_unmodelled(node, "canExit");
        let plays = self.attribute(node, "animation");
        if let [Some(x), Some(y)] = ["x", "y"].map(|axis| parse_number(node.attribute(axis)?)) {
            self.draft.layout.push((name.clone(), [x, y].map(|it| it.round() as i32)));
        }
        self.draft.states.push(StateDraft { name, plays, ..Default::default() });
    }

    fn transition(&mut self, node: Node) -> Option<(i64, TransitionDraft)> {
        let (from, to) = (self.required(node, "from"), self.required(node, "to"));
        self.note_unmodelled(node, "interrupts");
        let priority = self.attribute(node, "priority").map_or(0, |text| {
            let number = parse_number(text.value.trim()).filter(|it| it.fract() == 0.0);
            number.unwrap_or_else(|| {
                self.problems.push(Problem::mismatch(text.span, "`priority` is a whole number"));
                0.0
            }) as i64
        });
        let transition = TransitionDraft {
            span: self.opening_tag(node),
            when: self.condition(node),
            after: self.attribute(node, "after"),
            from: vec![from?],
            movement: MoveDraft::To(to?),
            ..Default::default()
        };
        Some((priority, transition))
    }

    /// `when`, `guard` and `onFinished` as one condition.
    fn condition(&mut self, node: Node) -> Option<Text> {
        let when = self.attribute(node, "when").map(|text| self.without_calls(text));
        let mut extra = Vec::new();
        if let Some(guard) = self.attribute(node, "guard") {
            let name = guard_name(&guard.value);
            self.declare_guard(name, guard.span);
            extra.push(Text::new(as_word(name), guard.span));
        }
        if let Some(flag) = self.attribute(node, "onFinished") {
            match parse_bool(flag.value.trim()) {
                Some(true) => extra.push(Text::new(ANIM_DONE_NAME, flag.span)),
                Some(false) => {}
                None => {
                    self.problems.push(Problem::mismatch(flag.span, "expected `true` or `false`"))
                }
            }
        }
        when.into_iter().chain(extra).reduce(|all, next| self.both(all, &next))
    }

    /// What is appended is always right, so the spans within the first part still serve.
    fn both(&self, first: Text, second: &Text) -> Text {
        let Ok(parsed) = expression::parse(&mut Scanner::new(&first.value)) else { return first };
        if !matches!(parsed.expression, Some(Expression::Any(_))) {
            return Text { value: format!("{} and {}", first.value, second.value).into(), ..first };
        }
        let mut scanner = Scanner::new(&first.value);
        _ = scanner.eat_keyword("else") && (scanner.eat("&&") || scanner.eat_keyword("and"));
        let (fallback, choice) = first.value.split_at(scanner.offset());
        Text::found(format!("{fallback}({choice}) and {}", second.value), first.span, self.text)
    }

    /// Reads each `name()`, a guard in the game's code, as a bool of that name.
    fn without_calls(&mut self, mut text: Text) -> Text {
        for name in calls(&text.value).collect::<Vec<_>>() {
            self.declare_guard(&text.value[name.range()], text.locate(name));
            text.value.replace_range(name.end()..name.end() + 2, "  ");
        }
        text
    }

    fn declare_guard(&mut self, name: &str, span: Span) {
        let params = &mut self.draft.params;
        if params.len() > limits::VARIABLES || params.iter().any(|it| it.name.value == name) {
            return;
        }
        params.push(VariableDraft {
            name: Text::new(name, span),
            kind: Some(Text::new("bool", span)),
            unknown: true,
            ..Default::default()
        });
        let sentence = format!("the guard {} is code, and is read as a bool parameter", code(name));
        self.draft.approximations.push(sentence);
    }

    fn note_unmodelled(&mut self, node: Node, attribute: &str) {
        let Some(text) = self.attribute(node, attribute) else { return };
        let sentence =
            format!("`{attribute}` is left out, as its effect in the engine is not known");
        if !self.draft.approximations.contains(&sentence) {
            let remark = Problem::new(Rule::AnalysisIncomplete, text.span, sentence.clone());
            self.draft.remarks.push(remark.help("the findings are for the machine without it"));
            self.draft.approximations.push(sentence);
        }
    }

    fn opening_tag(&self, node: Node) -> Span {
        let start = node.range().start + self.skipped;
        Span::new(start, start + tags::measure_tag(&self.text[start..]).0)
    }

    /// The editor writes an attribute that is not set as an empty one.
    fn attribute(&self, node: Node, name: &str) -> Option<Text> {
        let attribute = node.attribute_node(name).filter(|it| !it.value().trim().is_empty())?;
        let span = Span::from(attribute.range_value()).shifted(self.skipped);
        Some(Text::found(attribute.value(), span, self.text))
    }

    fn required(&mut self, node: Node, name: &str) -> Option<Text> {
        let found = self.attribute(node, name);
        if found.is_none() && self.problems.len() <= limits::PROBLEMS {
            let message = format!("this <{}> has no `{name}`", node.tag_name().name());
            self.problems.push(Problem::syntax(self.opening_tag(node), message));
        }
        found
    }
}
