//! The settings in which a machine is checked: one for each of its frame rates.

use std::borrow::Cow;

use crate::model::Machine;
use crate::model::name::listed;

/// The machine in each of its settings. The first is at its own `tick_rate`.
pub fn all(machine: &Machine) -> Vec<Cow<'_, Machine>> {
    let others = machine.frame_rates.iter().filter(|&&rate| rate != machine.tick_rate);
    [&machine.tick_rate].into_iter().chain(others).map(|&rate| at_rate(machine, rate)).collect()
}

/// The machine in a game that ticks at `rate`.
pub fn at_rate(machine: &Machine, rate: u32) -> Cow<'_, Machine> {
    if rate == machine.frame_rate {
        return Cow::Borrowed(machine);
    }
    let mut other = Machine { frame_rate: rate, ..machine.clone() };
    other.never.retain(|clause| !clause.is_in_ticks);
    Cow::Owned(other)
}

/// The rate of a verdict that was checked at just one.
pub fn only(rates: &[u32]) -> Option<u32> {
    if let &[only] = rates { Some(only) } else { None }
}

/// As `in_words`, after a space. Nothing for no rates.
pub fn phrase(rates: &[u32]) -> String {
    if rates.is_empty() { String::new() } else { format!(" {}", in_words(rates)) }
}

/// "at 30 and 60 ticks a second"
pub fn in_words(rates: &[u32]) -> String {
    let unit = if rates == [1] { "tick" } else { "ticks" };
    format!("at {} {unit} a second", listed(rates.iter().map(u32::to_string), "and"))
}
