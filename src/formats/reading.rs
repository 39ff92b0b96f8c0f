//! What every reader gives back.

use crate::model::{Draft, Problem, Span};

/// What a reader makes of a text.
#[derive(Default)]
pub struct Reading {
    /// Each draft with the mistakes its reader saw in it, which stop it from loading.
    pub drafts: Vec<(Draft, Vec<Problem>)>,
    /// Mistakes that belong to no one machine.
    pub problems: Vec<Problem>,
}

impl From<Problem> for Reading {
    fn from(problem: Problem) -> Self {
        Self { drafts: Vec::new(), problems: vec![problem] }
    }
}

/// Why a file cannot be read, and what to do about it.
pub type Unreadable = (&'static str, &'static str);

/// The error for the marks that a merge leaves in a file, if there are any.
pub fn conflict_markers(text: &str) -> Option<Problem> {
    const MARKER: &str = "<<<<<<< ";
    let starts_line = |&at: &usize| at == 0 || text.as_bytes()[at - 1] == b'\n';
    let at = memchr::memmem::find_iter(text.as_bytes(), MARKER).find(starts_line)?;
    let problem =
        Problem::syntax(Span::new(at, at + MARKER.len() - 1), "the file has a merge conflict");
    Some(problem.help("resolve the conflict and remove its markers"))
}
