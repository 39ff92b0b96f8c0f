//! Reads a script and checks its names against a machine.

use super::script::{Command, Expectation, Script};
use crate::model::name::{code, is_bare, suggestion};
use crate::model::resolve::conditions::{self, Usage};
use crate::model::resolve::data;
use crate::model::resolve::scope::{Names, Scope};
use crate::model::scanner::{Atom, Scanner, Spelling};
use crate::model::time::{DURATION_HELP, DurationError, parse_duration};
use crate::model::{
    Datum, Kind, Machine, Nanos, Problem, Rule, Span, Text, Value, VariableId, expression, limits,
};

pub const COMMANDS: [&str; 9] =
    ["set", "send", "press", "release", "tap", "tick", "wait", "travel", "expect"];
pub const EXPECTATIONS: [&str; 7] = ["state", "path", "actions", "calls", "plays", "data", "that"];

/// What a script's `machine` line says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MachineLine {
    /// Relative to the script.
    pub file: String,
    /// From `name=NAME`, for a file that holds several machines.
    pub name: Option<String>,
    pub span: Span,
}

impl MachineLine {
    pub fn spell(file: &str, name: Option<&str>) -> String {
        let is_plain = file.chars().all(|c| c.is_alphanumeric() || "./-_".contains(c));
        let file = if is_plain { file.to_owned() } else { crate::model::name::as_string(file) };
        match name {
            Some(name) => format!("machine {file} name={}", crate::model::name::as_label(name)),
            None => format!("machine {file}"),
        }
    }
}

/// The script's `machine` line, if it has one.
pub fn machine_line(text: &str) -> Result<Option<MachineLine>, Problem> {
    for (start, line) in lines(text) {
        let mut scanner = Scanner::with_comments(line);
        if scanner.eat_keyword("machine") {
            return match read_machine_line(&mut scanner) {
                Ok(found) => Ok(Some(MachineLine { span: found.span.shifted(start), ..found })),
                Err(problem) => Err(Problem { span: problem.span.shifted(start), ..problem }),
            };
        }
    }
    Ok(None)
}

fn read_machine_line(scanner: &mut Scanner) -> Result<MachineLine, Problem> {
    let start = scanner.offset();
    let rest = scanner.rest();
    let file = if scanner.at_end() || rest.starts_with(['"', '\'', '`']) {
        scanner.label("a file")?.text
    } else {
        let ends = [" #", "\t#", " name="].into_iter().filter_map(|it| rest.find(it));
        let file = rest[..ends.min().unwrap_or(rest.len())].trim_end();
        scanner.advance(file.len());
        file.to_owned()
    };
    let span = scanner.span_from(start);
    let name = if scanner.eat("name=") { Some(scanner.label("a name")?.text) } else { None };
    if !scanner.at_end() {
        return Err(scanner.expected("the end of the line"));
    }
    Ok(MachineLine { file, name, span })
}

fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |next, line| {
        let start = std::mem::replace(next, *next + line.len());
        Some((start, line.trim_end()))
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
    for (start, line) in lines(text) {
        let mut parser = Parser { scanner: Scanner::with_comments(line), scope };
        let command_start = parser.scanner.offset();
        match parser.line() {
            Ok(command) => {
                let span = parser.scanner.span_from(command_start).shifted(start);
                script.lines.extend(command.map(|command| (command, span)));
            }
            Err(problem) => problems.push(Problem { span: problem.span.shifted(start), ..problem }),
        }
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

impl Parser<'_> {
    fn line(&mut self) -> Result<Option<Command>, Problem> {
        if self.scanner.at_end() {
            return Ok(None);
        }
        if self.scanner.eat_keyword("machine") {
            return read_machine_line(&mut self.scanner).map(|_| None);
        }
        let command = match self.keyword("a command", "commands", &COMMANDS)? {
            "set" => Command::Set(self.separated(Self::assignment)?),
            "send" => {
                let name = self.scanner.label("an event")?;
                Command::Send(self.scope.event(&name.text, name.span)?)
            }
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
            return Err(problem.help("a name with spaces in it goes in backticks"));
        }
        Ok(Some(command))
    }

    fn keyword(
        &mut self,
        wanted: &str,
        plural: &str,
        keywords: &[&'static str],
    ) -> Result<&'static str, Problem> {
        let word = self.scanner.next_word();
        let Some(keyword) = keywords.iter().find(|it| it.eq_ignore_ascii_case(word)) else {
            let mut help = suggestion(word, plural, keywords.iter().copied());
            if keywords == COMMANDS && self.scope.event(word, Span::default()).is_ok() {
                help = format!("write {}", code(&format!("send {word}")));
            }
            return Err(self.scanner.expected(wanted).help(help));
        };
        self.scanner.advance(word.len());
        Ok(keyword)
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
        match atom
            .text
            .parse()
            .ok()
            .or(number.filter(|it| *it >= 0.0 && it.fract() == 0.0).map(|it| it as u64))
        {
            Some(count) => Ok((count, atom.span)),
            None => Err(Problem::mismatch(
                atom.span,
                format!("expected {wanted}, found {}", code(&atom.text)),
            )),
        }
    }

    fn tick(&mut self) -> Result<Command, Problem> {
        let mut count = 1;
        if !self.scanner.at_end() && self.scanner.next_word() != "dt" {
            let (given, span) = self.count("a number of ticks")?;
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
        let name = self.scanner.label("a state")?;
        let state = self.scope.state(&name.text, name.span)?;
        let values = if self.scanner.at_end() { Vec::new() } else { self.separated(Self::field)? };
        match data::passed(self.scope, &self.scope.machine[state], &values, name.span) {
            Ok(passed) => Ok(Command::Travel(state, passed)),
            Err(mut problems) => Err(match problems.remove(0) {
                problem if problem.rule == Rule::MissingData => {
                    problem.help("add `name = value` after the state")
                }
                problem => problem,
            }),
        }
    }

    fn expectation(&mut self) -> Result<Expectation, Problem> {
        Ok(match self.keyword("what to expect", "choices", &EXPECTATIONS)? {
            "state" => Expectation::State(self.named("a state", Scope::state)?),
            "path" => {
                let mut path = vec![self.named("a state", Scope::state)?];
                while self.scanner.eat("->") || self.scanner.eat("→") {
                    path.push(self.named("a state", Scope::state)?);
                }
                Expectation::Path(path)
            }
            "actions" if self.scanner.at_end() => Expectation::Actions(Vec::new()),
            "actions" => {
                Expectation::Actions(self.separated(|it| it.named("a hook", Scope::hook))?)
            }
            "calls" => {
                let hook = self.named("a hook", Scope::hook)?;
                self.equals()?;
                Expectation::Calls(hook, self.count("a number of calls")?.0)
            }
            "plays" if self.scanner.at_end() => Expectation::Plays(None),
            "plays" => Expectation::Plays(Some(self.named("an animation", Scope::animation)?)),
            "data" => self.expected_data()?,
            _ => self.expected_condition()?,
        })
    }

    fn expected_data(&mut self) -> Result<Expectation, Problem> {
        let (name, value) = self.field()?;
        let fields = || self.scope.machine.states.iter().flat_map(|state| &state.fields);
        let readings = fields().filter(|field| field.name == name.value);
        let mut readings = readings.map(|field| data::datum(self.scope, field, &value));
        let datum: Option<Result<Datum, Problem>> = readings.clone().find(Result::is_ok);
        match datum.or_else(|| readings.next()) {
            Some(datum) => Ok(Expectation::Data(name.value, datum?)),
            None => {
                let message = format!("no state has data {}", code(&name.value));
                let help =
                    suggestion(&name.value, "names of data", fields().map(|it| it.name.as_str()));
                Err(Problem::new(Rule::UnknownName, name.span, message).help(help))
            }
        }
    }

    fn expected_condition(&mut self) -> Result<Expectation, Problem> {
        if self.scanner.at_end() {
            return Err(self.scanner.expected("a condition"));
        }
        let parsed = expression::parse(&mut self.scanner)?;
        match conditions::check(&parsed, self.scope, Usage::Script) {
            Ok(guard) => Ok(Expectation::That(guard.condition)),
            Err(mut problems) => Err(problems.remove(0)),
        }
    }
}

impl<'a> Parser<'a> {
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
