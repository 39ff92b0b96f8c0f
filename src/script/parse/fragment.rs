//! Reads script text that is not from a script's file.

use super::blocks::Reader;
use super::command::Parser;
use crate::model::resolve::scope::{Names, Scope};
use crate::model::scanner::Scanner;
use crate::model::{EventId, Machine, Problem, Value, VariableId};
use crate::script::Script;

/// Reads a text that is not from a file, and so can include none. It reports the mistakes of
/// every line.
pub fn parse(text: &str, machine: &Machine) -> Result<Script, Vec<Problem>> {
    parse_in(text, Scope { machine, names: &Names::of(machine) })
}

/// As `parse`, for a caller that reads many scripts for one machine.
pub fn parse_in(text: &str, scope: Scope) -> Result<Script, Vec<Problem>> {
    let mut reader = Reader::new(scope);
    let lines = reader.read_text(text, 0, 0);
    if reader.problems.is_empty() {
        Ok(Script { lines, files: reader.files })
    } else {
        Err(reader.problems)
    }
}

/// Reads what follows `send` on a line, after the name of the `event`.
pub fn parse_fields(
    text: &str,
    event: EventId,
    scope: Scope,
) -> Result<Vec<(VariableId, Value)>, Problem> {
    let mut parser = Parser { scanner: Scanner::new(text), scope };
    let fields = parser.event_fields(event)?;
    if !parser.scanner.at_end() {
        let help = "give each event a column `event` of its own, or in JSON a place in a list";
        return Err(parser.scanner.expected("the end of the cell").help(help));
    }
    Ok(fields)
}
