//! Parses and checks actions.

use super::{Resolver, check_length};
use crate::model::name::{code, is_bare};
use crate::model::scanner::{Scanner, Spelling};
use crate::model::value::whole;
use crate::model::{Action, HookId, Kind, Problem, Span, Text};

const FORMS: &str = "an action is a hook's name, `x = VALUE`, `x += N` or `x -= N`";

impl Resolver<'_> {
    pub(super) fn actions(&mut self, texts: &[Text]) -> Vec<Action> {
        let mut actions = Vec::with_capacity(texts.len());
        for text in texts {
            match self.action(&text.value) {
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
    fn action(&mut self, text: &str) -> Result<Option<Action>, Problem> {
        if is_bare(text.trim()) {
            return self.hook(text.trim()).map(Some);
        }
        let mut scanner = Scanner::new(text);
        let name = scanner.atom("an action").map_err(|problem| problem.help(FORMS))?;
        if scanner.at_end() && name.spelling != Spelling::Bare && !name.text.is_empty() {
            return self.hook(&name.text).map(Some);
        }
        let is_comparison = scanner.rest().starts_with("==");
        let operator = ["+=", "-=", "="].into_iter().find(|it| !is_comparison && scanner.eat(it));
        let Some(operator) = operator else {
            return Err(not_an_action(text, &name.text, scanner.rest()));
        };
        let operand = scanner.atom("a value")?;
        if !scanner.at_end() {
            return Err(not_an_action(text, &name.text, scanner.rest()));
        }
        if self.names.broken.contains(&name.text) || self.names.broken.contains(&operand.text) {
            return Ok(None);
        }

        let scope = self.scope();
        let id = scope.variable(&name.text, name.span)?;
        let variable = &self.machine[id];
        if !variable.is_var {
            let message = format!("{} is a parameter, which only the game sets", code(&name.text));
            return Err(Problem::mismatch(name.span, message)
                .help("declare it under `vars` if the machine is to change it"));
        }
        if operator == "=" {
            let value = scope.value_in_range(variable, &operand.text, operand.span)?;
            return Ok(Some(Action::Set(id, value)));
        }
        if !matches!(variable.kind, Kind::Int { .. }) {
            let kind = variable.kind.with_article();
            let message = format!("{} is {kind}, and `{operator}` needs an int", code(&name.text));
            return Err(Problem::mismatch(name.span, message));
        }
        let amount = whole(scope.number(&operand.text, operand.span)?).ok_or_else(|| {
            Problem::mismatch(operand.span, "expected a whole number that fits in 32 bits")
        })?;
        let sign = if operator == "-=" { -1 } else { 1 };
        Ok(Some(Action::Add(id, sign * i64::from(amount))))
    }

    fn hook(&mut self, name: &str) -> Result<Action, Problem> {
        check_length(name, Span::new(0, name.len()))?;
        if let Some(&hook) = self.names.hooks.get(name) {
            return Ok(Action::Call(hook));
        }
        let hook = HookId::new(self.machine.hooks.len());
        self.machine.hooks.push(name.to_owned());
        self.names.hooks.insert(name.to_owned(), hook);
        Ok(Action::Call(hook))
    }
}

/// `rest` is what follows the part that made sense.
fn not_an_action(text: &str, name: &str, rest: &str) -> Problem {
    let help = match rest {
        "--" => format!("write {}", code(&format!("{name} -= 1"))),
        "++" => format!("write {}", code(&format!("{name} += 1"))),
        _ if rest.starts_with('(') => {
            format!("a hook takes no arguments: write {}, and give the state `data`", code(name))
        }
        _ if rest.starts_with([',', ';']) => "write several actions as a list: `[a, b]`".to_owned(),
        _ if rest.starts_with("==") => "write `=` to set a var".to_owned(),
        _ => FORMS.to_owned(),
    };
    Problem::syntax(Span::new(0, text.len()), format!("{} is not an action", code(text))).help(help)
}
