//! Where a result goes: stdout, or a file that is replaced all at once.

use std::path::{Path, PathBuf};

use super::console::Console;
use super::error::{Answer, Error, Outcome};
use super::input::display_name;
use super::signals;
use crate::files;
use crate::files::overwrite::{self, Product};
use crate::render::Style;
pub use crate::tasks::paths::is_stdout;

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

    /// Replace a file even if it is read-only, a definition, a script or hand-written code
    #[arg(long)]
    pub force: bool,
}

impl OutputArgs {
    /// None for stdout.
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !is_stdout(path))
    }

    pub fn style(&self, console: &Console) -> Style {
        if self.path().is_some() { console.style_for(false) } else { console.style() }
    }

    /// For every file that the command writes.
    pub fn writer<'a>(&self, product: Product, inputs: &'a [&'a Path]) -> Writer<'a> {
        Writer { product, inputs, force: self.force }
    }

    /// Writes a report.
    pub fn write(
        &self,
        contents: impl AsRef<[u8]>,
        inputs: &[&Path],
        console: &Console,
    ) -> Result<(), Error> {
        self.write_product(Product::Report, contents.as_ref(), inputs, console)
    }

    pub fn write_product(
        &self,
        product: Product,
        contents: &[u8],
        inputs: &[&Path],
        console: &Console,
    ) -> Result<(), Error> {
        match self.path() {
            Some(path) => self.writer(product, inputs).write(path, contents),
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
        self.write_product(Product::Definition, yaml.as_bytes(), &[input], console)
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

/// Writes files, but not over what would be missed.
#[derive(Clone, Copy)]
pub struct Writer<'a> {
    pub product: Product,
    pub inputs: &'a [&'a Path],
    pub force: bool,
}

impl Writer<'_> {
    pub fn write(self, path: &Path, contents: &[u8]) -> Result<(), Error> {
        self.check_for(path, contents)?;
        signals::guard_writes();
        files::write(path, contents).map_err(|error| Error::file("write", path, &error))
    }

    /// As `check`, but a file that is already right needs no force, since it is not touched.
    pub fn check_for(self, path: &Path, contents: &[u8]) -> Result<(), Error> {
        Self { force: self.force || files::holds(path, contents), ..self }.check(path)
    }

    /// Fails if `path` may not be replaced.
    pub fn check(self, path: &Path) -> Result<(), Error> {
        let refuse =
            |reason, help| Err(Error::with_help(format!("{} {reason}", display_name(path)), help));
        if let Some(reason) = overwrite::never(path, self.inputs) {
            return refuse(reason, "write to another file");
        }
        if !self.force
            && let Some(reason) = overwrite::unless_forced(path, self.product)
        {
            return refuse(reason, "write to another file, or replace it with --force");
        }
        Ok(())
    }
}
