//! `fsm diff`

mod json;
mod markdown;
mod text;

use std::path::{Path, PathBuf};

use super::budget::BudgetArgs;
use super::console::Console;
use super::error::{Answer, Error, Outcome};
use super::input::{is_stdin, load_loosely};
use super::output::OutputArgs;
use crate::analysis::diff::Ignored;
use crate::model::Machine;
use crate::model::name::{code, counted};
use crate::render::json_text;
use crate::tasks::review::{self, Comparison, Entry, Status};

/// Prove that two machines behave the same, or show a run that tells them apart
///
/// It compares all that generated code lets the game see, over every run at each frame rate: the
/// states, the calls to the game, the animations, the data, the parameters, vars, timers and consts,
/// and the stack. All of these are matched by name. Where the two differ, it also lists the facts that
/// were true of the old one and are lost.
#[derive(clap::Args)]
#[command(
    override_usage = "\
fsm diff [OPTIONS] <OLD> <NEW>
       fsm diff [OPTIONS] --since <REV> [PATH]...",
    after_help = "\
Examples:
  fsm diff old.fsm.yaml new.fsm.yaml
  fsm diff old.fsm.yaml new.fsm.yaml --ignore-names  Check a refactoring
  fsm diff --since HEAD                              Review what is not yet committed
  fsm diff --since origin/main --format markdown     The same for a pull request"
)]
pub struct Args {
    /// The machine as it was and as it is, of which `-` is stdin. With --since: files and folders
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Compare each machine that has changed since this git revision, by default below this folder
    #[arg(long, value_name = "REV", conflicts_with = "machine")]
    since: Option<String>,

    /// The machine to use, in each file that holds several
    #[arg(short, long, value_name = "NAME")]
    machine: Option<String>,

    /// Do not compare the names of states
    #[arg(long)]
    ignore_names: bool,

    /// Do not compare vars and timers, only what they make the machine do
    #[arg(long)]
    ignore_vars: bool,

    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    budget: BudgetArgs,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    #[value(alias = "text")]
    Human,
    Json,
    Markdown,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let ignored = Ignored { names: args.ignore_names, vars: args.ignore_vars };
    match (&args.since, &args.paths[..]) {
        (Some(revision), _) => run_since(&args, revision, ignored, console),
        (None, [old, new]) => run_on_two(&args, [old, new], ignored, console),
        _ => Err(Error::with_help(
            "diff compares two machines",
            "run `fsm diff OLD NEW`, or `fsm diff --since REV`",
        )),
    }
}

fn run_on_two(args: &Args, paths: [&Path; 2], ignored: Ignored, console: &Console) -> Outcome {
    if paths.into_iter().all(is_stdin) {
        return Err(Error::new("only one of the two machines can come from stdin"));
    }
    let [old, new] = load_both(paths, args.machine.as_deref())?;
    args.budget.check_assumptions(&old, paths[0])?;
    args.budget.check_assumptions(&new, paths[1])?;
    let comparison = Comparison::of(&old, &new, ignored, args.budget.budget);
    let comparison = comparison.map_err(|why| args.budget.undecided(why))?;
    let text = match args.format {
        Format::Human => text::comparison(&comparison, ignored, args.output.style(console)),
        Format::Json => json_text(&json::comparison(&comparison)),
        Format::Markdown => markdown::comparison(&comparison, ignored),
    };
    args.output.write(text, &paths, console)?;
    Ok(Answer::from(comparison.verdict.is_equivalent()))
}

fn run_since(args: &Args, revision: &str, ignored: Ignored, console: &Console) -> Outcome {
    let paths = if args.paths.is_empty() { &[PathBuf::from(".")][..] } else { &args.paths };
    let entries = review::since(revision, paths, ignored, args.budget.budget)?;
    let text = match args.format {
        Format::Human => text::review(&entries, revision, ignored, args.output.style(console)),
        Format::Json => json_text(&json::review(&entries, revision)),
        Format::Markdown => markdown::review(&entries, revision, ignored),
    };
    let files: Vec<&Path> = entries.iter().map(|it| Path::new(&it.file)).collect();
    args.output.write(text, &files, console)?;
    let is_open = |it: &&Entry| matches!(it.status, Status::Undecided(_) | Status::DoesNotLoad(_));
    match entries.iter().filter(is_open).count() {
        0 => Ok(Answer::from(entries.iter().all(is_harmless))),
        open => Err(Error::new(format!("{} could not be compared", counted(open, "machine")))),
    }
}

fn is_harmless(entry: &Entry) -> bool {
    matches!(&entry.status, Status::Compared(it) if it.verdict.is_equivalent())
}

/// A file with one machine need not have it under the name that picks among the other's.
fn load_both([old, new]: [&Path; 2], wanted: Option<&str>) -> Result<[Machine; 2], Error> {
    // The rest of one file is let go before the other is read, which halves the memory needed.
    let load = |path| load_loosely(path, wanted).map(|it| it.machine);
    let both = [load(old)?, load(new)?];
    match wanted {
        Some(wanted) if both.iter().all(|it| it.name != wanted) => Err(Error::with_help(
            format!("neither file has a machine {}", code(wanted)),
            "each holds just one, so leave out --machine",
        )),
        _ => Ok(both),
    }
}
