//! The graph of the moves that a cycle could be made of.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;

use crate::analysis::Decided;
use crate::analysis::logic::Set;
use crate::analysis::system::System;
use crate::model::{StateId, TransitionId};

#[derive(Clone, Copy, PartialEq)]
pub struct Arrow {
    pub from: StateId,
    pub transition: TransitionId,
    pub to: StateId,
    /// The inputs with which it may be on a cycle.
    pub inputs: Set,
}

/// By arrow: its strongly connected component, if it is within one.
fn components(arrows: &[Arrow], system: &System) -> Decided<Vec<Option<usize>>> {
    system.budget.charge(6 * arrows.len() as u64)?;
    let mut graph: DiGraph<(), ()> = DiGraph::new();
    let mut nodes = FxHashMap::default();
    let mut ends = Vec::with_capacity(arrows.len());
    for arrow in arrows {
        let [from, to] = [arrow.from, arrow.to]
            .map(|state| *nodes.entry(state).or_insert_with(|| graph.add_node(())));
        graph.add_edge(from, to, ());
        ends.push([from.index(), to.index()]);
    }
    let mut component_of = vec![0; graph.node_count()];
    for (component, nodes) in kosaraju_scc(&graph).into_iter().enumerate() {
        nodes.into_iter().for_each(|node| component_of[node.index()] = component);
    }
    let within = |[from, to]: [usize; 2]| {
        (component_of[from] == component_of[to]).then_some(component_of[from])
    };
    Ok(ends.into_iter().map(within).collect())
}

/// Arrows that each lie on a cycle with every other, by source and then by transition.
pub struct Component {
    pub arrows: Vec<Arrow>,
    /// The inputs that have been decided. The arrows no longer read those.
    pub given: Set,
}

impl Component {
    /// `arrows` have to be in order. So are the components, by their first arrows.
    pub fn split(arrows: Vec<Arrow>, given: Set, system: &System) -> Decided<Vec<Self>> {
        let mut places: FxHashMap<usize, usize> = FxHashMap::default();
        let mut parts: Vec<Self> = Vec::new();
        for (component, arrow) in components(&arrows, system)?.into_iter().zip(arrows) {
            let Some(component) = component else { continue };
            let place = *places.entry(component).or_insert(parts.len());
            if place == parts.len() {
                parts.push(Self { arrows: Vec::new(), given });
            }
            parts[place].arrows.push(arrow);
        }
        Ok(parts)
    }

    pub fn states(&self) -> impl Iterator<Item = StateId> {
        self.arrows.chunk_by(|a, b| a.from == b.from).map(|arrows| arrows[0].from)
    }

    fn arrows_from(&self, state: StateId) -> &[Arrow] {
        let start = self.arrows.partition_point(|arrow| arrow.from < state);
        &self.arrows[start..self.arrows.partition_point(|arrow| arrow.from <= state)]
    }

    /// Lists the simple cycles of `length` whose inputs agree, each from its first state.
    pub fn rounds(
        &self,
        length: usize,
        system: &System,
        may_take: &dyn Fn(TransitionId) -> bool,
        found: &mut Vec<Vec<Arrow>>,
    ) -> Decided<()> {
        let mut walk = Walk { component: self, system, length, may_take, path: Vec::new(), found };
        self.states().try_for_each(|first| walk.extend(first, first, Set::ALL))
    }

    /// Takes from each arrow the values of a single input with which it is on no cycle. This finds
    /// two conditions that contradict each other, however many paths lie between them.
    pub fn narrowed(mut self, system: &System) -> Decided<Vec<Self>> {
        const MOST_INTERVALS: u64 = 64;
        let mut registers = BTreeSet::new();
        for inputs in self.arrows.iter().map(|arrow| arrow.inputs).collect::<BTreeSet<Set>>() {
            registers.extend(system.registers_in(inputs)?);
        }
        for register in registers
            .into_iter()
            .map(|id| &system[id])
            .filter(|it| it.last_interval() < MOST_INTERVALS)
        {
            for interval in 0..=register.last_interval() {
                self.narrow(register.in_intervals(system, interval..=interval)?, system)?;
            }
            self.arrows.retain(|arrow| !arrow.inputs.is_empty());
        }
        Self::split(self.arrows, self.given, system)
    }

    fn narrow(&mut self, value: Set, system: &System) -> Decided<()> {
        let mut open = Vec::new();
        for arrow in &mut self.arrows {
            if system.meets(arrow.inputs, value)? {
                open.push(arrow);
            }
        }
        let arrows: Vec<Arrow> = open.iter().map(|arrow| **arrow).collect();
        for (arrow, component) in open.into_iter().zip(components(&arrows, system)?) {
            if component.is_none() {
                arrow.inputs = system.minus(arrow.inputs, value)?;
            }
        }
        Ok(())
    }

    /// What is left for each value of one bit of input, the more promising last. None if no arrow
    /// reads any. As in DPLL (Davis, Logemann and Loveland 1962), the bit is from the condition
    /// with the fewest left, which comes nearest to forcing it.
    pub fn cases(&self, system: &System) -> Decided<Option<Vec<Self>>> {
        let distinct: BTreeSet<Set> = self.arrows.iter().map(|arrow| arrow.inputs).collect();
        let supports: Vec<_> =
            distinct.into_iter().map(|inputs| system.support(inputs)).collect::<Decided<_>>()?;
        let Some(fewest) = supports.into_iter().filter(|it| !it.is_empty()).min_by_key(Vec::len)
        else {
            return Ok(None);
        };
        let mut cases = Vec::new();
        for value in [true, false] {
            let bit = system.cube([(fewest[0], value)])?;
            let mut arrows = self.arrows.clone();
            for arrow in &mut arrows {
                arrow.inputs = system.given(arrow.inputs, bit)?;
            }
            arrows.retain(|arrow| !arrow.inputs.is_empty());
            cases.push(Self::split(arrows, system.and(self.given, bit.set())?, system)?);
        }
        cases.sort_by_key(|parts| {
            parts.iter().flat_map(|it| &it.arrows).filter(|it| it.inputs == Set::ALL).count()
        });
        Ok(Some(cases.into_iter().flatten().collect()))
    }
}

/// A depth-first search for cycles of one length.
struct Walk<'a, 'm> {
    component: &'a Component,
    system: &'a System<'m>,
    length: usize,
    may_take: &'a dyn Fn(TransitionId) -> bool,
    path: Vec<Arrow>,
    found: &'a mut Vec<Vec<Arrow>>,
}

impl Walk<'_, '_> {
    fn extend(&mut self, first: StateId, from: StateId, inputs: Set) -> Decided<()> {
        let is_last = self.path.len() + 1 == self.length;
        for &arrow in self.component.arrows_from(from) {
            self.system.budget.charge(1)?;
            let is_new = arrow.to > first
                && arrow.to != from
                && self.path.iter().all(|earlier| earlier.from != arrow.to);
            if !(if is_last { arrow.to == first } else { is_new })
                || !(self.may_take)(arrow.transition)
            {
                continue;
            }
            let inputs = self.system.and(inputs, arrow.inputs)?;
            if inputs.is_empty() {
                continue;
            }
            self.path.push(arrow);
            if is_last {
                self.system.budget.charge(20)?;
                self.found.push(self.path.clone());
            } else {
                self.extend(first, arrow.to, inputs)?;
            }
            self.path.pop();
        }
        Ok(())
    }
}
