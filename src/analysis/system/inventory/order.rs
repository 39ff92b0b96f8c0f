//! Which quantities get bits, and in what order. Diagrams stay small if what is read together lies
//! together, so each lane is followed by what its transitions read.

use rustc_hash::FxHashSet;

use super::{Inventory, conditions_of};
use crate::analysis::system::quantity::{Quantity, RegisterId, Scratch, quantity_of};
use crate::model::{Condition, Machine, Move, TransitionId, limits};
use crate::program::{LaneId, Owner, Roll};

pub fn of(inventory: &Inventory) -> Vec<Quantity> {
    let (machine, layout) = (inventory.machine, &inventory.program.layout);
    let mut read = FxHashSet::default();
    for condition in conditions_of(machine) {
        condition.for_each_term(&mut |term| read.extend(quantities_in(term, machine)));
    }
    let mut order = Order { inventory, read, list: Vec::new(), listed: FxHashSet::default() };
    order.add(Quantity::Scratch(Scratch::Mark));
    let mut by_lane = vec![Vec::new(); layout.lanes.len()];
    for id in busiest_first(machine).into_iter().chain(machine.transition_ids()) {
        let lane = machine[id].from.first().map_or(LaneId::TOP, |&source| layout.lane_of(source));
        by_lane[lane.index()].push(id);
    }
    for (lane, transitions) in layout.lane_ids().zip(by_lane) {
        order.add_lane(lane);
        transitions.into_iter().for_each(|id| order.add_transition(id));
    }
    machine.assume.iter().for_each(|clause| order.add_condition(&clause.condition));
    for (place, clause) in machine.never.iter().enumerate() {
        order.add_condition(&clause.condition);
        order.add_clocks(Owner::Claim(place));
    }
    order.add_sources();
    if machine.transitions.iter().any(|it| matches!(it.movement, Move::Push(_))) {
        let stack = stack(&order.list);
        order.list.extend(stack);
    }
    order.list
}

/// The depth, and for each place on the stack a copy of what a `push` saves of `list`. They come
/// last, the bottom last of all, so that a step which leaves them alone need not go through them.
fn stack(list: &[Quantity]) -> Vec<Quantity> {
    let is_saved = |&place: &usize| {
        matches!(
            list[place],
            Quantity::Innermost(_)
                | Quantity::Time(_)
                | Quantity::Cue(_)
                | Quantity::Wait(_)
                | Quantity::IsShut(_)
        )
    };
    let saved = (0..list.len()).filter(is_saved).map(RegisterId::new);
    let copies = |place| saved.clone().map(move |original| Quantity::Suspended(place, original));
    [Quantity::Depth].into_iter().chain((0..limits::STACK_DEPTH).rev().flat_map(copies)).collect()
}

fn quantities_in(term: &Condition, machine: &Machine) -> impl Iterator<Item = Quantity> + use<> {
    let (first, second) = match *term {
        Condition::Pressed(button) | Condition::Released(button) => {
            (Some(Quantity::Input(button)), Some(Quantity::WasHeld(button)))
        }
        Condition::Running(timer) => (Some(Quantity::TimeLeft(timer)), None),
        Condition::Expired(timer) => {
            (Some(Quantity::IsStarted(timer)), Some(Quantity::TimeLeft(timer)))
        }
        Condition::Relate(left, _, right) => {
            (Some(quantity_of(left, machine)), Some(quantity_of(right, machine)))
        }
        _ => (term.variable().map(|id| quantity_of(id, machine)), None),
    };
    first.into_iter().chain(second)
}

struct Order<'a> {
    inventory: &'a Inventory<'a>,
    read: FxHashSet<Quantity>,

    list: Vec<Quantity>,
    listed: FxHashSet<Quantity>,
}

impl Order<'_> {
    fn add(&mut self, quantity: Quantity) {
        if self.listed.insert(quantity) {
            self.list.push(quantity);
        }
    }

    fn add_if_read(&mut self, quantity: Quantity) {
        if self.read.contains(&quantity) {
            self.add(quantity);
        }
    }

    fn add_lane(&mut self, lane: LaneId) {
        let inventory = self.inventory;
        let (machine, layout) = (inventory.machine, &inventory.program.layout);
        let states = &inventory.lane_states[lane.index()];
        if layout.lanes.len() > 1 {
            self.add(Quantity::Scratch(Scratch::Spent(lane)));
        }
        if states.iter().any(|&state| machine[state].instant) {
            self.add(Quantity::Scratch(Scratch::Fresh(lane)));
        }
        for &state in states.iter().filter(|&&state| !machine[state].update.is_empty()) {
            self.add(Quantity::Scratch(Scratch::Arrived(layout.slot_of(state))));
        }
        self.add_frame(lane);
        for bookmark in states.iter().filter_map(|&state| inventory.program.bookmark_of(state)) {
            self.add(Quantity::Bookmark(bookmark));
        }
    }

    fn add_clocks(&mut self, owner: Owner) {
        let (inventory, program) = (self.inventory, &self.inventory.program);
        for id in program.clocks_of(owner) {
            if program[id].signal().is_none() {
                self.add(Quantity::Clock(id));
            } else if inventory.limit_of(id) == 1 {
                self.add(Quantity::Scratch(Scratch::HasRun(id)));
            }
        }
    }

    fn add_frame(&mut self, lane: LaneId) {
        let inventory = self.inventory;
        let (machine, layout) = (inventory.machine, &inventory.program.layout);
        self.add(Quantity::Innermost(lane));
        for &slot in &layout[lane].slots {
            if inventory.states_in(slot).any(|state| !inventory.time_cuts(state).is_empty()) {
                self.add(Quantity::Time(slot));
            }
        }
        for &cue in &inventory.program.cues {
            let own_lane = machine[cue].within.map_or(LaneId::TOP, |state| layout.lane_of(state));
            if own_lane == lane {
                self.add_if_read(Quantity::Cue(cue));
            }
        }
    }

    fn add_transition(&mut self, id: TransitionId) {
        let inventory = self.inventory;
        let condition = &inventory.machine[id].guard.condition;
        let is_instant = inventory.instant_edges.binary_search(&id).is_ok();
        if is_instant {
            self.add(Quantity::Scratch(Scratch::Taken(id)));
        }
        self.add_condition(condition);
        if is_instant {
            for (button, is_press) in condition.edges() {
                self.add(Quantity::Scratch(Scratch::EdgeUsed(button, is_press)));
            }
        }
        self.add_clocks(Owner::Edge(id));
        self.add_luck(inventory.machine.lead_of(id));
    }

    fn add_luck(&mut self, lead: TransitionId) {
        let (inventory, program) = (self.inventory, &self.inventory.program);
        for gate in program.gates_of(lead) {
            if program[gate].wait.is_some() {
                self.add(Quantity::Wait(gate));
                self.add(Quantity::Roll(Roll::Wait(gate)));
            }
            if program[gate].shuts {
                self.add(Quantity::IsShut(gate));
            }
        }
        if inventory.machine[lead].chance.is_some() {
            self.add(Quantity::Roll(Roll::Chance(lead)));
            if inventory.tries(lead) > 1 {
                self.add(Quantity::Scratch(Scratch::Misses(lead)));
            }
        }
        if inventory.machine[lead].share.is_some() {
            self.add(Quantity::Roll(Roll::Target(lead)));
        }
    }

    /// What a var that is read takes its value from is read too.
    fn add_sources(&mut self) {
        let machine = self.inventory.machine;
        let mut pending: Vec<_> =
            machine.actions().filter_map(|it| it.var().zip(it.source())).collect();
        while let Some(place) =
            pending.iter().position(|&(var, _)| self.listed.contains(&Quantity::Var(var)))
        {
            self.add(quantity_of(pending.remove(place).1, machine));
        }
    }

    fn add_condition(&mut self, condition: &Condition) {
        let machine = self.inventory.machine;
        condition.for_each_term(&mut |term| {
            for quantity in quantities_in(term, machine) {
                if let Quantity::TimeLeft(timer) = quantity {
                    self.add_if_read(Quantity::IsStarted(timer));
                }
                self.add(quantity);
                if let Quantity::TimeLeft(timer) = quantity
                    && machine[timer].lasts.is_range()
                {
                    self.add(Quantity::Roll(Roll::Timer(timer)));
                }
                if let Quantity::Input(id) = quantity {
                    self.add_if_read(Quantity::WasHeld(id));
                    self.add_clocks(Owner::Signal(id));
                }
            }
        });
    }
}

/// The largest diagrams are those of the state with the most transitions, which include the `"*"`
/// ones. These are its transitions, each followed by those that it shares a variable with.
fn busiest_first(machine: &Machine) -> Vec<TransitionId> {
    let busiest = machine.state_ids().rev().max_by_key(|&state| machine[state].transitions.len());
    let mut first = machine.wildcards.clone();
    first.extend(busiest.iter().flat_map(|&state| &machine[state].transitions));
    first.sort_unstable();
    let variables = |place: usize| machine[first[place]].guard.condition.variables();
    let mut readers: Vec<Vec<usize>> = vec![Vec::new(); machine.variables.len()];
    for place in (0..first.len()).rev() {
        variables(place).into_iter().for_each(|id| readers[id.index()].push(place));
    }
    let mut ordered = Vec::new();
    let mut is_placed = vec![false; first.len()];
    let mut pending: Vec<usize> = (0..first.len()).rev().collect();
    while let Some(place) = pending.pop() {
        if !std::mem::replace(&mut is_placed[place], true) {
            ordered.push(first[place]);
            variables(place).into_iter().for_each(|id| pending.append(&mut readers[id.index()]));
        }
    }
    ordered
}
