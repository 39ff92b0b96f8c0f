//! The small language that routines are written in.

use crate::model::ids::ids;
use crate::model::machine::Passed;
use crate::model::{
    AnimationId, Comparison, DataType, Datum, EventId, Kind, Nanos, StateId, Value, VariableId,
};

ids!(CellId);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Plain(DataType),
    /// That of an enum parameter, var or field.
    Enum(VariableId),
    Nanos,
    /// A time as games in the language give it.
    Duration,
    /// Odds as a game gives them, from 0 to 1. The machine keeps them as it does nanoseconds.
    Fraction,
    /// 32 bits.
    Seed,
    Tuning,
    /// A small whole number that is not negative.
    Count,
    State,
    Event,
    Animation,
    /// A state together with its data.
    Data,
    Optional(&'static Type),
    /// Only a parameter is of these. A `Target` is what the game may give for a state to enter.
    Hooks,
    Target,
    Saved(Shape),
    /// With room for so many.
    List(Shape, usize),
    /// What a routine returns that may refuse a save.
    Outcome,
}

/// The kinds of record that a save is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Save,
    Layer,
    Visit,
    /// From names of the definition to values. It has the key that it is saved under.
    Map(&'static str),
}

impl Shape {
    pub const DATA: Self = Self::Map("data");
}

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub shape: Shape,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub key: String,
    /// The key as an identifier.
    pub name: String,
    pub of_type: Type,
    pub value: Expr,
    /// Null is saved where this does not hold.
    pub only_if: Option<Expr>,
    /// What loads if a save lacks it. Without one, such a save is refused.
    pub default: Option<Expr>,
}

impl Type {
    pub const BOOL: Self = Self::Plain(DataType::Bool);
    pub const ANIMATION_OR_NONE: Self = Self::Optional(&Self::Animation);

    pub fn of(id: VariableId, kind: &Kind) -> Self {
        match kind {
            Kind::Int { .. } => Self::Plain(DataType::Int),
            Kind::Float { .. } => Self::Plain(DataType::Float),
            Kind::Enum { .. } => Self::Enum(id),
            Kind::Duration { .. } | Kind::Percentage { .. } => Self::Nanos,
            Kind::Bool | Kind::Trigger | Kind::Button | Kind::Cue => Self::BOOL,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Plain(Datum),
    /// A value of an enum, by its place.
    Variant(VariableId, usize),
    Nanos(Nanos),
    Fraction(f64),
    /// What a timer that is stopped has left: more than any that runs.
    Stopped,
    State(StateId),
    Animation(AnimationId),
    /// With the value of each field.
    Event(EventId, Vec<Literal>),
    /// What is not passed has its default, or else is zero.
    Data(StateId, Passed),
    None,
    /// A list or a map of a save.
    Empty(Type),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Literal(Literal),
    Cell(CellId),
    Local(String),
    /// The routine's hooks, to pass on.
    Hooks,
    /// The tick's time, as a `Duration`.
    Dt,
    /// A field of `event`, in that event's case of `OnEvent`.
    Field(EventId, VariableId),
    StackHasRoom,
    StackHasStates,
    Unary(Unary, Box<Expr>),
    Compare(Box<Expr>, Comparison, Box<Expr>),
    /// Of times. Both saturate.
    Plus(Box<Expr>, Box<Expr>),
    Minus(Box<Expr>, Box<Expr>),
    /// Two or more parts.
    All(Vec<Expr>),
    Any(Vec<Expr>),
    Helper(Helper, Vec<Expr>),
    /// With a value for each knob.
    Tuning(Vec<Expr>),
    /// What a routine returns. One without arguments changes nothing.
    Query(String, Vec<Expr>),
    /// A state with a value for each of its fields.
    Data(StateId, Vec<Expr>),
    Record(Record),
    /// What a map of this shape has for one of its parts.
    Entry(Shape, Box<Expr>, Box<Part>),
}

/// Arithmetic that each language has a function for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Helper {
    /// The roll that a state of the generator gives.
    Mixed,
    /// A roll times a span, over 2³² and rounded down.
    Scaled,
    /// These two give a `Seed` or an int as `Nanos`.
    Seed,
    Weight,
    /// Of a `Fraction`, and back. What is above 1 need not come to just 2³².
    Odds,
    Fraction,
    /// It is not NaN.
    IsNumber,
    /// Of two ints, within a `min` and a `max`.
    Sum,
    Difference,
}

impl Helper {
    pub fn of(self, arguments: impl IntoIterator<Item = Expr>) -> Expr {
        Expr::Helper(self, arguments.into_iter().collect())
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Mixed => "mixed",
            Self::Scaled => "scaled",
            Self::Seed => "of seed",
            Self::Weight => "of weight",
            Self::Odds => "odds of",
            Self::Fraction => "fraction of",
            Self::IsNumber => "is number",
            Self::Sum => "sum within",
            Self::Difference => "difference within",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Unary {
    Not,
    /// A state is one of these.
    Among(Vec<StateId>),
    Some,
    IsSome,
    /// Of nanoseconds.
    Duration,
    /// Of a `Duration`. It saturates, and what is NaN or negative is zero.
    Nanos,
    /// Of `Data`.
    State,
    /// What `Data` has under this name, if its state is one that has it.
    Datum(String, DataType),
    /// Of a `Tuning`.
    Field(String),
    /// What a record that is no map has under this key.
    Part(&'static str, Type),
    /// A value of this type, as a script has it.
    Spelt(Type),
    /// An int plus `amount`, which stops at `bound`. Only a wide one can pass 32 bits on the way.
    Sum {
        amount: i64,
        bound: i32,
        is_wide: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    Comment(String),
    /// Declares a local that may be set later.
    Let(String, Type, Expr),
    Set(Expr, Expr),
    /// Adds one to a `Count`.
    Increment(Expr),
    /// Sets a number that the game gave, within a range. NaN is ignored.
    Store {
        place: Expr,
        value: Expr,
        range: Range,
    },
    If(Expr, Vec<Statement>, Vec<Statement>),
    /// Runs the first arm that fits a state, or else the last block.
    Choose(Expr, Vec<Arm>, Vec<Statement>),
    /// Runs the block of the local `event`, if it has one.
    OnEvent(Vec<(EventId, Vec<Statement>)>),
    While(Expr, Vec<Statement>),
    /// If a script test has queued a roll, with that taken out as the local `queued`.
    IfQueued(Vec<Statement>),
    /// With the local `state` as each active state, in the order of the file.
    EachActive(Vec<Statement>),
    EachActiveBackwards(Vec<Statement>),
    /// With the local of this name as each record of a list.
    Each(&'static str, Shape, Expr, Vec<Statement>),
    /// Puts a record at the start of a list.
    Prepend(Expr, Expr),
    Call(String, Vec<Expr>),
    /// Calls a routine that returns an `Outcome`, and passes on its refusal.
    Try(String, Vec<Expr>),
    Refuse(&'static str),
    /// A method of the hooks, with what it gets after the machine.
    Hook {
        method: String,
        argument: Option<Expr>,
        is_optional: bool,
    },
    Return(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    pub is_float: bool,
    /// An end that is left open costs no instruction.
    pub min: Option<Datum>,
    pub max: Option<Datum>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Arm {
    /// Empty for any state.
    pub states: Vec<StateId>,
    pub guard: Expr,
    pub body: Vec<Statement>,
}

/// A method of the machine.
#[derive(Clone, Debug, Default)]
pub struct Routine {
    pub name: String,
    /// Only a public one has it.
    pub doc: Option<String>,
    pub parameters: Vec<(String, Type)>,
    pub returns: Option<Type>,
    pub body: Vec<Statement>,
    /// It changes nothing.
    pub is_query: bool,
}

impl Routine {
    pub fn private(name: &str, parameters: &[(&str, Type)], body: Vec<Statement>) -> Self {
        let parameters = parameters.iter().map(|&(name, it)| (name.to_owned(), it)).collect();
        Self { name: name.to_owned(), parameters, body, ..Self::default() }
    }

    pub fn returning(self, of_type: Type) -> Self {
        Self { returns: Some(of_type), ..self }
    }

    pub fn query(
        name: &str,
        parameters: &[(&str, Type)],
        of_type: Type,
        body: Vec<Statement>,
    ) -> Self {
        Self { is_query: true, ..Self::private(name, parameters, body).returning(of_type) }
    }

    pub fn public(self, doc: &str) -> Self {
        Self { doc: Some(doc.to_owned()), ..self }
    }

    pub fn takes(&self, wanted: Type) -> bool {
        self.parameters.iter().any(|(_, it)| *it == wanted)
    }

    pub fn sets_flag(&self, name: &str) -> bool {
        contains(&self.body, &set(local(name), FALSE))
    }

    pub fn reads(&self, parameter: &(String, Type)) -> bool {
        let (parameter, mut is_read) = (argument(parameter), false);
        for_each_read(&self.body, &mut |expr| is_read |= *expr == parameter);
        is_read
    }
}

impl Arm {
    pub fn new(states: Vec<StateId>, body: Vec<Statement>) -> Self {
        Self { states, guard: TRUE, body }
    }
}

pub const TRUE: Expr = Expr::Literal(Literal::Plain(Datum::Bool(true)));
pub const FALSE: Expr = Expr::Literal(Literal::Plain(Datum::Bool(false)));
pub const NO_TIME: Expr = Expr::Literal(Literal::Nanos(0));
pub const NONE: Expr = Expr::Literal(Literal::None);
pub const STOPPED: Expr = Expr::Literal(Literal::Stopped);

pub fn local(name: &str) -> Expr {
    Expr::Local(name.to_owned())
}

/// The value of a parameter.
pub fn argument((name, of_type): &(String, Type)) -> Expr {
    if *of_type == Type::Hooks { Expr::Hooks } else { local(name) }
}

pub fn nanos(time: Nanos) -> Expr {
    Expr::Literal(Literal::Nanos(time))
}

pub fn state(id: StateId) -> Expr {
    Expr::Literal(Literal::State(id))
}

pub fn text(text: &str) -> Expr {
    Expr::Literal(Literal::Plain(Datum::Text(text.to_owned())))
}

pub fn flag(value: bool) -> Expr {
    if value { TRUE } else { FALSE }
}

impl Literal {
    pub fn of(id: VariableId, value: Value) -> Self {
        match value {
            Value::Bool(flag) => Self::Plain(Datum::Bool(flag)),
            Value::Int(number) => Self::Plain(Datum::Int(number)),
            Value::Float(number) => Self::Plain(Datum::Float(number)),
            Value::Enum(place) => Self::Variant(id, place as usize),
            Value::Duration(amount) | Value::Odds(amount) => Self::Nanos(amount),
        }
    }
}

impl From<Literal> for Expr {
    fn from(literal: Literal) -> Self {
        Self::Literal(literal)
    }
}

impl From<CellId> for Expr {
    fn from(cell: CellId) -> Self {
        Self::Cell(cell)
    }
}

/// These fold what is constant, as compilers warn of it.
impl Expr {
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::chain(parts, true)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::chain(parts, false)
    }

    fn chain(parts: impl IntoIterator<Item = Self>, is_all: bool) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match part {
                _ if part == flag(is_all) => {}
                _ if part == flag(!is_all) => return part,
                Self::All(inner) if is_all => kept.extend(inner),
                Self::Any(inner) if !is_all => kept.extend(inner),
                _ => kept.push(part),
            }
        }
        match kept.len() {
            0 | 1 => kept.pop().unwrap_or(flag(is_all)),
            _ if is_all => Self::All(kept),
            _ => Self::Any(kept),
        }
    }

    /// No float is ever NaN, so a negated comparison is the opposite comparison.
    pub fn negated(self) -> Self {
        match self {
            Self::Literal(Literal::Plain(Datum::Bool(value))) => flag(!value),
            Self::Unary(Unary::Not, inner) => *inner,
            Self::Compare(left, comparison, right) => {
                Self::Compare(left, comparison.negated(), right)
            }
            Self::All(parts) => Self::any(parts.into_iter().map(Self::negated)),
            Self::Any(parts) => Self::all(parts.into_iter().map(Self::negated)),
            _ => self.then(Unary::Not),
        }
    }

    pub fn then(self, operator: Unary) -> Self {
        Self::Unary(operator, Box::new(self))
    }

    pub fn among(self, states: Vec<StateId>) -> Self {
        if states.is_empty() { FALSE } else { self.then(Unary::Among(states)) }
    }

    pub fn compared(self, comparison: Comparison, other: Self) -> Self {
        Self::Compare(Box::new(self), comparison, Box::new(other))
    }

    pub fn equals(self, other: Self) -> Self {
        self.compared(Comparison::Equal, other)
    }

    pub fn plus(self, other: Self) -> Self {
        Self::Plus(Box::new(self), Box::new(other))
    }

    pub fn minus(self, other: Self) -> Self {
        Self::Minus(Box::new(self), Box::new(other))
    }

    /// In a guard, nothing else calls a routine.
    pub fn may_roll(&self) -> bool {
        let mut calls = false;
        self.for_each_part(&mut |part| calls |= matches!(part, Self::Query(..)));
        calls
    }

    pub fn for_each_part(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        match self {
            Self::Unary(_, inner) | Self::Entry(_, inner, _) => inner.for_each_part(visit),
            Self::Compare(left, _, right) | Self::Plus(left, right) | Self::Minus(left, right) => {
                left.for_each_part(visit);
                right.for_each_part(visit);
            }
            Self::All(parts)
            | Self::Any(parts)
            | Self::Query(_, parts)
            | Self::Data(_, parts)
            | Self::Helper(_, parts)
            | Self::Tuning(parts) => {
                parts.iter().for_each(|part| part.for_each_part(visit));
            }
            Self::Record(record) => {
                record.parts.iter().for_each(|it| it.value.for_each_part(visit))
            }
            _ => {}
        }
    }
}

pub fn set(place: impl Into<Expr>, value: impl Into<Expr>) -> Statement {
    Statement::Set(place.into(), value.into())
}

pub fn declare(name: &str, of_type: Type, value: impl Into<Expr>) -> Statement {
    Statement::Let(name.to_owned(), of_type, value.into())
}

pub fn returns(value: impl Into<Expr>) -> Vec<Statement> {
    vec![Statement::Return(value.into())]
}

pub fn when(test: Expr, body: Vec<Statement>) -> Vec<Statement> {
    match &body[..] {
        [Statement::If(inner, yes, no)] if no.is_empty() => {
            when(Expr::all([test, inner.clone()]), yes.clone())
        }
        _ => either(test, body, Vec::new()),
    }
}

pub fn either(test: Expr, yes: Vec<Statement>, no: Vec<Statement>) -> Vec<Statement> {
    match test {
        _ if test == TRUE || yes == no => yes,
        _ if test == FALSE => no,
        _ if yes.is_empty() => vec![Statement::If(test.negated(), no, yes)],
        _ => vec![Statement::If(test, yes, no)],
    }
}

/// Leaves out the last arms where they do what `otherwise` does, and makes an `If` of a single arm.
pub fn choose(subject: Expr, mut arms: Vec<Arm>, otherwise: Vec<Statement>) -> Vec<Statement> {
    while arms.last().is_some_and(|arm| arm.body == otherwise) {
        arms.pop();
    }
    if arms.len() > 1 {
        return vec![Statement::Choose(subject, arms, otherwise)];
    }
    let Some(Arm { states, guard, body }) = arms.pop() else { return otherwise };
    let fits = if states.is_empty() { TRUE } else { subject.among(states) };
    either(Expr::all([fits, guard]), body, otherwise)
}

/// As `choose`, for cases that share no state. Neighbours that do the same become one arm.
pub fn cases(
    subject: Expr,
    cases: impl IntoIterator<Item = (Vec<StateId>, Vec<Statement>)>,
    otherwise: Vec<Statement>,
) -> Vec<Statement> {
    let mut arms: Vec<Arm> = Vec::new();
    for (states, body) in cases {
        match arms.last_mut() {
            _ if states.is_empty() || body == otherwise => {}
            Some(last) if last.body == body => last.states.extend(states),
            _ => arms.push(Arm::new(states, body)),
        }
    }
    choose(subject, arms, otherwise)
}

/// As `cases`, where one of them always fits.
pub fn all_cases(subject: Expr, mut all: Vec<(Vec<StateId>, Vec<Statement>)>) -> Vec<Statement> {
    let otherwise = all.pop().map(|(_, body)| body).unwrap_or_default();
    cases(subject, all, otherwise)
}

/// Undoes `choose`, where no other subject than its own can be tested with `Among`.
pub fn arms_of(body: &[Statement]) -> Vec<Arm> {
    let (mut arms, otherwise) = match body {
        [Statement::Choose(_, arms, otherwise)] => (arms.clone(), &otherwise[..]),
        [Statement::If(test, yes, no)] => {
            let parts =
                if let Expr::All(parts) = test { &parts[..] } else { std::slice::from_ref(test) };
            let (states, rest) = match parts {
                [Expr::Unary(Unary::Among(states), _), rest @ ..] => (states.clone(), rest),
                _ => (Vec::new(), parts),
            };
            (vec![Arm { states, guard: Expr::all(rest.to_vec()), body: yes.clone() }], &no[..])
        }
        _ => (Vec::new(), body),
    };
    if !otherwise.is_empty() {
        arms.push(Arm::new(Vec::new(), otherwise.to_vec()));
    }
    arms
}

/// Whether no way through `body` reaches its end.
pub fn always_returns(body: &[Statement]) -> bool {
    match body.last() {
        Some(Statement::Return(_)) => true,
        Some(last @ (Statement::If(..) | Statement::Choose(..))) => {
            last.blocks().into_iter().all(always_returns)
        }
        _ => false,
    }
}

/// Visits every expression that `body` reads, and every part of one.
pub fn for_each_read(body: &[Statement], visit: &mut impl FnMut(&Expr)) {
    for statement in body {
        let read = match statement {
            Statement::Let(.., value) | Statement::Set(_, value) | Statement::Return(value) => {
                vec![value]
            }
            Statement::Store { value, .. } | Statement::Increment(value) => vec![value],
            Statement::If(test, ..) | Statement::While(test, _) => vec![test],
            Statement::Choose(subject, arms, _) => {
                arms.iter().map(|arm| &arm.guard).chain([subject]).collect()
            }
            Statement::Each(_, _, list, _) => vec![list],
            Statement::Prepend(list, item) => vec![list, item],
            Statement::Call(_, arguments) | Statement::Try(_, arguments) => {
                arguments.iter().collect()
            }
            Statement::Hook { argument, .. } => argument.iter().chain([&Expr::Hooks]).collect(),
            Statement::Comment(_)
            | Statement::OnEvent(_)
            | Statement::IfQueued(_)
            | Statement::EachActive(_)
            | Statement::EachActiveBackwards(_)
            | Statement::Refuse(_) => Vec::new(),
        };
        read.into_iter().for_each(|expr| expr.for_each_part(visit));
        statement.blocks().into_iter().for_each(|block| for_each_read(block, visit));
    }
}

/// How many statements it has, at any depth.
pub fn size(body: &[Statement]) -> usize {
    body.len() + body.iter().flat_map(Statement::blocks).map(size).sum::<usize>()
}

/// At any depth.
pub fn contains(body: &[Statement], wanted: &Statement) -> bool {
    body.iter().any(|it| it == wanted || it.blocks().into_iter().any(|it| contains(it, wanted)))
}

/// Takes out the statements, at any depth, that are not to be kept.
pub fn retain(body: &mut Vec<Statement>, is_kept: &impl Fn(&Statement) -> bool) {
    body.retain(is_kept);
    body.iter_mut().flat_map(Statement::blocks_mut).for_each(|block| retain(block, is_kept));
}

impl Statement {
    pub fn blocks(&self) -> Vec<&[Self]> {
        match self {
            Self::If(_, yes, no) => vec![yes, no],
            Self::Choose(_, arms, otherwise) => {
                arms.iter().map(|arm| &arm.body[..]).chain([&otherwise[..]]).collect()
            }
            Self::OnEvent(cases) => cases.iter().map(|(_, body)| &body[..]).collect(),
            Self::While(_, body)
            | Self::EachActive(body)
            | Self::IfQueued(body)
            | Self::EachActiveBackwards(body)
            | Self::Each(.., body) => vec![body],
            _ => Vec::new(),
        }
    }

    pub fn blocks_mut(&mut self) -> Vec<&mut Vec<Self>> {
        match self {
            Self::If(_, yes, no) => vec![yes, no],
            Self::Choose(_, arms, otherwise) => {
                arms.iter_mut().map(|arm| &mut arm.body).chain([otherwise]).collect()
            }
            Self::OnEvent(cases) => cases.iter_mut().map(|(_, body)| body).collect(),
            Self::While(_, body)
            | Self::EachActive(body)
            | Self::IfQueued(body)
            | Self::EachActiveBackwards(body)
            | Self::Each(.., body) => vec![body],
            _ => Vec::new(),
        }
    }
}
