//! Every run of a small machine, value by value on the reference interpreter.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::reference::{Log, Step, World};
use crate::model::{Condition, EventId, Kind, Machine, StateId, Value, VariableId};
use crate::testing::FLOAT_SAMPLES;

/// A value for each bool, number, enum and button parameter, and each field.
pub type Inputs = Vec<(VariableId, Value)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    Tick,
    Send(EventId),
    Travel(StateId),
    /// Of a trigger or a cue.
    Set(VariableId),
    /// Of a trigger.
    Clear(VariableId),
}

pub struct Trial {
    pub from: usize,
    pub inputs: usize,
    pub act: Act,
    pub log: Log,
    pub to: usize,
}

pub struct Graph<'m> {
    pub machine: &'m Machine,
    pub inputs: Vec<Inputs>,
    /// One for each way that its rolls can go, with the node that it leads to.
    pub starts: Vec<(Log, usize)>,
    pub nodes: Vec<World>,
    /// By node. Its ticks with rolls of zero come first, in the order of the inputs.
    pub edges: Vec<Vec<Trial>>,
}

pub fn samples(kind: &Kind) -> Vec<Value> {
    match kind {
        Kind::Bool | Kind::Button => vec![Value::Bool(false), Value::Bool(true)],
        Kind::Int { min, max } => (*min..=*max).map(Value::Int).collect(),
        // One with a range is there to be compared with another, and has to lie on each side of that.
        Kind::Float { max, .. } => {
            let offsets: &[f32] = if *max < f32::MAX { &[-0.2, 0.0, 0.2] } else { &[0.0] };
            let around = |sample: f32| offsets.iter().map(move |it| Value::Float(sample + it));
            FLOAT_SAMPLES.into_iter().flat_map(around).collect()
        }
        Kind::Enum { values } => (0..values.len() as u32).map(Value::Enum).collect(),
        Kind::Trigger | Kind::Cue | Kind::Duration { .. } | Kind::Percentage { .. } => Vec::new(),
    }
}

pub fn is_read(machine: &Machine, id: VariableId) -> bool {
    let clauses = machine.never.iter().chain(&machine.assume).map(|it| &it.condition);
    let guards = machine.transitions.iter().map(|it| &it.guard.condition);
    let mut actions = machine.actions();
    guards.chain(clauses).any(|it| it.variables().contains(&id))
        || actions.any(|it| it.source() == Some(id))
}

/// Those that meet the assumptions, for the variables that `counts`.
pub fn all_inputs(machine: &Machine, counts: impl Fn(VariableId) -> bool) -> Vec<Inputs> {
    let free = machine.variable_ids().filter(|&id| {
        !machine[id].is_var
            && !machine[id].is_knob
            && !samples(&machine[id].kind).is_empty()
            && counts(id)
    });
    let mut all = free.fold(vec![Vec::new()], |all: Vec<Inputs>, id| {
        let values = samples(&machine[id].kind);
        all.iter()
            .flat_map(|some| values.iter().map(move |&value| [&some[..], &[(id, value)]].concat()))
            .collect()
    });
    let start = Step::start(machine, &[]).world;
    all.retain(|inputs| {
        let step = with_inputs(machine, &start, inputs);
        machine.assume.iter().all(|clause| step.holds(&clause.condition))
    });
    all
}

pub fn acts(machine: &Machine, counts: impl Fn(VariableId) -> bool) -> Vec<Act> {
    let of_kind = |kind: Kind| {
        machine
            .variable_ids()
            .filter(|&id| machine[id].kind == kind && counts(id))
            .collect::<Vec<_>>()
    };
    let travel = machine.state_ids().filter(|&id| machine[id].external).map(Act::Travel);
    let set = of_kind(Kind::Trigger).into_iter().chain(of_kind(Kind::Cue)).map(Act::Set);
    let clear = of_kind(Kind::Trigger).into_iter().map(Act::Clear);
    [Act::Tick]
        .into_iter()
        .chain(machine.event_ids().map(Act::Send))
        .chain(travel)
        .chain(set)
        .chain(clear)
        .collect()
}

pub fn with_inputs<'m>(machine: &'m Machine, world: &World, inputs: &Inputs) -> Step<'m> {
    let mut world = world.clone();
    inputs.iter().for_each(|&(id, value)| world.set(id, value));
    Step::from(machine, world)
}

/// What `step` comes to with each way that its rolls can go. The first has only rolls of zero.
fn outcomes(step: impl Fn(&[u32]) -> (World, Log)) -> Vec<(World, Log)> {
    let (mut all, mut pending) = (Vec::new(), vec![Vec::new()]);
    while let Some(mut rolls) = pending.pop() {
        let (world, log) = step(&rolls);
        for numbers in &log.rolls[rolls.len()..] {
            pending.extend(numbers[1..].iter().map(|&it| [&rolls[..], &[it]].concat()));
            rolls.push(0);
        }
        all.push((world, log));
    }
    all
}

fn perform(
    machine: &Machine,
    world: &World,
    inputs: &Inputs,
    act: Act,
    rolls: &[u32],
) -> (World, Log) {
    let mut step = with_inputs(machine, world, inputs).rolling(rolls);
    match act {
        Act::Tick => step = step.tick(machine.dt()),
        Act::Send(event) => step = step.send(event, inputs),
        Act::Travel(state) => step = step.travel(state),
        Act::Set(id) => step.world.set(id, Value::Bool(true)),
        Act::Clear(id) => step.world.set(id, Value::Bool(false)),
    }
    inputs.iter().for_each(|&(id, _)| step.world.values[id.index()] = machine[id].default);
    settled(machine, step)
}

/// With a world that lacks what cannot matter again: parts of a tick, and time past every test.
fn settled(machine: &Machine, step: Step) -> (World, Log) {
    let Step { mut world, log, .. } = step;
    let round =
        |time: &mut u64| *time = time.checked_next_multiple_of(machine.dt()).unwrap_or(*time);
    world.waits.iter_mut().for_each(|(_, wait)| round(wait));
    let cap =
        |time: &mut u64, longest: u64| *time = (*time).min(longest.next_multiple_of(machine.dt()));

    for times in world.stack.iter_mut().map(|(times, _)| times).chain([&mut world.times]) {
        for (state, time) in
            machine.state_ids().zip(times).filter_map(|(state, time)| Some((state, time.as_mut()?)))
        {
            let tested =
                machine.transitions.iter().filter(|it| it.wildcard || it.from.contains(&state));
            cap(
                time,
                tested
                    .map(|it| it.before.unwrap_or_default().value.max(it.after.longest()))
                    .max()
                    .unwrap_or(0),
            );
        }
    }
    for (age, length) in world.timers.iter_mut().flatten() {
        round(length);
        cap(age, *length);
    }
    world
        .counts
        .iter_mut()
        .for_each(|((id, _), count)| cap(count, machine[*id].held_for.unwrap_or_default().value));
    world
        .lasting
        .iter_mut()
        .zip(&machine.never)
        .for_each(|(count, clause)| cap(count, clause.held_for.unwrap_or_default().value));
    (world, log)
}

/// Every combination of what `condition` reads, reachable or not.
pub fn worlds_for<'m>(graph: &Graph<'m>, condition: &Condition) -> Vec<Step<'m>> {
    let machine = graph.machine;
    let mut worlds: Vec<World> =
        graph.inputs.iter().map(|it| with_inputs(machine, &graph.nodes[0], it).world).collect();
    let mut vary = |count: usize, change: &dyn Fn(&mut World, usize)| {
        let variant = |world: &World, case: usize| {
            let mut world = world.clone();
            change(&mut world, case);
            world
        };
        worlds =
            worlds.iter().flat_map(|world| (0..count).map(|case| variant(world, case))).collect();
    };
    for id in condition.variables() {
        match &machine[id].kind {
            kind if machine[id].is_var => {
                vary(samples(kind).len(), &|world, case| world.set(id, samples(kind)[case]))
            }
            Kind::Trigger | Kind::Cue => {
                vary(2, &|world, case| world.set(id, Value::Bool(case == 1)))
            }
            Kind::Button => vary(2, &|world, case| world.held[id.index()] = case == 1),
            _ => {}
        }
    }
    for id in condition.timers() {
        vary(3, &|world, case| world.timers[id.index()] = [None, Some((0, 1)), Some((1, 1))][case]);
    }
    for state in condition.states().into_iter().flat_map(|state| machine.subtree(state)) {
        vary(2, &|world, case| world.times[state.index()] = (case == 1).then_some(0));
    }
    worlds.into_iter().map(|world| Step::from(machine, world)).collect()
}

impl Act {
    pub fn is_step(self) -> bool {
        !matches!(self, Self::Set(_) | Self::Clear(_))
    }

    pub fn is_travel(self) -> bool {
        matches!(self, Self::Travel(_))
    }
}

impl<'m> Graph<'m> {
    /// None if it has more than `most` edges.
    pub fn of(machine: &'m Machine, most: usize) -> Option<Self> {
        let (inputs, acts) = (
            all_inputs(machine, |id| is_read(machine, id)),
            acts(machine, |id| is_read(machine, id)),
        );
        let mut places = FxHashMap::default();
        let mut place = |world: World, nodes: &mut Vec<World>| {
            *places.entry(world).or_insert_with_key(|world| {
                nodes.push(world.clone());
                nodes.len() - 1
            })
        };
        let mut nodes = Vec::new();
        let starts = outcomes(|rolls| settled(machine, Step::start(machine, rolls))).into_iter();
        let starts = starts.map(|(world, log)| (log, place(world, &mut nodes))).collect();
        let mut graph = Self { machine, inputs, starts, nodes, edges: Vec::new() };
        while let Some(world) = graph.nodes.get(graph.edges.len()).cloned() {
            let (mut edges, mut luckier) = (Vec::new(), Vec::new());
            for &act in &acts {
                for (inputs, values) in
                    graph.inputs.iter().enumerate().take(if act.is_step() { usize::MAX } else { 1 })
                {
                    let all = outcomes(|rolls| perform(machine, &world, values, act, rolls));
                    let mut trials = all.into_iter().map(|(next, log)| {
                        let to = place(next, &mut graph.nodes);
                        Trial { from: graph.edges.len(), inputs, act, log, to }
                    });
                    edges.extend(trials.next());
                    luckier.extend(trials);
                }
            }
            edges.append(&mut luckier);
            if graph.nodes.len() * edges.len() > most {
                return None;
            }
            graph.edges.push(edges);
        }
        Some(graph)
    }

    pub fn all_edges(&self) -> impl Iterator<Item = &Trial> + Clone {
        self.edges.iter().flatten()
    }

    pub fn tick(&self, node: usize, inputs: usize) -> &Trial {
        &self.edges[node][inputs]
    }

    /// With each way that its rolls can go.
    pub fn ticks(&self, node: usize, inputs: usize) -> impl Iterator<Item = &Trial> {
        self.edges[node].iter().filter(move |it| it.act == Act::Tick && it.inputs == inputs)
    }

    pub fn start_logs(&self) -> impl Iterator<Item = &Log> + Clone {
        self.starts.iter().map(|(log, _)| log)
    }

    pub fn start_nodes(&self) -> Vec<usize> {
        self.starts.iter().map(|&(_, node)| node).collect()
    }

    pub fn input(&self, edge: &Trial, id: VariableId) -> Value {
        self.inputs[edge.inputs]
            .iter()
            .find(|it| it.0 == id)
            .map_or(self.machine[id].default, |it| it.1)
    }

    /// The nodes that the edges which are `followed` lead to from `pending`, and those themselves.
    pub fn after(
        &self,
        mut pending: Vec<usize>,
        followed: impl Fn(&Trial) -> bool,
    ) -> BTreeSet<usize> {
        let mut seen = BTreeSet::new();
        while let Some(node) = pending.pop() {
            if seen.insert(node) {
                pending.extend(
                    self.edges[node].iter().filter(|edge| followed(edge)).map(|edge| edge.to),
                );
            }
        }
        seen
    }

    /// The nodes from which the edges that are `followed` lead to one that is a `goal`.
    pub fn before(
        &self,
        goal: impl Fn(&Trial) -> bool,
        followed: impl Fn(&Trial) -> bool,
    ) -> BTreeSet<usize> {
        let mut sources = vec![Vec::new(); self.nodes.len()];
        let mut pending = Vec::new();
        for edge in self.all_edges().filter(|edge| followed(edge)) {
            sources[edge.to].push(edge.from);
            pending.extend(goal(edge).then_some(edge.from));
        }
        let mut seen = BTreeSet::new();
        while let Some(node) = pending.pop() {
            if seen.insert(node) {
                pending.append(&mut sources[node]);
            }
        }
        seen
    }
}
