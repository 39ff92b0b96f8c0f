//! `fsm test`

mod generate;
mod junit;
mod report;

use std::path::{Path, PathBuf};

use super::console::Console;
use super::error::{Error, Outcome};
use super::output::OutputArgs;
use super::search;
use crate::analysis::DEFAULT_BUDGET;
use crate::model::name::counted;
use crate::tasks;

/// Run every script against its machine, and show what they leave uncovered
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsm test                              Run every *.sim below this folder
  fsm test ai --min-coverage 90         Fail if the scripts cover too little
  fsm test --format junit -o junit.xml  Report to a CI server
  fsm test --generate hero.fsm.yaml     Write scripts that take every live transition")]
pub struct Args {
    /// Scripts, or folders to search for *.sim; `-` is stdin
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Fail if less than this share of all states and transitions is covered
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    min_coverage: Option<f64>,

    /// Exit with 0 even if no script is found
    #[arg(long, conflicts_with = "generate")]
    allow_empty: bool,

    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    output: OutputArgs,

    /// Write scripts that take every live transition of FILE's machine, and run nothing. They go
    /// beside FILE, or to the file or folder that --output names, and replace others only with --force
    #[arg(long, value_name = "FILE", conflicts_with_all = ["paths", "min_coverage", "format"])]
    #[arg(help_heading = GENERATING)]
    generate: Option<PathBuf>,

    /// The machine to use, where the file holds several
    #[arg(short, long, value_name = "NAME", requires = "generate", help_heading = GENERATING)]
    machine: Option<String>,

    /// Units of work to spend on finding the runs
    #[arg(long, value_name = "UNITS", default_value_t = DEFAULT_BUDGET)]
    #[arg(requires = "generate", help_heading = GENERATING)]
    budget: u64,
}

const GENERATING: &str = "Generating scripts";

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    #[value(alias = "text")]
    Human,
    Junit,
}

fn parse_percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').parse().ok();
    percent.filter(|it| (0.0..=100.0).contains(it)).ok_or("expected a number from 0 to 100")
}

pub fn run(args: Args, console: &Console) -> Outcome {
    if let Some(file) = &args.generate {
        let (force, budget) = (args.output.force, args.budget);
        let (machine, output) = (args.machine.as_deref(), args.output.output.as_deref());
        return generate::run(&generate::Request { file, machine, output, force, budget }, console);
    }
    let search = search::find(&args.paths, is_script);
    let mut errors = search::report(&search, console);
    if search.files.is_empty() && errors.is_empty() && !args.allow_empty {
        let help = "fsm looks for *.sim; `fsm test --generate FILE` writes some to start from";
        return Err(search::nothing_found("script", &args.paths, help));
    }
    let results = tasks::test::run(&search.files, args.min_coverage);
    results.cases.iter().flat_map(|case| &case.warnings).for_each(|it| console.warn(it));
    let text = match args.format {
        Format::Human => report::text(&results, args.output.style(console)),
        Format::Junit => junit::document(&results),
    };
    let inputs = search.files.iter().chain(&results.other_inputs).map(PathBuf::as_path);
    args.output.write(text, &inputs.collect::<Vec<_>>(), console)?;
    if args.output.path().is_some() {
        console.tell(&report::totals(&results, console.error_style()));
    }
    if let broken @ 1.. = results.tally().broken {
        errors.push(Error::new(format!("{} could not run", counted(broken, "script"))));
    }
    console.fail_with(errors)?;
    Ok((results.tally().failed == 0 && results.shortfall().is_none()).into())
}

fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("sim"))
}
