//! Finds a table's header among whatever stands above it, and with it the separator.

use std::borrow::Cow;

use super::columns::{Column, Columns, Role};
use super::lines::{Lines, Place, is_filler};
use super::remark::{ReadError, Remark};
use super::row::Row;
use super::split;
use crate::model::Machine;
use crate::model::name::code;
use crate::model::value::parse_number;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// Lines of text that may stand above the header.
const PREAMBLE_LINES: usize = 100;
/// Lines after a possible header in which a better one is looked for.
const RIVAL_LINES: usize = 16;

pub struct Header {
    pub separator: u8,
    pub columns: Vec<Column>,
}

/// A line, read as a header with one of the separators.
struct Candidate {
    line: u64,
    separator: u8,
    names: Vec<String>,
    /// How many different things its names mean.
    known: usize,
    /// NumPy writes its header as a comment.
    is_comment: bool,
    /// Where the rows would start.
    body: Place,
}

impl Candidate {
    /// `dt,0.016` is a detail of the export, and `1,0,jump` is a row.
    fn is_plausible(&self) -> bool {
        self.known > self.names.iter().filter(|name| parse_number(name).is_some()).count()
    }

    fn is_certain(&self) -> bool {
        let named = self.names.iter().filter(|it| !it.is_empty()).count();
        self.known >= 2 && self.known == named
    }

    fn beats(&self, earlier: &Self) -> bool {
        match (self.is_comment, earlier.is_comment) {
            (false, true) => self.known >= earlier.known.min(2),
            // A note such as `dt,variable` has one name that means something.
            (true, false) => self.known > 1 && earlier.known == 1,
            _ => self.known > earlier.known,
        }
    }

    /// Whether `line` gives the machine sound input under this header.
    fn has_row(&self, line: &str, machine: &Machine) -> bool {
        let cells = split::cells(line, self.separator).filter(|it| it.len() == self.names.len());
        let Some(cells) = cells else { return false };
        let (mut columns, mut row) = (Columns::new(machine), Row::default());
        columns.numbers.separator = self.separator;
        let is_sound = |(name, cell): (&String, &Cow<str>)| {
            let column = columns.add(name, None, self.line);
            cell.is_empty() || columns.read(&column, cell, &mut row).is_ok()
        };
        self.names.iter().zip(&cells).all(is_sound) && !row.is_idle()
    }
}

/// The best header so far.
#[derive(Default)]
struct Search {
    best: Option<Candidate>,
    /// A comment that is better still, if the next line is a row under it.
    rival: Option<Candidate>,
    /// The first line that is no comment, to show if there is no header.
    first: Option<Candidate>,
    /// The first line that was a row under a possible header.
    first_row: Option<u64>,
}

impl Search {
    /// Returns whether the line is the best so far.
    fn consider(&mut self, candidate: Candidate, line: &str, machine: &Machine) -> bool {
        if !candidate.is_comment {
            let rival = self.rival.take().filter(|it| it.has_row(line, machine));
            self.best = rival.or(self.best.take());
            if self.best.as_ref().is_some_and(|it| it.has_row(line, machine)) {
                self.first_row.get_or_insert(candidate.line);
                return false;
            }
        }
        let is_better =
            candidate.is_plausible() && self.best.as_ref().is_none_or(|it| candidate.beats(it));
        match (is_better, candidate.is_comment) {
            (true, true) if self.best.is_some() => self.rival = Some(candidate),
            (true, _) => self.best = Some(candidate),
            (false, false) => _ = self.first.get_or_insert(candidate),
            (false, true) => {}
        }
        is_better && self.rival.is_none()
    }

    fn is_settled(&self) -> bool {
        let is_borne_out = |it: &Candidate| self.first_row.is_some_and(|row| row > it.line);
        let is_sure = |it: &Candidate| it.is_certain() && (!it.is_comment || is_borne_out(it));
        self.best.as_ref().is_some_and(is_sure)
    }
}

/// Reads up to the first row. The header is the first line with the most names that mean something.
pub fn read(lines: &mut Lines, columns: &mut Columns) -> Result<Header, ReadError> {
    let mut separators = SEPARATORS.to_vec();
    let mut search = Search::default();
    let mut left = PREAMBLE_LINES + 1;
    while left > 0 && !search.is_settled() {
        let Some((number, line)) = lines.next()? else { break };
        if let Some(separator) = declared_separator(line) {
            separators = vec![separator];
            continue;
        }
        let is_comment = is_filler(line);
        let line = line.trim_start_matches("# ").to_owned();
        if line.trim().is_empty() {
            continue;
        }
        left -= 1;
        let body = lines.mark();
        let readings = separators.iter().rev().filter_map(|&separator| {
            let names = split::cells(&line, separator)?.into_iter().map(String::from);
            let names: Vec<String> = names.collect();
            let known = columns.count_known(&names);
            Some(Candidate { line: number, separator, names, known, is_comment, body })
        });
        let candidate = readings.max_by_key(|it| (it.known, it.names.len()));
        if candidate.is_some_and(|it| search.consider(it, &line, columns.machine)) {
            left = RIVAL_LINES;
        }
    }
    let Some(mut header) = search.best.or(search.first) else {
        return Err(columns.meaningless(None).into());
    };
    if let Some(row) = search.first_row.filter(|&row| row < header.line) {
        let message =
            format!("this is skipped as a note, since line {} is the header", header.line);
        columns.warnings.push(Remark::new(row, message).help("if it is a row, remove that line"));
    }
    // One column has nothing to separate, so a comma in it is a decimal one.
    if header.names.len() == 1 && separators.len() > 1 {
        header.separator = b'\t';
    }
    lines.rewind(header.body);
    Ok(accept(header, columns)?)
}

/// From Excel's `sep=;` line.
fn declared_separator(line: &str) -> Option<u8> {
    let line = line.trim_start_matches('"').as_bytes();
    let (key, rest) = line.split_at_checked("sep=".len())?;
    rest.first()
        .copied()
        .filter(|it| key.eq_ignore_ascii_case(b"sep=") && it.is_ascii() && *it != b'"')
}

fn accept(header: Candidate, columns: &mut Columns) -> Result<Header, Remark> {
    let Candidate { line, separator, names, .. } = &header;
    if names[0].starts_with('[') && !header.is_plausible() {
        return Err(Remark::new(*line, "a recording in JSON has one object a line, not an array")
            .help("`jq -c '.[]'` turns the one into the other"));
    }
    let is_binary = |name: &String| name.contains(|c: char| c.is_control() && c != '\t');
    if !header.is_plausible() && names.iter().any(is_binary) {
        return Err(Remark::new(None, "the file is binary, not text"));
    }
    let mut found: Vec<Column> = Vec::new();
    if header.is_plausible() {
        found.extend(
            names.iter().zip(1..).map(|(name, place)| columns.add(name, Some(place), *line)),
        );
    }
    if !columns.has_meaning() {
        columns.warnings.clear();
        return Err(columns.meaningless(Some((*line, names))));
    }
    let comes_once = |column: &&Column| column.role.has_meaning() && column.role != Role::Event;
    let meaningful: Vec<&Column> = found.iter().filter(comes_once).collect();
    for (place, column) in meaningful.iter().enumerate() {
        if let Some(twin) = meaningful[..place].iter().find(|it| it.role == column.role) {
            let message = format!("{column} repeats {twin}");
            let help = format!("remove or rename one {}", code(&column.name));
            return Err(Remark::new(*line, message).help(help));
        }
    }
    Ok(Header { separator: *separator, columns: found })
}
