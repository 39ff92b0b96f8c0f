//! The trace for spreadsheets: a row an entry.

use std::io::{self, Write};

use super::{Entry, Format, action_words, refusal_title};
use crate::model::Machine;
use crate::model::name::printable;
use crate::model::time::as_seconds;
use crate::model::value::{parse_bool, parse_number};

const HEADER: [&str; 10] =
    ["tick", "time", "label", "step", "count", "event", "from", "state", "move", "actions"];

/// These come last, and only for a machine that has more to tell than the others can hold.
const FURTHER: [&str; 4] = ["leaves", "transitions", "expired", "fields"];

pub struct Csv {
    says_why: bool,
    has_further: bool,
}

impl Csv {
    pub fn new(machine: &Machine, says_why: bool) -> Self {
        let has_further = !machine.timers.is_empty()
            || machine.states.iter().any(|state| state.instant || !state.is_leaf())
            || machine.variables.iter().any(|it| it.is_field || it.lasts.is_some());
        Self { says_why, has_further }
    }
}

impl Format for Csv {
    fn begin(&self, out: &mut dyn Write) -> io::Result<()> {
        let further = self.has_further.then_some(FURTHER).into_iter().flatten();
        write_row(HEADER.into_iter().chain(self.says_why.then_some("why")).chain(further), out)
    }

    fn entry(&self, entry: &Entry, machine: &Machine, out: &mut dyn Write) -> io::Result<()> {
        let actions = entry.effects.iter().filter_map(|&it| Some(action_words(it, machine)?.1));
        let label = entry.label.1.as_str();
        let cells = [
            entry.tick.to_string(),
            as_seconds(entry.time),
            if parse_number(label).is_some() { label.to_owned() } else { as_text(label) },
            entry.step_name().to_owned(),
            entry.count.to_string(),
            as_text(entry.event_name(machine).unwrap_or_default()),
            as_text(entry.source_name(machine).unwrap_or_default()),
            as_text(entry.state_name(machine)),
            entry.move_name(machine).unwrap_or_default().to_owned(),
            as_text(&actions.collect::<Vec<_>>().join(", ")),
        ];
        let why = self.says_why.then(|| {
            let refusals = entry.refusals.iter();
            let reasons =
                refusals.map(|it| format!("{}: {}", refusal_title(it, machine), it.reason));
            as_text(&reasons.collect::<Vec<_>>().join(" | "))
        });
        let further = self.has_further.then(|| further_cells(entry, machine));
        write_row(cells.into_iter().chain(why).chain(further.into_iter().flatten()), out)
    }
}

fn further_cells(entry: &Entry, machine: &Machine) -> [String; 4] {
    let leaves: Vec<&str> = entry.leaves.iter().map(|&id| machine[id].name.as_str()).collect();
    let moves = entry.taken.iter().map(|taken| {
        format!("{} → {}", machine[taken.from].name, machine.describe_outcome(taken.transition))
    });
    [
        as_text(&leaves.join(", ")),
        as_text(&moves.collect::<Vec<_>>().join(" | ")),
        as_text(&entry.expired(machine).collect::<Vec<_>>().join(", ")),
        as_text(&entry.field_words(machine)),
    ]
}

fn write_row(cells: impl Iterator<Item = impl AsRef<[u8]>>, out: &mut dyn Write) -> io::Result<()> {
    // Given `out` itself, the writer would flush it after every row.
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(cells)?;
    out.write_all(&writer.into_inner().map_err(|failure| failure.into_error())?)
}

/// An apostrophe keeps a spreadsheet from taking text for a formula, a number or a truth value.
fn as_text(text: &str) -> String {
    let text = printable(text);
    let starts_as_word = text.chars().next().is_none_or(|c| c.is_alphabetic() || c == '_');
    let prefix = if starts_as_word && parse_bool(&text).is_none() { "" } else { "'" };
    // Where semicolons part the cells, what follows one starts a cell too.
    let formulas = ['=', '+', '-', '@', '"'];
    let parts = text.split(';').enumerate().map(|(place, part)| match place {
        0 => format!("{prefix}{part}"),
        _ if part.trim_start().starts_with(formulas) => format!(";'{part}"),
        _ => format!(";{part}"),
    });
    parts.collect()
}
