//! The behavioral test: which states are really one.

mod alike;
pub mod apply;
pub mod pair;
mod partition;
mod responses;
mod rewrite;
#[cfg(test)]
mod tests;
mod variants;
mod verbatim;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::responses::Responses;

use super::system::{Memo, System};
use super::{Budget, Decided, Environment};
use crate::model::{EventId, Machine, StateId, TransitionId, VariableId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Same,
    EnteredDifferently,
    Variants,
}

impl Likeness {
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
    pub verdict: Likeness,
    /// In the order they are declared.
    pub states: Vec<StateId>,
}

/// An event of a transition, or else the tick with the triggers and button edges that it names.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Input {
    Event(EventId),
    Tick { triggers: Vec<VariableId>, edges: Vec<(VariableId, bool)> },
}

impl Input {
    fn all_of(machine: &Machine, id: TransitionId) -> Vec<Self> {
        let (guard, events) = (&machine[id].guard, &machine[id].events);
        if events.is_empty() {
            return vec![Self::Tick {
                triggers: guard.triggers.clone(),
                edges: guard.condition.edges(),
            }];
        }
        events.iter().copied().map(Self::Event).collect()
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Entry {
    is_initial: bool,
    is_external: bool,
    /// From which blocks, on which inputs.
    ways: BTreeSet<(u32, Input)>,
}

pub struct Comparison<'m> {
    pub machine: &'m Machine,
    /// By setting.
    responses: Vec<Responses<'m>>,
    /// By state. States of one block are alike.
    block: Vec<u32>,
    /// By state: the transitions that name it as their target.
    incoming: Vec<Vec<TransitionId>>,
    ways_in: Memo<StateId, Rc<[(StateId, TransitionId)]>>,
    pub groups: Vec<Group>,
}

impl<'m> Comparison<'m> {
    /// States are one only if they are in all of the machine's `settings`, each of which gets the
    /// `budget`. Where no two could be one, as is usual, no run is searched.
    pub fn of(machine: &'m Machine, settings: &'m [Cow<Machine>], budget: u64) -> Decided<Self> {
        let system = |it: &'m Cow<Machine>| {
            System::exact(it, &Environment::of(it), &Budget::for_machine(budget, it))
        };
        let responses = settings
            .iter()
            .map(|it| Ok(Responses::new(machine, Rc::new(system(it)?))))
            .collect::<Decided<Vec<_>>>()?;
        let block = alike::blocks(
            &responses,
            &FxHashSet::default(),
            |state| machine[state].is_implied.then_some(state),
            |_| (),
        )?;
        let mut incoming = vec![Vec::new(); machine.states.len()];
        for id in machine.transition_ids() {
            machine[id].movement.target().inspect(|target| incoming[target.index()].push(id));
        }
        let mut comparison = Self {
            machine,
            responses,

            block,
            incoming,
            ways_in: Memo::default(),
            groups: Vec::new(),
        };
        let mut groups = comparison.alike_groups()?;
        groups.extend(
            variants::find(&comparison)?
                .into_iter()
                .map(|states| Group { verdict: Likeness::Variants, states }),
        );
        groups.sort();
        comparison.groups = groups;
        Ok(comparison)
    }

    fn in_any_setting(&self, holds: impl Fn(&Responses<'m>) -> Decided<bool>) -> Decided<bool> {
        self.responses.iter().map(holds).find(|answer| *answer != Ok(false)).unwrap_or(Ok(false))
    }

    pub fn is_reachable(&self, state: StateId) -> Decided<bool> {
        self.in_any_setting(|responses| responses.reach().enters(state))
    }

    /// The transitions by which some run enters `state`, each with a source.
    fn ways_in(&self, state: StateId) -> Decided<Rc<[(StateId, TransitionId)]>> {
        self.ways_in.get(state, || {
            let mut ways = Vec::new();
            for &id in &self.incoming[state.index()] {
                for source in self.machine.sources(id) {
                    ways.extend(self.takes(id, source)?.then_some((source, id)));
                }
            }
            ways.sort_unstable();
            Ok(ways.into())
        })
    }

    /// Hundreds of `"*"` from hundreds of states are too many to search for one by one.
    fn takes(&self, id: TransitionId, source: StateId) -> Decided<bool> {
        self.in_any_setting(|responses| {
            if self.machine[id].wildcard && responses.is_up_to_the_inputs(source, id)? {
                return responses.reach().enters(source);
            }
            responses.reach().takes(id, Some(source))
        })
    }

    fn alike_groups(&self) -> Decided<Vec<Group>> {
        let mut groups = Vec::new();
        for block in
            grouped(self.machine.state_ids().map(|state| (state, self.block[state.index()])))
        {
            let own = [self.block[block[0].index()]];
            let mut entries = Vec::new();
            for state in block {
                if self.is_reachable(state)? {
                    entries.push((state, self.entry(state, &self.block, &own)?));
                }
            }
            let alike: Vec<StateId> = entries.iter().map(|&(state, _)| state).collect();
            let same = grouped(entries);
            if alike.len() > 1 && same.first() != Some(&alike) {
                groups.push(Group { verdict: Likeness::EnteredDifferently, states: alike });
            }
            groups.extend(same.into_iter().map(|states| Group { verdict: Likeness::Same, states }));
        }
        Ok(groups)
    }

    /// Ways in from the blocks in `own` do not count.
    fn entry(&self, state: StateId, block: &[u32], own: &[u32]) -> Decided<Entry> {
        let (machine, mut ways) = (self.machine, BTreeSet::new());
        for &(source, id) in
            self.ways_in(state)?.iter().filter(|(source, _)| !own.contains(&block[source.index()]))
        {
            ways.extend(
                Input::all_of(machine, id).into_iter().map(|input| (block[source.index()], input)),
            );
        }
        Ok(Entry {
            is_initial: is_initial(machine, state),
            is_external: machine[state].external,
            ways,
        })
    }
}

/// Of the machine, or of the state that holds it.
fn is_initial(machine: &Machine, state: StateId) -> bool {
    machine[state].parent.map_or(Some(machine.initial), |parent| machine[parent].initial)
        == Some(state)
}

/// The sets of two or more states that share a key, each in the order given.
fn grouped<Key: Eq + std::hash::Hash>(
    keyed: impl IntoIterator<Item = (StateId, Key)>,
) -> Vec<Vec<StateId>> {
    let mut groups: FxHashMap<Key, Vec<StateId>> = FxHashMap::default();
    keyed.into_iter().for_each(|(state, key)| groups.entry(key).or_default().push(state));
    let mut groups: Vec<Vec<StateId>> =
        groups.into_values().filter(|group| group.len() > 1).collect();
    groups.sort_unstable();
    groups
}
