//! `fsm studio`

use std::io::{self, Write};
use std::path::PathBuf;

use tempfile::NamedTempFile;

use super::console::Console;
use super::error::{Answer, Outcome};
use super::signals;
use crate::studio::{Server, Studio};

/// Edit and play machines as graphs in a browser, and watch a running game
///
/// Each gesture is saved at once, as a small edit of the file. The first line of the output is the
/// address, which only this computer can open. Ctrl-C stops it.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsm studio                Every machine below this folder
  fsm studio hero.fsm.yaml  Just this one
  fsm studio --live runs    Also follow the recordings that a game writes to runs/")]
pub struct Args {
    /// A folder, or one file
    #[arg(default_value = ".")]
    path: PathBuf,

    /// Follow this recording as it grows, or each *.sim of this folder. It need not exist yet
    #[arg(long, value_name = "PATH")]
    live: Option<PathBuf>,

    /// Print the address, and open no browser
    #[arg(long)]
    no_open: bool,

    /// The port to listen on. By default, any that is free
    #[arg(long)]
    port: Option<u16>,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let (studio, server) =
        (Studio::new(&args.path, args.live)?, Server::bind(args.port.unwrap_or(0))?);
    console.print(format!("{}\n", server.url()))?;
    signals::guard_writes();
    let opened = (!args.no_open).then(|| open_browser(&server.url()));
    if let Some(Err(error)) = &opened {
        console.note(&format!("cannot open a browser ({error}): open the address above"));
    }
    server.run(&studio);
    Ok(Answer::Yes)
}

/// Other users can read a command line, so the token goes by way of a file that is the owner's alone.
fn open_browser(url: &str) -> io::Result<NamedTempFile> {
    let mut file = tempfile::Builder::new().prefix("fsm-studio-").suffix(".html").tempfile()?;
    write!(
        file,
        r#"<!doctype html><meta http-equiv="refresh" content="0; url={url}"><a href="{url}">fsm studio</a>"#
    )?;
    open::that_detached(file.path())?;
    Ok(file)
}
