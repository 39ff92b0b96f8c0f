//! The text that a recorder writes around the values that it is given.

use super::context::Context;
use super::statement::Type;
use crate::model::name::{as_label, as_word, shown};
use crate::model::{EventId, Field, StateId, VariableId};

/// A value in a line of a script.
pub struct Written<T> {
    /// What comes before it: `, damage = `.
    pub before: String,
    pub what: T,
    pub of_type: Type,
}

impl<'m> Context<'m> {
    pub fn recording_heading(&self) -> String {
        format!("# A recording of {}", shown(&self.machine.name))
    }

    pub fn written_setting(&self, id: VariableId) -> Written<VariableId> {
        let before = format!("set {} = ", as_word(&self.machine[id].name));
        Written { before, what: id, of_type: self.type_of(id) }
    }

    /// What follows `send EVENT`, for each event that has fields.
    pub fn written_events(&self) -> Vec<(EventId, Vec<Written<VariableId>>)> {
        let machine = self.machine;
        let written = |(place, id): (usize, VariableId)| {
            let before = assignment(place, &as_word(&machine[id].name));
            Written { before, what: id, of_type: self.type_of(id) }
        };
        let fields =
            |id: EventId| machine[id].fields.iter().map(|field| field.variable).enumerate();
        let events = machine.event_ids().filter(|&id| !machine[id].fields.is_empty());
        events.map(|id| (id, fields(id).map(written).collect())).collect()
    }

    /// What follows `travel STATE`, for each state that has data.
    pub fn written_targets(&self) -> Vec<(StateId, Vec<Written<&'m Field>>)> {
        let machine = self.machine;
        let written = |(place, field): (usize, &'m Field)| {
            let before = assignment(place, &as_label(&field.name));
            Written { before, what: field, of_type: Type::Plain(field.data_type) }
        };
        let fields = |id: StateId| machine[id].fields.iter().enumerate().map(written).collect();
        self.names.structs.keys().map(|&id| (id, fields(id))).collect()
    }
}

fn assignment(place: usize, name: &str) -> String {
    format!("{} {name} = ", if place == 0 { "" } else { "," })
}
