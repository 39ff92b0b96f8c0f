//! What a rule says of itself.

use super::Finding;
use super::context::Context;
use crate::formats::profile::Profile;
use crate::model::Rule;
use crate::render::Severity;

pub struct About {
    pub rule: Rule,
    pub severity: Severity,
    /// One sentence.
    pub summary: &'static str,
    /// What it looks for, what it leaves alone, and what to do. Markdown paragraphs.
    pub explanation: &'static str,
    /// A definition that it fires on. Empty if no definition can show it.
    pub example: &'static str,
    pub(super) check: Check,
}

#[derive(Clone, Copy)]
pub(super) enum Check {
    /// It has no check of its own: a reader, the resolver or lint as a whole reports it.
    Elsewhere,
    Here(fn(&Context) -> Vec<Finding>),
}

impl About {
    /// At the rule's own level.
    pub fn finding(&self, message: impl Into<String>) -> Finding {
        Finding::new(self.rule, self.severity, message)
    }

    /// The highest level that its findings have in a format.
    pub fn severity_in(&self, profile: &Profile) -> Severity {
        if profile.notes.contains(&self.rule) {
            Severity::Note
        } else if profile.warnings.contains(&self.rule) {
            Severity::Warning
        } else {
            self.severity
        }
    }

    /// The explanation and the example, as Markdown.
    pub fn markdown(&self) -> String {
        let explanation = textwrap::fill(self.explanation, wrapping(100));
        match self.example {
            "" => format!("{explanation}\n"),
            example => format!("{explanation}\n\n```yaml\n{example}```\n"),
        }
    }
}

/// Breaks lines at spaces only, so that rule names and flags stay whole.
pub fn wrapping(width: usize) -> textwrap::Options<'static> {
    textwrap::Options::new(width)
        .break_words(false)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
}
