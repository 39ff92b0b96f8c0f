//! Parses and checks actions.

use super::index::Sort;
use super::{Resolver, check_length};
use crate::model::name::{code, is_bare};
use crate::model::scanner::{Atom, Scanner, Spelling};
use crate::model::value::whole;
use crate::model::{Action, EventId, HookId, Kind, Operator, Problem, Span, Text, VariableId};

const FORMS: &str = "an action is a hook's name, `x = VALUE`, `x += N`, `x -= N`, `start TIMER`, \
                     `stop TIMER` or `clear SIGNAL`";

impl Resolver<'_> {
    pub(super) fn hooks(&mut self) {
        let Some(hooks) = &self.draft.hooks else { return };
        self.check_distinct("hook", hooks.iter());
        for name in hooks {
            self.scope().index_declaration(Sort::Hook, name);
            self.add_hook(&name.value);
            self.machine.hook_spans.push(name.span);
        }
    }

    /// They may read the fields of `events`.
    pub(super) fn actions(&mut self, events: &[EventId], texts: &[Text]) -> Vec<Action> {
        let mut actions = Vec::with_capacity(texts.len());
        for text in texts {
            self.scope().index_code(text);
            match self.action(events, &text.value) {
                Ok(action) => actions.extend(action),
                Err(problem) => self.note_within(text, [problem]),
            }
            if self.is_hopeless() {
                break;
            }
        }
        actions
    }

    /// None if it changes a var whose declaration is already reported.
    fn action(&mut self, events: &[EventId], text: &str) -> Result<Option<Action>, Problem> {
        if is_bare(text.trim()) {
            let span = Span::new(text.len() - text.trim_start().len(), text.trim_end().len());
            return self.hook(text.trim(), span).map(Some);
        }
        let mut scanner = Scanner::new(text);
        let name = scanner.atom("an action").map_err(|problem| problem.help(FORMS))?;
        if scanner.at_end() && name.spelling != Spelling::Bare && !name.text.is_empty() {
            return self.hook(&name.text, name.span).map(Some);
        }
        let is_comparison = scanner.rest().starts_with("==");
        let operator =
            Operator::ALL.into_iter().find(|it| !is_comparison && scanner.eat(it.symbol()));
        let Some(operator) = operator else {
            if let (Some(verb @ ("start" | "stop" | "clear")), Ok(object)) =
                (name.bare(), scanner.atom("a name"))
            {
                return match scanner.rest() {
                    "" => self.order(verb, &object),
                    rest => Err(not_an_action(text, &name.text, rest)),
                };
            }
            return Err(not_an_action(text, &name.text, scanner.rest()));
        };
        let operand = scanner.atom("a value")?;
        if !scanner.at_end() {
            return Err(not_an_action(text, &name.text, scanner.rest()));
        }
        if self.names.broken.contains(&name.text) || self.names.broken.contains(&operand.text) {
            return Ok(None);
        }

        let id = self.changed_var(&name, operator)?;
        self.assignment(id, operator, &operand, events).map(Some)
    }

    fn changed_var(&self, name: &Atom, operator: Operator) -> Result<VariableId, Problem> {
        let id = self.scope().variable(&name.text, name.span)?;
        self.scope().index_variable(id, name);
        let (variable, shown) = (&self.machine[id], code(&name.text));
        if !variable.is_var {
            let message = format!("{shown} is a {}, which only the game sets", variable.role());
            return Err(Problem::mismatch(name.span, message)
                .help("declare it under `vars` if the machine is to change it"));
        }
        if operator != Operator::Becomes && !matches!(variable.kind, Kind::Int { .. }) {
            let (kind, symbol) = (variable.kind.with_article(), operator.symbol());
            return Err(Problem::mismatch(
                name.span,
                format!("{shown} is {kind}, and `{symbol}` needs an int"),
            ));
        }
        Ok(id)
    }

    fn assignment(
        &self,
        id: VariableId,
        operator: Operator,
        operand: &Atom,
        events: &[EventId],
    ) -> Result<Action, Problem> {
        let (scope, var) = (self.scope(), &self.machine[id]);
        // An enum's value may share a variable's name.
        if var.kind.parse(&operand.text).is_none() && scope.named(operand, events).is_some() {
            let source = scope.readable(operand, events)?;
            scope.check_alike([id, source], operand.span, "set from")?;
            return Ok(Action::Assign(id, operator, source));
        }
        scope.index_operand(id, operand);
        if operator == Operator::Becomes {
            return Ok(Action::Set(id, scope.value_in_range(var, &operand.text, operand.span)?));
        }
        let amount = whole(scope.number(&operand.text, operand.span)?).ok_or_else(|| {
            Problem::mismatch(operand.span, "expected a whole number that fits in 32 bits")
        })?;
        let sign = if operator == Operator::Minus { -1 } else { 1 };
        Ok(Action::Add(id, sign * i64::from(amount)))
    }

    /// `start`, `stop` or `clear`.
    fn order(&self, verb: &str, object: &Atom) -> Result<Option<Action>, Problem> {
        if self.names.broken.contains(&object.text) {
            return Ok(None);
        }
        let (scope, name) = (self.scope(), code(&object.text));
        if verb != "clear" {
            let timer = scope.timer(&object.text, object.span)?;
            scope.index_part(Sort::Timer, &object.text, object.span);
            return Ok(Some(if verb == "start" {
                Action::Start(timer)
            } else {
                Action::Stop(timer)
            }));
        }
        let (what, instead) = if scope.find_timer(&object.text).is_some() {
            ("a timer".to_owned(), "write `stop` for a timer")
        } else {
            let id = scope.variable(&object.text, object.span)?;
            scope.index_variable(id, object);
            let variable = &self.machine[id];
            match variable.kind {
                Kind::Trigger | Kind::Cue => return Ok(Some(Action::Clear(id))),
                _ if variable.is_var => ("a var".to_owned(), "set a var with `=`"),
                _ => (variable.kind.with_article(), "only the game sets other parameters"),
            }
        };
        let message = format!("`clear` is for a trigger or a cue, and {name} is {what}");
        Err(Problem::mismatch(object.span, message).help(instead))
    }

    /// Without a `hooks` list, naming one declares it.
    fn hook(&mut self, name: &str, span: Span) -> Result<Action, Problem> {
        check_length(name, span)?;
        if self.draft.hooks.is_none() && !self.names.hooks.contains_key(name) {
            self.add_hook(name);
        }
        let hook = self.scope().hook(name, span)?;
        self.scope().index_part(Sort::Hook, name, span);
        Ok(Action::Call(hook))
    }

    fn add_hook(&mut self, name: &str) {
        self.names.hooks.insert(name.to_owned(), HookId::new(self.machine.hooks.len()));
        self.machine.hooks.push(name.to_owned());
    }
}

/// `rest` is what follows the part that made sense.
fn not_an_action(text: &str, name: &str, rest: &str) -> Problem {
    let is_order = matches!(name, "start" | "stop" | "clear");
    let help = match rest {
        "--" => format!("write {}", code(&format!("{name} -= 1"))),
        "++" => format!("write {}", code(&format!("{name} += 1"))),
        _ if is_order && rest.starts_with('(') => {
            format!("write {}", code(&format!("{name} {}", rest.trim_matches(['(', ')']))))
        }
        _ if rest.starts_with('(') => {
            format!("a hook takes no arguments: write {}, and give the state `data`", code(name))
        }
        _ if rest.starts_with([',', ';']) => "write several actions as a list: `[a, b]`".to_owned(),
        _ if rest.starts_with("==") => "write `=` to set a var".to_owned(),
        _ if name == "start" && !rest.is_empty() => {
            "write `start TIMER`: its duration is given where it is declared".to_owned()
        }
        _ if matches!(name, "restart" | "reset") => {
            "write `start TIMER`, which runs it from zero, or `stop TIMER`".to_owned()
        }
        _ => FORMS.to_owned(),
    };
    Problem::syntax(Span::new(0, text.len()), format!("{} is not an action", code(text))).help(help)
}
