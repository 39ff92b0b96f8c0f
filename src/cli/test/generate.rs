//! `fsm test --generate`

use std::path::{Path, PathBuf};

use heck::ToKebabCase;

use crate::analysis::Budget;
use crate::analysis::tour::{Tours, tours};
use crate::cli::console::Console;
use crate::cli::error::{Answer, Error, Outcome};
use crate::cli::input::{self, Loaded, display_name, is_stdin};
use crate::cli::output::{Writer, is_stdout};
use crate::files::overwrite::Product;
use crate::model::name::{counted, listed, printable};
use crate::model::{Machine, Span, TransitionId};
use crate::sim::coverage::Coverage;
use crate::sim::{Command, regression};
use crate::tasks::breaches::Breaches;
use crate::tasks::{configured, machine_line, play};
use crate::{files, formats};

const HEADER: &str =
    "# Started by `fsm test --generate`. It expects what the machine did then, right or wrong.";

pub struct Request<'a> {
    pub file: &'a Path,
    pub machine: Option<&'a str>,
    /// A script, a folder or `-`.
    pub output: Option<&'a Path>,
    pub force: bool,
    pub budget: u64,
}

pub fn run(request: &Request, console: &Console) -> Outcome {
    if is_stdin(request.file) {
        return Err(Error::with_help("a script cannot name stdin as its machine", "name a file"));
    }
    let loaded = input::load(request.file, request.machine)?;
    let loaded = configured::for_scripts(loaded, request.file)?;
    let Tours { mut runs, undecided } =
        tours(&loaded.machine, &Budget::for_machine(request.budget, &loaded.machine));
    let too_busy = |_| Error::new(play::too_busy(Span::default()).message);
    regression::complete(&loaded.machine, &mut runs).map_err(too_busy)?;
    let first = first_path(request, &loaded);
    if is_stdout(&first) && runs.len() > 1 {
        let message = format!("it takes {} scripts, and stdout can hold one", runs.len());
        return Err(Error::with_help(message, "name a file or a folder with -o"));
    }
    let mut coverage = Coverage::new(&loaded.machine);
    let mut scripts = Vec::new();
    let mut breaks_a_never = false;
    for (inputs, number) in runs.into_iter().zip(1..) {
        let breaches = Breaches::new(&loaded.machine);
        let inputs = breaches.expected_in(inputs, &loaded.machine).map_err(too_busy)?;
        breaks_a_never |= inputs.iter().any(|it| matches!(it, Command::Expect(_)));
        let path = numbered(&first, number);
        let body = regression::script(&loaded.machine, &inputs, &mut coverage).map_err(too_busy)?;
        let line = machine_line::spell(&path, request.file, &loaded);
        scripts.push((path, format!("{HEADER}\n{line}\n{body}")));
    }
    if is_stdout(&first) {
        console.print(&scripts[0].1)?;
    } else {
        write_all(&scripts, request, console)?;
        let stale = numbered(&first, scripts.len() + 1);
        if stale.exists() {
            console.note(&format!("{} is not one of them, and is left", display_name(&stale)));
        }
    }
    if breaks_a_never {
        console.warn("the scripts break a `never`, and expect that; `fsm lint` shows the fault");
    }
    report_missed(&loaded.machine, &coverage, &undecided, console);
    Ok(Answer::Yes)
}

fn report_missed(
    machine: &Machine,
    coverage: &Coverage,
    undecided: &[TransitionId],
    console: &Console,
) {
    let (unknown, dead): (Vec<_>, Vec<_>) =
        coverage.missed_transitions().partition(|id| undecided.binary_search(id).is_ok());
    let named = |ids: &[TransitionId]| {
        let names = listed(ids.iter().map(|&id| machine.describe(id)), "and");
        format!("{}: {names}", counted(ids.len(), "transition"))
    };
    if !dead.is_empty() {
        console.note(&format!("no run can take {}; `fsm lint` says why", named(&dead)));
    }
    if !unknown.is_empty() {
        console.warn(&format!("no way was found to {}; try a larger --budget", named(&unknown)));
    }
}

/// `hero-tour.sim`, beside the machine unless `-o` says otherwise.
fn first_path(request: &Request, loaded: &Loaded) -> PathBuf {
    let is_folder = |path: &Path| path.is_dir() || path.extension().is_none() && !is_stdout(path);
    let folder = match request.output {
        Some(path) if !is_folder(path) => return path.to_owned(),
        Some(folder) => folder,
        None => request.file.parent().unwrap_or(Path::new("")),
    };
    let stem = formats::default_name(request.file);
    folder.join(match loaded.is_one_of_several {
        true => format!("{stem}-{}-tour.sim", loaded.machine.name.to_kebab_case()),
        false => format!("{stem}-tour.sim"),
    })
}

/// The second script is `hero-tour-2.sim`.
fn numbered(first: &Path, number: usize) -> PathBuf {
    if number == 1 {
        return first.to_owned();
    }
    let mut name = first.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}."));
    name.push(first.extension().unwrap_or_default());
    first.with_file_name(name)
}

/// Writes none of them if one would replace a script that someone may have worked on.
fn write_all(
    scripts: &[(PathBuf, String)],
    request: &Request,
    console: &Console,
) -> Result<(), Error> {
    let writer = Writer { product: Product::Script, inputs: &[request.file], force: request.force };
    for (path, text) in scripts {
        writer.check_for(path, text.as_bytes())?;
        if path.is_file() && !request.force && !files::holds(path, text.as_bytes()) {
            let message = format!("{} exists", display_name(path));
            return Err(Error::with_help(
                message,
                "replace it with --force, or name another with -o",
            ));
        }
    }
    for (path, text) in scripts {
        let folder = path.parent().unwrap_or(Path::new(""));
        std::fs::create_dir_all(folder).map_err(|error| Error::file("create", folder, &error))?;
        writer.write(path, text.as_bytes())?;
        console.print(format!("wrote {}\n", printable(&display_name(path))))?;
    }
    Ok(())
}
