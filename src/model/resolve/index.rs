//! Where each name of a definition is declared and used, as the resolver met it.

use crate::model::{Span, Text, Variable};

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sort {
    State,
    Param,
    Var,
    Event,
    Timer,
    /// Of an event. Those of several events that have one name count as one.
    Field,
    Const,
    Knob,
    Preset,
    Hook,
    Animation,
}

impl Sort {
    pub fn of(variable: &Variable) -> Self {
        match variable {
            Variable { is_field: true, .. } => Self::Field,
            Variable { is_var: true, .. } => Self::Var,
            Variable { is_knob: true, .. } => Self::Knob,
            _ => Self::Param,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::State => "state",
            Self::Param => "param",
            Self::Var => "var",
            Self::Event => "event",
            Self::Timer => "timer",
            Self::Field => "field",
            Self::Const => "const",
            Self::Knob => "knob",
            Self::Preset => "preset",
            Self::Hook => "hook",
            Self::Animation => "animation",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    pub sort: Sort,
    pub name: String,
    /// An event, hook or animation that is not listed has uses only.
    pub is_declaration: bool,
    /// Its place in the value of its scalar, with any backticks. `Text::locate` gives that in the file.
    pub part: Span,
}

/// A scalar, and the names in it from left to right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    pub text: Text,
    /// A condition or an action, in which a name that is no plain word needs backticks.
    pub is_code: bool,
    pub mentions: Vec<Mention>,
}

/// A use of something that is not declared is a problem, and is not in here.
#[derive(Clone, Debug, Default)]
pub struct Index {
    pub passages: Vec<Passage>,
}

impl Index {
    /// The mentions that are added next are within `text`.
    pub(super) fn open(&mut self, text: &Text, is_code: bool) {
        self.passages.push(Passage { text: text.clone(), is_code, mentions: Vec::new() });
    }

    pub(super) fn add(&mut self, sort: Sort, name: &str, part: Span, is_declaration: bool) {
        if let Some(passage) = self.passages.last_mut() {
            let place = passage.mentions.partition_point(|it| it.part < part);
            let mention = Mention { sort, name: name.to_owned(), is_declaration, part };
            passage.mentions.insert(place, mention);
        }
    }

    /// For a scalar that is nothing but a name.
    pub(super) fn add_whole(&mut self, sort: Sort, name: &Text, is_declaration: bool) {
        self.open(name, false);
        self.add(sort, &name.value, Span::new(0, name.value.len()), is_declaration);
    }

    /// In the order of the source. What an alias repeats has the place of its anchor, or an empty one.
    pub(super) fn finish(mut self) -> Self {
        self.passages.retain(|passage| !passage.mentions.is_empty());
        self.passages.sort_by_key(|passage| passage.text.span);
        self
    }
}
