//! The animation and data that a state shows, by name, so that two machines can be compared.

use crate::engine::Visit;
use crate::model::{Datum, Machine, StateId, TransitionId};

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Look<'m> {
    animation: Option<&'m str>,
    /// In rising order of the names.
    data: Vec<(&'m str, Datum)>,
}

impl<'m> Look<'m> {
    /// With what it inherits from its ancestors among `visits`. Of two visits to one state, the
    /// later counts.
    pub fn of(machine: &'m Machine, state: StateId, visits: &[Visit]) -> Self {
        let lineage = machine
            .lineage(state)
            .filter_map(|outer| visits.iter().rfind(|visit| visit.state == outer));
        let animation =
            lineage.clone().find_map(|visit| visit.animation).map(|id| machine[id].name.as_str());
        let fields = lineage.flat_map(|visit| machine[visit.state].fields.iter().zip(&visit.data));
        let mut data: Vec<_> =
            fields.map(|(field, datum)| (field.name.as_str(), datum.canonical())).collect();
        data.sort_by_key(|&(name, _)| name);
        data.dedup_by_key(|&mut (name, _)| name);
        Self { animation, data }
    }

    /// That of the state which a transition enters.
    pub fn given_by(machine: &'m Machine, id: TransitionId) -> Option<Self> {
        let (transition, target) = (&machine[id], machine[id].movement.target()?);
        Some(Self::of(
            machine,
            target,
            &[Visit::new(machine, target, &transition.with, transition.plays)],
        ))
    }

    /// A parent's animation shows only through its leaves.
    pub fn without_animation(self) -> Self {
        Self { animation: None, ..self }
    }

    /// "plays walk, pace = 2"
    pub fn in_words(&self) -> String {
        let data = self.data.iter().map(|(name, datum)| format!("{name} = {datum}"));
        let parts: Vec<String> =
            self.animation.map(|it| format!("plays {it}")).into_iter().chain(data).collect();
        parts.join(", ")
    }
}
