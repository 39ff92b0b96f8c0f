//! `fsm list`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::console::Console;
use super::error::{Answer, Error, Outcome};
use super::input::{
    display_name, is_scene_pointer, machine_file, problems_in, read_document, skipped_pointers,
};
use super::output::{OutputArgs, TextOrJson};
use super::search;
use crate::model::name::{counted, printable};
use crate::project::config::Configs;

/// List the machines in files and folders
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  fsm list\n  fsm list Assets --format json")]
pub struct Args {
    /// Files, or folders to search; `-` is stdin
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// How to print the list
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,

    #[command(flatten)]
    output: OutputArgs,
}

struct Row {
    file: String,
    name: String,
    states: usize,
    transitions: usize,
}

#[derive(Default)]
struct Listing {
    rows: Vec<Row>,
    is_scene_pointer: bool,
    warning: Option<String>,
    error: Option<Error>,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let mut search = search::find(&args.paths, search::may_hold_machine);
    let mut errors = search::report(&search, console);
    let configs = Configs::find(&search.files, None)?;
    search.files.retain(|file| !configs.excludes(file) || args.paths.contains(file));
    let mut rows = Vec::new();
    let mut pointers = Vec::new();
    for (file, listing) in search.files.iter().zip(search::in_parallel(&search.files, list)) {
        pointers.extend(listing.is_scene_pointer.then_some(file.as_path()));
        rows.extend(listing.rows);
        errors.extend(listing.error);
        listing.warning.inspect(|warning| console.warn(warning));
    }
    if !pointers.is_empty() {
        console.note(&skipped_pointers(&pointers));
    }
    let text = match args.format {
        TextOrJson::Human => table(&rows),
        TextOrJson::Json => as_json(&rows),
    };
    args.output.write(text, &search::inputs(&args.paths, &search.files), console)?;
    if rows.is_empty() && errors.is_empty() {
        errors.push(search::nothing_found("machine", &args.paths, search::MACHINE_FILES));
    }
    console.fail_with(errors)?;
    Ok(Answer::Yes)
}

fn list(path: &Path) -> Listing {
    let (document, path) = match machine_file(path).and_then(|it| Ok((read_document(&it)?, it))) {
        Ok(found) => found,
        Err(error) => return Listing { error: Some(error), ..Listing::default() },
    };
    if is_scene_pointer(&path, &document) {
        return Listing { is_scene_pointer: true, ..Listing::default() };
    }
    let file = display_name(&path);
    let rows = document.definitions.iter().map(|it| Row {
        file: file.clone(),
        name: it.machine.name.clone(),
        states: it.draft.own_state_count(),
        transitions: it.draft.own_transition_count(),
    });
    let rows = rows.collect();
    let warning = document.skipped.map(|problem| {
        let parts = [Some(file.clone()), Some(problem.message), problem.help];
        parts.into_iter().flatten().collect::<Vec<_>>().join(": ")
    });
    let has_problems = !document.problems.is_empty();
    let error = has_problems.then(|| problems_in(&path, document.text, document.problems));
    Listing { rows, warning, error, is_scene_pointer: false }
}

fn table(rows: &[Row]) -> String {
    let width = |cell: fn(&Row) -> &str| {
        rows.iter().map(|row| printable(cell(row)).chars().count()).max().unwrap_or(0).min(60)
    };
    let (file_width, name_width) = (width(|row| &row.file), width(|row| &row.name));
    let line = |row: &Row| {
        let (file, name) = (printable(&row.file), printable(&row.name));
        let (states, transitions) =
            (counted(row.states, "state"), counted(row.transitions, "transition"));
        format!("{file:file_width$}  {name:name_width$}  {states}, {transitions}\n")
    };
    rows.iter().map(line).collect()
}

fn as_json(rows: &[Row]) -> String {
    let machine = |row: &Row| json!({"file": row.file, "name": row.name, "states": row.states, "transitions": row.transitions});
    crate::render::json_text(&json!({"machines": rows.iter().map(machine).collect::<Vec<_>>()}))
}
