//! A writer of indented lines.

use unicode_width::UnicodeWidthStr;

use crate::model::name::printable;

const LINE: usize = 100;
/// A space at which a long line may break. A definition's text has its control characters escaped,
/// and so never holds one.
pub const GAP: char = '\u{1}';
/// One at which a line that is too long always breaks.
pub const BREAK: char = '\u{2}';

/// Items with commas between them.
pub fn commas(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    joined(items, &format!(",{GAP}"))
}

/// Operands with `operator` between them.
pub fn chained(operands: impl IntoIterator<Item = impl AsRef<str>>, operator: &str) -> String {
    joined(operands, &format!("{GAP}{operator} "))
}

fn joined(items: impl IntoIterator<Item = impl AsRef<str>>, joint: &str) -> String {
    items.into_iter().map(|item| item.as_ref().to_owned()).collect::<Vec<_>>().join(joint)
}

/// The lines of text from a definition, with nothing in them that ends a line.
pub fn prose(text: &str) -> impl Iterator<Item = String> {
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    text.trim().lines().map(move |line| printable(&words(line)).into_owned())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Braces {
    OnSameLine,
    /// An opening brace that ends a line is moved to the next.
    OnOwnLine,
    /// GDScript: a head ends in a colon, and tabs alone mark its block. Semicolons are dropped.
    None,
}

pub struct Code {
    text: String,
    depth: usize,
    indent: usize,
    braces: Braces,
    /// The last line is the head of a block that has no braces.
    lacks_body: bool,
}

impl Code {
    pub fn new(indent: usize, braces: Braces) -> Self {
        Self { text: String::new(), depth: 0, indent, braces, lacks_body: false }
    }

    pub fn finish(self) -> String {
        self.text
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        let line = line.as_ref();
        match line.strip_suffix(" {") {
            _ if self.braces == Braces::None => self.unbraced(line),
            Some(head) if self.braces == Braces::OnOwnLine => {
                if head.starts_with("} ") {
                    self.verbatim("}");
                }
                self.wrapped(head.trim_start_matches("} "));
                self.verbatim("{");
            }
            _ => self.wrapped(line),
        }
    }

    fn unbraced(&mut self, line: &str) {
        let (closes, head) = (line.starts_with('}'), line.strip_suffix(" {"));
        if std::mem::replace(&mut self.lacks_body, head.is_some()) && closes {
            self.indented(|code| code.verbatim("pass"));
        }
        match head.map(|it| it.trim_start_matches("} ")) {
            Some(head) => match head.strip_prefix("else if") {
                Some(test) => self.wrapped(&format!("elif{test}:")),
                None => self.wrapped(&format!("{head}:")),
            },
            None if closes => {}
            None => self.wrapped(line.strip_suffix(';').unwrap_or(line)),
        }
    }

    fn wrapped(&mut self, line: &str) {
        let room = LINE.saturating_sub(self.depth * self.indent);
        let flat = line.replace([GAP, BREAK], " ");
        if flat.width() <= room {
            return self.verbatim(&flat);
        }
        // The rest of a head is set further in than the body that follows it.
        let steps = if line.ends_with(['{', ':']) { 2 } else { 1 };
        let (margin, mut rows) = (" ".repeat(steps * self.indent), Vec::new());
        for (place, part) in line.split(BREAK).enumerate() {
            let mut pieces = part.split(GAP);
            let mut filled = if place == 0 { String::new() } else { margin.clone() };
            filled.push_str(pieces.next().unwrap_or_default());
            for piece in pieces {
                if filled.width() + piece.width() < room {
                    filled.push(' ');
                } else {
                    rows.push(std::mem::replace(&mut filled, margin.clone()));
                }
                filled.push_str(piece);
            }
            rows.push(filled);
        }
        for (place, row) in rows.iter().enumerate() {
            let goes_on = self.braces == Braces::None && place + 1 < rows.len();
            self.verbatim(&format!("{row}{}", if goes_on { " \\" } else { "" }));
        }
    }

    /// A line that is left as it is, such as a comment.
    pub fn verbatim(&mut self, line: &str) {
        let words = line.trim_start_matches(' ');
        let margin =
            if line.is_empty() { 0 } else { self.depth * self.indent + line.len() - words.len() };
        match self.braces {
            Braces::None => self.text.extend(std::iter::repeat_n('\t', margin / self.indent)),
            _ => self.text.extend(std::iter::repeat_n(' ', margin)),
        }
        self.text.push_str(words.trim_end());
        self.text.push('\n');
    }

    /// Parts two items. At the start of a block it does nothing.
    pub fn blank(&mut self) {
        if !self.text.ends_with("{\n") {
            self.text.push('\n');
        }
    }

    /// As `blank`, for two functions or classes. GDScript has two lines between those.
    pub fn part_items(&mut self) {
        self.blank();
        if self.braces == Braces::None {
            self.blank();
        }
    }

    /// Items that are already laid out.
    pub fn items(&mut self, text: &str) {
        self.part_items();
        self.lines(text);
    }

    /// Each helper comes with what a use of it looks like, and is written if the code has that.
    pub fn helpers(&mut self, helpers: &[(&str, &str)]) {
        for (call, helper) in helpers {
            if self.text.contains(call) {
                self.items(helper);
            }
        }
    }

    /// Lines that are already laid out. Their common indentation is that of the first.
    pub fn lines(&mut self, text: &str) {
        let text = text.trim_start_matches('\n').trim_end();
        let margin = |line: &str| line.len() - line.trim_start().len();
        let depth = self.depth;
        for line in text.lines() {
            self.depth = depth + margin(line).saturating_sub(margin(text)) / self.indent;
            self.line(line.trim_start());
        }
        self.depth = depth;
    }

    pub fn indented(&mut self, body: impl FnOnce(&mut Self)) {
        self.depth += 1;
        body(self);
        self.depth -= 1;
    }

    pub fn block(&mut self, head: impl AsRef<str>, body: impl FnOnce(&mut Self)) {
        self.block_with(head, "", body);
    }

    /// A block with `end` after its closing brace.
    pub fn block_with(&mut self, head: impl AsRef<str>, end: &str, body: impl FnOnce(&mut Self)) {
        self.line(format!("{} {{", head.as_ref()));
        self.indented(body);
        self.line(format!("}}{end}"));
    }

    /// A block that holds one line for each item.
    pub fn list(&mut self, head: impl AsRef<str>, end: &str, items: impl Iterator<Item = String>) {
        self.block_with(head, end, |code| items.for_each(|item| code.line(item)));
    }
}
