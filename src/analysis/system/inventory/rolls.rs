//! A roll as an input: the rank of its register stands for the outcome.
//!
//! For a `chance` that is how many misses come before the hit, as one step may roll it from several
//! sources. For a target it is the place among those that can be picked, and for a range its ticks.

use std::ops::RangeInclusive;

use super::Inventory;
use crate::analysis::system::Quantity;
use crate::engine::Dice;
use crate::model::odds::{CERTAIN, roundest};
use crate::model::{StateId, TransitionId};
use crate::program::Roll;

impl Inventory<'_> {
    /// The most times that one step can roll an edge's `chance`.
    pub fn tries(&self, edge: TransitionId) -> i64 {
        let (machine, layout) = (self.machine, &self.program.layout);
        let mut slots: Vec<_> = machine.sources(edge).map(|it| layout.slot_of(it)).collect();
        slots.sort_unstable();
        slots.dedup();
        if self.instant_edges.binary_search(&edge).is_err() {
            return slots.len() as i64;
        }
        let is_in_line =
            |one: StateId, other| machine.is_within(one, other) || machine.is_within(other, one);
        let may_come_back = |&&other: &&TransitionId| {
            let target = machine[other].movement.target();
            target.is_some_and(|it| {
                layout.lanes.len() > 1
                    || machine
                        .sources(edge)
                        .any(|own| machine.lineage(own).any(|outer| is_in_line(it, outer)))
            })
        };
        (slots.len() * (2 + self.instant_edges.iter().filter(may_come_back).count())) as i64
    }

    /// The counter that a range is drawn for.
    pub fn drawn_into(roll: Roll) -> Option<Quantity> {
        match roll {
            Roll::Wait(gate) => Some(Quantity::Wait(gate)),
            Roll::Timer(timer) => Some(Quantity::TimeLeft(timer)),
            Roll::Chance(_) | Roll::Target(_) => None,
        }
    }

    /// From the least to the greatest that a number comes to.
    pub fn outcomes(&self, roll: Roll) -> RangeInclusive<i64> {
        self.outcome(roll, 0)..=self.outcome(roll, u32::MAX)
    }

    /// The places of the shares that some number picks.
    pub fn picks(&self, lead: TransitionId) -> Vec<i64> {
        let places = self.outcomes(Roll::Target(lead));
        places.filter(|&place| !self.numbers_with(Roll::Target(lead), place).is_empty()).collect()
    }

    /// As `Program::outcome`, but in ticks for a range. Nothing here reads a knob.
    pub fn outcome(&self, roll: Roll, number: u32) -> i64 {
        let outcome = self.program.outcome(roll, number, &[]);
        if Self::drawn_into(roll).is_some() { self.ticks(outcome) } else { outcome as i64 }
    }

    pub fn numbers_with(&self, roll: Roll, outcome: i64) -> RangeInclusive<u64> {
        let first_with = |outcome: i64| {
            let (mut low, mut high) = (0, CERTAIN);
            while low < high {
                let middle = low.midpoint(high);
                if self.outcome(roll, middle as u32) >= outcome {
                    high = middle
                } else {
                    low = middle + 1
                }
            }
            low
        };
        match (first_with(outcome), first_with(outcome + 1)) {
            (first, next) if first < next => first..=next - 1,
            _ => RangeInclusive::new(1, 0),
        }
    }

    /// What to load the dice with, for a roll's register to have `rank`.
    pub fn load_for(&self, roll: Roll, rank: i64) -> Vec<u32> {
        let outcomes = self.outcomes(roll);
        let number = |outcome: i64| {
            let numbers =
                self.numbers_with(roll, outcome.clamp(*outcomes.start(), *outcomes.end()));
            roundest(numbers).0 as u32
        };
        match roll {
            Roll::Chance(edge) if rank == self.tries(edge) => vec![number(1)],
            Roll::Chance(_) => (0..=rank).map(|earlier| number((earlier < rank).into())).collect(),
            Roll::Target(lead) => vec![number(self.picks(lead)[rank as usize])],
            Roll::Wait(_) | Roll::Timer(_) => vec![number(rank)],
        }
    }

    pub fn rank_of_roll(&self, roll: Roll, dice: &Dice) -> i64 {
        let numbers = Some(dice.load_of(roll)).filter(|it| !it.is_empty()).unwrap_or(&[0]);
        let first = self.outcome(roll, numbers[0]);
        match roll {
            Roll::Chance(_) => {
                let hit = numbers.iter().position(|&it| self.outcome(roll, it) == 0);
                hit.map_or(i64::MAX, |misses| misses as i64)
            }
            Roll::Target(lead) => {
                let has_weight =
                    |id: TransitionId| self.machine[id].share.is_some_and(|it| it.weight.value > 0);
                self.machine
                    .shares_of(lead)
                    .take(first as usize)
                    .filter(|&id| has_weight(id))
                    .count() as i64
            }
            Roll::Wait(_) | Roll::Timer(_) => first,
        }
    }
}
