//! The frame rates that need no check of their own.

use crate::model::{Kind, Machine, Move, Nanos, Transition, TransitionId, time};

/// The rates in classes that no rule can tell apart. `tick_rate` is the first of the first.
pub fn alike_rates(machine: &Machine) -> Vec<Vec<u32>> {
    let mut classes = vec![vec![machine.tick_rate]];
    let is_about_order = machine.frame_rates.len() > 1 && only_order_counts(machine);
    for &rate in machine.frame_rates.iter().filter(|&&rate| rate != machine.tick_rate) {
        let is_alike = |class: &&mut Vec<u32>| {
            is_about_order && gaps(machine, class[0]) == gaps(machine, rate)
        };
        match classes.iter_mut().find(is_alike) {
            Some(class) => class.push(rate),
            None => classes.push(vec![rate]),
        }
    }
    classes
}

/// Whether one clock runs at a time, and a tick that stays in its state changes nothing else. Then
/// it matters in which order a state's times come, and not how long the waits between them are.
fn only_order_counts(machine: &Machine) -> bool {
    let counts_ticks = |it: &Transition| {
        let stays = it.movement == Move::Internal && it.answers(None);
        it.held_for.is_some()
            || matches!(it.movement, Move::Push(_))
            || !it.guard.condition.edges().is_empty()
            || stays && it.actions.iter().any(|action| action.var().is_some())
    };
    let times_a_parent = |id: TransitionId| {
        machine[id].is_timed() && machine.sources(id).any(|it| !machine[it].is_leaf())
    };
    machine.timers.is_empty()
        && !machine.has_luck()
        && machine.never.iter().all(|clause| clause.held_for.is_none())
        && machine
            .states
            .iter()
            .all(|it| !it.parallel && it.update.iter().all(|action| action.var().is_none()))
        && !machine.transitions.iter().any(counts_ticks)
        && !machine.transition_ids().any(times_a_parent)
}

/// The ticks from each time that a state tests to its next, and those that each buffer lasts.
fn gaps(machine: &Machine, rate: u32) -> Vec<u64> {
    /// No rule looks further ahead than two ticks.
    const LONG: u64 = 3;
    let ticks = |duration: Nanos| duration.div_ceil(time::tick_length(rate));
    let times =
        |id: &TransitionId| [machine[*id].after.fixed(), machine[*id].before.map(|it| it.value)];
    let buffers = machine
        .variables
        .iter()
        .filter(|it| it.kind == Kind::Trigger)
        .filter_map(|it| Some(it.lasts?.value));
    let mut gaps: Vec<u64> = buffers.map(ticks).collect();
    let mut shared: Vec<Nanos> =
        machine.wildcards.iter().flat_map(times).flatten().chain([0]).collect();
    shared.sort_unstable();
    shared.dedup();
    for state in &machine.states {
        let mut own: Vec<Nanos> =
            state.transitions.iter().flat_map(times).flatten().chain(shared.clone()).collect();
        own.sort_unstable();
        gaps.extend(own.windows(2).map(|pair| ticks(pair[1]) - ticks(pair[0])));
    }
    gaps.into_iter().map(|gap| gap.min(LONG)).collect()
}
