//! States and their data.

use std::iter::successors;

use super::index::Sort;
use super::{Resolver, data};
use crate::model::draft::StateDraft;
use crate::model::name::{code, suggestion};
use crate::model::{DataType, Datum, Field, Problem, Rule, State, StateId, Text, limits};

impl<'a> Resolver<'a> {
    /// The names and the tree come first, as declarations refer to states.
    pub(super) fn state_names(&mut self) {
        let drafts = &self.draft.states;
        let known_problems = self.problems.len();
        self.check_distinct("state", drafts.iter().map(|draft| &draft.name));
        if drafts.iter().any(|draft| draft.parent.is_some()) {
            let repeats = self.problems[known_problems..].iter_mut();
            for problem in repeats.filter(|problem| problem.rule == Rule::DuplicateName) {
                let help = "names are unique in the whole machine, whatever holds them: rename one";
                problem.help = Some(help.to_owned());
            }
        }
        self.names.states.reserve(drafts.len());
        for draft in drafts {
            self.scope().index_declaration(Sort::State, &draft.name);
            let id = StateId::new(self.machine.states.len());
            self.names.states.entry(draft.name.value.clone()).or_insert(id);
            self.machine.states.push(State {
                name: draft.name.value.to_string(),
                span: draft.name.span,
                parent: draft.parent.map(StateId::new),
                parallel: draft.parallel,
                history: draft.history,
                instant: draft.instant,
                doc: draft.doc.clone(),
                is_final: draft.is_final,
                external: draft.external,
                is_implied: draft.is_implied,
                has_behaviour: draft.has_behaviour,
                groups: draft.groups.clone(),
                ..State::default()
            });
            if let Some(parent) = draft.parent {
                self.machine.states[parent].children.push(id);
            }
            for outer in successors(draft.parent, |&outer| drafts[outer].parent) {
                self.machine.states[outer].descendants += 1;
            }
        }
    }

    pub(super) fn states(&mut self) {
        for (place, draft) in self.draft.states.iter().enumerate() {
            if self.is_hopeless() {
                return;
            }
            self.machine.states[place] = State {
                allow: self.rules(&draft.allow),
                plays: draft.plays.as_ref().and_then(|name| self.animation(name)),
                enter: self.actions(&[], &draft.enter),
                update: self.actions(&[], &draft.update),
                exit: self.actions(&[], &draft.exit),
                fields: self.fields(draft),
                ..std::mem::take(&mut self.machine.states[place])
            };
        }
    }

    fn fields(&mut self, draft: &'a StateDraft) -> Vec<Field> {
        if draft.data.len() + draft.needs.len() > limits::FIELDS {
            let message = format!("a state may hold {} values", limits::FIELDS);
            self.problems.push(Problem::limit(draft.name.span, message));
            return Vec::new();
        }
        self.check_distinct("field", draft.data.iter().chain(&draft.needs).map(|(name, _)| name));
        let mut fields = Vec::new();
        for (name, text) in &draft.data {
            let data_type = data::type_of(self.scope(), text);
            let mut field =
                Field { name: name.value.to_string(), data_type, default: None, knob: None };
            let default = data::tunable_datum(self.scope(), &field, text);
            let (datum, knob) = self.note(default).unwrap_or((Datum::zero(data_type), None));
            (field.default, field.knob) = (Some(datum), knob);
            fields.push(field);
        }
        for (name, text) in &draft.needs {
            let data_type = self.note(data_type(text)).unwrap_or(DataType::Text);
            fields.push(Field {
                name: name.value.to_string(),
                data_type,
                default: None,
                knob: None,
            });
        }
        fields
    }
}

fn data_type(text: &Text) -> Result<DataType, Problem> {
    const TYPES: [DataType; 4] = [DataType::Bool, DataType::Int, DataType::Float, DataType::Text];
    let typed = text.value.to_lowercase();
    let found = TYPES.into_iter().find(|it| it.name() == typed);
    found.or((typed == "text").then_some(DataType::Text)).ok_or_else(|| {
        Problem::mismatch(text.span, format!("{} is not a type of data", code(&text.value)))
            .help(suggestion(&typed, "types", TYPES.iter().map(|it| it.name())))
    })
}
