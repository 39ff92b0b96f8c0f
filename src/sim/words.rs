//! Phrases that failures, traces and the prompt share. All are safe to print.

use crate::engine::Runner;
use crate::model::name::{clipped, shown};
use crate::model::odds::CERTAIN;
use crate::model::time::{MILLISECOND, as_seconds};
use crate::model::{Machine, Nanos, StateId, TimerId};

/// States that are active together: `run + aiming`.
pub fn state_list(machine: &Machine, states: impl IntoIterator<Item = StateId>) -> String {
    let names: Vec<String> = states.into_iter().map(|id| shown(&machine[id].name)).collect();
    match &names[..] {
        [only] => only.clone(),
        _ => clipped(&names.join(" + "), 400),
    }
}

pub fn leaves(runner: &Runner) -> String {
    state_list(runner.machine(), runner.leaves())
}

/// "cooldown has 0.2 s to run"
pub fn timer_status(timer: TimerId, runner: &Runner) -> String {
    let name = shown(&runner.machine()[timer].name);
    match runner.time_left(timer) {
        None => format!("{name} is stopped"),
        Some(0) => format!("{name} has expired"),
        Some(left @ ..MILLISECOND) => format!("{name} has {} s to run", as_seconds(left)),
        Some(left) => format!("{name} has {} s to run", rounded_seconds(left)),
    }
}

/// To the nearest millisecond.
pub fn rounded_seconds(time: Nanos) -> String {
    as_seconds(time.saturating_add(MILLISECOND / 2) / MILLISECOND * MILLISECOND)
}

/// To three decimals, and never up to 1.
pub fn rounded_roll(number: u32) -> String {
    ((f64::from(number) / CERTAIN as f64 * 1000.0).round().min(999.0) / 1000.0).to_string()
}
