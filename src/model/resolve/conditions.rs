//! Looks up the names in a parsed condition and checks its types.

use super::index::Sort;
use super::scope::Scope;
use crate::model::expression::{Expression, Function, Parsed};
use crate::model::name::{as_word, code};
use crate::model::scanner::{Atom, Spelling};
use crate::model::value::{parse_bool, parse_number, whole};
use crate::model::{
    Comparison, Condition, EventId, Guard, Kind, Problem, Span, Value, VariableId, limits,
};

const ASSUME_HELP: &str =
    "it is for what the game guarantees of its bool, number and enum parameters";

/// Where a condition stands, which decides what it may read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage<'a> {
    Tick,
    /// In a transition on these events.
    Event(&'a [EventId]),
    Never,
    Assume,
    Script,
}

impl Usage<'_> {
    fn is_guard(self) -> bool {
        matches!(self, Self::Tick | Self::Event(_))
    }
}

/// The guard comes back without its `text`.
pub fn check(parsed: &Parsed, scope: Scope, usage: Usage) -> Result<Guard, Vec<Problem>> {
    let mut checker = Checker { scope, usage, problems: Vec::new() };
    if let Some(span) = parsed.fallback.filter(|_| !usage.is_guard()) {
        checker.problems.push(Problem::syntax(span, "`else` belongs in a transition's `when`"));
    }
    let condition = match &parsed.expression {
        Some(expression) => checker.expression(expression, false),
        None => Condition::Constant(true),
    };
    if !checker.problems.is_empty() {
        return Err(checker.problems);
    }
    let mut triggers = condition.variables();
    triggers.retain(|&id| scope.machine[id].kind == Kind::Trigger);
    Ok(Guard { condition, text: String::new(), is_else: parsed.fallback.is_some(), triggers })
}

struct Checker<'a> {
    scope: Scope<'a>,
    usage: Usage<'a>,
    problems: Vec<Problem>,
}

impl Checker<'_> {
    /// `negated` is whether an odd number of `not`s stands over the expression.
    fn expression(&mut self, expression: &Expression, negated: bool) -> Condition {
        let mut each = |parts: &[Expression]| {
            parts.iter().map(|part| self.expression(part, negated)).collect::<Vec<_>>()
        };
        let term = match expression {
            Expression::All(parts) => return Condition::All(each(parts)),
            Expression::Any(parts) => return Condition::Any(each(parts)),
            Expression::Not(inner) => return self.expression(inner, !negated).negated(),
            _ if self.problems.len() > limits::PROBLEMS => Ok(Condition::Constant(true)),
            _ if self.names_broken_declaration(expression) => Ok(Condition::Constant(true)),
            Expression::Atom(atom) => self.atom(atom, negated),
            Expression::Compare(left, comparison, right) => {
                self.comparison(left, *comparison, right, negated)
            }
            Expression::Call { function, argument, span } => self.call(*function, argument, *span),
        };
        term.unwrap_or_else(|problem| {
            self.problems.push(problem);
            Condition::Constant(true)
        })
    }

    fn names_broken_declaration(&self, term: &Expression) -> bool {
        let is_broken = |atom: &Atom| self.scope.names.broken.contains(&atom.text);
        match term {
            Expression::Atom(atom) | Expression::Call { argument: atom, .. } => is_broken(atom),
            Expression::Compare(left, _, right) => is_broken(left) || is_broken(right),
            _ => false,
        }
    }

    fn atom(&self, atom: &Atom, negated: bool) -> Result<Condition, Problem> {
        if let Some(value) = atom
            .bare()
            .and_then(parse_bool)
            .filter(|_| self.scope.named(atom, self.events()).is_none())
        {
            return Ok(Condition::Constant(value));
        }
        if atom.bare().and_then(parse_number).is_some() {
            let message = format!("the number {} is not a condition", code(&atom.text));
            return Err(Problem::mismatch(atom.span, message).help("compare a parameter with it"));
        }
        let id = self.readable(atom)?;
        let variable = &self.scope.machine[id];
        let example = match &variable.kind {
            kind if kind.ends().is_some() => "> 0".to_owned(),
            Kind::Enum { .. } => format!("== {}", variable.spell(Value::Enum(0))),
            _ => return self.flag(id, atom.span, negated),
        };
        let kind = variable.kind.with_article();
        let message = format!("{} is {kind}, not a condition", code(&atom.text));
        let example = code(&format!("{} {example}", as_word(&atom.text)));
        Err(Problem::mismatch(atom.span, message).help(format!("compare it, as in {example}")))
    }

    fn flag(&self, id: VariableId, span: Span, negated: bool) -> Result<Condition, Problem> {
        let variable = &self.scope.machine[id];
        if negated && variable.kind == Kind::Trigger && self.usage.is_guard() {
            let message = format!("the trigger {} cannot be negated", code(&variable.name));
            return Err(Problem::mismatch(span, message).help(
                "put the transition that takes the trigger first and write `else` here, \
                 or make it a bool",
            ));
        }
        Ok(Condition::Flag(id))
    }

    fn events(&self) -> &[EventId] {
        if let Usage::Event(events) = self.usage { events } else { &[] }
    }

    fn readable(&self, atom: &Atom) -> Result<VariableId, Problem> {
        let id = self.scope.readable(atom, self.events())?;
        let variable = &self.scope.machine[id];
        let is_signal = matches!(variable.kind, Kind::Trigger | Kind::Button | Kind::Cue);
        if self.usage == Usage::Assume && (variable.is_var || is_signal) {
            let what =
                if variable.is_var { "a var".to_owned() } else { variable.kind.with_article() };
            let message = format!("`assume` cannot read {}, which is {what}", code(&atom.text));
            return Err(Problem::mismatch(atom.span, message).help(ASSUME_HELP));
        }
        Ok(id)
    }

    fn comparison(
        &self,
        left: &Atom,
        comparison: Comparison,
        right: &Atom,
        negated: bool,
    ) -> Result<Condition, Problem> {
        let span = left.span.join(right.span);
        let (name, comparison, literal) = match self.name_is_on_left(left, right)? {
            Some(true) => (left, comparison, right),
            Some(false) => (right, comparison.mirrored(), left),
            None => return self.relation([left, right], comparison),
        };
        let id = self.readable(name)?;
        self.scope.index_operand(id, literal);
        let variable = &self.scope.machine[id];
        self.check_order(id, comparison, span)?;
        if matches!(variable.kind, Kind::Int { .. }) && !comparison.is_equality() {
            let number = self.scope.number(&literal.text, literal.span)?;
            if let Some(rounded) = between_ints(id, comparison, number) {
                return Ok(rounded);
            }
        }
        match self.scope.value(variable, &literal.text, literal.span)? {
            Value::Bool(flag) if flag == (comparison == Comparison::Equal) => {
                self.flag(id, span, negated)
            }
            Value::Bool(_) => Ok(self.flag(id, span, !negated)?.negated()),
            value => Ok(Condition::Compare(id, comparison, value)),
        }
    }

    fn check_order(
        &self,
        id: VariableId,
        comparison: Comparison,
        span: Span,
    ) -> Result<(), Problem> {
        let variable = &self.scope.machine[id];
        if variable.kind.ends().is_some() || comparison.is_equality() {
            return Ok(());
        }
        let (name, kind) = (code(&variable.name), variable.kind.with_article());
        Err(Problem::mismatch(span, format!("{name} is {kind}, which has no order"))
            .help("compare it with `==` or `!=`"))
    }

    /// Two bools or two enums are equal if they share one of their values, which any term can say.
    fn relation(&self, names: [&Atom; 2], comparison: Comparison) -> Result<Condition, Problem> {
        let (machine, span) = (self.scope.machine, names[0].span.join(names[1].span));
        let (left, right) = (self.readable(names[0])?, self.readable(names[1])?);
        self.scope.check_alike([left, right], span, "compared with")?;
        self.check_order(left, comparison, span)?;
        let values: Vec<Value> = match &machine[left].kind {
            Kind::Enum { values } => (0..values.len() as u32).map(Value::Enum).collect(),
            kind if kind.is_flag() => vec![Value::Bool(true), Value::Bool(false)],
            _ => return Ok(Condition::Relate(left, comparison, right)),
        };
        let both = |value| {
            let other = machine[right].adopt(value, &machine[left]);
            Condition::All(vec![Condition::equals(left, value), Condition::equals(right, other)])
        };
        let are_equal = Condition::Any(values.into_iter().map(both).collect());
        Ok(if comparison == Comparison::Equal { are_equal } else { are_equal.negated() })
    }

    /// None if both sides are names. An enum's value may share a variable's name.
    fn name_is_on_left(&self, left: &Atom, right: &Atom) -> Result<Option<bool>, Problem> {
        let has_value = |id: VariableId, atom: &Atom| {
            let kind = &self.scope.machine[id].kind;
            matches!(kind, Kind::Enum { .. }) && kind.parse(&atom.text).is_some()
        };
        let is_literal = |atom: &Atom| {
            atom.spelling == Spelling::Quotes
                || atom
                    .bare()
                    .is_some_and(|it| parse_number(it).is_some() || parse_bool(it).is_some())
                || self.scope.constant(&atom.text).is_some()
        };
        let span = left.span.join(right.span);
        match [left, right].map(|atom| self.scope.named(atom, self.events())) {
            [Some(id), Some(_)] if has_value(id, right) => Ok(Some(true)),
            [Some(_), Some(id)] if has_value(id, left) => Ok(Some(false)),
            [Some(_), Some(_)] => Ok(None),
            [Some(_), None] => Ok(Some(true)),
            [None, Some(_)] => Ok(Some(false)),
            [None, None] if is_literal(left) && is_literal(right) => {
                Err(Problem::mismatch(span, "one side has to be a parameter or a var"))
            }
            [None, None] => Ok(Some(!is_literal(left))),
        }
    }

    fn call(&self, function: Function, argument: &Atom, span: Span) -> Result<Condition, Problem> {
        let (name, place) = (argument.text.as_str(), argument.span);
        let condition = match function {
            Function::Pressed | Function::Released => return self.edge(function, argument, span),
            Function::In => Condition::In(self.scope.state(name, place)?),
            Function::Finished => self.finished(argument)?,
            Function::Running => Condition::Running(self.scope.timer(name, place)?),
            Function::Expired => Condition::Expired(self.scope.timer(name, place)?),
        };
        let is_of_state = matches!(function, Function::In | Function::Finished);
        self.scope.index_part(if is_of_state { Sort::State } else { Sort::Timer }, name, place);
        if self.usage == Usage::Assume {
            let message = "`assume` cannot ask about states or timers";
            return Err(Problem::mismatch(span, message).help(ASSUME_HELP));
        }
        Ok(condition)
    }

    fn finished(&self, argument: &Atom) -> Result<Condition, Problem> {
        let state = self.scope.state(&argument.text, argument.span)?;
        if self.scope.machine[state].is_leaf() {
            let message = format!("{} holds no states, so it never finishes", code(&argument.text));
            return Err(Problem::mismatch(argument.span, message)
                .help("name the state that holds a `final` one, or write `in(...)`"));
        }
        Ok(Condition::Finished(state))
    }

    fn edge(&self, function: Function, argument: &Atom, span: Span) -> Result<Condition, Problem> {
        let id = self.readable(argument)?;
        let kind = &self.scope.machine[id].kind;
        let name = code(&argument.text);
        if *kind != Kind::Button {
            let message = format!("{name} is {}, not a button", kind.with_article());
            return Err(Problem::mismatch(argument.span, message).help("declare it as `button`"));
        }
        match (self.usage, function) {
            (Usage::Event(_), _) => {
                let message = "a button's edge belongs to a tick, so it cannot go with `on`";
                Err(Problem::mismatch(span, message)
                    .help(format!("drop `on`, or write {name} alone to ask whether it is held")))
            }
            (Usage::Never, _) => {
                let message = "`never` is checked after the tick, when an edge is already over";
                Err(Problem::mismatch(span, message)
                    .help(format!("write {name} alone to ask whether it is held")))
            }
            (_, Function::Pressed) => Ok(Condition::Pressed(id)),
            _ => Ok(Condition::Released(id)),
        }
    }
}

/// An int against a fraction, as the comparison with a whole number that means the same.
fn between_ints(id: VariableId, comparison: Comparison, number: f64) -> Option<Condition> {
    if number.fract() == 0.0 {
        return None;
    }
    let (comparison, bound) = match comparison {
        Comparison::Less | Comparison::LessOrEqual => (Comparison::LessOrEqual, number.floor()),
        _ => (Comparison::GreaterOrEqual, number.ceil()),
    };
    Some(Condition::Compare(id, comparison, Value::Int(whole(bound)?)))
}
