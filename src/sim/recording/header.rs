//! Finds a table's header among whatever stands above it, and with it the separator.

use std::borrow::Cow;

use super::columns::{Column, Columns};
use super::lines::{Lines, Place, is_filler};
use super::{ReadError, Remark, Row, split};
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
        self.known >= 2 && self.known == named && !self.is_comment
    }

    fn beats(&self, earlier: &Self) -> bool {
        match (self.is_comment, earlier.is_comment) {
            (false, true) => self.known >= earlier.known.min(2),
            (true, false) => self.known > earlier.known && earlier.names.len() == 1,
            _ => self.known > earlier.known,
        }
    }

    /// Whether `line` gives the machine sound input under this header.
    fn has_row(&self, line: &str, machine: &Machine) -> bool {
        let (mut columns, mut row) = (Columns::new(machine), Row::default());
        columns.numbers.separator = self.separator;
        let Some(cells) = split::cells(line, self.separator) else { return false };
        let is_sound = |(name, cell): (&String, &Cow<str>)| {
            let column = columns.add(name, None, self.line);
            cell.is_empty() || columns.read(&column, cell, &mut row).is_ok()
        };
        cells.len() == self.names.len()
            && self.names.iter().zip(&cells).all(is_sound)
            && !row.is_idle()
    }
}

/// Reads up to the first row. The header is the line with the most names that mean something, but
/// no line below a row can be it: the rows above would be lost.
pub fn read(lines: &mut Lines, columns: &mut Columns) -> Result<Header, ReadError> {
    let mut separators = SEPARATORS.to_vec();
    let (mut best, mut first): (Option<Candidate>, Option<Candidate>) = (None, None);
    let mut left = PREAMBLE_LINES + 1;
    while left > 0 && !best.as_ref().is_some_and(Candidate::is_certain) {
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
        if !is_comment && best.as_ref().is_some_and(|it| it.has_row(&line, columns.machine)) {
            break;
        }
        left -= 1;
        let body = lines.mark();
        let readings = separators.iter().rev().filter_map(|&separator| {
            let names = split::cells(&line, separator)?.into_iter().map(String::from);
            let names: Vec<String> = names.collect();
            let known = columns.count_known(&names);
            Some(Candidate { line: number, separator, names, known, is_comment, body })
        });
        let Some(candidate) = readings.max_by_key(|it| (it.known, it.names.len())) else {
            continue;
        };
        if candidate.is_plausible() && best.as_ref().is_none_or(|it| candidate.beats(it)) {
            best = Some(candidate);
            left = RIVAL_LINES;
        } else if first.is_none() && !is_comment {
            first = Some(candidate);
        }
    }
    let Some(mut header) = best.or(first) else { return Err(columns.meaningless(None).into()) };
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
    rest.first().copied().filter(|it| key.eq_ignore_ascii_case(b"sep=") && it.is_ascii())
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
    let meaningful: Vec<&Column> = found.iter().filter(|it| it.role.has_meaning()).collect();
    for (place, column) in meaningful.iter().enumerate() {
        if let Some(twin) = meaningful[..place].iter().find(|it| it.role == column.role) {
            let message = format!("{column} repeats {twin}");
            let help = format!("remove or rename one {}", code(&column.name));
            return Err(Remark::new(*line, message).help(help));
        }
    }
    Ok(Header { separator: *separator, columns: found })
}
