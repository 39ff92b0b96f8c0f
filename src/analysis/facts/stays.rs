//! The longest that a state can be active, tick after tick.

use super::prover::{Prover, watching};
use super::{Claim, Fact, fact};
use crate::analysis::Decided;
use crate::analysis::logic::least;
use crate::analysis::system::Quantity;
use crate::model::time::MILLISECOND;
use crate::model::{Clause, Condition, Machine, Move, Nanos, StateId, Transition};
use crate::program::Owner;

pub fn prove(machine: &Machine, state: StateId, budget: u64) -> Option<Fact> {
    fact(
        Some(state),
        "the longest stay",
        too_long(machine, state, budget).map(|it| it.map(Claim::Brief)),
    )
}

/// The steps in which a stay is told.
pub fn unit(machine: &Machine) -> Nanos {
    if machine.frame_rates.len() > 1 { 10 * MILLISECOND } else { machine.tick_length() }
}

fn too_long(machine: &Machine, state: StateId, budget: u64) -> Decided<Option<Nanos>> {
    let Some(horizon) = horizon(machine, state) else { return Ok(None) };
    let (unit, most) = (unit(machine), horizon.div_ceil(unit(machine)));
    let claim = Clause { held_for: Some((most * unit).into()), ..Clause::of(Condition::In(state)) };
    let settings = watching(machine, claim);
    let prover = Prover::new(&settings, budget / 10);
    let is_too_long = |units: u64| {
        let run = prover.first(|reach| {
            let system = &reach.system;
            let ticks = (units * unit).div_ceil(system.machine.dt()) as i64;
            let clocks = system.program.clocks_of(Owner::Claim(0));
            reach.find(
                system.any(clocks.map(|it| system.at_least(Quantity::Clock(it), ticks)))?,
                None,
            )
        });
        Ok(run?.is_none())
    };
    Ok(if is_too_long(most)? { Some(least(1..=most, is_too_long)? * unit) } else { None })
}

/// All its waits one after another. None if it has none, or if its own `after` says it all.
fn horizon(machine: &Machine, state: StateId) -> Option<Nanos> {
    let is_bare_wait = |it: &Transition| {
        it.guard.condition == Condition::Constant(true)
            && it.chance.is_none()
            && it.movement != Move::Internal
    };
    let mut own = machine[state].transitions.iter().map(|&id| &machine[id]);
    if machine.is_region(state) || own.any(|it| it.answers(None) && is_bare_wait(it)) {
        return None;
    }
    let ways = machine.subtree(state).flat_map(|inner| machine.outgoing(inner));
    let wait = |it: &Transition| {
        let timers = it.guard.condition.timers().into_iter().map(|id| machine[id].lasts.longest());
        timers.fold(it.after.longest().max(it.held_for.unwrap_or_default().value), Nanos::max)
    };
    let waits = ways.map(|id| &machine[id]).filter(|it| it.answers(None)).map(wait);
    // Twice that, for knobs, and for the ticks that each wait is rounded up to.
    Some(waits.fold(0, Nanos::saturating_add).saturating_mul(2))
        .filter(|&it| it > 0 && it < Nanos::MAX / 2)
}
