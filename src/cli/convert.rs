//! `fsm convert`

use super::console::Console;
use super::error::{Answer, Outcome};
use super::input::MachineArgs;
use super::output::OutputArgs;
use crate::tasks::convert::convert;

/// Write any machine as a definition (*.fsm.yaml)
///
/// Where the definition is not quite what the engine runs, that is said on stderr and in a comment
/// at its top. FILE is only read.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsm convert Hero.controller -o hero.fsm.yaml
  fsm convert Hero.controller --machine 'Upper Body'
  fsm convert player.tscn")]
pub struct Args {
    #[command(flatten)]
    input: MachineArgs,

    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let converted = convert(args.input.load()?);
    args.output.write_definition(converted.yaml, &args.input.file, console)?;
    for sentence in &converted.approximations {
        console.note(&format!("approximated: {sentence}"));
    }
    for warning in &converted.warnings {
        console.warn(warning);
    }
    Ok(Answer::Yes)
}
