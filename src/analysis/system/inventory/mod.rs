//! The quantities that matter to one program, in the order in which they get their bits. What no
//! test reads is left out, and costs nothing.

mod order;
mod rolls;

use std::ops::{Index, RangeInclusive};
use std::rc::Rc;

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::counter::Counter;
use super::quantity::{Cut, Quantity, RegisterId, Scratch, quantity_of, ranks_of};
use super::ties::{marked_ranks, sample_cuts, tied_pairs};
use crate::engine::Runner;
use crate::model::{
    Condition, Kind, Machine, Nanos, Spread, StateId, TransitionId, VariableId, limits,
};
use crate::program::{ClockId, LaneId, Miss, Owner, Program, Roll, SlotId};

pub struct Inventory<'m> {
    pub program: Rc<Program<'m>>,
    pub machine: &'m Machine,
    items: Vec<Item>,
    ids: FxHashMap<Quantity, RegisterId>,
    /// By lane: its states, in the order of the file.
    pub lane_states: Vec<Vec<StateId>>,
    /// By state: the times at which what it does can change.
    time_cuts: Vec<Vec<Cut>>,
    /// The tick's transitions that an instant pass can take, in order.
    pub instant_edges: Vec<TransitionId>,
    pub counters: Vec<RegisterId>,
    /// The variables that a step reads or clears somewhere else than in a test of its first pass.
    pub outlast_the_pass: FxHashSet<VariableId>,
    pub changed_by_misses: Vec<RegisterId>,
    pub start_rolls: bool,
}

pub struct Item {
    pub quantity: Quantity,
    pub ranks: RangeInclusive<i64>,
    /// Where the tests that read a number change their outcome.
    pub cuts: Vec<Cut>,
    /// For what sums change.
    pub counter: Option<Counter>,
    /// It meets another number in a comparison or an action. A float's cuts are then those of the tie.
    pub is_tied: bool,
    /// The first of those that it is tied to or drawn from, or else itself.
    pub anchor: RegisterId,
}

impl<'m> Inventory<'m> {
    pub fn new(program: Rc<Program<'m>>) -> Self {
        let machine = program.machine;
        let mut lane_states = vec![Vec::new(); program.layout.lanes.len()];
        for state in machine.state_ids() {
            lane_states[program.layout.lane_of(state).index()].push(state);
        }
        let mut inventory = Self {
            machine,
            items: Vec::new(),
            ids: FxHashMap::default(),
            lane_states,
            time_cuts: time_cuts(machine),
            instant_edges: instant_edges(machine),
            counters: Vec::new(),
            outlast_the_pass: FxHashSet::default(),
            changed_by_misses: Vec::new(),
            start_rolls: machine.has_luck()
                && !Runner::start_program(program.clone(), &mut ()).rolls().is_empty(),
            program,
        };
        inventory.outlast_the_pass = outlast_the_pass(&inventory);
        let quantities = order::of(&inventory);
        for (place, &quantity) in quantities.iter().enumerate() {
            inventory.ids.insert(quantity, RegisterId::new(place));
        }
        let compared = compared(machine);
        for quantity in quantities {
            let item = inventory.item(quantity, &compared);
            inventory.items.push(item);
        }
        inventory.counters =
            inventory.ids().filter(|&id| inventory[id].counter.is_some()).collect();
        inventory.changed_by_misses =
            inventory.ids().filter(|&id| inventory.is_changed_by_misses(id)).collect();
        inventory.tie();
        inventory
    }

    fn is_changed_by_misses(&self, id: RegisterId) -> bool {
        match self[id].quantity {
            Quantity::IsShut(_) | Quantity::Scratch(Scratch::Misses(_)) => true,
            Quantity::Clock(clock) => matches!(
                self.program[clock].owner,
                Owner::Edge(edge) if Miss::of(&self.machine[edge]) == Some(Miss::ResetsClock)
            ),
            _ => false,
        }
    }

    fn tie(&mut self) {
        let (machine, mut sets) = (self.machine, UnionFind::new(self.items.len()));
        for pair in tied_pairs(machine) {
            if let [Some(one), Some(other)] = pair.map(|it| self.id(quantity_of(it, machine))) {
                sets.union(one.index(), other.index());
                [one, other].iter().for_each(|id| self.items[id.index()].is_tied = true);
            }
        }
        for id in self.ids() {
            if let Quantity::Roll(roll) = self[id].quantity
                && let Some(counter) = Self::drawn_into(roll).and_then(|it| self.id(it))
            {
                sets.union(id.index(), counter.index());
            }
        }
        let mut ids: Vec<RegisterId> = self.ids().collect();
        ids.sort_by_key(|id| sets.find(id.index()));
        for group in ids.chunk_by(|a, b| sets.equiv(a.index(), b.index())) {
            let floats = group.iter().filter_map(|&id| match self[id].quantity {
                Quantity::Input(it)
                    if self[id].is_tied && matches!(machine[it].kind, Kind::Float { .. }) =>
                {
                    Some(it)
                }
                _ => None,
            });
            let samples =
                sample_cuts(floats.flat_map(|it| marked_ranks(machine, it)).collect(), group.len());
            for id in group {
                self.items[id.index()].anchor = group[0];
                if !samples.is_empty() {
                    self.items[id.index()].cuts.clone_from(&samples);
                }
            }
        }
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = RegisterId> + Clone + use<> {
        (0..self.items.len()).map(RegisterId::new)
    }

    pub fn id(&self, quantity: Quantity) -> Option<RegisterId> {
        self.ids.get(&quantity).copied()
    }

    /// The ticks that it takes for `duration` to have passed.
    pub fn ticks(&self, duration: Nanos) -> i64 {
        ticks(self.machine, duration)
    }

    /// In ticks.
    pub fn limit_of(&self, clock: ClockId) -> i64 {
        self.ticks(self.program[clock].limit.value).max(1)
    }

    pub fn time_cuts(&self, state: StateId) -> &[Cut] {
        &self.time_cuts[state.index()]
    }

    pub fn states_in(&self, slot: SlotId) -> impl Iterator<Item = StateId> {
        let layout = &self.program.layout;
        let lane = &self.lane_states[layout.slots[slot.index()].index()];
        lane.iter().copied().filter(move |&state| layout.slot_of(state) == slot)
    }

    /// The values of `Quantity::Innermost` with which `state` is active.
    pub fn ranks_in_lane(&self, state: StateId) -> (LaneId, RangeInclusive<i64>) {
        let lane = self.program.layout.lane_of(state);
        let states = &self.lane_states[lane.index()];
        let first = states.partition_point(|&other| other <= state);
        let last =
            first + states[first..].partition_point(|&other| self.machine.is_within(other, state));
        (lane, first as i64..=last as i64)
    }

    /// The quantity of which a register holds the value, now or from before a `push`.
    pub fn original(&self, id: RegisterId) -> RegisterId {
        if let Quantity::Suspended(_, original) = self[id].quantity { original } else { id }
    }

    fn item(&self, quantity: Quantity, compared: &[Vec<Cut>]) -> Item {
        let machine = self.machine;
        let plain = |most: usize| (0..=most as i64, Vec::new());

        let countdown = |it: Spread| (0..=self.ticks(it.longest()), vec![Cut::at(1), Cut::at(2)]);
        let anchor = RegisterId::new(self.items.len());
        let (ranks, mut cuts) = match quantity {
            Quantity::Input(id) | Quantity::Var(id) => {
                (ranks_of(&machine[id].kind), compared[id.index()].clone())
            }
            Quantity::Roll(Roll::Chance(edge)) | Quantity::Scratch(Scratch::Misses(edge)) => {
                plain(self.tries(edge) as usize)
            }
            Quantity::Roll(Roll::Target(lead)) => plain(self.picks(lead).len() - 1),
            Quantity::Roll(Roll::Wait(gate)) | Quantity::Wait(gate) => {
                countdown(self.program[gate].wait.unwrap_or_default())
            }
            Quantity::Roll(Roll::Timer(timer)) | Quantity::TimeLeft(timer) => {
                countdown(machine[timer].lasts)
            }
            Quantity::IsShut(_)
            | Quantity::Cue(_)
            | Quantity::WasHeld(_)
            | Quantity::IsStarted(_)
            | Quantity::Scratch(_) => plain(1),
            Quantity::Innermost(lane) => plain(self.lane_states[lane.index()].len()),
            Quantity::Bookmark(id) => plain(machine[self.program[id].parent].children.len() - 1),
            Quantity::Depth => plain(limits::STACK_DEPTH),
            Quantity::Time(slot) => {
                let cuts: Vec<Cut> =
                    self.states_in(slot).flat_map(|state| self.time_cuts(state)).copied().collect();
                (0..=cuts.iter().map(|cut| cut.rank).max().unwrap_or(0), cuts)
            }

            Quantity::Clock(id) => {
                let ticks = self.limit_of(id);
                (0..=ticks, vec![Cut::at(ticks - 1), Cut::at(ticks)])
            }
            Quantity::Suspended(_, original) => {
                let Item { ranks, cuts, .. } = &self[original];
                return Item {
                    quantity,
                    ranks: ranks.clone(),
                    cuts: cuts.clone(),
                    counter: None,
                    is_tied: false,
                    anchor,
                };
            }
        };
        Cut::tidy(&mut cuts, &ranks);
        let counter = Counter::of(quantity, &ranks, &cuts, machine);
        Item { quantity, ranks, cuts, counter, is_tied: false, anchor }
    }
}

impl Index<RegisterId> for Inventory<'_> {
    type Output = Item;

    fn index(&self, id: RegisterId) -> &Item {
        &self.items[id.index()]
    }
}

/// Those of transitions, and then of `assume` and `never`.
pub fn conditions_of(machine: &Machine) -> impl Iterator<Item = &Condition> {
    let clauses = machine.assume.iter().chain(&machine.never).map(|clause| &clause.condition);
    machine.transitions.iter().map(|transition| &transition.guard.condition).chain(clauses)
}

fn ticks(machine: &Machine, duration: Nanos) -> i64 {
    duration.div_ceil(machine.dt()) as i64
}

/// By variable: the cuts of a number.
fn compared(machine: &Machine) -> Vec<Vec<Cut>> {
    let mut cuts = vec![Vec::new(); machine.variables.len()];
    for condition in conditions_of(machine) {
        condition.for_each_term(&mut |term| {
            if let Condition::Compare(id, comparison, value) = *term
                && matches!(machine[id].kind, Kind::Int { .. } | Kind::Float { .. })
            {
                cuts[id.index()].extend(Cut::around(comparison, value));
            }
        });
    }
    cuts
}

/// A tick's own time passes before its tests, so there is a cut one tick early too.
fn time_cuts(machine: &Machine) -> Vec<Vec<Cut>> {
    let cuts_of = |transitions: &[TransitionId]| {
        let durations = transitions
            .iter()
            .flat_map(|&id| [machine[id].after.fixed(), machine[id].before.map(|it| it.value)]);
        let ends = durations.flatten().map(|duration| ticks(machine, duration));
        let mut cuts: Vec<Cut> = ends.flat_map(|end| [Cut::at(end - 1), Cut::at(end)]).collect();
        Cut::tidy(&mut cuts, &(0..=i64::MAX));
        cuts
    };
    let of_wildcards = cuts_of(&machine.wildcards);
    let of_state = |state: &crate::model::State| {
        let mut cuts = cuts_of(&state.transitions);
        if state.parent.is_none() && !state.is_final {
            cuts.extend(&of_wildcards);
            Cut::tidy(&mut cuts, &(0..=i64::MAX));
        }
        cuts
    };
    machine.states.iter().map(of_state).collect()
}

fn outlast_the_pass(inventory: &Inventory) -> FxHashSet<VariableId> {
    let (machine, program) = (inventory.machine, &inventory.program);
    let instant = inventory.instant_edges.iter().map(|&id| &machine[id].guard.condition);
    let others = instant.chain(program.clocks.iter().map(|clock| &*clock.condition));
    let clauses = machine.never.iter().chain(&machine.assume).map(|clause| &clause.condition);
    let remembered = conditions_of(machine).flat_map(Condition::edges).map(|(button, _)| button);
    let cleared = machine.actions().filter_map(|it| it.cleared().or(it.source()));
    others.chain(clauses).flat_map(Condition::variables).chain(remembered).chain(cleared).collect()
}

fn instant_edges(machine: &Machine) -> Vec<TransitionId> {
    let leaves = machine.state_ids().filter(|&state| machine[state].instant);
    let mut holders: Vec<StateId> = leaves.flat_map(|leaf| machine.lineage(leaf)).collect();
    holders.sort_unstable();
    holders.dedup();
    let mut edges: Vec<TransitionId> =
        holders.into_iter().flat_map(|state| machine.outgoing(state)).collect();
    edges.retain(|&id| machine[id].answers(None));
    edges.sort_unstable();
    edges.dedup();
    edges
}
