//! Conditions as logic, the search over runs, witnesses and equivalence.

pub mod alike;
#[cfg(test)]
pub mod brute_force;
pub mod choices;
pub mod cycles;
pub mod diff;
pub mod logic;
pub mod merge;
pub mod picker;
pub mod runs;
pub mod tour;
pub mod witness;

/// Units of work that one machine gets unless the user asks for more.
pub const DEFAULT_BUDGET: u64 = 100_000_000;

/// The budget ran out before the question was decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfBudget;
