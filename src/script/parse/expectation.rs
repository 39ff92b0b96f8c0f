//! What follows `expect`.

use super::EXPECTATIONS;
use super::command::Parser;
use crate::model::name::{code, suggestion};
use crate::model::resolve::conditions::{self, Usage};
use crate::model::resolve::data;
use crate::model::resolve::scope::Scope;
use crate::model::{Condition, Datum, Problem, Rule, expression};
use crate::script::Expectation;

impl Parser<'_> {
    pub(super) fn expectation(&mut self) -> Result<Expectation, Problem> {
        Ok(
            match self.keyword(
                "what to expect",
                "choices",
                &EXPECTATIONS,
                Self::expectation_meant_by,
            )? {
                "state" => Expectation::State(self.named("a state", Scope::state)?),
                "suspended" if self.scanner.at_end() => Expectation::Suspended(Vec::new()),
                "suspended" => {
                    Expectation::Suspended(self.separated(|it| it.named("a state", Scope::state))?)
                }
                "path" => {
                    let mut path = vec![self.named("a state", Scope::state)?];
                    while self.scanner.eat("->") || self.scanner.eat("→") {
                        path.push(self.named("a state", Scope::state)?);
                    }
                    if !self.scanner.at_end() {
                        return Err(self.scanner.expected("`->`"));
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
                _ => Expectation::That(self.condition(None)?),
            },
        )
    }

    /// The line that was meant by one in which a name comes right after `expect`.
    fn expectation_meant_by(&self, name: &str, rest: &str) -> Option<String> {
        let subject = match self.scope.machine.state_named(name) {
            Some(_) => "state",
            None => self.scope.find_variable(name).and(Some("that"))?,
        };
        Some(format!("expect {subject} {rest}"))
    }

    fn expected_data(&mut self) -> Result<Expectation, Problem> {
        let (name, value) = self.field()?;
        let fields = || self.scope.machine.states.iter().flat_map(|state| &state.fields);
        let namesakes = self.scope.fields_named(&name.value).iter();
        let mut readings = namesakes.map(|field| data::datum(self.scope, field, &value));
        // Where the name is an int in one state and a float in another, only the int is exact.
        let exact = readings.clone().find(|it| matches!(it, Ok(Datum::Int(_))));
        let datum = exact.or_else(|| readings.clone().find(Result::is_ok));
        match datum.or_else(|| readings.next()) {
            Some(datum) => Ok(Expectation::Data(name.value.into(), datum?)),
            None => {
                let message = format!("no state has data {}", code(&name.value));
                let help =
                    suggestion(&name.value, "names of data", fields().map(|it| it.name.as_str()));
                Err(Problem::new(Rule::UnknownName, name.span, message).help(help))
            }
        }
    }

    /// Up to the end of the line, or to `keyword`.
    pub(super) fn condition(&mut self, keyword: Option<&str>) -> Result<Condition, Problem> {
        if self.scanner.at_end() {
            return Err(self.scanner.expected("a condition"));
        }
        let parsed = expression::parse_before(&mut self.scanner, keyword)?;
        match conditions::check(&parsed, self.scope, Usage::Script) {
            Ok(guard) => Ok(guard.condition),
            Err(mut problems) => Err(problems.remove(0)),
        }
    }
}
