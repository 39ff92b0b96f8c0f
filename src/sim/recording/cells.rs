//! Reads the text of a cell as what its column means.

use super::columns::{Column, Columns, Role};
use super::names::values_of;
use super::numbers::Reading;
use super::remark::{ReadError, Remark};
use super::row::Row;
use crate::model::name::{code, suggestion};
use crate::model::odds::{ODDS_HELP, from_fraction, parse_fraction};
use crate::model::resolve::scope::{self, Scope};
use crate::model::scanner::Scanner;
use crate::model::time::{DURATION_HELP, parse_duration, seconds_to_nanos};
use crate::model::{Kind, Nanos, Problem, Value, VariableId, limits};
use crate::script::parse::parse_fields;

/// With the words that Excel writes in German, French, Spanish, Italian, Portuguese and Dutch.
const TRUE: [&str; 12] =
    ["true", "yes", "on", "t", "y", "x", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar"];
const FALSE: [&str; 9] = ["false", "no", "off", "f", "n", "falsch", "faux", "falso", "onwaar"];
/// What R, databases and people write for an empty cell.
const EMPTY: [&str; 4] = ["", "NA", "N/A", "null"];

impl Columns<'_> {
    /// Adds a cell to its row.
    #[inline(always)]
    pub fn read(&mut self, column: &Column, text: &str, row: &mut Row) -> Result<(), ReadError> {
        let is_read = match column.role {
            Role::Parameter(id) => self.read_value(id, text, row.line, &mut row.values).is_some(),
            Role::Knob(id) => self.read_knob(id, text, row).is_some(),
            Role::Seed => self.read_seed(text, row).is_some(),
            Role::Event => match self.names.events.find_often(text) {
                Some(event) => {
                    row.events.push((event, Vec::new()));
                    true
                }
                None => return self.read_event_with_fields(column, text, row),
            },
            Role::State => store(&mut row.state, self.names.states.find_often(text)),
            Role::Dt => store(&mut row.dt, self.duration(text, row.line)),
            Role::Label(kind) => {
                row.offer_label(kind, text);
                true
            }
            Role::Time => {
                row.offer_label("time", text);
                text.clone_into(&mut row.time);
                true
            }
            Role::Ignored => true,
        };
        if is_read { Ok(()) } else { self.refuse(column, text, row.line) }
    }

    /// A cell such as `struck height = low, damage = 3`.
    #[inline(never)]
    fn read_event_with_fields(
        &mut self,
        column: &Column,
        text: &str,
        row: &mut Row,
    ) -> Result<(), ReadError> {
        let mut scanner = Scanner::new(text);
        let name = scanner.label("an event").ok();
        let Some(event) = name.and_then(|name| self.names.events.find(&name.text)) else {
            return self.refuse(column, text, row.line);
        };
        let names = self.names.of_scripts.get_or_init(|| scope::Names::of(self.machine));
        match parse_fields(scanner.rest(), event, Scope { machine: self.machine, names }) {
            Ok(fields) => row.events.push((event, fields)),
            // Where no event has fields, the whole cell is meant as a name.
            Err(_) if self.machine.events.iter().all(|event| event.fields.is_empty()) => {
                return self.refuse(column, text, row.line);
            }
            Err(Problem { message, help, .. }) => {
                let remark =
                    Remark::new(row.line, format!("{column}: in {}, {message}", code(text)));
                return Err(Remark { help, ..remark }.into());
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn read_knob(&mut self, id: VariableId, text: &str, row: &mut Row) -> Option<()> {
        let value = match self.machine[id].kind {
            Kind::Duration { .. } => Value::Duration(self.duration(text, row.line)?),
            Kind::Percentage { .. } => {
                let fraction =
                    self.number(text, row.line).or_else(|| parse_fraction(&text.replace(',', ".")));
                Value::Odds(from_fraction(fraction?)?)
            }
            _ => return self.read_value(id, text, row.line, &mut row.knobs),
        };
        row.knobs.push((id, value));
        Some(())
    }

    fn read_seed(&mut self, text: &str, row: &mut Row) -> Option<()> {
        let number = self.number(text, row.line)?;
        let seed = Some(number as u32).filter(|&seed| f64::from(seed) == number)?;
        row.seed = row.seed.or((self.last_seed.replace(seed) != Some(seed)).then_some(seed));
        Some(())
    }

    #[inline(always)]
    fn read_value(
        &mut self,
        id: VariableId,
        text: &str,
        line: u64,
        values: &mut Vec<(VariableId, Value)>,
    ) -> Option<()> {
        let value = match &self.machine[id].kind {
            Kind::Bool | Kind::Button => Value::Bool(flag(text)?),
            // The game sets these, and only the machine clears them.
            Kind::Trigger | Kind::Cue if !flag(text)? => return Some(()),
            Kind::Trigger | Kind::Cue => Value::Bool(true),
            Kind::Enum { .. } => Value::Enum(self.names.values[id.index()].find_often(text)?),
            kind => kind.number(self.number(text, line)?)?,
        };
        values.push((id, value));
        Some(())
    }

    #[inline(always)]
    fn number(&mut self, text: &str, line: u64) -> Option<f64> {
        self.numbers.read_usual(text).or_else(|| self.unusual_number(text, line))
    }

    #[inline(never)]
    fn unusual_number(&mut self, text: &str, line: u64) -> Option<f64> {
        match self.numbers.read(text) {
            Reading::Sure(number) => Some(number),
            Reading::Likely(number) => {
                let message = format!("{} is read as {number}, with a decimal comma", code(text));
                self.warnings.push(Remark::new(line, message));
                Some(number)
            }
            Reading::Ambiguous | Reading::Mixed | Reading::Nothing => None,
        }
    }

    fn duration(&mut self, text: &str, line: u64) -> Option<Nanos> {
        match self.number(text, line) {
            Some(seconds) => seconds_to_nanos(seconds).ok(),
            None if text.ends_with(char::is_alphabetic) => {
                parse_duration(&text.replace(',', "."), self.machine.tick_length(), |_| None).ok()
            }
            None => None,
        }
    }

    /// Says what is wrong with a cell, unless it stands for an empty one.
    #[cold]
    fn refuse(&mut self, column: &Column, text: &str, line: u64) -> Result<(), ReadError> {
        if stands_for_empty(text) {
            return Ok(());
        }
        let (fault, help) = if text == column.name && column.place.is_some() {
            ("repeats the header", "a recording is one run: give each run a file".to_owned())
        } else {
            self.fault(column.role, text)
        };
        Err(Remark::new(line, format!("{column}: {} {fault}", code(text))).help(help).into())
    }

    fn fault(&mut self, role: Role, text: &str) -> (&'static str, String) {
        let machine = self.machine;
        let kind = match role {
            Role::Event => {
                let known = machine.events.iter().map(|it| it.name.as_str());
                let has_fields = machine.events.iter().any(|event| !event.fields.is_empty());
                let name = if has_fields && text.contains('=') {
                    text.split_whitespace().next().unwrap_or(text)
                } else {
                    text
                };
                return ("is not an event", suggestion(name, "events", known));
            }
            Role::State => {
                let known = machine.states.iter().map(|it| it.name.as_str());
                return ("is not a state", suggestion(text, "states", known));
            }
            Role::Seed => {
                return ("is not a seed", format!("write a whole number from 0 to {}", u32::MAX));
            }
            Role::Parameter(id) | Role::Knob(id) => Some(&machine[id].kind),
            Role::Dt | Role::Label(_) | Role::Time | Role::Ignored => None,
        };
        let (fault, help) = match (kind, self.numbers.read(text)) {
            (Some(kind @ Kind::Enum { .. }), _) => {
                return ("is not one of its values", suggestion(text, "values", values_of(kind)));
            }
            (Some(Kind::Duration { .. }), _) => ("is not a duration", DURATION_HELP),
            (Some(Kind::Percentage { .. }), _) => ("is not from 0 to 100%", ODDS_HELP),
            (Some(kind), _) if kind.is_flag() => {
                ("is neither true nor false", "write true or false, 1 or 0, yes or no")
            }
            (_, Reading::Ambiguous) => (
                "may have a decimal comma or a thousands separator",
                "write numbers with a decimal point and no grouping, or save with semicolons",
            ),
            (_, Reading::Mixed) => (
                "has another decimal mark than the numbers above it",
                "use either points or commas, and do not group thousands",
            ),
            (None, _) => {
                let help = format!("{DURATION_HELP}, up to {} seconds", limits::DURATION_SECONDS);
                return ("is not a duration that a tick can have", help);
            }
            (_, Reading::Nothing) => ("is not a number", "an empty cell keeps the last value"),
            (Some(Kind::Int { .. }), _) => {
                ("is not an int", "an int is a whole number that fits in 32 bits")
            }
            _ => ("is too large", "a float has to fit in 32 bits"),
        };
        (fault, help.to_owned())
    }
}

pub fn stands_for_empty(text: &str) -> bool {
    EMPTY.iter().any(|empty| empty.eq_ignore_ascii_case(text.trim()))
}

/// Keeps what was read, and returns whether anything was.
fn store<T>(slot: &mut Option<T>, read: Option<T>) -> bool {
    *slot = read;
    slot.is_some()
}

#[inline(always)]
fn flag(text: &str) -> Option<bool> {
    match text {
        "1" | "true" | "TRUE" | "True" | "yes" => Some(true),
        "0" | "false" | "FALSE" | "False" | "no" => Some(false),
        _ => unusual_flag(text.trim()),
    }
}

fn unusual_flag(text: &str) -> Option<bool> {
    let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_among(&TRUE) || is_among(&FALSE) {
        return Some(is_among(&TRUE));
    }
    // A column with gaps comes out of pandas as `1.0` and `0.0`.
    let number: f64 = text.replace(',', ".").parse().ok()?;
    (number == 0.0 || number == 1.0).then_some(number == 1.0)
}
