//! Where a result goes: stdout, or a file that is replaced all at once.

use std::path::{Path, PathBuf};

use super::console::Console;
use super::error::{Answer, Error, Outcome};
use super::input::display_name;
use super::signals;
use crate::render::Style;
pub use crate::tasks::paths::is_stdout;
use crate::{files, machine_files};

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum TextOrJson {
    #[default]
    #[value(alias = "text")]
    Human,
    Json,
}

#[derive(clap::Args)]
pub struct OutputArgs {
    /// Write the result to FILE instead of stdout
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

impl OutputArgs {
    /// None for stdout.
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !is_stdout(path))
    }

    pub fn style(&self, console: &Console) -> Style {
        if self.path().is_some() { console.style_for(false) } else { console.style() }
    }

    /// Writes the result, unless that would replace one of `inputs`.
    pub fn write(
        &self,
        contents: impl AsRef<[u8]>,
        inputs: &[&Path],
        console: &Console,
    ) -> Result<(), Error> {
        match self.path() {
            Some(path) => write_file(path, contents.as_ref(), inputs),
            None => console.print(contents),
        }
    }

    /// Writes YAML, which no other reader would take for JSON or XML.
    pub fn write_definition(
        &self,
        yaml: String,
        input: &Path,
        console: &Console,
    ) -> Result<(), Error> {
        let extension = self.path().and_then(Path::extension).map(|it| it.to_ascii_lowercase());
        if extension.is_some_and(|it| it == "json" || it == "xml") {
            return Err(Error::with_help(
                "a definition is written as YAML",
                "name the file *.fsm.yaml",
            ));
        }
        self.write(yaml, &[input], console)
    }

    /// For `--check`: whether the file already holds `contents`.
    pub fn check(&self, contents: impl AsRef<[u8]>, console: &Console) -> Outcome {
        let Some(path) = self.path() else {
            return Err(Error::with_help("--check has no file to check", "name it with -o FILE"));
        };
        let contents = contents.as_ref();
        // A checkout on Windows may have changed the line endings, which makes nothing stale.
        let with_crlf = || Some(std::str::from_utf8(contents).ok()?.replace('\n', "\r\n"));
        if files::holds(path, contents)
            || with_crlf().is_some_and(|it| files::holds(path, it.as_bytes()))
        {
            return Ok(Answer::Yes);
        }
        let state = if path.exists() { "is out of date" } else { "does not exist" };
        let message = format!("{} {state}", display_name(path));
        let error = Error::with_help(message, "run the same command without --check");
        console.tell(&error.render(console.error_style()));
        Ok(Answer::No)
    }
}

pub fn write_file(path: &Path, contents: &[u8], inputs: &[&Path]) -> Result<(), Error> {
    refuse_input(path, inputs)?;
    signals::guard_writes();
    files::write(path, contents).map_err(|error| Error::file("write", path, &error))
}

/// Fails if `path` is one of `inputs` or an engine's file, under any name.
pub fn refuse_input(path: &Path, inputs: &[&Path]) -> Result<(), Error> {
    let Some(reason) = machine_files::reason_not_to_write(path, inputs) else { return Ok(()) };
    Err(Error::with_help(format!("{} {reason}", display_name(path)), "write to another file"))
}
