//! Why a task could not be done, in words for its user.

use std::io;
use std::path::Path;

use crate::model::Problem;
use crate::model::name::{counted, printable};
use crate::render::{Diagnostic, Severity, Source, Style};

#[derive(Debug)]
pub enum Error {
    Message {
        message: String,
        help: Option<String>,
    },
    /// Mistakes in a file's text.
    Problems {
        name: String,
        text: String,
        problems: Vec<Problem>,
    },
    /// Writing the result failed.
    Output(io::Error),
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self::Message { message: message.into(), help: None }
    }

    pub fn with_help(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Message { message: message.into(), help: Some(help.into()) }
    }

    /// `verb` is what could not be done to the file: "read", "write".
    pub fn file(verb: &str, path: &Path, error: &io::Error) -> Self {
        Self::new(format!("cannot {verb} {}: {}", dunce::simplified(path).display(), cause(error)))
    }

    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }

    /// Text that ends in a line break.
    pub fn render(&self, style: Style) -> String {
        let line = |message: &str| {
            format!("{} {}\n", style.severity(Severity::Error, "error:"), printable(message))
        };
        match self {
            Self::Message { message, help: None } => line(message),
            Self::Message { message, help: Some(help) } => {
                format!("{}  help: {}\n", line(message), printable(help))
            }
            Self::Problems { name, text, problems } => {
                let source = Source::new(name, text);
                let drawn =
                    problems.iter().map(|it| Diagnostic::from(it).render(&source, style) + "\n");
                let total = format!("cannot use {name}: {}", counted(problems.len(), "mistake"));
                drawn.chain([line(&total)]).collect()
            }
            Self::Output(error) => line(&format!("cannot write the output: {}", cause(error))),
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// The system's words, without its error number.
fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_lowercase()
}
