//! Conditions as logic, the search over runs, witnesses and equivalence.

#[cfg(test)]
pub mod brute_force;
pub mod choices;
pub mod cycles;
pub mod logic;
pub mod runs;
pub mod tour;
pub mod witness;

/// Units of work that one machine gets unless the user asks for more.
pub const DEFAULT_BUDGET: u64 = 100_000_000;
