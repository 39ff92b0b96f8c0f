//! The names that cells can hold.

use std::cell::OnceCell;

use super::index::Index;
use crate::model::resolve::scope;
use crate::model::{EventId, Kind, Machine, StateId};

pub struct Names<'a> {
    pub states: Index<'a, StateId>,
    pub events: Index<'a, EventId>,
    /// By variable.
    pub values: Vec<Index<'a, u32>>,
    /// For the fields of events.
    pub of_scripts: OnceCell<scope::Names>,
}

impl<'a> Names<'a> {
    pub fn of(machine: &'a Machine) -> Self {
        let events = machine.events.iter().enumerate();
        let values = machine.variables.iter().map(|it| Index::new(values_of(&it.kind).zip(0..)));
        Self {
            states: Index::new(machine.state_ids().map(|id| (machine[id].name.as_str(), id))),
            events: Index::new(events.map(|(place, it)| (it.name.as_str(), EventId::new(place)))),
            values: values.collect(),
            of_scripts: OnceCell::new(),
        }
    }
}

pub fn values_of(kind: &Kind) -> impl Iterator<Item = &str> + Clone {
    let values: &[String] = if let Kind::Enum { values } = kind { values } else { &[] };
    values.iter().map(String::as_str)
}
