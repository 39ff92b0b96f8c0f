//! Whether two machines behave the same, and if not, a run that shows it.
//!
//! Three methods, the cheapest first:
//!
//! 1. `lockstep` proves most harmless edits so, whatever the counters and clocks hold.
//! 2. `product` goes through the runs of both on real values. It is exact, and finds the shortest.
//! 3. Where those are too many, `guided` tries the runs that take each transition of either.

pub mod changes;
mod duet;
mod forks;
mod guided;
mod inputs;
mod interface;
mod lockstep;
mod observe;
mod product;
mod same_text;
mod script;
#[cfg(test)]
mod tests;
mod unknowns;
mod views;

use std::rc::Rc;

use self::duet::Duet;
use self::inputs::Inputs;
use self::interface::Interface;
pub use self::observe::Observed;
use super::system::Inventory;
use super::{Budget, Decided};
use crate::model::Machine;
use crate::program::Program;

/// What is left out of the comparison.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ignored {
    /// Those of states.
    pub names: bool,
    /// And timers.
    pub vars: bool,
}

#[derive(Default)]
pub struct Verdict {
    /// Differences in how the game has to drive the two, a sentence each.
    pub interface: Vec<String>,
    pub run: Option<Run>,
}

impl Verdict {
    pub fn is_equivalent(&self) -> bool {
        self.interface.is_empty() && self.run.is_none()
    }
}

/// A run after which the two differ.
pub struct Run {
    pub script: String,
    /// It passes on the old machine and fails on the new. If not, it is just the input.
    pub is_witness: bool,
    /// It is proved that none is shorter, and if it is no witness, that there is no witness.
    pub is_best: bool,
    pub differences: Vec<Observed>,
    /// What the last step did, in the old machine and in the new.
    pub last_steps: [String; 2],
}

/// Which differences a search is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Any,
    /// Those that a script for the old machine can bring about and expect.
    Scriptable,
}

/// Two machines side by side. Each array in this module has the old one's side first.
struct Rivals<'a> {
    machines: [&'a Machine; 2],
    inventories: [Inventory<'a>; 2],
    interface: &'a Interface,
    inputs: Inputs<'a>,
    ignored: Ignored,
}

pub fn compare(
    old: &Machine,
    new: &Machine,
    ignored: Ignored,
    budget: &Budget,
) -> Decided<Verdict> {
    let machines = [old, new];
    let interface = Interface::of(machines, ignored);
    let mut verdict = Verdict { interface: interface.differences.clone(), run: None };
    if !interface.can_run_together {
        return Ok(verdict);
    }
    let inputs = Inputs::new(machines, &interface, budget);
    if same_text::are_same(machines, &interface, inputs.as_ref().ok(), ignored) {
        return Ok(verdict);
    }
    let inventories = machines.map(|machine| Inventory::new(Rc::new(Program::new(machine))));
    let run = inputs.and_then(|inputs| {
        Rivals { machines, inventories, interface: &interface, inputs, ignored }.difference()
    });
    // A difference in the interface is an answer by itself.
    verdict.run = if verdict.interface.is_empty() { run? } else { run.unwrap_or(None) };
    Ok(verdict)
}

/// Whether two equivalent machines are not proved so for ticks of any length.
pub fn rests_on_the_rate(old: &Machine, new: &Machine, ignored: Ignored, budget: &Budget) -> bool {
    let faster = [old, new].map(Machine::with_shorter_ticks);
    let rate = faster.iter().flatten().map(|machine| machine.tick_rate).next();
    let Some(tick_rate) = rate else { return false };
    let [old, new] = [old, new].map(|machine| Machine { tick_rate, ..machine.clone() });
    !compare(&old, &new, ignored, budget).is_ok_and(|verdict| verdict.is_equivalent())
}

impl Rivals<'_> {
    fn budget(&self) -> &Budget {
        &self.inputs.budget
    }

    fn difference(&self) -> Decided<Option<Run>> {
        let budget = self.budget();
        if budget.attempt(budget.left() / 2, || lockstep::proves(self))? == Some(true) {
            return Ok(None);
        }
        let share = budget.left() / 10;
        let found = match self.find(Wanted::Any, share)? {
            Some(found) => found,
            None => self.shortest(Wanted::Any)?,
        };
        let Some(run) = found else { return Ok(None) };
        if run.is_witness {
            return Ok(Some(run));
        }
        Ok(Some(match self.find(Wanted::Scriptable, share) {
            Ok(Some(Some(witness))) if witness.is_witness => witness,
            Ok(Some(None)) => run,
            _ => Run { is_best: false, ..run },
        }))
    }

    /// A difference, or the proof that there is none. None if neither came of a `share` of work.
    fn find(&self, wanted: Wanted, share: u64) -> Decided<Option<Option<Run>>> {
        let budget = self.budget();
        if let Some(found) = budget.attempt(share, || self.shortest(wanted))? {
            return Ok(Some(found));
        }
        let guided = budget.attempt(budget.left() / 2, || guided::search(self, wanted))?;
        Ok(guided.flatten().map(|duet| Some(script::run_of(duet, false))))
    }

    fn shortest(&self, wanted: Wanted) -> Decided<Option<Run>> {
        let duet = product::search(Duet::start(self, wanted), u64::MAX)?;
        Ok(duet.map(|duet| script::run_of(duet, true)))
    }
}
