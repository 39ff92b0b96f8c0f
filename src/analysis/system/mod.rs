//! A program as sets: what holds, and where a step leads, for all values at once.
//!
//! A *situation* is all that a machine remembers between two steps, with the inputs for the next.
//! A system gives each quantity of a situation a register of bits. With full precision its steps
//! are exactly the engine's. A coarse system cuts counters into intervals and lets a sum move to
//! any interval that the arithmetic allows, so it has every run of the machine, and more.

mod acceleration;
mod backward;
mod change;
mod conditions;
mod counter;
mod describe;
mod forward;
mod inputs;
mod inventory;
mod lower;
mod luck;
mod point;
mod priority;
mod quantity;
mod register;
mod sums;
pub mod ties;
mod translate;

use std::cell::RefCell;
use std::hash::Hash;
use std::ops::{Deref, Index};
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use self::acceleration::Acceleration;
pub use self::backward::{Probe, Query};
pub use self::change::{Arrivals, Sums};
pub use self::conditions::Pass;
pub use self::inputs::{Buttons, settings_as_commands};
pub use self::inventory::{Inventory, conditions_of};
pub use self::point::Point;
pub use self::quantity::{
    Cut, Quantity, RegisterId, Scratch, interval_around, quantity_of, ranks_of,
};
pub use self::register::{Precision, Register};
use super::logic::{Cube, Logic, Set};
use super::{Budget, Decided, Environment};
use crate::model::{EventId, Kind, Machine, StateId, TransitionId, VariableId};
use crate::program::Program;

/// What makes a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Act {
    Tick,
    Send(EventId),
    Travel(StateId),
}

impl Act {
    pub fn event(self) -> Option<EventId> {
        if let Self::Send(event) = self { Some(event) } else { None }
    }

    /// Those on which the first pass tries a transition.
    pub fn answered_by(transition: &crate::model::Transition) -> impl Iterator<Item = Self> {
        let tick = transition.events.is_empty().then_some(Self::Tick);
        tick.into_iter().chain(transition.events.iter().copied().map(Self::Send))
    }
}

pub struct System<'m> {
    pub machine: &'m Machine,
    pub program: Rc<Program<'m>>,
    pub inventory: Rc<Inventory<'m>>,
    pub environment: Environment,
    logic: Logic,
    registers: Vec<Register>,
    /// By level.
    owners: Vec<register::Owner>,
    /// The inputs that the game may give.
    pub assumed: Set,
    pub bits: Groups,
    conditions: conditions::Known,
    lowered: lower::Known,
    priorities: priority::Known,
    sums: sums::Known,
    taking: Memo<(TransitionId, Act), Set>,
    supports: Memo<Set, Rc<[RegisterId]>>,
}

/// Kinds of bits. Each cube has them all off.
pub struct Groups {
    pub inputs: Cube,
    pub triggers: Cube,
    /// The inputs that the game does not choose: rolls, and what stands in for what a reader did not
    /// understand.
    pub unknowns: Cube,
    pub cues: Cube,
    pub was_held: Cube,
    scratch: Cube,
}

impl<'m> System<'m> {
    /// Nothing in `machine` may read a knob: it is one of `settings`.
    pub fn exact(
        machine: &'m Machine,
        environment: &Environment,
        budget: &Budget,
    ) -> Decided<Self> {
        let inventory = Inventory::new(Rc::new(Program::new(machine)));
        Self::new(Rc::new(inventory), environment, &Precision::Full, budget)
    }

    pub fn new(
        inventory: Rc<Inventory<'m>>,
        environment: &Environment,
        precision: &Precision,
        budget: &Budget,
    ) -> Decided<Self> {
        let (registers, owners) = register::lay_out(&inventory, precision)?;
        let (machine, logic) = (inventory.machine, Logic::new(budget.clone()));
        let group = |is_member: &dyn Fn(Quantity) -> bool| {
            let members = inventory.ids().filter(|&id| is_member(inventory[id].quantity));
            logic.cube(members.flat_map(|id| registers[id.index()].number.bits_of(0)))
        };
        let bits = Groups {
            inputs: group(&Quantity::is_input)?,
            triggers: group(
                &|it| matches!(it, Quantity::Input(id) if machine[id].kind == Kind::Trigger),
            )?,
            unknowns: group(&|it| match it {
                Quantity::Input(id) => machine[id].unknown,
                _ => it.is_input(),
            })?,
            cues: group(&|it| matches!(it, Quantity::Cue(_)))?,
            was_held: group(&|it| matches!(it, Quantity::WasHeld(_)))?,
            scratch: group(&|it| matches!(it, Quantity::Scratch(_)))?,
        };
        let mut system = Self {
            machine,
            program: inventory.program.clone(),
            inventory,
            environment: environment.clone(),
            logic,
            registers,
            owners,
            assumed: Set::ALL,
            bits,
            conditions: Default::default(),
            lowered: Default::default(),
            priorities: Default::default(),
            sums: Default::default(),
            taking: Memo::default(),
            supports: Memo::default(),
        };
        system.assumed = system.assumptions()?;
        Ok(system)
    }

    pub fn id(&self, quantity: Quantity) -> Option<RegisterId> {
        self.inventory.id(quantity)
    }

    pub fn quantity(&self, id: RegisterId) -> Quantity {
        self.inventory[id].quantity
    }

    /// None if no condition reads the variable.
    pub fn register_of(&self, variable: VariableId) -> Option<RegisterId> {
        self.id(quantity_of(variable, self.machine))
    }

    pub fn is_trigger(&self, id: RegisterId) -> bool {
        matches!(self.quantity(id), Quantity::Input(input) if self.machine[input].kind == Kind::Trigger)
    }

    /// Whether it is a counter of which only the interval is known.
    pub fn is_coarse(&self, id: RegisterId) -> bool {
        self[id].cuts.is_some() && self.inventory.is_wide(id)
    }

    /// The bits of some registers, all off.
    pub fn bits_of(&self, registers: impl IntoIterator<Item = RegisterId>) -> Decided<Cube> {
        self.cube(registers.into_iter().flat_map(|id| self[id].number.bits_of(0)))
    }

    /// The bits of some registers, as they are at `point`.
    pub fn bits_at(
        &self,
        point: &Point,
        registers: impl IntoIterator<Item = RegisterId>,
    ) -> Decided<Cube> {
        self.cube(
            registers
                .into_iter()
                .flat_map(|id| self[id].number.bits_of(self[id].interval_of(point[id]))),
        )
    }

    /// All that is remembered at `point`, whatever the inputs.
    pub fn memory_at(&self, point: &Point) -> Decided<Set> {
        let depth = self.id(Quantity::Depth).map_or(0, |id| point[id] as usize);
        let is_remembered = |&id: &RegisterId| match self.quantity(id) {
            Quantity::Roll(_) | Quantity::Input(_) | Quantity::Scratch(_) => false,
            Quantity::Suspended(place, _) => place < depth,
            _ => true,
        };
        Ok(self.bits_at(point, self.inventory.ids().filter(is_remembered))?.set())
    }

    /// The registers that `set` depends on, in order.
    pub fn registers_in(&self, set: Set) -> Decided<Vec<RegisterId>> {
        let mut ids: Vec<RegisterId> =
            self.support(set)?.into_iter().map(|level| self.owners[usize::from(level)].0).collect();
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }
}

impl Deref for System<'_> {
    type Target = Logic;

    fn deref(&self) -> &Logic {
        &self.logic
    }
}

impl Index<RegisterId> for System<'_> {
    type Output = Register;

    fn index(&self, id: RegisterId) -> &Register {
        &self.registers[id.index()]
    }
}

/// Answers that are worked out when they are first asked for.
pub struct Memo<Key, Answer>(RefCell<FxHashMap<Key, Answer>>);

impl<Key, Answer> Default for Memo<Key, Answer> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<Key: Eq + Hash, Answer: Clone> Memo<Key, Answer> {
    pub fn get(&self, key: Key, work_out: impl FnOnce() -> Decided<Answer>) -> Decided<Answer> {
        if let Some(known) = self.0.borrow().get(&key) {
            return Ok(known.clone());
        }
        let answer = work_out()?;
        self.0.borrow_mut().insert(key, answer.clone());
        Ok(answer)
    }
}
