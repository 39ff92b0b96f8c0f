//! Findings that are true of the file, and that no player would see.

use crate::analysis::Environment;
use crate::formats::engine_of;
use crate::lint::rules::never_set;
use crate::lint::{Finding, Options};
use crate::model::machine::ANIM_DONE;
use crate::model::name::shown;
use crate::model::{Condition, Kind, Machine, Rule, Span, StateId, TransitionId, VariableId};
use crate::project::facts::MachineFacts;
use crate::render::Severity;

pub struct Judge<'a> {
    pub machine: &'a Machine,
    pub environment: &'a Environment,
    pub facts: &'a MachineFacts,
    pub options: &'a Options,
}

impl Judge<'_> {
    /// Lowers to notes what is harmless, and makes one finding of an edge and the states that it cuts off.
    pub fn weigh(&self, findings: Vec<Finding>) -> Vec<Finding> {
        let lost: Vec<Span> =
            findings.iter().filter(|it| loses_an_edge(it)).map(Finding::span).collect();
        let lower = |finding: Finding, reason: Option<&str>| {
            reason.into_iter().fold(finding, Finding::excused)
        };
        let findings = findings.into_iter().map(|it| {
            let reason = self.script_excuse(&it);
            lower(it, reason)
        });
        let (cut_off, mut findings): (Vec<_>, Vec<_>) = findings
            .partition(|it| it.rule == Rule::UnreachableState && it.severity > Severity::Note);
        let mut causes = Vec::new();
        for state in cut_off {
            let is_cause = |it: &&mut Finding| {
                loses_an_edge(it)
                    && it.severity > Severity::Note
                    && state.labels.iter().any(|way| way.0 == it.span())
            };
            match findings.iter_mut().find(is_cause) {
                Some(cause) => {
                    cause.message +=
                        &format!(", so {} never plays", shown(&self.machine[state.states[0]].name));
                    cause.labels.extend(state.labels.into_iter().take(1));
                    causes.push(cause.span());
                }
                None => findings.push(state),
            }
        }
        let weighed = findings.into_iter().map(|it| {
            let is_open = it.severity > Severity::Note && !causes.contains(&it.span());
            let reason = is_open.then(|| self.excuse(&it, &lost)).flatten();
            lower(it, reason)
        });
        weighed.collect()
    }

    /// A script's `Animator.Play` or `travel()` may well be the way that the finding misses.
    fn script_excuse(&self, finding: &Finding) -> Option<&'static str> {
        let machine = self.machine;
        // The reader gives `else` to an edge that differs from an earlier one only by its priority.
        let loses_by_priority = |place: Span| {
            engine_of(machine).is_some_and(|it| it.else_is_priority)
                && machine.transitions.iter().any(|edge| edge.span == place && edge.guard.is_else)
        };
        let is_travelled_to =
            |state: StateId| self.facts.travelled_to.contains(&machine[state].name);
        match (finding.rule, &finding.states[..]) {
            (Rule::DeadTransition, _) if loses_by_priority(finding.span()) => {
                Some("its priority says that it is meant to lose, and `travel()` still takes it")
            }
            (Rule::DeadTransition | Rule::NondeterministicTransition, _) => {
                let [_, .., loser] = finding.transitions[..] else { return None };
                (finding.span() == machine[loser].span
                    && is_travelled_to(machine[loser].movement.target()?))
                .then_some("a script travels to its target, and `travel()` takes the edge")
            }
            (Rule::UnreachableState, &[state]) => {
                let mut dead_ways = finding.labels.iter().skip(1).map(|&(place, _)| place);
                match &self.facts.jumps {
                    Some(states) => states
                        .contains(&machine[state].name)
                        .then_some("a script may go there by name"),
                    None if is_travelled_to(state) => Some("a script goes there by name"),
                    None => {
                        dead_ways.any(loses_by_priority).then_some("`travel()` can still get there")
                    }
                }
            }
            _ => None,
        }
    }

    /// `lost` are the places of the edges that are never taken.
    fn excuse(&self, finding: &Finding, lost: &[Span]) -> Option<&'static str> {
        let machine = self.machine;
        if let (Rule::Flicker, &[state]) = (finding.rule, &finding.states[..]) {
            let is_still = self.facts.still.contains(&machine[state].name);
            return is_still
                .then_some("its clip is constant and has no events, so a restart shows nothing");
        }
        let (&loser, winners) =
            finding.transitions.split_last().filter(|_| loses_an_edge(finding))?;
        if machine[loser].span != finding.span() {
            return None;
        }
        let (source, target) = (*machine[loser].from.first()?, machine[loser].movement.target()?);
        let live = || machine.transition_ids().filter(|&it| !lost.contains(&machine[it].span));
        let is_duplicate = finding.rule == Rule::NondeterministicTransition;
        let goes_on = |&winner: &TransitionId| {
            let onward = |it: TransitionId| {
                machine[winner]
                    .movement
                    .target()
                    .is_some_and(|next| machine[it].from.contains(&next))
                    && machine[it].movement.target() == Some(target)
                    && machine[it].events.is_empty()
                    && !self.waits(it)
                    && (is_duplicate || self.implies(loser, it))
            };
            let delays = !is_duplicate && self.reads(winner, |it| it == ANIM_DONE);
            live().any(onward) && (!delays || self.facts.brief.contains(&machine[source].name))
        };
        if !winners.is_empty() && winners.iter().all(goes_on) {
            return Some("the state that wins leads straight on to its target");
        }
        let exits =
            live().filter(|&it| machine[it].wildcard && machine.wildcard_covers(it, source));
        let exits = exits.filter_map(|it| machine[it].movement.target()).filter(|&it| it != source);
        if winners.is_empty() && self.leads_to(exits.collect(), target, &live().collect::<Vec<_>>())
        {
            return Some("its source is still left through Any State, on a way to its target");
        }
        let is_cut_off =
            never_set::cuts_off(source, machine, self.environment, self.facts, self.options);
        is_cut_off.then_some("a parameter that nothing sets cuts off its source")
    }

    fn reads(&self, id: TransitionId, is_wanted: impl Fn(VariableId) -> bool) -> bool {
        self.machine[id].guard.condition.variables().into_iter().any(is_wanted)
    }

    /// For a clip's end, or an exit time.
    fn waits(&self, id: TransitionId) -> bool {
        self.reads(id, |it| self.machine[it].kind == Kind::Cue)
    }

    /// As far as the terms of the two conditions show.
    fn implies(&self, one: TransitionId, other: TransitionId) -> bool {
        let [one, other] = [one, other].map(|it| match &self.machine[it].guard.condition {
            Condition::All(terms) => &terms[..],
            term => std::slice::from_ref(term),
        });
        other.iter().all(|term| one.contains(term))
    }

    fn leads_to(&self, mut waiting: Vec<StateId>, goal: StateId, ways: &[TransitionId]) -> bool {
        let mut reached = vec![false; self.machine.states.len()];
        while let Some(state) = waiting.pop() {
            if !std::mem::replace(&mut reached[state.index()], true) {
                let onward = self.machine[state]
                    .transitions
                    .iter()
                    .filter(|it| ways.binary_search(it).is_ok());
                waiting.extend(onward.filter_map(|&it| self.machine[it].movement.target()));
            }
        }
        reached[goal.index()]
    }
}

/// Such a finding is at the edge that is never taken.
fn loses_an_edge(finding: &Finding) -> bool {
    matches!(finding.rule, Rule::DeadTransition | Rule::NondeterministicTransition)
}
