//! A writer of indented lines that breaks them where rustfmt, with its default settings, would.

use super::literal;

/// rustfmt's `max_width`.
const LINE: usize = 100;
/// Its `fn_call_width` and `array_width`.
const LIST: usize = 60;
/// Its `struct_lit_width`.
const STRUCT_LITERAL: usize = 18;
pub const INDENT: usize = 4;

pub fn width(text: &str) -> usize {
    unicode_width::UnicodeWidthStr::width(text)
}

#[derive(Default)]
pub struct Code {
    text: String,
    depth: usize,
}

impl Code {
    pub fn finish(self) -> String {
        self.text
    }

    /// The columns left after the indentation.
    pub fn room(&self) -> usize {
        LINE.saturating_sub(self.depth * INDENT)
    }

    pub fn fits(&self, line: &str) -> bool {
        width(line) <= self.room()
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        if !line.as_ref().is_empty() {
            self.text.extend(std::iter::repeat_n(' ', self.depth * INDENT));
        }
        self.text.push_str(line.as_ref());
        self.text.push('\n');
    }

    /// Parts two items. At the start of a block it does nothing.
    pub fn blank(&mut self) {
        if !self.is_block_empty() {
            self.text.push('\n');
        }
    }

    /// Items that are already laid out.
    pub fn items(&mut self, text: &str) {
        self.blank();
        self.lines(text);
    }

    /// Lines that are already laid out. Their common indentation is that of the first.
    pub fn lines(&mut self, text: &str) {
        let text = text.trim_start_matches('\n').trim_end();
        let margin = text.len() - text.trim_start().len();
        text.lines().for_each(|line| self.line(line.get(margin..).unwrap_or_default()));
    }

    /// Starts an item with documentation that is known to be safe.
    pub fn doc(&mut self, text: &str) {
        self.blank();
        text.lines().for_each(|line| self.comment_line("///", line));
    }

    /// Comments out text from a definition. `marker` is `//` or `///`.
    pub fn prose(&mut self, marker: &str, text: &str) {
        literal::prose(text).for_each(|line| self.comment_line(marker, &line));
    }

    /// Adds a definition's `doc` to the documentation just written, as a paragraph of its own.
    pub fn more_doc(&mut self, doc: Option<&str>) {
        if let Some(doc) = doc.filter(|doc| !doc.trim().is_empty()) {
            self.line("///");
            self.prose("///", doc);
        }
    }

    fn comment_line(&mut self, marker: &str, line: &str) {
        self.line(format!("{marker} {line}").trim_end());
    }

    pub fn indented(&mut self, body: impl FnOnce(&mut Self)) {
        self.depth += 1;
        body(self);
        self.depth -= 1;
    }

    pub fn block(&mut self, head: impl AsRef<str>, body: impl FnOnce(&mut Self)) {
        self.block_with(head, "", body);
    }

    /// A block with `end` after its closing brace. An empty `head` puts the brace on its own line.
    pub fn block_with(&mut self, head: impl AsRef<str>, end: &str, body: impl FnOnce(&mut Self)) {
        self.line(format!("{} {{", head.as_ref()).trim_start());
        let start = self.text.len();
        self.indented(body);
        if self.text.len() == start {
            self.text.pop();
            self.text.push_str(&format!("}}{end}\n"));
        } else {
            self.line(format!("}}{end}"));
        }
    }

    fn is_block_empty(&self) -> bool {
        self.text.ends_with("{\n")
    }

    /// `head` is all before the parameters, and `returns` is a type or nothing.
    pub fn function(
        &mut self,
        head: &str,
        parameters: &[impl AsRef<str>],
        returns: &str,
        body: impl FnOnce(&mut Self),
    ) {
        let returns = if returns.is_empty() { String::new() } else { format!(" -> {returns}") };
        let signature = format!("{head}({}){returns}", joined(parameters));
        if self.fits(&format!("{signature} {{")) {
            return self.block(signature, body);
        }
        self.one_a_line(&format!("{head}("), parameters);
        self.block(format!("){returns}"), body);
    }

    /// A method of a trait that has no body.
    pub fn declaration(&mut self, head: &str, parameters: &[impl AsRef<str>]) {
        let line = format!("{head}({});", joined(parameters));
        self.list_or(line, &format!("{head}("), parameters, ");");
    }

    /// The arguments of a call or the items of an array, between `open` and `close`.
    pub fn list(&mut self, open: &str, items: &[impl AsRef<str>], close: &str) {
        let flat = joined(items);
        if items.len() > 1 && width(&flat) > LIST {
            self.one_a_line(open, items);
            self.line(close);
        } else {
            self.list_or(format!("{open}{flat}{close}"), open, items, close);
        }
    }

    fn list_or(&mut self, line: String, open: &str, items: &[impl AsRef<str>], close: &str) {
        if self.fits(&line) {
            self.line(line);
        } else {
            self.one_a_line(open, items);
            self.line(close);
        }
    }

    fn one_a_line(&mut self, open: &str, items: &[impl AsRef<str>]) {
        self.line(open);
        self.indented(|code| items.iter().for_each(|it| code.line(format!("{},", it.as_ref()))));
    }

    /// `head { name: value, .. }end`.
    pub fn struct_literal(&mut self, head: &str, fields: &[(&str, String)], end: &str) {
        let spell = |(name, value): &(&str, String)| {
            if name == value { value.clone() } else { format!("{name}: {value}") }
        };
        let flat = joined(&fields.iter().map(spell).collect::<Vec<_>>());
        let line = format!("{head} {{ {flat} }}{end}");
        if !fields.is_empty() && width(&flat) <= STRUCT_LITERAL && self.fits(&line) {
            // rustfmt joins the fields by their width, but breaks at the braces by their bytes.
            return match flat.len() {
                ..=STRUCT_LITERAL => self.line(line),
                _ => self.block_with(head, end, |code| code.line(flat)),
            };
        }
        self.block_with(head, end, |code| {
            for (name, value) in fields {
                if name == value {
                    code.line(format!("{name},"));
                } else {
                    code.field(name, value);
                }
            }
        });
    }

    /// A field of a struct, with its type or its value.
    pub fn field(&mut self, name: &str, value: &str) {
        self.pair(&format!("{name}:"), &format!("{value},"));
    }

    pub fn assign(&mut self, place: &str, value: &str) {
        self.pair(&format!("{place} ="), &format!("{value};"));
    }

    /// On one line, or else on two if that helps.
    fn pair(&mut self, left: &str, right: &str) {
        let line = format!("{left} {right}");
        if self.fits(&line) || width(right) + INDENT > self.room() {
            return self.line(line);
        }
        self.line(left);
        self.indented(|code| code.line(right));
    }

    /// An arm of a `match` whose body is one expression.
    pub fn arm(&mut self, pattern: &str, value: &str) {
        let line = format!("{pattern} => {value},");
        if self.fits(&line) {
            self.line(line);
        } else {
            self.block(format!("{pattern} =>"), |code| code.line(value));
        }
    }
}

fn joined(items: &[impl AsRef<str>]) -> String {
    items.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(", ")
}
