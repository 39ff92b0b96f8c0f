//! Transitions: their sources, inputs and outcomes.

use rustc_hash::FxHashSet;

use super::conditions::Usage;
use super::{Resolver, data};
use crate::model::draft::{MoveDraft, TransitionDraft};
use crate::model::machine::Passed;
use crate::model::name::{code, nearest};
use crate::model::time::{DURATION_HELP, DurationError, parse_duration};
use crate::model::{Move, Nanos, Problem, Rule, StateId, Text, Transition, TransitionId};

impl Resolver<'_> {
    pub(super) fn transitions(&mut self) {
        for draft in &self.draft.transitions {
            if self.is_hopeless() {
                return;
            }
            let id = TransitionId::new(self.machine.transitions.len());
            let transition = self.transition(draft);
            for source in &transition.sources {
                self.machine.states[source.index()].outgoing.push(id);
            }
            self.machine.transitions.push(transition);
        }
    }

    fn transition(&mut self, draft: &TransitionDraft) -> Transition {
        let movement = self.movement(draft);
        let usage = if draft.on.is_some() { Usage::Event } else { Usage::Tick };
        Transition {
            span: draft.span,
            doc: draft.doc.clone(),
            allow: self.rules(&draft.allow),
            sources: self.sources(draft, movement.target()),
            wildcard: draft.is_wildcard(),
            event: draft.on.as_ref().and_then(|name| self.event(name)),
            guard: draft.when.as_ref().and_then(|it| self.condition(it, usage)).unwrap_or_default(),
            after: draft.after.as_ref().and_then(|text| self.after(text)).unwrap_or(0),
            movement,
            actions: self.actions(&draft.actions),
            with: self.with(draft, movement.target()),
            plays: draft.plays.as_ref().and_then(|name| self.animation(name)),
        }
    }

    fn movement(&mut self, draft: &TransitionDraft) -> Move {
        if draft.movement.target().is_none() {
            let for_target = draft.with.first().map(|(name, _)| name).or(draft.plays.as_ref());
            if let Some(text) = for_target {
                let message =
                    "`with` and `plays` are for a state that is entered, and none is here";
                self.problems.push(Problem::syntax(text.span, message));
            }
        }
        let movement = match &draft.movement {
            MoveDraft::To(name) => self.state(name).map(Move::To),
            MoveDraft::Push(name) => self.state(name).map(Move::Push),
            MoveDraft::Reset(name) => self.state(name).map(Move::Reset),
            MoveDraft::Pop => Some(Move::Pop),
            MoveDraft::Internal => None,
        };
        movement.unwrap_or(Move::Internal)
    }

    fn sources(&mut self, draft: &TransitionDraft, target: Option<StateId>) -> Vec<StateId> {
        if !draft.is_wildcard() {
            if let Some(name) = draft.except.first() {
                let problem = Problem::syntax(name.span, "`except` goes only with `from: \"*\"`");
                self.problems.push(problem);
            }
            let mut sources = self.state_list(&draft.from);
            if sources.len() > 1 {
                let mut seen = FxHashSet::default();
                sources.retain(|&source| seen.insert(source));
            }
            return sources;
        }
        if let [first, .., last] = draft.from.as_slice() {
            let problem = Problem::syntax(first.span.join(last.span), "`*` stands alone in `from`");
            self.problems.push(problem.help("leave states out of it with `except`"));
        }
        let mut left_out: FxHashSet<StateId> = self.state_list(&draft.except).into_iter().collect();
        left_out.extend(target.filter(|_| !draft.reenter));
        let machine = &self.machine;
        machine.state_ids().filter(|id| !machine[*id].is_final && !left_out.contains(id)).collect()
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

    fn after(&mut self, text: &Text) -> Option<Nanos> {
        let scope = self.scope();
        let constant = |name: &str| Some(scope.constant(name)?.value);
        let parsed = parse_duration(&text.value, self.machine.tick_length(), constant);
        let parsed = parsed.map_err(|error| {
            let message = format!("{} {}", code(&text.value), error.predicate());
            let consts = self.machine.consts.iter().map(|it| it.name.as_str());
            match (error, nearest(&text.value, consts)) {
                (DurationError::TooLong, _) => Problem::limit(text.span, message),
                (DurationError::Malformed, Some(name)) => {
                    Problem::new(Rule::UnknownName, text.span, message)
                        .help(format!("did you mean {}?", code(name)))
                }
                _ => Problem::mismatch(text.span, message).help(DURATION_HELP),
            }
        });
        self.note(parsed)
    }

    fn with(&mut self, draft: &TransitionDraft, target: Option<StateId>) -> Passed {
        let (Some(target), Some(name)) = (target, draft.movement.target()) else {
            return Passed::new();
        };
        let passed = data::passed(self.scope(), &self.machine[target], &draft.with, name.span);
        passed.unwrap_or_else(|problems| {
            self.problems.extend(problems.into_iter().map(|problem| match problem.rule {
                Rule::MissingData => problem.help("pass it here with `with: {name: value}`"),
                _ => problem,
            }));
            Passed::new()
        })
    }
}
