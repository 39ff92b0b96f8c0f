//! The rows of CSV and TSV.

use super::columns::{Column, Columns, Role};
use super::header::Header;
use super::lines::{Lines, ROW_BYTES, is_filler};
use super::remark::{ReadError, Remark};
use super::row::Row;
use super::split;
use crate::model::name::{code, counted};

pub struct Table {
    separator: u8,
    columns: Vec<Column>,
    /// Cells up to the last column that means something.
    width: usize,
    /// Every tick has a label, so that an empty row cannot be meant as one.
    has_labels: bool,
    /// The first of the empty rows since the last tick.
    empty_row: Option<u64>,
    has_rows: bool,
    warned_of: Vec<Oddity>,
}

#[derive(PartialEq)]
enum Oddity {
    EmptyRow,
    Footer,
    ShortRow,
    Totals,
}

/// What the cells of a row came to.
#[derive(Default)]
struct Shape {
    cells: usize,
    has_text: bool,
}

impl Table {
    pub fn new(Header { separator, columns }: Header) -> Self {
        Self {
            separator,
            width: columns.iter().rposition(|it| it.role.has_meaning()).map_or(0, |last| last + 1),
            has_labels: columns.iter().any(|it| matches!(it.role, Role::Label(_) | Role::Time)),
            columns,
            empty_row: None,
            has_rows: false,
            warned_of: Vec::new(),
        }
    }

    /// Fills `row`, and returns whether there was one.
    pub fn read(
        &mut self,
        lines: &mut Lines,
        columns: &mut Columns,
        row: &mut Row,
    ) -> Result<bool, ReadError> {
        columns.numbers.separator = self.separator;
        while let Some((number, line)) = lines.next()? {
            if matches!(line.as_bytes().first(), Some(b'#' | b'/' | b'`')) && is_filler(line) {
                continue;
            }
            row.begin(number);
            let shape = match self.read_simple(line, columns, row)? {
                Some(shape) => shape,
                None => self.read_any(line.to_owned(), lines, columns, row)?,
            };
            let may_be_worded = row.label.1.bytes().next().is_some_and(|it| !it.is_ascii_digit());
            let is_usual = shape.cells >= self.width
                && self.empty_row.is_none()
                && !row.is_idle()
                && !may_be_worded;
            if is_usual || self.is_tick(&shape, row, &mut columns.warnings) {
                self.has_rows = true;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Reads a row in one pass, unless it turns out to have a cell that is not simple.
    #[inline]
    fn read_simple(
        &self,
        line: &str,
        columns: &mut Columns,
        row: &mut Row,
    ) -> Result<Option<Shape>, ReadError> {
        let mut shape = Shape::default();
        let mut rest = line;
        loop {
            let Some((text, after)) = split::simple_cell(rest, self.separator) else {
                return Ok(None);
            };
            self.read_cell(text, &mut shape, columns, row)?;
            match after.get(1..) {
                Some(next) => rest = next,
                None => return Ok(Some(shape)),
            }
        }
    }

    #[inline(never)]
    fn read_any(
        &self,
        mut text: String,
        lines: &mut Lines,
        columns: &mut Columns,
        row: &mut Row,
    ) -> Result<Shape, ReadError> {
        /// Each of these cuts the whole row again.
        const CELLS_WITH_BREAKS: usize = 64;
        row.begin(row.line);
        for _ in 0..=CELLS_WITH_BREAKS {
            if let Some(cells) = split::cells(&text, self.separator) {
                let mut shape = Shape::default();
                cells.iter().try_for_each(|it| self.read_cell(it, &mut shape, columns, row))?;
                return Ok(shape);
            }
            if !read_to_closing_quote(&mut text, lines)? {
                break;
            }
        }
        Err(Remark::new(row.line, "a quote in this row is never closed").into())
    }

    #[inline(always)]
    fn read_cell(
        &self,
        text: &str,
        shape: &mut Shape,
        columns: &mut Columns,
        row: &mut Row,
    ) -> Result<(), ReadError> {
        shape.cells += 1;
        if text.is_empty() {
            return Ok(());
        }
        shape.has_text = true;
        match self.columns.get(shape.cells - 1) {
            Some(column) => columns.read(column, text, row),
            None => Err(self.beyond_header(shape.cells, text, row.line).into()),
        }
    }

    #[cold]
    fn beyond_header(&self, place: usize, text: &str, line: u64) -> Remark {
        let (text, header) = (code(text), counted(self.columns.len(), "column"));
        let remark =
            Remark::new(line, format!("column {place} has {text}, but the header has {header}"));
        match self.separator {
            b',' => {
                remark.help("a decimal comma, or a comma in text, needs quotes around its cell")
            }
            _ => remark,
        }
    }

    /// Decides on a row that is short, holds no input, has a word for a label, or follows an empty one.
    fn is_tick(&mut self, shape: &Shape, row: &Row, warnings: &mut Vec<Remark>) -> bool {
        if !shape.has_text {
            if !self.has_labels && self.has_rows && shape.cells >= self.width {
                self.empty_row.get_or_insert(row.line);
            }
            return false;
        }
        if let Some(line) = self.empty_row.take()
            && self.is_first(Oddity::EmptyRow)
        {
            let remark = Remark::new(line, "empty rows are skipped");
            warnings.push(remark.help("to make each one a tick, add a `frame` column"));
        }
        let label = &row.label.1;
        let is_worded = !label.is_empty() && !label.contains(|c: char| c.is_ascii_digit());
        let is_footer = is_worded && (row.is_idle() || names_totals(label));
        if is_worded && !is_footer && self.is_first(Oddity::Totals) {
            let remark =
                Remark::new(row.line, format!("the row {} is played as a tick", code(label)));
            warnings.push(remark.help("remove it if it holds totals"));
        }
        if is_footer {
            if self.is_first(Oddity::Footer) {
                let message =
                    format!("rows like {}, which hold no input, are skipped", code(label));
                warnings.push(Remark::new(row.line, message));
            }
            return false;
        }
        if shape.cells < self.width && self.is_first(Oddity::ShortRow) {
            let (cells, header) = (counted(shape.cells, "cell"), self.columns.len());
            let message = format!("the row has {cells} of {header}; missing cells count as empty");
            warnings.push(Remark::new(row.line, message));
        }
        true
    }

    fn is_first(&mut self, oddity: Oddity) -> bool {
        let is_first = !self.warned_of.contains(&oddity);
        self.warned_of.extend(is_first.then_some(oddity));
        is_first
    }
}

/// Whether it is what spreadsheets call a row that sums up the others.
fn names_totals(label: &str) -> bool {
    const WORDS: [&str; 16] = [
        "total",
        "totals",
        "subtotal",
        "sum",
        "average",
        "avg",
        "mean",
        "summe",
        "gesamt",
        "ergebnis",
        "somme",
        "totale",
        "totaal",
        "итого",
        "合計",
        "σ",
    ];
    label.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| WORDS.contains(&word))
}

/// Adds lines to `text` up to one that closes a quote. Returns whether there is one.
fn read_to_closing_quote(text: &mut String, lines: &mut Lines) -> Result<bool, ReadError> {
    while let Some((_, line)) = lines.next()?
        && text.len() <= ROW_BYTES
    {
        text.push('\n');
        text.push_str(line);
        if split::closing_quote(line).is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}
