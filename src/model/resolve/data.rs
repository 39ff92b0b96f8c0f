//! The data that states hold and that transitions and travel pass to them.

use super::scope::Scope;
use super::unknown;
use crate::model::machine::Passed;
use crate::model::name::{code, listed};
use crate::model::value::{parse_bool, parse_number, single, whole};
use crate::model::{DataType, Datum, Field, Problem, Rule, Span, State, Text, VariableId, limits};

/// The places among a state's fields that knobs fill.
pub type Knobs = Vec<(usize, VariableId)>;

/// Whether a number is written as a float: `5.0` and `1e3` are, `5` is not.
pub(super) fn is_written_as_float(text: &str) -> bool {
    text.contains(['.', 'e', 'E'])
}

/// The type that a default gives its field.
pub fn type_of(scope: Scope, text: &Text) -> DataType {
    let is_float = match parse_number(&text.value) {
        _ if text.quoted => return DataType::Text,
        Some(_) => is_written_as_float(&text.value),
        None if parse_bool(&text.value).is_some() => return DataType::Bool,
        None => match scope.constant(&text.value) {
            Some(constant) => constant.is_float,
            None => {
                let knob = scope.find_knob(&text.value).map(|id| scope.machine[id].default);
                return knob.map_or(DataType::Text, |it| Datum::of(it).data_type());
            }
        },
    };
    if is_float { DataType::Float } else { DataType::Int }
}

/// As `datum`. For a knob, that is its default.
pub fn tunable_datum(
    scope: Scope,
    field: &Field,
    text: &Text,
) -> Result<(Datum, Option<VariableId>), Problem> {
    let Some(id) = scope.find_knob(&text.value).filter(|_| !text.quoted) else {
        return Ok((datum(scope, field, text)?, None));
    };
    scope.index_amount(text);
    scope.names.used_knobs.borrow_mut().insert(id);
    let (knob, name) = (&scope.machine[id], code(&text.value));
    if knob.kind.name() == field.data_type.name() {
        return Ok((Datum::of(knob.default), Some(id)));
    }
    let (kind, field_name) = (knob.kind.with_article(), code(&field.name));
    Err(Problem::mismatch(text.span, format!("{field_name} cannot hold {name}, which is {kind}"))
        .help("data takes a bool, an int or a float knob of its own type; a hook can read any from the tuning"))
}

/// Reads `text` as a value for `field`.
pub fn datum(scope: Scope, field: &Field, text: &Text) -> Result<Datum, Problem> {
    let is_number = matches!(field.data_type, DataType::Int | DataType::Float) && !text.quoted;
    if is_number && let Some(constant) = scope.constant(&text.value) {
        scope.index_amount(text);
        if constant.duration.is_some() {
            scope.number(&text.value, text.span)?;
        }
    }
    let found = match field.data_type {
        DataType::Text if text.quoted => Some(Datum::Text(text.value.to_string())),
        DataType::Text => {
            let is_literal =
                parse_bool(&text.value).is_some() || parse_number(&text.value).is_some();
            (!is_literal).then(|| Datum::Text(text.value.to_string()))
        }
        _ if text.quoted => None,
        DataType::Bool => parse_bool(&text.value).map(Datum::Bool),
        DataType::Int => scope.number(&text.value, text.span).ok().and_then(whole).map(Datum::Int),
        DataType::Float => {
            scope.number(&text.value, text.span).ok().and_then(single).map(Datum::Float)
        }
    };
    found.ok_or_else(|| {
        let (name, value) = (code(&field.name), code(&text.value));
        let message = format!("{name} is of type {}, and {value} is not", field.data_type.name());
        let help = match field.data_type {
            DataType::Text => "put it in quotes to make it text",
            _ if text.quoted => "quotes make it text",
            DataType::Bool => "write `true` or `false`",
            DataType::Int => {
                "an int is a whole 32-bit number; a default such as `5.0` makes a float"
            }
            DataType::Float => "write a number that fits in 32 bits, or a const",
        };
        Problem::mismatch(text.span, message).help(help)
    })
}

fn field_named(state: &State, name: &Text) -> Result<usize, Problem> {
    state.fields.iter().position(|field| field.name == name.value).ok_or_else(|| {
        let known = state.fields.iter().map(|field| field.name.as_str());
        let problem =
            unknown(Rule::UnknownName, ("", "fields of it"), &name.value, name.span, known);
        let message = format!("{} has no data {}", code(&state.name), code(&name.value));
        Problem { message, ..problem }
    })
}

/// Checks the values passed to `state`. `span` is blamed for those that are missing.
pub fn passed(
    scope: Scope,
    state: &State,
    values: &[(Text, Text)],
    span: Span,
) -> Result<(Passed, Knobs), Vec<Problem>> {
    let (mut passed, mut knobs) = (Passed::new(), Knobs::new());
    let mut problems = Vec::new();
    let mut given = vec![false; state.fields.len()];
    // Any more than a state can hold are mistakes.
    for (name, text) in values.iter().take(limits::FIELDS + limits::PROBLEMS) {
        let checked = field_named(state, name).and_then(|place| {
            if std::mem::replace(&mut given[place], true) {
                let message = format!("{} is given twice", code(&name.value));
                return Err(Problem::new(Rule::DuplicateName, name.span, message));
            }
            let (datum, knob) = tunable_datum(scope, &state.fields[place], text)?;
            knobs.extend(knob.map(|knob| (place, knob)));
            Ok((place, datum))
        });
        match checked {
            Ok(entry) => passed.push(entry),
            Err(problem) => problems.push(problem),
        }
    }
    let needed =
        state.fields.iter().zip(given).filter(|(it, given)| it.default.is_none() && !given);
    let missing = listed(needed.map(|(field, _)| code(&field.name)), "and");
    if !missing.is_empty() {
        let message = format!("{} needs {missing}", code(&state.name));
        problems.push(Problem::new(Rule::MissingData, span, message));
    }
    passed.sort_by_key(|&(place, _)| place);
    knobs.sort_unstable();
    if problems.is_empty() { Ok((passed, knobs)) } else { Err(problems) }
}
