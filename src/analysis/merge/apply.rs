//! Picks the groups of states that can be merged, and merges them until none is left.

use rustc_hash::{FxHashMap, FxHashSet};

use super::alike::blocks;
use super::responses::Dropped;
use super::rewrite::rewrite;
use super::{Comparison, Group, Likeness, grouped, is_initial};
use crate::analysis::look::Look;
use crate::analysis::{Decided, Undecided, settings};
use crate::engine::Visit;
use crate::model::name::shown;
use crate::model::resolve::resolve;
use crate::model::{DataType, Draft, Machine, Origin, StateId};

#[derive(Default)]
pub struct Merged {
    pub draft: Draft,
    /// The names of each merged group. The first is the one that stays.
    pub merged: Vec<Vec<String>>,
    /// Groups that pass the test and cannot be merged, each with the reason.
    pub left: Vec<(Vec<String>, String)>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Failure {
    Undecided(Undecided),
    /// The result does not load, or does not behave as the original does.
    Unproved,
}

impl From<Undecided> for Failure {
    fn from(why: Undecided) -> Self {
        Self::Undecided(why)
    }
}

/// `all` takes in the groups that are entered differently. The result is a native definition.
pub fn apply(draft: &Draft, all: bool, budget: u64) -> Result<Merged, Failure> {
    let mut result =
        Merged { draft: Draft { origin: Origin::Native, ..draft.clone() }, ..Merged::default() };
    // Merging can leave other states entered the same way, so go on until nothing changes.
    loop {
        let machine = resolve(&result.draft).map_err(|_| Failure::Unproved)?;

        let Plan { merges, left } =
            Plan::of(&Comparison::of(&machine, &settings::at_each_rate(&machine), budget)?, all)?;
        let names = |states: &[StateId]| {
            states.iter().map(|&it| machine[it].name.clone()).collect::<Vec<_>>()
        };
        if merges.is_empty() {
            result.left =
                left.into_iter().map(|(states, reason)| (names(&states), reason)).collect();
            return Ok(result);
        }
        result.merged.extend(merges.iter().map(|states| names(states)));
        result.draft = rewrite(&result.draft, &machine, &merges);
    }
}

#[derive(Default)]
struct Plan {
    /// The first of each stays.
    merges: Vec<Vec<StateId>>,
    left: Vec<(Vec<StateId>, String)>,
}

impl Plan {
    fn of(comparison: &Comparison, all: bool) -> Decided<Self> {
        let machine = comparison.machine;
        let of_kind =
            |verdict| comparison.groups.iter().filter(move |it: &&Group| it.verdict == verdict);
        let groups: Vec<&Group> = of_kind(Likeness::EnteredDifferently)
            .filter(|_| all)
            .chain(of_kind(Likeness::Same))
            .collect();
        let mut plan = Self::default();
        if groups.is_empty() {
            return Ok(plan);
        }
        let pins = pins(machine);
        // The test passes over animations and data, but a merged state has only one set of
        // transitions to carry them on.
        let strict = blocks(
            &comparison.responses,
            &Dropped::default(),
            |state| pins.contains_key(&state).then_some(state),
            |id| Look::given_by(machine, id),
        )?;
        let mut settled = FxHashSet::default();
        for Group { states, .. } in groups {
            if settled.contains(&states[0]) {
                continue;
            }
            if let Some((state, pin)) = states.iter().find_map(|it| pins.get_key_value(it)) {
                plan.left.push((states.clone(), format!("{} {pin}", shown(&machine[*state].name))));
                continue;
            }
            settled.extend(states.iter().copied());
            // A transition can replace the animation of the initial state, but not take it away.
            let has_initial_clip =
                states.iter().any(|&it| is_initial(machine, it) && machine[it].plays.is_some());
            let is_silent = |state: StateId| has_initial_clip && machine[state].plays.is_none();
            // History enters a state as it is written, with no transition to dress it.
            let has_history =
                machine[states[0]].parent.is_some_and(|parent| machine[parent].history);
            let own_look = |state| {
                has_history.then(|| {
                    Look::of(machine, state, &[Visit::new(machine, state, &Vec::new(), None)])
                })
            };
            let parts = grouped(states.iter().map(|&it| {
                (it, (strict[it.index()], shape(machine, it), is_silent(it), own_look(it)))
            }));
            if parts.is_empty() {
                let reason = if states
                    .iter()
                    .any(|&it| shape(machine, it) != shape(machine, states[0]))
                {
                    "they do not hold the same kinds of data"
                } else if states.iter().any(|&it| strict[it.index()] != strict[states[0].index()]) {
                    "what follows them differs in animation or data, or in a state that has to stay"
                } else if has_history {
                    "`history` has to tell their animations or data apart"
                } else {
                    "one of them plays no animation, and the initial state does"
                };
                plan.left.push((states.clone(), reason.to_owned()));
            }
            for mut part in parts {
                part.sort_by_key(|&it| (!is_initial(machine, it), machine[it].plays.is_some()));
                plan.merges.push(part);
            }
        }
        Ok(plan)
    }
}

/// The states whose names mean something outside the transitions, each with what that is.
fn pins(machine: &Machine) -> FxHashMap<StateId, &'static str> {
    let named = machine.never.iter().flat_map(|clause| clause.condition.states());
    let mut pins: FxHashMap<_, _> = named.map(|state| (state, "is named by `in()`")).collect();
    pins.extend(machine.home.iter().map(|&state| (state, "is named by `home`")));
    let weighed = machine.transitions.iter().filter(|it| it.share.is_some());
    pins.extend(
        weighed.filter_map(|it| Some((it.movement.target()?, "is a target with a weight"))),
    );
    let external = machine.state_ids().filter(|&it| machine[it].external);
    pins.extend(external.map(|state| (state, "is external, so game code names it")));
    pins
}

/// The names and types of a state's data. An int can become a float.
fn shape(machine: &Machine, state: StateId) -> Vec<(&str, &'static str)> {
    let kind = |data_type| if data_type == DataType::Int { DataType::Float } else { data_type };
    let mut shape: Vec<_> = machine[state]
        .fields
        .iter()
        .map(|it| (it.name.as_str(), kind(it.data_type).name()))
        .collect();
    shape.sort_unstable();
    shape
}
