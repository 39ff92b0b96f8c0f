//! `fsm sim`

pub mod play;

use std::io::{self, BufWriter};
use std::path::PathBuf;

use super::console::Console;
use super::error::Outcome;
use super::input::MachineArgs;
use crate::sim::trace::{Text, Trace};

/// Run a machine on a script or a recording, or by hand at a prompt
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  fsm sim hero.fsm.yaml hero.sim")]
pub struct Args {
    #[command(flatten)]
    machine: MachineArgs,

    /// A script, or a recording in CSV, TSV or JSON Lines; `-` is stdin
    #[arg(default_value = "-")]
    script: PathBuf,

    /// Say what stopped each transition that was not taken
    #[arg(long)]
    why: bool,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let machine = args.machine.load()?.machine;
    let format = Text::new(console.style().color);
    let mut out = BufWriter::new(io::stdout().lock());
    let mut trace = Trace::new(&machine, &format, args.why, &mut out);
    let played = play::play(&args.script, &machine, &mut trace, &mut |it| console.warn(it))?;
    trace.finish(Some(&played.session))?;
    Ok(played.report(console))
}
