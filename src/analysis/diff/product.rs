//! Dijkstra's search over the runs of two machines at once, where a tick, an event or a travel
//! costs one. Each machine is a concrete snapshot. The parameters stay symbolic, and so does what
//! the two remember in common: last tick's buttons, and which parameters have been set at all.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Run;
use super::interface::Interface;
use super::observe::differences;
use super::steps::Picks;
use crate::analysis::OutOfBudget;
use crate::analysis::choices::Choices;
use crate::analysis::logic::{Register, Set, Space, role, translate};
use crate::analysis::runs::{Act, Planned};
use crate::engine::{Runner, Snapshot};
use crate::model::{Move, StateId, Value, VariableId};

/// A pair of snapshots costs memory as well as time.
pub const WORK_A_PAIR: u64 = 60;

type Pair = Rc<[Snapshot; 2]>;

pub struct Product<'a> {
    pub sides: &'a [Choices<'a>; 2],
    pub interface: &'a Interface,
    pub ignore_names: bool,
}

struct Node {
    pair: Pair,
    /// What the two remember in common.
    set: Set,
    /// The node before, and the step from it in the host's terms.
    arrival: Option<(usize, Planned)>,
}

/// One search.
struct Search<'p, 'a> {
    product: &'p Product<'a>,
    space: &'a Space<'a>,
    /// Use and see only what a script for the old machine can.
    is_for_old: bool,
    allowed: Set,
    /// It met a difference that no such script can show.
    has_passed_a_difference: bool,
    nodes: Vec<Node>,
    queue: BinaryHeap<Reverse<(u64, usize)>>,
    seen: FxHashMap<Pair, Set>,
}

impl<'a> Product<'a> {
    pub fn space(&self) -> &'a Space<'a> {
        self.sides[0].space
    }

    pub fn shortest_difference(&self) -> Result<Option<Run>, OutOfBudget> {
        let Interface { variables, events, .. } = self.interface;
        let mut has_more =
            variables.iter().any(|it| it[0].is_none()) || events.iter().any(|it| it[0].is_none());
        for is_for_old in [true, false] {
            if !is_for_old && !has_more {
                break;
            }
            let mut search = Search::new(self, is_for_old);
            if let Some(plan) = search.run() {
                return self.run_of(&plan, is_for_old).map(Some).ok_or(OutOfBudget);
            }
            has_more |= search.has_passed_a_difference;
        }
        Ok(None)
    }

    /// The variables of the host that some condition reads.
    pub fn registers(&self) -> impl Iterator<Item = (&'a Register<'a>, VariableId)> {
        let (host, space) = (&self.interface.host, self.space());
        host.variable_ids().filter_map(move |id| Some((space.register_of(&host[id])?, id)))
    }

    /// Sets a variable of the host, in each machine that has it.
    pub fn set(&self, runners: &mut [Runner; 2], id: VariableId, value: Value) {
        for (runner, own) in runners.iter_mut().zip(self.interface.variables[id.index()]) {
            if let Some(own) = own {
                runner.set(own, translate(value, &self.interface.host[id], &runner.machine()[own]));
            }
        }
    }

    pub fn travel(&self, runners: &mut [Runner; 2], target: StateId) {
        let targets = self.interface.travel.iter().filter(|it| it[0] == target).flatten();
        runners
            .iter_mut()
            .zip(targets)
            .for_each(|(runner, &target)| runner.travel(target, &Vec::new(), &mut ()));
    }
}

impl<'p, 'a> Search<'p, 'a> {
    fn new(product: &'p Product<'a>, is_for_old: bool) -> Self {
        let space = product.space();
        let is_pinned = |(it, id): &(&Register, VariableId)| {
            is_for_old
                && it.role != role::VAR
                && product.interface.variables[id.index()][0].is_none()
        };
        let pins = product.registers().filter(is_pinned).map(|(register, _)| {
            let cell = register.cell_of(register.variable.default.rank());
            register.within(space, cell..=cell)
        });
        Self {
            product,
            space,
            is_for_old,
            allowed: space.and(product.sides[0].assumed, space.all(pins)),
            has_passed_a_difference: false,
            nodes: Vec::new(),
            queue: BinaryHeap::new(),
            seen: FxHashMap::default(),
        }
    }

    fn run(&mut self) -> Option<Vec<Planned>> {
        let space = self.space;
        let start = self.product.sides.each_ref().map(|side| Runner::start(side.machine));
        if self.differ(&start) {
            return Some(Vec::new());
        }
        let nothing_held =
            space.not(space.any(space.with_role(role::BUTTON).map(|it| it.twin(space))));
        self.add(0, Node { pair: self.pair_of(&start), set: nothing_held, arrival: None });
        while let Some(Reverse((cost, id))) = self.queue.pop().filter(|_| !space.is_spent()) {
            let seen = self.seen.entry(self.nodes[id].pair.clone()).or_default();
            self.nodes[id].set = space.minus(self.nodes[id].set, *seen);
            *seen = space.or(*seen, self.nodes[id].set);
            if let Some(last) =
                (!self.nodes[id].set.is_empty()).then(|| self.expand(id, cost)).flatten()
            {
                return Some(self.plan(id, last));
            }
        }
        None
    }

    fn differ(&mut self, runners: &[Runner; 2]) -> bool {
        let found = differences(runners, self.product.interface, self.product.ignore_names);
        self.has_passed_a_difference |= !found.is_empty();
        found.iter().any(|it| !self.is_for_old || it.expectation.is_some())
    }

    /// Time is cut off where it stops mattering.
    fn pair_of(&self, runners: &[Runner; 2]) -> Pair {
        Rc::new([0, 1].map(|side| {
            let (choices, mut snapshot) =
                (&self.product.sides[side], runners[side].snapshot().clone());
            for frame in snapshot
                .suspended
                .iter_mut()
                .flat_map(|it| &mut it.visits)
                .chain(&mut snapshot.active)
            {
                frame.time =
                    frame.time.min(choices.last_time(frame.state) * choices.machine.tick_length());
            }
            snapshot
        }))
    }

    fn add(&mut self, cost: u64, node: Node) {
        if !self.seen.get(&node.pair).is_some_and(|&seen| self.space.is_within(node.set, seen)) {
            self.space.charge(WORK_A_PAIR + 2 * node.pair[0].values.len() as u64);
            self.queue.push(Reverse((cost, self.nodes.len())));
            self.nodes.push(node);
        }
    }

    /// Queues the nodes that follow. Returns a step after which the machines differ, if there is one.
    fn expand(&mut self, id: usize, cost: u64) -> Option<Planned> {
        let (space, pair, set) = (self.space, self.nodes[id].pair.clone(), self.nodes[id].set);
        let here =
            [0, 1].map(|side| Runner::at(self.product.sides[side].machine, pair[side].clone()));
        let successors =
            self.product.successors(&here, space.and(set, self.allowed), self.is_for_old);
        if let Some(differing) = successors.iter().find(|it| self.differ(&it.runners)) {
            return Some(differing.step);
        }
        let mut later = here.clone();
        later.iter_mut().for_each(|runner| runner.pass_time(runner.machine().tick_length()));
        let one_tick_later = self.pair_of(&later);
        let nodes: Vec<Node> =
            successors.iter().map(|it| self.node_after(id, it.step, &it.runners)).collect();

        // If every step only waits or starts both clocks anew, the ticks before the next `after`
        // offer nothing that this one does not.
        let waits = |node: &Node| {
            node.pair == one_tick_later && node.arrival.is_some_and(|it| it.1.act == Act::Ticks(1))
        };
        let restarts =
            |picks: Picks, act: Act| matches!(act, Act::Travel(_)) || self.ends_both_visits(picks);
        let is_plain = successors.iter().zip(&nodes).all(|(it, node)| {
            restarts(it.picks, it.step.act)
                || (waits(node) || node.pair == pair) && space.is_within(node.set, set)
        });
        let waiting = nodes.iter().filter(|node| waits(node)).filter_map(|node| node.arrival);
        let idle = space.and(space.any(waiting.map(|(_, step)| step.set)), space.steady_buttons());
        let idle = space.with_none_of(idle, role::TRIGGER);
        let ticks = self
            .ticks_to_next_phase(&pair)
            .filter(|&ticks| ticks > 1 && is_plain && self.memory(idle, true) == set);
        for node in nodes.into_iter().filter(|node| ticks.is_none() || !waits(node)) {
            self.add(cost + 1, node);
        }
        if let Some(ticks) = ticks {
            later
                .iter_mut()
                .for_each(|runner| runner.pass_time((ticks - 1) * runner.machine().tick_length()));
            self.add(
                cost + ticks,
                self.node_after(id, Planned { act: Act::Ticks(ticks), set: idle }, &later),
            );
        }
        None
    }

    fn ends_both_visits(&self, picks: Picks) -> bool {
        self.product.movements(picks).iter().all(|it| !matches!(it, Move::Internal | Move::Push(_)))
    }

    fn ticks_to_next_phase(&self, pair: &Pair) -> Option<u64> {
        let left = self.product.sides.iter().zip(pair.iter()).filter_map(|(choices, snapshot)| {
            let time = snapshot.active[0].time / choices.machine.tick_length();
            Some(choices.next_phase(choices.situation(snapshot.active[0].state, 0, time))? - time)
        });
        left.min()
    }

    /// What the two remember in common after a step made within `set`.
    fn memory(&self, set: Set, is_tick: bool) -> Set {
        let space = self.space;
        let kept = if is_tick { role::BUTTON } else { role::WAS_HELD } | role::TOUCHED;
        space.raised(space.moved_down(space.exists(set, !kept), role::BUTTON), role::TOUCHED)
    }

    fn node_after(&self, id: usize, step: Planned, runners: &[Runner; 2]) -> Node {
        let set = self.memory(step.set, matches!(step.act, Act::Ticks(_)));
        Node { pair: self.pair_of(runners), set, arrival: Some((id, step)) }
    }

    /// The steps to a node and then `last`, each narrowed to what the later ones rely on.
    fn plan(&self, mut id: usize, last: Planned) -> Vec<Planned> {
        let space = self.space;
        let mut plan = vec![last];
        while let Some(((before, step), next)) = self.nodes[id].arrival.zip(plan.last()) {
            let wanted = space
                .lowered(space.exists(next.set, !(role::WAS_HELD | role::TOUCHED)), role::TOUCHED);
            let wanted = if matches!(step.act, Act::Ticks(_)) {
                space.moved_up(wanted, role::WAS_HELD)
            } else {
                wanted
            };
            plan.push(Planned { set: space.and(step.set, wanted), ..step });
            id = before;
        }
        plan.reverse();
        plan
    }
}
