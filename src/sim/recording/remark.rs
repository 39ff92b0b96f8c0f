//! What can be wrong with a recording.

use std::io;

/// Something wrong or doubtful in a recording.
#[derive(Debug, PartialEq, Eq)]
pub struct Remark {
    /// None if it is about the whole file.
    pub line: Option<u64>,
    pub message: String,
    pub help: Option<String>,
}

impl Remark {
    pub fn new(line: impl Into<Option<u64>>, message: impl Into<String>) -> Self {
        Self { line: line.into(), message: message.into(), help: None }
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

#[derive(Debug)]
pub enum ReadError {
    Io(io::Error),
    Content(Box<Remark>),
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<Remark> for ReadError {
    fn from(remark: Remark) -> Self {
        Self::Content(Box::new(remark))
    }
}
