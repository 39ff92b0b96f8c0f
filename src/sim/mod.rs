//! Running a machine on given input: scripts, what they expect, and the trace of what happened.

pub mod expect;
pub mod parse;
pub mod script;
pub mod session;

pub use script::{Command, Expectation, Script};
pub use session::{Cause, Failure, Observer, Session, Step};
