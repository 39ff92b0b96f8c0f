//! Recordings: CSV, TSV or JSON Lines with a row a tick, read as they come in bounded memory.

mod bytes;
mod cells;
mod clock;
mod columns;
mod header;
mod index;
mod json;
mod lines;
mod names;
mod numbers;
mod remark;
mod row;
mod sniff;
mod split;
mod stamp;
mod stream;
mod table;

use std::collections::VecDeque;
use std::io::Read;

use self::clock::Clock;
pub use self::clock::TimeColumn;
use self::columns::Columns;
use self::json::JsonLines;
use self::lines::Lines;
pub use self::remark::{ReadError, Remark};
pub use self::row::Row;
pub use self::sniff::{Content, content_of_name, sniff};
pub use self::stamp::Unit;
use self::table::Table;
use crate::model::Machine;

/// Rows that may be read before the first is played, to see what their `time` means.
const ROWS_AHEAD: usize = 64;

enum Layout {
    /// Nothing has been read yet.
    Unknown,
    Table(Table),
    Json(JsonLines),
}

pub struct Recording<'a> {
    lines: Lines<'a>,
    layout: Layout,
    columns: Columns<'a>,
    time_column: TimeColumn,
    clock: Clock<'a>,
    row: Row,
    /// Read, and not yet played.
    ahead: VecDeque<Row>,
    has_rows: bool,
}

impl<'a> Recording<'a> {
    pub fn new(
        input: impl Read + 'a,
        machine: &'a Machine,
        time_column: TimeColumn,
    ) -> Result<Self, ReadError> {
        Ok(Self {
            lines: Lines::new(input)?,
            layout: Layout::Unknown,
            columns: Columns::new(machine),
            time_column,
            clock: Clock::new(machine, time_column),
            row: Row::default(),
            ahead: VecDeque::new(),
            has_rows: false,
        })
    }

    /// Goes on to the next row, if there is one.
    #[inline]
    pub fn advance(&mut self) -> Result<bool, ReadError> {
        if !self.has_rows {
            self.begin()?;
        }
        if let Some(row) = self.ahead.pop_front() {
            self.row = row;
        } else if !self.read_row()? {
            return Ok(false);
        }
        if self.may_have_clock() {
            self.row.dt = self.clock.tick_for(&self.row)?;
        }
        Ok(true)
    }

    #[inline]
    fn may_have_clock(&self) -> bool {
        match self.time_column {
            TimeColumn::Unexplained => !self.columns.has_dt && !self.columns.counts_ticks,
            TimeColumn::In(_) => !self.columns.has_dt,
            TimeColumn::Label => false,
        }
    }

    #[inline]
    fn read_row(&mut self) -> Result<bool, ReadError> {
        let Self { lines, columns, row, .. } = self;
        let has_row = match &mut self.layout {
            Layout::Table(table) => table.read(lines, columns, row)?,
            Layout::Json(json) => json.read(lines, columns, row)?,
            Layout::Unknown => false,
        };
        self.has_rows |= has_row;
        if !has_row {
            self.end()?;
        } else if self.may_have_clock() {
            self.clock.read(&mut self.row, self.columns.time_unit)?;
        }
        Ok(has_row)
    }

    pub fn row(&self) -> &Row {
        &self.row
    }

    /// Whether the next row has yet to come from the input, which may take any time.
    pub fn is_drained(&self) -> bool {
        self.ahead.is_empty() && self.lines.is_drained()
    }

    pub fn has_warnings(&self) -> bool {
        !self.columns.warnings.is_empty()
    }

    /// The warnings since the last call.
    pub fn take_warnings(&mut self) -> Vec<Remark> {
        std::mem::take(&mut self.columns.warnings)
    }

    #[cold]
    fn begin(&mut self) -> Result<(), ReadError> {
        let start = self.lines.mark();
        let is_json = loop {
            match self.lines.next()? {
                Some((_, line)) if lines::is_filler(line) => {}
                Some((_, line)) => break line.trim_start().starts_with('{'),
                None => return Err(Remark::new(None, "the recording is empty").into()),
            }
        };
        self.lines.rewind(start);
        self.layout = if is_json {
            Layout::Json(JsonLines::default())
        } else {
            let header = header::read(&mut self.lines, &mut self.columns)?;
            self.clock.numbers.separator = header.separator;
            Layout::Table(Table::new(header))
        };
        self.lines.unmark();
        while self.ahead.len() < ROWS_AHEAD && self.read_row()? {
            self.ahead.push_back(std::mem::take(&mut self.row));
            if !self.may_have_clock() || !self.clock.is_in_doubt() {
                break;
            }
        }
        Ok(())
    }

    /// A recording that could not have failed must not pass.
    #[cold]
    fn end(&mut self) -> Result<(), Remark> {
        if !self.has_rows {
            return Err(Remark::new(None, "the recording has a header, but no rows"));
        }
        if self.columns.has_meaning() { Ok(()) } else { Err(self.columns.meaningless(None)) }
    }
}

#[cfg(test)]
mod tests;
