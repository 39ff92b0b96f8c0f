//! The names whose values a condition or an action reads.

use std::collections::BTreeSet;

use super::scope::Scope;
use crate::model::name::code;
use crate::model::scanner::Atom;
use crate::model::value::parse_number;
use crate::model::{EventId, Kind, Problem, Span, VariableId};

impl Scope<'_> {
    /// The variable that an atom names, in a transition on `events`. Bare `true`, `false` and numbers
    /// name none.
    pub(super) fn named(self, atom: &Atom, events: &[EventId]) -> Option<VariableId> {
        let is_literal =
            |text: &str| matches!(text, "true" | "false") || parse_number(text).is_some();
        if atom.bare().is_some_and(is_literal) {
            return None;
        }
        self.find_variable(&atom.text).or_else(|| self.field_of_any(events, &atom.text))
    }

    pub(super) fn readable(self, atom: &Atom, events: &[EventId]) -> Result<VariableId, Problem> {
        let field = self.field_of_any(events, &atom.text);
        let id = field.map_or_else(|| self.variable(&atom.text, atom.span), Ok)?;
        self.index_variable(id, atom);
        if self.machine[id].is_knob {
            self.names.used_knobs.borrow_mut().insert(id);
        }
        for &event in events.iter().filter(|_| field.is_some()) {
            let (name, event_name) = (code(&atom.text), code(&self.machine[event].name));
            let message = match self.find_field(event, &atom.text) {
                Some(own) if own == id => continue,
                Some(_) => format!("{name} has another type or range in the event {event_name}"),
                None => format!("the event {event_name} has no field {name}"),
            };
            return Err(Problem::mismatch(atom.span, message)
                .help("give every event of `on` the same field, or write a transition for each"));
        }
        Ok(id)
    }

    fn field_of_any(self, events: &[EventId], name: &str) -> Option<VariableId> {
        events.iter().find_map(|&event| self.find_field(event, name))
    }

    /// Whether the first can be `related` to the second: "compared with", "set from".
    pub(super) fn check_alike(
        self,
        ids: [VariableId; 2],
        span: Span,
        related: &str,
    ) -> Result<(), Problem> {
        let [one, other] = ids.map(|id| &self.machine[id]);
        let is_plain_flag = |kind: &Kind| matches!(kind, Kind::Bool | Kind::Button);
        let help = match (&one.kind, &other.kind) {
            (Kind::Enum { values }, Kind::Enum { values: others }) => {
                if BTreeSet::from_iter(values) == BTreeSet::from_iter(others) {
                    return Ok(());
                }
                "two enums have to have the same values"
            }
            (own, others) if is_plain_flag(own) && is_plain_flag(others) => return Ok(()),
            (own, others) if own.ends().is_some() && own.name() == others.name() => return Ok(()),
            (Kind::Int { .. }, Kind::Float { .. }) | (Kind::Float { .. }, Kind::Int { .. }) => {
                match one.is_knob || other.is_knob {
                    true => {
                        "a knob is a float if its default is written as `12.0`, and an int if as `12`"
                    }
                    false => "give both the same type",
                }
            }
            _ => "both have to be ints, floats, bools, or enums with the same values",
        };
        let [one, other] =
            [one, other].map(|it| format!("{}, {},", code(&it.name), it.kind.with_article()));
        let message = format!("{one} cannot be {related} {}", other.trim_end_matches(','));
        Err(Problem::mismatch(span, message).help(help))
    }
}
