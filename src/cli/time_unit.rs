//! `--time-unit`, for the commands that play a recording.

use crate::sim::recording::{TimeColumn, Unit};

#[derive(clap::Args)]
pub struct TimeUnitArgs {
    /// What a recording's `time` column counts in. With `none` it is only a label
    #[arg(long, value_enum, value_name = "UNIT")]
    time_unit: Option<Choice>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Choice {
    S,
    Ms,
    Us,
    Ns,
    None,
}

impl TimeUnitArgs {
    pub fn column(&self) -> TimeColumn {
        match self.time_unit {
            None => TimeColumn::Unexplained,
            Some(Choice::S) => TimeColumn::In(Unit::Second),
            Some(Choice::Ms) => TimeColumn::In(Unit::Millisecond),
            Some(Choice::Us) => TimeColumn::In(Unit::Microsecond),
            Some(Choice::Ns) => TimeColumn::In(Unit::Nanosecond),
            Some(Choice::None) => TimeColumn::Label,
        }
    }
}
