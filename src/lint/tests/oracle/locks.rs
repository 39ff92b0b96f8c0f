//! `soft-lock`.

use std::collections::BTreeSet;

use super::Oracle;
use crate::model::{Move, Rule, StateId};
use crate::render::Severity;
use crate::testing::oracles::brute_force::Trial;
use crate::testing::oracles::reference::Taken;

impl Oracle<'_> {
    /// `stuck_in` are the states in which `stepped-over` gives the cause.
    pub(super) fn check_soft_locks(&self, stuck_in: &[StateId]) {
        let machine = self.graph.machine;
        let mut explained = [self.traps(), stuck_in.to_vec()].concat();
        explained.extend(self.passed_over.iter().map(|&(_, source)| source));
        let (exiles, locks): (Vec<_>, Vec<_>) =
            self.of_rule(Rule::SoftLock).partition(|it| it.message.contains("no way back"));
        let found: BTreeSet<(StateId, Severity)> =
            locks.iter().flat_map(|it| it.states.iter().map(|&leaf| (leaf, it.severity))).collect();
        let stranded: Vec<StateId> =
            self.of_rule(Rule::StrandedState).filter_map(|it| it.states.last().copied()).collect();
        let is_suspect = |&leaf: &StateId| {
            self.is_meant_to_be_left(leaf)
                && !machine
                    .lineage(leaf)
                    .any(|it| explained.contains(&it) || stranded.contains(&it))
        };
        let mut locked = Vec::new();
        for leaf in machine.state_ids() {
            let expected = Some(leaf)
                .filter(is_suspect)
                .map_or(vec![None], |it| self.levels_of_lock(it, &explained));
            let level = found.iter().find(|it| it.0 == leaf).map(|it| it.1);
            assert!(
                expected.contains(&level),
                "soft-lock in {leaf:?}: found {level:?}, expected {expected:?}, {}",
                self.context
            );
            locked.extend((level == Some(Severity::Warning)).then_some(leaf));
        }

        let ends = machine.top_level_states().filter(|&it| machine[it].is_final);
        let safe: Vec<StateId> = ends.chain(machine.home.clone()).collect();
        let is_safe = |edge: &Trial| {
            self.has_any(edge.from, &[&safe[..], &explained, &locked].concat())
                || edge.log.arrivals.iter().any(|it| safe.contains(it))
        };
        let lost = if machine.home.is_empty() { Vec::new() } else { self.out_of_reach_of(is_safe) };
        assert_eq!(exiles.is_empty(), lost.is_empty(), "the way home, {}", self.context);
        for finding in exiles {
            let is_there =
                |&node: &usize| finding.states.iter().all(|&it| self.has_any(node, &[it]));
            assert!(lost.iter().any(is_there), "a false soft-lock, {}", self.context);
        }
    }

    /// Those at which it may be reported, where none is for not at all. Whether it has a way out
    /// on paper is not worked out here, so one that no run leaves may go either way.
    fn levels_of_lock(&self, leaf: StateId, explained: &[StateId]) -> Vec<Option<Severity>> {
        let machine = self.graph.machine;
        let leaves = |taken: &Taken| match machine[taken.id].movement {
            Move::Push(_) => false,
            Move::Reset(_) => !taken.arrivals.contains(&leaf),
            _ => taken.left.contains(&leaf),
        };
        let is_here = |node: &usize| self.has_any(*node, &[leaf]);
        if !self.out_of_reach_of(|edge| edge.log.taken.iter().any(leaves)).iter().any(is_here) {
            return vec![None];
        }
        let is_another = |it: &StateId| *it != leaf && machine[*it].is_leaf();
        let has_pop =
            |edge: &Trial| edge.log.taken.iter().any(|it| machine[it.id].movement == Move::Pop);
        let standstill =
            self.out_of_reach_of(|edge| edge.log.arrivals.iter().any(is_another) || has_pop(edge));
        let ended = machine.state_ids().filter(|&it| machine[it].is_final || machine[it].external);
        let excuses: Vec<StateId> = ended.chain(explained.iter().copied()).collect();
        let stands_still =
            standstill.iter().any(|node| is_here(node) && !self.has_any(*node, &excuses));
        let at_rest = Some(if stands_still { Severity::Warning } else { Severity::Note });

        let mut lane = machine.lineage(leaf).take_while(|&it| !machine.is_region(it));
        let is_initial = lane.all(|it| {
            machine[it].parent.map_or(Some(machine.initial), |parent| machine[parent].initial)
                == Some(it)
        });
        let is_in_region = machine.lineage(leaf).any(|it| machine.is_region(it));
        let mut levels =
            vec![if is_initial && is_in_region { at_rest } else { Some(Severity::Warning) }];
        if !self.taken().any(|taken| taken.left.contains(&leaf) && leaves(taken)) {
            let has_dead = machine.transition_ids().any(|id| !self.live.contains(&id));
            let is_base = is_initial && !stands_still;
            levels.extend((has_dead || is_base).then_some(None));
        }
        levels
    }

    /// The nodes from which no ticks and events lead to a step that is a `goal`.
    fn out_of_reach_of(&self, goal: impl Fn(&Trial) -> bool) -> Vec<usize> {
        let hopeful = self.graph.before(goal, |edge| !edge.act.is_travel());
        (0..self.graph.nodes.len()).filter(|node| !hopeful.contains(node)).collect()
    }

    fn has_any(&self, node: usize, states: &[StateId]) -> bool {
        states.iter().any(|&it| self.graph.nodes[node].is_active(it))
    }
}
