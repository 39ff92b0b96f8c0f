//! How a command ends. An `Error` is exit 2.

pub use crate::tasks::Error;

/// Exit 0 or exit 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Yes,
    No,
}

impl From<bool> for Answer {
    fn from(is_yes: bool) -> Self {
        if is_yes { Self::Yes } else { Self::No }
    }
}

pub type Outcome = Result<Answer, Error>;
