//! A machine as a reader found it: text with places, nothing checked yet.
//!
//! Conditions, actions and numbers stay text, so that one resolver judges every format and a
//! draft can be written back as its author spelt it.

use compact_str::CompactString;

use super::{Problem, Span};

/// A scalar and where it came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text {
    /// Most are short, and a large file has millions.
    pub value: CompactString,
    pub span: Span,
    /// The source at its span is the value, byte for byte.
    pub is_verbatim: bool,
    /// The source at its span, if that spells the value with escapes, entities or folded lines.
    pub escaped: Option<Box<CompactString>>,
    /// It stood in quotes, which makes it text even if it looks like a number.
    pub quoted: bool,
}

impl Text {
    /// Text that stands for the source at `span` without being a copy of it.
    pub fn new(value: impl Into<CompactString>, span: Span) -> Self {
        Self { value: value.into(), span, ..Self::default() }
    }

    /// Text read at `span` of `source`, which may have spelt it with escapes.
    pub fn found(value: impl Into<CompactString>, span: Span, source: &str) -> Self {
        let text = Self::new(value, span);
        match source.get(span.range()) {
            Some(written) if written == text.value => Self { is_verbatim: true, ..text },
            written => Self { escaped: written.map(|it| Box::new(it.into())), ..text },
        }
    }

    /// The place in the source of `part` of the value, or of all of it if that is not known.
    pub fn locate(&self, part: Span) -> Span {
        let within = match &self.escaped {
            Some(source) => self.find_in(source, part),
            None => self.is_verbatim.then_some(part),
        };
        let found = within.map(|part| part.shifted(self.span.start()));
        found.filter(|found| found.end() <= self.span.end()).unwrap_or(self.span)
    }

    /// Escapes leave words alone, so a part is found by which occurrence of its text it is.
    fn find_in(&self, source: &str, part: Span) -> Option<Span> {
        // Each search reads the whole text, and there may be one for each of its words.
        const LONGEST: usize = 16 * 1024;
        if source.len() > LONGEST {
            return None;
        }
        let wanted = self.value.get(part.range()).filter(|wanted| !wanted.is_empty())?;
        let occurrences =
            |text: &str| -> Vec<usize> { text.match_indices(wanted).map(|(at, _)| at).collect() };
        let (in_value, in_source) = (occurrences(&self.value), occurrences(source));
        let place = in_value.iter().position(|&at| at == part.start())?;
        let start = *in_source.get(place).filter(|_| in_source.len() == in_value.len())?;
        Some(Span::new(start, start + wanted.len()))
    }
}

/// The format a machine came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    Native,
    Crossfire,
    Unity,
    Godot,
}

impl Origin {
    /// Whether game scripts may jump to any state without the file saying so.
    pub fn is_scripted(self) -> bool {
        matches!(self, Self::Unity | Self::Godot)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub name: String,
    pub origin: Origin,
    /// Where to point for a mistake of the machine as a whole.
    pub span: Span,
    pub doc: Option<String>,
    pub allow: Vec<Text>,
    pub initial: Option<Text>,
    pub tick_rate: Option<Text>,
    pub frame_rates: Vec<Text>,
    pub consts: Vec<(Text, Text)>,
    /// Its `tuning`.
    pub knobs: Vec<VariableDraft>,
    pub presets: Vec<PresetDraft>,
    pub params: Vec<VariableDraft>,
    pub vars: Vec<VariableDraft>,
    pub timers: Vec<TimerDraft>,
    pub events: Option<Vec<EventDraft>>,
    pub hooks: Option<Vec<Text>>,
    pub animations: Option<Vec<AnimationDraft>>,
    /// Those of every depth, each followed by all that it holds.
    pub states: Vec<StateDraft>,
    /// In the order they are tried. Those that share a span were one transition in the file.
    pub transitions: Vec<TransitionDraft>,
    pub home: Vec<Text>,
    pub never: Vec<ClauseDraft>,
    pub assume: Vec<Text>,
    /// Where each state is drawn, from the corner of its parent. It means nothing else.
    pub layout: Vec<(Text, [i32; 2])>,
    /// Findings that only the reader can see, and that do not stop the machine from loading.
    pub remarks: Vec<Problem>,
    /// Where this machine is not quite what the engine runs, a sentence each.
    pub approximations: Vec<String>,
}

impl Draft {
    /// The states that the file's author would count.
    pub fn own_state_count(&self) -> usize {
        self.states.iter().filter(|state| !state.is_implied).count()
    }

    /// The transitions that the file's author would count: flattening makes several of one.
    pub fn own_transition_count(&self) -> usize {
        let is_same = |a: &TransitionDraft, b: &TransitionDraft| {
            self.origin.is_scripted() && a.span == b.span
        };
        self.transitions.chunk_by(is_same).filter(|parts| !parts[0].is_implied).count()
    }
}

#[derive(Clone, Debug, Default)]
pub struct VariableDraft {
    pub name: Text,
    pub kind: Option<Text>,
    pub min: Option<Text>,
    pub max: Option<Text>,
    pub default: Option<Text>,
    pub values: Option<Vec<Text>>,
    pub lasts: Option<Text>,
    /// Its `in`.
    pub within: Option<Text>,
    /// It stands in for something the reader did not understand.
    pub unknown: bool,
    /// Something outside this machine reads it, such as another layer.
    pub used_elsewhere: bool,
}

#[derive(Clone, Debug, Default)]
pub struct PresetDraft {
    pub name: Text,
    pub values: Vec<(Text, Text)>,
}

#[derive(Clone, Debug, Default)]
pub struct TimerDraft {
    pub name: Text,
    pub lasts: Option<Text>,
    /// Its `in`.
    pub within: Option<Text>,
}

#[derive(Clone, Debug, Default)]
pub struct EventDraft {
    pub name: Text,
    pub fields: Vec<VariableDraft>,
}

impl From<Text> for EventDraft {
    fn from(name: Text) -> Self {
        Self { name, fields: Vec::new() }
    }
}

/// An entry of `never`.
#[derive(Clone, Debug, Default)]
pub struct ClauseDraft {
    pub when: Text,
    /// Its `for`.
    pub held_for: Option<Text>,
}

impl From<Text> for ClauseDraft {
    fn from(when: Text) -> Self {
        Self { when, held_for: None }
    }
}

#[derive(Clone, Debug, Default)]
pub struct AnimationDraft {
    pub name: Text,
    /// `loop` or `once`.
    pub playback: Option<Text>,
}

#[derive(Clone, Debug, Default)]
pub struct StateDraft {
    pub name: Text,
    /// The place among the draft's states of the one that holds it.
    pub parent: Option<usize>,
    pub initial: Option<Text>,
    pub parallel: bool,
    pub history: bool,
    pub instant: bool,
    pub doc: Option<String>,
    pub allow: Vec<Text>,
    pub plays: Option<Text>,
    pub enter: Vec<Text>,
    pub update: Vec<Text>,
    pub exit: Vec<Text>,
    pub data: Vec<(Text, Text)>,
    pub needs: Vec<(Text, Text)>,
    pub is_final: bool,
    pub external: bool,
    /// The engine supplies it, as Godot does `Start` and `End`. Nothing is reported of it.
    pub is_implied: bool,
    /// Game code is attached to it, which may set parameters while it is active.
    pub has_behaviour: bool,
    /// The Unity sub-state machines that it is in, the outermost first.
    pub groups: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct TransitionDraft {
    pub span: Span,
    /// It is a second way to take the one that shares its span, as Godot's `travel()` takes an Auto
    /// edge. These come last, and are neither counted nor linted.
    pub is_implied: bool,
    /// Empty unless it passes through Unity's Entry or Exit nodes.
    pub legs: Vec<Leg>,
    pub doc: Option<String>,
    pub allow: Vec<Text>,
    /// States, or the one item `*`.
    pub from: Vec<Text>,
    pub except: Vec<Text>,
    pub reenter: bool,
    pub on: Vec<Text>,
    pub when: Option<Text>,
    pub after: Option<Text>,
    pub before: Option<Text>,
    /// Its `for`.
    pub held_for: Option<Text>,
    pub chance: Option<Text>,
    pub movement: MoveDraft,
    pub actions: Vec<Text>,
    pub with: Vec<(Text, Text)>,
    pub plays: Option<Text>,
}

/// One stretch of a transition as Unity's editor shows it. Only diagrams read these.
#[derive(Clone, Debug, PartialEq)]
pub struct Leg {
    /// The part of the condition that is tested on this stretch.
    pub when: String,
    /// Where it ends. None for the last, which ends at the target.
    pub gate: Option<Gate>,
}

/// The Entry or the Exit of a sub-state machine.
#[derive(Clone, Debug, PartialEq)]
pub struct Gate {
    /// As for a state within it.
    pub groups: std::sync::Arc<[String]>,
    pub is_exit: bool,
}

impl TransitionDraft {
    pub fn is_wildcard(&self) -> bool {
        self.from.iter().any(|source| source.value == WILDCARD)
    }
}

pub const WILDCARD: &str = "*";

#[derive(Clone, Debug, Default)]
pub enum MoveDraft {
    To(Text),
    /// A `to` with several targets, each with its weight.
    OneOf(Vec<(Text, Text)>),
    Push(Text),
    Pop,
    Reset(Text),
    #[default]
    Internal,
}

impl MoveDraft {
    /// How many transitions of a machine it makes.
    pub fn ways(&self) -> usize {
        if let Self::OneOf(targets) = self { targets.len().max(1) } else { 1 }
    }

    /// None if there are several.
    pub fn target(&self) -> Option<&Text> {
        match self {
            Self::To(target) | Self::Push(target) | Self::Reset(target) => Some(target),
            Self::OneOf(_) | Self::Pop | Self::Internal => None,
        }
    }
}
