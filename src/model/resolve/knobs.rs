//! Knobs and presets.

use super::Resolver;
use super::data::is_written_as_float;
use super::index::Sort;
use crate::model::draft::{MoveDraft, PresetDraft, VariableDraft};
use crate::model::name::code;
use crate::model::odds::is_written_as_odds;
use crate::model::tuning::Preset;
use crate::model::value::{parse_bool, parse_number};
use crate::model::{Kind, Problem, Text, Value, Variable, VariableId, limits};

pub(super) const KNOB_TYPES: [&str; 5] = ["bool", "int", "float", "duration", "percentage"];

impl<'a> Resolver<'a> {
    /// The type that its default gives a knob.
    pub(super) fn implied_type(&self, draft: &VariableDraft) -> Result<&'static str, Problem> {
        let Some(default) = &draft.default else {
            let message = format!("the knob {} has no default", code(&draft.name.value));
            return Err(Problem::mismatch(draft.name.span, message).help(
                "write its value, as in `windup: 500ms` or `sight: {default: 12.0, max: 30}`",
            ));
        };
        let (text, constant) = (default.value.trim(), self.scope().constant(&default.value));
        let is_float = |text: &Text| match self.scope().constant(&text.value) {
            Some(constant) => constant.is_float,
            None => is_written_as_float(&text.value),
        };
        Ok(match parse_number(text) {
            _ if parse_bool(text).is_some() => "bool",
            _ if constant.is_some_and(|it| it.duration.is_some()) => "duration",
            None if is_written_as_odds(text) => "percentage",
            None if constant.is_none() && self.scope().duration(text).is_ok() => "duration",
            None if constant.is_none() => {
                let message = format!("{} is not the value of a knob", code(text));
                return Err(Problem::mismatch(default.span, message)
                    .help("its default is as one of `true`, `3`, `1.5`, `500ms` or `25%`"));
            }
            _ if [&draft.default, &draft.min, &draft.max].into_iter().flatten().any(is_float) => {
                "float"
            }
            _ => "int",
        })
    }

    /// No weight is negative, so a knob that is one stops at zero.
    pub(super) fn bound_weight(&self, knob: &mut Variable) {
        let is_named = |movement: &MoveDraft| match movement {
            MoveDraft::OneOf(targets) => targets.iter().any(|(_, it)| it.value == knob.name),
            _ => false,
        };
        if self.draft.transitions.iter().any(|it| is_named(&it.movement))
            && let Kind::Int { min, max } = &mut knob.kind
        {
            (*min, *max) = (0.max(*min), 0.max(*max));
        }
    }

    pub(super) fn presets(&mut self) {
        let drafts = &self.draft.presets;
        if let Some(draft) = drafts.get(limits::PRESETS) {
            let message = format!("a machine may have {} presets", limits::PRESETS);
            return self.problems.push(Problem::limit(draft.name.span, message));
        }
        self.check_distinct("preset", drafts.iter().map(|it| &it.name));
        for draft in drafts {
            let preset = self.preset(draft);
            self.machine.presets.push(preset);
        }
    }

    fn preset(&mut self, draft: &'a PresetDraft) -> Preset {
        self.scope().index_declaration(Sort::Preset, &draft.name);
        self.check_distinct("knob", draft.values.iter().map(|(name, _)| name));
        let mut values: Vec<_> =
            self.machine.knobs().map(|id| (id, self.machine[id].default)).collect();
        for (name, text) in &draft.values {
            if self.is_hopeless() || self.names.broken.contains(name.value.as_str()) {
                continue;
            }
            let given = self.knob_value(name, text);
            if let Some((id, value)) = self.note(given) {
                values.iter_mut().filter(|(knob, _)| *knob == id).for_each(|it| it.1 = value);
            }
        }
        Preset { name: draft.name.value.to_string(), span: draft.name.span, values }
    }

    fn knob_value(&self, name: &Text, text: &Text) -> Result<(VariableId, Value), Problem> {
        let scope = self.scope();
        let id = scope.knob(&name.value, name.span)?;
        scope.index_use(Sort::Knob, name);
        scope.index_amount(text);
        Ok((id, scope.value_in_range(&self.machine[id], &text.value, text.span)?))
    }

    /// The first tuning of the file for which `is_wrong`, in words that can end a sentence.
    pub(super) fn wrong_tuning(&self, is_wrong: impl Fn(&[Value]) -> bool) -> Option<String> {
        let machine = &self.machine;
        machine.named_tunings().find(|it| is_wrong(&machine.values_with(it))).map(|tuning| {
            let name = tuning.preset.map(|place| code(&machine.presets[place].name));
            name.map(|name| format!(" with the preset {name}")).unwrap_or_default()
        })
    }
}
