//! Finds the scalars that name a state, a variable or an event, and the place in each.

use std::borrow::Cow;

use super::Subject;
use crate::formats::Definition;
use crate::model::expression::{self, Expression, Function};
use crate::model::name::{as_label, as_word, is_bare};
use crate::model::resolve::conditions::variable_in;
use crate::model::resolve::scope::{Names, Scope};
use crate::model::scanner::Scanner;
use crate::model::{Draft, Span, Text};

pub struct Mention<'a> {
    pub text: &'a Text,
    /// Where the old name stands in the value, in rising order.
    pub parts: Vec<Span>,
    /// The new name, as it has to be spelt there.
    pub spelling: Cow<'a, str>,
}

/// In the order of the source. What an alias repeats comes once.
pub fn find<'a>(definition: &'a Definition, subject: Subject, new: &'a str) -> Vec<Mention<'a>> {
    let Definition { draft, machine } = definition;
    let (old, spelling) = match subject {
        Subject::State(id) => (&machine[id].name, as_label(new)),
        Subject::Variable(id) => (&machine[id].name, as_word(new)),
        Subject::Event(id) => (&machine[id].name, new.into()),
    };
    let whole = names(draft, subject).into_iter().filter(|text| text.value == *old);
    let mut mentions: Vec<Mention> = whole
        .map(|text| Mention { text, parts: vec![Span::new(0, old.len())], spelling: new.into() })
        .collect();

    let mut add = |text, parts| mentions.push(Mention { text, parts, spelling: spelling.clone() });
    let scope = Scope { machine, names: &Names::of(machine) };
    let guards = draft.transitions.iter().filter_map(|it| it.when.as_ref());
    for text in guards.chain(draft.never.iter().map(|it| &it.when)).chain(&draft.assume) {
        let parsed = expression::parse(&mut Scanner::new(&text.value));
        let mut parts = Vec::new();
        if let Some(expression) = parsed.ok().and_then(|it| it.expression) {
            find_in(&expression, scope, subject, &mut parts);
        }
        add(text, parts);
    }
    if matches!(subject, Subject::Variable(_)) {
        let of_states = draft.states.iter().flat_map(|it| [&it.enter, &it.update, &it.exit]);
        for text in of_states.chain(draft.transitions.iter().map(|it| &it.actions)).flatten() {
            add(text, assignment_to(old, &text.value).into_iter().collect());
        }
    }

    // An alias has the place of its anchor, or none at all.
    mentions.retain(|it| !it.parts.is_empty() && !it.text.span.range().is_empty());
    mentions.sort_by_key(|mention| mention.text.span);
    mentions.dedup_by_key(|mention| mention.text.span);
    mentions
}

/// The scalars that are nothing but a name of the subject's sort.
fn names(draft: &Draft, subject: Subject) -> Vec<&Text> {
    let transitions = draft.transitions.iter();
    match subject {
        Subject::State(_) => {
            let uses = transitions
                .flat_map(|it| it.from.iter().chain(&it.except).chain(it.movement.target()));
            draft.states.iter().map(|it| &it.name).chain(&draft.initial).chain(uses).collect()
        }
        Subject::Variable(_) => draft.params.iter().chain(&draft.vars).map(|it| &it.name).collect(),
        Subject::Event(_) => {
            let uses = transitions.flat_map(|it| &it.on);
            draft.events.iter().flatten().map(|it| &it.name).chain(uses).collect()
        }
    }
}

fn find_in(expression: &Expression, scope: Scope, subject: Subject, parts: &mut Vec<Span>) {
    match (expression, subject) {
        (Expression::Not(inner), _) => find_in(inner, scope, subject, parts),
        (Expression::All(inner) | Expression::Any(inner), _) => {
            inner.iter().for_each(|it| find_in(it, scope, subject, parts));
        }
        (Expression::Call { function: Function::In, argument, .. }, Subject::State(id)) => {
            parts.extend((argument.text == scope.machine[id].name).then_some(argument.span));
        }
        (term, Subject::Variable(id)) => {
            let atom = variable_in(term, scope).filter(|it| it.text == scope.machine[id].name);
            parts.extend(atom.map(|atom| atom.span));
        }
        _ => {}
    }
}

/// Where `action` names `var`, unless it is a hook of that name.
fn assignment_to(var: &str, action: &str) -> Option<Span> {
    let mut scanner = Scanner::new(action);
    let name = scanner.atom("a var").ok()?;
    let is_hook = is_bare(action.trim()) || scanner.at_end();
    (name.text == var && !is_hook).then_some(name.span)
}
