//! What `lockstep` does not keep track of, as bits that are the same for both machines.
//!
//! The snapshots then hold labels. The time of a visit is a label, which visits share if they
//! began on the same step, and is zero only within that step. A timer is `UNCHANGED` until the step
//! starts or stops it.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::Product;
use crate::analysis::Decided;
use crate::analysis::logic::{Set, Shift};
use crate::analysis::system::{Act, Memo, Register, ranks_of};
use crate::engine::Runner;
use crate::model::{
    Action, Comparison, Condition, Machine, Nanos, StateId, TimerId, TransitionId, Value,
    VariableId,
};
use crate::program::{ClockId, Test};

pub const UNCHANGED: Option<Nanos> = Some(Nanos::MAX);

pub struct Unknowns<'u> {
    product: &'u Product<'u>,
    /// The vars that are taken to be equal, whatever they hold.
    pub vars: Vec<[VariableId; 2]>,
    /// The same for timers. Any other timer may be anything.
    pub timers: Vec<[TimerId; 2]>,
    /// A frame with no visits stands for all that is on the stack.
    pub sets_stack_aside: bool,
    /// No time is tested against more ticks than this.
    longest: i64,
    registers: Memo<Unknown, Rc<Register>>,
}

/// The clock of an edge: the label of its source's time, its ticks, and its place among the clocks
/// that run in that source.
pub type ClockKey = (Nanos, u64, usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Unknown {
    Var(VariableId),
    /// Of this side's timer: 0 if stopped, 1 if running and 2 if expired.
    Timer(usize, TimerId),
    Time(Nanos),
    Clock(ClockKey),
    /// Whether there is room above this many frames.
    Room(usize),
}

impl<'u> Unknowns<'u> {
    /// `is_worth_sharing` picks among the old machine's vars.
    pub fn new(product: &'u Product<'u>, is_worth_sharing: impl Fn(VariableId) -> bool) -> Self {
        let machines @ [old, new] = product.machines;
        let vars_of =
            |machine: &Machine| machine.variable_ids().filter(|&id| machine[id].is_var).collect();
        let are_alike = |one: VariableId, other: VariableId| {
            (&old[one].kind, old[one].default) == (&new[other].kind, new[other].default)
        };
        let mut vars = twins(
            machines.map(vars_of),
            |side, id| &machines[side][id].name,
            are_alike,
            product.ignored.vars,
        );
        vars.retain(|&[id, _]| is_worth_sharing(id));
        let are_alike = |one: TimerId, other: TimerId| {
            ticks(old, old[one].lasts) == ticks(new, new[other].lasts)
        };
        let timers = machines.map(|machine| machine.timer_ids().collect());
        let timers =
            twins(timers, |side, id| &machines[side][id].name, are_alike, product.ignored.vars);
        let durations =
            old.transitions.iter().chain(&new.transitions).map(|it| it.before.unwrap_or(it.after));
        let longest = ticks(old, durations.max().unwrap_or(0)) as i64;
        Self { product, vars, timers, sets_stack_aside: false, longest, registers: Memo::default() }
    }

    fn register(&self, unknown: Unknown, ranks: RangeInclusive<i64>) -> Decided<Rc<Register>> {
        self.registers
            .get(unknown, || self.product.inputs.with_bits(Register::new(ranks, None)).map(Rc::new))
    }

    fn at_least(&self, unknown: Unknown, most: i64, rank: i64) -> Decided<Set> {
        self.register(unknown, 0..=most)?.at_least(&self.product.inputs, rank)
    }

    /// Where a term holds, if it is about something unknown.
    pub fn term(&self, side: usize, term: &Condition, runner: &Runner) -> Option<Decided<Set>> {
        let logic = &self.product.inputs;
        let (own, comparison, value) = match *term {
            Condition::Running(timer) | Condition::Expired(timer)
                if runner.time_left(timer) == UNCHANGED =>
            {
                let twin = self.timers.iter().find(|twins| twins[side] == timer);
                let unknown =
                    twin.map_or(Unknown::Timer(side, timer), |twins| Unknown::Timer(0, twins[0]));
                let status = if matches!(term, Condition::Running(_)) { 1 } else { 2 };
                return Some(
                    self.register(unknown, 0..=2).and_then(|it| it.within(logic, status..=status)),
                );
            }
            Condition::Flag(own) => (own, Comparison::Equal, Value::Bool(true)),
            Condition::Compare(own, comparison, value) => (own, comparison, value),
            _ => return None,
        };
        let place = self.vars.iter().position(|twins| twins[side] == own)?;
        let mut shifts = self.no_shifts();
        runner.actions().for_each(|action| self.apply(side, action, &mut shifts));
        let register =
            self.register(Unknown::Var(self.vars[place][0]), ranks_of(&runner.machine()[own].kind));
        Some(
            register
                .and_then(|it| it.compared_after(logic, shifts[place], comparison, value.rank())),
        )
    }

    /// By shared var: what a step has done to it before it has done anything.
    pub fn no_shifts(&self) -> Vec<Shift> {
        let ranks = self.vars.iter().map(|&[id, _]| ranks_of(&self.product.machines[0][id].kind));
        ranks.map(|ranks| Shift { add: 0, least: *ranks.start(), most: *ranks.end() }).collect()
    }

    pub fn apply(&self, side: usize, action: Action, shifts: &mut [Shift]) {
        let (Action::Set(var, _) | Action::Add(var, _)) = action else { return };
        let Some(place) = self.vars.iter().position(|twins| twins[side] == var) else { return };
        let ranks = ranks_of(&self.product.machines[side][var].kind);
        shifts[place] = match action {
            Action::Add(_, add) => {
                shifts[place].then(Shift { add, least: *ranks.start(), most: *ranks.end() })
            }
            Action::Set(_, value) => Shift::to(value.rank()),
            _ => return,
        };
    }

    /// Whether a test other than a condition is about something unknown.
    pub fn judges(&self, test: Test, source: StateId, runner: &Runner) -> bool {
        match test {
            Test::After(_) | Test::Before(_) | Test::Reached => runner.time_in(source) > 0,
            Test::StackHasRoom => self.sets_stack_aside && !runner.snapshot().suspended.is_empty(),
            Test::Outside(_) | Test::Holds(_) | Test::StackHasStates => false,
        }
    }

    pub fn test(
        &self,
        test: Test,
        (id, source): (TransitionId, StateId),
        runner: &Runner,
        act: Act,
    ) -> Decided<Set> {
        let has_passed = |duration: Nanos| match ticks(runner.machine(), duration) {
            // A tick's own time passes before its tests.
            1 if act == Act::Tick => Ok(Set::ALL),
            ticks => {
                self.at_least(Unknown::Time(runner.time_in(source)), self.longest, ticks as i64)
            }
        };
        match test {
            Test::After(duration) => has_passed(duration),
            Test::Before(duration) => self.product.inputs.not(has_passed(duration)?),
            Test::Reached => match runner.program().clock_in(id, source) {
                Some(clock) => {
                    self.at_least(Unknown::Clock(clock_key(clock, source, runner)), 1, 1)
                }
                None => Ok(Set::NONE),
            },
            _ => self.at_least(Unknown::Room(runner.snapshot().suspended.len()), 1, 1),
        }
    }
}

pub fn clock_key(id: ClockId, source: StateId, runner: &Runner) -> ClockKey {
    let program = runner.program();
    let earlier = program.clocks[..id.index()]
        .iter()
        .filter(|it| it.slot.is_some() && it.states.contains(&source));
    (runner.time_in(source), ticks(runner.machine(), program[id].limit), earlier.count())
}

fn ticks(machine: &Machine, duration: Nanos) -> u64 {
    duration.div_ceil(machine.dt())
}

/// Pairs those that are alike and have one name, and then, if names do not count, the rest in order.
fn twins<'m, Id: Copy + PartialEq>(
    [olds, mut news]: [Vec<Id>; 2],
    name: impl Fn(usize, Id) -> &'m String,
    are_alike: impl Fn(Id, Id) -> bool,
    ignores_names: bool,
) -> Vec<[Id; 2]> {
    let mut twins: Vec<[Id; 2]> = Vec::new();
    for by_name in [true].into_iter().chain(ignores_names.then_some(false)) {
        for &old in &olds {
            let fits =
                |&new: &Id| are_alike(old, new) && (!by_name || name(0, old) == name(1, new));
            if twins.iter().all(|twins| twins[0] != old)
                && let Some(place) = news.iter().position(fits)
            {
                twins.push([old, news.remove(place)]);
            }
        }
    }
    twins
}
