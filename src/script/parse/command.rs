//! One line of a script.

use super::links::{read_machine_line, read_path};
use super::words::COMMANDS;
use crate::model::name::{code, is_bare, nearest, suggestion};
use crate::model::resolve::data;
use crate::model::resolve::scope::Scope;
use crate::model::scanner::{Atom, Scanner, Spelling};
use crate::model::time::{DURATION_HELP, DurationError};
use crate::model::{EventId, Kind, Nanos, Problem, Rule, Span, Text, Value, VariableId, limits};
use crate::script::Command;

/// What a line says.
pub(super) enum Statement {
    Nothing,
    Machine,
    Include(String, Span),
    Repeat(u64),
    End,
    Command(Command),
}

pub(super) struct Parser<'a> {
    pub scanner: Scanner<'a>,
    pub scope: Scope<'a>,
}

impl<'a> Parser<'a> {
    pub fn statement(&mut self) -> Result<Statement, Problem> {
        if self.scanner.at_end() {
            return Ok(Statement::Nothing);
        }
        if self.scanner.eat_keyword("machine") {
            return read_machine_line(&mut self.scanner).map(|_| Statement::Machine);
        }
        let statement =
            match self.keyword("a command", "commands", &COMMANDS, Self::command_meant_by)? {
                "include" => {
                    let (file, span) = read_path(&mut self.scanner, &[])?;
                    Statement::Include(file, span)
                }
                "repeat" => Statement::Repeat(self.count("a number of times")?.0),
                "end" => Statement::End,
                keyword => Statement::Command(self.command(keyword)?),
            };
        if !self.scanner.at_end() {
            let problem = self.scanner.expected("the end of the line");
            return Err(match statement {
                Statement::Command(Command::Send(..)) => {
                    problem.help("send each event on a line of its own")
                }
                Statement::Repeat(_) => {
                    problem.help("what to repeat goes on the lines below, and then `end`")
                }
                _ => problem,
            });
        }
        Ok(statement)
    }

    fn command(&mut self, keyword: &str) -> Result<Command, Problem> {
        Ok(match keyword {
            "set" => Command::Set(self.separated(Self::assignment)?),
            "send" => self.send()?,
            "press" => Command::Press(self.separated(Self::button)?),
            "release" => Command::Release(self.separated(Self::button)?),
            "tap" => Command::Tap(self.separated(Self::button)?),
            "tick" if self.eat_until() => self.tick_until()?,
            "tick" => self.tick()?,
            "wait" => Command::Wait(self.waiting_time()?),
            "travel" => self.travel()?,
            "seed" => self.seed()?,
            "roll" => Command::Roll(self.separated(Self::roll)?),
            "tune" => Command::Tune(self.separated(Self::tuned_knob)?),
            "preset" => Command::Preset(self.named("a preset", Scope::preset)?),
            _ => Command::Expect(self.expectation()?),
        })
    }

    pub fn keyword(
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
            _ if self.scope.find_knob(name).is_some() => "tune",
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
        let event = event?;
        Ok(Command::Send(event, self.event_fields(event)?))
    }

    /// The `name = value`s after an event.
    pub fn event_fields(&mut self, event: EventId) -> Result<Vec<(VariableId, Value)>, Problem> {
        let mut fields: Vec<(VariableId, Value)> = Vec::new();
        while !self.scanner.at_end() {
            if !fields.is_empty() {
                self.scanner.eat(",");
            }
            let Some(id) = self.event_field(event)? else { break };

            let name = self.scanner.label("a field")?;
            if fields.iter().any(|&(given, _)| given == id) {
                let message = format!("{} is given twice", code(&name.text));
                return Err(Problem::new(Rule::DuplicateName, name.span, message));
            }
            fields.push((id, self.assigned_value(id, &name, "")?));
        }
        Ok(fields)
    }

    /// The field that is named next. None if what comes is not meant to be one.
    fn event_field(&self, event: EventId) -> Result<Option<VariableId>, Problem> {
        let (machine, mut ahead) = (self.scope.machine, self.scanner.clone());
        let Ok(name) = ahead.label("a field") else { return Ok(None) };
        if let Some(id) = self.scope.find_field(event, &name.text) {
            return Ok(Some(id));
        }
        let fields = &machine[event].fields;
        let is_event = self.scope.find_event(&name.text).is_some();
        if !ahead.eat("=") && (is_event || fields.is_empty()) {
            return Ok(None);
        }
        let help = if self.scope.find_variable(&name.text).is_some() {
            "set a parameter with `set`, on a line before this".to_owned()
        } else if fields.is_empty() {
            "it has none: declare them under `events`".to_owned()
        } else {
            let known = fields.iter().map(|field| machine[field.variable].name.as_str());
            suggestion(&name.text, "fields", known)
        };
        let message = format!("{} has no field {}", code(&machine[event].name), code(&name.text));
        Err(Problem::new(Rule::UnknownName, name.span, message).help(help))
    }

    /// One or more items up to the end of the line. Commas between them are optional.
    pub fn separated<T>(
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
        if self.scope.machine[id].is_knob {
            let message = format!("{} is a knob, not a parameter", code(&name.text));
            return Err(Problem::mismatch(name.span, message).help("use `tune`"));
        }
        if !self.scope.machine[id].is_parameter() {
            let message = format!("{} is a var, which only the machine changes", code(&name.text));
            return Err(Problem::mismatch(name.span, message));
        }
        Ok((id, name))
    }

    fn assignment(&mut self) -> Result<(VariableId, Value), Problem> {
        let (id, name) = self.parameter("a parameter")?;
        Ok((id, self.assigned_value(id, &name, "set ")?))
    }

    /// What follows the `name` of a parameter or a field. `command` comes before it in an example.
    pub fn assigned_value(
        &mut self,
        id: VariableId,
        name: &Atom,
        command: &str,
    ) -> Result<Value, Problem> {
        let variable = &self.scope.machine[id];
        if self.scanner.eat("=") {
            let value = self.scanner.label("a value")?;
            let decimals = self.scanner.rest().strip_prefix(',');
            if decimals.is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit())) {
                self.scanner.advance(1);
                let problem = self.scanner.expected("a parameter");
                return Err(problem.help("write numbers with a decimal point"));
            }
            self.scope.value(variable, &value.text, value.span)
        } else if variable.kind.is_flag() {
            Ok(Value::Bool(true))
        } else {
            let example = format!(
                "{command}{} = {}",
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

    pub fn count(&mut self, wanted: &str) -> Result<(u64, Span), Problem> {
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
            let is_duration = self.scope.duration(rest).is_ok();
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

    /// A const may be called `until`, and stand for a number of ticks.
    fn eat_until(&mut self) -> bool {
        let mut ahead = self.scanner.clone();
        let is_count = ahead.eat_keyword("until")
            && self.scope.constant("until").is_some()
            && (ahead.at_end() || ahead.eat_keyword("dt"));
        !is_count && self.scanner.eat_keyword("until")
    }

    fn tick_until(&mut self) -> Result<Command, Problem> {
        let condition = self.condition(Some("within"))?;
        if !self.scanner.eat_keyword("within") {
            let help = "say how long it may take, as in `within 2s`";
            return Err(self.scanner.expected("`within`").help(help));
        }
        Ok(Command::TickUntil { condition, within: self.waiting_time()? })
    }

    fn waiting_time(&mut self) -> Result<Nanos, Problem> {
        let start = self.scanner.offset();
        let duration = self.duration()?;
        let ticks = duration.div_ceil(self.scope.machine.tick_length());
        within_tick_limit(ticks, self.scanner.span_from(start))?;
        Ok(duration)
    }

    /// Takes the rest of the line.
    fn duration(&mut self) -> Result<Nanos, Problem> {
        if self.scanner.at_end() {
            return Err(self.scanner.expected("a duration").help(DURATION_HELP));
        }
        let start = self.scanner.offset();
        let text = self.scanner.rest().split('#').next().unwrap_or_default().trim_end();
        self.scanner.advance(text.len());
        self.scope.duration(text).map_err(|error| {
            let span = self.scanner.span_from(start);
            let message = format!("{} {}", code(text), error.predicate());
            match error {
                DurationError::TooLong => Problem::limit(span, message),
                _ => Problem::mismatch(span, message).help(DURATION_HELP),
            }
        })
    }

    pub fn equals(&mut self) -> Result<(), Problem> {
        if self.scanner.eat("==") || self.scanner.eat("=") {
            Ok(())
        } else {
            Err(self.scanner.expected("`=`"))
        }
    }

    pub fn field(&mut self) -> Result<(Text, Text), Problem> {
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
        let machine = self.scope.machine;
        if let Some((outer, field)) = machine.need_above(state) {
            let (inner, outer) = (code(&machine[state].name), code(&machine[outer].name));
            let message = format!("{inner} is within {outer}, which needs {}", code(&field.name));
            let help = format!("data goes only to the target: travel to {outer}");
            return Err(Problem::new(Rule::MissingData, span, message).help(help));
        }
        let values = if self.scanner.at_end() { Vec::new() } else { self.separated(Self::field)? };
        match data::passed(self.scope, &self.scope.machine[state], &values, span) {
            Ok((passed, knobs)) if knobs.is_empty() => Ok(Command::Travel(state, passed)),
            Ok(_) => Err(Problem::mismatch(span, "a script passes values here, and not knobs")),
            Err(mut problems) => Err(match problems.remove(0) {
                problem if problem.rule == Rule::MissingData => {
                    problem.help("add `name = value` after the state")
                }
                problem => problem,
            }),
        }
    }

    pub fn named<Id>(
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
