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
use crate::analysis::OutOfBudget;
use crate::analysis::choices::Choices;
use crate::analysis::logic::{Register, Set, Space, role, translate};
use crate::analysis::runs::{Act, Planned};
use crate::engine::{Runner, Snapshot};
use crate::model::{EventId, Kind, Move, StateId, TransitionId, Value, VariableId};

/// A pair of snapshots costs memory as well as time.
const WORK_A_PAIR: u64 = 60;

type Pair = Rc<[Snapshot; 2]>;
type Picks = [Option<TransitionId>; 2];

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

/// A step from a node, and the machines after it.
struct Successor<'a> {
    step: Planned,
    picks: Picks,
    runners: [Runner<'a>; 2],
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
            .for_each(|(runner, &target)| runner.travel(target, &Vec::new()));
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
            for frame in snapshot.suspended.iter_mut().chain([&mut snapshot.active]) {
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
            [0, 1].map(|side| Runner::resume(self.product.sides[side].machine, pair[side].clone()));
        let successors = self.successors(&here, space.and(set, self.allowed));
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

    fn movements(&self, picks: Picks) -> [Move; 2] {
        [0, 1].map(|side| {
            picks[side].map_or(Move::Internal, |id| self.product.sides[side].machine[id].movement)
        })
    }

    fn ends_both_visits(&self, picks: Picks) -> bool {
        self.movements(picks).iter().all(|it| !matches!(it, Move::Internal | Move::Push(_)))
    }

    fn ticks_to_next_phase(&self, pair: &Pair) -> Option<u64> {
        let left = self.product.sides.iter().zip(pair.iter()).filter_map(|(choices, snapshot)| {
            let time = snapshot.active.time / choices.machine.tick_length();
            Some(choices.next_phase(choices.situation(snapshot.active.state, 0, time))? - time)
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

    fn successors(&self, here: &[Runner<'a>; 2], set: Set) -> Vec<Successor<'a>> {
        let interface = self.product.interface;
        let mut successors = Vec::new();
        let is_heard = |events: &[Option<EventId>; 2]| {
            let hears = |(runner, event): (&Runner, &Option<EventId>)| {
                event.is_some()
                    && runner.machine()[runner.state()]
                        .outgoing
                        .iter()
                        .any(|&id| runner.machine()[id].event == *event)
            };
            (events[0].is_some() || !self.is_for_old) && here.iter().zip(events).any(hears)
        };
        self.space.charge(interface.events.len() as u64);
        let events = interface.events.iter().enumerate().filter(|(_, it)| is_heard(it));
        let events = events.map(|(place, own)| (Act::Send(EventId::new(place)), *own));
        for (act, own) in [(Act::Ticks(1), [None; 2])].into_iter().chain(events) {
            let [first, second] = [0, 1].map(|side| self.picks(&here[side], act, own[side], set));
            for (&(one, when), &(other, too)) in
                first.iter().flat_map(|a| second.iter().map(move |b| (a, b)))
            {
                self.add_successors(
                    here,
                    Planned { act, set: self.space.and(when, too) },
                    [one, other],
                    &mut successors,
                );
            }
        }
        for &[target, _] in &interface.travel {
            let mut runners = here.clone();
            self.space.charge(WORK_A_PAIR);
            self.product.travel(&mut runners, target);
            let set = self.space.with_none_of(set, role::TRIGGER | role::CUE);
            successors.push(Successor {
                step: Planned { act: Act::Travel(target), set },
                picks: [None; 2],
                runners,
            });
        }
        successors.retain(|it| !it.step.set.is_empty());
        successors
    }

    /// What one machine picks, and where. A trigger or cue that it has not got may be set now.
    fn picks(
        &self,
        runner: &Runner,
        act: Act,
        event: Option<EventId>,
        mut open: Set,
    ) -> Vec<(Option<TransitionId>, Set)> {
        let (machine, space) = (runner.machine(), self.space);
        let is_tick = matches!(act, Act::Ticks(_));
        let time = runner.time_in_state() + if is_tick { machine.tick_length() } else { 0 };
        let known = |id: VariableId| {
            let is_pending =
                matches!(machine[id].kind, Kind::Trigger | Kind::Cue) && runner.value(id).is_true();
            (machine[id].is_var || is_pending).then(|| runner.value(id))
        };
        let mut picks = Vec::new();
        for &id in machine[runner.state()].outgoing.iter().filter(|_| is_tick || event.is_some()) {
            let transition = &machine[id];
            space.charge(1);
            if transition.event == event
                && time >= transition.after
                && transition.movement.fits(runner.snapshot().suspended.len())
            {
                let holds =
                    space.condition_given(machine, &transition.guard.condition, None, &known);
                picks.push((Some(id), space.and(open, holds)));
                open = space.minus(open, holds);
            }
        }
        picks.push((None, open));
        picks.retain(|(_, set)| !set.is_empty());
        picks
    }

    /// One for each choice of the triggers and cues that would be left set in just one machine, or
    /// that the step depends on and that stay set.
    fn add_successors(
        &self,
        here: &[Runner<'a>; 2],
        step: Planned,
        picks: Picks,
        successors: &mut Vec<Successor<'a>>,
    ) {
        let (product, space) = (self.product, self.space);
        if step.set.is_empty() {
            return;
        }
        let movements = self.movements(picks);
        let read = space.registers_in(step.set);
        let mut cases = vec![(step.set, Vec::new())];
        for (register, id) in
            product.registers().filter(|(it, _)| it.role & (role::TRIGGER | role::CUE) != 0)
        {
            let own = product.interface.variables[id.index()];
            let machine = |side: usize| product.sides[side].machine;
            let is_used_up = |side: usize| {
                picks[side]
                    .zip(own[side])
                    .is_some_and(|(it, own)| machine(side)[it].guard.triggers.contains(&own))
            };
            let is_kept_and_read = |side: usize| {
                let outgoing = &machine(side)[here[side].state()].outgoing;
                let reads = |own| {
                    outgoing
                        .iter()
                        .any(|&it| machine(side)[it].guard.condition.variables().contains(&own))
                };
                matches!(movements[side], Move::Internal | Move::Push(_))
                    && own[side].is_some_and(reads)
            };
            let is_read = read.iter().any(|it| it.level == register.level);
            let bit = space.bit(register.level);
            let matters = match register.role {
                role::TRIGGER if !is_used_up(0) && !is_used_up(1) => {
                    cases
                        .iter_mut()
                        .filter(|_| is_read)
                        .for_each(|(set, _)| *set = space.minus(*set, bit));
                    false
                }
                role::TRIGGER => is_used_up(0) != is_used_up(1),
                _ if movements == [Move::Internal; 2] => is_read,
                _ => is_kept_and_read(0) || is_kept_and_read(1),
            };
            if matters && !space.is_spent() {
                let set_too = cases
                    .iter()
                    .map(|(set, ids)| (space.and(*set, bit), [&ids[..], &[id]].concat()));
                let set_too: Vec<_> = set_too.collect();
                cases.iter_mut().for_each(|(set, _)| *set = space.minus(*set, bit));
                cases.extend(set_too);
            }
            cases.retain(|(set, _)| !set.is_empty());
            space.charge(cases.len() as u64);
        }
        for (set, signals) in cases.into_iter().take_while(|_| !space.is_spent()) {
            let mut runners = here.clone();
            space.charge(WORK_A_PAIR);
            signals.into_iter().for_each(|id| product.set(&mut runners, id, Value::Bool(true)));
            for (runner, pick) in runners.iter_mut().zip(picks) {
                match (step.act, pick) {
                    (Act::Ticks(_), _) => {
                        runner.pass_time(runner.machine().tick_length());
                        runner.finish_tick(pick);
                    }
                    (_, Some(id)) => runner.finish_event(id),
                    (_, None) => {}
                }
            }
            successors.push(Successor { step: Planned { set, ..step }, picks, runners });
        }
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
