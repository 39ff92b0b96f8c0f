//! Source code that runs a machine.

pub mod rust;
