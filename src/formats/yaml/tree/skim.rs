//! Passes over YAML without building anything, and tells where each of its parts lies.
//!
//! A *section* is an entry of the top map, and a *part* is an entry or an item of a section. The
//! skim works out no value and looks for no mistake. It stops at what it cannot follow.

use std::ops::Range;

use super::bounds;
use super::expansion::{Anchor, Expansion};
use super::tokens::{Context, Scalar, Tokens, has_ordinary_characters};
use crate::model::{Problem, Span};

/// The depth of a section's keys, of a part's, and of the keys of the fields in a part.
pub const SECTION: usize = 1;
pub const PART: usize = 2;
pub const FIELD: usize = 3;

/// Spans are of the text as it is written, without its quotes.
pub enum Seen {
    Key {
        depth: usize,
        span: Span,
    },
    Value(Span),
    Alias(Span),
    Anchor(Span),
    /// The end of a list or a map within a part.
    End {
        is_list: bool,
        length: usize,
    },
    /// The end of a part. The text means the same without `range`, but for that part.
    Part {
        range: Range<usize>,
    },
}

/// Returns how far it got, unless that is to a limit on the YAML itself.
pub fn skim(source: &str, watcher: impl FnMut(Seen)) -> Result<usize, Problem> {
    Skim::new(source, watcher).run()
}

/// Whether aliases add over `bytes` to the source.
pub fn grows_by(source: &str, bytes: usize) -> bool {
    let mut skim = Skim::new(source, |_| {});
    _ = skim.run();
    skim.expansion.growth() > bytes
}

/// A list or a map that is open.
struct Level {
    is_list: bool,
    /// None if it is in brackets.
    column: Option<usize>,
    length: usize,
    /// Where its current entry or item starts. None after a comma or the opening bracket.
    start: Option<usize>,
    anchor: Option<Anchor>,
}

enum Stop {
    Lost,
    Limit(Problem),
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Self::Limit(problem)
    }
}

type Step = Result<(), Stop>;

fn require(can_follow: bool) -> Step {
    if can_follow { Ok(()) } else { Err(Stop::Lost) }
}

struct Skim<'a, W> {
    source: &'a str,
    tokens: Tokens<'a>,
    levels: Vec<Level>,
    expansion: Expansion<'a>,
    /// The line of the last anchor or tag.
    marked_line: Option<usize>,
    watcher: W,
}

impl<'a, W: FnMut(Seen)> Skim<'a, W> {
    fn new(source: &'a str, watcher: W) -> Self {
        let (tokens, expansion) = (Tokens::new(source), Expansion::default());
        Self { source, tokens, levels: Vec::new(), expansion, marked_line: None, watcher }
    }

    fn run(&mut self) -> Result<usize, Problem> {
        match self.document() {
            Ok(()) | Err(Stop::Lost) => Ok(self.tokens.offset()),
            Err(Stop::Limit(problem)) => Err(problem),
        }
    }

    fn document(&mut self) -> Step {
        require(has_ordinary_characters(self.source))?;
        self.tokens.skip_filler(true);
        if self.tokens.peek() == Some(b'%') {
            self.tokens.skip_lines(true, |tokens| tokens.peek() == Some(b'%'));
        }
        self.tokens.eat_mark("---");
        loop {
            let line = self.tokens.line_start();
            self.tokens.skip_filler(true);
            if self.tokens.line_start() != line || self.tokens.peek().is_none() {
                self.close_blocks()?;
            }
            let Some(next) = self.tokens.peek() else { return Ok(()) };
            self.token(next)?;
            require(!self.levels.is_empty())?;
        }
    }

    fn context(&self) -> Context {
        match self.levels.last() {
            Some(Level { column: None, .. }) => Context::Flow,
            _ => Context::Block,
        }
    }

    fn token(&mut self, next: u8) -> Step {
        match self.levels.last() {
            Some(level @ Level { column: None, .. }) => match next {
                b',' | b']' | b'}' => self.end_flow_entry(next),
                _ if level.start.is_some() => self.value(next),
                _ if level.is_list => {
                    self.start_entry(self.tokens.offset())?;
                    self.value(next)
                }
                _ => self.flow_key(),
            },
            _ if matches!(next, b'-' | b'?' | b':') && self.tokens.is_at_mark() => self.mark(next),
            _ => self.value(next),
        }
    }

    /// The `-` of an item, or the `?` or `:` of a key that is too long to do without them.
    fn mark(&mut self, mark: u8) -> Step {
        let before = self.tokens;
        self.tokens.eat(mark);
        if mark == b':' {
            return require(self.levels.last().is_some_and(|it| it.column == before.column()));
        }
        self.start_block_entry(mark == b'-', before)?;
        if mark == b'?' {
            self.tokens.skip_spaces();
            let scalar = self.tokens.scalar(Context::Block).ok_or(Stop::Lost)?;
            require(!self.goes_on())?;
            self.key(scalar)?;
        }
        Ok(())
    }

    /// A value, what may come before one, or a key without brackets around it.
    fn value(&mut self, next: u8) -> Step {
        match next {
            b'[' | b'{' => {
                require(next == b'{' || !self.levels.is_empty())?;
                self.tokens.eat(next);
                self.open(next == b'[', None);
            }
            b'&' => {
                let name = self.tokens.reference().ok_or(Stop::Lost)?;
                self.expansion.define(&self.source[name.range()]);
                self.marked_line = Some(self.tokens.line_start());
                (self.watcher)(Seen::Anchor(name));
            }
            b'*' => {
                let name = self.tokens.reference().ok_or(Stop::Lost)?;
                self.expansion.repeat(&self.source[name.range()], name)?;
                (self.watcher)(Seen::Alias(name));
            }
            b'!' => {
                let tag = self.tokens.tag().ok_or(Stop::Lost)?;
                self.marked_line = Some(self.tokens.line_start());
                (self.watcher)(Seen::Value(tag));
            }
            b'|' | b'>' if self.context() == Context::Block => {
                self.lines_of_text(self.tokens.offset())?
            }
            _ => self.scalar()?,
        }
        Ok(())
    }

    fn scalar(&mut self) -> Step {
        let before = self.tokens;
        let context = self.context();
        let scalar = self.tokens.scalar(context).or_else(|| self.tokens.quoted_lines());
        let scalar = scalar.ok_or(Stop::Lost)?;
        self.tokens.skip_spaces();
        if context == Context::Block && self.tokens.eat_mark(":") {
            self.start_block_entry(false, before)?;
            return self.key(scalar);
        }
        require(self.is_indented(before))?;
        if matches!(scalar, Scalar::Plain(_)) && self.goes_on() {
            return self.lines_of_text(before.offset());
        }
        self.expansion.scalar(scalar.least_length());
        (self.watcher)(Seen::Value(scalar.span()));
        Ok(())
    }

    fn flow_key(&mut self) -> Step {
        self.start_entry(self.tokens.offset())?;
        let scalar = self.tokens.scalar(Context::Flow).ok_or(Stop::Lost)?;
        self.tokens.skip_spaces();
        require(self.tokens.eat(b':') || !self.goes_on())?;
        self.key(scalar)
    }

    fn key(&mut self, scalar: Scalar) -> Step {
        self.expansion.count(scalar.span())?;
        self.expansion.scalar(scalar.least_length());
        (self.watcher)(Seen::Key { depth: self.levels.len(), span: scalar.span() });
        Ok(())
    }

    /// Whether a token is where a value of the innermost list or map may be.
    fn is_indented(&self, token: Tokens) -> bool {
        self.levels.last().is_some_and(|level| level.column < token.column())
    }

    /// Whether the plain scalar that was just read has more on the next line.
    fn goes_on(&self) -> bool {
        let mut ahead = self.tokens;
        ahead.skip_filler(true);
        match self.levels.last().and_then(|level| level.column) {
            Some(column) => ahead.column() > Some(column),
            None => ahead.peek().is_some_and(|byte| !b",[]{}:".contains(&byte)),
        }
    }

    /// The rest of a block of text, or of a plain scalar that takes several lines.
    fn lines_of_text(&mut self, start: usize) -> Step {
        match self.levels.last().ok_or(Stop::Lost)?.column {
            Some(column) => {
                let mut ahead = self.tokens;
                self.tokens.skip_to(ahead.skip_lines(true, |it| it.column() > Some(column)));
            }
            None => {
                while self.goes_on() {
                    self.tokens.skip_filler(true);
                    self.tokens.plain(Context::Flow).ok_or(Stop::Lost)?;
                }
            }
        }
        self.expansion.scalar(0);
        (self.watcher)(Seen::Value(Span::new(start, self.tokens.offset())));
        Ok(())
    }

    fn open(&mut self, is_list: bool, column: Option<usize>) {
        let anchor = self.expansion.open();
        self.levels.push(Level { is_list, column, length: 0, start: None, anchor });
    }

    /// `at` is at the dash or the key.
    fn start_block_entry(&mut self, is_list: bool, at: Tokens) -> Step {
        // An anchor or a tag before a key would be the key's, and its column the map's.
        require(self.marked_line != Some(at.line_start()))?;
        let column = at.column();
        match self.levels.last() {
            Some(level) if (level.column, level.is_list) == (column, is_list) => {
                self.end_entry(at.line_start());
            }
            // The list under a key need not be indented.
            Some(level) if level.column < column || level.column == column && is_list => {
                require(self.levels.len() >= PART || at.starts_line())?;
                self.open(is_list, column);
            }
            None if !is_list => self.open(is_list, column),
            _ => return Err(Stop::Lost),
        }
        self.start_entry(at.line_start())
    }

    fn start_entry(&mut self, start: usize) -> Step {
        let (depth, offset) = (self.levels.len(), self.tokens.offset());
        let here = Span::new(offset, offset);
        let level = self.levels.last_mut().ok_or(Stop::Lost)?;
        bounds::check_depth(depth, here)?;
        bounds::check_room(level.length, level.is_list, here)?;
        level.length += 1;
        level.start = Some(start);
        Ok(self.expansion.count(here)?)
    }

    fn end_entry(&mut self, end: usize) {
        let start = self.levels.last_mut().and_then(|level| level.start.take());
        // An anchor that is still waiting for its value was on nothing.
        self.expansion.scalar(0);
        if let (Some(start), PART) = (start, self.levels.len()) {
            (self.watcher)(Seen::Part { range: start..end });
        }
    }

    fn end_flow_entry(&mut self, mark: u8) -> Step {
        if self.tokens.eat(b',') {
            self.end_entry(self.tokens.offset());
        } else {
            require(self.levels.last().is_some_and(|level| level.is_list == (mark == b']')))?;
            self.close(self.tokens.offset());
            self.tokens.eat(mark);
        }
        Ok(())
    }

    /// Closes the lists and maps that the next token, which starts a line, is not in.
    fn close_blocks(&mut self) -> Step {
        let column = self.tokens.column();
        // The header of a block of text is the one value that need not be indented.
        require(self.is_indented(self.tokens) || !matches!(self.tokens.peek(), Some(b'|' | b'>')))?;
        let end = self.tokens.offset() - column.unwrap_or(0);
        while let Some(&Level { column: own @ Some(_), is_list, .. }) = self.levels.last()
            && (own > column || own == column && is_list && !self.tokens.is_at("-"))
        {
            self.close(end);
        }
        Ok(())
    }

    fn close(&mut self, end: usize) {
        self.end_entry(end);
        let Some(Level { is_list, length, anchor, .. }) = self.levels.pop() else { return };
        self.expansion.close(anchor);
        if self.levels.len() >= PART {
            (self.watcher)(Seen::End { is_list, length });
        }
    }
}
