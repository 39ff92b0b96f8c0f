//! The `time` column as the clock.
//!
//! While the column agrees with `tick_rate` to within its rounding, ticks keep their exact length.
//! From then on, each lasts until the time of its row.

use super::cells::stands_for_empty;
use super::numbers::Numbers;
use super::remark::Remark;
use super::row::Row;
use super::stamp::{Stamp, Unit, whole_digits};
use crate::model::name::code;
use crate::model::time::seconds_to_nanos;
use crate::model::{Machine, Nanos, limits};

/// What the user says of the `time` column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TimeColumn {
    #[default]
    Unexplained,
    In(Unit),
    Label,
}

const AS_LABEL: &str = "`--time-unit none` takes `time` as a label, and ticks at `tick_rate`";

pub struct Clock<'a> {
    machine: &'a Machine,
    /// As the user, the header or the cells give it.
    unit: Option<Unit>,
    /// Apart from those of other columns, as a logger may write its time in a way of its own.
    pub numbers: Numbers,
    rows: u64,
    first: Option<Mark>,
    second: Option<f64>,
    last: f64,
    /// The most that a stamp has had, since a spreadsheet drops the zeros at the end.
    digits: i32,
    /// The units in which every stamp so far agrees with `tick_rate`.
    agrees_in: Vec<Unit>,
    /// Once the column is the clock.
    pace: Option<Pace>,
    played: Nanos,
}

/// A stamp, and the number of rows above it.
struct Mark {
    stamp: Stamp,
    row: u64,
}

/// How a stamp becomes the time since the machine started.
#[derive(Clone, Copy)]
struct Pace {
    unit: Unit,
    first_amount: f64,
    first_time: Nanos,
}

impl<'a> Clock<'a> {
    pub fn new(machine: &'a Machine, column: TimeColumn) -> Self {
        Self {
            machine,
            unit: if let TimeColumn::In(unit) = column { Some(unit) } else { None },
            numbers: Numbers::default(),
            rows: 0,
            first: None,
            second: None,
            last: 0.0,
            digits: 0,
            agrees_in: Unit::ALL.to_vec(),
            pace: None,
            played: 0,
        }
    }

    /// Reads the time of a row. That may be some rows before it is played.
    pub fn read(&mut self, row: &mut Row, unit_of_column: Option<Unit>) -> Result<(), Remark> {
        self.rows += 1;
        let is_word = self.first.is_none() && !row.time.contains(char::is_numeric);
        if is_word || stands_for_empty(&row.time) {
            return Ok(());
        }
        let refuse = |fault: &str, help: &str| {
            Err(Remark::new(row.line, format!("the time {} {fault}", code(&row.time))).help(help))
        };
        let Some(stamp) = Stamp::read(&row.time, &mut self.numbers) else {
            return refuse(
                "is not clear",
                &format!("write `1.5`, `1500ms` or `0:01.5`; {AS_LABEL}"),
            );
        };
        let (amount, has_unit) = (stamp.amount, stamp.has_unit);
        self.digits = self.digits.max(stamp.digits);
        match &self.first {
            None => {
                self.unit =
                    if has_unit { Some(Unit::Second) } else { self.unit.or(unit_of_column) };
                self.agrees_in.retain(|&unit| self.unit.is_none_or(|known| known == unit));
                self.first = Some(Mark { stamp, row: self.rows - 1 });
            }
            Some(first) if (has_unit, &stamp.day) != (first.stamp.has_unit, &first.stamp.day) => {
                return refuse("has another form or date than those above it", AS_LABEL);
            }
            Some(_) if amount < self.last => {
                let help = format!("a recording is one run, in order; {AS_LABEL}");
                return refuse("is earlier than the one above it", &help);
            }
            Some(first) => {
                let (elapsed, rounding) = (amount - first.stamp.amount, self.rounding(amount));
                let due = (self.rows - 1 - first.row) as f64 / f64::from(self.machine.tick_rate);
                // A game that adds up its time in 32 bits drifts by about this much.
                let drift = 1e-6 + due * 1e-4;
                self.agrees_in.retain(|unit| {
                    (elapsed * unit.in_seconds() - due).abs()
                        <= rounding * unit.in_seconds() + drift
                });
                self.second.get_or_insert(amount);
            }
        }
        (self.last, row.stamp) = (amount, Some(amount));
        Ok(())
    }

    /// What the last digit of `amount` is worth.
    fn rounding(&self, amount: f64) -> f64 {
        if amount == 0.0 { f64::INFINITY } else { 10_f64.powi(whole_digits(amount) - self.digits) }
    }

    /// Whether more rows could change how those so far are to be played.
    pub fn is_in_doubt(&self) -> bool {
        if self.agrees_in.is_empty() {
            return self.clear_unit().is_none();
        }
        let tick = 1.0 / f64::from(self.machine.tick_rate);
        let is_coarse = |unit: &Unit| self.rounding(self.last) * unit.in_seconds() >= tick;
        self.first.is_some() && (self.second.is_none() || self.agrees_in.iter().any(is_coarse))
    }

    /// Bare numbers that rise by less than 1 a row are seconds, as no frame is under a millisecond.
    fn clear_unit(&self) -> Option<Unit> {
        let first = self.first.as_ref()?;
        let step = (self.last - first.stamp.amount) / (self.rows - 1 - first.row) as f64;
        let are_seconds = 0.0 < step && step < 1.0 && self.rounding(self.last) < 1.0;
        self.unit.or(are_seconds.then_some(Unit::Second))
    }

    /// The length of the next row's tick, unless that is one at `tick_rate`.
    pub fn tick_for(&mut self, row: &Row) -> Result<Option<Nanos>, Remark> {
        if self.pace.is_none() && self.agrees_in.is_empty() && row.stamp.is_some() {
            self.pace = Some(self.find_pace().ok_or_else(|| self.unclear_unit(row))?);
        }
        let dt = match (self.pace, row.stamp) {
            (None, _) => None,
            (Some(_), None) => Some(0),
            (Some(pace), Some(amount)) => {
                let elapsed = duration(amount - pace.first_amount, pace.unit);
                let time = pace.first_time.saturating_add(elapsed.ok_or_else(|| too_late(row))?);
                Some(time.saturating_sub(self.played))
            }
        };
        self.played = self.played.saturating_add(dt.unwrap_or(self.machine.tick_length()));
        Ok(dt)
    }

    fn find_pace(&self) -> Option<Pace> {
        let (unit, first) = (self.clear_unit()?, self.first.as_ref()?);
        let first_amount = first.stamp.amount;
        // A clock that was running long before the machine does not tell how long its first tick is.
        let starts_at_zero = first_amount <= 2.0 * (self.second? - first_amount);
        let since_zero = duration(first_amount, unit).filter(|_| starts_at_zero);
        let first_time = since_zero.unwrap_or((first.row + 1) * self.machine.tick_length());
        Some(Pace { unit, first_amount, first_time })
    }

    fn unclear_unit(&self, row: &Row) -> Remark {
        let message = format!(
            "`time` disagrees with {} ticks a second, and its unit is not clear",
            self.machine.tick_rate
        );
        Remark::new(row.line, message)
            .help(format!("give it with `--time-unit s`, `ms`, `us` or `ns`; {AS_LABEL}"))
    }
}

/// In whole microseconds, which is all that a float keeps of the seconds since 1970.
fn duration(amount: f64, unit: Unit) -> Option<Nanos> {
    let nanos = seconds_to_nanos(amount * unit.in_seconds()).ok()?;
    Some((nanos + 500) / 1_000 * 1_000)
}

fn too_late(row: &Row) -> Remark {
    let (time, limit) = (code(&row.time), limits::DURATION_SECONDS);
    Remark::new(row.line, format!("the time {time} is over {limit} seconds after the first"))
        .help(AS_LABEL)
}
