//! What every routine is planned from, and the conditions and actions that they share.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::ScriptTest;
use super::cells::{Cells, Reads};
use super::names::{Conventions, Names};
use super::statement::{
    Arm, Expr, FALSE, Helper, Literal, NO_TIME, Range, STOPPED, Statement, TRUE, Type, Unary,
    arms_of, either, flag, nanos, set,
};
use crate::model::machine::Passed;
use crate::model::{
    Action, AnimationId, Comparison, Condition, DataType, Datum, EventId, HookId, Kind, Machine,
    Move, Operator, StateId, Value, Variable, VariableId, limits,
};
use crate::program::{ClockId, LaneId, Owner, Program};

pub struct Context<'m> {
    pub machine: &'m Machine,
    pub program: Program<'m>,
    pub names: Names<'m>,
    pub cells: Cells,
    /// The most sets of states that can be suspended at once.
    pub stack_size: usize,
    /// The hooks that some state calls from `update`, which take `dt`.
    pub timed_hooks: BTreeSet<HookId>,
    reads: Reads,
}

/// The terms of a condition that depend on where it is asked.
pub trait Scope {
    /// What else has to hold for a press, or else a release, to count.
    fn lets_edge_hold(&self, _button: VariableId, _is_press: bool) -> Expr {
        TRUE
    }

    /// None for its default.
    fn field(&self, _id: VariableId) -> Option<Expr> {
        None
    }
}

/// Outside any pass.
impl Scope for () {}

impl<'m> Context<'m> {
    pub fn new(machine: &'m Machine, tests: &[ScriptTest], rules: &'static Conventions) -> Self {
        let program = Program::new(machine);
        let mut names = Names::new(machine, tests, rules);
        let reads = Reads::new(&program, tests);
        let cells = Cells::new(&program, &reads, &mut names);
        let updates = machine.states.iter().flat_map(|state| &state.update);
        let timed_hooks = updates.filter_map(|action| action.hook()).collect();
        Self { machine, program, names, cells, stack_size: stack_size(machine), timed_hooks, reads }
    }

    pub fn is_nested(&self) -> bool {
        self.program.layout.slots.len() > 1
    }

    pub fn has_stack(&self) -> bool {
        self.stack_size > 0
    }

    pub fn has_data(&self) -> bool {
        !self.cells.data.is_empty()
    }

    /// Whether some transition picks the animation, so that the state alone does not tell it.
    pub fn stores_animation(&self) -> bool {
        !self.cells.animations.is_empty()
    }

    /// Whether it calls any `Helper`.
    pub fn needs_helpers(&self) -> bool {
        let machine = self.machine;
        machine.has_knobs()
            || machine.has_luck()
            || machine.actions().any(|it| it.source().is_some())
    }

    pub fn has_floats(&self) -> bool {
        let is_float = |it: &Variable| matches!(it.kind, Kind::Float { .. });
        self.machine.variables.iter().any(is_float) || self.has_data_of(DataType::Float)
    }

    pub fn has_data_of(&self, data_type: DataType) -> bool {
        self.names.data.values().flat_map(|data| &data.types).any(|(it, _)| *it == data_type)
    }

    /// The cases of `OnEvent` as one choice by the state and the event, where that can be done. A
    /// state is easier to predict than an event, so to test it first is faster.
    pub fn arms_by_event(
        &self,
        cases: &[(EventId, Vec<Statement>)],
    ) -> Option<Vec<(EventId, Arm)>> {
        let arms =
            cases.iter().flat_map(|(id, body)| arms_of(body).into_iter().map(|arm| (*id, arm)));
        (self.program.layout.lanes.len() == 1 && self.cells.event.is_none()).then(|| arms.collect())
    }

    pub fn type_of(&self, id: VariableId) -> Type {
        Type::of(id, &self.machine[id].kind)
    }

    /// The type of a state to enter.
    pub fn target_type(&self) -> Type {
        if self.has_data() { Type::Data } else { Type::State }
    }

    pub fn target(&self, id: StateId, passed: &Passed) -> Expr {
        let literal =
            if self.has_data() { Literal::Data(id, passed.clone()) } else { Literal::State(id) };
        literal.into()
    }

    /// Each of a state's values, by name: what is passed, or else its default, or else zero.
    pub fn data_values(&self, id: StateId, passed: &Passed) -> Vec<(&'m String, Datum)> {
        let mut values = Vec::new();
        for (place, field) in self.machine[id].fields.iter().enumerate() {
            let given = passed.iter().find(|(at, _)| *at == place).map(|(_, datum)| datum);
            let datum = given.or(field.default.as_ref()).cloned();
            values.push((&field.name, datum.unwrap_or(Datum::zero(field.data_type))));
        }
        values
    }

    pub fn animation(&self, id: Option<AnimationId>) -> Expr {
        id.map_or(Literal::None.into(), |id| Expr::from(Literal::Animation(id)).then(Unary::Some))
    }

    pub fn lane_of(&self, id: StateId) -> LaneId {
        self.program.layout.lane_of(id)
    }

    /// The innermost active state of the lane of `id`.
    pub fn tip_near(&self, id: StateId) -> Expr {
        self.cells.tip(self.lane_of(id)).into()
    }

    /// What that can be while `id` is active and no move is under way.
    pub fn tips_within(&self, id: StateId) -> Vec<StateId> {
        let tips = &self.program.layout[self.lane_of(id)].tips;
        let later = tips[tips.partition_point(|&tip| tip < id)..].iter().copied();
        later.take_while(|&tip| self.machine.is_within(tip, id)).collect()
    }

    pub fn is_active(&self, id: StateId) -> Expr {
        self.tip_near(id).among(self.tips_within(id))
    }

    /// The time in a state that is active and has a child in its lane. For any other that is
    /// active, this is right too, though the lane's time alone would do.
    pub fn time_at_depth_of(&self, id: StateId) -> Expr {
        let (lane, slot) = (self.lane_of(id), self.program.layout.slot_of(id));
        let inner = self.program.layout[lane].slots.iter().skip_while(|&&other| other != slot);
        let head_starts = inner.filter_map(|slot| self.cells.head_starts.get(slot));
        head_starts.fold(self.cells.time(lane).into(), |sum: Expr, &more| sum.plus(more.into()))
    }

    pub fn variable(&self, id: VariableId) -> Expr {
        self.cells.variables[&id].into()
    }

    pub fn condition(&self, condition: &Condition, scope: &impl Scope) -> Expr {
        let value = |id: VariableId| match self.machine[id].is_field {
            true => scope.field(id),
            false => Some(self.variable(id)),
        };
        let edge = |id: VariableId, is_press: bool| {
            let change = [self.variable(id), Expr::from(self.cells.held[&id]).negated()];
            let change = change.map(|it| if is_press { it } else { it.negated() });
            Expr::all(change.into_iter().chain([scope.lets_edge_hold(id, is_press)]))
        };
        let each = |parts: &[Condition]| -> Vec<Expr> {
            parts.iter().map(|part| self.condition(part, scope)).collect()
        };
        match *condition {
            Condition::Constant(value) => flag(value),
            Condition::Flag(id) => value(id).unwrap_or(flag(self.machine[id].default.is_true())),
            Condition::Pressed(id) => edge(id, true),
            Condition::Released(id) => edge(id, false),
            Condition::Compare(id, comparison, other) => match value(id) {
                Some(value) => value.compared(comparison, Literal::of(id, other).into()),
                None => flag(comparison.holds(self.machine[id].default.compare(other))),
            },
            Condition::Relate(left, comparison, right) => {
                match [left, right].map(|id| self.operand(id, scope)) {
                    [one, other] if one == other => flag(comparison.holds(Ordering::Equal)),
                    [one, other] => one.compared(comparison, other),
                }
            }
            Condition::In(state) => self.is_active(state),
            Condition::Finished(state) => self.condition(&self.program.finished(state), scope),
            Condition::Running(timer) => {
                let left = Expr::from(self.cells.timers[timer.index()]);
                Expr::all([NO_TIME, STOPPED].map(|end| left.clone().equals(end).negated()))
            }
            Condition::Expired(timer) => {
                Expr::from(self.cells.timers[timer.index()]).equals(NO_TIME)
            }
            Condition::Not(ref inner) => self.condition(inner, scope).negated(),
            Condition::All(ref parts) => Expr::all(each(parts)),
            Condition::Any(ref parts) => Expr::any(each(parts)),
        }
    }

    fn operand(&self, id: VariableId, scope: &impl Scope) -> Expr {
        match self.machine[id].is_field {
            true => scope.field(id).unwrap_or(Literal::of(id, self.machine[id].default).into()),
            false => self.variable(id),
        }
    }

    /// Outside `update`, a hook that takes `dt` is told that no time has passed.
    pub fn actions(&self, actions: &[Action], scope: &impl Scope) -> Vec<Statement> {
        self.actions_with(actions, &NO_TIME.then(Unary::Duration), scope)
    }

    pub fn actions_with(
        &self,
        actions: &[Action],
        dt: &Expr,
        scope: &impl Scope,
    ) -> Vec<Statement> {
        let mut body = Vec::new();
        for &action in actions {
            match action {
                Action::Call(id) => body.push(Statement::Hook {
                    method: self.names.hooks[id.index()].whole.clone(),
                    argument: self.timed_hooks.contains(&id).then(|| dt.clone()),
                    is_optional: false,
                }),
                Action::Set(var, value) => {
                    body.push(set(self.variable(var), Literal::of(var, value)));
                }
                Action::Add(var, amount) => {
                    let sum = sum(&self.machine[var].kind, amount);
                    body.push(set(self.variable(var), self.variable(var).then(sum)));
                }
                Action::Assign(var, operator, source) => {
                    body.extend(self.assign(var, operator, source, self.operand(source, scope)))
                }
                Action::Start(id) => {
                    let (left, length) =
                        (self.cells.timers[id.index()], self.cells.lengths.get(&id));
                    body.push(set(left, self.drawn(self.machine[id].lasts)));
                    body.extend(length.map(|&length| set(length, left)));
                }
                Action::Stop(id) => body.push(set(self.cells.timers[id.index()], STOPPED)),
                Action::Clear(id) => body.extend(self.store(id, FALSE)),
            }
        }
        body
    }

    /// `value` is that of `source`.
    fn assign(
        &self,
        var: VariableId,
        operator: Operator,
        source: VariableId,
        value: Expr,
    ) -> Vec<Statement> {
        let (own, place) = (&self.machine[var], self.variable(var));
        let helper = match (operator, &own.kind) {
            (Operator::Plus, _) => Helper::Sum,
            (Operator::Minus, _) => Helper::Difference,
            _ if var == source => return Vec::new(),
            // Each enum is a type of its own.
            (_, Kind::Enum { values }) => {
                let becomes = |given: Value| {
                    vec![set(
                        place.clone(),
                        Literal::of(var, own.adopt(given, &self.machine[source])),
                    )]
                };
                let others = (1..values.len() as u32).map(Value::Enum);
                return others.fold(becomes(Value::Enum(0)), |otherwise, given| {
                    either(
                        value.clone().equals(Literal::of(source, given).into()),
                        becomes(given),
                        otherwise,
                    )
                });
            }
            _ => return vec![self.store_in(place, var, value)],
        };
        let ends = own.kind.ends().into_iter().flatten().map(|end| Literal::of(var, end).into());
        vec![set(place.clone(), helper.of([place, value].into_iter().chain(ends)))]
    }

    pub fn notify(&self, what: &str, argument: Expr) -> Statement {
        Statement::Hook {
            method: self.names.fixed(what),
            argument: Some(argument),
            is_optional: true,
        }
    }

    /// Sets a parameter or a var, if the machine holds it.
    pub fn store(&self, id: VariableId, value: Expr) -> Vec<Statement> {
        let cell = self.cells.variables.get(&id);
        let stored = cell.map(|&cell| self.store_in(cell.into(), id, value));
        stored.into_iter().chain(self.reset_clocks(Owner::Signal(id))).collect()
    }

    pub fn reset_clocks(&self, owner: Owner) -> impl Iterator<Item = Statement> {
        self.program.clocks_of(owner).map(|id| set(self.cells.clocks[id.index()], NO_TIME))
    }

    pub fn has_reached(&self, clock: ClockId) -> Expr {
        let (time, limit) =
            (Expr::from(self.cells.clocks[clock.index()]), self.program[clock].limit);
        let has_run = limit.knob.map(|_| time.clone().compared(Comparison::Greater, NO_TIME));
        Expr::all(
            [time.compared(Comparison::GreaterOrEqual, self.amount(limit))]
                .into_iter()
                .chain(has_run),
        )
    }

    /// Sets `place`, within the range of the variable `id`.
    pub fn store_in(&self, place: Expr, id: VariableId, value: Expr) -> Statement {
        let range = match self.machine[id].kind {
            Kind::Int { min, max } => {
                let bound = |bound, open| (bound != open).then_some(Datum::Int(bound));
                Range { is_float: false, min: bound(min, i32::MIN), max: bound(max, i32::MAX) }
            }
            Kind::Float { min, max } => {
                let bound = |bound, open| {
                    (bound != open || self.reads.extremes).then_some(Datum::Float(bound))
                };
                Range { is_float: true, min: bound(min, f32::MIN), max: bound(max, f32::MAX) }
            }
            _ => return Statement::Set(place, value),
        };
        Statement::Store { place, value, range }
    }
}

pub fn at_least(time: impl Into<Expr>, duration: u64) -> Expr {
    time.into().compared(Comparison::GreaterOrEqual, nanos(duration))
}

/// A var is always in its range, so a sum can pass only one bound, and seldom can overflow.
fn sum(kind: &Kind, amount: i64) -> Unary {
    let (min, max) = match *kind {
        Kind::Int { min, max } => (min, max),
        _ => (i32::MIN, i32::MAX),
    };
    let bound = if amount < 0 { min } else { max };
    let is_wide =
        [amount.abs(), i64::from(bound) + amount].iter().any(|&it| i32::try_from(it).is_err());
    Unary::Sum { amount, bound, is_wide }
}

/// The longest chain of pushes, with every condition taken to hold. Travel can make any state
/// active with nothing below it, and `pop` and `reset` lead to nothing deeper than was reached.
fn stack_size(machine: &Machine) -> usize {
    if !machine.transitions.iter().any(|it| matches!(it.movement, Move::Push(_))) {
        return 0;
    }
    let mut depths = vec![0; machine.states.len()];
    let mut waiting: Vec<StateId> = machine.top_level_states().collect();
    while let Some(top) = waiting.pop() {
        for id in machine.subtree(top).flat_map(|source| machine.outgoing(source)) {
            let (target, depth) = match machine[id].movement {
                Move::To(target) => (target, depths[top.index()]),
                Move::Push(target) => (target, limits::STACK_DEPTH.min(depths[top.index()] + 1)),
                Move::Pop | Move::Reset(_) | Move::Internal => continue,
            };
            let reached = machine.lineage(target).last().unwrap_or(target);
            if depth > depths[reached.index()] {
                depths[reached.index()] = depth;
                waiting.push(reached);
            }
        }
    }
    depths.into_iter().max().unwrap_or(0)
}
