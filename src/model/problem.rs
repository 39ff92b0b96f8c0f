//! A mistake in a source text.

use super::name::code;
use super::{Rule, Span, TransitionId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub rule: Rule,
    pub message: String,
    pub span: Span,
    pub help: Option<String>,
    /// Other places that are part of the mistake, each with what to say there.
    pub related: Vec<(Span, String)>,
    /// For a reader's remark, the transitions that it is about.
    pub transitions: Vec<TransitionId>,
}

impl Problem {
    pub fn new(rule: Rule, span: Span, message: impl Into<String>) -> Self {
        let (related, transitions) = (Vec::new(), Vec::new());
        Self { rule, message: message.into(), span, help: None, related, transitions }
    }

    pub fn syntax(span: Span, message: impl Into<String>) -> Self {
        Self::new(Rule::Syntax, span, message)
    }

    pub fn mismatch(span: Span, message: impl Into<String>) -> Self {
        Self::new(Rule::TypeMismatch, span, message)
    }

    pub fn limit(span: Span, message: impl Into<String>) -> Self {
        Self::new(Rule::LimitExceeded, span, message)
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related.push((span, label.into()));
        self
    }
}

impl Rule {
    /// The rule that a file names.
    pub fn written(name: &str, span: Span) -> Result<Self, Problem> {
        Self::named(name).ok_or_else(|| {
            let message = format!("there is no rule {}", code(name));
            Problem::new(Self::UnknownName, span, message).help(Self::advice_for(name))
        })
    }
}
