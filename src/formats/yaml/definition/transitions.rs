//! Transitions.

use crate::formats::yaml::fields::{Fields, Reader, items};
use crate::formats::yaml::tree::Node;
use crate::model::draft::{MoveDraft, TransitionDraft};
use crate::model::name::code;
use crate::model::{Problem, Text};

pub const TRANSITION_KEYS: [&str; 18] = [
    "from", "to", "on", "when", "after", "before", "for", "chance", "do", "push", "pop", "reset",
    "with", "plays", "except", "reenter", "doc", "allow",
];

const TARGET_HELP: &str = "name one state, or several with weights, as in `{jab: 3, sweep: 1}`; to enter \
                           several regions, name the state that holds them";

impl Reader {
    pub(super) fn transition(&mut self, node: Node, lists_events: bool) -> Option<TransitionDraft> {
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
            legs: Vec::new(),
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
            chance: self.optional(fields, "chance"),
            movement: self.movement(fields),
            actions: self.actions(fields, "do"),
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
                "to" if matches!(fields.get(key), Some(Node::Map(..))) => {
                    Some(MoveDraft::OneOf(self.pairs(fields, key)))
                }
                "to" => self.with_help(TARGET_HELP, |it| it.text(fields, key)).map(MoveDraft::To),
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
