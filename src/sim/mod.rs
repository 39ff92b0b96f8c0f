//! Running a machine on given input: scripts, what they expect, and the trace of what happened.

#[cfg(feature = "cli")]
pub mod choices;
#[cfg(feature = "cli")]
pub mod coverage;
pub mod expect;
pub mod files;
mod observer;
pub mod parse;
#[cfg(feature = "cli")]
pub mod recording;
#[cfg(feature = "cli")]
pub mod regression;
pub mod script;
pub mod session;
#[cfg(feature = "cli")]
pub mod trace;
#[cfg(feature = "cli")]
pub mod warnings;
#[cfg(feature = "cli")]
pub mod why;
pub mod words;

pub use observer::{Cause, Choice, Observer, Step};
pub use script::{Command, Expectation, Line, Script};
pub use session::{Failure, Session};
