//! Transitions: their sources, inputs and outcomes.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use super::conditions::Usage;
use super::{Resolver, data};
use crate::model::draft::{MoveDraft, TransitionDraft};
use crate::model::machine::Passed;
use crate::model::name::code;
use crate::model::{Move, Problem, Rule, StateId, Text, Transition, TransitionId, VariableId};

impl Resolver<'_> {
    pub(super) fn transitions(&mut self) {
        for (place, draft) in self.draft.transitions.iter().enumerate() {
            if self.is_hopeless() {
                return;
            }
            let transition = self.transition(place, draft);
            match &draft.movement {
                MoveDraft::OneOf(targets) => {
                    self.shares(draft, targets, &transition).into_iter().for_each(|it| self.add(it))
                }
                _ => self.add(transition),
            }
        }
    }

    fn add(&mut self, transition: Transition) {
        let id = TransitionId::new(self.machine.transitions.len());
        for source in &transition.from {
            self.machine.states[source.index()].transitions.push(id);
        }
        if transition.wildcard {
            self.machine.wildcards.push(id);
        }
        self.machine.transitions.push(transition);
    }

    fn transition(&mut self, place: usize, draft: &TransitionDraft) -> Transition {
        let movement = self.movement(draft);
        let events = distinct(draft.on.iter().filter_map(|name| self.event(name)).collect());
        let usage = if draft.on.is_empty() { Usage::Tick } else { Usage::Event(&events) };
        let guard = draft.when.as_ref().and_then(|text| self.condition(text, usage));
        let mut transition = Transition {
            place,
            span: draft.span,
            is_implied: draft.is_implied,
            legs: draft.legs.clone(),
            doc: draft.doc.clone(),
            allow: self.rules(&draft.allow),

            from: self.named_sources(draft),
            wildcard: draft.is_wildcard(),
            closed_in: self.closed_in(draft, movement.target()),

            guard: guard.unwrap_or_default(),
            after: draft.after.as_ref().and_then(|text| self.spread(text)).unwrap_or_default(),
            before: draft.before.as_ref().and_then(|text| self.duration(text, "before")),
            held_for: draft.held_for.as_ref().and_then(|text| self.length(text, "for")),
            chance: draft.chance.as_ref().and_then(|text| self.chance(text)),
            share: None,
            movement,
            actions: self.actions(&events, &draft.actions),
            events,
            with: Passed::new(),
            with_knobs: Vec::new(),
            plays: draft.plays.as_ref().and_then(|name| self.animation(name)),
        };
        self.check_window(draft, &transition);
        self.check_for(draft, &transition);
        self.check_chance(draft, &transition);
        if let Some(name) = draft.movement.target() {
            (transition.with, transition.with_knobs) =
                self.passed_to(name, movement.target(), &draft.with);
            self.check_target(name, &transition);
        }
        transition
    }

    fn movement(&mut self, draft: &TransitionDraft) -> Move {
        if matches!(draft.movement, MoveDraft::Pop | MoveDraft::Internal) {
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
            MoveDraft::OneOf(_) | MoveDraft::Internal => None,
        };
        movement.unwrap_or(Move::Internal)
    }

    fn named_sources(&mut self, draft: &TransitionDraft) -> Vec<StateId> {
        if !draft.is_wildcard() {
            return distinct(self.state_list(&draft.from));
        }
        if let [first, .., last] = draft.from.as_slice() {
            let problem = Problem::syntax(first.span.join(last.span), "`*` stands alone in `from`");
            self.problems.push(problem.help("leave states out of it with `except`"));
        }
        Vec::new()
    }

    fn closed_in(&mut self, draft: &TransitionDraft, target: Option<StateId>) -> Vec<StateId> {
        let mut states = self.state_list(&draft.except);
        if draft.is_wildcard() && !draft.reenter {
            states.extend(target);
        }
        states.sort_unstable();
        states.dedup();
        states
    }

    fn check_window(&mut self, draft: &TransitionDraft, transition: &Transition) {
        let (Some(text), Some(before)) = (&draft.before, transition.before) else { return };
        // At some tunings a window is meant to be shut.
        let after = transition.after.least;
        if before.value > after.value || before.knob.or(after.knob).is_some() {
            return;
        }
        let problem = match &draft.after {
            Some(after) => Problem::mismatch(text.span, "`before` has to be above `after`")
                .related(after.span, "the window opens here"),
            None => Problem::mismatch(text.span, "`before` has to be above zero"),
        };
        self.problems.push(problem.help(
        "the transition is open from `after` until `before`, both counted from the state's entry",
    ));
    }

    /// A count needs a condition that can stay true from tick to tick.
    fn check_for(&mut self, draft: &TransitionDraft, transition: &Transition) {
        let Some(text) = &draft.held_for else { return };
        let guard = &transition.guard;
        let name = |id: VariableId| code(&self.machine[id].name);
        let (message, help) = if !draft.on.is_empty() {
            let help = "write `after` for the time in the state, or start a timer and read it here";
            ("`for` counts ticks, so it cannot go with `on`".to_owned(), help.to_owned())
        } else if let Some(&trigger) = guard.triggers.first() {
            let help = "make it a bool, or give the trigger `lasts` to keep it for a while";
            (format!("`for` cannot go with the trigger {}", name(trigger)), help.to_owned())
        } else if let Some(&(button, _)) = guard.condition.edges().first() {
            let help = format!("write {} alone to ask whether it is held", name(button));
            ("`for` cannot go with a button's edge, which lasts one tick".to_owned(), help)
        } else {
            return;
        };
        self.problems.push(Problem::mismatch(text.span, message).help(help));
    }

    pub(super) fn check_target(&mut self, name: &Text, transition: &Transition) {
        let Some(target) = transition.movement.target().filter(|_| !self.has_plain_targets) else {
            return;
        };
        let Some(top) = self.machine.lineage(target).skip(1).last() else { return };
        match transition.movement {
            Move::Push(_) => {
                let (inner, top) = (code(&name.value), code(&self.machine[top].name));
                let message =
                    format!("only a top-level state can be pushed, and {inner} lies in {top}");
                let help = format!("push {top}, or move {inner} to the top level");
                self.problems.push(Problem::mismatch(name.span, message).help(help));
            }
            Move::To(_) => self.check_way_to(target, &transition.from, name.span),
            _ => self.check_way_to(target, &[], name.span),
        }
    }

    pub(super) fn passed_to(
        &mut self,
        name: &Text,
        target: Option<StateId>,
        with: &[(Text, Text)],
    ) -> (Passed, data::Knobs) {
        let Some(target) = target.filter(|_| !self.has_plain_targets || !with.is_empty()) else {
            return Default::default();
        };
        let passed = data::passed(self.scope(), &self.machine[target], with, name.span);
        passed.unwrap_or_else(|problems| {
            self.problems.extend(problems.into_iter().map(|problem| match problem.rule {
                Rule::MissingData => problem.help("pass it here with `with: {name: value}`"),
                _ => problem,
            }));
            Default::default()
        })
    }
}

/// Keeps the first of each.
fn distinct<T: Copy + Eq + Hash>(mut items: Vec<T>) -> Vec<T> {
    if items.len() > 1 {
        let mut seen = FxHashSet::default();
        items.retain(|&item| seen.insert(item));
    }
    items
}
