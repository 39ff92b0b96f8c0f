//! A transition's `chance`, and the weights of its targets.

use super::Resolver;
use crate::model::draft::TransitionDraft;
use crate::model::machine::Share;
use crate::model::name::code;
use crate::model::odds::parse_fraction;
use crate::model::{Amount, Move, Problem, Text, Transition, limits};

impl Resolver<'_> {
    pub(super) fn chance(&mut self, text: &Text) -> Option<Amount> {
        self.scope().index_amount(text);
        if self.names.broken.contains(text.value.as_str()) {
            return None;
        }
        let odds = match self.scope().knob_amount(text, "percentage", "25%") {
            Some(knob) => knob,
            None => self.scope().odds(&text.value, text.span).map(Amount::from),
        };
        self.note(odds)
    }

    /// A trigger stays set until a transition takes it, so a miss would be rolled again on every tick.
    pub(super) fn check_chance(&mut self, draft: &TransitionDraft, transition: &Transition) {
        let (Some(text), Some(&trigger)) = (&draft.chance, transition.guard.triggers.first())
        else {
            return;
        };
        let name = code(&self.machine[trigger].name);
        let message =
            format!("`chance` cannot go with the trigger {name}, which a miss would leave set");
        let help = format!("make {name} an event, and name it with `on`: each is then one roll");
        self.problems.push(Problem::mismatch(text.span, message).help(help));
    }

    /// A copy of `transition` for each target.
    pub(super) fn shares(
        &mut self,
        draft: &TransitionDraft,
        targets: &[(Text, Text)],
        transition: &Transition,
    ) -> Vec<Transition> {
        if self.note(check_shape(draft, targets)).is_none() {
            return vec![transition.clone()];
        }
        let mut shares = Vec::new();
        let weights = self.weights(draft, targets).unwrap_or(vec![1.into(); targets.len()]);
        for (place, ((name, _), weight)) in targets.iter().zip(weights).enumerate() {
            let movement = self.state(name).map_or(Move::Internal, Move::To);
            let share = Some(Share { place, weight });
            let share = Transition { movement, share, ..transition.clone() };
            self.check_target(name, &share);
            self.passed_to(name, movement.target(), &[]);
            shares.push(share);
        }
        shares
    }

    /// Whole numbers, with the ratios that are written.
    fn weights(
        &mut self,
        draft: &TransitionDraft,
        targets: &[(Text, Text)],
    ) -> Option<Vec<Amount>> {
        let has_knobs = targets.iter().any(|(_, it)| self.scope().find_knob(&it.value).is_some());
        let mut weights = Vec::new();
        for (_, text) in targets {
            self.scope().index_amount(text);
            if !self.names.broken.contains(text.value.as_str()) {
                let weight = self.weight(text, has_knobs);
                weights.extend(self.note(weight));
            }
        }
        if weights.len() < targets.len() {
            return None;
        }
        if let Some(with) =
            self.wrong_tuning(|values| weights.iter().all(|it| it.among(values) == 0))
        {
            let span = targets.iter().map(|(_, it)| it.span).reduce(|all, it| all.join(it));
            let problem = Problem::mismatch(
                span.unwrap_or(draft.span),
                format!("the weights are all zero{with}"),
            );
            self.problems.push(problem.help("give at least one target a weight above zero"));
        }
        if !has_knobs {
            let common = weights.iter().fold(0, |common, it| gcd(common, it.value)).max(1);
            weights.iter_mut().for_each(|it| it.value /= common);
        }
        Some(weights)
    }

    fn weight(&self, text: &Text, is_among_knobs: bool) -> Result<Amount, Problem> {
        /// Six decimals of a weight count.
        const PARTS: f64 = 1e6;
        let scope = self.scope();
        if let Some(knob) = scope.knob_amount(text, "int", "3") {
            return knob;
        }
        let found = code(&text.value);
        let weight =
            parse_fraction(&text.value).map_or_else(|| scope.number(&text.value, text.span), Ok)?;
        if weight < 0.0 {
            Err(Problem::mismatch(
                text.span,
                format!("{found} is negative, and a weight cannot be"),
            ))
        } else if weight > limits::WEIGHT {
            Err(Problem::limit(text.span, format!("a weight may be at most {}", limits::WEIGHT)))
        } else if !is_among_knobs {
            Ok(((weight * PARTS).round() as u64).max(u64::from(weight > 0.0)).into())
        } else if weight.fract() == 0.0 {
            Ok((weight as u64).into())
        } else {
            let message = format!("beside a knob a weight is a whole number, and {found} is not");
            Err(Problem::mismatch(text.span, message))
        }
    }
}

fn check_shape(draft: &TransitionDraft, targets: &[(Text, Text)]) -> Result<(), Problem> {
    let for_one_target = draft.with.first().map(|(name, _)| name).or(draft.plays.as_ref());
    if targets.is_empty() {
        Err(Problem::syntax(draft.span, "`to` names no state")
            .help("name one, or several with weights: `to: {jab: 3, sweep: 1}`"))
    } else if let Some((name, _)) = targets.get(limits::TARGETS) {
        Err(Problem::limit(name.span, format!("`to` may weigh {} targets", limits::TARGETS)))
    } else if let Some(text) = for_one_target {
        Err(Problem::syntax(
            text.span,
            "`with` and `plays` are for one target, and here are several",
        )
        .help("give each target its own `data` and `plays`"))
    } else if draft.is_wildcard() {
        Err(Problem::syntax(draft.from[0].span, "`*` cannot go with weighted targets")
            .help("list the sources, or lead `*` to an `instant` state that picks"))
    } else {
        Ok(())
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
