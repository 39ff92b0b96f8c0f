//! The behavioral test: which states are really one.

pub mod apply;
pub mod pair;
#[cfg(test)]
mod tests;
mod variants;

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::OutOfBudget;
use super::alike::blocks;
use super::choices::Choices;
use super::runs::Runs;
use crate::model::{EventId, Machine, StateId, TransitionId, VariableId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Same,
    EnteredDifferently,
    Variants,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::EnteredDifferently => "entered-differently",
            Self::Variants => "variants",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Group {
    pub verdict: Verdict,
    /// In the order they are declared.
    pub states: Vec<StateId>,
}

/// A transition's event, or else the tick with the triggers and button edges that it names.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Input {
    Event(EventId),
    Tick { triggers: Vec<VariableId>, edges: Vec<(VariableId, bool)> },
}

impl Input {
    pub fn of(machine: &Machine, id: TransitionId) -> Self {
        let guard = &machine[id].guard;
        match machine[id].event {
            Some(event) => Self::Event(event),
            None => Self::Tick { triggers: guard.triggers.clone(), edges: guard.condition.edges() },
        }
    }
}

/// How a state is entered: whether it is initial, whether it is external, and from which blocks
/// on which inputs.
type Entry = (bool, bool, BTreeSet<(u32, Input)>);

pub struct Comparison<'a> {
    /// With every trigger taken account of.
    pub choices: Choices<'a>,
    /// By state.
    pub is_reachable: Vec<bool>,
    /// By state. States of one block are alike.
    block: Vec<u32>,
    /// By state: the transitions by which some run enters it, each with a source.
    ways_in: Vec<Vec<(StateId, TransitionId)>>,
    pub groups: Vec<Group>,
}

impl<'a> Comparison<'a> {
    /// Enough to list the groups. Where no two states could be one, as is usual, no run is
    /// searched and every state counts as reachable.
    pub fn of(choices: &'a Choices<'a>) -> Result<Self, OutOfBudget> {
        Self::new(choices, false)
    }

    /// Enough to ask about any two states.
    pub fn in_detail(choices: &'a Choices<'a>) -> Result<Self, OutOfBudget> {
        Self::new(choices, true)
    }

    fn new(choices: &'a Choices<'a>, in_detail: bool) -> Result<Self, OutOfBudget> {
        let machine = choices.machine;
        let in_full = choices.in_full(FxHashSet::default());
        let block =
            blocks(&[&in_full], false, |machine, state| machine[state].is_implied.then_some(state));
        let are_all_apart =
            block.iter().max().is_some_and(|&last| last as usize + 1 == block.len());
        let mut comparison = Self {
            choices: in_full,
            is_reachable: vec![true; block.len()],
            ways_in: vec![Vec::new(); block.len()],
            block,
            groups: Vec::new(),
        };
        if in_detail
            || !are_all_apart
            || machine.transition_ids().any(|id| variants::is_plain(machine, id))
        {
            comparison.search(choices);
            comparison.groups = comparison.alike_groups();
            let variants = variants::find(&comparison).into_iter();
            comparison
                .groups
                .extend(variants.map(|states| Group { verdict: Verdict::Variants, states }));
            comparison.groups.sort();
        }
        if choices.space.is_spent() { Err(OutOfBudget) } else { Ok(comparison) }
    }

    fn search(&mut self, choices: &Choices) {
        let machine = choices.machine;
        let (runs, _) = Runs::search(choices);
        for site in runs.sites() {
            for id in runs.taken_at(site) {
                if let Some(target) = machine[id].movement.target() {
                    self.ways_in[target.index()].push((site.situation.state, id));
                }
            }
        }
        self.is_reachable = machine.state_ids().map(|state| runs.reaches(state)).collect();
    }

    fn alike_groups(&self) -> Vec<Group> {
        let reachable = self.choices.machine.state_ids().filter(|it| self.is_reachable[it.index()]);
        let mut groups = Vec::new();
        for alike in grouped(reachable, |state| self.block[state.index()]) {
            let own = [self.block[alike[0].index()]];
            let same = grouped(alike.iter().copied(), |state| self.entry(state, &self.block, &own));
            if same.first() != Some(&alike) {
                groups.push(Group { verdict: Verdict::EnteredDifferently, states: alike });
            }
            groups.extend(same.into_iter().map(|states| Group { verdict: Verdict::Same, states }));
        }
        groups
    }

    /// Ways in from the blocks in `own` do not count.
    fn entry(&self, state: StateId, block: &[u32], own: &[u32]) -> Entry {
        let machine = self.choices.machine;
        let ways = self.ways_in[state.index()]
            .iter()
            .filter(|(source, _)| !own.contains(&block[source.index()]));
        let ways = ways.map(|&(source, id)| (block[source.index()], Input::of(machine, id)));
        (state == machine.initial, machine[state].external, ways.collect())
    }
}

/// The sets of two or more states that share a key, each in the order given.
fn grouped<Key: Eq + std::hash::Hash>(
    states: impl Iterator<Item = StateId>,
    key: impl Fn(StateId) -> Key,
) -> Vec<Vec<StateId>> {
    let mut groups: FxHashMap<Key, Vec<StateId>> = FxHashMap::default();
    states.for_each(|state| groups.entry(key(state)).or_default().push(state));
    let mut groups: Vec<Vec<StateId>> =
        groups.into_values().filter(|group| group.len() > 1).collect();
    groups.sort_unstable();
    groups
}
