//! What lies between the entries of a text: line breaks, indentation, commas and comments.

use crate::model::Span;

const SPACES: [char; 2] = [' ', '\t'];

#[derive(Clone, Copy)]
pub struct Lines<'a> {
    pub source: &'a str,
    pub comments: &'a [Span],
    pub line_break: &'static str,
}

impl<'a> Lines<'a> {
    pub fn new(source: &'a str, comments: &'a [Span]) -> Self {
        let is_crlf = source.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
        Self { source, comments, line_break: if is_crlf { "\r\n" } else { "\n" } }
    }

    fn text_before(self, at: usize) -> &'a str {
        self.source[..at].rsplit('\n').next().unwrap_or_default()
    }

    pub fn column(self, at: usize) -> usize {
        self.text_before(at).chars().count()
    }

    /// A line break, and the indentation that lines up with `at`.
    pub fn new_line(self, at: usize) -> String {
        let indentation = self.text_before(at).chars().map(|c| if c == '\t' { c } else { ' ' });
        self.line_break.chars().chain(indentation).collect()
    }

    /// The end of the line above, if `at` starts its own.
    pub fn end_above(self, at: usize) -> Option<usize> {
        let above = self.source[..at].trim_end_matches(SPACES).strip_suffix('\n')?;
        Some(above.strip_suffix('\r').unwrap_or(above).len())
    }

    /// The end of the line, if at most a comment follows `at` on it.
    pub fn end_after(self, at: usize) -> Option<usize> {
        let rest = self.source[at..].trim_start_matches(SPACES);
        let next = self.source.len() - rest.len();
        match rest.chars().next() {
            None | Some('\r' | '\n') => Some(next),
            _ => self.comment_from(next).map(Span::end),
        }
    }

    /// As `end_after` an entry of a block, and past the comments that are indented under it. Parted
    /// from it, they could become lines of a text.
    pub fn end_of_block(self, entry: Span) -> Option<usize> {
        let mut end = self.end_after(entry.end())?;
        while let Some(comment) = self.comment_from(self.after_space(end))
            && self.column(comment.start()) > self.column(entry.start())
        {
            end = comment.end();
        }
        Some(end)
    }

    fn after_space(self, at: usize) -> usize {
        self.source.len() - self.source[at..].trim_start().len()
    }

    /// The end of the line below the one that ends at `at`, if it is blank.
    pub fn blank_below(self, at: usize) -> Option<usize> {
        let below = self.source[at..].strip_prefix(self.line_break)?.trim_start_matches(SPACES);
        below.starts_with(self.line_break).then(|| self.source.len() - below.len())
    }

    /// The start of the comments that stand directly above `at`, or `at`. Those that start the file
    /// are about all of it.
    pub fn with_comments_above(self, at: usize) -> usize {
        let mut start = at;
        while let Some(comment) = self.end_above(start).and_then(|end| self.comment_to(end)) {
            match self.end_above(comment.start()) {
                Some(_) if self.column(comment.start()) <= self.column(at) => {
                    start = comment.start()
                }
                None if comment.start() == 0 => return at,
                _ => break,
            }
        }
        start
    }

    /// The place of the comma that is the next token.
    pub fn comma_after(self, mut at: usize) -> Option<usize> {
        loop {
            at = self.after_space(at);
            match self.comment_from(at) {
                Some(comment) => at = comment.end(),
                None => return self.source[at..].starts_with(',').then_some(at),
            }
        }
    }

    pub fn comments_in(self, span: Span) -> &'a [Span] {
        let first_from = |at| self.comments.partition_point(|comment| comment.start() < at);
        &self.comments[first_from(span.start())..first_from(span.end())]
    }

    fn comment_from(self, start: usize) -> Option<Span> {
        self.comments_in(Span::new(start, start + 1)).first().copied()
    }

    pub fn comment_to(self, end: usize) -> Option<Span> {
        let place = self.comments.binary_search_by_key(&end, |comment| comment.end()).ok()?;
        Some(self.comments[place])
    }
}
