//! Loading the files that a command is given.

use std::io;
use std::path::{Path, PathBuf};

use super::error::Error;
use crate::formats::{self, Definition, Document};
use crate::model::name::{code, listed, suggestion};
use crate::model::{Draft, Machine, Problem, limits};
use crate::sim::{self, Script};

/// A file, and which of its machines to use.
#[derive(clap::Args)]
pub struct MachineArgs {
    /// A definition or an engine file; `-` is stdin
    pub file: PathBuf,

    /// The machine to use, where the file holds several
    #[arg(short, long, value_name = "NAME")]
    pub machine: Option<String>,
}

impl MachineArgs {
    pub fn load(&self) -> Result<Loaded, Error> {
        load(&self.file, self.machine.as_deref())
    }
}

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

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn refuse_stdin_twice(machine: &Path, script: &Path) -> Result<(), Error> {
    if is_stdin(machine) && is_stdin(script) {
        let help = "name a file for the one or the other";
        return Err(Error::with_help("the machine and the script cannot both be stdin", help));
    }
    Ok(())
}

/// A path as messages and reports show it, with `/` on every system.
pub fn display_name(path: &Path) -> String {
    if is_stdin(path) {
        return "<stdin>".to_owned();
    }
    let path = path.strip_prefix(".").ok().filter(|it| !it.as_os_str().is_empty()).unwrap_or(path);
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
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
    let bytes = read(path)?;
    let is_cut = bytes.len() > limits::FILE_BYTES;
    let mut document = formats::load(path, bytes);
    // A big scene passes in silence, but only if the part that was not read has no machine either.
    if is_cut && document.problems.is_empty() && document.skipped.is_none() {
        let may_have_machine = is_stdin(path)
            || !path.is_file()
            || crate::files::any_part_past_limit(path, formats::shows_machine)
                .map_err(|error| Error::file("read", path, &error))?;
        document.problems.extend(may_have_machine.then(formats::text::too_big));
    }
    Ok(document)
}

/// The decoded text of a file that is not a machine.
pub fn read_text(path: &Path) -> Result<String, Error> {
    match formats::text::decode(read(path)?) {
        (text, None) => Ok(text),
        (text, Some(problem)) => Err(problems_in(path, text, vec![problem])),
    }
}

/// A script and its text.
pub fn read_script(path: &Path, machine: &Machine) -> Result<(Script, String), Error> {
    let text = read_text(path)?;
    match sim::parse::parse(&text, machine) {
        Ok(script) => Ok((script, text)),
        Err(problems) => Err(problems_in(path, text, problems)),
    }
}

pub fn problems_in(path: &Path, text: String, problems: Vec<Problem>) -> Error {
    Error::Problems { name: display_name(path), text, problems }
}

/// Loads the machine called `wanted`, or the only one.
pub fn load(path: &Path, wanted: Option<&str>) -> Result<Loaded, Error> {
    let Document { text, mut definitions, mut problems, skipped } = read_document(path)?;
    let name = display_name(path);
    problems.extend(skipped);
    let is_wanted = |it: &Definition| wanted.is_none_or(|wanted| it.machine.name == wanted);
    let places: Vec<usize> =
        (0..definitions.len()).filter(|&it| is_wanted(&definitions[it])).collect();
    // A mistake in another machine of the file does not stand in the way of one picked by name.
    if !problems.is_empty() && (wanted.is_none() || places.is_empty()) {
        return Err(problems_in(path, text, problems));
    }
    let names = definitions.iter().map(|it| it.machine.name.as_str());
    match (places.as_slice(), wanted) {
        (&[place], _) => {
            let is_one_of_several = definitions.len() > 1 || !problems.is_empty();
            let Definition { draft, machine } = definitions.swap_remove(place);
            Ok(Loaded { name, text, draft, machine, is_one_of_several })
        }
        ([], None) => Err(Error::new(format!("{name} holds no state machine"))),
        ([], Some(wanted)) => Err(Error::with_help(
            format!("{name} has no machine {}", code(wanted)),
            suggestion(wanted, "machines", names),
        )),
        _ => Err(Error::with_help(
            format!("{name} holds {} machines", places.len()),
            format!("pick {} with --machine", listed(names.map(code), "or")),
        )),
    }
}
