//! The two output streams, and whether each gets colour.

use std::io::{self, IsTerminal, Write};

use clap::ColorChoice;

use super::error::Error;
use crate::model::name::printable;
use crate::render::{Severity, Style};

pub struct Console {
    color: ColorChoice,
    /// Windows' classic console does only once it is asked to.
    knows_escapes: bool,
}

impl Console {
    pub fn new(color: ColorChoice) -> Self {
        let is_refused = anstyle_query::windows::enable_ansi_colors() == Some(false);
        // A terminal that is no console, such as Git Bash's, refuses and has a `TERM`.
        Self { color, knows_escapes: !is_refused || std::env::var_os("TERM").is_some() }
    }

    /// For stdout.
    pub fn style(&self) -> Style {
        self.style_for(io::stdout().is_terminal())
    }

    /// For stderr.
    pub fn error_style(&self) -> Style {
        self.style_for(io::stderr().is_terminal())
    }

    pub fn style_for(&self, is_terminal: bool) -> Style {
        let is = |name: &str, test: fn(&std::ffi::OsStr) -> bool| {
            std::env::var_os(name).is_some_and(|it| test(&it))
        };
        let color = match self.color {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => {
                is_terminal
                    && self.knows_escapes
                    && !is("NO_COLOR", |it| !it.is_empty())
                    && !is("TERM", |it| it == "dumb")
            }
        };
        Style { color, width: is_terminal.then(|| textwrap::termwidth().clamp(40, 120)) }
    }

    /// Writes a whole result to stdout. A reader that has left changes nothing, so that the
    /// exit code is still the command's answer.
    pub fn print(&self, contents: impl AsRef<[u8]>) -> Result<(), Error> {
        let mut stdout = io::stdout().lock();
        match stdout.write_all(contents.as_ref()).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(()),
        }
    }

    /// Writes text that is already safe to stderr. If that fails, there is nowhere to say so.
    pub fn tell(&self, text: &str) {
        _ = io::stderr().write_all(text.as_bytes());
    }

    /// Shows all but the last of `errors`, and fails with that one.
    pub fn fail_with(&self, mut errors: Vec<Error>) -> Result<(), Error> {
        let last = errors.pop();
        errors.iter().for_each(|error| self.tell(&error.render(self.error_style())));
        last.map_or(Ok(()), Err)
    }

    pub fn warn(&self, message: &str) {
        self.remark(Severity::Warning, message);
    }

    pub fn note(&self, message: &str) {
        self.remark(Severity::Note, message);
    }

    fn remark(&self, severity: Severity, message: &str) {
        let label = self.error_style().severity(severity, format!("{}:", severity.name()));
        self.tell(&format!("{label} {}\n", printable(message)));
    }
}
