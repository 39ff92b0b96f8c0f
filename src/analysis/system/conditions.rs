//! States, conditions and the tests of edges, as sets.

use super::{Act, Memo, Quantity, Scratch, System};
use crate::analysis::Decided;
use crate::analysis::logic::Set;
use crate::model::{
    Amount, Comparison, Condition, StateId, TransitionId, Value, VariableId, limits,
};
use crate::program::{ClockId, LaneId, Sources, Test};

/// An edge as it is taken from a named source, or from whatever `"*"` stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    pub edge: TransitionId,
    /// None for `"*"`.
    pub source: Option<StateId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pass {
    First,
    Instant,
}

#[derive(Default)]
pub(super) struct Known {
    /// By source. None is for `"*"`.
    active: Memo<Option<StateId>, Set>,
    guards: Memo<TransitionId, Set>,
    open: Memo<(Instance, Pass), Set>,
    steady_buttons: Memo<(), Set>,
}

impl System<'_> {
    pub fn active(&self, state: StateId) -> Decided<Set> {
        self.conditions.active.get(Some(state), || {
            let (lane, ranks) = self.inventory.ranks_in_lane(state);
            match self.id(Quantity::Innermost(lane)) {
                Some(id) => {
                    self[id].number.within(self, *ranks.start() as u64..=*ranks.end() as u64)
                }
                None => Ok(Set::NONE),
            }
        })
    }

    pub fn any_active(&self, states: impl IntoIterator<Item = StateId>) -> Decided<Set> {
        self.any(states.into_iter().map(|state| self.active(state)))
    }

    /// Where `state` is among the states that are suspended at this place on the stack.
    pub fn suspended(&self, state: StateId, place: usize) -> Decided<Set> {
        let (lane, ranks) = self.inventory.ranks_in_lane(state);
        let copy = self
            .id(Quantity::Innermost(lane))
            .and_then(|id| self.id(Quantity::Suspended(place, id)));
        let Some(copy) = copy else { return Ok(Set::NONE) };
        let is_there =
            self[copy].number.within(self, *ranks.start() as u64..=*ranks.end() as u64)?;
        self.and(self.at_least(Quantity::Depth, place as i64 + 1)?, is_there)
    }

    /// Where a transition's condition holds, and would not without `variable` being set.
    pub fn needing(&self, id: TransitionId, variable: VariableId) -> Decided<Set> {
        let guard = self.guard(id)?;
        self.minus(guard, self.given(guard, self.bits_of(self.register_of(variable))?)?)
    }

    /// Whether a transition's condition can hold, and holds only within `set`.
    pub fn requires(&self, id: TransitionId, set: Set) -> Decided<bool> {
        let holds = self.and(self.guard(id)?, self.assumed)?;
        Ok(!holds.is_empty() && self.is_within(holds, set)?)
    }

    /// The states that are active somewhere in `set`, in the order of the file.
    pub fn states_in(&self, set: Set) -> Decided<Vec<StateId>> {
        let mut states = Vec::new();
        // Most sets say nothing of most regions.
        let read = (self.program.layout.lanes.len() > 1).then(|| self.read_by(set)).transpose()?;
        for lane in self.program.layout.lane_ids() {
            let Some(id) = self.id(Quantity::Innermost(lane)) else { continue };
            let of_lane = &self.inventory.lane_states[lane.index()];
            if read.as_ref().is_some_and(|read| !set.is_empty() && read.binary_search(&id).is_err())
            {
                states.extend(of_lane.iter().flat_map(|&state| self.machine.lineage(state)));
                continue;
            }
            let mut pending = vec![(1, of_lane.len() as u64)];
            while let Some((first, last)) = pending.pop() {
                if !self.meets(set, self[id].number.within(self, first..=last)?)? {
                    continue;
                }
                if first == last {
                    states.extend(self.machine.lineage(of_lane[first as usize - 1]));
                } else {
                    let middle = first.midpoint(last);
                    pending.extend([(first, middle), (middle + 1, last)]);
                }
            }
        }
        states.sort_unstable();
        states.dedup();
        Ok(states)
    }

    /// Where a quantity is at least `rank`. One that has no register is zero.
    pub fn at_least(&self, quantity: Quantity, rank: i64) -> Decided<Set> {
        match self.id(quantity) {
            Some(id) => self[id].at_least(self, rank),
            None => Ok(Set::constant(rank <= 0)),
        }
    }

    /// Where a clock has reached its limit.
    pub fn reached(&self, clock: ClockId) -> Decided<Set> {
        self.at_least(Quantity::Clock(clock), self.inventory.limit_of(clock))
    }

    pub fn is_set(&self, quantity: Quantity) -> Decided<Set> {
        self.at_least(quantity, 1)
    }

    /// Where a transition's condition holds, whatever is assumed.
    pub fn guard(&self, id: TransitionId) -> Decided<Set> {
        self.conditions.guards.get(id, || self.condition(&self.machine[id].guard.condition))
    }

    /// It may read only what the machine's own conditions do, and compare with the same values.
    pub fn condition(&self, condition: &Condition) -> Decided<Set> {
        self.condition_in(condition, Pass::First)
    }

    fn condition_in(&self, condition: &Condition, pass: Pass) -> Decided<Set> {
        let part = |part: &Condition| self.condition_in(part, pass);
        match *condition {
            Condition::Constant(holds) => Ok(Set::constant(holds)),
            Condition::Flag(id) => self.comparison(id, Comparison::Equal, Value::Bool(true)),
            Condition::Pressed(button) => self.button_edge(button, true, pass),
            Condition::Released(button) => self.button_edge(button, false, pass),
            Condition::Compare(id, comparison, value) => self.comparison(id, comparison, value),
            Condition::Relate(left, comparison, right) => {
                match [left, right].map(|it| self.register_of(it)) {
                    [Some(left), Some(right)] => {
                        self[left].word(self)?.compared(self, comparison, self[right].word(self)?)
                    }
                    _ => Ok(Set::NONE),
                }
            }
            Condition::In(state) => self.active(state),
            Condition::Finished(state) => part(&self.program.finished(state)),
            Condition::Running(timer) => self.is_set(Quantity::TimeLeft(timer)),
            Condition::Expired(timer) => self.minus(
                self.is_set(Quantity::IsStarted(timer))?,
                self.is_set(Quantity::TimeLeft(timer))?,
            ),
            Condition::Not(ref inner) => self.not(part(inner)?),
            Condition::All(ref parts) => self.all(parts.iter().map(part)),
            Condition::Any(ref parts) => self.any(parts.iter().map(part)),
        }
    }

    pub fn button_edge(&self, button: VariableId, is_press: bool, pass: Pass) -> Decided<Set> {
        let (now, before) =
            (self.is_set(Quantity::Input(button))?, self.is_set(Quantity::WasHeld(button))?);
        let edge = if is_press { self.minus(now, before)? } else { self.minus(before, now)? };
        match pass {
            Pass::First => Ok(edge),
            Pass::Instant => self.minus(edge, self.scratch(Scratch::EdgeUsed(button, is_press))?),
        }
    }

    fn comparison(
        &self,
        variable: VariableId,
        comparison: Comparison,
        value: Value,
    ) -> Decided<Set> {
        match self.register_of(variable) {
            Some(id) => self[id].compared(self, comparison, value.rank()),
            None => {
                Ok(Set::constant(comparison.holds(self.machine[variable].default.compare(value))))
            }
        }
    }

    pub(super) fn scratch(&self, flag: Scratch) -> Decided<Set> {
        self.is_set(Quantity::Scratch(flag))
    }

    pub(super) fn assumptions(&self) -> Decided<Set> {
        let unset = self.environment.never_sets.iter().filter_map(|&variable| {
            let register = &self[self.register_of(variable)?];
            let interval = register.interval_of(self.machine[variable].default.rank());
            Some(register.in_intervals(self, interval..=interval))
        });
        self.all(
            self.machine.assume.iter().map(|clause| self.condition(&clause.condition)).chain(unset),
        )
    }

    /// The inputs that the game may give for one kind of step.
    pub fn assumed_for(&self, act: Act) -> Decided<Set> {
        if act == Act::Tick {
            return Ok(self.assumed);
        }
        let polled = self.environment.polled_buttons.iter().map(|&button| self.is_steady(button));
        self.and(self.assumed, self.all(polled)?)
    }

    /// Every button is as it was on the last tick.
    pub fn steady_buttons(&self) -> Decided<Set> {
        let each = self.program.buttons.iter().map(|&button| self.is_steady(button));
        self.conditions.steady_buttons.get((), || self.all(each))
    }

    fn is_steady(&self, button: VariableId) -> Decided<Set> {
        match self.id(Quantity::WasHeld(button)) {
            Some(_) => self.iff(
                self.is_set(Quantity::Input(button))?,
                self.is_set(Quantity::WasHeld(button))?,
            ),
            None => Ok(Set::ALL),
        }
    }

    /// In the order they are tried.
    pub fn instances(
        &self,
        edge: TransitionId,
    ) -> impl DoubleEndedIterator<Item = Instance> + Clone {
        let (named, is_wildcard) = match self.program[edge].sources {
            Sources::Named(named) => (named, false),
            Sources::TopLevel => (&[][..], true),
        };
        let sources = named.iter().copied().map(Some).chain(is_wildcard.then_some(None));
        sources.map(move |source| Instance { edge, source })
    }

    /// The instance of an edge that leads from `source`.
    pub fn instance_from(&self, edge: TransitionId, source: StateId) -> Instance {
        Instance { edge, source: (!self.machine[edge].wildcard).then_some(source) }
    }

    /// Where a pass that gets to this instance takes it.
    pub fn open(&self, instance: Instance, pass: Pass) -> Decided<Set> {
        self.conditions.open.get((instance, pass), || self.passing(instance, pass, |_| true))
    }

    /// Where its source is active and not spent, and it passes the tests that `counts`.
    pub fn passing(
        &self,
        instance: Instance,
        pass: Pass,
        counts: impl Fn(&Test) -> bool,
    ) -> Decided<Set> {
        let mut set =
            self.and(self.passing_tests(instance, pass, counts)?, self.has_source(instance)?)?;
        for lane in self.lanes_of(instance) {
            set = self.minus(set, self.scratch(Scratch::Spent(lane))?)?;
        }
        match pass {
            Pass::First => Ok(set),
            Pass::Instant => self.minus(set, self.scratch(Scratch::Taken(instance.edge))?),
        }
    }

    /// Where it passes the tests that `counts`, whatever is active.
    pub fn passing_tests(
        &self,
        instance: Instance,
        pass: Pass,
        counts: impl Fn(&Test) -> bool,
    ) -> Decided<Set> {
        let mut tests = self.program[instance.edge].tests.iter().filter(|test| counts(test));
        tests.try_fold(Set::ALL, |set, test| self.and(set, self.test(*test, instance, pass)?))
    }

    fn has_source(&self, instance: Instance) -> Decided<Set> {
        if let Some(source) = instance.source {
            return self.active(source);
        }
        let finals = self.machine.top_level_states().filter(|&state| self.machine[state].is_final);
        self.conditions.active.get(None, || self.not(self.any_active(finals)?))
    }

    /// The lanes that hold the leaves at or below its source.
    pub(super) fn lanes_of(&self, instance: Instance) -> Vec<LaneId> {
        match instance.source {
            Some(source) => self.program.layout.lanes_from(source, self.machine).collect(),
            None => self.program.layout.lane_ids().collect(),
        }
    }

    /// Its source, or for `"*"` one of the states that it stands for, which share a slot.
    pub(super) fn slot_source(&self, instance: Instance) -> StateId {
        let any = || self.machine.sources(instance.edge).next();
        instance.source.or_else(any).unwrap_or(StateId::new(0))
    }

    fn test(&self, test: Test, instance: Instance, pass: Pass) -> Decided<Set> {
        let source = self.slot_source(instance);
        let time = Quantity::Time(self.program.layout.slot_of(source));
        let ticks = |duration: Amount| self.inventory.ticks(duration.value);
        match test {
            Test::Outside(state) => self.not(self.active(state)?),
            Test::After(duration) => self.at_least(time, ticks(duration)),
            Test::Before(duration) => self.not(self.at_least(time, ticks(duration))?),
            Test::Holds(_) if pass == Pass::First => self.guard(instance.edge),
            Test::Holds(condition) => self.condition_in(condition, pass),
            Test::Reached => self
                .program
                .clock_in(instance.edge, source)
                .map_or(Ok(Set::NONE), |it| self.reached(it)),
            Test::Gate => self
                .program
                .gate_in(instance.edge, source)
                .map_or(Ok(Set::NONE), |it| self.is_open(it)),
            Test::Chance(_) => self.hits(instance.edge),
            Test::Picked(place) => self.is_picked(instance.edge, place),
            Test::StackHasRoom => {
                self.not(self.at_least(Quantity::Depth, limits::STACK_DEPTH as i64)?)
            }
            Test::StackHasStates => self.is_set(Quantity::Depth),
        }
    }
}
