//! Every run of a small machine, value by value on the engine. The property tests hold the
//! analysis against this, so it shares no code with it.

use rustc_hash::FxHashMap;

use crate::engine::{Runner, Snapshot, Visit};
use crate::model::{EventId, Kind, Machine, StateId, TransitionId, Value, VariableId};
use crate::testing::FLOAT_SAMPLES;

/// A value for each bool, number, enum and button parameter.
pub type Inputs = Vec<(VariableId, Value)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    Tick,
    Send(EventId),
    Travel(StateId),
    /// Of a trigger or a cue.
    Set(VariableId),
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub inputs: usize,
    pub act: Act,
    pub taken: Option<TransitionId>,
    pub to: usize,
}

pub struct Graph<'m> {
    pub machine: &'m Machine,
    pub inputs: Vec<Inputs>,
    pub nodes: Vec<Snapshot>,
    /// By node.
    pub edges: Vec<Vec<Edge>>,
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

/// Whether or not they meet the assumptions.
pub fn all_inputs(machine: &Machine) -> Vec<Inputs> {
    let free = machine
        .variable_ids()
        .filter(|&id| !machine[id].is_var && !samples(&machine[id].kind).is_empty());
    free.fold(vec![Vec::new()], |all: Vec<Inputs>, id| {
        let values = samples(&machine[id].kind);
        all.iter()
            .flat_map(|some| values.iter().map(move |&value| [&some[..], &[(id, value)]].concat()))
            .collect()
    })
}

pub fn acts(machine: &Machine) -> Vec<Act> {
    let signals =
        machine.variable_ids().filter(|&id| matches!(machine[id].kind, Kind::Trigger | Kind::Cue));
    let events = (0..machine.events.len()).map(|place| Act::Send(EventId::new(place)));
    let travel = machine.state_ids().filter(|&id| machine[id].external).map(Act::Travel);
    [Act::Tick].into_iter().chain(events).chain(travel).chain(signals.map(Act::Set)).collect()
}

pub fn with_inputs<'m>(machine: &'m Machine, at: &Snapshot, inputs: &Inputs) -> Runner<'m> {
    let mut runner = Runner::at(machine, at.clone());
    inputs.iter().for_each(|&(id, value)| runner.set(id, value));
    runner
}

pub fn is_assumed(runner: &Runner) -> bool {
    runner.machine().assume.iter().all(|clause| runner.holds(&clause.condition))
}

pub fn perform(runner: &mut Runner, act: Act) -> Option<TransitionId> {
    match act {
        Act::Tick => runner.tick(runner.machine().tick_length(), &mut ()),
        Act::Send(event) => runner.send(event, &[], &mut ()),
        Act::Travel(state) => runner.travel(state, &Vec::new(), &mut ()),
        Act::Set(id) => runner.set(id, Value::Bool(true)),
    }
    runner.taken().next().map(|(id, _)| id)
}

/// A snapshot without what cannot matter again: the inputs, and time past every `after`.
pub fn essence(runner: &Runner, inputs: &Inputs) -> Snapshot {
    let machine = runner.machine();
    let mut snapshot = runner.snapshot().clone();
    inputs.iter().for_each(|&(id, _)| snapshot.values[id.index()] = machine[id].default);
    for frame in
        snapshot.suspended.iter_mut().flat_map(|it| &mut it.visits).chain(&mut snapshot.active)
    {
        let Visit { state, time, .. } = frame;
        let longest =
            machine[*state].outgoing.iter().map(|&id| machine[id].after).max().unwrap_or(0);
        *time = (*time).min(longest.next_multiple_of(machine.tick_length()));
    }
    snapshot
}

impl<'m> Graph<'m> {
    /// None if it has more than `most` nodes.
    pub fn of(machine: &'m Machine, most: usize) -> Option<Self> {
        let start = Runner::start(machine).snapshot().clone();
        let mut inputs = all_inputs(machine);
        inputs.retain(|inputs| is_assumed(&with_inputs(machine, &start, inputs)));
        let is_read = |id| {
            let conditions = machine.transitions.iter().map(|it| &it.guard.condition);
            conditions
                .chain(machine.never.iter().map(|it| &it.condition))
                .any(|it| it.variables().contains(&id))
        };
        let mut acts = acts(machine);
        acts.retain(|act| !matches!(*act, Act::Set(id) if !is_read(id)));
        let mut graph = Self { machine, inputs, nodes: vec![start.clone()], edges: Vec::new() };
        let mut places = FxHashMap::from_iter([(start, 0)]);
        while let Some(node) = graph.nodes.get(graph.edges.len()).cloned() {
            let mut edges = Vec::new();
            for (place, inputs) in graph.inputs.iter().enumerate() {
                for &act in &acts {
                    let mut runner = with_inputs(machine, &node, inputs);
                    let taken = perform(&mut runner, act);
                    let to = *places.entry(essence(&runner, inputs)).or_insert_with_key(|next| {
                        graph.nodes.push(next.clone());
                        graph.nodes.len() - 1
                    });
                    edges.push(Edge { inputs: place, act, taken, to });
                }
            }
            graph.edges.push(edges);
            (graph.nodes.len() <= most).then_some(())?;
        }
        Some(graph)
    }

    pub fn state(&self, node: usize) -> StateId {
        self.nodes[node].active[0].state
    }

    pub fn all_edges(&self) -> impl Iterator<Item = (usize, &Edge)> {
        self.edges
            .iter()
            .enumerate()
            .flat_map(|(node, edges)| edges.iter().map(move |edge| (node, edge)))
    }

    pub fn tick(&self, node: usize, inputs: usize) -> &Edge {
        &self.edges[node][inputs * self.edges[node].len() / self.inputs.len()]
    }

    /// The machine as it is when the transition of `edge` is chosen.
    pub fn before(&self, node: usize, edge: &Edge) -> Runner<'m> {
        let mut runner = with_inputs(self.machine, &self.nodes[node], &self.inputs[edge.inputs]);
        if edge.act == Act::Tick {
            runner.pass_time(self.machine.tick_length());
        }
        runner
    }
}
