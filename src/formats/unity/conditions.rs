//! A controller's parameters, and the tests that transitions make of them.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::dialect::{Fields, Node};
use crate::formats::scripted::{Parameters, RELATED_PLACES, spelling};
use crate::model::name::{code, counted, nearest};
use crate::model::value::{format_float, whole};
use crate::model::{Comparison, Problem, Rule, Span, Text, limits};

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Float,
    Int,
    Bool,
    Trigger,
}

impl Type {
    fn name(self) -> &'static str {
        match self {
            Self::Float => "float",
            Self::Int => "int",
            Self::Bool => "bool",
            Self::Trigger => "trigger",
        }
    }

    /// In the words of Unity's inspector.
    fn modes(self) -> &'static str {
        match self {
            Self::Float => "a float is tested with Greater or Less",
            Self::Int => "an int is tested with Greater, Less, Equals or NotEqual",
            Self::Bool => "a bool is tested for true or false",
            Self::Trigger => "a trigger is only tested for being set",
        }
    }
}

/// The parameters of a controller, which all of its layers share.
#[derive(Default)]
pub struct Declared<'a> {
    pub parameters: Parameters,
    /// The name that each has in the file, in the order of `parameters`.
    pub names: Vec<Cow<'a, str>>,
    /// The place and the type of each. A type that is newer than this reader is none.
    by_name: FxHashMap<Cow<'a, str>, (usize, Option<Type>)>,
    pub starts_with_trigger_set: bool,
}

impl<'a> Declared<'a> {
    pub fn read(controller: &Fields<'a>) -> Result<Self, Problem> {
        let mut declared = Self::default();
        for item in controller.items("m_AnimatorParameters") {
            let fields = item.fields();
            let name = fields.get("m_Name").unwrap_or(item);
            if !declared.by_name.contains_key(&name.text()) {
                declared.add(name, &fields)?;
            }
        }
        Ok(declared)
    }

    pub fn place_of(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).map(|&(place, _)| place)
    }

    fn add(&mut self, name: Node<'a>, fields: &Fields) -> Result<(), Problem> {
        let is_set = fields.flag("m_DefaultBool")?;
        let (kind, default) = match fields.number::<i64>("m_Type")? {
            Some(1) => {
                let default = fields.number::<f32>("m_DefaultFloat")?;
                (Some(Type::Float), default.filter(|it| it.is_normal()).map(format_float))
            }
            Some(3) => {
                let default = fields.number::<i32>("m_DefaultInt")?;
                (Some(Type::Int), default.filter(|&it| it != 0).map(|it| it.to_string()))
            }
            Some(4) => (Some(Type::Bool), is_set.then(|| "true".to_owned())),
            Some(9) => (Some(Type::Trigger), None),
            _ => (None, None),
        };
        self.starts_with_trigger_set |= is_set && kind == Some(Type::Trigger);
        let type_name = kind.unwrap_or(Type::Bool).name();
        let draft = self.parameters.declare(&name.text(), type_name, name.span());
        draft.default = default.map(|it| Text::new(it, name.span()));
        self.by_name.insert(name.text(), (self.names.len(), kind));
        self.names.push(name.text());
        Ok(())
    }
}

/// One of the things that have to hold for a transition to be taken.
#[derive(Clone, PartialEq)]
pub struct Term {
    /// As a condition spells it.
    pub text: String,
    pub is_trigger: bool,
    /// A parameter's place and how it is compared. A bool is compared with 0 or 1.
    test: Option<(usize, Comparison, f32)>,
}

impl Term {
    fn opaque(text: String) -> Self {
        Self { text, is_trigger: false, test: None }
    }

    /// The place of the parameter that it tests.
    pub fn parameter(&self) -> Option<usize> {
        self.test.map(|(place, ..)| place)
    }

    /// Whether the two are plainly never true together.
    pub fn excludes(&self, other: &Self) -> bool {
        use Comparison::{Equal, Greater, Less};
        let (Some((one, a, x)), Some((another, b, y))) = (self.test, other.test) else {
            return false;
        };
        one == another
            && match (a, b) {
                (Equal, _) => !b.holds(x.total_cmp(&y)),
                (_, Equal) => !a.holds(y.total_cmp(&x)),
                (Greater, Less) => x >= y,
                (Less, Greater) => y >= x,
                _ => false,
            }
    }
}

#[derive(Clone, Copy)]
enum Mode {
    Is(bool),
    Compare(Comparison),
    Other(i64),
}

impl Mode {
    fn numbered(number: i64) -> Self {
        match number {
            1 => Self::Is(true),
            2 => Self::Is(false),
            3 => Self::Compare(Comparison::Greater),
            4 => Self::Compare(Comparison::Less),
            6 => Self::Compare(Comparison::Equal),
            7 => Self::Compare(Comparison::NotEqual),
            other => Self::Other(other),
        }
    }

    fn suits(self, kind: Type) -> bool {
        match (self, kind) {
            (Self::Is(_), Type::Bool) | (Self::Is(true), Type::Trigger) => true,
            (Self::Compare(comparison), Type::Float) => !comparison.is_equality(),
            (Self::Compare(_), Type::Int) => true,
            _ => false,
        }
    }

    fn spell(self, name: &str, threshold: f32) -> String {
        match self {
            Self::Is(true) => name.to_owned(),
            Self::Is(false) => format!("not {name}"),
            Self::Compare(it) => format!("{name} {} {}", it.symbol(), format_float(threshold)),
            Self::Other(number) => format!("{name} in mode {number}"),
        }
    }
}

/// Reads the conditions of one layer.
pub struct Conditions<'d, 'a> {
    declared: &'d Declared<'a>,
    pub parameters: Parameters,
    /// The places at which each name is tested without being declared, or against its type.
    faults: BTreeMap<Cow<'a, str>, Vec<Span>>,
}

impl<'d, 'a> Conditions<'d, 'a> {
    pub fn new(declared: &'d Declared<'a>) -> Self {
        Self { declared, parameters: declared.parameters.clone(), faults: BTreeMap::new() }
    }

    pub fn term(&mut self, condition: &Fields<'a>, whole_span: Span) -> Result<Term, Problem> {
        let name = condition.text("m_ConditionEvent");
        let span = condition.get("m_ConditionEvent").map_or(whole_span, Node::span);
        let mode = Mode::numbered(condition.number("m_ConditionMode")?.unwrap_or(0));
        let threshold = condition.number::<f32>("m_EventTreshold")?.unwrap_or(0.0) + 0.0;
        let found = self.declared.by_name.get(&name).copied();
        let is_fault = match (found, mode) {
            (_, Mode::Other(_)) | (Some((_, None)), _) => false,
            (Some((place, Some(kind))), _) if mode.suits(kind) => {
                if let Some(term) = self.understood(place, kind, mode, threshold) {
                    return Ok(term);
                }
                false
            }
            _ => true,
        };
        // What Unity makes of such a test is not known, so even `x` and `not x` are unrelated.
        let test = match mode {
            Mode::Is(true) if found.is_some() => format!("{name} is true"),
            _ => mode.spell(&name, threshold),
        };
        if is_fault {
            self.faults.entry(name).or_default().push(span);
        }
        Ok(Term::opaque(self.parameters.unknown(&test, span)))
    }

    fn understood(&self, place: usize, kind: Type, mode: Mode, threshold: f32) -> Option<Term> {
        let (comparison, value) = match mode {
            Mode::Is(flag) => (Comparison::Equal, f32::from(flag)),
            // How Unity rounds a fraction for an int is not known.
            Mode::Compare(_) if kind == Type::Int && whole(threshold.into()).is_none() => None?,
            Mode::Compare(comparison) if threshold.is_finite() => (comparison, threshold),
            _ => None?,
        };
        Some(Term {
            text: mode.spell(&spelling(&self.parameters.drafts[place]), threshold),
            is_trigger: kind == Type::Trigger,
            test: Some((place, comparison, value)),
        })
    }

    /// That the transition `id` runs its course, where a later one may take over its cross-fade.
    pub fn uninterrupted(&mut self, id: i64, span: Span) -> Term {
        let name = self.parameters.unknown(&format!("transition {id} is interrupted"), span);
        Term::opaque(format!("not {name}"))
    }

    pub fn is_declared(&self, name: &str) -> bool {
        self.declared.place_of(name).is_some()
    }

    /// Playback reaching `time`. Each time is a cue of its own, so that none hides another.
    pub fn exit_time(&mut self, time: f32, span: Span) -> Term {
        let number = format_float(time + 0.0).replace('.', "_").replace('-', "minus_");
        Term::opaque(self.parameters.cue(&format!("exit_time_{number}"), span))
    }

    /// One finding for each name, however often it is tested.
    pub fn remarks(&self) -> Vec<Problem> {
        let remark = |(name, spans): (&Cow<str>, &Vec<Span>)| {
            let mut spans = spans.clone();
            spans.sort();
            spans.dedup();
            let others = spans.iter().skip(1).take(RELATED_PLACES);
            others.fold(self.fault(name, spans[0], spans.len()), |remark, &span| {
                remark.related(span, "and here")
            })
        };
        self.faults.iter().take(limits::PROBLEMS).map(remark).collect()
    }

    fn fault(&self, name: &str, span: Span, count: usize) -> Problem {
        let tests = match count {
            1 => "a condition tests".to_owned(),
            _ => format!("{} test", counted(count, "condition")),
        };
        if let Some(&(place, Some(kind))) = self.declared.by_name.get(name) {
            let message = format!("{tests} the {} {} as another type", kind.name(), code(name));
            return Problem::mismatch(span, message)
                .related(self.parameters.drafts[place].name.span, "declared here")
                .help(format!("{}: set the condition again in the inspector", kind.modes()));
        }
        let message = format!("{tests} {}, which is not a parameter of the controller", code(name));
        let help = match nearest(name, self.declared.names.iter().map(AsRef::as_ref)) {
            Some(meant) => format!("did you mean {}?", code(meant)),
            None => "add the parameter, or remove the condition".to_owned(),
        };
        Problem::new(Rule::UnknownName, span, message).help(help)
    }
}
