//! The library behind `fsm`, a toolchain for game state machines.

#![forbid(unsafe_code)]
// Without the command line, only what a build script needs is reached.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod analysis;
#[cfg(feature = "cli")]
mod cli;
mod engine;
mod export;
mod files;
mod formats;
#[cfg(feature = "cli")]
mod lint;
mod model;
mod sim;
#[cfg(test)]
mod testing;

/// The entry point of the `fsm` binary. It is not part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command_line;
