//! What rolls decide, and what a range in `after` and a miss that stands come to: gates.

use super::Program;
use super::layout::{Layout, SlotId};
use super::memory::sources_by_slot;
use crate::model::ids::ids;
use crate::model::odds::scaled;
use crate::model::{Machine, Nanos, Spread, StateId, TimerId, Transition, TransitionId, Value};

ids!(GateId);

/// What a roll is made for. A transition here is the lead of its shares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Roll {
    Chance(TransitionId),
    Target(TransitionId),
    Wait(GateId),
    Timer(TimerId),
}

/// For some rolls, in rising order: the numbers that each comes up with in a step, of which the last
/// repeats. Any other comes up with zero.
pub type Load = Vec<(Roll, Vec<u32>)>;

/// The time in a source from which an edge is open. It is set when that source is entered, before
/// its `enter`, and is suspended with it.
pub struct Gate {
    pub edge: TransitionId,
    pub slot: SlotId,
    pub states: Vec<StateId>,
    /// What it is drawn from. Without that, it is zero.
    pub wait: Option<Spread>,
    /// A miss makes it `SHUT`.
    pub shuts: bool,
}

pub const SHUT: Nanos = Nanos::MAX;

/// What keeps a `chance` from being rolled again on the very next tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    /// It needs an event or a button's edge.
    ChangesNothing,
    /// That of the source.
    ResetsClock,
    ShutsGate,
}

impl Miss {
    /// None if it has no `chance`.
    pub fn of(transition: &Transition) -> Option<Self> {
        transition.chance?;
        Some(if transition.held_for.is_some() {
            Self::ResetsClock
        } else if transition.answers(None) && !transition.guard.condition.needs_an_edge(true) {
            Self::ShutsGate
        } else {
            Self::ChangesNothing
        })
    }
}

/// In the order of their edges.
pub(super) fn gates(machine: &Machine, layout: &Layout) -> Vec<Gate> {
    let mut gates = Vec::new();
    for edge in machine.transition_ids().filter(|&id| machine[id].leads()) {
        let wait = Some(machine[edge].after).filter(|it| it.is_range());
        let shuts = Miss::of(&machine[edge]) == Some(Miss::ShutsGate);
        if wait.is_some() || shuts {
            let each = sources_by_slot(machine, edge, layout).into_iter();
            gates.extend(each.map(|(slot, states)| Gate { edge, slot, states, wait, shuts }));
        }
    }
    gates
}

impl Program<'_> {
    pub fn gate_ids(&self) -> impl Iterator<Item = GateId> + use<> {
        (0..self.gates.len()).map(GateId::new)
    }

    pub fn gates_of(&self, edge: TransitionId) -> impl Iterator<Item = GateId> + use<> {
        let edge = self.machine.lead_of(edge);
        let start = self.gates.partition_point(|gate| gate.edge < edge);
        (start..self.gates.partition_point(|gate| gate.edge <= edge)).map(GateId::new)
    }

    /// The one that `Test::Gate` reads.
    pub fn gate_in(&self, edge: TransitionId, source: StateId) -> Option<GateId> {
        self.gates_of(edge).find(|&id| self[id].states.contains(&source))
    }

    /// Those that entering `state` sets, in order.
    pub fn gates_from(&self, state: StateId) -> Vec<GateId> {
        if self.gates.is_empty() {
            return Vec::new();
        }
        let leads = self.machine.outgoing(state).into_iter().filter(|&id| self.machine[id].leads());
        leads.filter_map(|edge| self.gate_in(edge, state)).collect()
    }

    /// What a roll draws from, if that is a range.
    pub fn range_of(&self, roll: Roll) -> Option<Spread> {
        match roll {
            Roll::Wait(gate) => self[gate].wait,
            Roll::Timer(timer) => Some(self.machine[timer].lasts),
            Roll::Chance(_) | Roll::Target(_) => None,
        }
    }

    /// What `number` comes to, which never falls as that grows: 0 for a hit and 1 for a miss, the
    /// place of a target, or a duration. `values` are by variable.
    pub fn outcome(&self, roll: Roll, number: u32, values: &[Value]) -> u64 {
        let machine = self.machine;
        match roll {
            Roll::Chance(edge) => {
                machine[edge].chance.is_some_and(|it| u64::from(number) >= it.among(values)).into()
            }
            Roll::Target(lead) => {
                let shares = machine.shares_of(lead).filter_map(|id| machine[id].share);
                let sums = shares.scan(0, |sum, share| {
                    *sum += share.weight.among(values);
                    Some(*sum)
                });
                let sums: Vec<u64> = sums.collect();
                let Some((&total, earlier)) = sums.split_last() else { return 0 };
                earlier.partition_point(|&sum| sum <= scaled(number, total)) as u64
            }
            Roll::Wait(_) | Roll::Timer(_) => {
                let Spread { least, most } = self.range_of(roll).unwrap_or_default();
                let (least, most) = (least.among(values), most.unwrap_or_default().among(values));
                least + scaled(number, most.saturating_sub(least))
            }
        }
    }
}
