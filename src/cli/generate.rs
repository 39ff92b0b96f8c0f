//! `fsm gen`

use std::path::{Path, PathBuf};

use super::console::Console;
use super::error::{Answer, Outcome};
use super::input::{MachineArgs, read_script, refuse_stdin_twice};
use super::output::OutputArgs;
use crate::codegen::rust::{self, Extras, ScriptTest};

/// Write a machine as one Rust file that has no dependencies
#[derive(clap::Args)]
#[command(
    override_usage = "fsm gen <FILE> [OPTIONS]",
    after_help = "\
Examples:
  fsm gen hero.fsm.yaml -o src/hero.rs
  fsm gen hero.fsm.yaml -o src/hero.rs --check
  fsm gen hero.fsm.yaml -o src/hero.rs --serde --recorder --tests hero.sim"
)]
pub struct Args {
    #[command(flatten)]
    input: MachineArgs,

    /// Let serde save and load the machine, by names rather than numbers
    #[arg(long)]
    serde: bool,

    /// Add a wrapper that writes the machine's input as a script for `fsm sim`
    #[arg(long)]
    recorder: bool,

    /// Add a test for each script, which runs it against the generated code
    #[arg(long, value_name = "SCRIPT", num_args = 1..)]
    tests: Vec<PathBuf>,

    /// Write nothing, and exit 1 if the file named by -o is out of date
    #[arg(long)]
    check: bool,

    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    args.tests.iter().try_for_each(|script| refuse_stdin_twice(&args.input.file, script))?;
    let machine = args.input.load()?.machine;
    let (mut tests, mut errors) = (Vec::new(), Vec::new());
    for path in &args.tests {
        match read_script(path, &machine) {
            Ok((script, text)) => tests.push(ScriptTest::new(path, &text, script)),
            Err(error) => errors.push(error),
        }
    }
    console.fail_with(errors)?;

    let extras = Extras { serde: args.serde, recorder: args.recorder, tests };
    let source = rust::generate(&machine, &extras);
    if args.check {
        return args.output.check(source, console);
    }
    let inputs = args.tests.iter().chain([&args.input.file]);
    let inputs: Vec<&Path> = inputs.map(PathBuf::as_path).collect();
    args.output.write(source, &inputs, console)?;
    Ok(Answer::Yes)
}
