//! Which transition a leaf takes where, in terms that its siblings share.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::analysis::Decided;
use crate::analysis::logic::{Cube, Set};
use crate::analysis::reach::Reach;
use crate::analysis::system::{Act, Memo, Pass, Quantity, System};
use crate::model::{
    Action, Condition, Machine, Move, StateId, Transition, TransitionId, VariableId,
};
use crate::program::{ClockId, SlotId, Test};

/// What a transition does, but for where it leads.
#[derive(PartialEq, Eq, Hash)]
pub struct Response<'m> {
    kind: std::mem::Discriminant<Move>,
    actions: &'m [Action],
    triggers: Vec<VariableId>,
}

impl<'m> Response<'m> {
    pub fn of(machine: &'m Machine, id: TransitionId) -> Self {
        let Transition {
            movement,
            actions,
            guard,
            // These say where it is taken, which the program has.
            from: _,
            wildcard: _,
            closed_in: _,
            events: _,
            after: _,
            before: _,
            held_for: _,
            chance: _,
            share: _,
            // These become data, or say nothing of what it does.
            with: _,
            with_knobs: _,
            place: _,
            plays: _,
            span: _,
            is_implied: _,
            legs: _,
            doc: _,
            allow: _,
        } = &machine[id];
        let mut triggers = guard.triggers.clone();
        triggers.sort_unstable();
        Self { kind: std::mem::discriminant(movement), actions, triggers }
    }
}

/// Where an edge is taken on one kind of step. Times are as its tests see them.
#[derive(Clone, Copy)]
pub struct Branch {
    pub edge: TransitionId,
    pub act: Act,
    pub taken: Set,
}

/// Transitions that are taken not to be there, each with its source.
pub type Dropped = FxHashSet<(StateId, TransitionId)>;

pub struct Responses<'m> {
    /// With its knobs, of which the system's has one tuning.
    pub written: &'m Machine,
    pub system: Rc<System<'m>>,
    reach: OnceCell<Reach<'m>>,
    tables: Memo<StateId, Rc<[Branch]>>,
    /// One clock stands for all that time the same condition for as long in one slot.
    clocks: Memo<(Option<SlotId>, Set, i64), ClockId>,
}

impl<'m> Responses<'m> {
    pub fn new(written: &'m Machine, system: Rc<System<'m>>) -> Self {
        Self {
            written,
            system,
            reach: OnceCell::new(),
            tables: Memo::default(),
            clocks: Memo::default(),
        }
    }

    pub fn reach(&self) -> &Reach<'m> {
        self.reach.get_or_init(|| Reach::new(self.system.clone(), &self.system.environment))
    }

    /// In the order of the edges.
    pub fn table(&self, leaf: StateId) -> Decided<Rc<[Branch]>> {
        self.tables.get(leaf, || self.table_without(leaf, &Dropped::default()))
    }

    pub fn table_without(&self, leaf: StateId, dropped: &Dropped) -> Decided<Rc<[Branch]>> {
        let (system, machine) = (&self.system, self.system.machine);
        let edges = machine.lineage(leaf).flat_map(|source| {
            machine.outgoing(source).into_iter().map(move |edge| (edge, source))
        });
        let mut edges: Vec<_> =
            edges.filter(|&(edge, source)| !dropped.contains(&(source, edge))).collect();
        edges.sort_unstable();
        let reads_states = |&(edge, _): &(TransitionId, StateId)| {
            let mut has_state = !machine[edge].closed_in.is_empty();
            machine[edge].guard.condition.for_each_term(&mut |term| {
                has_state |= matches!(term, Condition::In(_) | Condition::Finished(_))
            });
            has_state
        };
        let here = if edges.iter().any(reads_states) { self.being_in(leaf)? } else { Cube::EMPTY };
        // For each kind of step: where no edge has been taken yet.
        let mut left: Vec<(Act, Set)> = Vec::new();
        let mut table = Vec::new();
        for (edge, source) in edges {
            let open = self.open(edge, source, here)?;
            for act in Act::answered_by(&machine[edge]) {
                let place = left.iter().position(|&(known, _)| known == act).unwrap_or(left.len());
                if place == left.len() {
                    left.push((act, self.possible(leaf, act)?));
                }
                system.budget.charge(2)?;
                let taken = system.and(left[place].1, open)?;
                left[place].1 = system.minus(left[place].1, open)?;
                table.extend((!taken.is_empty()).then_some(Branch { edge, act, taken }));
            }
        }
        Ok(table.into())
    }

    /// What `assume` allows. A tick's own time passes before its tests, but for an `instant` state.
    pub fn possible(&self, leaf: StateId, act: Act) -> Decided<Set> {
        let system = &self.system;
        let time = Quantity::Time(system.program.layout.slot_of(leaf));
        if act != Act::Tick || system.machine[leaf].instant || system.id(time).is_none() {
            return Ok(system.assumed);
        }
        system.and(system.assumed, system.is_set(time)?)
    }

    /// Whether the game can make `leaf` take `edge` whenever it is active.
    pub fn is_up_to_the_inputs(&self, leaf: StateId, edge: TransitionId) -> Decided<bool> {
        let system = &self.system;
        if !system.program.takes_one_edge_a_step() || !system.machine[leaf].is_leaf() {
            return Ok(false);
        }
        let table = self.table(leaf)?;
        let Some(branch) =
            table.get(table.partition_point(|it| it.edge < edge)).filter(|it| it.edge == edge)
        else {
            return Ok(false);
        };
        system.is_within(
            self.possible(leaf, branch.act)?,
            system.exists(branch.taken, system.bits.inputs)?,
        )
    }

    /// The bits that say that `leaf` is active.
    fn being_in(&self, leaf: StateId) -> Decided<Cube> {
        let system = &self.system;
        let tips = system
            .machine
            .lineage(leaf)
            .filter(|&state| state == leaf || system.machine[state].parallel);
        let bits = tips.filter_map(|tip| {
            let (lane, ranks) = system.inventory.ranks_in_lane(tip);
            Some(
                system[system.id(Quantity::Innermost(lane))?].number.bits_of(*ranks.start() as u64),
            )
        });
        system.cube(bits.flatten())
    }

    fn open(&self, edge: TransitionId, source: StateId, here: Cube) -> Decided<Set> {
        let (system, way) = (&self.system, self.system.instance_from(edge, source));
        let others =
            system.passing_tests(way, Pass::First, |test| !matches!(test, Test::Reached))?;
        let others = system.given(others, here)?;
        let Some(own) = system.program.clock_in(edge, source) else { return Ok(others) };
        let clock = &system.program[own];
        let runs = system.given(system.condition(&clock.condition)?, here)?;
        let shared =
            self.clocks.get((clock.slot, runs, system.inventory.limit_of(own)), || Ok(own))?;
        system.and(others, system.reached(shared)?)
    }
}
