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
    pub start: Log,
    pub nodes: Vec<World>,
    /// By node. Its ticks come first, in the order of the inputs.
    pub edges: Vec<Vec<Trial>>,
}

pub fn samples(kind: &Kind) -> Vec<Value> {
    match kind {
        Kind::Bool | Kind::Button => vec![Value::Bool(false), Value::Bool(true)],
        Kind::Int { min, max } => (*min..=*max).map(Value::Int).collect(),
        Kind::Float { .. } => FLOAT_SAMPLES.map(Value::Float).to_vec(),
        Kind::Enum { values } => (0..values.len() as u32).map(Value::Enum).collect(),
        Kind::Trigger | Kind::Cue => Vec::new(),
    }
}

pub fn is_read(machine: &Machine, id: VariableId) -> bool {
    let clauses = machine.never.iter().chain(&machine.assume).map(|it| &it.condition);
    machine
        .transitions
        .iter()
        .map(|it| &it.guard.condition)
        .chain(clauses)
        .any(|it| it.variables().contains(&id))
}

/// Those that meet the assumptions, for the variables that `counts`.
pub fn all_inputs(machine: &Machine, counts: impl Fn(VariableId) -> bool) -> Vec<Inputs> {
    let free = machine
        .variable_ids()
        .filter(|&id| !machine[id].is_var && !samples(&machine[id].kind).is_empty() && counts(id));
    let mut all = free.fold(vec![Vec::new()], |all: Vec<Inputs>, id| {
        let values = samples(&machine[id].kind);
        all.iter()
            .flat_map(|some| values.iter().map(move |&value| [&some[..], &[(id, value)]].concat()))
            .collect()
    });
    let start = Step::start(machine).world;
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

/// The step, and then a world without what cannot matter again: the inputs, and time past every test.
pub fn perform(machine: &Machine, world: &World, inputs: &Inputs, act: Act) -> (World, Log) {
    let mut step = with_inputs(machine, world, inputs);
    match act {
        Act::Tick => step = step.tick(machine.dt()),
        Act::Send(event) => step = step.send(event, inputs),
        Act::Travel(state) => step = step.travel(state),
        Act::Set(id) => step.world.set(id, Value::Bool(true)),
        Act::Clear(id) => step.world.set(id, Value::Bool(false)),
    }
    let Step { mut world, log, .. } = step;
    let cap =
        |time: &mut u64, longest: u64| *time = (*time).min(longest.next_multiple_of(machine.dt()));
    inputs.iter().for_each(|&(id, _)| world.values[id.index()] = machine[id].default);
    for times in world.stack.iter_mut().map(|(times, _)| times).chain([&mut world.times]) {
        for (state, time) in
            machine.state_ids().zip(times).filter_map(|(state, time)| Some((state, time.as_mut()?)))
        {
            let tested =
                machine.transitions.iter().filter(|it| it.wildcard || it.from.contains(&state));
            cap(time, tested.map(|it| it.before.unwrap_or(it.after)).max().unwrap_or(0));
        }
    }
    for (age, timer) in world.timers.iter_mut().zip(&machine.timers) {
        age.iter_mut().for_each(|age| cap(age, timer.lasts));
    }
    world
        .counts
        .iter_mut()
        .for_each(|((id, _), count)| cap(count, machine[*id].held_for.unwrap_or(0)));
    world
        .lasting
        .iter_mut()
        .zip(&machine.never)
        .for_each(|(count, clause)| cap(count, clause.held_for.unwrap_or(0)));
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
        vary(3, &|world, case| {
            world.timers[id.index()] = [None, Some(0), Some(machine[id].lasts)][case]
        });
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
        let Step { world, log, .. } = Step::start(machine);
        let (inputs, acts) = (
            all_inputs(machine, |id| is_read(machine, id)),
            acts(machine, |id| is_read(machine, id)),
        );
        let mut places = FxHashMap::from_iter([(world.clone(), 0)]);
        let mut graph = Self { machine, inputs, start: log, nodes: vec![world], edges: Vec::new() };
        while let Some(world) = graph.nodes.get(graph.edges.len()).cloned() {
            let mut edges = Vec::new();
            for &act in &acts {
                for (inputs, values) in
                    graph.inputs.iter().enumerate().take(if act.is_step() { usize::MAX } else { 1 })
                {
                    let (next, log) = perform(machine, &world, values, act);
                    let to = *places.entry(next).or_insert_with_key(|next| {
                        graph.nodes.push(next.clone());
                        graph.nodes.len() - 1
                    });
                    edges.push(Trial { from: graph.edges.len(), inputs, act, log, to });
                }
            }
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
