//! Runs that together take every live transition: from where a run stands, go to the nearest one
//! not yet taken, and start again when none is left within reach.

use super::choices::{Branch, Choices};
use super::logic::Space;
use super::picker::Picker;
use super::runs::{Planned, Runs};
use super::witness::Witness;
use crate::model::{Machine, TransitionId};
use crate::sim::Command;

pub struct Tours {
    /// Input only, with no expectations.
    pub runs: Vec<Vec<Command>>,
    /// Transitions that the budget did not stretch to. They may or may not be live.
    pub undecided: Vec<TransitionId>,
}

pub fn tours(machine: &Machine, budget: u64) -> Tours {
    let space = Space::new(&[machine], budget);
    let choices = Choices::new(machine, &space);
    let (all_runs, is_complete) = Runs::search(&choices);
    space.grant_reserve();
    let mut wanted = if is_complete {
        all_runs.live_transitions()
    } else {
        vec![true; machine.transitions.len()]
    };
    let mut left = wanted.iter().filter(|&&it| it).count();
    let picker = Picker::new(machine, &space);
    let mut runs = Vec::new();
    while left > 0 {
        let left_before = left;
        let mut witness = Witness::new(&picker);
        while left > 0 {
            let Some((id, plan)) = way_to_nearest(&choices, &witness, &wanted) else { break };
            if witness.follow(&plan).is_none() || witness.taken() != Some(id) {
                break;
            }
            wanted[id.index()] = false;
            left -= 1;
        }
        if left == left_before {
            break;
        }
        runs.push(witness.into_commands());
    }
    Tours { runs, undecided: machine.transition_ids().filter(|id| wanted[id.index()]).collect() }
}

fn way_to_nearest(
    choices: &Choices,
    witness: &Witness,
    wanted: &[bool],
) -> Option<(TransitionId, Vec<Planned>)> {
    let mut runs = Runs::from(choices, witness.runner().snapshot());
    let is_wanted = |branch: &Branch| branch.transition.is_some_and(|id| wanted[id.index()]);
    loop {
        let piece = runs.explore_next()?;
        // A way into a final state ends the run, so it is left for last.
        let ends_run = |branch: &Branch| {
            choices.movement(branch).target().is_some_and(|it| choices.machine[it].is_final)
        };
        if let Some(step) =
            runs.steps_from(piece, is_wanted).iter().min_by_key(|it| ends_run(&it.branch))
        {
            return Some((step.branch.transition?, runs.plan_through(step, step.set, None)?));
        }
    }
}
