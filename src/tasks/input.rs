//! Loading the files that a task is given.

use std::io;
use std::path::{Path, PathBuf};

use super::Error;
use crate::files::machines;
use crate::formats::{self, Definition, Document, Format, Unpicked};
use crate::model::name::{code, counted, listed, suggestion};
use crate::model::resolve::scope::{Names, Scope};
use crate::model::{Draft, Machine, Problem, StateId};
use crate::project;
use crate::script::parse::{Mistakes, parse_file};
use crate::sim::Script;

/// One machine and the file it is from.
pub struct Loaded {
    /// The file's name, as messages show it.
    pub name: String,
    pub text: String,
    pub draft: Draft,
    pub machine: Machine,
    /// The file holds other machines too.
    pub is_one_of_several: bool,
}

pub fn state_named(machine: &Machine, name: &str) -> Result<StateId, Error> {
    machine.state_named(name).ok_or_else(|| {
        let known = machine.states.iter().map(|it| it.name.as_str());
        Error::with_help(
            format!("there is no state {}", code(name)),
            suggestion(name, "states", known),
        )
    })
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A path as messages and reports show it, with `/` on every system.
pub fn display_name(path: &Path) -> String {
    if is_stdin(path) {
        return "<stdin>".to_owned();
    }
    let path = path.strip_prefix(".").ok().filter(|it| !it.as_os_str().is_empty()).unwrap_or(path);
    dunce::simplified(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The bytes of a file or of stdin, up to just past the size limit.
pub fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let bytes = if is_stdin(path) {
        crate::files::read_bounded(io::stdin().lock(), 0)
    } else {
        crate::files::read(path)
    };
    bytes.map_err(|error| Error::file("read", path, &error))
}

pub fn read_document(path: &Path) -> Result<Document, Error> {
    read_document_as(path, path)
}

/// `name` picks the format, and names a machine that does not name itself.
pub fn read_document_as(path: &Path, name: &Path) -> Result<Document, Error> {
    let document = machines::load(name, read(path)?, Some(path).filter(|it| !is_stdin(it)));
    document.map_err(|error| Error::file("read", path, &error))
}

/// The decoded text of a file that is not a machine.
pub fn read_text(path: &Path) -> Result<String, Error> {
    match formats::text::decode(read(path)?) {
        (text, None) => Ok(text),
        (text, Some(problem)) => Err(problems_in(path, text, vec![problem])),
    }
}

/// A script and its text.
pub fn read_script(path: &Path, machine: &Machine) -> Result<Script, Error> {
    Ok(parse_file(path, &read_text(path)?, Scope { machine, names: &Names::of(machine) })?)
}

impl From<Mistakes> for Error {
    fn from(mistakes: Mistakes) -> Self {
        problems_in(&mistakes.path, mistakes.text, mistakes.problems)
    }
}

pub fn problems_in(path: &Path, text: String, problems: Vec<Problem>) -> Error {
    Error::Problems { name: display_name(path), text, problems }
}

/// Loads the machine called `wanted`, or the only one.
pub fn load(path: &Path, wanted: Option<&str>) -> Result<Loaded, Error> {
    let path = &machine_file(path)?;
    pick(path, read_document(path)?, wanted, "--machine")
}

/// The file that holds the machines of `path`: itself, or the base of an override controller.
pub fn machine_file(path: &Path) -> Result<PathBuf, Error> {
    if !project::is_override_controller(path) || !path.is_file() {
        return Ok(path.to_owned());
    }
    project::base_controller(path).ok_or_else(|| Error::new(without_base(path)))
}

/// Whether it is a Git LFS pointer to a kind of file that seldom holds a machine.
pub fn is_scene_pointer(path: &Path, document: &Document) -> bool {
    matches!(Format::of_found_file(path), Some(Format::Godot | Format::Crossfire))
        && document.skipped.as_ref().is_some_and(|reason| *reason == formats::pointer())
}

pub fn skipped_pointers(paths: &[&Path]) -> String {
    let names = listed(paths.iter().map(|path| display_name(path)), "and");
    format!("skipped {}, which may hold machines: {names}", counted(paths.len(), "Git LFS pointer"))
}

pub fn without_base(path: &Path) -> String {
    format!("{} overrides the clips of a controller that is not in its project", display_name(path))
}

/// As `load`, but a file's only machine serves under any name.
pub fn load_loosely(path: &Path, wanted: Option<&str>) -> Result<Loaded, Error> {
    let path = &machine_file(path)?;
    let document = read_document(path)?;
    let wanted = wanted.filter(|_| document.has_several());
    pick(path, document, wanted, "--machine")
}

/// `option` is how the user can name a machine.
pub fn pick(
    path: &Path,
    mut document: Document,
    wanted: Option<&str>,
    option: &str,
) -> Result<Loaded, Error> {
    let name = display_name(path);
    match document.pick(wanted, option) {
        Ok(place) => {
            let is_one_of_several = document.has_several();
            let Definition { draft, machine } = document.definitions.swap_remove(place);
            Ok(Loaded { name, text: document.text, draft, machine, is_one_of_several })
        }
        Err(Unpicked::Broken) => Err(problems_in(path, document.text, document.problems)),
        Err(Unpicked::Unclear(cause, help)) => {
            Err(Error::Message { message: format!("{name} {cause}"), help })
        }
    }
}
