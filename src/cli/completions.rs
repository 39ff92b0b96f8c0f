//! `fsm completions`

use clap_complete::Shell;

use super::console::Console;
use super::error::{Answer, Outcome};

/// Print a script that makes a shell complete fsm's commands and options
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsm completions bash > ~/.local/share/bash-completion/completions/fsm
  fsm completions zsh > ~/.zfunc/_fsm
  fsm completions fish > ~/.config/fish/completions/fsm.fish
  fsm completions powershell >> $PROFILE")]
pub struct Args {
    /// The shell to write it for
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(args: Args, mut fsm: clap::Command, console: &Console) -> Outcome {
    // The generator panics if a write fails, so it does not get stdout itself.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut fsm, "fsm", &mut script);
    console.print(script)?;
    Ok(Answer::Yes)
}
