//! Where no earlier edge comes first, in a step that takes one edge at most.
//!
//! A trigger that a set does not read can only help an earlier edge to win, so it is taken to be
//! clear. The edges of a source are kept in a tree of unions, so that hundreds of them cost no
//! more than the few that can hold together with the set.

use std::rc::Rc;

use super::conditions::{Instance, Pass};
use super::{Act, Memo, Quantity, System};
use crate::analysis::Decided;
use crate::analysis::logic::Set;
use crate::model::{Kind, StateId, TransitionId, VariableId};
use crate::program::LaneId;

#[derive(Default)]
pub(super) struct Known {
    /// By source, where none is for `"*"`.
    queues: Memo<(Option<StateId>, Act), Rc<Queue>>,
}

/// The edges of one source and one input, in order.
struct Queue {
    source: Option<StateId>,
    edges: Vec<TransitionId>,
    /// Each trigger with the place of an edge that names it, in rising order.
    triggers: Vec<(VariableId, usize)>,
    /// For a range of places: where one of those edges is open with no trigger set, and the same
    /// whatever the state.
    unions: Memo<(usize, usize), (Set, Set)>,
}

impl System<'_> {
    /// The part of `set` in which no edge before `edge` is open, or with none, no edge at all.
    /// `source` is a state that is active in all of `set`, if one is known.
    pub(super) fn unopposed(
        &self,
        mut set: Set,
        act: Act,
        edge: Option<TransitionId>,
        source: Option<StateId>,
    ) -> Decided<Set> {
        let machine = self.machine;
        let is_earlier = |id: &TransitionId| edge.is_none_or(|edge| *id < edge);
        let mut sources: Vec<StateId> = match source {
            Some(source) => {
                machine.lineage(source).skip(1).chain(machine.subtree(source)).collect()
            }
            // All before a `"*"` are often of its kind, and then the states need not be looked at.
            None if edge.is_some_and(|edge| machine.wildcards.get(edge.index()) == Some(&edge)) => {
                Vec::new()
            }
            None => machine.state_ids().collect(),
        };
        self.budget.charge(sources.len() as u64)?;
        sources.retain(|&state| machine[state].transitions.first().is_some_and(is_earlier));
        let wildcard = machine.wildcards.first().is_some_and(is_earlier).then_some(None);
        if sources.is_empty() && wildcard.is_none() {
            return Ok(set);
        }
        let triggers = self.triggers_in(set)?;
        for source in wildcard.into_iter().chain(sources.into_iter().map(Some)) {
            let queue = self
                .priorities
                .queues
                .get((source, act), || Ok(Rc::new(self.queue(source, act))))?;
            let end = queue.edges.partition_point(is_earlier);
            set = self.without_range(set, &queue, (0, queue.edges.len()), end)?;
            for &trigger in &triggers {
                let start = queue.triggers.partition_point(|&(other, _)| other < trigger);
                let woken = queue.triggers[start..]
                    .iter()
                    .take_while(|&&(other, place)| other == trigger && place < end);
                for &(_, place) in woken {
                    set = self.minus(
                        set,
                        self.open_with(Instance { edge: queue.edges[place], source }, &triggers)?,
                    )?;
                }
            }
        }
        Ok(set)
    }

    fn queue(&self, source: Option<StateId>, act: Act) -> Queue {
        let machine = self.machine;
        let all = source.map_or(&machine.wildcards, |source| &machine[source].transitions);
        let edges: Vec<TransitionId> =
            all.iter().copied().filter(|&id| machine[id].answers(act.event())).collect();
        let mut triggers = Vec::new();
        for (place, &id) in edges.iter().enumerate() {
            triggers.extend(machine[id].guard.triggers.iter().map(|&trigger| (trigger, place)));
        }
        triggers.sort_unstable();
        Queue { source, edges, triggers, unions: Memo::default() }
    }

    fn triggers_in(&self, set: Set) -> Decided<Vec<VariableId>> {
        if self.given(set, self.bits.triggers)? == set {
            return Ok(Vec::new());
        }
        let inputs = self.registers_in(set)?.into_iter().filter_map(|id| match self.quantity(id) {
            Quantity::Input(input) => Some(input),
            _ => None,
        });
        Ok(inputs.filter(|&input| self.machine[input].kind == Kind::Trigger).collect())
    }

    /// Where an instance is open while no other triggers are set than some of `set`.
    fn open_with(&self, instance: Instance, set: &[VariableId]) -> Decided<Set> {
        let clear = self.machine[instance.edge]
            .guard
            .triggers
            .iter()
            .filter(|trigger| !set.contains(trigger));
        self.given(
            self.open(instance, Pass::First)?,
            self.bits_of(clear.filter_map(|&trigger| self.register_of(trigger)))?,
        )
    }

    /// Takes out of `set` where an edge is open that lies in `range` and before `end`.
    fn without_range(
        &self,
        set: Set,
        queue: &Queue,
        range: (usize, usize),
        end: usize,
    ) -> Decided<Set> {
        let (first, after_last) = range;
        if first >= end.min(after_last) {
            return Ok(set);
        }
        if after_last <= end {
            let (union, in_any_state) = self.union(queue, range)?;
            return if self.meets(set, in_any_state)? { self.minus(set, union) } else { Ok(set) };
        }
        let middle = first.midpoint(after_last);
        let set = self.without_range(set, queue, (first, middle), end)?;
        self.without_range(set, queue, (middle, after_last), end)
    }

    fn union(&self, queue: &Queue, (first, after_last): (usize, usize)) -> Decided<(Set, Set)> {
        queue.unions.get((first, after_last), || {
            if after_last - first > 1 {
                let middle = first.midpoint(after_last);
                let (one, other) =
                    (self.union(queue, (first, middle))?, self.union(queue, (middle, after_last))?);
                return Ok((self.or(one.0, other.0)?, self.or(one.1, other.1)?));
            }
            let open =
                self.open_with(Instance { edge: queue.edges[first], source: queue.source }, &[])?;
            match queue.source {
                Some(_) => Ok((open, open)),
                None => Ok((
                    open,
                    self.exists(open, self.bits_of(self.id(Quantity::Innermost(LaneId::TOP)))?)?,
                )),
            }
        })
    }
}
