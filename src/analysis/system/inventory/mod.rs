//! The quantities that matter to one program, in the order in which they get their bits. What no
//! test reads is left out, and costs nothing.

mod order;

use std::ops::{Index, RangeInclusive};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::counter::Counter;
use super::quantity::{Cut, Quantity, RegisterId, ranks_of};
use crate::model::{
    Action, Condition, Kind, Machine, Nanos, StateId, TransitionId, VariableId, limits,
};
use crate::program::{LaneId, Program, SlotId};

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
}

pub struct Item {
    pub quantity: Quantity,
    pub ranks: RangeInclusive<i64>,
    /// Where the tests that read a number change their outcome.
    pub cuts: Vec<Cut>,
    /// For what sums change.
    pub counter: Option<Counter>,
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
        inventory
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

        let (ranks, mut cuts) = match quantity {
            Quantity::Input(id) | Quantity::Var(id) => {
                (ranks_of(&machine[id].kind), compared[id.index()].clone())
            }
            Quantity::Cue(_)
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
            Quantity::TimeLeft(timer) => {
                (0..=self.ticks(machine[timer].lasts), vec![Cut::at(1), Cut::at(2)])
            }
            Quantity::Clock(id) => {
                let ticks = self.ticks(self.program[id].limit);
                (0..=ticks, vec![Cut::at(ticks - 1), Cut::at(ticks)])
            }
            Quantity::Suspended(_, original) => {
                let Item { ranks, cuts, .. } = &self[original];
                return Item { quantity, ranks: ranks.clone(), cuts: cuts.clone(), counter: None };
            }
        };
        Cut::tidy(&mut cuts, &ranks);
        let counter = Counter::of(quantity, &ranks, &cuts, machine);
        Item { quantity, ranks, cuts, counter }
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
        let durations =
            transitions.iter().flat_map(|&id| [Some(machine[id].after), machine[id].before]);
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
    let cleared = machine.actions().filter_map(Action::cleared);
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
