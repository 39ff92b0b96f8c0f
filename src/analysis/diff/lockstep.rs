//! Proves that two machines do the same on every step, whatever their counters and clocks hold.
//!
//! It goes through the pairs of active states only, so its cost does not grow with any range or
//! duration. It may fail for machines that are equivalent, as it tries values that no run has.

use rustc_hash::FxHashSet;

use super::Product;
use super::forks::{Pair, Trial};
use super::unknowns::{ClockKey, UNCHANGED, Unknowns, clock_key};
use crate::analysis::Decided;
use crate::analysis::logic::Set;
use crate::analysis::system::{Act, Quantity};
use crate::engine::{Frame, Runner, Snapshot};
use crate::model::{Kind, Move, Nanos, StateId, TransitionId, Value, VariableId};
use crate::program::{Clock, Owner, Program, Roll, SHUT};

/// A pair costs memory as well as time.
const WORK_A_PAIR: u64 = 40;

/// Tries first with as little known as can be, and then with all but the counters known.
pub fn proves(product: &Product) -> Decided<bool> {
    let mut unknowns = Unknowns::new(product, |_| true);
    unknowns.sets_stack_aside =
        product.inventories.iter().all(|it| has_only_frames(&it.program, unknowns.vars.len()));
    if !is_comparable(product, &unknowns) {
        return Ok(false);
    }
    let inventory = &product.inventories[0];
    let counters = Unknowns::new(product, |var| {
        inventory.id(Quantity::Var(var)).is_none_or(|id| inventory.is_wide(id))
    });
    let is_another_try = unknowns.sets_stack_aside || counters.vars != unknowns.vars;
    Ok(Lockstep::new(product, &unknowns).holds()?
        || is_another_try && Lockstep::new(product, &counters).holds()?)
}

/// Whether it pushes, and nothing but a frame itself bears on what follows a `pop` or a `reset`.
fn has_only_frames(program: &Program, shared_vars: usize) -> bool {
    let machine = program.machine;
    let has = |kind: fn(Move) -> bool| machine.transitions.iter().any(|it| kind(it.movement));
    let can_reset = has(|it| matches!(it, Move::Reset(_)))
        || machine.state_ids().any(|it| machine.is_travel_target(it));
    has(|it| matches!(it, Move::Push(_)))
        && machine.variables.iter().filter(|it| it.is_var).count() == shared_vars
        && program.bookmarks.is_empty()
        && machine.states.iter().all(|state| state.exit.is_empty() || !can_reset)
}

/// No time passes here, so all that ages and is seen has to last as long in both.
fn is_comparable(product: &Product, unknowns: &Unknowns) -> bool {
    let has_all_timers =
        product.ignored.vars || unknowns.timers.len() == product.machines[0].timers.len();
    has_all_timers && product.interface.host.variable_ids().all(|id| product.lasts_alike(id))
}

struct Lockstep<'l> {
    product: &'l Product<'l>,
    unknowns: &'l Unknowns<'l>,
    signals: Vec<VariableId>,
    seen: FxHashSet<Pair>,
    pending: Vec<Pair>,
}

impl<'l> Lockstep<'l> {
    fn new(product: &'l Product<'l>, unknowns: &'l Unknowns<'l>) -> Self {
        let is_signal =
            |id: &VariableId| matches!(product.interface.host[*id].kind, Kind::Trigger | Kind::Cue);
        let signals = product.inputs.iter().map(|(id, _)| id).filter(is_signal).collect();
        Self { product, unknowns, signals, seen: FxHashSet::default(), pending: Vec::new() }
    }

    fn holds(mut self) -> Decided<bool> {
        for (_, start) in self.product.starts(false)? {
            if !self.agree(None, &start) {
                return Ok(false);
            }
            self.add(&start)?;
        }
        while let Some(pair) = self.pending.pop() {
            if !self.holds_at(&pair)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn holds_at(&mut self, pair: &Pair) -> Decided<bool> {
        let (product, signals) = (self.product, self.signals.clone());
        let here = product.runners(pair);
        let trial = Trial {
            act: Act::Tick,
            set: product.inputs.assumed,
            open_signals: &signals,
            unknowns: Some(self.unknowns),
        };
        let [old_clocks, new_clocks] = self.edge_clocks(&here, trial)?;
        let meaning = |clock: &EdgeClock| (clock.key, clock.runs);
        if !old_clocks.iter().map(meaning).eq(new_clocks.iter().map(meaning))
            || !self.age_alike(&here)
        {
            return Ok(false);
        }
        for act in product.acts(&here)? {
            for fork in product.forks(&here, Trial { act, ..trial })? {
                let is_reset = |side: usize, clock: &EdgeClock| {
                    let runner = &fork.runners[side];
                    runner.taken().any(|(id, _)| runner.machine().lead_of(id) == clock.edge)
                        || runner.rolls().iter().any(|&(roll, _)| roll == Roll::Chance(clock.edge))
                };
                let resets_agree = old_clocks
                    .iter()
                    .zip(&new_clocks)
                    .all(|(old, new)| is_reset(0, old) == is_reset(1, new));
                if !resets_agree || fork.parts_a_signal || !self.agree(Some(pair), &fork.runners) {
                    return Ok(false);
                }
                self.add(&fork.runners)?;
            }
        }
        Ok(true)
    }

    fn edge_clocks(&self, here: &[Runner; 2], trial: Trial) -> Decided<[Vec<EdgeClock>; 2]> {
        let (mut clocks, mut here) = ([Vec::new(), Vec::new()], here.clone());
        self.signals.iter().for_each(|&id| self.product.set(&mut here, id, Value::Bool(true)));
        for (side, runner) in here.iter().enumerate() {
            for id in runner.program().clock_ids() {
                let clock = &runner.program()[id];
                if let Owner::Edge(edge) = clock.owner
                    && let Some(&source) = clock.states.iter().find(|&&it| runner.is_active(it))
                {
                    let runs = self.product.holding(side, &clock.condition, runner, trial)?;
                    clocks[side].push(EdgeClock { key: clock_key(id, source, runner), runs, edge });
                }
            }
            clocks[side].sort_unstable();
        }
        Ok(clocks)
    }

    fn age_alike(&self, [old, new]: &[Runner; 2]) -> bool {
        let ages = |runner: &Runner, within: Option<StateId>| {
            within.is_none_or(|state| runner.is_active(state))
        };
        let timers = self
            .unknowns
            .timers
            .iter()
            .map(|&[one, other]| (old.machine()[one].within, new.machine()[other].within));
        let signals = old.program().clocks.iter().filter_map(Clock::signal).filter_map(|own| {
            let other = self.product.interface.variables[own.index()][1]?;
            Some((old.machine()[own].within, new.machine()[other].within))
        });
        timers.chain(signals).all(|(one, other)| ages(old, one) == ages(new, other))
    }

    fn agree(&self, before: Option<&Pair>, runners @ [old, new]: &[Runner<'l>; 2]) -> bool {
        let has_same_timer = |&[one, other]: &[_; 2]| {
            let status = |left: Option<Nanos>| (left.is_some(), left == UNCHANGED);
            status(old.time_left(one)) == status(new.time_left(other))
        };
        let cues = |side: usize| {
            let is_shared = |id: &VariableId| {
                self.product.interface.variables[id.index()].iter().all(Option::is_some)
            };
            let in_host = |own: &VariableId| self.product.interface.in_host[side][own.index()];
            let of_frame = |frame: &Frame| {
                frame.cues.iter().map(in_host).filter(is_shared).collect::<FxHashSet<_>>()
            };
            runners[side].snapshot().suspended.iter().map(of_frame).collect::<Vec<_>>()
        };
        self.product.differences(before, runners).is_empty()
            && old.snapshot().active.is_empty() == new.snapshot().active.is_empty()
            && self.sums_agree(before, runners)
            && self.unknowns.timers.iter().all(has_same_timer)
            && cues(0) == cues(1)
    }

    /// Whether the step has done the same to the shared vars at each call, and at its end.
    fn sums_agree(&self, before: Option<&Pair>, runners: &[Runner<'l>; 2]) -> bool {
        let sums = |side: usize, actions: usize| self.unknowns.sums(side, &runners[side], actions);
        let are_seen = !self.product.ignored.vars && !self.unknowns.vars.is_empty();
        let views = if are_seen { self.product.views(before, runners) } else { Vec::new() };
        let moments = views.iter().map(|[old, new]| [old.actions, new.actions]);
        moments.chain([[usize::MAX; 2]]).all(|[old, new]| sums(0, old) == sums(1, new))
    }

    fn add(&mut self, runners: &[Runner; 2]) -> Decided<()> {
        let pair = runners.each_ref().map(with_labelled_gates);
        if !self.unknowns.sets_stack_aside {
            return self.keep(pair);
        }
        // What a `pop` would resume is gone on from at once, so the `pop` itself leads nowhere.
        for depth in 0..=pair[0].suspended.len() {
            let resumed = pair.clone().map(|mut snapshot| {
                if let Some(frame) = snapshot.suspended.get(depth) {
                    snapshot.active = frame.visits.clone();
                }
                snapshot.suspended =
                    vec![Frame { visits: Vec::new(), cues: Vec::new() }; depth.min(1)];
                snapshot
            });
            if !resumed[0].active.is_empty() {
                self.keep(resumed)?;
            }
        }
        Ok(())
    }

    fn keep(&mut self, mut pair: Pair) -> Decided<()> {
        self.product.budget().charge(WORK_A_PAIR + pair[0].values.len() as u64 / 2)?;
        let mut clocks = Vec::new();
        for (side, snapshot) in pair.iter_mut().enumerate() {
            self.label(side, snapshot, &mut clocks);
        }
        if !self.seen.contains(&pair) {
            self.seen.insert(pair.clone());
            self.pending.push(pair);
        }
        Ok(())
    }

    /// Numbers the clocks in the order they come, so that equal pairs have equal labels.
    fn label(&self, side: usize, snapshot: &mut Snapshot, clocks: &mut Vec<(usize, Nanos)>) {
        const UNTESTED: Nanos = 1;
        let (machine, inventory) = (self.product.machines[side], &self.product.inventories[side]);
        let is_tested = |state: StateId| {
            !inventory.time_cuts(state).is_empty()
                || !inventory.program.gates_from(state).is_empty()
                || inventory
                    .program
                    .clocks
                    .iter()
                    .any(|it| it.slot.is_some() && it.states.contains(&state))
        };
        snapshot.suspended.iter_mut().for_each(|frame| frame.cues.clear());
        let frames = snapshot.suspended.iter_mut().map(|frame| &mut frame.visits);
        for (depth, visits) in frames.chain([&mut snapshot.active]).enumerate() {
            for visit in visits {
                let clock = (depth, std::mem::replace(&mut visit.time, UNTESTED));
                if is_tested(visit.state) {
                    let place =
                        clocks.iter().position(|&known| known == clock).unwrap_or(clocks.len());
                    clocks.extend((place == clocks.len()).then_some(clock));
                    visit.time = UNTESTED + 1 + place as Nanos;
                }
            }
        }
        snapshot.ages.timers.fill(UNCHANGED);
        for twins in &self.unknowns.vars {
            snapshot.values[twins[side].index()] = machine[twins[side]].default;
        }
    }
}

/// A gate that the last step drew holds the place of that roll among the step's.
fn with_labelled_gates(runner: &Runner) -> Snapshot {
    let mut snapshot = runner.snapshot().clone();
    for (place, &(roll, _)) in (1..).zip(runner.rolls()) {
        if let Roll::Wait(gate) = roll
            && snapshot.active.iter().all(|it| it.gate(gate) != Some(SHUT))
        {
            snapshot.set_gate(gate, place);
        }
    }
    snapshot
}

/// The clock of an edge that has an active source.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct EdgeClock {
    key: ClockKey,
    runs: Set,
    edge: TransitionId,
}
