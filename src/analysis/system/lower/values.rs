//! Changes that take their value from another register: that of a name, or of a roll.

use super::List;
use crate::analysis::Decided;
use crate::analysis::logic::Word;
use crate::analysis::system::change::Change;
use crate::analysis::system::{Inventory, Quantity, RegisterId, ranks_of};
use crate::model::{Comparison, Kind, Operator, VariableId};
use crate::program::Roll;

impl List<'_, '_> {
    pub(super) fn assign(
        &mut self,
        var: VariableId,
        operator: Operator,
        source: VariableId,
    ) -> Decided<()> {
        let (system, machine) = (self.system, self.system.machine);
        let (Some(id), Some(from)) = (system.register_of(var), system.register_of(source)) else {
            return Ok(());
        };
        if !matches!(machine[var].kind, Kind::Int { .. }) {
            return ranks_of(&machine[source].kind).try_for_each(|rank| {
                let value =
                    machine[var].adopt(machine[source].default.with_rank(rank), &machine[source]);
                let set = |list: &mut Self| {
                    list.set(Quantity::Var(var), value.rank());
                    Ok(())
                };
                self.when(|| system[from].within(system, rank..=rank), set)
            });
        }
        let (own, given) = (system[id].word(system)?, system[from].word(system)?);
        let value = match operator {
            Operator::Becomes => given,
            Operator::Plus => own.plus(system, given)?,
            Operator::Minus => own.minus(system, given)?,
        };
        self.becomes(id, value.clamped(system, *system[id].ranks.start(), *system[id].ranks.end())?)
    }

    /// The roll's register has the intervals of the counter that it is drawn into.
    pub(super) fn draw(&mut self, roll: Roll) -> Decided<()> {
        let system = self.system;
        let counter = Inventory::drawn_into(roll).and_then(|it| system.id(it));
        let Some((id, from)) = counter.zip(system.id(Quantity::Roll(roll))) else { return Ok(()) };
        self.becomes(id, system[from].word_within(system, system.inventory.outcomes(roll))?)
    }

    fn becomes(&mut self, id: RegisterId, value: Word) -> Decided<()> {
        let (system, register) = (self.system, &self.system[id]);
        let next = Word::of(system, &register.next)?.plus(system, Word::constant(register.base))?;
        self.changes.push(Change::Assign(id, next.compared(system, Comparison::Equal, value)?));
        Ok(())
    }
}
