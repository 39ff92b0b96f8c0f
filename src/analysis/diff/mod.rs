//! Whether two machines behave the same, and if not, a run that shows it.
//!
//! Three methods, the cheapest first:
//!
//! 1. `lockstep` proves most harmless edits so, whatever the counters and clocks hold.
//! 2. `dijkstra` goes through the runs of both on real values. It is exact, and finds the shortest.
//! 3. Where those are too many, `guided` tries the runs that take each transition of either.

pub mod changes;
mod dijkstra;
mod forks;
mod guided;
mod inputs;
mod interface;
mod joint_run;
mod lockstep;
mod observe;
mod rolls;
mod same_text;
mod script;
#[cfg(test)]
mod tests;
mod tuning;
mod unknowns;
mod views;

use std::rc::Rc;

use self::inputs::Inputs;
use self::interface::Interface;
use self::joint_run::JointRun;
pub use self::observe::Observed;
use super::settings;
use super::system::{Inventory, ranks_of};
use super::{Budget, Decided};
use crate::model::{Machine, VariableId};
use crate::program::Program;
use crate::sim::Command;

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
    /// The frame rates of both, in rising order.
    pub rates: Vec<u32>,
    /// They are written differently and have knobs, and so were compared at some tunings only.
    pub rests_on_tunings: bool,
}

impl Verdict {
    pub fn is_equivalent(&self) -> bool {
        self.interface.is_empty() && self.run.is_none()
    }
}

/// A run after which the two differ.
pub struct Run {
    pub script: String,
    /// Its ticks a second, unless that is `tick_rate`.
    pub other_rate: Option<u32>,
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
struct Product<'a> {
    machines: [&'a Machine; 2],
    inventories: [Inventory<'a>; 2],
    interface: &'a Interface,
    inputs: Inputs<'a>,
    ignored: Ignored,
}

/// In the settings of both, each with a budget of its own.
pub fn compare(old: &Machine, new: &Machine, ignored: Ignored, budget: u64) -> Decided<Verdict> {
    let mut rates = [&old.frame_rates[..], &new.frame_rates].concat();
    rates.sort_unstable();
    rates.dedup();
    let interface = Interface::of([old, new], ignored);
    let mut verdict =
        Verdict { interface: interface.differences.clone(), rates, ..Verdict::default() };
    verdict.interface.extend(tuning::differences([old, new]));
    if !interface.can_run_together
        || verdict.interface.is_empty()
            && same_text::are_same([old, new], &interface, None, ignored)
    {
        return Ok(verdict);
    }
    verdict.rests_on_tunings = old.has_knobs();
    let other_rates = verdict.rates.iter().filter(|&&rate| rate != old.tick_rate);
    let mut run = Ok(None);
    'settings: for tunings in tuning::pairs([old, new]) {
        for &rate in [&old.tick_rate]
            .into_iter()
            .chain(other_rates.clone().filter(|_| tunings[0].values.is_empty()))
        {
            let machines =
                [&*settings::of(old, rate, &tunings[0]), &*settings::of(new, rate, &tunings[1])];
            // Once one is undecided, the others are only looked at for a difference that comes cheap.
            let budget = Budget::for_machine(if run.is_ok() { budget } else { budget / 20 }, old);
            match difference(machines, &Interface::of(machines, ignored), ignored, &budget) {
                Ok(None) => {}
                outcome => run = outcome,
            }
            if matches!(run, Ok(Some(_))) {
                break 'settings;
            }
        }
    }
    // A difference in the interface is an answer by itself.
    verdict.run = if verdict.interface.is_empty() { run? } else { run.unwrap_or(None) };
    Ok(verdict)
}

fn difference(
    machines: [&Machine; 2],
    interface: &Interface,
    ignored: Ignored,
    budget: &Budget,
) -> Decided<Option<Run>> {
    let inputs = Inputs::new(machines, interface, budget);
    if same_text::are_same(machines, interface, inputs.as_ref().ok(), ignored) {
        return Ok(None);
    }
    let inventories = machines.map(|machine| Inventory::new(Rc::new(Program::new(machine))));
    let product = Product { machines, inventories, interface, inputs: inputs?, ignored };
    let read_back = product.other_range()?;
    match product.difference() {
        Ok(None) | Err(_) if read_back.is_some() => Ok(read_back),
        outcome => outcome,
    }
}

impl Product<'_> {
    /// A run that sets a parameter to what only one of the ranges has.
    fn other_range(&self) -> Decided<Option<Run>> {
        let [old, new] = self.machines;
        let beyond = |(id, own): (VariableId, VariableId)| {
            let ranges = [&old[id].kind, &new[own].kind];
            let ends = ranges.map(ranks_of).into_iter().flat_map(|it| [*it.start(), *it.end()]);
            let mut values = ends.map(|rank| old[id].default.with_rank(rank));
            let value = values.find(|&it| ranges[0].clamp(it) != ranges[1].clamp(it))?;
            Some([Command::Set(vec![(id, value)]), Command::TICK])
        };
        let Some(commands) = self.interface.parameters().find_map(beyond) else { return Ok(None) };
        let mut joint_run = JointRun::start(self, Wanted::Any, Vec::new());
        joint_run.play(&commands)?;
        Ok(Some(script::run_of(joint_run, false)))
    }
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
        Ok(guided.flatten().map(|joint_run| Some(script::run_of(joint_run, false))))
    }

    fn shortest(&self, wanted: Wanted) -> Decided<Option<Run>> {
        let starts =
            self.starts(true)?.into_iter().map(|(numbers, _)| rolls::round_numbers(&numbers));
        let starts = starts.map(|rolls| JointRun::start(self, wanted, rolls)).collect();
        let joint_run = dijkstra::search(starts, u64::MAX, &|_| true)?;
        Ok(joint_run.map(|joint_run| script::run_of(joint_run, true)))
    }
}
