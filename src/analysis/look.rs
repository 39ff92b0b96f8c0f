//! The animations and data that states show, by name, so that two machines can be compared.

use crate::engine::Visit;
use crate::model::{Datum, Machine, TransitionId};

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Look<'m> {
    /// What the leaves play, in rising order.
    animations: Vec<&'m str>,
    /// In rising order of the names.
    pub data: Vec<(&'m str, Datum)>,
}

impl<'m> Look<'m> {
    /// `visits` have to be in the order of the file.
    pub fn of_visits(machine: &'m Machine, visits: &[Visit]) -> Self {
        let own = |state| visits.iter().find(|visit| visit.state == state)?.animation;
        let leaves =
            visits.iter().filter(|visit| machine[visit.state].is_leaf() || visits.len() == 1);
        let playing = leaves.filter_map(|leaf| machine.lineage(leaf.state).find_map(own));
        let mut animations: Vec<&str> = playing.map(|id| machine[id].name.as_str()).collect();
        animations.sort_unstable();
        animations.dedup();
        let fields = visits
            .iter()
            .rev()
            .flat_map(|visit| machine[visit.state].fields.iter().zip(&visit.data));
        let mut data: Vec<_> =
            fields.map(|(field, datum)| (field.name.as_str(), datum.canonical())).collect();
        data.sort_by_key(|&(name, _)| name);
        data.dedup_by_key(|&mut (name, _)| name);
        Self { animations, data }
    }

    /// That of the state which a transition enters.
    pub fn given_by(machine: &'m Machine, id: TransitionId) -> Option<Self> {
        let transition = &machine[id];
        let visit =
            Visit::new(machine, transition.movement.target()?, &transition.with, transition.plays);
        Some(Self::of_visits(machine, &[visit]))
    }

    pub fn data_in_words(&self) -> String {
        self.data
            .iter()
            .map(|(name, datum)| format!("{name} = {datum}"))
            .collect::<Vec<_>>()
            .join(", ")
    }
}
