//! What joins the lines of a script: `repeat` … `end`, and `include`.

use std::path::{Path, PathBuf};

use super::command::{Parser, Statement};
use super::links::beside;
use super::words::lines;
use crate::formats::text::decode;
use crate::model::name::{code, shown};
use crate::model::resolve::scope::Scope;
use crate::model::scanner::Scanner;
use crate::model::{Problem, Rule, Span, limits};
use crate::script::files::Files;
use crate::script::{Command, Line};

pub(super) struct Reader<'a> {
    scope: Scope<'a>,
    pub files: Files,
    pub problems: Vec<Problem>,
    /// The files that are being read, from the script's own inwards.
    open_files: Vec<PathBuf>,
    included_bytes: usize,
}

/// A `repeat` whose `end` has yet to come.
struct Block {
    times: u64,
    span: Span,
    /// The lines before it, of what holds it.
    outer: Vec<Line>,
}

impl<'a> Reader<'a> {
    pub fn new(scope: Scope<'a>) -> Self {
        Self {
            scope,
            files: Files::default(),
            problems: Vec::new(),
            open_files: Vec::new(),
            included_bytes: 0,
        }
    }

    /// `depth` counts the `repeat`s and `include`s around it.
    pub fn read_file(&mut self, path: &Path, text: &str, depth: usize) -> Vec<Line> {
        let start = self.files.add(path, text);
        self.open_files.push(path.to_owned());
        let lines = self.read_text(text, start, depth);
        self.open_files.pop();
        lines
    }

    /// The spans of `text` count from `offset`.
    pub fn read_text(&mut self, text: &str, offset: usize, depth: usize) -> Vec<Line> {
        let (mut read, mut blocks) = (Vec::new(), Vec::<Block>::new());
        let mut has_machine_line = false;
        for (start, line) in lines(text) {
            let (statement, span) = self.statement(line, offset + start);
            let depth = depth + blocks.len();
            match statement {
                Statement::Nothing => {}
                Statement::Command(command) => read.push((command, span)),
                Statement::Machine if has_machine_line => {
                    let problem = Problem::syntax(span, "the script already has a `machine` line");
                    self.problems.push(problem.help("a script is one run: give each run a file"));
                }
                Statement::Machine => has_machine_line = true,
                Statement::Repeat(_) | Statement::Include(..) if depth == limits::NESTING => {
                    let message = format!("`repeat` and `include` may nest {depth} levels deep");
                    self.problems.push(Problem::limit(span, message));
                    return Vec::new();
                }
                Statement::Repeat(times) => {
                    blocks.push(Block { times, span, outer: std::mem::take(&mut read) });
                }
                Statement::End => match blocks.pop() {
                    Some(block) => read = self.close(block, read),
                    None => self.problems.push(Problem::syntax(span, "this `end` has no `repeat`")),
                },
                Statement::Include(file, span) => match self.include(&file, span, depth + 1) {
                    Ok(lines) => read.extend(lines),
                    Err(problem) => self.problems.push(problem),
                },
            }
            if self.problems.len() >= limits::PROBLEMS {
                return Vec::new();
            }
        }
        for block in blocks {
            let problem = Problem::syntax(block.span, "this `repeat` has no `end`");
            self.problems.push(problem.help("write `end` after the last line to repeat"));
        }
        read
    }

    /// A line with a mistake says nothing, unless it opens or closes a block.
    fn statement(&mut self, line: &str, offset: usize) -> (Statement, Span) {
        let scanner = Scanner::with_comments(line);
        let mut parser = Parser { scanner: scanner.clone(), scope: self.scope };
        let statement = match parser.statement() {
            Ok(Statement::Include(file, span)) => Statement::Include(file, span.shifted(offset)),
            Ok(statement) => statement,
            Err(problem) => {
                self.problems.push(Problem { span: problem.span.shifted(offset), ..problem });
                match scanner.next_word().to_ascii_lowercase().as_str() {
                    "repeat" => Statement::Repeat(0),
                    "end" => Statement::End,
                    _ => Statement::Nothing,
                }
            }
        };
        (statement, parser.scanner.span_from(scanner.offset()).shifted(offset))
    }

    fn close(&mut self, Block { times, span, mut outer }: Block, body: Vec<Line>) -> Vec<Line> {
        let command = Command::Repeat(times, body);
        if command.ticks(self.scope.machine.tick_length()) > limits::TICKS {
            let message = format!("one `repeat` may run {} ticks, events or lines", limits::TICKS);
            self.problems.push(Problem::limit(span, message));
        } else {
            outer.push((command, span));
        }
        outer
    }

    fn include(&mut self, file: &str, span: Span, depth: usize) -> Result<Vec<Line>, Problem> {
        let Some(script) = self.open_files.last() else {
            return Err(Problem::syntax(span, "only a script in a file can include another"));
        };
        let path = beside(script, file);
        if !path.is_file() {
            let problem =
                Problem::new(Rule::UnknownName, span, format!("there is no file {}", name(&path)));
            return Err(problem.help("the path is relative to the script"));
        }
        self.refuse_cycle(&path, span)?;
        if self.files.paths().len() > limits::INCLUDES || self.included_bytes > limits::FILE_BYTES {
            return Err(too_much(span));
        }
        let bytes = crate::files::read(&path).map_err(|error| {
            Problem::syntax(span, format!("cannot read {}: {}", name(&path), error.kind()))
        })?;
        self.included_bytes += bytes.len();
        if self.included_bytes > limits::FILE_BYTES {
            return Err(too_much(span));
        }
        match decode(bytes) {
            (text, None) => Ok(self.read_file(&path, &text, depth)),
            (text, Some(problem)) => {
                Err(Problem { span: problem.span.shifted(self.files.add(&path, &text)), ..problem })
            }
        }
    }

    fn refuse_cycle(&self, path: &Path, span: Span) -> Result<(), Problem> {
        let real = path.canonicalize().ok();
        let is_same = |open: &PathBuf| real.is_some() && open.canonicalize().ok() == real;
        let Some(first) = self.open_files.iter().position(is_same) else { return Ok(()) };
        let cycle = self.open_files[first..].iter().map(PathBuf::as_path).chain([path]);
        let cycle: Vec<String> = cycle.map(name).collect();
        let message = format!("{} includes itself: {}", code(&cycle[0]), cycle.join(" -> "));
        Err(Problem::syntax(span, message).help("move what they share to a file of its own"))
    }
}

fn name(path: &Path) -> String {
    shown(&path.strip_prefix(".").unwrap_or(path).to_string_lossy())
}

fn too_much(span: Span) -> Problem {
    let (files, size) = (limits::INCLUDES, limits::FILE_BYTES >> 20);
    Problem::limit(span, format!("a script may include {files} files, of {size} MiB in all"))
        .help("a file counts each time: put one `include` within a `repeat`")
}
