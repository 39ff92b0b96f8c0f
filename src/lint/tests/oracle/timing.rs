//! The rules about what happens from one tick to the next.

use std::collections::BTreeSet;

use super::Oracle;
use crate::model::{
    Condition, Kind, Machine, Move, Rule, StateId, TransitionId, Value, VariableId,
};
use crate::testing::oracles::brute_force::{Act, Trial, samples, with_inputs};
use crate::testing::oracles::reference::Taken;

impl Oracle<'_> {
    pub(super) fn check_held_buttons(&self) {
        let (graph, machine) = (self.graph, self.graph.machine);
        let Some(button) = machine.variable_named("fire") else { return };
        let by_the_button = |edge: &'_ Trial| {
            let counts = |it: &&Taken| {
                edge.act == Act::Tick
                    && it.needed.contains(&button)
                    && machine[it.id].movement != Move::Internal
            };
            edge.log.taken.iter().filter(counts).map(|it| (it.id, it.source)).collect::<Vec<_>>()
        };
        let mut expected = BTreeSet::new();
        for edge in graph.all_edges().filter(|edge| !graph.nodes[edge.from].held[button.index()]) {
            for (first, source) in by_the_button(edge)
                .into_iter()
                .filter(|it| machine[it.0].guard.condition.edges().contains(&(button, true)))
            {
                let between = graph.after(vec![edge.to], |edge| !edge.act.is_step());
                for (second, state) in
                    between.into_iter().flat_map(|node| &graph.edges[node]).flat_map(by_the_button)
                {
                    let is_led_to = machine[first]
                        .movement
                        .target()
                        .is_none_or(|it| is_in_line(machine, it, state));
                    if is_led_to
                        && state != source
                        && machine[second].movement.target() != Some(state)
                    {
                        expected.insert(BTreeSet::from([first, second]));
                    }
                }
            }
        }
        self.agree(Rule::HeldButton, |it| it.transitions.iter().copied().collect(), expected);
    }

    pub(super) fn check_one_frame_states(&self) {
        let (graph, machine) = (self.graph, self.graph.machine);
        let (mut entered, mut lasting) = (BTreeSet::new(), BTreeSet::new());
        for (edge, taken) in
            graph.all_edges().flat_map(|edge| edge.log.taken.iter().map(move |taken| (edge, taken)))
        {
            let Some(target) =
                machine[taken.id].movement.target().filter(|&it| !machine[it].instant)
            else {
                continue;
            };
            if graph.nodes[edge.to].is_active(target) {
                entered.insert((taken.id, taken.source));
                if graph.ticks(edge.to, edge.inputs).any(|it| graph.nodes[it.to].is_active(target))
                {
                    lasting.insert((taken.id, taken.source));
                }
            }
        }
        self.agree(
            Rule::OneFrameState,
            |it| machine.lead_of(it.transitions[0]),
            entered.difference(&lasting).map(|it| machine.lead_of(it.0)),
        );
    }

    pub(super) fn check_stale_triggers(&self) {
        let (graph, machine) = (self.graph, self.graph.machine);
        let mut expected = Vec::new();
        for trigger in machine
            .variable_ids()
            .filter(|&id| machine[id].kind == Kind::Trigger && machine[id].lasts.is_none())
        {
            let users = machine
                .transition_ids()
                .filter(|&id| machine[id].guard.triggers.contains(&trigger));
            let sources: Vec<StateId> = users.flat_map(|id| machine.sources(id)).collect();
            let is_set = |node: usize| graph.nodes[node].values[trigger.index()].is_true();
            let fires =
                |edge: &Trial| edge.log.taken.iter().any(|taken| taken.needed.contains(&trigger));
            let pending = graph.before(fires, |edge| is_set(edge.from));
            let deaf = pending
                .into_iter()
                .map(|node| &graph.nodes[node])
                .filter(|world| !sources.iter().any(|&it| world.is_active(it)));
            let counts = |&it: &StateId| {
                machine[it].is_leaf()
                    && !sources.iter().all(|&source| machine.can_coexist(source, it))
            };
            let set_in: BTreeSet<StateId> = deaf
                .flat_map(|world| machine.state_ids().filter(|&it| world.is_active(it)))
                .filter(counts)
                .collect();
            let names: Vec<&str> = set_in.iter().map(|&it| machine[it].name.as_str()).collect();
            if !names.is_empty() {
                expected.push(format!(
                    "`{}` set in {}",
                    machine[trigger].name,
                    crate::model::name::listed(names, "or")
                ));
            }
        }
        self.agree(
            Rule::StaleTrigger,
            |it| it.message.split(" stays").next().unwrap().to_owned(),
            expected,
        );
    }

    /// Where a step takes several transitions, the witness alone vouches for a finding.
    pub(super) fn check_chatter(&self) {
        let (graph, machine) = (self.graph, self.graph.machine);
        if machine.states.iter().any(|state| state.parallel || state.instant)
            || !machine.timers.is_empty()
        {
            return;
        }
        let plain = |edge: &Trial| {
            let taken = edge
                .log
                .taken
                .first()
                .filter(|it| edge.act == Act::Tick && !thresholds(machine, it.id).is_empty())?;
            Some((taken.id, taken.source, machine[taken.id].movement.target()?))
        };
        let holds_with = |edge: &Trial, id: TransitionId, read: VariableId, value: Value| {
            let mut step =
                with_inputs(machine, &graph.nodes[edge.from], &graph.inputs[edge.inputs]);
            step.world.set(read, value);
            step.holds(&machine[id].guard.condition)
        };
        let has_trigger = |node: usize| {
            machine.variable_ids().any(|id| {
                machine[id].kind == Kind::Trigger && graph.nodes[node].values[id.index()].is_true()
            })
        };
        let mut expected = BTreeSet::new();
        for edge in graph.all_edges().filter(|edge| !has_trigger(edge.from)) {
            let Some((there, source, target)) = plain(edge).filter(|it| it.1 != it.2) else {
                continue;
            };
            for (read, threshold) in thresholds(machine, there) {
                let values = samples(&machine[read].kind);
                let place = |value: Value| values.iter().position(|&it| it == value).unwrap();
                for back in (0..graph.inputs.len()).map(|inputs| graph.tick(edge.to, inputs)) {
                    let (one, other) = (graph.input(edge, read), graph.input(back, read));
                    let only_it_differs = graph.inputs[back.inputs]
                        .iter()
                        .zip(&graph.inputs[edge.inputs])
                        .all(|(a, b)| a == b || a.0 == read);
                    let widest = if matches!(threshold, Value::Float(_)) { 2 } else { 1 };
                    let are_neighbours =
                        [one, other].iter().all(|&it| place(it).abs_diff(place(threshold)) <= 1)
                            && place(one).abs_diff(place(other)) <= widest;
                    let returns = plain(back).is_some_and(|(id, from, to)| {
                        (from, to) == (target, source) && !holds_with(back, id, read, one)
                    });
                    if only_it_differs
                        && are_neighbours
                        && returns
                        && !holds_with(edge, there, read, other)
                    {
                        expected.insert(BTreeSet::from([source, target]));
                    }
                }
            }
        }
        self.agree(Rule::Chatter, |it| it.states.iter().copied().collect(), expected);
    }

    /// Whether it has rolls, and is among moves that go on for ever whichever way those go.
    fn goes_on_with_any_luck(&self, cycle: &BTreeSet<TransitionId>) -> bool {
        let graph = self.graph;
        (0..graph.inputs.len()).any(|inputs| {
            let mut restless: BTreeSet<usize> = (0..graph.nodes.len()).collect();
            let goes_on = |edge: &Trial, restless: &BTreeSet<usize>| {
                !edge.log.arrivals.is_empty() && restless.contains(&edge.to)
            };
            while let Some(&calm) = restless
                .iter()
                .find(|&&node| !graph.ticks(node, inputs).all(|it| goes_on(it, &restless)))
            {
                restless.remove(&calm);
            }
            let ticks = restless.iter().flat_map(|&node| graph.ticks(node, inputs));
            let logs: Vec<_> = ticks.map(|it| &it.log).collect();
            let is_taken =
                |id: &TransitionId| logs.iter().flat_map(|it| &it.taken).any(|it| it.id == *id);
            logs.iter().any(|it| !it.rolls.is_empty()) && cycle.iter().all(is_taken)
        })
    }

    /// Each reported cycle is a real one, and the ticks of each real one take a transition of a reported one.
    pub(super) fn check_flicker(&self) {
        let (graph, machine) = (self.graph, self.graph.machine);
        let region_of =
            |state: StateId| machine.lineage(state).find(|&outer| machine.is_region(outer));
        let regions: BTreeSet<Option<StateId>> = machine.state_ids().map(region_of).collect();
        let (mut cycles, mut rounds): (
            BTreeSet<BTreeSet<TransitionId>>,
            BTreeSet<BTreeSet<TransitionId>>,
        ) = Default::default();
        for (inputs, &region) in
            (0..graph.inputs.len()).flat_map(|inputs| regions.iter().map(move |it| (inputs, it)))
        {
            let mut is_visited = vec![false; graph.nodes.len()];
            for start in 0..graph.nodes.len() {
                let (mut node, mut path) = (start, Vec::new());
                while !std::mem::replace(&mut is_visited[node], true) {
                    let edge = graph.tick(node, inputs);
                    let moves =
                        edge.log.taken.iter().filter(|it| {
                            it.arrivals.iter().any(|&state| region_of(state) == region)
                        });
                    let moves: Vec<TransitionId> = moves.map(|taken| taken.id).collect();
                    if moves.is_empty() || edge.log.rolls.iter().any(|it| it.len() > 1) {
                        break;
                    }
                    path.push((node, moves));
                    node = edge.to;
                    // A trigger that is still set is not an input held still.
                    let is_quiet = machine.variable_ids().all(|id| {
                        machine[id].kind != Kind::Trigger
                            || !graph.nodes[node].values[id.index()].is_true()
                    });
                    if let Some(place) =
                        path.iter().position(|&(earlier, _)| earlier == node).filter(|_| is_quiet)
                    {
                        cycles.insert(
                            path[place..].iter().flat_map(|(_, moves)| moves).copied().collect(),
                        );
                        let taken = path[place..]
                            .iter()
                            .flat_map(|&(node, _)| &graph.tick(node, inputs).log.taken);
                        rounds.insert(taken.map(|it| it.id).collect());
                    }
                }
            }
        }
        let reported: Vec<BTreeSet<TransitionId>> = self
            .of_rule(Rule::Flicker)
            .map(|it| it.transitions.iter().copied().collect())
            .collect();
        let is_real =
            |cycle: &BTreeSet<_>| cycles.contains(cycle) || self.goes_on_with_any_luck(cycle);
        assert!(reported.iter().all(is_real), "a false flicker, {cycles:?}, {}", self.context);
        let is_reported = |cycle: &BTreeSet<_>| reported.iter().any(|it| !it.is_disjoint(cycle));
        assert!(rounds.iter().all(is_reported), "a missed flicker, {cycles:?}, {}", self.context);
    }
}

fn is_in_line(machine: &Machine, one: StateId, other: StateId) -> bool {
    machine.is_within(one, other) || machine.is_within(other, one)
}

/// Those of a `to` that waits for nothing.
fn thresholds(machine: &Machine, id: TransitionId) -> Vec<(VariableId, Value)> {
    let (transition, mut found) = (&machine[id], Vec::new());
    if transition.after.is_zero()
        && transition.chance.is_none()
        && transition.share.is_none()
        && transition.held_for.is_none()
        && matches!(transition.movement, Move::To(_))
    {
        transition.guard.condition.for_each_term(&mut |term| match *term {
            Condition::Compare(read, comparison, value)
                if !comparison.is_equality() && !machine[read].is_var =>
            {
                found.push((read, value))
            }
            _ => {}
        });
    }
    found
}
