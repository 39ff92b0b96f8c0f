//! A mistake in a source text.

use super::name::{code, nearest, suggestion};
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
    /// What was most likely meant in the place of the text at `span`.
    pub meant: Option<Box<Guess>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guess {
    pub text: String,
    pub is_the_only_one: bool,
}

impl Problem {
    pub fn new(rule: Rule, span: Span, message: impl Into<String>) -> Self {
        let (related, transitions) = (Vec::new(), Vec::new());
        Self { rule, message: message.into(), span, help: None, related, transitions, meant: None }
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

    pub fn meant(self, text: &str, is_the_only_one: bool) -> Self {
        Self { meant: Some(Box::new(Guess { text: text.to_owned(), is_the_only_one })), ..self }
    }

    /// With help that says which of the `known` was meant by `typed`, or lists them.
    pub fn suggest<'a>(
        self,
        typed: &str,
        plural: &str,
        known: impl Iterator<Item = &'a str> + Clone,
    ) -> Self {
        let Some(name) = nearest(typed, known.clone()) else {
            return self.help(suggestion(typed, plural, known));
        };
        let runner_up = nearest(typed, known.filter(|&it| it != name));
        self.help(suggestion(typed, plural, [name].into_iter())).meant(name, runner_up.is_none())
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
