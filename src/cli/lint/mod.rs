//! `fsm lint`

mod witnesses;

use std::path::{Path, PathBuf};

use super::budget::BudgetArgs;
use super::console::Console;
use super::error::{Answer, Error, Outcome};
use super::input::{display_name, is_stdin, read_document_as, read_text};
use super::output::{OutputArgs, write_file};
use super::search;
use crate::lint::Options;
use crate::lint::baseline::Baseline;
use crate::lint::file::FileReport;
use crate::lint::report::{Format, Report};
use crate::model::Rule;
use crate::model::name::{code, counted};
use crate::render::Severity;
use crate::tasks::paths::seen_from;

/// Find faults in machines
///
/// Each "never" is proved, and each "can" comes with a script that `fsm sim` replays.
/// `fsm explain` lists the rules.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsm lint                                   Check every machine below this folder
  fsm lint hero.fsm.yaml --notes             Look for the lesser things too
  fsm lint Assets --format github            Annotate a pull request
  fsm lint --baseline fsm-baseline.json      Fail only on new findings")]
pub struct Args {
    /// Files, or folders to search; `-` is stdin
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    output: OutputArgs,

    /// Check only the machines of this name
    #[arg(short, long, value_name = "NAME")]
    machine: Option<String>,

    /// Look for notes too
    #[arg(long)]
    notes: bool,

    /// Do not report RULE; may be repeated
    #[arg(long, value_name = "RULE", value_parser = parse_rule, value_delimiter = ',')]
    allow: Vec<Rule>,

    /// Report RULE as an error, even if it is a note; may be repeated
    #[arg(long, value_name = "RULE", value_parser = parse_rule, value_delimiter = ',')]
    deny: Vec<Rule>,

    /// The least level that makes the exit status 1
    #[arg(long, value_name = "LEVEL", value_enum, default_value = "warning")]
    fail_on: Severity,

    /// Take it that game code travels to STATE; may be repeated
    #[arg(long, value_name = "STATE")]
    external: Vec<String>,

    /// Pass over the findings that FILE lists
    #[arg(long, value_name = "FILE", conflicts_with = "write_baseline")]
    baseline: Option<PathBuf>,

    /// Accept all present findings, by listing them in FILE
    #[arg(long, value_name = "FILE")]
    write_baseline: Option<PathBuf>,

    /// Save each witness in DIR, as a script that `fsm test` runs
    #[arg(long, value_name = "DIR")]
    witness_dir: Option<PathBuf>,

    #[command(flatten)]
    budget: BudgetArgs,

    /// Exit with 0 even if no machine is found
    #[arg(long)]
    allow_empty: bool,

    /// The name to give stdin, which also picks its format
    #[arg(long, value_name = "FILE")]
    stdin_filename: Option<PathBuf>,
}

pub fn parse_rule(name: &str) -> Result<Rule, String> {
    Rule::named(name).ok_or_else(|| format!("there is no such rule; {}", Rule::advice_for(name)))
}

/// One file, linted.
struct Linted {
    /// Where it is, or is said to be.
    path: PathBuf,
    report: FileReport,
    /// Which of `--external` it has.
    externals: Vec<String>,
    /// It holds more machines than those that were checked, or several of those.
    has_several: bool,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let options = Options {
        notes: args.notes || args.fail_on == Severity::Note,
        allow: args.allow.clone(),
        deny: args.deny.clone(),
        budget: args.budget.budget,
    };
    let mut baseline = args.baseline.as_deref().map(read_baseline).transpose()?.unwrap_or_default();
    let search = search::find(&args.paths, search::may_hold_machine);
    search::note_links(&search, console);
    let search::Search { files, mut errors, .. } = search;
    let mut inputs = search::inputs(&args.paths, &files);
    inputs.extend(args.baseline.as_deref());
    let mut linted = Vec::new();
    for result in search::in_parallel(&files, |path| lint_file(path, &args, &options)) {
        match result {
            Ok(file) => linted.extend(Some(file).filter(|file| file.report.counts)),
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() && !(args.allow_empty && linted.is_empty()) {
        errors.extend(unmatched(&args, &linted));
    }

    let mut accepted = 0;
    if let Some(path) =
        args.baseline.as_ref().or(args.write_baseline.as_ref().filter(|_| errors.is_empty()))
    {
        let names: Vec<String> = linted.iter().map(|file| seen_from(path, &file.path)).collect();
        if args.write_baseline.is_some() {
            linted.iter().zip(&names).for_each(|(file, name)| baseline.accept(&file.report, name));
            write_file(path, baseline.text().as_bytes(), &inputs)?;
        }
        accepted = linted
            .iter_mut()
            .zip(&names)
            .map(|(file, name)| baseline.remove_from(&mut file.report, name))
            .sum();
        if args.write_baseline.is_some() {
            console.note(&format!(
                "wrote {} to {}",
                counted(accepted, "finding"),
                display_name(path)
            ));
        }
    }
    if let Some(folder) = &args.witness_dir {
        errors.extend(witnesses::save(folder, &mut linted).err());
    }

    let report = Report {
        files: linted.into_iter().map(|file| file.report).collect(),
        accepted,
        fail_on: args.fail_on,
    };
    args.output.write(report.render(args.format, args.output.style(console)), &inputs, console)?;
    console.fail_with(errors)?;
    Ok(Answer::from(!report.fails()))
}

fn lint_file(path: &Path, args: &Args, options: &Options) -> Result<Linted, Error> {
    let name = args.stdin_filename.as_deref().filter(|_| is_stdin(path)).unwrap_or(path);
    let mut document = read_document_as(path, name)?;
    let has_several = document.has_several();
    if let Some(name) = &args.machine {
        document.definitions.retain(|definition| definition.machine.name == *name);
    }
    let mut externals = Vec::new();
    for state in document.definitions.iter_mut().flat_map(|it| &mut it.machine.states) {
        if args.external.contains(&state.name) {
            state.external = true;
            externals.push(state.name.clone());
        }
    }
    let report = FileReport::new(display_name(name), document, options);
    Ok(Linted { path: name.to_owned(), report, externals, has_several })
}

/// The error for a path or a name that matched nothing, so that a slip cannot pass as clean.
fn unmatched(args: &Args, linted: &[Linted]) -> Option<Error> {
    if linted.is_empty() {
        return Some(match &args.machine {
            Some(name) => search::nothing_found(
                &format!("machine {}", code(name)),
                &args.paths,
                "`fsm list` shows their names",
            ),
            None => search::nothing_found("machine", &args.paths, search::MACHINE_FILES),
        });
    }
    // A machine that did not load may be the one that has the state.
    let all_loaded =
        linted.iter().flat_map(|file| &file.report.entries).all(|entry| entry.machine.is_some());
    let is_missing =
        |name: &&String| all_loaded && !linted.iter().any(|file| file.externals.contains(name));
    let name = args.external.iter().find(is_missing)?;
    Some(Error::new(format!(
        "--external names {}, which is a state of no machine here",
        code(name)
    )))
}

fn read_baseline(path: &Path) -> Result<Baseline, Error> {
    Baseline::parse(&read_text(path)?).map_err(|cause| {
        Error::with_help(
            format!("{} is not a baseline: {cause}", display_name(path)),
            "--write-baseline makes one",
        )
    })
}
