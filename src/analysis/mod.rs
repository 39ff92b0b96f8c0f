//! Proves things about a program: what its runs reach, its cycles, and which states or machines are
//! alike. docs/architecture.md has a worked example and a glossary.

mod budget;
pub mod cycles;
pub mod diff;
mod environment;
pub mod facts;
pub mod logic;
mod look;
pub mod merge;
pub mod reach;
pub mod settings;
pub mod system;
pub mod tour;
pub mod traversal;
pub mod witness;

pub use self::budget::{Budget, DEFAULT_BUDGET, Decided, Undecided};
pub use self::environment::Environment;
pub use self::reach::reached_states;
