//! Running a machine on given input: what scripts expect, recordings, and traces.

pub mod choices;
pub mod coverage;
pub mod expect;
mod observer;
mod path;
pub mod prospects;
pub mod recording;
pub mod regression;
pub mod session;
pub mod trace;
pub mod warnings;
pub mod why;
pub mod words;

pub use self::observer::{Cause, Choice, Observer, Step};
pub use self::session::{Failure, Session};
pub use crate::script::{Command, Expectation, Script};
