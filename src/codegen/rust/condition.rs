//! Conditions as Rust expressions, with constants folded and negations moved onto the terms.

use super::code::{INDENT, width};
use super::plan::Plan;
use crate::model::{Comparison, Condition, Value, VariableId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    And,
    Or,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Test {
    Constant(bool),
    Term(String),
    /// Its left side, and the rest.
    Comparison(String, String),
    /// Two or more parts, none of them a constant or a chain of the same operator.
    Chain(Operator, Vec<Test>),
}

impl Test {
    /// `machine` is the expression whose fields are read.
    pub fn of(condition: &Condition, machine: &str, plan: &Plan) -> Self {
        Translator { machine, plan }.translate(condition, true)
    }

    pub fn chain(operator: Operator, parts: impl IntoIterator<Item = Self>) -> Self {
        let neutral = operator == Operator::And;
        let mut kept = Vec::new();
        for part in parts {
            match part {
                Self::Constant(value) if value == neutral => {}
                Self::Constant(_) => return part,
                Self::Chain(inner, parts) if inner == operator => kept.extend(parts),
                _ => kept.push(part),
            }
        }
        match kept.len() {
            0 | 1 => kept.pop().unwrap_or(Self::Constant(neutral)),
            _ => Self::Chain(operator, kept),
        }
    }

    pub fn flat(&self) -> String {
        match self {
            Self::Constant(value) => value.to_string(),
            Self::Term(term) => term.clone(),
            Self::Comparison(left, rest) => format!("{left} {rest}"),
            Self::Chain(operator, parts) => {
                let part = |part: &Self| match part {
                    Self::Chain(..) => format!("({})", part.flat()),
                    _ => part.flat(),
                };
                parts.iter().map(part).collect::<Vec<_>>().join(&format!(" {} ", operator.symbol()))
            }
        }
    }

    /// Its lines, given `room` columns of which `before` and `after` are taken on the first.
    pub fn lines(&self, room: usize, before: usize, after: usize) -> Vec<String> {
        let flat = self.flat();
        let margin = " ".repeat(INDENT);
        let (operator, parts) = match self {
            _ if before + width(&flat) + after <= room => return vec![flat],
            Self::Constant(_) | Self::Term(_) => return vec![flat],
            Self::Comparison(left, rest) => return vec![left.clone(), format!("{margin}{rest}")],
            Self::Chain(operator, parts) => (operator, parts),
        };
        let mut lines = parts[0].operand_lines(room, before, after);
        for part in &parts[1..] {
            let mut more = part.operand_lines(room.saturating_sub(INDENT), "&& ".len(), after);
            more[0] = format!("{} {}", operator.symbol(), more[0]);
            lines.extend(more.into_iter().map(|line| format!("{margin}{line}")));
        }
        lines
    }

    fn operand_lines(&self, room: usize, before: usize, after: usize) -> Vec<String> {
        if !matches!(self, Self::Chain(..)) {
            return self.lines(room, before, after);
        }
        let mut lines = self.lines(room, before + 1, after + 1);
        let last = lines.len() - 1;
        lines[0].insert(0, '(');
        lines[last].push(')');
        lines
    }
}

impl Operator {
    fn symbol(self) -> &'static str {
        match self {
            Self::And => "&&",
            Self::Or => "||",
        }
    }
}

struct Translator<'a> {
    machine: &'a str,
    plan: &'a Plan<'a>,
}

impl Translator<'_> {
    /// A test of whether `condition` is `wanted`.
    fn translate(&self, condition: &Condition, wanted: bool) -> Test {
        let Self { machine, plan } = self;
        let (all, any) = match wanted {
            true => (Operator::And, Operator::Or),
            false => (Operator::Or, Operator::And),
        };
        let flag = |name: &str, is_set: bool| {
            Test::Term(format!("{}{machine}.{name}", if is_set { "" } else { "!" }))
        };
        let edge = |id: VariableId, is_down: bool| {
            let (now, before) = (plan.variable(id), plan.was_held(id));
            Test::chain(all, [flag(now, is_down == wanted), flag(&before, is_down != wanted)])
        };
        let each = |operator, parts: &[Condition]| {
            Test::chain(operator, parts.iter().map(|part| self.translate(part, wanted)))
        };
        match *condition {
            Condition::Constant(value) => Test::Constant(value == wanted),
            Condition::Flag(id) => flag(plan.variable(id), wanted),
            Condition::Pressed(id) => edge(id, true),
            Condition::Released(id) => edge(id, false),
            // No float is ever NaN, so a negated comparison is the opposite comparison.
            Condition::Compare(id, comparison, value) => {
                self.compare(id, if wanted { comparison } else { comparison.negated() }, value)
            }
            Condition::Finished(_) | Condition::Running(_) | Condition::Expired(_) => {
                Test::Constant(false)
            }
            Condition::In(state) => flag(&format!("is({})", plan.state(state)), wanted),
            Condition::Not(ref inner) => self.translate(inner, !wanted),
            Condition::All(ref parts) => each(all, parts),
            Condition::Any(ref parts) => each(any, parts),
        }
    }

    fn compare(&self, id: VariableId, comparison: Comparison, value: Value) -> Test {
        let (name, value) = (self.plan.variable(id), self.plan.value(id, value));
        Test::Comparison(
            format!("{}.{name}", self.machine),
            format!("{} {value}", comparison.symbol()),
        )
    }
}
