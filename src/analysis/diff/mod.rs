//! Whether two machines behave the same, and if not, the shortest run that shows it.
//!
//! Most edits that change nothing are proved so by bisimulation, in near-linear time. Where that
//! fails, a search over the runs of both machines together decides.

pub mod changes;
mod interface;
mod observe;
mod product;
mod script;
mod steps;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;

use self::interface::Interface;
pub use self::observe::Observed;
use self::product::Product;
use super::OutOfBudget;
use super::alike::{Response, Visit, blocks, hooks};
use super::choices::Choices;
use super::logic::Space;
use crate::model::{Machine, StateId, TransitionId};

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
    /// It passes on the old machine and fails on the new. If not, it needs something that only
    /// the new one has, and is just the input.
    pub is_witness: bool,
    pub differences: Vec<Observed>,
    /// What the last step did, in the old machine and in the new.
    pub last_steps: [String; 2],
}

pub fn compare(
    old: &Machine,
    new: &Machine,
    ignore_names: bool,
    budget: u64,
) -> Result<Verdict, OutOfBudget> {
    let interface = Interface::of(old, new, ignore_names);
    let mut verdict = Verdict { interface: interface.differences.clone(), run: None };
    if !interface.can_run_together {
        return Ok(verdict);
    }
    let space = Space::new(&[old, new], budget);
    let mut sides = [old, new].map(|machine| Choices::new(machine, &space));
    // A run that either machine allows is one that some game makes.
    let assumed = space.or(sides[0].assumed, sides[1].assumed);
    sides.iter_mut().for_each(|side| side.assumed = assumed);
    if !are_alike(&sides, &interface, ignore_names) {
        let product = Product { sides: &sides, interface: &interface, ignore_names };
        verdict.run = product.shortest_difference()?;
    }
    let is_decided = !space.is_spent() || !verdict.is_equivalent();
    if is_decided { Ok(verdict) } else { Err(OutOfBudget) }
}

/// Whether the two are the same state for state. They may be equivalent even if not.
fn are_alike(sides: &[Choices; 2], interface: &Interface, ignore_names: bool) -> bool {
    let (old, new) = (sides[0].machine, sides[1].machine);
    if !interface.has_same_vars {
        return false;
    }
    if is_same_text(sides, interface, ignore_names) {
        return true;
    }
    let [first, second] = sides.each_ref().map(|side| side.in_full(FxHashSet::default()));
    let block = blocks(&[&first, &second], true, |machine, state| {
        (!ignore_names).then_some(&machine[state].name)
    });
    let starts_alike = |&[one, other]: &[StateId; 2]| {
        block[one.index()] == block[old.states.len() + other.index()]
            && Visit::to(old, one, &Vec::new(), None) == Visit::to(new, other, &Vec::new(), None)
    };
    interface.travel.iter().chain([&[old.initial, new.initial]]).all(starts_alike)
}

/// Whether only the spelling differs. That is common in a review, and needs no table of choices.
fn is_same_text<'m>(sides: &[Choices<'m>; 2], interface: &Interface, ignore_names: bool) -> bool {
    let transition = |side: &Choices<'m>, id: TransitionId| {
        let (machine, it) = (side.machine, &side.machine[id]);
        let outcome = (it.movement, Response::of(machine, id), Visit::by(machine, id));
        (&it.sources, it.after, side.guard(id), outcome)
    };
    let state = |machine: &'m Machine, id: StateId| {
        let name = (!ignore_names).then_some(&machine[id].name);
        (name, hooks(machine, id), Visit::to(machine, id, &Vec::new(), None))
    };
    let (old, new) = (sides[0].machine, sides[1].machine);
    let outline = |it: &Machine| (it.initial, it.states.len(), it.transitions.len());
    outline(old) == outline(new)
        && interface.travel.iter().all(|[one, other]| one == other)
        && old.state_ids().all(|id| state(old, id) == state(new, id))
        && old.transition_ids().all(|id| transition(&sides[0], id) == transition(&sides[1], id))
}
