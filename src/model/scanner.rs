//! The words, numbers and symbols that conditions, actions and scripts are made of.

use super::name::{code, continues_word, starts_word};
use super::{Problem, Span};

/// A name or a literal. Which it is depends on what is declared, so that is left to the caller.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Atom {
    pub text: String,
    pub span: Span,
    pub spelling: Spelling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    Bare,
    Backticks,
    Quotes,
}

impl Atom {
    /// The text, if it may be a keyword or a number.
    pub fn bare(&self) -> Option<&str> {
        (self.spelling == Spelling::Bare).then_some(&self.text)
    }
}

/// A cursor over one piece of text. Spans count from the start of that text.
#[derive(Clone)]
pub struct Scanner<'a> {
    text: &'a str,
    at: usize,
    /// The end of the last thing read, before the spaces that follow it.
    last_end: usize,
    has_comments: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut scanner = Self { text, at: 0, last_end: 0, has_comments: false };
        scanner.advance(0);
        scanner
    }

    /// A scanner for which `#` ends the text.
    pub fn with_comments(text: &'a str) -> Self {
        Self { has_comments: true, ..Self::new(text) }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    pub fn at_end(&self) -> bool {
        self.rest().is_empty() || self.has_comments && self.rest().starts_with('#')
    }

    /// From `start` to the end of the last thing read.
    pub fn span_from(&self, start: usize) -> Span {
        Span::new(start, self.last_end)
    }

    pub fn slice(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    pub fn advance(&mut self, bytes: usize) {
        self.last_end = self.at + bytes;
        self.at = self.text.len() - self.text[self.last_end..].trim_start().len();
    }

    pub fn eat(&mut self, symbol: &str) -> bool {
        let found = self.rest().starts_with(symbol);
        if found {
            self.advance(symbol.len());
        }
        found
    }

    /// Takes `keyword` if it is the whole of the next word, in lower or upper case.
    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        let word = self.next_word();
        let found = word == keyword
            || word.eq_ignore_ascii_case(keyword) && !word.contains(char::is_lowercase);
        if found {
            self.advance(word.len());
        }
        found
    }

    pub fn next_word(&self) -> &'a str {
        let rest = self.rest();
        &rest[..rest.find(|c| !continues_word(c)).unwrap_or(rest.len())]
    }

    /// A word, a number, or anything in backticks or quotes.
    pub fn atom(&mut self, wanted: &str) -> Result<Atom, Problem> {
        let length = match self.rest().chars().next() {
            Some(c) if starts_word(c) => self.next_word().len(),
            _ => number_length(self.rest()),
        };
        self.take_atom(length, wanted)
    }

    /// The name of a state, event, hook or animation, which may hold `-`, `/` and the like.
    pub fn label(&mut self, wanted: &str) -> Result<Atom, Problem> {
        let rest = self.rest();
        let ends = |&(at, c): &(usize, char)| {
            c.is_whitespace() || ",()=#→".contains(c) || rest[at..].starts_with("->")
        };
        let length = rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at);
        self.take_atom(length, wanted)
    }

    fn take_atom(&mut self, bare_length: usize, wanted: &str) -> Result<Atom, Problem> {
        let start = self.at;
        let (text, length, spelling) = match self.rest().chars().next() {
            Some('`') => {
                let (text, length) = self.backticked()?;
                (text, length, Spelling::Backticks)
            }
            Some(quote @ ('"' | '\'')) => {
                let (text, length) = self.quoted(quote)?;
                (text, length, Spelling::Quotes)
            }
            _ if bare_length == 0 => return Err(self.expected(wanted)),
            _ => (self.rest()[..bare_length].to_owned(), bare_length, Spelling::Bare),
        };
        self.advance(length);
        Ok(Atom { text, span: self.span_from(start), spelling })
    }

    /// A doubled backtick stands for one.
    fn backticked(&self) -> Result<(String, usize), Problem> {
        let mut text = String::new();
        let mut characters = self.rest().char_indices().skip(1).peekable();
        while let Some((at, c)) = characters.next() {
            if c == '`' && characters.next_if(|&(_, next)| next == '`').is_none() {
                return Ok((text, at + 1));
            }
            text.push(c);
        }
        Err(self.unclosed("backtick"))
    }

    fn quoted(&self, quote: char) -> Result<(String, usize), Problem> {
        let rest = self.rest();
        let mut text = String::new();
        let mut at = 1;
        while let Some(c) = rest[at..].chars().next() {
            if c == quote {
                return Ok((text, at + 1));
            }
            let (c, length) = match c {
                '\\' => escape(&rest[at + 1..]).ok_or_else(|| {
                    Problem::syntax(Span::new(at, at + 1).shifted(self.at), "unknown escape")
                        .help(r#"the escapes are \\, \", \n, \r, \t and \u{1b}"#)
                })?,
                c => (c, c.len_utf8()),
            };
            text.push(c);
            at += length;
        }
        Err(self.unclosed("quote"))
    }

    fn unclosed(&self, what: &str) -> Problem {
        Problem::syntax(Span::new(self.at, self.at + 1), format!("this {what} is never closed"))
    }

    /// The place of the next word or symbol, or of the last character if there is no more.
    pub fn next_span(&self) -> Span {
        if self.at_end() {
            let last = self.text[..self.last_end].chars().next_back().map_or(0, char::len_utf8);
            return Span::new(self.last_end - last, self.last_end);
        }
        let first = self.rest().chars().next().map_or(0, char::len_utf8);
        Span::new(self.at, self.at + self.next_word().len().max(first))
    }

    pub fn expected(&self, wanted: &str) -> Problem {
        let span = self.next_span();
        if self.at_end() {
            Problem::syntax(span, format!("expected {wanted} after this"))
        } else {
            Problem::syntax(span, format!("expected {wanted}, found {}", code(self.slice(span))))
        }
    }
}

/// The character that a backslash before `rest` stands for, and the length of the escape.
fn escape(rest: &str) -> Option<(char, usize)> {
    match rest.chars().next()? {
        'n' => Some(('\n', 2)),
        'r' => Some(('\r', 2)),
        't' => Some(('\t', 2)),
        c @ ('\\' | '"' | '\'') => Some((c, 2)),
        'u' => {
            let (digits, _) = rest.strip_prefix("u{")?.split_once('}')?;
            let c = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
            Some((c, digits.len() + r"\u{}".len()))
        }
        _ => None,
    }
}

/// The length of the number that `text` starts with. Letters stuck to it count, so that `10px`
/// is refused whole.
fn number_length(text: &str) -> usize {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !unsigned.strip_prefix('.').unwrap_or(unsigned).starts_with(|c: char| c.is_ascii_digit()) {
        return 0;
    }
    let mut previous = ' ';
    let end = unsigned.find(|c: char| {
        let is_exponent_sign = matches!(c, '+' | '-') && matches!(previous, 'e' | 'E');
        previous = c;
        !(continues_word(c) || c == '.' || is_exponent_sign)
    });
    text.len() - unsigned.len() + end.unwrap_or(unsigned.len())
}
