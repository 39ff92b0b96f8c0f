//! `fsm lsp`

use super::error::{Answer, Outcome};

/// Serve an editor: diagnostics, fixes, completion, hover and rename
///
/// It speaks the Language Server Protocol on stdin and stdout, for definitions, scripts and
/// fsm.config.yaml. The editor starts it.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsm lsp  As the command of a language server")]
pub struct Args {
    /// Has no effect. Some editors pass it
    #[arg(long)]
    stdio: bool,
}

pub fn run(_: Args) -> Outcome {
    Ok(Answer::from(crate::lsp::serve()))
}
