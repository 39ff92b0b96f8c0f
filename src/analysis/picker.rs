//! Picks the inputs for one step of a witness: as few changes as will do, to round values.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::logic::{Register, Set, Space, role};
use crate::engine::Runner;
use crate::model::{Kind, Machine, Value, VariableId};
use crate::sim::Command;

pub struct Picker<'a> {
    pub machine: &'a Machine,
    pub space: &'a Space<'a>,
    /// By the place of a register.
    variables: FxHashMap<usize, VariableId>,
    /// Witnesses share their beginnings, so in a deep machine most questions have been asked before.
    known: RefCell<FxHashMap<Set, Known>>,
}

struct Known {
    /// Those that the set depends on, by their places.
    registers: Vec<(usize, VariableId)>,
    /// By the value of each, and whether it was held on the last tick.
    answers: FxHashMap<Vec<(Value, bool)>, Option<Vec<Command>>>,
}

impl<'a> Picker<'a> {
    pub fn new(machine: &'a Machine, space: &'a Space<'a>) -> Self {
        let placed =
            machine.variable_ids().filter_map(|id| Some((space.place_of(&machine[id])?, id)));
        Self { machine, space, variables: placed.collect(), known: RefCell::default() }
    }

    /// What brings `runner` within `set`. None if nothing does, or if the budget is spent.
    pub fn commands(&self, set: Set, runner: &Runner) -> Option<Vec<Command>> {
        let space = self.space;
        space.charge(24);
        let mut known = self.known.borrow_mut();
        let Known { registers, answers } = known.entry(set).or_insert_with(|| {
            let with_id = |place| Some((place, *self.variables.get(&place)?));
            let registers = space.places_in(set).into_iter().filter_map(with_id).collect();
            Known { registers, answers: FxHashMap::default() }
        });
        let now =
            registers.iter().map(|&(_, id)| (runner.value(id), runner.snapshot().was_held(id)));
        let answer =
            answers.entry(now.collect()).or_insert_with(|| self.work_out(set, registers, runner));
        answer.clone().filter(|_| !space.is_spent())
    }

    fn work_out(
        &self,
        set: Set,
        places: &[(usize, VariableId)],
        runner: &Runner,
    ) -> Option<Vec<Command>> {
        let space = self.space;
        let registers: Vec<_> =
            places.iter().map(|&(place, id)| (&space.registers[place], id)).collect();
        let remembered = registers.iter().map(|&(register, id)| match register.role {
            role::VAR => register.exactly(space, register.cell_of(runner.value(id).rank())),
            role::BUTTON => {
                space.iff(register.twin(space), Set::constant(runner.snapshot().was_held(id)))
            }
            role::CUE | role::TRIGGER if runner.value(id).is_true() => space.bit(register.level),
            _ => Set::ALL,
        });
        let set = Some(space.and(set, space.all(remembered))).filter(|set| !set.is_empty())?;
        let inputs: Vec<_> =
            registers.iter().copied().filter(|(it, _)| it.role != role::VAR).collect();
        Some(changes_as_commands(
            self.machine,
            fewest_changes(space, set, &inputs, |id| runner.value(id)),
        ))
    }
}

/// Values for `registers` within `set`, which must not be empty. Each keeps its value if it can,
/// triggers and cues before the rest, as those cannot be taken back.
pub fn fewest_changes<Id: Copy>(
    space: &Space,
    mut set: Set,
    registers: &[(&Register, Id)],
    current: impl Fn(Id) -> Value,
) -> Vec<(Id, Value)> {
    let mut registers = registers.to_vec();
    registers
        .sort_by_key(|(register, _)| (register.role != role::TRIGGER, register.role != role::CUE));
    registers.retain(|&(register, id)| {
        let cell = register.cell_of(current(id).rank());
        let kept = space.and(set, register.within(space, cell..=cell));
        if !kept.is_empty() {
            set = kept;
        }
        kept.is_empty()
    });
    let change = |(register, id): (&Register, Id)| {
        let cell = register.nearest_cell(space, set, register.cell_of(current(id).rank()));
        set = space.and(set, register.within(space, cell..=cell));
        (id, register.value_in(cell, current(id)))
    };
    registers.into_iter().map(change).collect()
}

pub fn changes_as_commands(
    machine: &Machine,
    mut changes: Vec<(VariableId, Value)>,
) -> Vec<Command> {
    changes.sort_by_key(|&(id, _)| id);
    let (buttons, others): (Vec<_>, Vec<_>) =
        changes.into_iter().partition(|&(id, _)| machine[id].kind == Kind::Button);
    let those = |held: bool| {
        let ids: Vec<VariableId> =
            buttons.iter().filter(|it| it.1.is_true() == held).map(|it| it.0).collect();
        (!ids.is_empty()).then_some(ids)
    };
    let set = (!others.is_empty()).then_some(Command::Set(others));
    [set, those(false).map(Command::Release), those(true).map(Command::Press)]
        .into_iter()
        .flatten()
        .collect()
}
