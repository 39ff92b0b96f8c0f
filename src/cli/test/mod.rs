//! `fsm test`

mod report;
mod run;

use std::path::{Path, PathBuf};

use super::console::Console;
use super::error::{Error, Outcome};
use super::output::OutputArgs;
use super::search;
use crate::model::name::counted;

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

    #[command(flatten)]
    output: OutputArgs,
}

fn parse_percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').parse().ok();
    percent.filter(|it| (0.0..=100.0).contains(it)).ok_or("expected a number from 0 to 100")
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let search = search::find(&args.paths, is_script);
    if search.files.is_empty() && search.errors.is_empty() {
        let help = "fsm looks for *.sim; `fsm test --generate FILE` writes some to start from";
        return Err(search::nothing_found("script", &args.paths, help));
    }
    let results = run::all(&search.files, args.min_coverage);
    results.cases.iter().flat_map(|case| &case.warnings).for_each(|it| console.warn(it));
    let text = report::text(&results, args.output.style(console));
    let inputs = search.files.iter().chain(&results.machine_files).map(PathBuf::as_path);
    args.output.write(text, &inputs.collect::<Vec<_>>(), console)?;
    let mut errors = search.errors;
    if let broken @ 1.. = results.tally().broken {
        errors.push(Error::new(format!("{} could not run", counted(broken, "script"))));
    }
    console.fail_with(errors)?;
    Ok((results.tally().failed == 0 && results.shortfall().is_none()).into())
}

fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("sim"))
}
