//! Looks for a difference along the runs that take each transition of either machine, and one step
//! beside them. Those runs go straight to each value at which a condition changes.

use std::rc::Rc;

use super::changes::edited_transitions;
use super::duet::Duet;
use super::{Rivals, Wanted, product};
use crate::analysis::reach::{Reach, RunId};
use crate::analysis::system::System;
use crate::analysis::{Decided, Game, Undecided};
use crate::model::VariableId;
use crate::model::resolve::scope::{Names, Scope};
use crate::script;
use crate::sim::Command;

/// Many regions have too many steps beside a run, so at first only what the edit reads is varied.
pub fn search<'r, 'a>(rivals: &'r Rivals<'a>, wanted: Wanted) -> Decided<Option<Duet<'r, 'a>>> {
    let (budget, mut read) = (rivals.budget(), Vec::new());
    for (side, edited) in edited_transitions(rivals.machines).into_iter().enumerate() {
        let own = edited.into_iter().flat_map(|transition| transition.guard.condition.variables());
        read.extend(own.map(|own| rivals.interface.in_host[side][own.index()]));
    }
    let choices: [&dyn Fn(VariableId) -> bool; 2] = [&|id| read.contains(&id), &|_| true];
    for (free, side) in choices.into_iter().flat_map(|free| [(free, 0), (free, 1)]) {
        if let Some(Some(duet)) =
            budget.attempt(budget.left() / 3, || along_runs_of(side, rivals, wanted, free))?
        {
            return Ok(Some(duet));
        }
    }
    Ok(None)
}

fn along_runs_of<'r, 'a>(
    side: usize,
    rivals: &'r Rivals<'a>,
    wanted: Wanted,
    free: &dyn Fn(VariableId) -> bool,
) -> Decided<Option<Duet<'r, 'a>>> {
    let (machine, budget) = (rivals.machines[side], rivals.budget());
    let game = Game::of(machine);
    let reach = Reach::new(Rc::new(System::exact(machine, &game, budget)?), &game);
    // A transition that is left undecided only means fewer runs to try.
    _ = budget.within(budget.left() / 2, || {
        machine.transition_ids().try_for_each(|id| reach.takes(id, None).map(drop))
    });

    // A script has to be one that the old machine can read, if that is what is wanted.
    let reader = if wanted == Wanted::Any { &rivals.interface.host } else { rivals.machines[0] };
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
    let runs = reach.runs();
    // By run. None for one that the two cannot make together.
    let mut duets: Vec<Option<Duet>> = Vec::new();
    for run in runs.ids() {
        let start = runs[run].parent.map_or(Some(Duet::start(rivals, wanted)), |parent: RunId| {
            duets[parent.index()].clone()
        });
        let commands =
            if side == 0 { Some(runs[run].commands.clone()) } else { in_host(&runs[run].commands) };
        duets.push(None);
        let Some((mut duet, commands)) = start.zip(commands) else { continue };
        budget.charge(duet.commands.len() as u64 * 4)?;
        match duet.play(&commands) {
            Err(Undecided::TooLong) => continue,
            played => played?,
        }
        if let Some(found) = product::search(duet.clone(), 1, free)? {
            return Ok(Some(found));
        }
        duets[run.index()] = Some(duet);
    }
    Ok(None)
}
