//! Events and their fields.

use super::Resolver;
use super::index::Sort;
use crate::model::draft::VariableDraft;
use crate::model::machine::{Event, EventField};
use crate::model::name::code;
use crate::model::{EventId, Problem, Rule, Text, Variable, VariableId};

impl<'a> Resolver<'a> {
    pub(super) fn events(&mut self) {
        let Some(events) = &self.draft.events else { return };
        self.check_distinct("event", events.iter().map(|event| &event.name));
        for event in events {
            self.check_distinct("field", event.fields.iter().map(|field| &field.name));
            let fields = event.fields.iter().filter_map(|draft| self.field(draft)).collect();
            self.scope().index_declaration(Sort::Event, &event.name);
            self.add_event(&event.name, fields);
        }
    }

    /// The event of an `on`. Without an `events` list, naming one declares it.
    pub(super) fn event(&mut self, name: &Text) -> Option<EventId> {
        if self.draft.events.is_none() && !self.names.events.contains_key(name.value.as_str()) {
            self.check_name("event", name);
            self.add_event(name, Vec::new());
        }
        let found = self.scope().event(&name.value, name.span);
        self.note_use(Sort::Event, name, found)
    }

    fn add_event(&mut self, name: &Text, fields: Vec<EventField>) {
        self.names.events.insert(name.value.to_string(), EventId::new(self.machine.events.len()));
        self.machine.events.push(Event { name: name.value.to_string(), span: name.span, fields });
    }

    fn field(&mut self, draft: &'a VariableDraft) -> Option<EventField> {
        let checked = self.field_variable(draft);
        let Some(field) = self.note(checked) else {
            self.names.broken.insert(draft.name.value.to_string());
            return None;
        };
        let (span, default) = (field.span, field.default);
        let is_same = |&id: &VariableId| {
            let known = &self.machine[id];
            known.is_field && known.name == field.name && known.kind == field.kind
        };
        let variable = self.machine.variable_ids().find(is_same).unwrap_or_else(|| {
            self.machine.variables.push(field);
            VariableId::new(self.machine.variables.len() - 1)
        });
        Some(EventField { variable, span, default })
    }

    fn field_variable(&mut self, draft: &'a VariableDraft) -> Result<Variable, Problem> {
        let (name, span) = (draft.name.value.as_str(), draft.name.span);
        if let Some(taken) = self.scope().span_of(name) {
            let message = format!("the field {} has a name that is taken", code(name));
            return Err(Problem::new(Rule::DuplicateName, span, message)
                .related(taken, "first declared here")
                .help("a condition could not tell the two apart: rename one"));
        }
        self.variable(draft, Sort::Field)
    }
}
