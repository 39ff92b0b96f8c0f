//! Checked conditions.

use std::cmp::Ordering;

use super::{Amount, Span, StateId, TimerId, Value, VariableId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    /// Longer symbols first, so that a parser can try them in order.
    pub const ALL: [Self; 6] = [
        Self::Equal,
        Self::NotEqual,
        Self::LessOrEqual,
        Self::GreaterOrEqual,
        Self::Less,
        Self::Greater,
    ];

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
        }
    }

    pub fn holds(self, ordering: Ordering) -> bool {
        match self {
            Self::Equal => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::LessOrEqual => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::GreaterOrEqual => ordering.is_ge(),
        }
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    /// The same comparison with its sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            Self::Equal | Self::NotEqual => self,
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Constant(bool),
    /// A bool, trigger, button or cue is set.
    Flag(VariableId),
    Pressed(VariableId),
    Released(VariableId),
    /// A number or an enum, against a value of its own type.
    Compare(VariableId, Comparison, Value),
    /// Two ints, or two floats.
    Relate(VariableId, Comparison, VariableId),
    In(StateId),
    Finished(StateId),
    Running(TimerId),
    Expired(TimerId),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    pub fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }

    /// Visits the conditions that have no parts, from left to right.
    pub fn for_each_term<'a>(&'a self, visit: &mut impl FnMut(&'a Condition)) {
        match self {
            Self::Not(inner) => inner.for_each_term(visit),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().for_each(|part| part.for_each_term(visit));
            }
            term => visit(term),
        }
    }

    /// The variable that a term reads. Of two, the left.
    pub fn variable(&self) -> Option<VariableId> {
        match *self {
            Self::Flag(id)
            | Self::Pressed(id)
            | Self::Released(id)
            | Self::Compare(id, ..)
            | Self::Relate(id, ..) => Some(id),
            _ => None,
        }
    }

    /// Those that a term reads.
    pub fn operands(&self) -> impl Iterator<Item = VariableId> + use<> {
        let right = if let Self::Relate(.., right) = *self { Some(right) } else { None };
        self.variable().into_iter().chain(right)
    }

    /// Whether it can be `wanted` only on a tick on which a button goes down or up.
    pub fn needs_an_edge(&self, wanted: bool) -> bool {
        let needs = |part: &Self| part.needs_an_edge(wanted);
        match self {
            Self::Pressed(_) | Self::Released(_) => wanted,
            Self::Not(inner) => inner.needs_an_edge(!wanted),
            Self::All(parts) if wanted => parts.iter().any(needs),
            Self::Any(parts) if !wanted => parts.iter().any(needs),
            Self::All(parts) | Self::Any(parts) => parts.iter().all(needs),
            _ => false,
        }
    }

    /// Every variable it names, once each, in the order they are declared.
    pub fn variables(&self) -> Vec<VariableId> {
        let mut found = Vec::new();
        self.for_each_term(&mut |term| found.extend(term.operands()));
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The button edges it names, once each: a button, and whether the edge is a press.
    pub fn edges(&self) -> Vec<(VariableId, bool)> {
        let mut edges = Vec::new();
        self.for_each_term(&mut |term| match *term {
            Self::Pressed(button) => edges.push((button, true)),
            Self::Released(button) => edges.push((button, false)),
            _ => {}
        });
        edges.sort_unstable();
        edges.dedup();
        edges
    }

    /// That a variable has `value`.
    pub fn equals(id: VariableId, value: Value) -> Self {
        match value {
            Value::Bool(true) => Self::Flag(id),
            Value::Bool(false) => Self::Flag(id).negated(),
            value => Self::Compare(id, Comparison::Equal, value),
        }
    }

    /// Every timer it names, once each, in the order they are declared.
    pub fn timers(&self) -> Vec<TimerId> {
        let mut timers = Vec::new();
        self.for_each_term(&mut |term| {
            if let Self::Running(timer) | Self::Expired(timer) = *term {
                timers.push(timer);
            }
        });
        timers.sort_unstable();
        timers.dedup();
        timers
    }

    /// Every state it names, once each, in the order of the file.
    pub fn states(&self) -> Vec<StateId> {
        let mut states = Vec::new();
        self.for_each_term(&mut |term| {
            if let Self::In(state) | Self::Finished(state) = *term {
                states.push(state);
            }
        });
        states.sort_unstable();
        states.dedup();
        states
    }
}

/// The `when` of a transition.
#[derive(Clone, Debug, PartialEq)]
pub struct Guard {
    pub condition: Condition,
    /// As its author wrote it. Empty if there is none.
    pub text: String,
    pub is_else: bool,
    /// The triggers it names, which taking the transition clears.
    pub triggers: Vec<VariableId>,
}

impl Default for Guard {
    fn default() -> Self {
        let condition = Condition::Constant(true);
        Self { condition, text: String::new(), is_else: false, triggers: Vec::new() }
    }
}

/// An entry of `never` or `assume`.
#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    pub condition: Condition,
    /// Its `for`, which only `never` has.
    pub held_for: Option<Amount>,
    /// That is a number of ticks, so it says nothing of a game with another rate.
    pub is_in_ticks: bool,
    pub text: String,
    pub span: Span,
}

impl Clause {
    /// One that no file has.
    pub fn of(condition: Condition) -> Self {
        Self {
            condition,
            held_for: None,
            is_in_ticks: false,
            text: String::new(),
            span: Span::default(),
        }
    }
}
