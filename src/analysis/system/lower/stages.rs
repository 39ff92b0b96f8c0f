//! The stages of a tick, but for its passes.

use super::List;
use crate::analysis::Decided;
use crate::analysis::logic::Set;
use crate::analysis::system::change::Change;
use crate::analysis::system::{Quantity, Scratch};
use crate::model::StateId;
use crate::program::Stage;

impl List<'_, '_> {
    pub(super) fn stage(&mut self, stage: Stage) -> Decided<()> {
        let (system, machine, program) = (self.system, self.system.machine, &self.system.program);
        match stage {
            Stage::Pass | Stage::InstantPasses => {}
            Stage::Age => self.age()?,
            Stage::Count => {
                for id in program.count_ids() {
                    let has_source = system.any_active(program[id].sources.iter().copied())?;
                    self.count(
                        Quantity::Count(id),
                        system.and(has_source, system.guard(program[id].transition)?)?,
                    );
                }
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
            // A longer buffer can be set anew for each tick, so only one of a single tick matters.
            Stage::ClearBuffers => {
                for &trigger in &program.buffers {
                    let clear = |list: &mut Self| {
                        list.set(Quantity::Input(trigger), 0);
                        Ok(())
                    };
                    self.when(|| system.scratch(Scratch::Aged(trigger)), clear)?;
                }
            }
            Stage::CountNever => {
                for (place, clause) in machine.never.iter().enumerate() {
                    self.count(Quantity::Lasting(place), system.condition(&clause.condition)?);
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
                Quantity::Scratch(Scratch::Aged(trigger)) => {
                    self.copy(ages_in(system.machine[trigger].within)?, quantity)
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn count(&mut self, count: Quantity, holds: Set) {
        if let Some(id) = self.system.id(count) {
            self.changes.push(Change::If(
                holds,
                vec![Change::Add(id, 1)],
                vec![Change::Set(id, 0)],
            ));
        }
    }
}
