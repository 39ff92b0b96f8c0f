//! Reads a script and checks its names against a machine.

mod expectation;
mod machine_line;
#[cfg(test)]
mod tests;

pub use machine_line::{MachineLine, machine_line};

use self::machine_line::read_machine_line;
use super::script::{Command, Script};
use crate::model::name::{code, is_bare, nearest, suggestion};
use crate::model::resolve::data;
use crate::model::resolve::scope::{Names, Scope};
use crate::model::scanner::{Atom, Scanner, Spelling};
use crate::model::time::{DURATION_HELP, DurationError, parse_duration};
use crate::model::{Kind, Machine, Nanos, Problem, Rule, Span, Text, Value, VariableId, limits};

pub const COMMANDS: [&str; 9] =
    ["set", "send", "press", "release", "tap", "tick", "wait", "travel", "expect"];
pub const EXPECTATIONS: [&str; 7] = ["state", "path", "actions", "calls", "plays", "data", "that"];

fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    ends.scan(0, |next, end| {
        let start = std::mem::replace(next, end + 1);
        Some((start, text[start..end].trim_end()))
    })
}

/// Reads a whole script, reporting the mistakes of every line.
pub fn parse(text: &str, machine: &Machine) -> Result<Script, Vec<Problem>> {
    parse_in(text, Scope { machine, names: &Names::of(machine) })
}

/// As `parse`, for a caller that reads many scripts for one machine.
pub fn parse_in(text: &str, scope: Scope) -> Result<Script, Vec<Problem>> {
    let mut script = Script::default();
    let mut problems = Vec::new();
    let mut has_machine_line = false;
    for (start, line) in lines(text) {
        let mut parser = Parser { scanner: Scanner::with_comments(line), scope };
        let command_start = parser.scanner.offset();
        let is_machine_line = parser.scanner.clone().eat_keyword("machine");
        match parser.line() {
            Ok(None) if is_machine_line && has_machine_line => {
                let span = parser.scanner.span_from(command_start).shifted(start);
                let problem = Problem::syntax(span, "the script already has a `machine` line");
                problems.push(problem.help("a script is one run: give each run a file"));
            }
            Ok(command) => {
                let span = parser.scanner.span_from(command_start).shifted(start);
                script.lines.extend(command.map(|command| (command, span)));
            }
            Err(problem) => problems.push(Problem { span: problem.span.shifted(start), ..problem }),
        }
        has_machine_line |= is_machine_line;
        if problems.len() >= limits::PROBLEMS {
            break;
        }
    }
    if problems.is_empty() { Ok(script) } else { Err(problems) }
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    scope: Scope<'a>,
}

impl<'a> Parser<'a> {
    fn line(&mut self) -> Result<Option<Command>, Problem> {
        if self.scanner.at_end() {
            return Ok(None);
        }
        if self.scanner.eat_keyword("machine") {
            return read_machine_line(&mut self.scanner).map(|_| None);
        }
        let command =
            match self.keyword("a command", "commands", &COMMANDS, Self::command_meant_by)? {
                "set" => Command::Set(self.separated(Self::assignment)?),
                "send" => self.send()?,
                "press" => Command::Press(self.separated(Self::button)?),
                "release" => Command::Release(self.separated(Self::button)?),
                "tap" => Command::Tap(self.separated(Self::button)?),
                "tick" => self.tick()?,
                "wait" => self.wait()?,
                "travel" => self.travel()?,
                _ => Command::Expect(self.expectation()?),
            };
        if !self.scanner.at_end() {
            let problem = self.scanner.expected("the end of the line");
            return Err(match command {
                Command::Send(..) => problem.help("send each event on a line of its own"),
                _ => problem,
            });
        }
        Ok(Some(command))
    }

    fn keyword(
        &mut self,
        wanted: &str,
        plural: &str,
        keywords: &[&'static str],
        meant_by: fn(&Self, &str, &str) -> Option<String>,
    ) -> Result<&'static str, Problem> {
        let word = self.scanner.next_word();
        let Some(keyword) = keywords.iter().find(|it| it.eq_ignore_ascii_case(word)) else {
            let help = match meant_by(self, word, self.scanner.rest()) {
                Some(line) => format!("write {}", code(&line)),
                None if nearest(word, keywords.iter().copied()).is_none() => {
                    format!("the {plural} are {}", keywords.join(", "))
                }
                None => suggestion(word, plural, keywords.iter().copied()),
            };
            return Err(self.scanner.expected(wanted).help(help));
        };
        self.scanner.advance(word.len());
        Ok(keyword)
    }

    /// The line that was meant by one that starts with one of the machine's names.
    fn command_meant_by(&self, name: &str, rest: &str) -> Option<String> {
        let kind = self.scope.find_variable(name).map(|id| &self.scope.machine[id].kind);
        let command = match kind {
            _ if self.scope.machine.event_named(name).is_some() => "send",
            Some(Kind::Button) if rest == name => "tap",
            Some(_) => "set",
            None => return None,
        };
        Some(format!("{command} {rest}"))
    }

    fn send(&mut self) -> Result<Command, Problem> {
        let (word, rest) = (self.scanner.next_word(), self.scanner.rest());
        let event = self.named("an event", Scope::event).map_err(|problem| {
            match self.command_meant_by(word, rest) {
                Some(line) => problem.help(format!("write {}", code(&line))),
                None => problem,
            }
        });
        Ok(Command::Send(event?, Vec::new()))
    }

    /// One or more items up to the end of the line. Commas between them are optional.
    fn separated<T>(
        &mut self,
        item: impl Fn(&mut Self) -> Result<T, Problem>,
    ) -> Result<Vec<T>, Problem> {
        let mut items = vec![item(self)?];
        while self.scanner.eat(",") || !self.scanner.at_end() {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn parameter(&mut self, wanted: &str) -> Result<(VariableId, Atom), Problem> {
        let name = self.scanner.label(wanted)?;
        let id = self.scope.variable(&name.text, name.span).map_err(|problem| {
            match self.scope.event(&name.text, name.span) {
                Ok(_) => problem.help(format!("{} is an event: use `send`", code(&name.text))),
                Err(_) => problem,
            }
        })?;
        if self.scope.machine[id].is_var {
            let message = format!("{} is a var, which only the machine changes", code(&name.text));
            return Err(Problem::mismatch(name.span, message));
        }
        Ok((id, name))
    }

    fn assignment(&mut self) -> Result<(VariableId, Value), Problem> {
        let (id, name) = self.parameter("a parameter")?;
        let variable = &self.scope.machine[id];
        if self.scanner.eat("=") {
            let value = self.scanner.label("a value")?;
            let decimals = self.scanner.rest().strip_prefix(',');
            if decimals.is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit())) {
                self.scanner.advance(1);
                let problem = self.scanner.expected("a parameter");
                return Err(problem.help("write numbers with a decimal point"));
            }
            Ok((id, self.scope.value(variable, &value.text, value.span)?))
        } else if variable.kind.is_flag() {
            Ok((id, Value::Bool(true)))
        } else {
            let example = format!(
                "set {} = {}",
                self.scanner.slice(name.span),
                variable.spell(variable.default)
            );
            let message = format!("{} needs a value", code(&name.text));
            Err(Problem::syntax(name.span, message).help(format!("as in {}", code(&example))))
        }
    }

    fn button(&mut self) -> Result<VariableId, Problem> {
        let (id, name) = self.parameter("a button")?;
        match &self.scope.machine[id].kind {
            Kind::Button => Ok(id),
            kind => {
                let message =
                    format!("{} is {}, not a button", code(&name.text), kind.with_article());
                Err(Problem::mismatch(name.span, message).help("use `set`"))
            }
        }
    }

    fn count(&mut self, wanted: &str) -> Result<(u64, Span), Problem> {
        let atom = self.scanner.label(wanted)?;
        let number = self.scope.number(&atom.text, atom.span).ok();
        let whole = number.filter(|it| *it >= 0.0 && it.fract() == 0.0).map(|it| it as u64);
        // A large count is exact only if it is not read through a float.
        let count = atom.text.parse().ok().or(whole).ok_or_else(|| {
            Problem::mismatch(atom.span, format!("expected {wanted}, found {}", code(&atom.text)))
        })?;
        Ok((count, atom.span))
    }

    fn tick(&mut self) -> Result<Command, Problem> {
        let mut count = 1;
        if !self.scanner.at_end() && !self.scanner.clone().eat_keyword("dt") {
            let rest = self.scanner.rest();
            let is_duration = parse_duration(rest, 1, |_| None).is_ok();
            let (given, span) =
                self.count("a number of ticks").map_err(|problem| match is_duration {
                    true => problem.help(format!("write {}", code(&format!("wait {rest}")))),
                    false => problem,
                })?;
            count = within_tick_limit(given, span)?;
        }
        if !self.scanner.eat_keyword("dt") {
            return Ok(Command::Tick { count, dt: None });
        }
        self.equals()?;
        Ok(Command::Tick { count, dt: Some(self.duration()?) })
    }

    fn wait(&mut self) -> Result<Command, Problem> {
        let start = self.scanner.offset();
        let duration = self.duration()?;
        let ticks = duration.div_ceil(self.scope.machine.tick_length());
        within_tick_limit(ticks, self.scanner.span_from(start))?;
        Ok(Command::Wait(duration))
    }

    /// Takes the rest of the line.
    fn duration(&mut self) -> Result<Nanos, Problem> {
        if self.scanner.at_end() {
            return Err(self.scanner.expected("a duration").help(DURATION_HELP));
        }
        let start = self.scanner.offset();
        let text = self.scanner.rest().split('#').next().unwrap_or_default().trim_end();
        self.scanner.advance(text.len());
        let constant = |name: &str| Some(self.scope.constant(name)?.value);
        parse_duration(text, self.scope.machine.tick_length(), constant).map_err(|error| {
            let span = self.scanner.span_from(start);
            let message = format!("{} {}", code(text), error.predicate());
            match error {
                DurationError::TooLong => Problem::limit(span, message),
                _ => Problem::mismatch(span, message).help(DURATION_HELP),
            }
        })
    }

    fn equals(&mut self) -> Result<(), Problem> {
        if self.scanner.eat("==") || self.scanner.eat("=") {
            Ok(())
        } else {
            Err(self.scanner.expected("`=`"))
        }
    }

    fn field(&mut self) -> Result<(Text, Text), Problem> {
        let name = self.scanner.label("the name of some data")?;
        self.equals()?;
        let value = self.scanner.label("a value")?;
        let quoted = value.spelling != Spelling::Bare;
        Ok((Text::new(name.text, name.span), Text { quoted, ..Text::new(value.text, value.span) }))
    }

    fn travel(&mut self) -> Result<Command, Problem> {
        let start = self.scanner.offset();
        let state = self.named("a state", Scope::state)?;
        let span = self.scanner.span_from(start);
        let values = if self.scanner.at_end() { Vec::new() } else { self.separated(Self::field)? };
        match data::passed(self.scope, &self.scope.machine[state], &values, span) {
            Ok(passed) => Ok(Command::Travel(state, passed)),
            Err(mut problems) => Err(match problems.remove(0) {
                problem if problem.rule == Rule::MissingData => {
                    problem.help("add `name = value` after the state")
                }
                problem => problem,
            }),
        }
    }

    fn named<Id>(
        &mut self,
        wanted: &str,
        look_up: fn(Scope<'a>, &str, Span) -> Result<Id, Problem>,
    ) -> Result<Id, Problem> {
        let name = self.scanner.label(wanted)?;
        look_up(self.scope, &name.text, name.span).map_err(|problem| {
            let may_go_on = name.bare().is_some() && is_bare(self.scanner.next_word());
            if may_go_on {
                problem.help("a name with spaces in it goes in backticks")
            } else {
                problem
            }
        })
    }
}

fn within_tick_limit(ticks: u64, span: Span) -> Result<u64, Problem> {
    if ticks > limits::TICKS {
        return Err(Problem::limit(span, format!("one line may run {} ticks", limits::TICKS)));
    }
    Ok(ticks)
}
