//! The arguments that name a machine.

use std::path::{Path, PathBuf};

use super::error::Error;
pub use crate::tasks::input::*;

/// A file, and which of its machines to use.
#[derive(clap::Args)]
pub struct MachineArgs {
    /// A definition or an engine file; `-` is stdin
    pub file: PathBuf,

    /// The machine to use, where the file holds several
    #[arg(short, long, value_name = "NAME")]
    pub machine: Option<String>,
}

impl MachineArgs {
    pub fn load(&self) -> Result<Loaded, Error> {
        load(&self.file, self.machine.as_deref())
    }
}

pub fn refuse_stdin_twice(machine: &Path, script: &Path) -> Result<(), Error> {
    if is_stdin(machine) && is_stdin(script) {
        let help = "name a file for the one or the other";
        return Err(Error::with_help("the machine and the script cannot both be stdin", help));
    }
    Ok(())
}
