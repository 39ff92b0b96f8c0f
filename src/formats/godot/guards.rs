//! Turns advance expressions into conditions. An operand has no declared type, so it gets the one
//! that all of its uses in the machine agree on.

use rustc_hash::FxHashMap;

use super::expression::{Expression, Literal, Operand, unknown_comparison};
use crate::formats::scripted::{Namer, Parameters, spelling};
use crate::model::name::{as_string, as_word};
use crate::model::value::{format_float, single, whole};
use crate::model::{Comparison, Span, Text, limits};

/// What the uses of one operand say of it.
#[derive(Default)]
struct Uses {
    as_truth: bool,
    as_bool: bool,
    as_number: bool,
    needs_float: bool,
    looks_whole: bool,
    /// It is compared in a way that no type of parameter can say.
    is_odd: bool,
    /// The strings or constants that it is compared with.
    values: Vec<Literal>,
}

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Bool,
    Int,
    Float,
    Enum,
}

impl Uses {
    fn add(&mut self, comparison: Comparison, literal: &Literal) {
        match literal {
            &Literal::Number(number) => {
                self.as_number = true;
                // `velocity.x == 0` and `direction == -1` are as likely to be floats.
                let is_count = whole(number).is_some_and(|it| it.unsigned_abs() > 1);
                self.looks_whole |= is_count;
                self.needs_float |= !comparison.is_equality() || whole(number).is_none();
                self.is_odd |= single(number).is_none();
            }
            _ if !comparison.is_equality() => self.is_odd = true,
            Literal::Bool(_) => self.as_bool = true,
            _ if self.values.len() + 1 >= limits::ENUM_VALUES => self.is_odd = true,
            _ if self.values.contains(literal) => {}
            _ => self.values.push(literal.clone()),
        }
    }

    fn agreed_type(&self) -> Option<Type> {
        // A constant may hold the very string that is written out elsewhere.
        let is_text = |it: &Literal| matches!(it, Literal::Text(_));
        let is_uniform = self.values.iter().all(is_text) || !self.values.iter().any(is_text);
        match (self.as_bool, self.as_number, !self.values.is_empty()) {
            _ if self.is_odd => None,
            (_, false, false) => Some(Type::Bool),
            (false, true, false) if self.needs_float || self.as_truth || !self.looks_whole => {
                Some(Type::Float)
            }
            (false, true, false) => Some(Type::Int),
            (false, false, true) if is_uniform && !self.as_truth => Some(Type::Enum),
            _ => None,
        }
    }
}

/// An operand as a parameter.
struct Typed {
    spelling: String,
    kind: Type,
    /// For an enum, how each literal is spelt.
    values: Vec<(Literal, String)>,
}

#[derive(Default)]
pub struct Guards {
    pub parameters: Parameters,
    uses: FxHashMap<String, Uses>,
    declared: FxHashMap<String, Typed>,
}

impl Guards {
    /// Every expression has to be surveyed before the first is spelt.
    pub fn survey(&mut self, expression: &Expression) {
        match expression {
            Expression::Truthy(operand) => self.uses_of(operand).as_truth = true,
            Expression::Compare(operand, comparison, literal) => {
                self.uses_of(operand).add(*comparison, literal);
            }
            Expression::Not(inner) => self.survey(inner),
            Expression::All(parts) | Expression::Any(parts) => {
                parts.iter().for_each(|part| self.survey(part));
            }
            Expression::Constant(_) | Expression::Unknown(_) => {}
        }
    }

    pub fn has_operands(&self) -> bool {
        !self.declared.is_empty()
    }

    fn uses_of(&mut self, operand: &Operand) -> &mut Uses {
        self.uses.entry(operand.text.clone()).or_default()
    }

    /// The condition, in a form that can stand beside `and`.
    pub fn spell(&mut self, expression: &Expression, span: Span) -> String {
        let mut each = |parts: &[Expression]| -> Vec<String> {
            parts.iter().map(|part| self.spell(part, span)).collect()
        };
        match expression {
            Expression::All(parts) => each(parts).join(" and "),
            Expression::Any(parts) => format!("({})", each(parts).join(" or ")),
            Expression::Not(inner) if matches!(**inner, Expression::All(_)) => {
                format!("not ({})", self.spell(inner, span))
            }
            Expression::Not(inner) => format!("not {}", self.spell(inner, span)),
            Expression::Constant(value) => value.to_string(),
            Expression::Unknown(test) if is_random(test) => {
                let draft = self.parameters.declare(test, "bool", span);
                draft.unknown = true;
                spelling(draft)
            }
            Expression::Unknown(test) => self.parameters.unknown(test, span),
            Expression::Truthy(operand) => match self.typed(operand, span) {
                Some(Typed { spelling, kind: Type::Bool, .. }) => spelling.clone(),
                Some(Typed { spelling, .. }) => format!("{spelling} != 0"),
                None => self.spell(&Expression::Unknown(operand.text.clone()), span),
            },
            Expression::Compare(operand, comparison, literal) => {
                self.comparison(operand, *comparison, literal, span)
            }
        }
    }

    fn comparison(
        &mut self,
        operand: &Operand,
        comparison: Comparison,
        literal: &Literal,
        span: Span,
    ) -> String {
        let Some(Typed { spelling, kind, values }) = self.typed(operand, span) else {
            return self
                .spell(&unknown_comparison(&operand.text, comparison, &written(literal)), span);
        };
        let value = match *literal {
            Literal::Bool(value) if value == (comparison == Comparison::Equal) => {
                return spelling.clone();
            }
            Literal::Bool(_) => return format!("not {spelling}"),
            Literal::Number(number) if *kind == Type::Float => format_float(number as f32),
            _ => match values.iter().find(|(known, _)| known == literal) {
                Some((_, name)) => as_word(name).into_owned(),
                None => written(literal),
            },
        };
        format!("{spelling} {} {value}", comparison.symbol())
    }

    /// The parameter for an operand, which is declared at its first use.
    fn typed(&mut self, operand: &Operand, span: Span) -> Option<&Typed> {
        if !self.declared.contains_key(&operand.text) {
            let uses = self.uses.get(&operand.text).filter(|_| !is_random(&operand.text))?;
            let kind = uses.agreed_type()?;
            let type_name = match kind {
                Type::Bool => "bool",
                Type::Int => "int",
                Type::Float => "float",
                Type::Enum => "enum",
            };
            let draft = self.parameters.declare(&operand.text, type_name, span);
            draft.unknown = operand.is_computed;
            let mut namer = Namer::default();
            let named = |it: &Literal| (it.clone(), namer.claim(&value_name(it)));
            let values: Vec<_> = uses.values.iter().map(named).collect();
            if kind == Type::Enum {
                // The first is the default, and stands for every value that is not mentioned.
                let names = values.iter().map(|(_, name)| name.clone());
                let names = [namer.claim("other")].into_iter().chain(names);
                draft.values = Some(names.map(|name| Text::new(name, span)).collect());
            }
            let typed = Typed { spelling: spelling(draft), kind, values };
            self.declared.insert(operand.text.clone(), typed);
        }
        self.declared.get(&operand.text)
    }
}

/// Whether it calls one of the built-in functions that give another value each time.
fn is_random(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphanumeric());
    words.any(|word| matches!(word, "randf" | "randfn" | "randi")) || text.contains("pick_random")
}

fn value_name(literal: &Literal) -> String {
    match literal {
        Literal::Text(text) if text.is_empty() => "empty".to_owned(),
        Literal::Text(text) => text.clone(),
        _ => written(literal),
    }
}

fn written(literal: &Literal) -> String {
    match literal {
        Literal::Bool(value) => value.to_string(),
        Literal::Number(number) => number.to_string(),
        Literal::Text(text) => as_string(text),
        Literal::Constant(name) => name.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::godot::expression::parse;

    /// The conditions, and then each parameter with its type and a `?` if it is unknown.
    fn read(expressions: &[&str]) -> Vec<String> {
        let mut guards = Guards::default();
        let parsed: Vec<_> = expressions.iter().map(|it| parse(it)).collect();
        parsed.iter().for_each(|it| guards.survey(it));
        let mut lines: Vec<_> = parsed.iter().map(|it| guards.spell(it, Span::default())).collect();
        lines.extend(guards.parameters.drafts.iter().map(|it| {
            let mark = if it.unknown { "?" } else { "" };
            format!("{}: {}{mark}", it.name.value, it.kind.as_ref().unwrap().value)
        }));
        lines
    }

    #[test]
    fn operators_bind_as_in_godot() {
        assert_eq!(read(&["a || !b == false && c"])[0], "(a or not not b and c)");
        assert_eq!(read(&["not (a and b) and (c or a)"])[0], "not (a and b) and (c or a)");
    }

    #[test]
    fn a_chain_is_one_value_however_it_is_spaced() {
        assert_eq!(
            read(&["self.get_parent().v.y<-.5", "0 <= get_parent ( ) .v.y", "get_parent().v.y"]),
            [
                "`get_parent().v.y` < -0.5",
                "`get_parent().v.y` >= 0",
                "`get_parent().v.y` != 0",
                "get_parent().v.y: float"
            ]
        );
    }

    #[test]
    fn strings_and_constants_are_values_of_an_enum() {
        assert_eq!(
            read(&["kind == 'a or b'", "kind != \"other\"", "State.IDLE == state", "n == 2"]),
            [
                "kind == `a or b`",
                "kind != other",
                "state == `State.IDLE`",
                "n == 2",
                "kind: enum",
                "state: enum",
                "n: int"
            ]
        );
    }

    #[test]
    fn what_is_not_understood_is_unknown() {
        for text in ["a = 1", "$Node.on", "a in [1]", "a == b", "a != null", "(a", "a > MAX", "7"] {
            let lines = read(&[text]);
            assert!(lines.len() == 2 && lines[1].ends_with(": bool?"), "{lines:?}");
        }
        assert_eq!(read(&["a + 1 > 2"]), ["`a + 1` > 2", "a + 1: float?"]);
        assert_eq!(read(&["a > b", "a <= b"]), ["`a > b`", "not `a > b`", "a > b: bool?"]);
        assert_eq!(read(&["a == 1", "a == 'x'"])[..2], ["`a == 1`", "`a == \"x\"`"]);
        assert_eq!(read(&[&"!".repeat(900), &"(".repeat(100_000)]).len(), 4);
    }

    #[test]
    fn each_draw_of_a_random_number_is_its_own() {
        assert_eq!(read(&["randf() < 0.5"; 2])[..2], ["`randf() < 0.5`", "`randf() < 0.5 (2)`"]);
    }
}
