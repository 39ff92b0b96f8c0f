//! One thing that a rule found.

use crate::model::problem::Guess;
use crate::model::{Machine, Rule, Span, StateId, TransitionId};
use crate::render::{Label, Severity};

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    pub message: String,
    /// The first is where the finding is.
    pub labels: Vec<Label>,
    pub help: Option<String>,
    pub states: Vec<StateId>,
    pub transitions: Vec<TransitionId>,
    /// For a cycle: each transition with the state that it is taken from.
    pub moves: Vec<(StateId, TransitionId)>,
    /// A script that has been replayed.
    pub witness: Option<String>,
    /// What it is about, where its states and transitions do not say: a name, a condition.
    pub subject: String,
    /// Where it stands for several findings: the subjects of the rest.
    pub other_subjects: Vec<String>,
    /// Because of it, no rule could check the machine.
    pub stops_checking: bool,
    /// For a mistake of spelling.
    pub meant: Option<Box<Guess>>,
}

impl Finding {
    pub fn new(rule: Rule, severity: Severity, message: impl Into<String>) -> Self {
        Self {
            rule,
            severity,
            message: message.into(),
            labels: Vec::new(),
            help: None,
            states: Vec::new(),
            transitions: Vec::new(),
            moves: Vec::new(),
            witness: None,
            subject: String::new(),
            other_subjects: Vec::new(),
            stops_checking: false,
            meant: None,
        }
    }

    /// A place that already has a label keeps it.
    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        const MOST: usize = 24;
        if self.labels.len() < MOST && self.labels.iter().all(|&(labelled, _)| labelled != span) {
            self.labels.push((span, text.into()));
        }
        self
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Each is listed once.
    pub fn states(self, states: impl IntoIterator<Item = StateId>) -> Self {
        Self { states: distinct(states), ..self }
    }

    /// Each is listed once.
    pub fn transitions(self, transitions: impl IntoIterator<Item = TransitionId>) -> Self {
        Self { transitions: distinct(transitions), ..self }
    }

    pub fn witness(self, script: String) -> Self {
        Self { witness: Some(script), ..self }
    }

    pub fn subject(self, subject: impl Into<String>) -> Self {
        Self { subject: subject.into(), ..self }
    }

    pub fn note_if(self, is_note: bool) -> Self {
        Self { severity: if is_note { Severity::Note } else { self.severity }, ..self }
    }

    /// As a note, for a fault that harms nobody. `reason` says why.
    pub fn excused(mut self, reason: &str) -> Self {
        if self.severity > Severity::Note && !self.stops_checking {
            self.severity = Severity::Note;
            let help = self.help.map_or(String::new(), |help| help + "\n");
            self.help = Some(format!("{help}this is only a note, as {reason}"));
        }
        self
    }

    pub fn span(&self) -> Span {
        self.labels.first().map_or(Span::default(), |&(span, _)| span)
    }

    /// Its transitions, without those that only hide a dead one.
    pub fn at_fault(&self) -> &[TransitionId] {
        match (self.rule, self.transitions.last()) {
            (Rule::DeadTransition, Some(dead)) => std::slice::from_ref(dead),
            _ => &self.transitions,
        }
    }

    /// Whether the file, or one of the finding's states or transitions, has it under `allow`.
    pub fn is_allowed_in(&self, machine: &Machine) -> bool {
        is_allowed(machine, self.rule, &self.states, self.at_fault())
    }
}

pub fn is_allowed(
    machine: &Machine,
    rule: Rule,
    states: &[StateId],
    transitions: &[TransitionId],
) -> bool {
    let of_states = states.iter().map(|&id| &machine[id].allow);
    let of_transitions = transitions.iter().map(|&id| &machine[id].allow);
    of_states.chain(of_transitions).chain([&machine.allow]).any(|rules| rules.contains(&rule))
}

fn distinct<T: Copy + Eq + std::hash::Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = rustc_hash::FxHashSet::default();
    items.into_iter().filter(|&item| seen.insert(item)).collect()
}
