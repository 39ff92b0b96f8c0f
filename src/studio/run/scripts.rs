//! The scripts of a machine: which there are, what they leave untested, and new ones.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::sources::is_script;
use super::stage::Stage;
use crate::model::name::code;
use crate::project::search;
use crate::script::Script;
use crate::script::parse::{MachineLine, included_by, machine_line};
use crate::sim::coverage::Coverage;
use crate::studio::folder::{self, Folder, Opened};
use crate::tasks::Error;
use crate::tasks::input::{display_name, read_script, read_text};
use crate::tasks::machine_line::resolve;
use crate::tasks::paths::seen_from;
use crate::tasks::test::{self, Ending};

/// Those below the root that name the machine, and include nothing from outside.
fn of_machine(folder: &Folder, opened: &Opened) -> Vec<PathBuf> {
    let root = folder.root().to_owned();
    let name = opened.definition().ok().map(|it| &it.machine.name);
    let is_own = |path: &Path| {
        let text = read_text(&path.canonicalize().ok().filter(|it| it.starts_with(&root))?).ok()?;
        let line = machine_line(&text).ok()??;
        let names_it = resolve(path, &line).canonicalize().ok()? == opened.path
            && (line.name.is_none() || line.name.as_ref() == name);
        Some(names_it && included_by(path, &text).iter().all(|it| it.starts_with(&root)))
    };
    let found = search::find(std::slice::from_ref(&root), is_script).files;
    found.into_iter().filter(|it| is_own(it) == Some(true)).collect()
}

fn name_of(path: &Path, folder: &Folder) -> String {
    display_name(path.strip_prefix(folder.root()).unwrap_or(path))
}

/// Each with whether it passes, and the transitions that none takes.
pub fn results(folder: &Folder, opened: &Opened) -> Result<Value, Error> {
    let (paths, machine) = (of_machine(folder, opened), &opened.definition()?.machine);
    let results = test::run(&paths, None);
    let script = |(path, case): (&PathBuf, &test::Case)| json!({"file": name_of(path, folder), "passes": matches!(case.verdict, Ending::Passed { .. })});
    let none = Coverage::new(machine);
    // The tests read the file again, and it may have been edited since.
    let coverage = results.machines.iter().find(|it| it.0.text == opened.document.text);
    let untested = coverage.map_or(&none, |it| &it.1).missed_transitions();
    let untested =
        untested.map(|id| json!({"place": machine[id].place, "text": machine.describe(id)}));
    Ok(json!({
        "scripts": paths.iter().zip(&results.cases).map(script).collect::<Vec<_>>(),
        "untested": untested.collect::<Vec<_>>(),
    }))
}

pub fn read(folder: &Folder, opened: &Opened, file: &str, stage: &Stage) -> Result<Script, Error> {
    let path = of_machine(folder, opened).into_iter().find(|it| name_of(it, folder) == file);
    let path =
        path.ok_or_else(|| Error::new(format!("{} is no script of this machine", code(file))))?;
    read_script(&path, stage.machine())
}

/// Beside the machine.
pub fn save(folder: &Folder, opened: &Opened, name: &str, test: &str) -> Result<Value, Error> {
    let path = opened.path.with_file_name(folder::file_name(name.trim_end_matches(".sim"), "sim")?);
    let name =
        Some(&*opened.definition()?.machine.name).filter(|_| opened.document.definitions.len() > 1);
    let line = MachineLine::spell(&seen_from(&path, &opened.path), name);
    let shown = name_of(&path, folder);
    crate::files::create(&path, format!("{line}\n{test}").as_bytes())
        .map_err(|error| Error::file("create", Path::new(&shown), &error))?;
    Ok(json!({"saved": shown}))
}
