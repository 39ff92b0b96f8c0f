//! The rules about everyday slips.

use std::collections::BTreeSet;

use super::Oracle;
use crate::lint::rules::abandoned_timer::owner_of;
use crate::model::{Action, Condition, Kind, Move, Rule, StateId, TransitionId, Value, VariableId};
use crate::testing::oracles::brute_force::{Act, Trial, with_inputs};
use crate::testing::oracles::reference::Taken;

impl Oracle<'_> {
    /// Where an action that could change the var is undone, only a false finding is looked for.
    pub(super) fn check_constant_vars(&self) {
        let (graph, machine) = (self.graph, self.graph.machine);
        for var in machine.variable_ids().filter(|&id| machine[id].is_var) {
            let value = graph.nodes[0].values[var.index()];
            let readers = machine
                .transition_ids()
                .filter(|&id| machine[id].guard.condition.variables().contains(&var));
            let is_live =
                |id| machine.shares_of(machine.lead_of(id)).any(|it| self.live.contains(&it));
            let is_constant = graph.nodes.iter().all(|it| it.values[var.index()] == value)
                && readers.clone().next().is_some()
                && readers.clone().all(is_live);
            let is_plainly_so = value == machine[var].default
                && machine
                    .actions()
                    .all(|it| it.var() != Some(var) || it == Action::Set(var, value));
            let prefix = format!("{} =", machine[var].name);
            let is_found =
                self.of_rule(Rule::ConstantVar).any(|it| it.subject.starts_with(&prefix));
            assert!(
                is_found == is_constant || is_constant && !is_plainly_so,
                "constant-var {prefix} {}",
                self.context
            );
        }
    }

    pub(super) fn check_histories(&self) {
        let machine = self.graph.machine;
        let is_unused = |&parent: &StateId| {
            let is_other = |it: &StateId| {
                machine[*it].parent == Some(parent) && machine[parent].initial != Some(*it)
            };
            machine[parent].history
                && self.reached.iter().any(is_other)
                && !self.graph.all_edges().flat_map(|edge| &edge.log.recalled).any(is_other)
        };
        self.agree(Rule::UnusedHistory, |it| it.states[0], machine.state_ids().filter(is_unused));
    }

    /// A loser from another source than the winner's is taken on the word of the witness.
    pub(super) fn check_lost_presses(&self) {
        let (graph, machine) = (self.graph, self.graph.machine);
        let Some(button) = machine.variable_named("fire") else { return };
        let is_taker =
            |id: TransitionId| super::stuck::needs(graph, id, &Condition::Pressed(button));
        let takers: BTreeSet<TransitionId> =
            machine.transition_ids().filter(|&id| is_taker(id)).collect();
        let steals = |taken: &&Taken| {
            let (transition, guard) = (&machine[taken.id], &machine[taken.id].guard);
            transition.movement != Move::Internal
                && guard.triggers.is_empty()
                && !guard.condition.needs_an_edge(true)
                && !guard.condition.variables().contains(&button)
        };
        let is_lost = |edge: &&Trial| {
            edge.act == Act::Tick
                && graph.input(edge, button).is_true()
                && !graph.nodes[edge.from].held[button.index()]
                && edge.log.taken.iter().all(|it| !takers.contains(&it.id))
                && edge.log.taken.iter().any(|it| steals(&it))
        };
        let losses: Vec<&Trial> = graph.all_edges().filter(is_lost).collect();
        let is_found = self.of_rule(Rule::LostPress).next().is_some();
        assert!(!is_found || !losses.is_empty(), "a false lost-press, {}", self.context);
        let is_sure = |edge: &&Trial| {
            let first = edge.log.taken.first().filter(steals);
            let target = first.and_then(|it| machine[it.id].movement.target());
            let is_near = |id: &TransitionId| {
                target.is_none_or(|it| {
                    machine.sources(*id).any(|source| machine.can_coexist(source, it))
                })
            };
            first.is_some_and(|it| it.rivals.iter().any(|id| takers.contains(id)))
                && self
                    .taken_with_a_press(edge, button)
                    .iter()
                    .any(|id| takers.contains(id) && is_near(id))
        };
        assert!(is_found || !losses.iter().any(is_sure), "a missed lost-press, {}", self.context);
    }

    /// By the tick after `edge`, had the button only then gone down.
    fn taken_with_a_press(&self, edge: &Trial, button: VariableId) -> Vec<TransitionId> {
        let (graph, machine) = (self.graph, self.graph.machine);
        let mut step = with_inputs(machine, &graph.nodes[edge.to], &graph.inputs[edge.inputs]);
        step.world.held[button.index()] = false;
        for trigger in machine.variable_ids().filter(|&id| machine[id].kind == Kind::Trigger) {
            step.world.set(trigger, Value::Bool(false));
        }
        step.tick(machine.dt()).log.taken.iter().map(|it| it.id).collect()
    }

    pub(super) fn check_abandoned_timers(&self) {
        let (graph, machine) = (self.graph, self.graph.machine);
        for timer in machine.timer_ids() {
            let Some(owner) = owner_of(machine, timer) else { continue };
            let expires_in = |state: StateId, is_plain: bool| {
                let is_expiry = |it: &Taken| {
                    let transition = &machine[it.id];
                    (machine.is_within(it.source, state) || machine.is_within(state, it.source))
                        && transition.movement != Move::Internal
                        && (!is_plain || transition.guard.condition == Condition::Expired(timer))
                };
                let ticks = graph.all_edges().filter(|it| it.act == Act::Tick);
                ticks.filter(|it| !is_plain || graph.nodes[it.from].is_active(state)).any(|it| {
                    it.log.taken.iter().take(if is_plain { 1 } else { usize::MAX }).any(is_expiry)
                })
            };
            let is_unstarted = |node: usize| graph.nodes[node].timers[timer.index()].is_none();
            let starts = graph.start_nodes().into_iter().filter(|&it| is_unstarted(it)).collect();
            let unstarted = graph.after(starts, |edge| is_unstarted(edge.to));
            let is_abandoned = |is_plain: bool| {
                let is_struck = |leaf: StateId| {
                    machine[leaf].is_leaf()
                        && !machine.can_coexist(leaf, owner)
                        && unstarted.iter().any(|&node| graph.nodes[node].is_active(leaf))
                        && expires_in(leaf, is_plain)
                };
                expires_in(owner, is_plain) && machine.state_ids().any(is_struck)
            };
            let is_found =
                self.of_rule(Rule::AbandonedTimer).any(|it| it.subject == machine[timer].name);
            let is_stopped = machine.actions().any(|it| it == Action::Stop(timer));
            assert!(
                if is_found { is_abandoned(false) } else { is_stopped || !is_abandoned(true) },
                "abandoned-timer, {}",
                self.context
            );
        }
    }
}
