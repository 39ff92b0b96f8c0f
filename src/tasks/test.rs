//! Runs scripts, loading each machine once.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::breaches::Breaches;
use super::input::{self, Loaded, display_name, problems_in, read_text};
use super::machine_line::resolve;
use super::play::{Unmet, play_script};
use super::{Error, configured};
use crate::files::paths::{real_folder, relative};
use crate::formats::Format;
use crate::model::resolve::scope::{Names, Scope};
use crate::model::{Problem, Rule};
use crate::script::parse::{included_by, machine_line, parse_file};
use crate::sim::Command;
use crate::sim::coverage::{Coverage, Share};
use crate::sim::recording::{Content, content_of_name};

/// How a saved witness starts. It is there to show a fault, and may pass others on its way.
pub const WITNESS_MARK: &str = "# Witness of ";

pub struct Results {
    /// In the order of their files.
    pub cases: Vec<Case>,
    pub machines: Vec<(Loaded, Coverage)>,
    /// The machines, and what the scripts include.
    pub other_inputs: Vec<PathBuf>,
    pub min_coverage: Option<f64>,
}

pub struct Case {
    pub script: String,
    pub verdict: Ending,
    pub warnings: Vec<String>,
}

pub enum Ending {
    Passed {
        expectations: usize,
    },
    Failed(Unmet),
    /// The scripts of a machine that does not load share its error.
    Broken(Arc<Error>),
}

#[derive(Default)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
    pub broken: usize,
}

impl Results {
    pub fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        for case in &self.cases {
            match case.verdict {
                Ending::Passed { .. } => tally.passed += 1,
                Ending::Failed(_) => tally.failed += 1,
                Ending::Broken(_) => tally.broken += 1,
            }
        }
        tally
    }

    /// Of the states and transitions of all machines together.
    pub fn coverage(&self) -> Share {
        self.machines.iter().flat_map(|(_, it)| [it.states(), it.transitions()]).sum()
    }

    /// What to say if the coverage is too low.
    pub fn shortfall(&self) -> Option<String> {
        let coverage = self.coverage();
        let least = self.min_coverage.filter(|&least| !coverage.reaches(least))?;
        Some(format!("coverage is {}%, below the minimum of {least}%", coverage.percent()))
    }
}

/// A script that has been read, and its place among the files.
struct Pending<'a> {
    place: usize,
    path: &'a Path,
    text: String,
}

/// A machine's file, and its name there.
type Subject = (PathBuf, Option<String>);

pub fn run(files: &[PathBuf], min_coverage: Option<f64>) -> Results {
    let mut cases = Vec::new();
    let mut suites: BTreeMap<Subject, Vec<Pending>> = BTreeMap::new();
    let (mut included, mut nameless) = (BTreeSet::new(), Vec::new());
    for (place, path) in files.iter().enumerate() {
        match read(path) {
            Ok((subject, text)) => {
                included.extend(included_by(path, &text));
                match subject {
                    Some(subject) => {
                        suites.entry(subject).or_default().push(Pending { place, path, text })
                    }
                    None => nameless.push((place, path)),
                }
            }
            Err(error) => cases.push((place, broken(path, Arc::new(error)))),
        }
    }
    for (place, path) in nameless {
        // Shared set-up is no test of its own.
        let is_set_up = path.canonicalize().is_ok_and(|path| included.contains(&path));
        if !is_set_up || suites.is_empty() {
            let message = format!("{} does not name its machine", display_name(path));
            let help = "start it with `machine FILE`, where FILE is relative to the script";
            cases.push((place, broken(path, Arc::new(Error::with_help(message, help)))));
        }
    }
    let other_inputs = suites.keys().map(|(file, _)| file.clone()).chain(included).collect();
    let mut loadable: Vec<(Loaded, Vec<Pending>)> = Vec::new();
    for ((file, name), scripts) in suites {
        match (load(&file, name.as_deref()), loadable.last_mut()) {
            // One script may give the name of a file's only machine, and another leave it out.
            (Ok(loaded), Some((last, others))) if is_same(&loaded, last) => others.extend(scripts),
            (Ok(loaded), _) => loadable.push((loaded, scripts)),
            (Err(error), _) => {
                let error = Arc::new(error);
                cases.extend(scripts.iter().map(|it| (it.place, broken(it.path, error.clone()))));
            }
        }
    }
    let ran = loadable.into_par_iter().map(|(loaded, scripts)| {
        let (cases, coverage) = run_suite(&loaded, scripts);
        ((loaded, coverage), cases)
    });
    let (machines, ran): (_, Vec<_>) = ran.unzip();
    cases.extend(ran.into_iter().flatten());
    cases.sort_by_key(|&(place, _)| place);
    let cases = cases.into_iter().map(|(_, case)| case).collect();
    Results { cases, machines, other_inputs, min_coverage }
}

fn is_same(one: &Loaded, other: &Loaded) -> bool {
    one.name == other.name && one.machine.name == other.machine.name
}

fn read(path: &Path) -> Result<(Option<Subject>, String), Error> {
    let name = display_name(path);
    if Format::of_found_file(path).is_some() {
        let help = format!("name scripts or folders; `fsm test --generate {name}` writes scripts");
        return Err(Error::with_help(format!("{name} is not a script"), help));
    }
    if content_of_name(path) == Some(Content::Recording) {
        let help = format!("replay a recording with `fsm sim FILE {name}`");
        return Err(Error::with_help(format!("{name} is not a script"), help));
    }
    let text = read_text(path)?;
    let line = match machine_line(&text) {
        Ok(Some(line)) => line,
        Ok(None) => return Ok((None, text)),
        Err(problem) => return Err(problems_in(path, text, vec![problem])),
    };
    let file = resolve(path, &line);
    if !file.is_file() {
        let message = format!("there is no file {}", display_name(&file));
        let problem = Problem::new(Rule::UnknownName, line.span, message);
        return Err(problems_in(
            path,
            text,
            vec![problem.help("the path is relative to the script")],
        ));
    }
    // Scripts in different folders spell the same file differently.
    Ok((Some((relative(&file, &real_folder(Path::new("."))), line.name)), text))
}

fn load(file: &Path, name: Option<&str>) -> Result<Loaded, Error> {
    let loaded = input::pick(file, input::read_document(file)?, name, "`machine FILE name=NAME`")?;
    configured::for_scripts(loaded, file)
}

fn run_suite(loaded: &Loaded, scripts: Vec<Pending>) -> (Vec<(usize, Case)>, Coverage) {
    let scope = Scope { machine: &loaded.machine, names: &Names::of(&loaded.machine) };
    let mut coverage = Coverage::new(scope.machine);
    let cases = scripts.into_iter().map(|Pending { place, path, text }| {
        let mut warnings = Vec::new();
        let breaches = Breaches::new(&loaded.machine);
        let verdict = run_script(path, &text, scope, breaches, &mut coverage, &mut warnings);
        let verdict = verdict.unwrap_or_else(|error| Ending::Broken(Arc::new(error)));
        (place, Case { script: display_name(path), verdict, warnings })
    });
    (cases.collect(), coverage)
}

fn run_script(
    path: &Path,
    text: &str,
    scope: Scope,
    mut breaches: Breaches,
    coverage: &mut Coverage,
    warnings: &mut Vec<String>,
) -> Result<Ending, Error> {
    let script = parse_file(path, text, scope)?;
    let is_check = |it: &&Command| matches!(it, Command::Expect(_) | Command::TickUntil { .. });
    let expectations = script.commands().into_iter().filter(is_check).count();
    let warn = &mut |warning: &str| warnings.push(warning.to_owned());
    let played = play_script(&script, scope.machine, &mut (coverage, &mut breaches), warn)?;
    let breach = breaches.first().filter(|_| !text.starts_with(WITNESS_MARK)).map(|breach| {
        let mut unmet = Unmet::in_script(&script, breach.line, breach.mismatch.clone());
        unmet.help =
            Some("if the script is meant to show this, add `expect that` with the condition");
        unmet
    });
    Ok(played.unmet.or(breach).map_or(Ending::Passed { expectations }, Ending::Failed))
}

fn broken(path: &Path, error: Arc<Error>) -> Case {
    Case { script: display_name(path), verdict: Ending::Broken(error), warnings: Vec::new() }
}
