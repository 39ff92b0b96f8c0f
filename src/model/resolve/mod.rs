//! Checks a draft into a machine, reporting every mistake and not only the first.

mod actions;
mod amounts;
mod chance;
pub mod conditions;
pub mod data;
mod declarations;
mod durations;
mod events;
pub mod index;
mod indexing;
mod knobs;
mod nesting;
mod operands;
mod rates;
pub mod scope;
mod states;
#[cfg(test)]
mod tests;
mod transitions;

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use self::conditions::Usage;
use self::index::{Index, Sort};
use self::scope::{Names, Scope};

use super::name::code;
use super::scanner::Scanner;
use super::{
    Clause, Draft, Machine, Problem, Rule, Span, StateId, Text, Tuning, expression, limits, time,
};

/// All that can be made of a draft, whatever is wrong with it.
pub struct Resolution {
    /// If there are problems, it lacks what they are about: its names are good, but it must not be run.
    pub machine: Machine,
    pub problems: Vec<Problem>,
    pub index: Index,
}

pub fn resolve(draft: &Draft) -> Result<Machine, Vec<Problem>> {
    let Resolution { machine, problems, .. } = Resolver::new(draft, Names::default()).run();
    if problems.is_empty() { Ok(machine) } else { Err(problems) }
}

pub fn resolve_for_editing(draft: &Draft) -> Resolution {
    let mut names = Names::default();
    names.index = Some(RefCell::default());
    Resolver::new(draft, names).run()
}

fn check_limits(draft: &Draft) -> Result<(), Problem> {
    let fields = draft.events.iter().flatten().map(|event| event.fields.len()).sum::<usize>();
    let variables =
        draft.params.len() + draft.vars.len() + draft.knobs.len() + draft.timers.len() + fields;
    let transitions = draft.transitions.iter().map(|it| it.movement.ways()).sum();
    check_counts((draft.states.len(), transitions, variables), draft.span)?;
    check_edges([draft])?;
    check_length(&draft.name, draft.span)
}

pub fn check_counts(
    (states, transitions, variables): (usize, usize, usize),
    span: Span,
) -> Result<(), Problem> {
    let counts = [
        (states, limits::STATES, "states"),
        (transitions, limits::TRANSITIONS, "transitions"),
        (variables, limits::VARIABLES, "parameters and vars"),
    ];
    match counts.into_iter().find(|(count, limit, _)| count > limit) {
        Some((count, limit, what)) => {
            Err(Problem::limit(span, format!("{count} {what} is over the limit of {limit}")))
        }
        None => Ok(()),
    }
}

/// Counts pairs of a source and a transition. The limit holds for all machines of a file together,
/// since they are in memory together.
pub fn check_edges<'a>(drafts: impl IntoIterator<Item = &'a Draft>) -> Result<(), Problem> {
    let mut edges = 0;
    for draft in drafts {
        for transition in &draft.transitions {
            let sources =
                if transition.is_wildcard() { draft.states.len() } else { transition.from.len() };
            edges += sources * transition.movement.ways();
            if edges > limits::EDGES {
                let message = format!(
                    "with `*` and lists expanded, there are over {} pairs of a source and a \
                     transition",
                    limits::EDGES
                );
                return Err(Problem::limit(transition.span, message));
            }
        }
    }
    Ok(())
}

fn check_length(name: &str, span: Span) -> Result<(), Problem> {
    if name.len() > limits::NAME_BYTES {
        return Err(Problem::limit(span, format!("a name may have {} bytes", limits::NAME_BYTES)));
    }
    Ok(())
}

struct Resolver<'a> {
    draft: &'a Draft,
    machine: Machine,
    names: Names,
    /// No state lies in another or `needs` data, so a transition need not look at its target. In a
    /// large machine each look is a cache miss.
    has_plain_targets: bool,
    problems: Vec<Problem>,
}

impl<'a> Resolver<'a> {
    fn new(draft: &'a Draft, names: Names) -> Self {
        let machine = Machine {
            name: draft.name.clone(),
            origin: draft.origin,
            span: draft.span,
            doc: draft.doc.clone(),
            allow: Vec::new(),
            initial: StateId::new(0),
            tick_rate: time::DEFAULT_TICK_RATE,
            frame_rates: Vec::new(),
            frame_rate: time::DEFAULT_TICK_RATE,
            tuning: Tuning::default(),
            consts: Vec::new(),
            presets: Vec::new(),
            variables: Vec::new(),
            timers: Vec::new(),
            events: Vec::new(),
            hooks: Vec::new(),
            hook_spans: Vec::new(),
            animations: Vec::new(),
            states: Vec::with_capacity(draft.states.len()),
            transitions: Vec::with_capacity(draft.transitions.len()),
            wildcards: Vec::new(),
            home: Vec::new(),
            never: Vec::new(),
            assume: Vec::new(),
            remarks: draft.remarks.clone(),
            bare_durations: Vec::new(),
            layout: Vec::new(),
        };
        let has_plain_targets =
            draft.states.iter().all(|it| it.parent.is_none() && it.needs.is_empty());
        Self { draft, machine, names, has_plain_targets, problems: Vec::new() }
    }

    fn run(mut self) -> Resolution {
        if self.note(check_limits(self.draft)).is_none() {
            return self.finish();
        }
        self.machine.allow = self.rules(&self.draft.allow);
        self.state_names();
        self.consts();
        self.knobs();
        self.presets();
        self.variables();
        self.timers();
        self.events();
        self.hooks();
        self.animations();
        self.states();
        self.nesting();
        self.initial();
        self.transitions();
        self.machine.home = self.state_list(&self.draft.home);
        self.clauses();
        self.frame_rates();
        self.layout();
        self.finish()
    }

    fn scope(&self) -> Scope<'_> {
        Scope { machine: &self.machine, names: &self.names }
    }

    /// Whether so much is wrong that looking further helps nobody.
    fn is_hopeless(&self) -> bool {
        self.problems.len() > limits::PROBLEMS
    }

    /// The value, or none after noting the problem.
    fn note<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.problems.push(problem)).ok()
    }

    /// As `note`, for the lookup of a scalar that is nothing but a name.
    fn note_use<T>(&mut self, sort: Sort, name: &Text, found: Result<T, Problem>) -> Option<T> {
        self.note(found).inspect(|_| self.scope().index_use(sort, name))
    }

    /// Notes problems whose spans count from the start of `text`.
    fn note_within(&mut self, text: &Text, problems: impl IntoIterator<Item = Problem>) {
        for problem in problems {
            self.problems.push(Problem { span: text.locate(problem.span), ..problem });
        }
    }

    fn rules(&mut self, names: &[Text]) -> Vec<Rule> {
        let mut rules = Vec::new();
        for name in names {
            if !self.is_hopeless() {
                rules.extend(self.note(Rule::written(&name.value, name.span)));
            }
        }
        rules
    }

    /// Notes each name that comes twice in `names`, and each that is no name at all.
    fn check_distinct(&mut self, what: &str, names: impl Iterator<Item = &'a Text>) {
        let mut seen: FxHashMap<&str, Span> = FxHashMap::default();
        seen.reserve(names.size_hint().0);
        for name in names {
            if self.is_hopeless() {
                return;
            }
            self.check_name(what, name);
            match seen.get(name.value.as_str()) {
                Some(&first) => {
                    let message = format!("the {what} {} is declared twice", code(&name.value));
                    let problem = Problem::new(Rule::DuplicateName, name.span, message);
                    self.problems.push(problem.related(first, "first declared here"));
                }
                None => _ = seen.insert(&name.value, name.span),
            }
        }
    }

    fn check_name(&mut self, what: &str, name: &Text) {
        let message = match name.value.as_str() {
            "" => format!("this {what} has no name"),
            "*" => format!("`*` cannot be the name of this {what}"),
            text => return self.problems.extend(check_length(text, name.span).err()),
        };
        self.problems.push(Problem::syntax(name.span, message));
    }

    fn state(&mut self, name: &Text) -> Option<StateId> {
        let found = self.scope().state(&name.value, name.span);
        self.note_use(Sort::State, name, found)
    }

    fn state_list(&mut self, names: &[Text]) -> Vec<StateId> {
        let mut states = Vec::with_capacity(names.len());
        for name in names {
            if !self.is_hopeless() {
                states.extend(self.state(name));
            }
        }
        states
    }

    /// A state that has been deleted by hand may leave its position behind.
    fn layout(&mut self) {
        for (name, position) in &self.draft.layout {
            if let Some(state) = self.scope().find_state(&name.value) {
                self.scope().index_use(Sort::State, name);
                self.machine.layout.push((state, *position));
            }
        }
    }

    fn clauses(&mut self) {
        for draft in &self.draft.never {
            let held_for = draft.held_for.as_ref().and_then(|text| self.length(text, "for"));
            let clause = self.clause(&draft.when, Usage::Never);
            let is_in_ticks =
                draft.held_for.as_ref().is_some_and(|it| self.scope().is_in_ticks(&it.value));
            self.machine.never.extend(clause.map(|clause| Clause {
                held_for,
                is_in_ticks,
                ..clause
            }));
        }
        for text in &self.draft.assume {
            let clause = self.clause(text, Usage::Assume);
            self.machine.assume.extend(clause);
        }
    }

    fn clause(&mut self, text: &Text, usage: Usage) -> Option<Clause> {
        if self.is_hopeless() {
            return None;
        }
        if text.value.trim().is_empty() {
            self.problems.push(Problem::syntax(text.span, "expected a condition"));
            return None;
        }
        let guard = self.condition(text, usage)?;
        Some(Clause {
            condition: guard.condition,
            held_for: None,
            is_in_ticks: false,
            text: guard.text,
            span: text.span,
        })
    }

    fn condition(&mut self, text: &Text, usage: Usage) -> Option<super::Guard> {
        self.scope().index_code(text);
        let checked = expression::parse(&mut Scanner::new(&text.value))
            .map_err(|problem| vec![problem])
            .and_then(|parsed| conditions::check(&parsed, self.scope(), usage));
        match checked {
            Ok(guard) => Some(super::Guard { text: text.value.trim().to_owned(), ..guard }),
            Err(problems) => {
                self.note_within(text, problems);
                None
            }
        }
    }

    fn finish(mut self) -> Resolution {
        for (place, constant) in self.machine.consts.iter_mut().enumerate() {
            constant.used = self.names.is_const_used(place);
        }
        for knob in self.names.used_knobs.take() {
            self.machine.variables[knob.index()].used_elsewhere = true;
        }
        let index = self.names.index.map(RefCell::into_inner).unwrap_or_default().finish();
        Resolution { machine: self.machine, problems: self.problems, index }
    }
}

fn unknown<'a>(
    rule: Rule,
    (singular, plural): (&str, &str),
    name: &str,
    span: Span,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Problem {
    Problem::new(rule, span, format!("there is no {singular} {}", code(name)))
        .suggest(name, plural, known)
}
