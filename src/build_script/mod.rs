//! `fsm gen` as a call from a build script.

use std::fmt::{self, Write as _};
use std::io;
use std::path::{Path, PathBuf};

use crate::codegen::{self, Extras, Language, ScriptTest};
use crate::files::overwrite::{self, Product};
use crate::files::{self, machines};
use crate::formats::{self, Unpicked};
use crate::model::name::printable;
use crate::model::resolve::scope::{Names, Scope};
use crate::model::span::Lines;
use crate::model::{Machine, Problem};
use crate::script;

/// Writes the source of the machine in `definition` to `output`, as `fsm gen` does. It is Rust,
/// unless `output` ends in `.cs`, `.ts` or `.gd`.
///
/// An `output` that is already right is left untouched. Cargo is told, on stdout, to run the build
/// script again when the definition or one of the scripts changes.
///
/// ```no_run
/// // In the `main` of build.rs:
/// let out = std::path::PathBuf::from(std::env::var_os("OUT_DIR").unwrap());
/// let options = fsm_toolchain::Options::new().test("hero.sim");
/// fsm_toolchain::generate("hero.fsm.yaml", out.join("hero.rs"), &options)?;
/// # Ok::<(), fsm_toolchain::Error>(())
/// ```
///
/// # Errors
///
/// If a file cannot be read or written, if the definition or a script has mistakes, if it is not
/// clear which machine of the file is meant, or if `output` is read-only or lacks the generated
/// header. `output` is then left as it was.
pub fn generate(
    definition: impl AsRef<Path>,
    output: impl AsRef<Path>,
    options: &Options,
) -> Result<(), Error> {
    let (definition, output) = (definition.as_ref(), output.as_ref());
    let inputs: Vec<&Path> =
        options.tests.iter().map(PathBuf::as_path).chain([definition]).collect();
    inputs.iter().copied().for_each(watch);
    if let Some(reason) = overwrite::never(output, &inputs) {
        return Err(Error::new(format!("{} {reason}", output.display())));
    }
    let machine = load_machine(definition, options.machine.as_deref())?;
    let tests = options.tests.iter().map(|path| load_test(path, &machine));
    let tests = tests.collect::<Result<_, _>>()?;
    let extras =
        Extras { saves: options.serde, recorder: options.recorder, tests, namespace: None };
    let source = codegen::generate(&machine, Language::of_file(output), &extras);
    if !files::holds(output, source.as_bytes())
        && let Some(reason) = overwrite::unless_forced(output, Product::Code)
    {
        return Err(Error::new(format!("{} {reason}: remove it first", output.display())));
    }
    files::write(output, source.as_bytes()).map_err(|error| Error::file("write", output, &error))
}

/// The flags of `fsm gen`, for [`generate`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    machine: Option<String>,
    serde: bool,
    recorder: bool,
    tests: Vec<PathBuf>,
}

impl Options {
    /// No flags: the machine alone.
    pub fn new() -> Self {
        Self::default()
    }

    /// `--machine`: the one to use, where the file holds several.
    pub fn machine(self, name: impl Into<String>) -> Self {
        Self { machine: Some(name.into()), ..self }
    }

    /// `--serde`: lets serde save and load the machine.
    pub fn serde(self, serde: bool) -> Self {
        Self { serde, ..self }
    }

    /// `--recorder`: adds a wrapper that writes the machine's input as a script.
    pub fn recorder(self, recorder: bool) -> Self {
        Self { recorder, ..self }
    }

    /// `--tests`: adds a test that runs `script`. Call it once for each.
    pub fn test(mut self, script: impl Into<PathBuf>) -> Self {
        self.tests.push(script.into());
        self
    }
}

/// Why [`generate`] failed. It prints as text for people with both `{}` and `{:?}`.
pub struct Error {
    message: String,
}

impl Error {
    fn new(message: impl AsRef<str>) -> Self {
        Self { message: printable(message.as_ref()).into_owned() }
    }

    fn file(verb: &str, path: &Path, error: &io::Error) -> Self {
        Self::new(format!("cannot {verb} {}: {error}", path.display()))
    }

    fn problems(path: &Path, text: &str, problems: &[Problem]) -> Self {
        let name = path.to_string_lossy();
        let name = printable(&name);
        let lines = Lines::new(text);
        let mut message = format!("cannot use {name}");
        for problem in problems {
            let at = lines.position(problem.span.start());
            _ = write!(
                message,
                "\n{name}:{}:{}: {}",
                at.line,
                at.column,
                printable(&problem.message)
            );
            if let Some(help) = &problem.help {
                _ = write!(message, "\n  help: {}", printable(help));
            }
        }
        Self { message }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// A build script that returns or unwraps an error shows it this way.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

fn watch(input: &Path) {
    println!("cargo:rerun-if-changed={}", printable(&input.to_string_lossy()));
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    files::read(path).map_err(|error| Error::file("read", path, &error))
}

fn load_machine(path: &Path, wanted: Option<&str>) -> Result<Machine, Error> {
    let document = machines::load(path, read(path)?, Some(path));
    let mut document = document.map_err(|error| Error::file("read", path, &error))?;
    match document.pick(wanted, "`Options::machine`") {
        Ok(place) => Ok(document.definitions.swap_remove(place).machine),
        Err(Unpicked::Broken) => Err(Error::problems(path, &document.text, &document.problems)),
        Err(Unpicked::Unclear(cause, help)) => {
            let help = help.map(|help| format!(": {help}")).unwrap_or_default();
            Err(Error::new(format!("{} {cause}{help}", path.display())))
        }
    }
}

fn load_test(path: &Path, machine: &Machine) -> Result<ScriptTest, Error> {
    let (text, problem) = formats::text::decode(read(path)?);
    if let Some(problem) = problem {
        return Err(Error::problems(path, &text, &[problem]));
    }
    let script =
        script::parse::parse_file(path, &text, Scope { machine, names: &Names::of(machine) })
            .map_err(|mistakes| {
                Error::problems(&mistakes.path, &mistakes.text, &mistakes.problems)
            })?;
    script.files.paths().skip(1).for_each(watch);
    Ok(ScriptTest::new(script))
}
