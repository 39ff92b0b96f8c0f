//! The rolls of a step.

use super::{Dice, Runner, Watcher};
use crate::model::{Nanos, StateId, TransitionId};
use crate::program::{GateId, Miss, Roll, SHUT};

impl Runner<'_> {
    /// Those of the last step, in order, each with the number that came up.
    pub fn rolls(&self) -> &[(Roll, u32)] {
        &self.rolls
    }

    pub fn dice_mut(&mut self) -> &mut Dice {
        &mut self.now.dice
    }

    /// As `Program::outcome`, with the knobs as they are.
    pub fn outcome(&self, roll: Roll, number: u32) -> u64 {
        self.program.outcome(roll, number, &self.now.values)
    }

    /// The time in `source` from which an edge that has a gate is open.
    pub fn gate(&self, edge: TransitionId, source: StateId) -> Option<Nanos> {
        self.now.visit(source)?.gate(self.program.gate_in(edge, source)?)
    }

    pub(super) fn roll(&mut self, roll: Roll, watcher: &mut dyn Watcher) -> u64 {
        let earlier = self.rolls.iter().filter(|&&(made, _)| made == roll).count();
        let number =
            watcher.rolls(self, roll).unwrap_or_else(|| self.now.dice.throw(roll, earlier));
        self.is_steady = false;
        self.rolls.push((roll, number));
        self.outcome(roll, number)
    }

    /// The share to take of an edge that has passed all its other tests. None for a miss.
    pub(super) fn try_luck(
        &mut self,
        lead: TransitionId,
        source: StateId,
        watcher: &mut dyn Watcher,
    ) -> Option<TransitionId> {
        let transition = &self.machine[lead];
        if let Some(miss) = Miss::of(transition)
            && self.roll(Roll::Chance(lead), watcher) != 0
        {
            self.miss(miss, lead, source);
            return None;
        }
        let place = transition.share.map_or(0, |_| self.roll(Roll::Target(lead), watcher));
        Some(TransitionId::new(lead.index() + place as usize))
    }

    fn miss(&mut self, miss: Miss, edge: TransitionId, source: StateId) {
        match miss {
            Miss::ChangesNothing => {}
            Miss::ResetsClock => {
                let clock = self.program.clock_in(edge, source);
                clock.into_iter().for_each(|id| self.now.ages.clocks[id.index()] = 0);
            }
            Miss::ShutsGate => {
                let gate = self.program.gate_in(edge, source);
                gate.into_iter().for_each(|id| self.now.set_gate(id, SHUT));
            }
        }
    }

    /// For a state that is being entered.
    pub(super) fn draw_gates(
        &mut self,
        state: StateId,
        watcher: &mut dyn Watcher,
    ) -> Vec<(GateId, Nanos)> {
        let gates = self.program.gates_from(state).into_iter();
        let draw = |id: GateId| {
            (id, self.program[id].wait.map_or(0, |_| self.roll(Roll::Wait(id), watcher)))
        };
        gates.map(draw).collect()
    }
}
