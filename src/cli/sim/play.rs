//! Plays a script or a recording from a file, for every command that does.

use std::path::Path;

use crate::cli::console::Console;
use crate::cli::error::{Answer, Error};
use crate::cli::input::{display_name, problems_in, read_script};
use crate::lint::diagnostic::{Diagnostic, Severity, Source, Style};
use crate::model::span::Lines;
use crate::model::{Machine, Problem, Span, limits};
use crate::sim::expect::Mismatch;
use crate::sim::warnings::Warnings;
use crate::sim::{Failure, Observer, Session};

/// A run that went to the end of its input, or to the first expectation that failed.
pub struct Played<'m> {
    pub session: Session<'m>,
    pub unmet: Option<Unmet>,
}

impl Played<'_> {
    /// Shows the failed expectation, if there is one, on stderr.
    pub fn report(&self, console: &Console) -> Answer {
        if let Some(unmet) = &self.unmet {
            console.tell(&unmet.render(console.error_style()));
        }
        self.unmet.is_none().into()
    }
}

/// An expectation that failed, and where it stands.
pub struct Unmet {
    pub mismatch: Mismatch,
    pub file: String,
    pub line: usize,
    /// A script's text and the place in it.
    source: Option<(String, Span)>,
}

impl Unmet {
    pub fn message(&self) -> String {
        format!("expected {}, but {}", self.mismatch.expected, self.mismatch.found)
    }

    /// Text that ends in a line break.
    pub fn render(&self, style: Style) -> String {
        let Some((text, span)) = &self.source else {
            let message = format!("{}:{}: {}", self.file, self.line, self.message());
            return Error::new(message).render(style);
        };
        let diagnostic = Diagnostic {
            severity: Severity::Error,
            code: None,
            message: self.message(),
            labels: vec![(*span, String::new())],
            help: None,
        };
        diagnostic.render(&Source::new(&self.file, text), style)
    }
}

/// Starts `machine` and plays the script or recording at `path` on it; `-` is stdin.
pub fn play<'m>(
    path: &Path,
    machine: &'m Machine,
    observer: &mut impl Observer,
    warn: &mut dyn FnMut(&str),
) -> Result<Played<'m>, Error> {
    let (script, text) = read_script(path, machine)?;
    let (file, lines) = (display_name(path), Lines::new(&text));
    let mut observers = (Warnings::default(), observer);
    let mut session = Session::start(machine, &mut observers);
    for &(ref command, span) in &script.lines {
        let outcome = session.run(command, &mut observers);
        let line = || lines.line_of(span.start());
        for warning in observers.0.take() {
            warn(&format!("{file}:{}: {warning}", line()));
        }
        match outcome {
            Ok(()) => {}
            Err(Failure::Unmet(mismatch)) => {
                let unmet = Unmet { mismatch, file, line: line(), source: Some((text, span)) };
                return Ok(Played { session, unmet: Some(unmet) });
            }
            Err(Failure::TooBusy) => return Err(problems_in(path, text, vec![too_busy(span)])),
        }
    }
    Ok(Played { session, unmet: None })
}

pub fn too_busy(span: Span) -> Problem {
    let message = format!("one line may run {} ticks that change something", limits::BUSY_TICKS);
    Problem::limit(span, message).help("the machine does not come to rest: try `fsm lint`")
}
