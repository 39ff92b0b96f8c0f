//! A message that points into a source, drawn by miette.

use std::fmt;

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};

use super::Style;
use super::excerpt::Excerpt;
use super::source::Source;
use crate::model::name::printable;
use crate::model::{Problem, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, clap::ValueEnum)]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// A place, and what to say under it. The text may be empty.
pub type Label = (Span, String);

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    /// A rule's name.
    pub code: Option<&'static str>,
    pub message: String,
    /// The first is where the diagnostic is.
    pub labels: Vec<Label>,
    /// It may have several lines.
    pub help: Option<String>,
}

impl From<&Problem> for Diagnostic {
    fn from(problem: &Problem) -> Self {
        let here = (problem.span, String::new());
        Self {
            severity: Severity::Error,
            code: Some(problem.rule.name()),
            message: problem.message.clone(),
            labels: std::iter::once(here).chain(problem.related.iter().cloned()).collect(),
            help: problem.help.clone(),
        }
    }
}

impl Diagnostic {
    /// The drawing, ending in a line break.
    pub fn render(&self, source: &Source, style: Style) -> String {
        let theme =
            if style.color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        let handler = GraphicalReportHandler::new_themed(theme)
            .with_links(false)
            .with_break_words(false)
            .with_word_splitter(textwrap::WordSplitter::NoHyphenation)
            .with_word_separator(textwrap::WordSeparator::AsciiSpace)
            .with_wrap_lines(style.width.is_some())
            .with_width(style.width.unwrap_or(usize::MAX));
        let spans: Vec<Span> = self.labels.iter().map(|&(span, _)| span).collect();
        let drawing = Drawing { diagnostic: self, excerpt: Excerpt::new(source, &spans) };
        let mut text = String::new();
        if handler.render_report(&mut text, &drawing).is_err() {
            text = format!("{}: {}\n", printable(source.name), printable(&self.message));
        }
        text.lines()
            .filter(|line| !line.is_empty())
            .map(|line| line.trim_end().to_owned() + "\n")
            .collect()
    }
}

#[derive(Debug)]
struct Drawing<'a> {
    diagnostic: &'a Diagnostic,
    excerpt: Excerpt,
}

impl fmt::Display for Drawing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.diagnostic.message))
    }
}

impl std::error::Error for Drawing<'_> {}

impl miette::Diagnostic for Drawing<'_> {
    fn code(&self) -> Option<Box<dyn fmt::Display + '_>> {
        let (severity, code) = (self.diagnostic.severity.name(), self.diagnostic.code?);
        Some(Box::new(format!("{severity}[{code}]")))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.diagnostic.severity {
            Severity::Note => miette::Severity::Advice,
            Severity::Warning => miette::Severity::Warning,
            Severity::Error => miette::Severity::Error,
        })
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        let lines = self.diagnostic.help.as_ref()?.lines().map(printable);
        Some(Box::new(lines.collect::<Vec<_>>().join("\n")))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.excerpt.is_worth_showing().then_some(&self.excerpt)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let places = self.excerpt.spans().iter().zip(&self.diagnostic.labels).enumerate();
        Some(Box::new(places.map(|(place, (span, (_, text)))| {
            let text = (!text.is_empty()).then(|| printable(text).into_owned());
            if place == 0 {
                LabeledSpan::new_primary_with_span(text, span.range())
            } else {
                LabeledSpan::new_with_span(text, span.range())
            }
        })))
    }
}
