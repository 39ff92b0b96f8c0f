//! A running machine as a value for each register, and back.

use std::ops::{Index, IndexMut};

use super::inventory::Inventory;
use super::quantity::{Cut, Quantity, RegisterId};
use crate::engine::{Snapshot, Visit};
use crate::model::{Nanos, Value};
use crate::program::SHUT;

/// By register: the rank of its value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Point(Vec<i64>);

impl Index<RegisterId> for Point {
    type Output = i64;

    fn index(&self, id: RegisterId) -> &i64 {
        &self.0[id.index()]
    }
}

impl IndexMut<RegisterId> for Point {
    fn index_mut(&mut self, id: RegisterId) -> &mut i64 {
        &mut self.0[id.index()]
    }
}

impl Inventory<'_> {
    pub fn point(&self, now: &Snapshot) -> Point {
        Point(self.ids().map(|id| self.read(id, now)).collect())
    }

    pub fn read(&self, id: RegisterId, now: &Snapshot) -> i64 {
        let machine = self.machine;
        let rank = match self[id].quantity {
            Quantity::Input(variable) | Quantity::Var(variable) | Quantity::Cue(variable) => {
                now.values[variable.index()].rank()
            }
            Quantity::WasHeld(button) => now.was_held(button).into(),
            Quantity::Roll(roll) => self.rank_of_roll(roll, &now.dice),
            Quantity::Wait(_)
            | Quantity::IsShut(_)
            | Quantity::Innermost(_)
            | Quantity::Time(_) => self.read_visits(id, &now.active),
            Quantity::Bookmark(id) => {
                let children = &machine[self.program[id].parent].children;
                children.partition_point(|&other| other < now.bookmarks[id.index()]) as i64
            }
            Quantity::TimeLeft(timer) => self.ticks(now.ages.timers[timer.index()].unwrap_or(0)),
            Quantity::IsStarted(timer) => now.ages.timers[timer.index()].is_some().into(),
            Quantity::Clock(id) => self.ticks(now.ages.clocks[id.index()]),
            Quantity::Depth => now.suspended.len() as i64,
            Quantity::Suspended(place, original) => {
                match (now.suspended.get(place), self[original].quantity) {
                    (Some(frame), Quantity::Cue(cue)) => frame.cues.contains(&cue).into(),
                    (Some(frame), _) => self.read_visits(original, &frame.visits),
                    (None, _) => 0,
                }
            }
            Quantity::Scratch(_) => 0,
        };
        rank.min(*self[id].ranks.end())
    }

    fn read_visits(&self, id: RegisterId, visits: &[Visit]) -> i64 {
        let layout = &self.program.layout;
        let rank = match self[id].quantity {
            Quantity::Innermost(lane) => {
                let innermost = visits.iter().rfind(|visit| layout.lane_of(visit.state) == lane);
                innermost.map(|visit| *self.ranks_in_lane(visit.state).1.start())
            }
            Quantity::Time(slot) => {
                let visit = visits.iter().find(|visit| layout.slot_of(visit.state) == slot);
                visit
                    .filter(|visit| !self.time_cuts(visit.state).is_empty())
                    .map(|visit| self.ticks(visit.time))
            }
            Quantity::Wait(gate) => visits.iter().find_map(|visit| {
                let drawn = visit.gate(gate).filter(|&it| it != SHUT)?;
                Some((self.ticks(drawn) - self.ticks(visit.time)).max(0))
            }),
            Quantity::IsShut(gate) => {
                Some(visits.iter().any(|it| it.gate(gate) == Some(SHUT)).into())
            }
            _ => None,
        };
        rank.unwrap_or(0)
    }

    /// The clocks that a point leaves out.
    pub fn other_clocks(&self, now: &Snapshot) -> Vec<Nanos> {
        let others = self.program.clock_ids().filter(|&id| self.id(Quantity::Clock(id)).is_none());
        others.map(|id| now.ages.clocks[id.index()]).collect()
    }

    /// The cuts of a counter that are worth stopping at. Those of a time are the active state's.
    pub fn landmarks(&self, id: RegisterId, now: &Snapshot) -> &[Cut] {
        match (self[id].quantity, &self[id].counter) {
            (Quantity::Time(slot), _) => {
                let visit = now
                    .active
                    .iter()
                    .find(|visit| self.program.layout.slot_of(visit.state) == slot);
                visit.map_or(&[], |visit| self.time_cuts(visit.state))
            }
            (_, Some(counter)) => &counter.landmarks,
            (_, None) => &[],
        }
    }

    /// Gives a counter another value.
    pub fn write(&self, id: RegisterId, rank: i64, now: &mut Snapshot) {
        let duration = || rank as Nanos * self.machine.dt();
        match self[id].quantity {
            Quantity::Var(var) => now.values[var.index()] = Value::Int(rank as i32),
            Quantity::Time(slot) => {
                let in_slot = now
                    .active
                    .iter_mut()
                    .filter(|visit| self.program.layout.slot_of(visit.state) == slot);
                in_slot.for_each(|visit| visit.time = duration());
            }
            Quantity::TimeLeft(timer) => now.ages.timers[timer.index()] = Some(duration()),
            Quantity::Clock(id) => now.ages.clocks[id.index()] = duration(),
            // The time in its source comes earlier among the counters, and so is written already.
            Quantity::Wait(gate) => {
                let source = now.active.iter().find(|visit| visit.gate(gate).is_some());
                now.set_gate(gate, source.map_or(0, |visit| visit.time) + duration());
            }
            _ => {}
        }
    }
}
