//! Dijkstra's search over the runs of two machines at once, where a tick, an event or a travel
//! costs one. Each machine is a real snapshot, and the inputs stay sets.
//!
//! The game may clear a trigger, so most are simply chosen anew for each step. A cue, and a signal
//! that may lapse differently in the two, is part of the snapshots.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::forks::{Pair, Trial};
use super::joint_run::{JointRun, Planned};
use super::rolls::round_numbers;
use super::{Product, Wanted};
use crate::analysis::Decided;
use crate::analysis::logic::Set;
use crate::analysis::system::Act;
use crate::engine::{Dice, Runner, Snapshot};
use crate::model::{Kind, Nanos, StateId, TransitionId, Value, VariableId};
use crate::program::{Owner, SHUT};

/// A pair of snapshots costs memory as well as time.
const WORK_A_PAIR: u64 = 80;

/// Goes on from one of `starts` by the fewest steps, and at most `most_steps`, to a difference. They
/// differ only by luck. Of the variables of the host, the game changes only those that are `free`.
pub fn search<'r, 'a>(
    mut starts: Vec<JointRun<'r, 'a>>,
    most_steps: u64,
    free: &dyn Fn(VariableId) -> bool,
) -> Decided<Option<JointRun<'r, 'a>>> {
    if let Some(place) = starts.iter().position(JointRun::has_difference) {
        return Ok(Some(starts.swap_remove(place)));
    }
    let mut search = Search::new(&starts[0], free)?;
    for start in &starts {
        let pair = search.pair_of(&start.runners);
        search.add(0, Node { pair, set: start.memory()?, arrival: None })?;
    }
    let Some((place, plan)) = search.run(most_steps)? else { return Ok(None) };
    let mut joint_run = starts.swap_remove(place);
    joint_run.follow(&plan)?;
    Ok(Some(joint_run))
}

struct Node {
    pair: Rc<Pair>,
    /// What the game remembers.
    set: Set,
    /// The node before, and the step from it.
    arrival: Option<(usize, Planned)>,
}

struct Search<'r, 'a> {
    product: &'r Product<'a>,
    wanted: Wanted,
    allowed: Set,
    /// Of the host: the triggers that are chosen anew, and the signals that are remembered.
    open_signals: Vec<VariableId>,
    kept_signals: Vec<VariableId>,
    nodes: Vec<Node>,
    queue: BinaryHeap<Reverse<(u64, usize)>>,
    seen: FxHashMap<Rc<Pair>, Set>,
}

impl Product<'_> {
    /// Whether a variable of the host is no signal that lapses sooner in one machine.
    pub fn lasts_alike(&self, id: VariableId) -> bool {
        let ticks = [0, 1].map(|side| {
            let (inventory, own) =
                (&self.inventories[side], self.interface.variables[id.index()][side]?);
            let clock = inventory.program.clocks_of(Owner::Signal(own)).next();
            Some(clock.map(|clock| inventory.limit_of(clock)))
        });
        !matches!(ticks, [Some(old), Some(new)] if old != new) || self.inputs.get(id).is_none()
    }

    /// Whether a signal of the host, once set, could outlast in one machine what it does not in the other.
    pub fn may_linger(&self, id: VariableId) -> bool {
        let own = self.machines.iter().zip(self.interface.variables[id.index()]);
        !self.lasts_alike(id)
            || own.filter_map(|(machine, own)| machine[own?].within).next().is_some()
    }
}

impl<'r, 'a> Search<'r, 'a> {
    fn new(joint_run: &JointRun<'r, 'a>, free: &dyn Fn(VariableId) -> bool) -> Decided<Self> {
        let (product, wanted) = (joint_run.product, joint_run.wanted);
        let (inputs, host) = (&product.inputs, &product.interface.host);
        let is_usable = |id: VariableId| {
            free(id)
                && (wanted == Wanted::Any || product.interface.variables[id.index()][0].is_some())
        };
        let pins = inputs.iter().filter(|&(id, _)| !is_usable(id) && !host[id].is_field);
        let pins = pins.map(|(id, input)| {
            let value =
                if host[id].kind == Kind::Trigger { host[id].default } else { joint_run.value(id) };
            input.register.holding(inputs, value.rank()).map(|cube| cube.set())
        });
        let signals = inputs
            .iter()
            .map(|(id, _)| id)
            .filter(|&id| matches!(host[id].kind, Kind::Trigger | Kind::Cue) && is_usable(id));
        let (kept_signals, open_signals) =
            signals.partition(|&id| host[id].kind == Kind::Cue || product.may_linger(id));
        let allowed = inputs.and(inputs.assumed, inputs.all(pins)?)?;
        let (nodes, queue, seen) = Default::default();
        Ok(Self { product, wanted, allowed, open_signals, kept_signals, nodes, queue, seen })
    }

    fn run(mut self, most_steps: u64) -> Decided<Option<(usize, Vec<Planned>)>> {
        let logic = &self.product.inputs;
        while let Some(Reverse((cost, id))) =
            self.queue.pop().filter(|&Reverse((cost, _))| cost < most_steps)
        {
            let node = &mut self.nodes[id];
            let seen = self.seen.entry(node.pair.clone()).or_default();
            (node.set, *seen) = (logic.minus(node.set, *seen)?, logic.or(*seen, node.set)?);
            if !node.set.is_empty()
                && let Some(last) = self.expand(id, cost)?
            {
                return self.plan(id, last).map(Some);
            }
        }
        Ok(None)
    }

    /// Without what cannot matter again: parameters, and time past every test.
    fn pair_of(&self, runners: &[Runner; 2]) -> Rc<Pair> {
        Rc::new([0, 1].map(|side| {
            let (machine, mut snapshot) =
                (self.product.machines[side], runners[side].snapshot().clone());
            let in_ticks = |time: Nanos| time.next_multiple_of(machine.dt());
            let visits = snapshot.suspended.iter_mut().flat_map(|frame| &mut frame.visits);
            for visit in visits.chain(&mut snapshot.active) {
                let time = visit.time.min(self.last_time(side, visit.state));
                for (_, drawn) in visit.gates.iter_mut().filter(|(_, drawn)| *drawn != SHUT) {
                    let left = in_ticks(*drawn).saturating_sub(visit.time);
                    *drawn = if left == 0 { 0 } else { time + left };
                }
                visit.time = time;
            }
            let is_kept = |own: VariableId| {
                machine[own].is_var
                    || self
                        .kept_signals
                        .contains(&self.product.interface.in_host[side][own.index()])
            };
            for own in machine.variable_ids().filter(|&own| !is_kept(own)) {
                snapshot.values[own.index()] = machine[own].default;
            }
            for (time, clock) in
                snapshot.ages.clocks.iter_mut().zip(&runners[side].program().clocks)
            {
                let matters = !clock.is_of_a_claim() && clock.signal().is_none_or(is_kept);
                *time = if matters { in_ticks(clock.limit.value.max(1)).min(*time) } else { 0 };
            }
            snapshot.held.clear();
            snapshot.dice = Dice::Loaded(Vec::new());
            snapshot
        }))
    }

    fn last_time(&self, side: usize, state: StateId) -> Nanos {
        let last = self.product.inventories[side].time_cuts(state).last();
        last.map_or(0, |cut| cut.rank as Nanos * self.product.machines[side].dt())
    }

    fn add(&mut self, cost: u64, node: Node) -> Decided<()> {
        let seen = self.seen.get(&node.pair).copied().unwrap_or_default();
        if !self.product.inputs.is_within(node.set, seen)? {
            self.product.budget().charge(
                WORK_A_PAIR * (1 + node.pair[0].suspended.len() as u64 / 2)
                    + 2 * node.pair[0].values.len() as u64,
            )?;
            self.queue.push(Reverse((cost, self.nodes.len())));
            self.nodes.push(node);
        }
        Ok(())
    }

    /// Queues the nodes that follow. Returns a step after which the machines differ, if there is one.
    fn expand(&mut self, id: usize, cost: u64) -> Decided<Option<Planned>> {
        let (product, pair) = (self.product, self.nodes[id].pair.clone());
        let (start, set) =
            (product.runners(&pair), product.inputs.and(self.nodes[id].set, self.allowed)?);
        let mut acts = product.acts(&start)?;
        acts.retain(|act| {
            self.wanted == Wanted::Any
                || act.event().is_none_or(|it| product.interface.events[it.index()][0].is_some())
        });
        let mut successors = Vec::new();
        for signals in self.signals_to_set(&start)? {
            let mut here = start.clone();
            signals.iter().for_each(|&signal| product.set(&mut here, signal, Value::Bool(true)));
            let before = here.each_ref().map(|runner| runner.snapshot().clone());
            for &act in &acts {
                for fork in product.forks(
                    &here,
                    Trial { act, set, open_signals: &self.open_signals, unknowns: None },
                )? {
                    let rolls = round_numbers(&fork.numbers);
                    let step =
                        Planned { signals: signals.clone(), act, times: 1, set: fork.set, rolls };
                    if self.wanted == Wanted::Any && fork.parts_a_signal
                        || self.wanted.is_among(&product.differences(Some(&before), &fork.runners))
                    {
                        return Ok(Some(step));
                    }
                    let set = product.inputs.memory_after(step.set, act == Act::Tick)?;
                    successors.push(Node {
                        pair: self.pair_of(&fork.runners),
                        set,
                        arrival: Some((id, step)),
                    });
                }
            }
        }
        if let Some((ticks, node)) = self.acceleration(id, &mut successors)? {
            self.add(cost + ticks, node)?;
        }
        successors.into_iter().try_for_each(|node| self.add(cost + 1, node))?;
        Ok(None)
    }

    /// Each choice among the kept signals that could matter now. A cue that nothing reads or clears
    /// yet can as well be set later.
    fn signals_to_set(&self, here: &[Runner; 2]) -> Decided<Vec<Vec<VariableId>>> {
        let mut choices = vec![Vec::new()];
        for &id in &self.kept_signals {
            let sides = self.product.interface.variables[id.index()].into_iter().enumerate();
            let matters = sides.filter_map(|(side, own)| Some((side, own?))).any(|(side, own)| {
                let runner = &here[side];
                let machine = runner.machine();
                let reads =
                    |edge: TransitionId| machine[edge].guard.condition.variables().contains(&own);
                let can_be_read = || {
                    self.product.inventories[side].outlast_the_pass.contains(&own)
                        || runner.candidates().into_iter().any(reads)
                };
                runner.program().clocks_of(Owner::Signal(own)).next().is_some()
                    || !runner.value(own).is_true()
                        && (self.product.may_linger(id) || can_be_read())
            });
            if matters {
                self.product.budget().charge(WORK_A_PAIR * choices.len() as u64)?;
                choices
                    .extend(choices.clone().into_iter().map(|choice| [choice, vec![id]].concat()));
            }
        }
        Ok(choices)
    }

    /// If every step only waits, changes nothing, or ends all the visits whose time still counts,
    /// the ticks before the next `after` offer nothing that this one does not. They are then taken
    /// out of `successors`, and made at once.
    fn acceleration(&self, id: usize, successors: &mut Vec<Node>) -> Decided<Option<(u64, Node)>> {
        let (inputs, Node { pair, set, .. }) = (&self.product.inputs, &self.nodes[id]);
        let Some(ticks) = self.ticks_to_next_cut(pair).filter(|&ticks| ticks > 1) else {
            return Ok(None);
        };
        let next = self.later(pair, 1);
        let is_tick = |node: &Node| {
            node.arrival.as_ref().is_some_and(|(_, step)| {
                step.act == Act::Tick && step.signals.is_empty() && step.rolls.is_empty()
            })
        };
        let waits = |node: &Node| node.pair == next && is_tick(node);
        let mut idle = Set::NONE;
        for node in successors.iter() {
            let stays = (waits(node) || node.pair == *pair) && inputs.is_within(node.set, *set)?;
            if !stays && (0..2).any(|side| self.keeps_a_clock(side, &pair[side], &node.pair[side]))
            {
                return Ok(None);
            }
            idle = inputs.or(
                idle,
                node.arrival
                    .as_ref()
                    .filter(|_| waits(node))
                    .map_or(Set::NONE, |(_, step)| step.set),
            )?;
        }
        let idle = inputs.and(idle, inputs.at_rest()?)?;
        if inputs.memory_after(idle, true)? != *set {
            return Ok(None);
        }
        successors.retain(|node| !waits(node));
        let step = Planned {
            signals: Vec::new(),
            act: Act::Tick,
            times: ticks,
            set: idle,
            rolls: Vec::new(),
        };
        Ok(Some((
            ticks,
            Node { pair: self.later(pair, ticks), set: *set, arrival: Some((id, step)) },
        )))
    }

    /// Whether `after` may still have a visit whose time was running in `before`.
    fn keeps_a_clock(&self, side: usize, before: &Snapshot, after: &Snapshot) -> bool {
        let is_running = |state| {
            before.visit(state).is_some_and(|visit| visit.time < self.last_time(side, state))
        };
        let pushed = after
            .suspended
            .iter()
            .skip(before.suspended.len().saturating_sub(1))
            .flat_map(|frame| &frame.visits);
        after.active.iter().chain(pushed).any(|visit| visit.time > 0 && is_running(visit.state))
    }

    /// None while a clock is still at zero, as its visit cannot then be told from a new one.
    fn ticks_to_next_cut(&self, pair: &Pair) -> Option<u64> {
        let visits =
            (0..2).flat_map(|side| pair[side].active.iter().map(move |visit| (side, visit)));
        let left = visits.filter_map(|(side, visit)| {
            let now = (visit.time / self.product.machines[side].dt()) as i64;
            let cut = self.product.inventories[side]
                .time_cuts(visit.state)
                .iter()
                .find(|cut| cut.rank > now)?;
            let gates = visit.gates.iter().filter(|&&(_, drawn)| drawn > visit.time);
            let gates =
                gates.map(|(_, drawn)| (drawn - visit.time) / self.product.machines[side].dt() - 1);
            Some(if now == 0 { 1 } else { gates.fold(cut.rank.abs_diff(now), u64::min) })
        });
        left.min()
    }

    fn later(&self, pair: &Pair, ticks: u64) -> Rc<Pair> {
        let mut pair = pair.clone();
        for (side, snapshot) in pair.iter_mut().enumerate() {
            let duration = ticks * self.product.machines[side].dt();
            snapshot.active.iter_mut().for_each(|visit| {
                visit.time = (visit.time + duration).min(self.last_time(side, visit.state))
            });
        }
        Rc::new(pair)
    }

    /// The start that a node comes from, and the steps from there to it and then `last`, each narrowed
    /// to what the later ones rely on.
    fn plan(&self, mut id: usize, last: Planned) -> Decided<(usize, Vec<Planned>)> {
        let inputs = &self.product.inputs;
        let (mut later, mut plan) = (last.set, vec![last]);
        while let Some((before, step)) = &self.nodes[id].arrival {
            later = inputs.and(step.set, inputs.leading_to(later, step.act == Act::Tick)?)?;
            plan.push(Planned { set: later, ..step.clone() });
            id = *before;
        }
        plan.reverse();
        Ok((id, plan))
    }
}
