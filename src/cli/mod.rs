//! The command line: a file a subcommand. Exit codes and the terminal are dealt with here alone.

mod budget;
mod completions;
mod console;
mod convert;
mod diff;
mod dot;
mod error;
mod explain;
mod facts;
mod find;
mod generate;
mod graphviz;
mod input;
mod lint;
mod list;
mod lsp;
#[cfg(test)]
mod manual;
mod merge;
mod new;
mod output;
mod rename;
mod search;
mod signals;
mod sim;
mod studio;
mod test;
mod time_unit;
mod unified;

use std::process::ExitCode;

use clap::{ColorChoice, CommandFactory, Parser, Subcommand};

use self::console::Console;
use self::error::{Answer, Outcome};

/// Find the faults in game state machines before anyone plays
#[derive(Parser)]
#[command(
    name = "fsm",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  fsm new hero                       Start a definition and a test for it
  fsm lint                           Check every machine below this folder
  fsm sim hero.fsm.yaml hero.sim     Replay a script
  fsm dot hero.fsm.yaml -o hero.svg  Draw it

Exit status: 0 if all is well, 1 if the answer is no, 2 if fsm could not run."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// When to use colour. `auto` means on a terminal, unless NO_COLOR is set
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 900)]
    color: ColorChoice,
}

#[derive(Subcommand)]
enum Command {
    Lint(lint::Args),
    Facts(facts::Args),
    Find(find::Args),
    Sim(sim::Args),
    Test(test::Args),
    Dot(dot::Args),
    Gen(generate::Args),
    Merge(merge::Args),
    Diff(diff::Args),
    List(list::Args),
    Convert(convert::Args),
    Rename(rename::Args),
    New(new::Args),
    Studio(studio::Args),
    Lsp(lsp::Args),
    Explain(explain::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self, console: &Console) -> Outcome {
        match self {
            Self::Lint(args) => lint::run(args, console),
            Self::Facts(args) => facts::run(args, console),
            Self::Find(args) => find::run(args, console),
            Self::Sim(args) => sim::run(args, console),
            Self::Test(args) => test::run(args, console),
            Self::Dot(args) => dot::run(args, console),
            Self::Gen(args) => generate::run(args, console),
            Self::Merge(args) => merge::run(args, console),
            Self::Diff(args) => diff::run(args, console),
            Self::List(args) => list::run(args, console),
            Self::Convert(args) => convert::run(args, console),
            Self::Rename(args) => rename::run(args, console),
            Self::New(args) => new::run(args, console),
            Self::Studio(args) => studio::run(args, console),
            Self::Lsp(args) => lsp::run(args),
            Self::Explain(args) => explain::run(args, console),
            Self::Completions(args) => completions::run(args, Cli::command(), console),
        }
    }
}

pub fn main() -> ExitCode {
    // Windows' shells leave wildcards to the program.
    let cli = Cli::parse_from(wild::args_os());
    let console = Console::new(cli.color);
    match cli.command.run(&console) {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(1),
        Err(error) if error.is_closed_pipe() => ExitCode::SUCCESS,
        Err(error) => {
            console.tell(&error.render(console.error_style()));
            ExitCode::from(2)
        }
    }
}
