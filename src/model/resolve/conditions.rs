//! Looks up the names in a parsed condition and checks its types.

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

/// The parts of a term that reads a parameter, a var or a field.
pub struct Sides<'e> {
    pub variable: VariableId,
    pub name: &'e Atom,
    /// What it is compared with.
    pub value: Option<&'e Atom>,
}

/// `term` is from a sound condition.
pub fn sides_of<'e>(term: &'e Expression, scope: Scope, usage: Usage) -> Option<Sides<'e>> {
    let checker = Checker { scope, usage, problems: Vec::new() };
    let (name, value) = match term {
        Expression::Atom(atom) => (atom, None),
        Expression::Compare(left, _, right) => match checker.has_name_on_left(left, right).ok()? {
            true => (left, Some(right)),
            false => (right, Some(left)),
        },
        Expression::Call { function: Function::Pressed | Function::Released, argument, .. } => {
            let variable = scope.find_variable(&argument.text)?;
            return Some(Sides { variable, name: argument, value: None });
        }
        _ => return None,
    };
    Some(Sides { variable: checker.named(name)?, name, value })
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
        if let Some(value) = atom.bare().and_then(parse_bool).filter(|_| self.named(atom).is_none())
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
            Kind::Int { .. } | Kind::Float { .. } => "> 0".to_owned(),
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

    /// The variable that an atom names. Bare `true`, `false` and numbers name none.
    fn named(&self, atom: &Atom) -> Option<VariableId> {
        let is_literal =
            |text: &str| matches!(text, "true" | "false") || parse_number(text).is_some();
        if atom.bare().is_some_and(is_literal) {
            return None;
        }
        self.scope.find_variable(&atom.text).or_else(|| self.field(&atom.text))
    }

    fn events(&self) -> &[EventId] {
        if let Usage::Event(events) = self.usage { events } else { &[] }
    }

    /// The field of that name of one of the transition's events.
    fn field(&self, name: &str) -> Option<VariableId> {
        self.events().iter().find_map(|&event| self.scope.find_field(event, name))
    }

    fn check_all_events_have(&self, field: VariableId, atom: &Atom) -> Result<(), Problem> {
        for &event in self.events() {
            let (name, event_name) = (code(&atom.text), code(&self.scope.machine[event].name));
            let message = match self.scope.find_field(event, &atom.text) {
                Some(own) if own == field => continue,
                Some(_) => format!("{name} has another type or range in the event {event_name}"),
                None => format!("the event {event_name} has no field {name}"),
            };
            return Err(Problem::mismatch(atom.span, message)
                .help("give every event of `on` the same field, or write a transition for each"));
        }
        Ok(())
    }

    fn readable(&self, atom: &Atom) -> Result<VariableId, Problem> {
        if let Some(field) = self.field(&atom.text) {
            self.check_all_events_have(field, atom)?;
            return Ok(field);
        }
        let id = self.scope.variable(&atom.text, atom.span)?;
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
        let (name, comparison, literal) = if self.has_name_on_left(left, right)? {
            (left, comparison, right)
        } else {
            (right, comparison.mirrored(), left)
        };
        let id = self.readable(name)?;
        let variable = &self.scope.machine[id];
        let is_number = matches!(variable.kind, Kind::Int { .. } | Kind::Float { .. });
        if !is_number && !comparison.is_equality() {
            let kind = variable.kind.with_article();
            let message = format!("{} is {kind}, which has no order", code(&name.text));
            return Err(Problem::mismatch(span, message).help("compare it with `==` or `!=`"));
        }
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

    /// Which side of a comparison is the variable. An enum's value may share a variable's name.
    fn has_name_on_left(&self, left: &Atom, right: &Atom) -> Result<bool, Problem> {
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
        match (self.named(left), self.named(right)) {
            (Some(id), Some(_)) if has_value(id, right) => Ok(true),
            (Some(_), Some(id)) if has_value(id, left) => Ok(false),
            (Some(_), Some(_)) => {
                let (left, right) = (code(&left.text), code(&right.text));
                Err(Problem::mismatch(span, format!("{left} cannot be compared with {right}")).help(
                    "compare with a literal or a const, or have the game set the answer as a bool",
                ))
            }
            (Some(_), None) => Ok(true),
            (None, Some(_)) => Ok(false),
            (None, None) if is_literal(left) && is_literal(right) => {
                Err(Problem::mismatch(span, "one side has to be a parameter or a var"))
            }
            (None, None) => Ok(!is_literal(left)),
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
