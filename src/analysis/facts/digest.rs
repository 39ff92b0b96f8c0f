//! The facts that are worth reading, each said once.

use super::exclusions::values_of;
use super::prover::Prover;
use super::{Claim, Fact, lasting_states, prove, returns, watching_all, ways_in, within, words};
use crate::model::name::{code, listed};
use crate::model::{Action, Clause, Condition, Machine, StateId};

pub struct Statement {
    pub state: StateId,
    pub text: String,
    /// The entry of `never` that would keep it true.
    pub never: Option<String>,
    /// For what can happen: a run that shows it.
    pub script: Option<String>,
    pub is_undecided: bool,
}

/// By state, in the order of the file.
pub fn digest(machine: &Machine, budget: u64) -> Vec<Statement> {
    let settings = watching_all(machine);
    let prover = Prover::new(&settings, budget);
    let states = lasting_states(machine, &prover);
    let mut facts = prove(machine, &prover, &states, budget);
    facts.extend(states.iter().flat_map(|&state| ways_in::prove(machine, &prover, state)));

    let mut statements = confinements(machine, &states, &mut facts);
    keep_the_rarer_returns(&mut facts);
    facts.retain(|fact| !is_plain(machine, fact));
    facts.sort_by_key(|fact| fact.state);
    let alike = facts.chunk_by(|a, b| a.state == b.state && go_together(&a.claim, &b.claim));
    statements.extend(alike.filter_map(|facts| statement(machine, facts)));
    statements.sort_by_key(|it| it.state);
    statements
}

fn excluded_term(fact: &Fact) -> Option<&Condition> {
    if let Claim::Excludes(term) = &fact.claim { Some(term) } else { None }
}

/// "`x` is true only here", in the place of the facts that it is so nowhere else.
fn confinements(machine: &Machine, states: &[StateId], facts: &mut Vec<Fact>) -> Vec<Statement> {
    let mut terms: Vec<Condition> = facts.iter().filter_map(excluded_term).cloned().collect();
    terms.dedup();
    let mut statements = Vec::new();
    for term in terms.into_iter().filter(|term| !matches!(term, Condition::In(_))) {
        let is_about_it = |fact: &Fact| excluded_term(fact) == Some(&term);
        let excluded: Vec<StateId> =
            facts.iter().filter(|it| is_about_it(it)).filter_map(|it| it.state).collect();
        let is_excluded = |state: StateId| machine.lineage(state).any(|it| excluded.contains(&it));
        let outside = |home: StateId| -> Vec<StateId> {
            let is_rival = |it: StateId| {
                machine.lineage(home).any(|own| machine[own].parent == machine[it].parent)
                    && !machine.can_coexist(it, home)
            };
            states.iter().copied().filter(|&it| is_rival(it)).collect()
        };
        let homes = states.iter().filter(|&&it| !is_excluded(it)).map(|&it| (it, outside(it)));
        let homes = homes
            .filter(|(_, others)| others.len() > 1 && others.iter().all(|&it| is_excluded(it)));
        let Some((home, others)) = homes.rev().max_by_key(|(_, others)| others.len()) else {
            continue;
        };
        facts.retain(|fact| {
            !(is_about_it(fact) && fact.state.is_some_and(|it| others.contains(&it)))
        });
        let text = format!(
            "{} is {} only here",
            words::subject(machine, &term),
            words::predicate(machine, &term)
        );
        let never = Clause::of(Condition::All(vec![term, Condition::In(home).negated()]));
        statements.push(Statement::new(home, text, Some(words::entry(machine, &never))));
    }
    statements
}

/// What is true of most states teaches nothing.
fn keep_the_rarer_returns(facts: &mut Vec<Fact>) {
    let verdict =
        |fact: &Fact| if let Claim::Returns(it) = &fact.claim { Some(it.is_ok()) } else { None };
    let count = |wanted: bool| facts.iter().filter(|it| verdict(it) == Some(wanted)).count();
    let usual = count(true) >= count(false);
    facts.retain(|fact| verdict(fact) != Some(usual));
}

/// Whether the state's own `enter` says so.
fn is_plain(machine: &Machine, fact: &Fact) -> bool {
    let Some(state) = fact.state else { return false };
    let settles = |action: &Action| match (&fact.claim, *action) {
        (Claim::Excludes(term), Action::Set(var, _)) => term.variables() == [var],
        (Claim::Excludes(term), Action::Stop(timer)) => *term == Condition::Running(timer),
        (Claim::Range(own, [least, most]), Action::Set(var, _)) => *own == var && least == most,
        _ => false,
    };
    machine[state].enter.iter().any(settles)
}

fn go_together(one: &Claim, other: &Claim) -> bool {
    match (one, other) {
        (Claim::Excludes(Condition::Running(_)), Claim::Excludes(Condition::Running(_)))
        | (Claim::Excludes(Condition::In(_)), Claim::Excludes(Condition::In(_)))
        | (Claim::Undecided(_), Claim::Undecided(_)) => true,
        (
            Claim::Excludes(Condition::Compare(one, ..)),
            Claim::Excludes(Condition::Compare(other, ..)),
        ) => one == other,
        _ => false,
    }
}

impl Statement {
    fn new(state: StateId, text: String, never: Option<String>) -> Self {
        Self { state, text, never, script: None, is_undecided: false }
    }
}

/// Of facts that go together. None for what is true everywhere.
fn statement(machine: &Machine, facts: &[Fact]) -> Option<Statement> {
    let is_undecided = matches!(facts[0].claim, Claim::Undecided(_));
    let state = facts[0].state.or(is_undecided.then_some(machine.initial))?;
    let terms: Vec<Condition> = facts.iter().filter_map(excluded_term).cloned().collect();
    let never = match terms.len() {
        0 | 1 => facts[0].never(machine),
        _ => Some(Clause::of(within(Some(state), Condition::Any(terms.clone())))),
    };
    let (text, script) = match &facts[0].claim {
        Claim::Excludes(_) => (exclusions(machine, &terms), None),
        Claim::Range(var, range) => (
            format!("{} is {}", code(&machine[*var].name), words::range(machine, *var, *range)),
            None,
        ),
        Claim::Brief(limit) => (format!("it lasts {}", words::stay(machine, *limit)), None),
        Claim::Returns(Ok(())) if returns::ending(machine).is_empty() => {
            ("it can always be reached again".to_owned(), None)
        }
        Claim::Returns(Ok(())) => {
            ("it can always be reached again, until the end".to_owned(), None)
        }
        Claim::Returns(Err(script)) => ("it can be out of reach for good".to_owned(), Some(script)),
        Claim::OddWay(var, value, way, script) => {
            let (name, value) = (code(&machine[*var].name), words::value(machine, *var, *value));
            (
                format!("{name} is {value} after every way in but {}", machine.describe(*way)),
                Some(script),
            )
        }
        Claim::Undecided(_) => {
            let subject = |it: &'_ Fact| {
                if let Claim::Undecided(it) = &it.claim { Some(it.clone()) } else { None }
            };
            let mut subjects: Vec<String> = facts.iter().filter_map(subject).collect();
            subjects.dedup();
            (format!("undecided: {}", listed(subjects, "and")), None)
        }
    };
    let never = never.map(|it| words::entry(machine, &it));
    Some(Statement { script: script.cloned(), is_undecided, ..Statement::new(state, text, never) })
}

/// Of one var, of timers, or of other states.
fn exclusions(machine: &Machine, terms: &[Condition]) -> String {
    let subjects =
        |conjunction| listed(terms.iter().map(|it| words::subject(machine, it)), conjunction);
    let subject = words::subject(machine, &terms[0]);
    match *terms {
        [Condition::In(_), ..] => format!("it is never active with {}", subjects("or")),
        [Condition::Running(_), _, ..] if terms.len() == machine.timers.len() => {
            "no timer is running".to_owned()
        }
        [Condition::Running(_), _, ..] => format!("{} are never running", subjects("and")),
        [Condition::Compare(var, ..), ..] => {
            let (never, left): (Vec<_>, Vec<_>) = values_of(machine, var)
                .partition(|&it| terms.contains(&Condition::equals(var, it)));
            let (how, values) =
                if left.len() <= never.len() { ("always", left) } else { ("never", never) };
            format!(
                "{subject} is {how} {}",
                listed(values.iter().map(|&it| words::value(machine, var, it)), "or")
            )
        }
        _ => format!("{subject} is {}", words::exclusion(machine, &terms[0])),
    }
}
