//! The library behind `fsm`, a toolchain for game state machines.
//!
//! Its one job is to do from a build script what `fsm gen` does: see [`generate`]. Depend on it
//! with `default-features = false`, which leaves out the command line.

#![forbid(unsafe_code)]
// The folders that a build script needs also hold what only commands use.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod analysis;
mod build_script;
#[cfg(feature = "cli")]
mod cli;
mod codegen;
#[cfg(feature = "cli")]
mod diagram;
#[cfg(feature = "cli")]
mod engine;
mod files;
mod formats;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
#[cfg(feature = "cli")]
mod lint;
#[cfg(feature = "cli")]
mod lsp;
mod model;
mod program;
#[cfg(feature = "cli")]
mod project;
#[cfg(feature = "cli")]
mod render;
mod script;
#[cfg(feature = "cli")]
mod sim;
#[cfg(feature = "cli")]
mod studio;
#[cfg(feature = "cli")]
mod tasks;
#[cfg(test)]
mod testing;

pub use build_script::{Error, Options, generate};
/// The entry point of the `fsm` binary. It is not part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command_line;
