//! The situations from which a lane moves on every tick, for ever, with the inputs held still.

use super::Cycle;
use crate::analysis::Decided;
use crate::analysis::logic::Set;
use crate::analysis::reach::Reach;
use crate::analysis::system::{Act, Point, Probe, Query, RegisterId, System};
use crate::analysis::witness::Witness;
use crate::engine::{Effect, Runner};
use crate::model::{Move, StateId, TransitionId};
use crate::program::LaneId;
use crate::sim::Command;

/// Rounds of the fixed point after which a counter is suspected of drawing it out.
const PATIENCE: usize = 6;

#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub lane: LaneId,
    /// The only states that may be active.
    pub states: Option<&'a [StateId]>,
    pub within: Set,
    /// Asked of the edges that move the lane.
    pub may_take: &'a dyn Fn(TransitionId) -> bool,
}

/// Every run that moves for ever gets into the answer, and every run from it moves for ever.
pub fn situations(system: &System, scope: &Scope) -> Decided<Set> {
    let mut set = system.and(scope.within, system.steady_buttons()?)?;
    for round in 1.. {
        let narrower =
            system.and(set, system.for_all(moving(system, scope, set)?, system.bits.unknowns)?)?;
        if narrower == set {
            break;
        }
        set = narrower;
        if round % PATIENCE == 0 {
            for id in system
                .registers_in(set)?
                .into_iter()
                .filter(|&id| system.inventory[id].counter.is_some())
            {
                set = without_drift(system, scope, set, id)?;
            }
        }
    }
    Ok(set)
}

/// As `situations`, but only those on a cycle. A step forward from what runs reach meets none of
/// the combinations of states that make a step back so costly where regions move each other.
pub fn situations_on_cycles(reach: &Reach, scope: &Scope) -> Decided<Set> {
    let system = &reach.system;
    let held = system.and(system.steady_buttons()?, system.bits.triggers.set())?;
    let mut set = system.and(system.and(scope.within, held)?, reach.invariant()?)?;
    loop {
        let narrower = with_moving_tick(system, scope, set, |query| system.after(query, set))?;
        if narrower == set {
            return Ok(set);
        }
        set = narrower;
    }
}

/// Where a tick moves the lane and ends in `after`.
fn moving(system: &System, scope: &Scope, after: Set) -> Decided<Set> {
    with_moving_tick(system, scope, after, |query| system.before(query))
}

fn with_moving_tick(
    system: &System,
    scope: &Scope,
    after: Set,
    step: impl FnOnce(Query) -> Decided<Set>,
) -> Decided<Set> {
    let in_lane = |state: Option<StateId>| {
        state.is_none_or(|state| system.program.layout.lane_of(state) == scope.lane)
    };
    let avoids = |edge| !(scope.may_take)(edge) && can_move(system, edge, scope.lane);
    let query = Query {
        avoids: Some(&avoids),
        states: scope.states,
        is_quiet: true,
        ..Query::new(Act::Tick, after)
    };
    step(query.with(Probe::Arrives(&in_lane)))
}

fn can_move(system: &System, edge: TransitionId, lane: LaneId) -> bool {
    let (machine, layout) = (system.machine, &system.program.layout);
    let target = match machine[edge].movement {
        Move::Internal => return false,
        Move::To(target) if !machine[edge].wildcard => target,
        _ => return true,
    };
    let is_outside = |&outer: &StateId| {
        machine[edge].from.iter().any(|&source| !machine.is_within(source, outer))
    };
    let outermost = machine.lineage(target).take_while(is_outside).last().unwrap_or(target);
    layout.lanes_from(outermost, machine).any(|moved| moved == lane)
}

/// A counter that moves only one way within `set` comes to rest. So no endless run needs the
/// situations in which it is still on its way to its last interval.
fn without_drift(system: &System, scope: &Scope, set: Set, id: RegisterId) -> Decided<Set> {
    let (mut rises, mut falls) = (Set::NONE, Set::NONE);
    for &level in &system[id].number.0 {
        let now = system.bit(level)?;
        let next = moving(system, scope, now)?;
        let differs = system.xor(now, next)?;
        (rises, falls) =
            (system.if_else(differs, next, rises)?, system.if_else(differs, now, falls)?);
    }
    let cuts = &system.inventory[id].cuts;
    let (Some(first), Some(last)) = (cuts.first(), cuts.last()) else { return Ok(set) };
    let on_its_way = match (system.meets(set, rises)?, system.meets(set, falls)?) {
        (true, false) => system.minus(rises, system[id].at_least(system, last.rank)?)?,
        (false, true) => system.and(falls, system[id].at_least(system, first.rank)?)?,
        _ => Set::NONE,
    };
    system.minus(set, on_its_way)
}

/// The cycle that the nearest run into `set` settles into, found by running it.
pub fn cycle(reach: &Reach, scope: &Scope, set: Set) -> Decided<Option<Cycle>> {
    let system = &*reach.system;
    let Some(run) = reach.find(set, None)? else { return Ok(None) };
    let mut witness = Witness::new(reach, run);
    witness.prepare(Act::Tick, set)?;
    let size =
        scope.states.map_or(system.inventory.lane_states[scope.lane.index()].len(), <[_]>::len);
    let mut ticks: Vec<(Point, Vec<(StateId, TransitionId)>)> = Vec::new();
    for _ in 0..64 + 6 * size {
        let start = witness.point();
        witness.run(Command::TICK)?;
        ticks.push((start, moves_of(witness.runner(), scope.lane)));
    }
    let repeats_from = |period: usize| {
        (period..ticks.len())
            .rfind(|&tick| ticks[tick].1 != ticks[tick - period].1)
            .map_or(0, |tick| tick + 1 - period)
    };
    let (third, lead_ins) = (ticks.len() / 3, (1..).map(|period| (repeats_from(period), period)));
    let (lead_in, period) =
        lead_ins.take(third).find(|&(lead_in, _)| lead_in <= third).unwrap_or((0, third));
    let moves =
        ticks[lead_in..lead_in + period].iter().flat_map(|(_, moves)| moves).copied().collect();
    let start = ticks.swap_remove(lead_in).0;
    Ok(Some(Cycle {
        lane: scope.lane,
        run,
        set,
        lead_in: lead_in as u64,
        ticks: period as u64,
        start,
        moves,
    }))
}

/// The transitions of the last step that entered or resumed a state of `lane`.
fn moves_of(runner: &Runner, lane: LaneId) -> Vec<(StateId, TransitionId)> {
    let (mut moves, mut last_taken) = (Vec::new(), None);
    for &effect in runner.effects() {
        match effect {
            Effect::Took { transition, from } => last_taken = Some((from, transition)),
            Effect::Entered(state) | Effect::Resumed(state)
                if runner.program().layout.lane_of(state) == lane =>
            {
                moves.extend(last_taken.take());
            }
            _ => {}
        }
    }
    moves
}
