//! Which states respond alike to every input: bisimulation, with conditions compared by meaning.
//!
//! Several machines can be compared at once. Their events, hooks and variables match by name.

mod partition;
mod timed;

use std::hash::Hash;

use rustc_hash::FxHashMap;

use self::partition::Edge;
pub use self::timed::Moment;
use self::timed::TimedSets;
use super::choices::{Choices, Stack};
use super::logic::Set;
use crate::model::machine::Passed;
use crate::model::{Action, AnimationId, Datum, Machine, Move, StateId, TransitionId};

/// What a transition does, but for where it leads.
#[derive(PartialEq, Eq, Hash)]
pub struct Response<'m> {
    event: Option<&'m str>,
    kind: std::mem::Discriminant<Move>,
    actions: Vec<String>,
    triggers: Vec<&'m str>,
}

impl<'m> Response<'m> {
    pub fn of(machine: &'m Machine, id: TransitionId) -> Self {
        let transition = &machine[id];
        let mut triggers: Vec<&str> =
            transition.guard.triggers.iter().map(|&it| machine[it].name.as_str()).collect();
        triggers.sort_unstable();
        Self {
            event: transition.event.map(|event| machine[event].name.as_str()),
            kind: std::mem::discriminant(&transition.movement),
            actions: spelt(machine, &transition.actions),
            triggers,
        }
    }
}

/// The animation and the data of one visit to a state.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Visit<'m> {
    pub animation: Option<&'m str>,
    /// By name. None for what the state needs and has not been given.
    pub data: Vec<(&'m str, Option<Datum>)>,
}

impl<'m> Visit<'m> {
    pub fn to(
        machine: &'m Machine,
        state: StateId,
        with: &Passed,
        plays: Option<AnimationId>,
    ) -> Self {
        let value = |place: usize| with.iter().find(|it| it.0 == place).map(|it| &it.1);
        let fields = machine[state].fields.iter().enumerate();
        let data = fields.map(|(place, it)| {
            (it.name.as_str(), value(place).or(it.default.as_ref()).map(Datum::canonical))
        });
        let mut data: Vec<_> = data.collect();
        data.sort_by_key(|&(name, _)| name);
        Self { animation: plays.or(machine[state].plays).map(|id| machine[id].name.as_str()), data }
    }

    pub fn by(machine: &'m Machine, id: TransitionId) -> Option<Self> {
        let transition = &machine[id];
        Some(Self::to(machine, transition.movement.target()?, &transition.with, transition.plays))
    }
}

/// A state's `enter`, `update` and `exit`.
pub fn hooks(machine: &Machine, state: StateId) -> [Vec<String>; 3] {
    let state = &machine[state];
    [&state.enter, &state.update, &state.exit].map(|actions| spelt(machine, actions))
}

fn spelt(machine: &Machine, actions: &[Action]) -> Vec<String> {
    actions.iter().map(|action| action.spell(machine)).collect()
}

/// Numbers values in the order they are first seen.
pub struct Numbering<T>(FxHashMap<T, u32>);

impl<T: Eq + Hash> Numbering<T> {
    pub fn new() -> Self {
        Self(FxHashMap::default())
    }

    pub fn of(&mut self, value: T) -> u32 {
        let fresh = self.0.len() as u32;
        *self.0.entry(value).or_insert(fresh)
    }
}

/// The stacks and times at which what `states` choose can change, in order.
pub fn moments(choices: &Choices, states: &[StateId]) -> Vec<Moment> {
    let machine = choices.machine;
    let mut times: Vec<_> =
        states.iter().flat_map(|&state| choices.phase_starts(state)).copied().chain([0]).collect();
    times.sort_unstable();
    times.dedup();
    let mut movements =
        states.iter().flat_map(|&it| &machine[it].outgoing).map(|&id| machine[id].movement);
    let uses_stack = movements.any(|it| matches!(it, Move::Push(_) | Move::Pop));
    // Without a stack, time starts anew at each of its three kinds all the same.
    let stacks: &[Stack] =
        if uses_stack || times.len() > 1 { &Stack::ALL } else { &[Stack::Empty] };
    stacks.iter().flat_map(|&stack| times.iter().map(move |&time| (stack, time))).collect()
}

/// The block of each state, machine after machine. States in one block are alike. The choices
/// have to be `in_full`.
///
/// States for which `apart` differs are kept apart. With `visits_count`, so are transitions whose
/// targets get another animation or other data. The result means nothing if the budget is spent.
pub fn blocks<'m, Key: Eq + Hash>(
    machines: &[&Choices<'m>],
    visits_count: bool,
    apart: impl Fn(&'m Machine, StateId) -> Key,
) -> Vec<u32> {
    let Some(space) = machines.first().map(|choices| choices.space) else { return Vec::new() };
    let mut sets = TimedSets::new(space);
    let (mut labels, mut kinds) = (Numbering::new(), Numbering::new());
    let mut initial = Vec::new();
    let mut edges = Vec::new();
    for choices in machines {
        let (machine, offset) = (choices.machine, initial.len() as u32);
        let label = |id| {
            labels.of((Response::of(machine, id), visits_count.then(|| Visit::by(machine, id))))
        };
        let labels: Vec<u32> = machine.transition_ids().map(label).collect();
        for state in machine.state_ids() {
            let from = offset + state.index() as u32;
            let own = &machine[state];
            initial.push(kinds.of((hooks(machine, state), apart(machine, state))));
            if space.is_spent() {
                continue;
            }
            let moments = moments(choices, &[state]);
            let taken = taken_by_moment(choices, state, &moments);
            for (&id, taken) in own.outgoing.iter().zip(taken.chunks(moments.len())) {
                let Some(guard) = sets.number(moments.iter().copied().zip(taken.iter().copied()))
                else {
                    continue;
                };
                // A pop or an internal transition names no state. As a loop, it counts by its label.
                let to = machine[id]
                    .movement
                    .target()
                    .map_or(from, |target| offset + target.index() as u32);
                edges.push(Edge { from, label: labels[id.index()], guard, to });
            }
        }
    }
    partition::refine(initial, edges, &mut sets)
}

/// Where each transition of `state` is taken: a row a transition, a column a moment.
fn taken_by_moment(choices: &Choices, state: StateId, moments: &[Moment]) -> Vec<Set> {
    let outgoing = &choices.machine[state].outgoing;
    choices.space.charge((outgoing.len() * moments.len()) as u64);
    if choices.space.is_spent() {
        return Vec::new();
    }
    let mut taken = vec![Set::NONE; outgoing.len() * moments.len()];
    for (column, &moment) in moments.iter().enumerate() {
        for branch in &choices.table_at(state, moment).branches {
            if let Some(row) = branch.transition.and_then(|id| outgoing.binary_search(&id).ok()) {
                taken[row * moments.len() + column] = branch.taken;
            }
        }
    }
    taken
}
