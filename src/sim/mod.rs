//! Running a machine on given input: scripts, what they expect, and the trace of what happened.

#[cfg(feature = "cli")]
pub mod choices;
#[cfg(feature = "cli")]
pub mod coverage;
#[cfg(feature = "cli")]
pub mod expect;
pub mod files;
#[cfg(feature = "cli")]
mod observer;
pub mod parse;
#[cfg(feature = "cli")]
pub mod recording;
#[cfg(feature = "cli")]
pub mod regression;
pub mod script;
#[cfg(feature = "cli")]
pub mod session;
#[cfg(feature = "cli")]
pub mod trace;
#[cfg(feature = "cli")]
pub mod warnings;
#[cfg(feature = "cli")]
pub mod why;
#[cfg(feature = "cli")]
pub mod words;

#[cfg(feature = "cli")]
pub use observer::{Cause, Choice, Observer, Step};
pub use script::{Command, Expectation, Line, Script};
#[cfg(feature = "cli")]
pub use session::{Failure, Session};
