//! The rules about getting stuck.

use std::collections::BTreeSet;

use super::Oracle;
use crate::model::{Condition, Kind, Move, Rule, StateId, TransitionId, Value, VariableId};
use crate::testing::oracles::brute_force::{Act, Graph, Trial, samples, worlds_for};

impl Oracle<'_> {
    fn is_left(&self, state: StateId) -> bool {
        self.taken()
            .chain(self.graph.start_logs().flat_map(|log| &log.taken))
            .any(|taken| taken.left.contains(&state))
    }

    pub(super) fn is_meant_to_be_left(&self, leaf: StateId) -> bool {
        let machine = self.graph.machine;
        let region_of =
            |state: StateId| machine.lineage(state).find(|&outer| machine.is_region(outer));
        let is_tip = |state: StateId| machine[state].is_leaf() || machine[state].parallel;
        let has_company = machine
            .state_ids()
            .any(|other| other != leaf && is_tip(other) && region_of(other) == region_of(leaf));
        let is_excused =
            machine.lineage(leaf).any(|outer| machine[outer].is_final || machine[outer].external);
        machine[leaf].is_leaf() && has_company && !is_excused
    }

    /// Leaves that are meant to be left and never are, whatever else is said of them.
    pub(super) fn traps(&self) -> Vec<StateId> {
        self.reached
            .iter()
            .copied()
            .filter(|&leaf| self.is_meant_to_be_left(leaf) && !self.is_left(leaf))
            .collect()
    }

    pub(super) fn check_traps(&self) {
        let machine = self.graph.machine;
        let has_dead_exit = |leaf: StateId| {
            machine.lineage(leaf).flat_map(|outer| machine.outgoing(outer)).any(|id| {
                let leads_away = machine[id]
                    .movement
                    .target()
                    .is_none_or(|target| !machine.can_coexist(target, leaf));
                machine[id].movement != Move::Internal && leads_away && !self.live.contains(&id)
            })
        };
        self.agree(
            Rule::TrapState,
            |it| it.states[0],
            self.traps().into_iter().filter(|&leaf| !has_dead_exit(leaf)),
        );
    }

    pub(super) fn check_wildcard_escapes(&self) {
        let machine = self.graph.machine;
        let looks_like_an_end = |&state: &StateId| {
            let own = &machine[state];
            own.is_leaf()
                && own.transitions.is_empty()
                && state != machine.initial
                && machine.transitions.iter().any(|it| !it.wildcard)
        };
        let escapes = self
            .taken()
            .filter(|taken| machine[taken.id].wildcard && taken.left.contains(&taken.source));
        self.agree(
            Rule::WildcardEscape,
            |it| it.states[0],
            escapes.map(|taken| taken.source).filter(looks_like_an_end),
        );
    }

    pub(super) fn check_stranded_states(&self) {
        let (graph, machine) = (self.graph, self.graph.machine);
        let overflows = self.passed_over.iter().any(|&(id, _)| machine[id].movement != Move::Pop);
        let mut expected = BTreeSet::new();
        for (edge, taken) in
            graph.all_edges().flat_map(|edge| edge.log.taken.iter().map(move |taken| (edge, taken)))
        {
            let top = machine.lineage(taken.source).last().unwrap();
            let is_pushed = machine.transitions.iter().any(|it| it.movement == Move::Push(top));
            let has_pop = machine
                .subtree(top)
                .flat_map(|state| machine.outgoing(state))
                .any(|id| machine[id].movement == Move::Pop);
            let leaves = matches!(machine[taken.id].movement, Move::To(target) if !machine.is_within(target, top));
            let Some((beneath, _)) =
                taken.depth.checked_sub(1).and_then(|place| graph.nodes[edge.to].stack.get(place))
            else {
                continue;
            };
            let has_exit = machine
                .state_ids()
                .any(|it| beneath[it.index()].is_some() && !machine[it].exit.is_empty());
            if overflows
                || !(is_pushed && has_pop && leaves && has_exit)
                || expected.contains(&taken.id)
            {
                continue;
            }
            let frees = |edge: &Trial| {
                edge.log.taken.iter().any(|it| match machine[it.id].movement {
                    Move::Pop => it.depth == taken.depth,
                    movement => matches!(movement, Move::Reset(_)),
                })
            };
            let later = graph.after(vec![edge.to], |edge| !edge.act.is_travel());
            if !later
                .into_iter()
                .flat_map(|node| &graph.edges[node])
                .any(|edge| !edge.act.is_travel() && frees(edge))
            {
                expected.insert(taken.id);
            }
        }
        self.agree(Rule::StrandedState, |it| it.transitions[0], expected);
    }

    pub(super) fn check_lost_releases(&self) {
        let (graph, machine) = (self.graph, self.graph.machine);
        let Some(button) = machine.variable_named("fire") else { return };
        let is_down = |edge: &Trial| graph.input(edge, button).is_true();
        let unpressed =
            graph.after(graph.start_nodes(), |edge| !edge.act.is_step() || !is_down(edge));
        let edges =
            unpressed.into_iter().flat_map(|node| &graph.edges[node]).filter(|edge| !is_down(edge));
        let unpressed: BTreeSet<StateId> = edges
            .flat_map(|edge| &edge.log.arrivals)
            .chain(graph.start_logs().flat_map(|log| &log.arrivals))
            .copied()
            .collect();
        let is_polled = |edge: &Trial| {
            edge.act == Act::Tick
                || !edge.act.is_step()
                || is_down(edge) == graph.nodes[edge.from].held[button.index()]
        };
        let polled = graph.after(graph.start_nodes(), is_polled);
        let is_lost = |&leaf: &StateId| {
            let mut ways: Vec<TransitionId> =
                machine.lineage(leaf).flat_map(|outer| machine.outgoing(outer)).collect();
            ways.retain(|&id| {
                machine[id].events.is_empty()
                    && ![Move::Internal, Move::To(leaf)].contains(&machine[id].movement)
            });
            ways.retain(|&id| {
                !machine[id].closed_in.iter().any(|&closed| machine.is_within(leaf, closed))
            });
            let mut ticks = polled
                .iter()
                .flat_map(|&node| &graph.edges[node])
                .filter(|edge| edge.act == Act::Tick);
            !ways.is_empty()
                && ways.iter().all(|&id| needs(graph, id, &Condition::Released(button)))
                && !unpressed.contains(&leaf)
                && ticks.any(|edge| !is_down(edge) && graph.nodes[edge.to].is_active(leaf))
        };
        let leaves =
            machine.state_ids().filter(|&it| machine[it].is_leaf() && !machine[it].is_final);
        self.agree(Rule::LostRelease, |it| it.states[0], leaves.filter(is_lost));
    }

    /// Returns the states in which it explains a soft lock. No parameter of a sketch goes below 0.
    pub(super) fn check_stepping_over(&self) -> Vec<StateId> {
        let (graph, machine) = (self.graph, self.graph.machine);
        let tests_equality = |id: TransitionId, var: VariableId| {
            let mut found = false;
            machine[id].guard.condition.for_each_term(&mut |term| found |= matches!(*term, Condition::Compare(it, how, _) if it == var && how.is_equality()));
            found
        };
        let (mut expected, mut stuck_in) = (BTreeSet::new(), Vec::new());
        for end in machine.state_ids().filter(|&it| machine[it].is_final && !machine[it].external) {
            let is_implied = machine[end].parent.map_or(machine.initial == end, |it| {
                machine[it].parallel || machine[it].initial == Some(end)
            });
            let leads_in = |id: &TransitionId| {
                machine[*id].movement.target().is_some_and(|target| machine.is_within(target, end))
            };
            let (ways_in, others): (Vec<TransitionId>, Vec<TransitionId>) =
                machine.transition_ids().partition(leads_in);
            for var in machine
                .variable_ids()
                .filter(|&id| machine[id].is_var && matches!(machine[id].kind, Kind::Int { .. }))
            {
                if is_implied
                    || ways_in.is_empty()
                    || !tests_equality(ways_in[0], var)
                    || others.iter().any(|&id| tests_equality(id, var))
                {
                    continue;
                }
                let is_needed = |&value: &Value| {
                    ways_in.iter().all(|&id| needs(graph, id, &Condition::equals(var, value)))
                };
                let Some(value) = samples(&machine[var].kind).into_iter().find(is_needed) else {
                    continue;
                };
                let hopeful = graph.before(
                    |edge| {
                        graph.nodes[edge.from].is_active(end) || edge.log.arrivals.contains(&end)
                    },
                    |_| true,
                );
                let past = value.compare(machine[var].default);
                let is_past = |node: &usize| {
                    past.is_ne() && graph.nodes[*node].values[var.index()].compare(value) == past
                };
                if (0..graph.nodes.len()).filter(is_past).any(|node| !hopeful.contains(&node)) {
                    expected.insert(end);
                    stuck_in.extend(ways_in.iter().flat_map(|&id| machine.sources(id)));
                }
            }
        }
        self.agree(Rule::SteppedOver, |it| it.states[0], expected);
        stuck_in
    }
}

/// Whether a transition's condition can hold, and holds only if `needed` does.
pub fn needs(graph: &Graph, id: TransitionId, needed: &Condition) -> bool {
    let condition = &graph.machine[id].guard.condition;
    let worlds = worlds_for(graph, &Condition::All(vec![condition.clone(), needed.clone()]));
    let holding: Vec<bool> =
        worlds.iter().filter(|it| it.holds(condition)).map(|it| it.holds(needed)).collect();
    !holding.is_empty() && !holding.contains(&false)
}
