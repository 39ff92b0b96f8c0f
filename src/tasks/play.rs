//! Plays a script or a recording from a file, for every command that does.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use super::Error;
use super::input::{display_name, is_stdin, problems_in};
use crate::formats::Format;
use crate::formats::text::decode;
use crate::model::name::shown;
use crate::model::resolve::scope::{Names, Scope};
use crate::model::{Machine, Problem, Span, limits};
use crate::render::{Diagnostic, Severity, Source, Style};
use crate::script::parse::parse_file;
use crate::sim::expect::Mismatch;
use crate::sim::recording::{self, Content, ReadError, Recording, Remark, TimeColumn};
use crate::sim::warnings::Warnings;
use crate::sim::{Failure, Observer, Script, Session};

/// A run that went to the end of its input, or to the first expectation that failed.
pub struct Played<'m> {
    pub session: Session<'m>,
    pub unmet: Option<Unmet>,
}

/// An expectation that failed, and where it stands.
pub struct Unmet {
    pub mismatch: Mismatch,
    pub help: Option<&'static str>,
    pub file: String,
    pub line: usize,
    place: Place,
}

enum Place {
    /// The script's text, and the line in it.
    Script(String, Span),
    /// The row's label, as words that can follow the line's number.
    Row(String),
}

impl Unmet {
    /// `script` is from `parse_file`.
    pub fn in_script(script: &Script, span: Span, mismatch: Mismatch) -> Self {
        let (_, line) = script.files.places().of(span);
        let (file, span) = script.files.locate(span);
        let place = Place::Script(file.text.clone(), span);
        Self { mismatch, help: None, file: display_name(&file.path), line, place }
    }

    /// Text that ends in a line break.
    pub fn render(&self, style: Style) -> String {
        let (text, span) = match &self.place {
            Place::Script(text, span) => (text, span),
            Place::Row(label) => {
                let message = format!("{}:{}: {label}{}", self.file, self.line, self.mismatch);
                return Error::new(message).render(style);
            }
        };
        let diagnostic = Diagnostic {
            severity: Severity::Error,
            code: None,
            message: self.mismatch.to_string(),
            labels: vec![(*span, String::new())],
            help: self.help.map(str::to_owned),
        };
        diagnostic.render(&Source::new(&self.file, text), style)
    }
}

/// Starts `machine` and plays the script or recording at `path` on it; `-` is stdin.
pub fn play<'m>(
    path: &Path,
    time: TimeColumn,
    machine: &'m Machine,
    observer: &mut impl Observer,
    warn: &mut dyn FnMut(&str),
) -> Result<Played<'m>, Error> {
    Input::open(path, time)?.play(path, machine, observer, warn)
}

/// What a machine is run on.
pub enum Input {
    Script(String),
    /// Not read yet, as it may have any length.
    Recording(Box<dyn Read>, TimeColumn),
}

impl Input {
    pub fn open(path: &Path, time: TimeColumn) -> Result<Self, Error> {
        if Format::of_found_file(path).is_some() {
            let message =
                format!("{} is a machine, not a script or a recording", display_name(path));
            return Err(Error::with_help(
                message,
                "the machine comes first: `fsm sim FILE SCRIPT`",
            ));
        }
        let cannot_read = |error: io::Error| Error::file("read", path, &error);
        let mut reader: Box<dyn Read> = if is_stdin(path) {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path).map_err(cannot_read)?)
        };
        let (content, head) = match recording::content_of_name(path) {
            Some(content) => (content, Vec::new()),
            None => recording::sniff(&mut reader).map_err(cannot_read)?,
        };
        let reader = Cursor::new(head).chain(reader);
        if content == Content::Recording {
            return Ok(Self::Recording(Box::new(reader), time));
        }
        match decode(crate::files::read_bounded(reader, 0).map_err(cannot_read)?) {
            (text, None) => Ok(Self::Script(text)),
            (text, Some(problem)) => Err(problems_in(path, text, vec![problem])),
        }
    }

    /// `path` is the one it was opened with.
    pub fn play<'m>(
        self,
        path: &Path,
        machine: &'m Machine,
        observer: &mut impl Observer,
        warn: &mut dyn FnMut(&str),
    ) -> Result<Played<'m>, Error> {
        match self {
            Self::Script(text) => {
                let scope = Scope { machine, names: &Names::of(machine) };
                play_script(&parse_file(path, &text, scope)?, machine, observer, warn)
            }
            Self::Recording(reader, time) => {
                play_recording(path, reader, time, machine, observer, warn).map_err(|error| {
                    match error {
                        ReadError::Io(error) => Error::file("read", path, &error),
                        ReadError::Content(remark) => {
                            Error::Message { message: placed(path, &remark), help: remark.help }
                        }
                    }
                })
            }
        }
    }
}

/// `script` is from `parse_file`.
pub fn play_script<'m>(
    script: &Script,
    machine: &'m Machine,
    observer: &mut impl Observer,
    warn: &mut dyn FnMut(&str),
) -> Result<Played<'m>, Error> {
    let mut observers = (Warnings::default(), observer);
    let mut session = Session::new(machine);
    let outcome = session.play(script, &mut observers);
    let places = script.files.places();
    for (span, warning) in observers.0.take() {
        let (file, line) = places.of(span);
        warn(&format!("{}:{line}: {warning}", display_name(file)));
    }
    match outcome {
        Ok(()) => Ok(Played { session, unmet: None }),
        Err((Failure::Unmet(mismatch), span)) => {
            Ok(Played { session, unmet: Some(Unmet::in_script(script, span, mismatch)) })
        }
        Err((Failure::TooBusy, span)) => {
            let (file, span) = script.files.locate(span);
            Err(problems_in(&file.path, file.text.clone(), vec![too_busy(span)]))
        }
    }
}

fn play_recording<'m>(
    path: &Path,
    reader: Box<dyn Read>,
    time: TimeColumn,
    machine: &'m Machine,
    observer: &mut impl Observer,
    warn: &mut dyn FnMut(&str),
) -> Result<Played<'m>, ReadError> {
    let mut recording = Recording::new(reader, machine, time)?;
    // The first row comes before the start, so that a file that is refused at once has no trace.
    let mut has_row = advance(&mut recording, path, warn)?;
    let mut observers = (Warnings::default(), observer);
    let mut session = Session::new(machine);
    // A file is played out for its answer when the trace's reader leaves, but a pipe may never end.
    let is_pipe = is_stdin(path) && !Path::new("/dev/stdin").is_file();
    while has_row {
        let row = recording.row();
        let outcome = row.play(&mut session, &mut observers);
        if observers.0.has_fresh() {
            let remarks = observers.0.take().into_iter().map(|(_, it)| Remark::new(row.line, it));
            remarks.for_each(|remark| warn(&placed(path, &remark)));
        }
        if let Err(mismatch) = outcome {
            let (kind, text) = &row.label;
            let label =
                if text.is_empty() { String::new() } else { format!("{kind} {}: ", shown(text)) };
            let (file, line) = (display_name(path), row.line as usize);
            let unmet = Unmet { mismatch, help: None, file, line, place: Place::Row(label) };
            return Ok(Played { session, unmet: Some(unmet) });
        }
        if recording.is_drained() && observers.waiting().is_break() && is_pipe {
            break;
        }
        has_row = advance(&mut recording, path, warn)?;
    }
    session.begin(&mut observers);
    Ok(Played { session, unmet: None })
}

/// Reads the next row, and passes on what was doubtful on the way.
#[inline(always)]
fn advance(
    recording: &mut Recording,
    path: &Path,
    warn: &mut dyn FnMut(&str),
) -> Result<bool, ReadError> {
    let has_row = recording.advance();
    if recording.has_warnings() {
        for remark in recording.take_warnings() {
            let help = remark.help.as_ref().map(|help| format!(": {help}")).unwrap_or_default();
            warn(&(placed(path, &remark) + &help));
        }
    }
    has_row
}

fn placed(path: &Path, remark: &Remark) -> String {
    let line = remark.line.map(|line| format!(":{line}")).unwrap_or_default();
    format!("{}{line}: {}", display_name(path), remark.message)
}

pub fn too_busy(span: Span) -> Problem {
    let message = format!(
        "one line may run {} ticks that change something, or queue as many rolls",
        limits::BUSY_TICKS
    );
    Problem::limit(span, message).help("the machine does not come to rest: try `fsm lint`")
}
