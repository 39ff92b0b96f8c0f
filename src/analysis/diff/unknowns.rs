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
    Action, Amount, Comparison, Condition, Machine, Nanos, Operator, StateId, TimerId,
    TransitionId, Value, VariableId,
};
use crate::program::{ClockId, SHUT, Test};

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

/// The value of a name within a step. Equal ones are the same, whatever the step began with.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Formula {
    Known(Value),
    /// A variable of the host, within a side's range.
    Input(VariableId, RangeInclusive<i64>),
    /// The shared var at this place, as the step began.
    Var(usize),
    /// The shared var at this place is given the second, or has that added to the first or taken from it.
    Assigned(usize, Operator, Box<[Formula; 2]>),
    Shifted(Box<Formula>, Shift),
}

/// The clock of an edge: the label of its source's time, its ticks, and its place among the clocks
/// that run in that source.
pub type ClockKey = (Nanos, u64, usize);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Unknown {
    Value(Formula),
    /// Whether the first is less than the second, equal to it, or greater: 0, 1 or 2.
    Order([Formula; 2]),
    /// Whether a gate is open, by the labels of its source's time and of its roll.
    Gate(Nanos, Nanos),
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
        // An action between two vars needs both to be known, or neither.
        while let Some(place) =
            vars.iter().position(|twins| meets_a_known_var(machines, *twins, &vars))
        {
            vars.remove(place);
        }
        let are_alike = |one: TimerId, other: TimerId| match old[one]
            .lasts
            .fixed()
            .zip(new[other].lasts.fixed())
        {
            Some((one, other)) => ticks(old, one) == ticks(new, other),
            None => old[one].lasts == new[other].lasts,
        };
        let timers = machines.map(|machine| machine.timer_ids().collect());
        let timers =
            twins(timers, |side, id| &machines[side][id].name, are_alike, product.ignored.vars);
        let durations = old
            .transitions
            .iter()
            .chain(&new.transitions)
            .map(|it| it.before.unwrap_or_default().value.max(it.after.least.value));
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
            Condition::Relate(left, comparison, right)
                if self.shares(side, left) || self.shares(side, right) =>
            {
                let sums = self.sums(side, runner, usize::MAX);
                let order = Unknown::Order(
                    [left, right]
                        .map(|it| self.formula(side, it, &sums, &runner.snapshot().values)),
                );
                return Some(
                    self.register(order, 0..=2).and_then(|it| it.compared(logic, comparison, 1)),
                );
            }
            _ => return None,
        };
        let place = self.place_of(side, own)?;
        let (formula, shift) = self.sums(side, runner, usize::MAX).swap_remove(place);
        let register =
            self.register(Unknown::Value(formula), ranks_of(&runner.machine()[own].kind));
        Some(register.and_then(|it| it.compared_after(logic, shift, comparison, value.rank())))
    }

    pub fn shares(&self, side: usize, var: VariableId) -> bool {
        self.place_of(side, var).is_some()
    }

    fn place_of(&self, side: usize, var: VariableId) -> Option<usize> {
        self.vars.iter().position(|twins| twins[side] == var)
    }

    /// By shared var: what the step's first `actions` have made of it.
    pub fn sums(&self, side: usize, runner: &Runner, actions: usize) -> Vec<(Formula, Shift)> {
        let machine = runner.machine();
        let adding = |place: usize, add| {
            let (least, most) = ranks_of(&machine[self.vars[place][side]].kind).into_inner();
            Shift { add, least, most }
        };
        let mut sums: Vec<_> =
            (0..self.vars.len()).map(|it| (Formula::Var(it), adding(it, 0))).collect();
        for action in runner.actions().take(actions) {
            let Some(place) = action.var().and_then(|var| self.place_of(side, var)) else {
                continue;
            };
            sums[place] = match action {
                Action::Assign(var, operator, source) => {
                    let operands = [var, source]
                        .map(|it| self.formula(side, it, &sums, &runner.snapshot().values));
                    (Formula::Assigned(place, operator, Box::new(operands)), adding(place, 0))
                }
                Action::Add(_, add) => {
                    (sums[place].0.clone(), sums[place].1.then(adding(place, add)))
                }
                Action::Set(_, value) => (Formula::Var(place), Shift::to(value.rank())),
                _ => continue,
            };
        }
        sums
    }

    fn formula(
        &self,
        side: usize,
        id: VariableId,
        sums: &[(Formula, Shift)],
        values: &[Value],
    ) -> Formula {
        let variable = &self.product.machines[side][id];
        match self.place_of(side, id) {
            Some(place) => Formula::Shifted(Box::new(sums[place].0.clone()), sums[place].1),
            None if variable.is_var => Formula::Known(values[id.index()]),
            None => Formula::Input(
                self.product.interface.in_host[side][id.index()],
                ranks_of(&variable.kind),
            ),
        }
    }

    /// Whether a test other than a condition is about something unknown.
    pub fn judges(
        &self,
        test: Test,
        (id, source): (TransitionId, StateId),
        runner: &Runner,
    ) -> bool {
        match test {
            Test::Gate => {
                runner.time_in(source) > 0
                    && runner.gate(id, source).is_some_and(|it| it > 0 && it != SHUT)
            }
            Test::After(_) | Test::Before(_) | Test::Reached => runner.time_in(source) > 0,
            Test::StackHasRoom => self.sets_stack_aside && !runner.snapshot().suspended.is_empty(),
            Test::Chance(_)
            | Test::Picked(_)
            | Test::Outside(_)
            | Test::Holds(_)
            | Test::StackHasStates => false,
        }
    }

    pub fn test(
        &self,
        test: Test,
        (id, source): (TransitionId, StateId),
        runner: &Runner,
        act: Act,
    ) -> Decided<Set> {
        let has_passed = |duration: Amount| match ticks(runner.machine(), duration.value) {
            // A tick's own time passes before its tests.
            1 if act == Act::Tick => Ok(Set::ALL),
            ticks => {
                self.at_least(Unknown::Time(runner.time_in(source)), self.longest, ticks as i64)
            }
        };
        match test {
            Test::After(duration) => has_passed(duration),
            Test::Before(duration) => self.product.inputs.not(has_passed(duration)?),
            Test::Gate => self.at_least(
                Unknown::Gate(runner.time_in(source), runner.gate(id, source).unwrap_or(0)),
                1,
                1,
            ),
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
    (runner.time_in(source), ticks(runner.machine(), runner.limit_of(id)), earlier.count())
}

/// Whether an action is between one of `twins` and a var that is not `shared`.
fn meets_a_known_var(
    machines: [&Machine; 2],
    twins: [VariableId; 2],
    shared: &[[VariableId; 2]],
) -> bool {
    (0..2).any(|side| {
        let is_known =
            |id: VariableId| machines[side][id].is_var && shared.iter().all(|it| it[side] != id);
        let mut pairs = machines[side].actions().filter_map(|it| Some([it.var()?, it.source()?]));
        pairs.any(|pair| pair.contains(&twins[side]) && pair.into_iter().any(is_known))
    })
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
