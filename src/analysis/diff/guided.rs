//! Looks for a difference along the runs that take each transition of either machine, and one step
//! beside them. Those runs go straight to each value at which a condition changes.

use super::changes::edited_transitions;
use super::joint_run::JointRun;
use super::{Product, Wanted, dijkstra};
use crate::analysis::logic::Set;
use crate::analysis::reach::{Reach, RunId};
use crate::analysis::system::Probe;
use crate::analysis::witness::{Witness, with_rolls};
use crate::analysis::{Decided, Environment, Undecided};
use crate::model::resolve::scope::{Names, Scope};
use crate::model::{TransitionId, VariableId};
use crate::script;
use crate::sim::Command;

/// Many regions have too many steps beside a run, so at first only what the edit reads is varied.
pub fn search<'r, 'a>(
    product: &'r Product<'a>,
    wanted: Wanted,
) -> Decided<Option<JointRun<'r, 'a>>> {
    let (budget, mut read) = (product.budget(), Vec::new());
    for (side, edited) in edited_transitions(product.machines).into_iter().enumerate() {
        let own = edited.into_iter().flat_map(|transition| transition.guard.condition.variables());
        read.extend(own.map(|own| product.interface.in_host[side][own.index()]));
    }
    let choices: [&dyn Fn(VariableId) -> bool; 2] = [&|id| read.contains(&id), &|_| true];
    for (free, side) in choices.into_iter().flat_map(|free| [(free, 0), (free, 1)]) {
        if let Some(Some(joint_run)) =
            budget.attempt(budget.left() / 3, || along_runs_of(side, product, wanted, free))?
        {
            return Ok(Some(joint_run));
        }
    }
    Ok(None)
}

fn take_first_rolls(commands: &mut Vec<Command>) -> Vec<u32> {
    let Some(Command::Roll(rolls)) = commands.first().cloned() else { return Vec::new() };
    commands.remove(0);
    rolls
}

fn along_runs_of<'r, 'a>(
    side: usize,
    product: &'r Product<'a>,
    wanted: Wanted,
    free: &dyn Fn(VariableId) -> bool,
) -> Decided<Option<JointRun<'r, 'a>>> {
    let (machine, budget) = (product.machines[side], product.budget());
    let reach = Reach::of(machine, &Environment::of(machine), budget)?;
    // A transition that is left undecided only means fewer runs to try.
    _ = budget.within(budget.left() / 2, || {
        machine.transition_ids().try_for_each(|id| reach.takes(id, None).map(drop))
    });

    // A script has to be one that the old machine can read, if that is what is wanted.
    let reader = if wanted == Wanted::Any { &product.interface.host } else { product.machines[0] };
    let names = Names::of(reader);
    let in_host = |commands: &[Command]| {
        let script = script::parse::parse_in(
            &script::spell(commands, machine),
            Scope { machine: reader, names: &names },
        );
        script
            .ok()
            .map(|script| script.lines.into_iter().map(|(command, _)| command).collect::<Vec<_>>())
    };
    let begin = |own: Vec<Command>| {
        let mut commands = if side == 0 { own } else { in_host(&own)? };
        Some((JointRun::start(product, wanted, take_first_rolls(&mut commands)), commands))
    };
    // A step beside a run is costly where it rolls, so the edited transitions themselves come first.
    let edited = &edited_transitions(product.machines)[side];
    let is_edited = |&id: &TransitionId| edited.iter().any(|it| it.span == machine[id].span);
    for id in machine.transition_ids().filter(is_edited).filter(|_| machine.has_luck()) {
        let step = reach.find_step(reach.acts_for(id), Probe::takes(id, None), Set::ALL)?;
        let own = step.map(|step| Witness::through(&reach, step)?.steps()).transpose()?;
        if let Some((mut joint_run, commands)) = own.and_then(begin)
            && joint_run.play(&commands).is_ok()
            && joint_run.has_difference()
        {
            return Ok(Some(joint_run));
        }
    }
    let runs = reach.runs();
    // By run. None for one that the two cannot make together.
    let mut joint_runs: Vec<Option<JointRun>> = Vec::new();
    for run in runs.ids() {
        let start = match runs[run].parent.filter(|_| !machine.has_luck()) {
            Some(parent) => {
                let own = &runs[run].commands;
                joint_runs[parent.index()].clone().zip(if side == 0 {
                    Some(own.clone())
                } else {
                    in_host(own)
                })
            }
            None => begin(with_rolls(&reach.system, runs.commands(RunId::START, run))?),
        };
        joint_runs.push(None);
        let Some((mut joint_run, commands)) = start else { continue };
        budget.charge(joint_run.commands.len() as u64 * 4)?;
        match joint_run.play(&commands) {
            Err(Undecided::TooLong) => continue,
            played => played?,
        }
        if let Some(found) = dijkstra::search(vec![joint_run.clone()], 1, free)? {
            return Ok(Some(found));
        }
        joint_runs[run.index()] = Some(joint_run);
    }
    Ok(None)
}
