//! Finds the scalars that name something, and the place in each.

use std::borrow::Cow;

use super::Subject;
use crate::formats::Definition;
use crate::model::draft::VariableDraft;
use crate::model::expression::{self, Expression, Function};
use crate::model::name::{as_label, as_word, is_bare};
use crate::model::resolve::conditions::{Usage, sides_of};
use crate::model::resolve::scope::{Names, Scope};
use crate::model::scanner::{Atom, Scanner};
use crate::model::value::{parse_bool, parse_number};
use crate::model::{DataType, Draft, Kind, Machine, Span, Text, VariableId};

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
    let scope = Scope { machine, names: &Names::of(machine) };
    let search = Search { scope, subject, old: subject.name(machine) };
    let mut mentions = Vec::new();

    for text in names(draft, subject).into_iter().filter(|text| text.value == search.old) {
        let parts = vec![Span::new(0, text.value.len())];
        mentions.push(Mention { text, parts, spelling: new.into() });
    }
    if let Subject::Const(_) = subject {
        for text in amounts(draft, machine) {
            let parts = search.in_amount(&text.value).into_iter().collect();
            mentions.push(Mention { text, parts, spelling: new.into() });
        }
    }
    let spelling = match subject {
        Subject::State(_) | Subject::Hook(_) => as_label(new),
        _ => as_word(new),
    };
    for (text, usage) in conditions(draft, machine) {
        let mut parts = Vec::new();
        let parsed = expression::parse(&mut Scanner::new(&text.value));
        if let Some(expression) = parsed.ok().and_then(|it| it.expression) {
            search.in_condition(&expression, usage, &mut parts);
        }
        mentions.push(Mention { text, parts, spelling: spelling.clone() });
    }
    let of_states = draft.states.iter().flat_map(|it| [&it.enter, &it.update, &it.exit]);
    for text in of_states.chain(draft.transitions.iter().map(|it| &it.actions)).flatten() {
        let parts = search.in_action(&text.value).into_iter().collect();
        mentions.push(Mention { text, parts, spelling: spelling.clone() });
    }

    // An alias has the place of its anchor, or none at all.
    mentions.retain(|it| !it.parts.is_empty() && !it.text.span.range().is_empty());
    mentions.sort_by_key(|mention| mention.text.span);
    mentions.dedup_by_key(|mention| mention.text.span);
    mentions
}

fn fields(draft: &Draft) -> impl Iterator<Item = &VariableDraft> {
    draft.events.iter().flatten().flat_map(|event| &event.fields)
}

/// The scalars that are nothing but a name of the subject's sort.
fn names(draft: &Draft, subject: Subject) -> Vec<&Text> {
    let mut names: Vec<&Text> = Vec::new();
    match subject {
        Subject::State(_) => {
            names.extend(draft.initial.iter().chain(&draft.home));
            names.extend(draft.params.iter().flat_map(|parameter| &parameter.within));
            names.extend(draft.timers.iter().flat_map(|timer| &timer.within));
            for state in &draft.states {
                names.extend([&state.name].into_iter().chain(&state.initial));
            }
            for transition in &draft.transitions {
                names.extend(transition.from.iter().chain(&transition.except));
                names.extend(transition.movement.target());
            }
        }
        Subject::Variable(_) => {
            names.extend(draft.params.iter().chain(&draft.vars).map(|it| &it.name))
        }
        Subject::Event(_) => {
            names.extend(draft.events.iter().flatten().map(|event| &event.name));
            names.extend(draft.transitions.iter().flat_map(|transition| &transition.on));
        }
        Subject::Timer(_) => names.extend(draft.timers.iter().map(|timer| &timer.name)),
        Subject::Field(_) => names.extend(fields(draft).map(|field| &field.name)),
        Subject::Const(_) => names.extend(draft.consts.iter().map(|(name, _)| name)),
        Subject::Hook(_) => names.extend(draft.hooks.iter().flatten()),
    }
    names
}

/// The scalars that are a number or a duration, and so may be a const.
fn amounts<'a>(draft: &'a Draft, machine: &Machine) -> Vec<&'a Text> {
    let is_number = |data_type| matches!(data_type, DataType::Int | DataType::Float);
    let mut amounts: Vec<&Text> = draft.tick_rate.iter().chain(&draft.frame_rates).collect();
    for variable in draft.params.iter().chain(&draft.vars).chain(fields(draft)) {
        amounts.extend([&variable.min, &variable.max, &variable.lasts].into_iter().flatten());
        if variable.values.is_none() {
            amounts.extend(&variable.default);
        }
    }
    amounts.extend(draft.timers.iter().flat_map(|timer| &timer.lasts));
    amounts.extend(draft.never.iter().flat_map(|clause| &clause.held_for));
    for (written, state) in draft.states.iter().zip(&machine.states) {
        for ((_, text), field) in written.data.iter().zip(&state.fields) {
            amounts.extend(is_number(field.data_type).then_some(text));
        }
    }
    for (written, transition) in draft.transitions.iter().zip(&machine.transitions) {
        amounts.extend([&written.after, &written.before, &written.held_for].into_iter().flatten());
        let Some(target) = transition.movement.target() else { continue };
        for (name, text) in &written.with {
            let mut fields = machine[target].fields.iter();
            if fields.any(|field| field.name == name.value && is_number(field.data_type)) {
                amounts.push(text);
            }
        }
    }
    amounts
}

fn conditions<'a>(draft: &'a Draft, machine: &'a Machine) -> Vec<(&'a Text, Usage<'a>)> {
    let mut conditions = Vec::new();
    for (written, transition) in draft.transitions.iter().zip(&machine.transitions) {
        conditions.extend(written.when.iter().map(|text| (text, Usage::Event(&transition.events))));
    }
    conditions.extend(draft.never.iter().map(|clause| (&clause.when, Usage::Never)));
    conditions.extend(draft.assume.iter().map(|text| (text, Usage::Assume)));
    conditions
}

/// Looks within the text of a definition that loads.
struct Search<'a> {
    scope: Scope<'a>,
    subject: Subject,
    old: &'a str,
}

impl Search<'_> {
    fn place_of(&self, atom: &Atom) -> Option<Span> {
        (atom.text == self.old).then_some(atom.span)
    }

    /// `grace`, or `grace ms`.
    fn in_amount(&self, text: &str) -> Option<Span> {
        if parse_number(text).is_some() || parse_bool(text).is_some() {
            return None;
        }
        let (start, text) = (text.len() - text.trim_start().len(), text.trim());
        let name = match text.rsplit_once(' ') {
            Some((name, _unit)) if self.scope.constant(text).is_none() => name.trim_end(),
            _ => text,
        };
        let is_it = self.scope.constant(name).is_some_and(|constant| constant.name == self.old);
        is_it.then(|| Span::new(start, start + name.len()))
    }

    /// Where `value`, which is given to or compared with `variable`, is the const.
    fn in_value(&self, variable: VariableId, value: &Atom) -> Option<Span> {
        let is_number =
            matches!(self.scope.machine[variable].kind, Kind::Int { .. } | Kind::Float { .. });
        if is_number && parse_number(&value.text).is_none() { self.place_of(value) } else { None }
    }

    fn in_condition(&self, expression: &Expression, usage: Usage, parts: &mut Vec<Span>) {
        match expression {
            Expression::Not(inner) => self.in_condition(inner, usage, parts),
            Expression::All(inner) | Expression::Any(inner) => {
                inner.iter().for_each(|part| self.in_condition(part, usage, parts));
            }
            term => parts.extend(self.in_term(term, usage)),
        }
    }

    fn in_term(&self, term: &Expression, usage: Usage) -> Option<Span> {
        use Function::{Expired, Finished, In, Running};

        match (self.subject, term) {
            (Subject::State(_), Expression::Call { function: In | Finished, argument, .. })
            | (Subject::Timer(_), Expression::Call { function: Running | Expired, argument, .. }) => {
                self.place_of(argument)
            }
            (Subject::Variable(_) | Subject::Field(_), _) => {
                self.place_of(sides_of(term, self.scope, usage)?.name)
            }
            (Subject::Const(_), _) => {
                let sides = sides_of(term, self.scope, usage)?;
                self.in_value(sides.variable, sides.value?)
            }
            _ => None,
        }
    }

    fn in_action(&self, action: &str) -> Option<Span> {
        let mut scanner = Scanner::new(action);
        let start = scanner.offset();
        if is_bare(action.trim()) {
            let is_it = matches!(self.subject, Subject::Hook(_)) && action.trim() == self.old;
            return is_it.then(|| Span::new(start, start + self.old.len()));
        }
        let first = scanner.atom("an action").ok()?;
        let is_assignment = ["+=", "-=", "="].into_iter().any(|operator| scanner.eat(operator));
        let second = scanner.atom("a name or a value").ok();
        match (self.subject, second) {
            (Subject::Hook(_), None) => self.place_of(&first),
            (Subject::Variable(_), Some(_)) if is_assignment => self.place_of(&first),
            (Subject::Const(_), Some(value)) if is_assignment => {
                self.in_value(self.scope.find_variable(&first.text)?, &value)
            }
            // `start`, `stop` and `clear` take names from one set.
            (Subject::Variable(_) | Subject::Timer(_), Some(name)) if !is_assignment => {
                self.place_of(&name)
            }
            _ => None,
        }
    }
}
