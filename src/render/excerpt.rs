//! The lines of a source that a diagnostic shows, made safe to print.
//!
//! miette prints lines as they are, however long and whatever they hold. It gets this copy
//! instead, in which long lines are cut around their labels and control characters are replaced.

use std::collections::BTreeSet;
use std::ops::Range;

use miette::{MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::source::Source;
use crate::model::Span;
use crate::model::name::{is_unprintable, printable};
use crate::model::span::floor_boundary;

/// Bytes of a line that is shown whole.
const SHORT_LINE: usize = 200;
/// Bytes kept on each side of a label in a longer line.
const MARGIN: usize = 40;
const LINES_A_LABEL: usize = 8;

#[derive(Debug, Default)]
pub struct Excerpt {
    name: String,
    /// The lines shown, with one empty line for each run of those that are not.
    text: String,
    /// By line of `text`: its line in the real source, from 0.
    real_lines: Vec<usize>,
    /// The labels' places in `text`.
    spans: Vec<Span>,
    /// Of the first label in the real source, from 0.
    column: usize,
}

impl Excerpt {
    pub fn new(source: &Source, spans: &[Span]) -> Self {
        let spans: Vec<Range<usize>> = spans.iter().map(|&span| shortened(source, span)).collect();
        let line_of = |offset: usize| source.lines.line_of(offset);
        let last_line = line_of(source.text.len().saturating_sub(1));
        let with_context = |span: &Range<usize>| {
            let end = line_of(span.end);
            (line_of(span.start) - 1).max(1)..=(end + 1).min(last_line).max(end)
        };
        let shown: BTreeSet<usize> = spans.iter().flat_map(with_context).collect();
        let Some(first) = spans.first() else { return Self::default() };
        let mut copy = Copy::default();
        let mut real_lines = Vec::new();
        for &line in &shown {
            copy.add_line(source.text, source.lines.range_of(line), &spans);
            copy.text.push('\n');
            real_lines.push(line - 1);
            if !shown.contains(&(line + 1)) && Some(&line) != shown.last() {
                copy.text.push('\n');
                real_lines.push(line);
            }
        }
        Self {
            name: printable(source.name).into_owned(),
            real_lines,
            spans: spans
                .iter()
                .map(|it| Span::new(copy.place(it.start), copy.place(it.end)))
                .collect(),
            column: source.lines.position(first.start).column - 1,
            text: copy.text,
        }
    }

    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    pub fn is_worth_showing(&self) -> bool {
        !self.spans.is_empty()
    }
}

/// A span of a few lines at most, on character boundaries.
fn shortened(source: &Source, span: Span) -> Range<usize> {
    let start = floor_boundary(source.text, span.start());
    let last_line = (source.lines.line_of(start) + LINES_A_LABEL - 1).min(source.lines.count());
    let end = span.end().min(source.lines.range_of(last_line).end).min(start + 2 * SHORT_LINE);
    start..floor_boundary(source.text, end).max(start)
}

#[derive(Default)]
struct Copy {
    text: String,
    /// Offsets in the source and in the copy, rising.
    places: Vec<(usize, usize)>,
}

impl Copy {
    fn add_line(&mut self, source: &str, line: Range<usize>, spans: &[Range<usize>]) {
        let around = |span: &Range<usize>| {
            span.start.saturating_sub(MARGIN).max(line.start)..(span.end + MARGIN).min(line.end)
        };
        let touches = |span: &&Range<usize>| span.start <= line.end && line.start <= span.end;
        let mut kept: Vec<Range<usize>> = spans.iter().filter(touches).map(around).collect();
        if line.len() <= SHORT_LINE || kept.is_empty() {
            kept.clear();
            kept.push(line.start..line.end.min(line.start + SHORT_LINE));
        }
        kept.sort_by_key(|range| range.start);
        let mut at = line.start;
        for range in kept {
            let start = floor_boundary(source, range.start).max(at);
            let end = floor_boundary(source, range.end).max(start);
            if start > at {
                self.text.push('…');
            }
            for (offset, c) in source[start..end].char_indices() {
                self.places.push((start + offset, self.text.len()));
                let is_safe = c == '\t' || !is_unprintable(c);
                self.text.push(if is_safe { c } else { char::REPLACEMENT_CHARACTER });
            }
            self.places.push((end, self.text.len()));
            at = end;
        }
        if at < line.end {
            self.text.push('…');
        }
    }

    fn place(&self, offset: usize) -> usize {
        let after = self.places.partition_point(|&(in_source, _)| in_source <= offset);
        after.checked_sub(1).map_or(0, |last| self.places[last].1)
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let contents = self.text.read_span(span, lines_before, lines_after)?;
        let is_first = self.spans.first().is_some_and(|first| first.start() == span.offset());
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            contents.data(),
            *contents.span(),
            *self.real_lines.get(contents.line()).ok_or(MietteError::OutOfBounds)?,
            if is_first && lines_before == 0 { self.column } else { contents.column() },
            // miette counts from the start of the text, and would join labels that lie far apart.
            contents.line_count().saturating_sub(contents.line()),
        )))
    }
}
