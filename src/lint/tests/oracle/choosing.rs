//! The rules about which of two transitions is taken.

use std::collections::BTreeSet;

use super::Oracle;
use crate::lint::Finding;
use crate::model::{Condition, Rule, StateId, TransitionId};
use crate::testing::oracles::brute_force::worlds_for;

impl Oracle<'_> {
    /// Returns the later of each pair. Conditions that ask about states are taken on trust.
    pub(super) fn check_duplicates(&self) -> BTreeSet<TransitionId> {
        let (machine, rule) = (self.graph.machine, Rule::NondeterministicTransition);
        let found = self.of_rule(rule).map(|finding| finding.transitions[1]).collect();
        if machine.transitions.iter().any(|it| !it.guard.condition.states().is_empty()) {
            return found;
        }
        let conditions = machine.transitions.iter().map(|it| it.guard.condition.clone());
        let worlds = worlds_for(self.graph, &Condition::All(conditions.collect()));
        let table = |id: TransitionId| {
            worlds.iter().map(|it| it.holds(&machine[id].guard.condition)).collect::<Vec<_>>()
        };
        let tables: Vec<Vec<bool>> = machine.transition_ids().map(table).collect();
        let inner_closed = |id: TransitionId| {
            machine[id].closed_in.iter().filter(|&&it| machine[it].parent.is_some())
        };
        let is_from = |id: TransitionId, state: StateId| {
            machine.sources(id).any(|it| it == state)
                && !machine[id].closed_in.iter().any(|&it| machine.is_within(state, it))
        };
        let clash = |a: TransitionId, b: TransitionId| {
            let (first, later) = (&machine[a], &machine[b]);
            machine.state_ids().any(|state| is_from(a, state) && is_from(b, state))
                && machine
                    .event_ids()
                    .map(Some)
                    .chain([None])
                    .any(|event| first.answers(event) && later.answers(event))
                && (first.after, first.before, first.held_for)
                    == (later.after, later.before, later.held_for)
                && first.chance.is_none()
                && !first.after.is_range()
                && first.leads()
                && later.leads()
                && inner_closed(a).eq(inner_closed(b))
                && tables[a.index()] == tables[b.index()]
                && tables[a.index()].contains(&true)
                && !first.has_outcome_of(later)
                && !later.guard.is_else
                && (first.wildcard || !later.wildcard)
        };
        let expected = machine
            .transition_ids()
            .filter(|&b| machine.transition_ids().any(|a| a < b && clash(a, b)));
        self.agree(rule, |it| it.transitions[1], expected);
        found
    }

    pub(super) fn check_rivals(&self, duplicates: &BTreeSet<TransitionId>) {
        let machine = self.graph.machine;
        let reads = |it: &Condition| (it.variables(), it.edges(), it.timers(), it.states());
        let (mut overlaps, mut others) = (BTreeSet::new(), BTreeSet::new());
        for (taken, id) in
            self.taken().flat_map(|taken| taken.rivals.iter().map(move |&id| (taken, id)))
        {
            let (first, later) = (&machine[taken.id], &machine[id]);
            let is_meant = later.guard.is_else
                || machine.shares_of(id).all(|it| first.has_outcome_of(&machine[it]))
                || first.chance.is_some()
                || first.held_for != later.held_for;
            if is_meant
                || first.wildcard != later.wildcard
                || machine.shares_of(id).all(|it| !self.live.contains(&it))
                || duplicates.contains(&id)
            {
                continue;
            }
            let is_named = |&&signal: &&_| {
                [first, later].iter().any(|it| {
                    it.guard.triggers.contains(&signal)
                        || it.guard.condition.edges().contains(&(signal, true))
                })
            };
            if !first.events.is_empty()
                || reads(&first.guard.condition) == reads(&later.guard.condition)
            {
                overlaps.insert(vec![machine.lead_of(taken.id), id]);
            } else if !first.wildcard && taken.signals.iter().filter(is_named).count() < 2 {
                others.insert(vec![machine.lead_of(taken.id), id]);
            }
        }
        let leads = |it: &Finding| -> Vec<_> {
            it.transitions.iter().map(|&id| machine.lead_of(id)).collect()
        };
        self.agree(Rule::OverlappingConditions, leads, overlaps);
        // Each note is of one pair, and stands for the others that have its source.
        let notes: Vec<&Finding> = self.of_rule(Rule::OrderDependent).collect();
        let is_noted = |pair: &Vec<TransitionId>| {
            notes.iter().any(|it| machine[pair[0]].from.contains(&it.states[0]))
        };
        let is_real = |it: &&Finding| others.contains(&leads(it));
        assert!(
            notes.iter().all(is_real) && others.iter().all(is_noted),
            "order-dependent: expected {others:?}, {}",
            self.context
        );
    }
}
