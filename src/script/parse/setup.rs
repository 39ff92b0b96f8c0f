//! The lines that may come before the start: `seed`, `roll`, `tune` and `preset`.

use super::command::Parser;
use crate::model::name::code;
use crate::model::odds::{CERTAIN, from_fraction, parse_fraction};
use crate::model::{Kind, Problem, Value, VariableId};
use crate::script::Command;

impl Parser<'_> {
    pub(super) fn seed(&mut self) -> Result<Command, Problem> {
        let (seed, span) = self.count("a seed")?;
        let too_large = |_| Problem::mismatch(span, format!("a seed is at most {}", u32::MAX));
        u32::try_from(seed).map(Command::Seed).map_err(too_large)
    }

    pub(super) fn roll(&mut self) -> Result<u32, Problem> {
        let atom = self.scanner.label("a roll")?;
        let fraction = parse_fraction(&atom.text).or(self.scope.number(&atom.text, atom.span).ok());
        let roll = fraction.filter(|&it| it < 1.0).and_then(from_fraction).ok_or_else(|| {
            Problem::mismatch(atom.span, format!("{} is not a roll", code(&atom.text)))
                .help("a roll is from 0 up to but not including 1, as in `roll 0.1, 0.9`")
        })?;
        Ok(roll.min(CERTAIN - 1) as u32)
    }

    pub(super) fn tuned_knob(&mut self) -> Result<(VariableId, Value), Problem> {
        let name = self.scanner.label("a knob")?;
        let id = self.scope.knob(&name.text, name.span)?;
        let knob = &self.scope.machine[id];
        let has_unit = matches!(knob.kind, Kind::Duration { .. } | Kind::Percentage { .. });
        if !has_unit || !self.scanner.eat("=") {
            return Ok((id, self.assigned_value(id, &name, "tune ")?));
        }
        // A space may come before the unit.
        let start = self.scanner.offset();
        let text = self.scanner.rest().split([',', '#']).next().unwrap_or_default().trim_end();
        if text.is_empty() {
            return Err(self.scanner.expected("a value"));
        }
        self.scanner.advance(text.len());
        Ok((id, self.scope.value(knob, text, self.scanner.span_from(start))?))
    }
}
