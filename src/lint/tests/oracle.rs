//! Lint against brute force on random machines: no false finding, and no missed one.
//!
//! Each function here restates a rule's definition over the concrete graph of all runs.

use std::collections::BTreeSet;

use crate::analysis::brute_force::{
    Act, Edge, Graph, all_inputs, is_assumed, samples, with_inputs,
};
use crate::engine::{Runner, Snapshot};
use crate::formats::machine_from;
use crate::lint::{Finding, Options, check};
use crate::model::{
    Condition, Kind, Machine, Move, Rule, StateId, TransitionId, Value, VariableId,
};
use crate::testing::{Sketch, seeds};

/// The places of the states or transitions at fault in each finding of a rule.
type Faults = BTreeSet<Vec<usize>>;

#[test]
fn lint_agrees_with_brute_force() {
    let mut fired = BTreeSet::new();
    let (mut compared, mut too_big) = (0, 0);
    for seed in seeds(400) {
        let yaml = Sketch::random(&mut fastrand::Rng::with_seed(seed)).yaml();
        let machine = machine_from(&yaml);
        let findings = check(&machine, &Options { notes: true, ..Options::default() });
        let context = format!("seed {seed}:\n{yaml}\n{findings:#?}");
        assert!(findings.iter().all(|it| it.rule != Rule::AnalysisIncomplete), "{context}");
        let Some(graph) = Graph::of(&machine, 600).filter(|graph| !graph.inputs.is_empty()) else {
            too_big += 1;
            continue;
        };
        compared += 1;
        for (rule, expected) in expected_faults(&graph) {
            let found: Faults = findings
                .iter()
                .filter(|it| it.rule == rule)
                .map(|it| fault(it, &machine))
                .collect();
            assert_eq!(found, expected, "{rule}, {context}");
        }
        check_flicker(&graph, &findings, &context);
        fired.extend(findings.iter().map(|finding| finding.rule));
    }
    println!("compared {compared} machines; {too_big} had too many runs to list");
    assert!(compared > 4 * too_big && fired.len() >= 13, "{fired:?}");
}

fn fault(finding: &Finding, machine: &Machine) -> Vec<usize> {
    let states = || {
        finding.states.iter().map(|id| id.index()).collect::<BTreeSet<_>>().into_iter().collect()
    };
    let transitions = || finding.transitions.iter().map(|id| id.index());
    match finding.rule {
        Rule::UnreachableState | Rule::TrapState | Rule::WildcardEscape | Rule::Chatter => states(),
        Rule::InvariantViolated => Vec::new(),
        Rule::StaleTrigger => vec![machine.variable_named(&finding.subject).unwrap().index()],
        Rule::NondeterministicTransition | Rule::DeadTransition => {
            transitions().next_back().into_iter().collect()
        }
        _ => transitions().collect(),
    }
}

fn expected_faults(graph: &Graph) -> Vec<(Rule, Faults)> {
    let machine = graph.machine;
    let reached: BTreeSet<StateId> = (0..graph.nodes.len()).map(|node| graph.state(node)).collect();
    let live: BTreeSet<TransitionId> =
        graph.all_edges().filter_map(|(_, edge)| edge.taken).collect();
    let duplicates = duplicates(machine);
    let passed_over = passed_over(graph);
    let is_dead = |id: &TransitionId| {
        let sources = &machine[*id].sources;
        let has_source = sources.is_empty() || sources.iter().any(|it| reached.contains(it));
        has_source && ![&live, &duplicates, &passed_over].iter().any(|it| it.contains(id))
    };
    let departures = || {
        graph.all_edges().filter(|&(node, edge)| {
            edge.taken.is_some() && graph.state(edge.to) != graph.state(node)
        })
    };
    let left: BTreeSet<StateId> = departures().map(|(node, _)| graph.state(node)).collect();
    let is_trap = |id: &StateId| {
        !left.contains(id)
            && !machine[*id].is_final
            && !machine[*id].external
            && machine.states.len() > 1
    };
    let has_own = |id: StateId| machine[id].outgoing.iter().any(|&it| !machine[it].wildcard);
    let escapes = |id: &StateId| !has_own(*id) && machine.state_ids().any(has_own);
    let states = |ids: Vec<StateId>| ids.into_iter().map(|id| vec![id.index()]).collect();
    let transitions = |ids: Vec<TransitionId>| ids.into_iter().map(|id| vec![id.index()]).collect();
    let (overlaps, others) = rivals(graph, |id| live.contains(&id) && !duplicates.contains(&id));
    vec![
        (
            Rule::UnreachableState,
            states(machine.state_ids().filter(|id| !reached.contains(id)).collect()),
        ),
        (Rule::TrapState, states(reached.iter().copied().filter(is_trap).collect())),
        (Rule::WildcardEscape, states(left.iter().copied().filter(escapes).collect())),
        (Rule::DeadTransition, transitions(machine.transition_ids().filter(is_dead).collect())),
        (Rule::NondeterministicTransition, transitions(duplicates.iter().copied().collect())),
        (Rule::StackMisuse, transitions(passed_over.iter().copied().collect())),
        (Rule::OverlappingConditions, overlaps),
        (Rule::OrderDependent, others),
        (Rule::InvariantViolated, violations(graph)),
        (Rule::HeldButton, held_buttons(graph)),
        (Rule::OneFrameState, one_frame_states(graph)),
        (Rule::StaleTrigger, stale_triggers(graph)),
        (Rule::Chatter, chatter(graph)),
    ]
}

/// The transitions that answer the act of `edge`, in order.
fn candidates(graph: &Graph, node: usize, edge: &Edge) -> Vec<TransitionId> {
    let machine = graph.machine;
    let answers = |id: &TransitionId| machine[*id].event.map_or(Act::Tick, Act::Send) == edge.act;
    machine[graph.state(node)].outgoing.iter().copied().filter(answers).collect()
}

/// Whether the condition of `id` would hold if `variable` had another value.
fn holds_with(mut runner: Runner, id: TransitionId, variable: VariableId, value: Value) -> bool {
    runner.set(variable, value);
    runner.holds(&runner.machine()[id].guard.condition)
}

fn duplicates(machine: &Machine) -> BTreeSet<TransitionId> {
    let start = Runner::start(machine).snapshot().clone();
    let mut worlds: Vec<_> = all_inputs(machine)
        .iter()
        .map(|it| with_inputs(machine, &start, it))
        .filter(is_assumed)
        .map(|it| it.snapshot().clone())
        .collect();
    for id in machine.variable_ids() {
        let values = match &machine[id].kind {
            kind if machine[id].is_var => samples(kind),
            Kind::Trigger | Kind::Cue | Kind::Button => samples(&Kind::Bool),
            _ => continue,
        };
        let vary = |world: &Snapshot, value: Value| {
            let mut world = world.clone();
            match machine[id].kind {
                Kind::Button => world.held = if value.is_true() { vec![id] } else { Vec::new() },
                _ => world.values[id.index()] = value,
            }
            world
        };
        worlds = worlds
            .iter()
            .flat_map(|world| values.iter().map(|&value| vary(world, value)))
            .collect();
    }
    let worlds: Vec<Runner> = worlds.into_iter().map(|world| Runner::at(machine, world)).collect();
    let table = |id: TransitionId| {
        worlds.iter().map(|it| it.holds(&machine[id].guard.condition)).collect::<Vec<_>>()
    };
    let tables: Vec<Vec<bool>> = machine.transition_ids().map(table).collect();
    let clash = |a: TransitionId, b: TransitionId| {
        let (first, later) = (&machine[a], &machine[b]);
        first.sources.iter().any(|source| later.sources.contains(source))
            && (first.event, first.after) == (later.event, later.after)
            && tables[a.index()] == tables[b.index()]
            && tables[a.index()].contains(&true)
            && !first.has_outcome_of(later)
            && !later.guard.is_else
            && (first.wildcard || !later.wildcard)
    };
    machine
        .transition_ids()
        .filter(|&b| machine.transition_ids().any(|a| a < b && clash(a, b)))
        .collect()
}

fn passed_over(graph: &Graph) -> BTreeSet<TransitionId> {
    let mut found = BTreeSet::new();
    for (node, edge) in graph.all_edges() {
        let runner = graph.before(node, edge);
        let skipped =
            candidates(graph, node, edge).into_iter().take_while(|&id| Some(id) != edge.taken);
        found.extend(skipped.filter(|&id| {
            runner.time_in_state() >= graph.machine[id].after
                && runner.holds(&graph.machine[id].guard.condition)
        }));
    }
    found
}

fn rivals(graph: &Graph, counts: impl Fn(TransitionId) -> bool) -> (Faults, Faults) {
    let machine = graph.machine;
    let (mut overlaps, mut others) = (Faults::new(), Faults::new());
    for (node, edge) in graph.all_edges() {
        let Some(taken) = edge.taken else { continue };
        let runner = graph.before(node, edge);
        for id in candidates(graph, node, edge).into_iter().filter(|&id| id > taken && counts(id)) {
            let (first, later) = (&machine[taken], &machine[id]);
            if runner.is_open(id) && !later.guard.is_else && !first.has_outcome_of(later) {
                let reads = |it: &Condition| (it.variables(), it.edges());
                let is_related = first.event.is_some()
                    || reads(&first.guard.condition) == reads(&later.guard.condition);
                let is_overlap = is_related && first.wildcard == later.wildcard;
                if is_overlap { &mut overlaps } else { &mut others }
                    .insert(vec![taken.index(), id.index()]);
            }
        }
    }
    (overlaps, others)
}

fn violations(graph: &Graph) -> Faults {
    let violates = |(_, edge): &(usize, &Edge)| {
        let after = with_inputs(graph.machine, &graph.nodes[edge.to], &graph.inputs[edge.inputs]);
        edge.act == Act::Tick
            && graph.machine.never.iter().any(|clause| after.holds(&clause.condition))
    };
    graph.all_edges().filter(violates).take(1).map(|_| Vec::new()).collect()
}

fn held_buttons(graph: &Graph) -> Faults {
    let machine = graph.machine;
    let Some(button) = machine.variable_named("fire") else { return Faults::new() };
    let by_the_button = |node: usize, edge: &Edge| {
        let id = edge.taken.filter(|_| edge.act == Act::Tick)?;
        let runner = graph.before(node, edge);
        let is_held = runner.value(button).is_true();
        (is_held && !holds_with(runner, id, button, Value::Bool(false))).then_some(id)
    };
    let mut found = Faults::new();
    for (node, edge) in
        graph.all_edges().filter(|&(node, edge)| graph.state(node) != graph.state(edge.to))
    {
        let is_press = |id: &TransitionId| {
            !graph.nodes[node].was_held(button)
                && machine[*id].guard.condition.edges().contains(&(button, true))
        };
        let Some(first) = by_the_button(node, edge).filter(is_press) else { continue };
        for next in reachable(graph, vec![edge.to], |edge| matches!(edge.act, Act::Set(_))) {
            let changes = |id: &TransitionId| {
                machine[*id].movement != Move::Internal
                    && machine[*id].movement.target() != Some(graph.state(next))
            };
            let seconds = graph.edges[next]
                .iter()
                .filter_map(|edge| by_the_button(next, edge))
                .filter(changes);
            found.extend(seconds.map(|second| {
                if first == second {
                    vec![first.index()]
                } else {
                    vec![first.index(), second.index()]
                }
            }));
        }
    }
    found
}

fn reachable(
    graph: &Graph,
    mut pending: Vec<usize>,
    follows: impl Fn(&Edge) -> bool,
) -> BTreeSet<usize> {
    let mut seen = BTreeSet::new();
    while let Some(node) = pending.pop() {
        if seen.insert(node) {
            pending
                .extend(graph.edges[node].iter().filter(|edge| follows(edge)).map(|edge| edge.to));
        }
    }
    seen
}

fn one_frame_states(graph: &Graph) -> Faults {
    let machine = graph.machine;
    let (mut entered, mut lasting) = (BTreeSet::new(), BTreeSet::new());
    for (node, edge) in graph.all_edges() {
        let Some(id) = edge.taken.filter(|&id| machine[id].movement.target().is_some()) else {
            continue;
        };
        let next = graph
            .tick(edge.to, edge.inputs)
            .taken
            .map_or(Move::Internal, |it| machine[it].movement);
        entered.insert((graph.state(node), id));
        if next == Move::Internal || next.target() == Some(graph.state(edge.to)) {
            lasting.insert((graph.state(node), id));
        }
    }
    entered.difference(&lasting).map(|(_, id)| vec![id.index()]).collect()
}

fn stale_triggers(graph: &Graph) -> Faults {
    let machine = graph.machine;
    let fires_late = |&trigger: &VariableId| {
        let uses = |id: &TransitionId| machine[*id].guard.triggers.contains(&trigger);
        let is_set = |node: usize| graph.nodes[node].values[trigger.index()].is_true();
        let is_stranded =
            |&node: &usize| is_set(node) && !machine[graph.state(node)].outgoing.iter().any(uses);
        let pending =
            reachable(graph, (0..graph.nodes.len()).filter(is_stranded).collect(), |edge| {
                is_set(edge.to)
            });
        graph.all_edges().filter(|(node, _)| pending.contains(node)).any(|(node, edge)| {
            edge.taken.is_some_and(|id| {
                !holds_with(graph.before(node, edge), id, trigger, Value::Bool(false))
            })
        })
    };
    let triggers = machine.variable_ids().filter(|&id| machine[id].kind == Kind::Trigger);
    triggers.filter(fires_late).map(|id| vec![id.index()]).collect()
}

fn chatter(graph: &Graph) -> Faults {
    let machine = graph.machine;
    let thresholds = |edge: &Edge| {
        let mut found = Vec::new();
        let is_plain = |id: &TransitionId| {
            edge.act == Act::Tick
                && machine[*id].after == 0
                && matches!(machine[*id].movement, Move::To(_))
        };
        if let Some(id) = edge.taken.filter(is_plain) {
            machine[id].guard.condition.for_each_term(&mut |term| match *term {
                Condition::Compare(read, op, value)
                    if !op.is_equality() && !machine[read].is_var =>
                {
                    found.push((id, read, value))
                }
                _ => {}
            });
        }
        found
    };
    let has_trigger = |node: usize| {
        machine.variable_ids().any(|id| {
            machine[id].kind == Kind::Trigger && graph.nodes[node].values[id.index()].is_true()
        })
    };
    let mut found = Faults::new();
    for (node, edge) in graph
        .all_edges()
        .filter(|&(node, edge)| !has_trigger(node) && graph.state(node) != graph.state(edge.to))
    {
        for (there, read, threshold) in thresholds(edge) {
            let values = samples(&machine[read].kind);
            let place = |value: Value| values.iter().position(|&it| it == value).unwrap();
            let one = graph.before(node, edge).value(read);
            for (inputs, changed) in graph.inputs.iter().enumerate() {
                let other = changed.iter().find(|it| it.0 == read).unwrap().1;
                let only_it_differs = changed
                    .iter()
                    .zip(&graph.inputs[edge.inputs])
                    .all(|(a, b)| a == b || a.0 == read);
                let widest = if matches!(threshold, Value::Float(_)) { 2 } else { 1 };
                let are_neighbours =
                    [one, other].iter().all(|&it| place(it).abs_diff(place(threshold)) <= 1)
                        && place(one).abs_diff(place(other)) <= widest;
                let back = graph.tick(edge.to, inputs);
                if only_it_differs
                    && are_neighbours
                    && graph.state(back.to) == graph.state(node)
                    && !holds_with(graph.before(node, edge), there, read, other)
                    && thresholds(back).first().is_some_and(|&(id, ..)| {
                        !holds_with(graph.before(edge.to, back), id, read, one)
                    })
                {
                    let (a, b) = (graph.state(node).index(), graph.state(edge.to).index());
                    found.insert(vec![a.min(b), a.max(b)]);
                }
            }
        }
    }
    found
}

/// Each reported cycle is a real one, and each real one shares a transition with a reported one.
fn check_flicker(graph: &Graph, findings: &[Finding], context: &str) {
    let mut cycles: BTreeSet<BTreeSet<TransitionId>> = BTreeSet::new();
    for inputs in 0..graph.inputs.len() {
        let mut is_visited = vec![false; graph.nodes.len()];
        for start in 0..graph.nodes.len() {
            let (mut node, mut path) = (start, Vec::new());
            while !std::mem::replace(&mut is_visited[node], true) {
                let edge = graph.tick(node, inputs);
                let Some(id) =
                    edge.taken.filter(|&id| graph.machine[id].movement != Move::Internal)
                else {
                    break;
                };
                path.push((node, id));
                node = edge.to;
                if let Some(place) = path.iter().position(|&(earlier, _)| earlier == node) {
                    cycles.insert(path[place..].iter().map(|&(_, id)| id).collect());
                }
            }
        }
    }
    let flickers = findings.iter().filter(|finding| finding.rule == Rule::Flicker);
    let reported: Vec<BTreeSet<TransitionId>> =
        flickers.map(|it| it.transitions.iter().copied().collect()).collect();
    assert!(
        reported.iter().all(|cycle| cycles.contains(cycle)),
        "a false flicker, {cycles:?}, {context}"
    );
    let is_reported = |cycle: &BTreeSet<_>| reported.iter().any(|it| !it.is_disjoint(cycle));
    assert!(cycles.iter().all(is_reported), "a missed flicker, {cycles:?}, {context}");
}
