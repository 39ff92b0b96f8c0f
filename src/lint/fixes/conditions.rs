//! Changes to the text of a condition, which leave the rest of it as it was written.

use crate::formats::text::{Edit, Edited};
use crate::model::expression::{self, Expression, Function};
use crate::model::name::as_word;
use crate::model::scanner::Scanner;
use crate::model::value::parse_number;
use crate::model::{Comparison, Span};

/// `speed > 10`, however it is written.
pub struct Threshold {
    pub name: String,
    pub comparison: Comparison,
    /// As it is written.
    pub bound: String,
    span: Span,
}

impl Threshold {
    /// With the same name on the left.
    pub fn spell(&self, comparison: Comparison) -> String {
        format!("{} {} {}", as_word(&self.name), comparison.symbol(), self.bound)
    }

    pub fn is_a_floor(&self) -> bool {
        matches!(self.comparison, Comparison::Greater | Comparison::GreaterOrEqual)
    }

    pub fn replaced_in(&self, condition: &str, new: &str) -> String {
        Edited::new(condition, vec![(self.span, new.to_owned())]).text
    }
}

fn for_each_term(condition: &str, visit: &mut impl FnMut(&Expression)) {
    fn walk(expression: &Expression, visit: &mut impl FnMut(&Expression)) {
        match expression {
            Expression::Not(inner) => walk(inner, visit),
            Expression::All(parts) | Expression::Any(parts) => {
                parts.iter().for_each(|it| walk(it, visit))
            }
            term => visit(term),
        }
    }
    let parsed = expression::parse(&mut Scanner::new(condition));
    parsed.iter().flat_map(|it| &it.expression).for_each(|it| walk(it, visit));
}

pub fn thresholds(condition: &str) -> Vec<Threshold> {
    let mut found = Vec::new();
    for_each_term(condition, &mut |term| {
        let Expression::Compare(left, comparison, right) = term else { return };
        let (name, comparison, bound) = match parse_number(&left.text) {
            Some(_) => (right, comparison.mirrored(), left),
            None => (left, *comparison, right),
        };
        let (bound, span) = (condition[bound.span.range()].to_owned(), left.span.join(right.span));
        found.push(Threshold { name: name.text.clone(), comparison, bound, span });
    });
    found
}

/// With `new` for each `function(button)`.
pub fn without_edge(condition: &str, wanted: Function, button: &str, new: &str) -> String {
    let mut edits: Vec<Edit> = Vec::new();
    for_each_term(condition, &mut |term| match term {
        Expression::Call { function, argument, span }
            if *function == wanted && argument.text == button =>
        {
            edits.push((*span, new.to_owned()))
        }
        _ => {}
    });
    Edited::new(condition, edits).text
}

/// Both, where `condition` may be empty or have an `or`.
pub fn and(first: &str, condition: &str) -> String {
    let parsed = expression::parse(&mut Scanner::new(condition)).ok().and_then(|it| it.expression);
    match parsed {
        None => first.to_owned(),
        Some(Expression::Any(_)) => format!("{first} and ({condition})"),
        Some(_) => format!("{first} and {condition}"),
    }
}
