//! The stages of a tick, but for its passes.

use super::List;
use crate::analysis::Decided;
use crate::analysis::logic::Set;
use crate::analysis::system::change::Change;
use crate::analysis::system::{Quantity, Scratch};
use crate::model::StateId;
use crate::program::{ClockId, Stage};

impl List<'_, '_> {
    pub(super) fn stage(&mut self, stage: Stage) -> Decided<()> {
        let (system, machine, program) = (self.system, self.system.machine, &self.system.program);
        match stage {
            Stage::Pass | Stage::InstantPasses => {}
            Stage::Age => self.age()?,
            Stage::Clocks | Stage::Claims => {
                program.clocks_in(stage).try_for_each(|id| self.run_clock(id))?
            }
            Stage::Update => {
                for (slot, actions, states) in
                    self.groups(machine.state_ids(), |state| &machine[state].update)
                {
                    let has_stayed = || {
                        system.minus(
                            system.any_active(states)?,
                            system.scratch(Scratch::Arrived(slot))?,
                        )
                    };
                    self.when(has_stayed, |list| list.actions(actions))?;
                }
            }
            Stage::RememberButtons => {
                for &button in &program.buttons {
                    self.copy(system.is_set(Quantity::Input(button))?, Quantity::WasHeld(button));
                }
            }
            Stage::Lapse => {
                for (id, signal) in
                    program.clock_ids().filter_map(|id| Some((id, program[id].signal()?)))
                {
                    let clear = |list: &mut Self| {
                        list.set(Quantity::Input(signal), 0);
                        Ok(())
                    };
                    self.when(|| system.scratch(Scratch::HasRun(id)), clear)?;
                }
            }
        }
        Ok(())
    }

    fn age(&mut self) -> Decided<()> {
        let (system, inventory) = (self.system, &self.system.inventory);
        let ages_in =
            |within: Option<StateId>| within.map_or(Ok(Set::ALL), |state| system.active(state));
        for quantity in inventory.ids().map(|id| inventory[id].quantity) {
            match quantity {
                Quantity::Time(slot) => {
                    let timed = inventory
                        .states_in(slot)
                        .filter(|&state| !inventory.time_cuts(state).is_empty());
                    self.when(
                        || system.any_active(timed),
                        |list| {
                            list.add(quantity, 1);
                            Ok(())
                        },
                    )?;
                }
                Quantity::TimeLeft(timer) => {
                    self.when(
                        || ages_in(system.machine[timer].within),
                        |list| {
                            list.add(quantity, -1);
                            Ok(())
                        },
                    )?;
                }

                Quantity::Wait(gate) => {
                    self.when(
                        || system.any_active(system.program[gate].states.iter().copied()),
                        |list| {
                            list.add(quantity, -1);
                            Ok(())
                        },
                    )?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn run_clock(&mut self, id: ClockId) -> Decided<()> {
        let (system, clock) = (self.system, &self.system.program[id]);
        let is_in_place = if clock.states.is_empty() {
            Set::ALL
        } else {
            system.any_active(clock.states.iter().copied())?
        };
        let runs = system.and(is_in_place, system.condition(&clock.condition)?)?;
        self.copy(runs, Quantity::Scratch(Scratch::HasRun(id)));
        if let Some(own) = system.id(Quantity::Clock(id)) {
            let otherwise = Vec::from_iter(clock.restarts.then_some(Change::Set(own, 0)));
            self.changes.push(Change::If(runs, vec![Change::Add(own, 1)], otherwise));
        }
        Ok(())
    }
}
