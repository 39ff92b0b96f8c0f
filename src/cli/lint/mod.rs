//! `fsm lint`

mod fixing;
mod witnesses;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::budget::BudgetArgs;
use super::console::Console;
use super::error::{Answer, Error, Outcome};
use super::input::{display_name, read_text};
use super::output::OutputArgs;
use super::search;
use crate::files::overwrite::Product;
use crate::files::paths::relative_to_repository;
use crate::lint::Options;
use crate::lint::baseline::Baseline;
use crate::lint::file::Entry;
use crate::lint::report::{Format, Report};
use crate::model::Rule;
use crate::model::name::{code, counted, listed, shown};
use crate::render::Severity;
use crate::tasks::fix::{self, Shown};
use crate::tasks::input::is_stdin;
use crate::tasks::lint::{Linted, Linter, Request, is_of_interest};
use crate::tasks::paths::seen_from;

/// Find faults in machines
///
/// Each "never" is proved, and each "can" comes with a script that `fsm sim` replays.
/// In a Unity or Godot project, the scripts and assets are read too.
/// `fsm explain` lists the rules.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsm lint                                   Check every machine below this folder
  fsm lint hero.fsm.yaml --notes             Look for the lesser things too
  fsm lint --fix                             Apply the fixes that are proved safe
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

    /// Check one more tuning: the defaults, with this knob at this value; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_knob)]
    tune: Vec<(String, String)>,

    /// Read this configuration, and not the nearest fsm.config.yaml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// Pass over the files that the configuration excludes, even if they are named
    #[arg(long)]
    force_exclude: bool,

    /// Do not read the scripts and assets of a Unity or Godot project
    #[arg(long)]
    no_project: bool,

    /// Pass over the findings that FILE lists
    #[arg(long, value_name = "FILE", conflicts_with = "write_baseline")]
    baseline: Option<PathBuf>,

    /// Accept all present findings, by listing them in FILE
    #[arg(long, value_name = "FILE")]
    write_baseline: Option<PathBuf>,

    #[command(flatten)]
    fixing: fixing::FixArgs,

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

fn parse_knob(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').ok_or("write a knob and its value, as in `sight=20`")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

impl Args {
    fn request(&self) -> Request<'_> {
        Request {
            options: Options {
                notes: self.notes || self.fail_on == Severity::Note,
                allow: self.allow.clone(),
                deny: self.deny.clone(),
                budget: self.budget.budget,
                external: self.external.clone(),
                tune: self.tune.clone(),
            },
            config: self.config.as_deref(),
            reads_projects: !self.no_project,
            named: &self.paths,
            excludes_named: self.force_exclude,
            machine: self.machine.as_deref(),

            stdin_name: self.stdin_filename.as_deref(),
        }
    }
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let mut baseline = args.baseline.as_deref().map(read_baseline).transpose()?.unwrap_or_default();
    let search = search::find(&args.paths, is_of_interest);
    let mut errors = search::report(&search, console);
    let linter = Linter::new(args.request(), search.files.clone())?;
    linter.warnings.iter().for_each(|warning| console.warn(warning));
    let mut inputs = search::inputs(&args.paths, &search.files);
    inputs.extend(args.baseline.as_deref().into_iter().chain(linter.configs.paths()));
    if args.fixing.fix || args.fixing.diff {
        let has_fixes = fixing::run(&args.fixing, &linter, &mut errors, console)?;
        if args.fixing.diff {
            console.fail_with(errors)?;
            return Ok(Answer::from(!has_fixes));
        }
    }
    let mut linted = lint_all(&linter, &mut errors, console);
    let scripts = linter.checked_scripts();
    // A script or an override controller is worth checking with no machine beside it.
    let may_be_empty =
        args.allow_empty || args.machine.is_none() && (scripts > 0 || linter.has_overrides());
    let has_machine = linted.iter().any(|file| file.report.counts);
    if errors.is_empty() && (has_machine || !may_be_empty) {
        errors.extend(unmatched(&args, &linted));
    }

    let mut accepted = 0;
    if let Some(path) =
        args.baseline.as_ref().or(args.write_baseline.as_ref().filter(|_| errors.is_empty()))
    {
        let names: Vec<String> = linted.iter().map(|file| seen_from(path, &file.path)).collect();
        if args.write_baseline.is_some() {
            linted.iter().zip(&names).for_each(|(file, name)| baseline.accept(&file.report, name));
            args.output.writer(Product::Report, &inputs).write(path, baseline.text().as_bytes())?;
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
    fold_skipped(&mut linted);
    let shown = match args.format {
        Format::Human => Some(Shown::First),
        Format::Json | Format::Sarif => Some(Shown::All),
        _ => None,
    };
    if let Some(shown) = shown {
        linted
            .par_iter_mut()
            .for_each(|file| fix::offer(&linter, &file.path, &mut file.report, shown));
    }
    if let Some(folder) = &args.witness_dir {
        let writer = args.output.writer(Product::Script, &inputs);
        errors.extend(witnesses::save(folder, &mut linted, writer).err());
    }

    if matches!(args.format, Format::Github | Format::Sarif) {
        // GitHub reads paths from there, whatever the working folder is.
        for file in linted.iter_mut().filter(|it| !is_stdin(&it.path)) {
            if let Some(path) = relative_to_repository(&file.path) {
                file.report.name = display_name(&path);
            }
        }
    }
    let report = Report {
        files: linted.into_iter().map(|file| file.report).collect(),
        scripts,
        accepted,
        fail_on: args.fail_on,
    };
    args.output.write(report.render(args.format, args.output.style(console)), &inputs, console)?;
    console.fail_with(errors)?;
    Ok(Answer::from(!report.fails()))
}

/// The files that hold a machine or have a finding.
fn lint_all(linter: &Linter, errors: &mut Vec<Error>, console: &Console) -> Vec<Linted> {
    let mut linted = Vec::new();
    for result in search::in_parallel(&linter.files, |path| linter.lint(path)) {
        match result {
            Ok(file) => linted.push(file),
            Err(error) => errors.push(error),
        }
    }
    let pointers = linted.iter().filter(|file| file.is_scene_pointer);
    let pointers: Vec<&Path> = pointers.map(|file| file.path.as_path()).collect();
    if let Some((note, message)) = linter.lint_pointers(&pointers) {
        // Without it, a checkout that lacks its scenes would look clean.
        if note.report.entries.is_empty() && linter.wants(Rule::SkippedFile, &note.path) {
            console.note(&message);
        }
        linted.push(note);
    }
    linter.gaps().for_each(|gap| console.note(&gap));
    linted.extend(linter.lint_scripts());
    linted.retain(|file| file.report.counts || !file.report.entries.is_empty());
    linted
}

/// Files that are skipped for the same reason have one cause, and the first has the warning for all.
fn fold_skipped(linted: &mut [Linted]) {
    let mut by_reason: BTreeMap<String, Vec<&mut Linted>> = BTreeMap::new();
    for file in linted {
        if let [Entry { finding, identity, .. }] = &file.report.entries[..]
            && (finding.rule, finding.severity) == (Rule::SkippedFile, Severity::Warning)
        {
            by_reason.entry(identity.clone()).or_default().push(file);
        }
    }
    for files in by_reason.values_mut() {
        let [first, others @ ..] = &mut files[..] else { continue };
        if !others.is_empty() {
            let names = listed(others.iter().map(|it| shown(&it.report.name)), "and");
            let verb = if others.len() == 1 { "is" } else { "are" };
            first.report.entries[0].finding.message += &format!(", and so {verb} {names}");
            others.iter_mut().for_each(|it| it.report.entries.clear());
        }
    }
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
    let mut findings = linted.iter().flat_map(|file| &file.report.entries).map(|it| &it.finding);
    let all_loaded = !findings.any(|it| it.stops_checking || it.rule == Rule::SkippedFile);
    let is_no_knob =
        |name: &&String| all_loaded && !linted.iter().any(|file| file.knobs.contains(name));
    if let Some(name) = args.tune.iter().map(|(name, _)| name).find(is_no_knob) {
        return Some(Error::new(format!(
            "--tune names {}, which is a knob of no machine here",
            code(name)
        )));
    }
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
