//! The registers of one machine, or of two that are compared, and conditions as sets over them.

use std::cell::{OnceCell, RefCell};
use std::ops::{Deref, RangeInclusive};

use rustc_hash::FxHashMap;

use super::order::in_good_order;
use super::register::{Cut, Register, role};
use super::sets::{Level, Logic, MOST_LEVELS, Set};
use super::update::Shift;
use crate::model::{Comparison, Condition, Kind, Machine, StateId, Value, Variable, VariableId};

/// A variable that no condition reads has no register, and costs nothing.
pub struct Space<'m> {
    logic: Logic,
    pub registers: Vec<Register<'m>>,
    places: FxHashMap<&'m str, usize>,
    steady_buttons: OnceCell<Set>,
    pub(super) relations: RefCell<FxHashMap<(usize, Shift), Set>>,
}

impl Deref for Space<'_> {
    type Target = Logic;

    fn deref(&self) -> &Logic {
        &self.logic
    }
}

impl<'m> Space<'m> {
    /// Variables of several machines are matched by name, and have to agree in type.
    pub fn new(machines: &[&'m Machine], budget: u64) -> Self {
        let mut registers = Vec::new();
        let mut places = FxHashMap::default();
        for machine in machines {
            for condition in in_good_order(machine) {
                condition.for_each_term(&mut |term| {
                    let Some(variable) = term.variable().map(|id| &machine[id]) else { return };
                    let place = *places.entry(variable.name.as_str()).or_insert_with(|| {
                        registers.push(register_for(variable));
                        registers.len() - 1
                    });
                    note_term(&mut registers[place], term);
                });
            }
        }
        let namesakes = machines.iter().flat_map(|machine| &machine.variables);
        for variable in namesakes {
            if let Some(&place) = places.get(variable.name.as_str()) {
                widen(&mut registers[place], variable);
            }
        }
        let logic = Logic::new(lay_out(&mut registers), budget);
        Self {
            logic,
            registers,
            places,
            steady_buttons: OnceCell::new(),
            relations: RefCell::default(),
        }
    }

    pub fn place_of(&self, variable: &Variable) -> Option<usize> {
        self.places.get(variable.name.as_str()).copied()
    }

    pub fn register_of(&self, variable: &Variable) -> Option<&Register<'m>> {
        self.place_of(variable).map(|place| &self.registers[place])
    }

    /// The registers that `set` depends on, in order.
    pub fn registers_in(&self, set: Set) -> Vec<&Register<'m>> {
        self.places_in(set).into_iter().map(|place| &self.registers[place]).collect()
    }

    pub fn places_in(&self, set: Set) -> Vec<usize> {
        let owner = |level: Level| {
            self.registers.partition_point(|it| it.touched.unwrap_or(it.level) <= level) - 1
        };
        let mut places: Vec<usize> = self.support(set).into_iter().map(owner).collect();
        places.dedup();
        places
    }

    pub fn with_role(&self, roles: u16) -> impl Iterator<Item = &Register<'m>> {
        self.registers.iter().filter(move |register| register.role & roles != 0)
    }

    /// Every button is as it was on the last tick.
    pub fn steady_buttons(&self) -> Set {
        *self.steady_buttons.get_or_init(|| {
            self.all(
                self.with_role(role::BUTTON).map(|it| self.iff(self.bit(it.level), it.twin(self))),
            )
        })
    }

    /// Where `set` holds with the buttons as they were on the last tick.
    pub fn without_edges(&self, set: Set) -> Set {
        self.exists(self.and(set, self.steady_buttons()), role::WAS_HELD)
    }

    /// `set` with none of the bits of `roles` on. The bits have to be one a register.
    pub fn with_none_of(&self, set: Set, roles: u16) -> Set {
        let read = self.registers_in(set).into_iter().filter(|it| it.role & roles != 0);
        self.minus(set, self.any(read.map(|it| self.bit(it.level))))
    }

    pub fn assumptions(&self, machine: &Machine) -> Set {
        self.all(machine.assume.iter().map(|it| self.condition(machine, &it.condition)))
    }

    /// For a condition without `in()`.
    pub fn condition(&self, machine: &Machine, condition: &Condition) -> Set {
        self.condition_given(machine, condition, None, &|_| None)
    }

    /// A condition in `state`, with the values that `known` gives filled in.
    pub fn condition_given(
        &self,
        machine: &Machine,
        condition: &Condition,
        state: Option<StateId>,
        known: &dyn Fn(VariableId) -> Option<Value>,
    ) -> Set {
        let part = |part: &Condition| self.condition_given(machine, part, state, known);
        let compare = |id: VariableId, comparison: Comparison, value: Value| match known(id) {
            Some(known) => Set::constant(comparison.holds(known.compare(value))),
            None => self.comparison(&machine[id], comparison, value),
        };
        let is_set = |id| compare(id, Comparison::Equal, Value::Bool(true));
        let was_held =
            |id: VariableId| self.register_of(&machine[id]).map_or(Set::NONE, |it| it.twin(self));
        match *condition {
            Condition::Constant(holds) => Set::constant(holds),
            Condition::Flag(id) => is_set(id),
            Condition::Pressed(id) => self.minus(is_set(id), was_held(id)),
            Condition::Released(id) => self.minus(was_held(id), is_set(id)),
            Condition::Compare(id, comparison, value) => compare(id, comparison, value),
            Condition::Finished(_) | Condition::Running(_) | Condition::Expired(_) => Set::NONE,
            Condition::In(named) => Set::constant(state == Some(named)),
            Condition::Not(ref inner) => self.not(part(inner)),
            Condition::All(ref parts) => self.all(parts.iter().map(part)),
            Condition::Any(ref parts) => self.any(parts.iter().map(part)),
        }
    }

    /// A value outside the variable's own range counts as the nearest one within it.
    fn comparison(&self, variable: &Variable, comparison: Comparison, value: Value) -> Set {
        let Some(register) = self.register_of(variable) else { return Set::NONE };
        let own = ranks_of(variable);
        let at_least = |rank: i64| match rank {
            _ if rank <= *own.start() => Set::ALL,
            _ if rank > *own.end() => Set::NONE,
            _ => register.at_least(self, register.cell_of(rank)),
        };
        let rank = translate(value, variable, register.variable).rank();
        let holds = match comparison {
            Comparison::GreaterOrEqual => at_least(rank),
            Comparison::Greater => at_least(rank + 1),
            Comparison::Less => self.not(at_least(rank)),
            Comparison::LessOrEqual => self.not(at_least(rank + 1)),
            Comparison::Equal => self.minus(at_least(rank), at_least(rank + 1)),
            Comparison::NotEqual => self.not(self.minus(at_least(rank), at_least(rank + 1))),
        };
        match register.touched.map(|level| self.bit(level)) {
            Some(touched) if comparison.holds(variable.default.compare(value)) => {
                self.or(holds, self.not(touched))
            }
            Some(touched) => self.and(holds, touched),
            None => holds,
        }
    }
}

/// A value of `from` as a value of its namesake `to`, whose enum may list it elsewhere.
pub fn translate(value: Value, from: &Variable, to: &Variable) -> Value {
    match value {
        Value::Enum(_) if !std::ptr::eq(from, to) => {
            to.kind.parse(&from.plain(value)).unwrap_or(value)
        }
        _ => value,
    }
}

fn ranks_of(variable: &Variable) -> RangeInclusive<i64> {
    match &variable.kind {
        Kind::Int { min, max } => i64::from(*min)..=i64::from(*max),
        Kind::Float { min, max } => Value::Float(*min).rank()..=Value::Float(*max).rank(),
        Kind::Enum { values } => 0..=values.len() as i64 - 1,
        Kind::Bool | Kind::Trigger | Kind::Button | Kind::Cue => 0..=1,
    }
}

fn register_for(variable: &Variable) -> Register<'_> {
    let role = match variable.kind {
        _ if variable.is_var => role::VAR,
        Kind::Trigger => role::TRIGGER,
        Kind::Cue => role::CUE,
        _ if variable.unknown => role::UNKNOWN,
        _ => role::PLAIN,
    };
    let is_cut = !variable.is_var && matches!(variable.kind, Kind::Int { .. } | Kind::Float { .. });
    Register {
        variable,
        role,
        ranks: ranks_of(variable),
        cuts: is_cut.then(Vec::new),
        level: 0,
        touched: None,
    }
}

fn note_term(register: &mut Register, term: &Condition) {
    match (term, &mut register.cuts) {
        (Condition::Pressed(_) | Condition::Released(_), _) => register.role = role::BUTTON,
        (Condition::Compare(_, comparison, value), Some(cuts)) => {
            if !matches!(comparison, Comparison::Greater | Comparison::LessOrEqual) {
                cuts.push(Cut { rank: value.rank(), follows_literal: false });
            }
            if !matches!(comparison, Comparison::GreaterOrEqual | Comparison::Less) {
                cuts.push(Cut { rank: value.rank() + 1, follows_literal: true });
            }
        }
        _ => {}
    }
}

/// Makes room for the range and the default of one of the variables that share a register.
fn widen(register: &mut Register, variable: &Variable) {
    let (own, so_far) = (ranks_of(variable), &register.ranks);
    register.ranks = *own.start().min(so_far.start())..=*own.end().max(so_far.end());
    let default = translate(variable.default, variable, register.variable);
    if !variable.is_var && default != register.variable.default {
        register.touched = Some(0);
    }
}

/// Gives each register its levels. Returns the role of each level.
fn lay_out(registers: &mut [Register]) -> Vec<u16> {
    let mut roles = Vec::new();
    // With more levels than this the logic starts out broken, so no level is ever looked at.
    let next_level = |roles: &Vec<u16>| roles.len().min(MOST_LEVELS) as Level;
    for register in registers {
        if let Some(cuts) = &mut register.cuts {
            cuts.retain(|cut| {
                cut.rank > *register.ranks.start() && cut.rank <= *register.ranks.end()
            });
            cuts.sort_unstable();
            cuts.dedup_by_key(|cut| cut.rank);
        }
        if register.touched.is_some() {
            register.touched = Some(next_level(&roles));
            roles.push(role::TOUCHED);
        }
        register.level = next_level(&roles);
        for _ in 0..register.width() {
            roles.push(register.role);
            roles.extend(register.twin_role());
        }
    }
    roles
}
