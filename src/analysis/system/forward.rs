//! Where a step leads from a set of situations.

use rustc_hash::FxHashMap;

use super::conditions::{Instance, Pass};
use super::{Act, Quantity, Query, RegisterId, Scratch, System};
use crate::analysis::Decided;
use crate::analysis::logic::{Cube, Set};
use crate::model::{StateId, TransitionId, VariableId};

impl System<'_> {
    /// Where a step that is as `query` asks leads from `set`. Its probe can only be for arrivals.
    pub fn after(&self, query: Query, set: Set) -> Decided<Set> {
        let (around, arrivals) = (self.around_passes(query.act)?, query.watch().arrivals);
        let set = self.all([Ok(set), Ok(self.bits.scratch.set()), self.allowed_by(&query)])?;
        let mut set = self.image(&around.head, set, arrivals)?;
        set =
            self.pass_image(&self.candidates(query.act, query.states)?, Pass::First, set, &query)?;
        if self.program.has_instant_passes() {
            set = self.instant_passes_image(set, &query)?;
        }
        set = self.and(self.image(&around.tail, set, None)?, query.after)?;
        if arrivals.is_some() {
            set = self.and(set, self.scratch(Scratch::Mark)?)?;
        }
        set = self.exists(set, self.bits.scratch)?;
        if query.forgets_inputs { self.exists(set, self.bits.inputs) } else { Ok(set) }
    }

    /// The edges of a step's first pass that have a source among `states`, in order.
    pub fn candidates(&self, act: Act, states: Option<&[StateId]>) -> Decided<Vec<TransitionId>> {
        let machine = self.machine;
        let mut edges: Vec<TransitionId> = match (act, states) {
            (Act::Travel(_), _) => return Ok(Vec::new()),
            (_, None) => machine.transition_ids().collect(),
            (_, Some(states)) => states
                .iter()
                .flat_map(|&state| &machine[state].transitions)
                .chain(&machine.wildcards)
                .copied()
                .collect(),
        };
        self.budget.charge(edges.len() as u64 / 4)?;
        edges.retain(|&id| machine[id].answers(act.event()));
        edges.sort();
        edges.dedup();
        Ok(edges)
    }

    /// The tick, and the events that a transition from one of `states` answers.
    pub fn acts_in(&self, states: &[StateId]) -> Vec<Act> {
        let machine = self.machine;
        let edges =
            states.iter().flat_map(|&state| &machine[state].transitions).chain(&machine.wildcards);
        let mut acts: Vec<Act> =
            edges.flat_map(|&id| Act::answered_by(&machine[id])).chain([Act::Tick]).collect();
        acts.sort_unstable();
        acts.dedup();
        acts
    }

    fn instant_passes_image(&self, mut set: Set, query: &Query) -> Decided<Set> {
        let (fresh, prelude) = (self.has_fresh_leaf()?, self.before_instant_pass()?);
        let mut done = Set::NONE;
        while !set.is_empty() {
            done = self.or(done, self.minus(set, fresh)?)?;
            set = self.image(&prelude, self.and(set, fresh)?, None)?;
            set = self.pass_image(&self.inventory.instant_edges, Pass::Instant, set, query)?;
        }
        Ok(done)
    }

    fn pass_image(
        &self,
        edges: &[TransitionId],
        pass: Pass,
        mut set: Set,
        query: &Query,
    ) -> Decided<Set> {
        let has_one_lane = self.program.layout.lanes.len() == 1;
        let local = if pass == Pass::First && query.forgets_inputs {
            self.inputs_of_the_pass_alone(edges, true)
        } else {
            Vec::new()
        };
        let all_local = self.bits_of(local.iter().map(|&(_, id)| id))?;
        let mut local = local.into_iter().peekable();
        // With one lane, taking an edge ends the pass.
        let mut ended = Set::NONE;
        for &edge in edges {
            // An edge is taken from one source at most.
            let mut has_taken = Set::NONE;
            for instance in self.instances(edge) {
                let open = self.open(instance, pass)?;
                let taking = if self.meets(set, open)? { self.and(set, open)? } else { Set::NONE };
                set = self.after_missing(instance, pass, self.minus(set, taking)?)?;
                if taking.is_empty() || query.avoids.is_some_and(|avoids| avoids(edge)) {
                    continue;
                }
                let moved = self.image(&self.effects(instance)?, taking, query.watch().arrivals)?;
                if has_one_lane {
                    ended = self.or(ended, self.exists(moved, all_local)?)?;
                } else {
                    has_taken = self.or(has_taken, moved)?;
                }
            }
            set = self.or(set, has_taken)?;
            set = self.exists(set, self.inputs_done_with(edge, &mut local)?)?;
        }
        self.or(set, ended)
    }

    fn after_missing(&self, instance: Instance, pass: Pass, set: Set) -> Decided<Set> {
        let missed = self.and(set, self.missing(instance, pass)?)?;
        if missed.is_empty() {
            return Ok(set);
        }
        self.or(
            self.minus(set, missed)?,
            self.image(&self.effects_of_a_miss(instance)?, missed, None)?,
        )
    }

    /// The inputs that nothing in the step touches but `edges`, each with the last of those that does,
    /// or else with the first. Forgetting each as soon as it has been read keeps the sets small.
    pub(super) fn inputs_of_the_pass_alone(
        &self,
        edges: &[TransitionId],
        by_last: bool,
    ) -> Vec<(TransitionId, RegisterId)> {
        let machine = self.machine;
        let mut readers: FxHashMap<VariableId, TransitionId> = FxHashMap::default();
        for &edge in edges {
            machine[edge].guard.condition.for_each_term(&mut |term| {
                for variable in term.operands() {
                    let reader = readers.entry(variable).or_insert(edge);
                    if by_last {
                        *reader = edge;
                    }
                }
            });
        }
        readers.retain(|variable, _| {
            !self.inventory.outlast_the_pass.contains(variable)
                && !self.environment.never_sets.contains(variable)
        });
        let inputs = readers
            .into_iter()
            .filter_map(|(variable, edge)| Some((edge, self.id(Quantity::Input(variable))?)));
        let mut inputs: Vec<_> = inputs.collect();
        inputs.sort_unstable();
        if !by_last {
            inputs.reverse();
        }
        inputs
    }

    /// Takes those of `edge` from the front of such a list. With one lane the states lie above all
    /// inputs and keep them apart, so only triggers are worth the trouble.
    pub(super) fn inputs_done_with(
        &self,
        edge: TransitionId,
        inputs: &mut std::iter::Peekable<impl Iterator<Item = (TransitionId, RegisterId)>>,
    ) -> Decided<Cube> {
        let own =
            std::iter::from_fn(|| inputs.next_if(|&(reader, _)| reader == edge)).map(|(_, id)| id);
        let is_worth_it =
            |&id: &RegisterId| self.program.layout.lanes.len() > 1 || self.is_trigger(id);
        self.bits_of(own.filter(is_worth_it))
    }
}
