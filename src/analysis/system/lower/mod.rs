//! A program's operations and stages as changes to registers.

mod operations;
mod stages;
mod values;

use std::rc::Rc;

use super::change::Change;
use super::conditions::Instance;
use super::{Act, Memo, Quantity, Scratch, System};
use crate::analysis::Decided;
use crate::analysis::logic::{Renaming, Set};
use crate::model::machine::Passed;
use crate::model::{Action, StateId};
use crate::program::{Miss, Operation, Owner, Roll, SlotId, Stage};

/// What a step does before its passes, and after them.
pub(super) struct AroundPasses {
    pub head: Vec<Change>,
    pub tail: Vec<Change>,
}

#[derive(Default)]
pub(super) struct Known {
    effects: Memo<Instance, Rc<[Change]>>,
    misses: Memo<Instance, Rc<[Change]>>,
    around_passes: Memo<Act, Rc<AroundPasses>>,
    exit_everything: Memo<(), Rc<[Change]>>,
    /// By place on the stack: to it, and from it.
    moves: Memo<usize, (Renaming, Renaming)>,
}

impl System<'_> {
    /// What taking an edge does.
    pub(super) fn effects(&self, instance: Instance) -> Decided<Rc<[Change]>> {
        self.lowered.effects.get(instance, || {
            let mut list = List::new(self, instance.source);
            for lane in self.lanes_of(instance) {
                list.flag(Scratch::Spent(lane), true);
            }
            list.flag(Scratch::Taken(instance.edge), true);
            for (button, is_press) in self.machine[instance.edge].guard.condition.edges() {
                list.flag(Scratch::EdgeUsed(button, is_press), true);
            }
            for &operation in &self.program[instance.edge].operations {
                if operation == Operation::ResetClocks {
                    self.program
                        .clocks_of(Owner::Edge(instance.edge))
                        .for_each(|id| list.set(Quantity::Clock(id), 0));
                }
                list.operation(operation)?;
            }
            Ok(list.changes.into())
        })
    }

    /// What rolling an edge's `chance` in vain does.
    pub(super) fn effects_of_a_miss(&self, instance: Instance) -> Decided<Rc<[Change]>> {
        self.lowered.misses.get(instance, || {
            let (program, lead) = (&self.program, self.machine.lead_of(instance.edge));
            let (mut list, source) = (List::new(self, None), self.slot_source(instance));
            let changed = match Miss::of(&self.machine[lead]) {
                Some(Miss::ResetsClock) => {
                    program.clock_in(lead, source).map(|it| (Quantity::Clock(it), 0))
                }
                Some(Miss::ShutsGate) => {
                    program.gate_in(lead, source).map(|it| (Quantity::IsShut(it), 1))
                }
                Some(Miss::ChangesNothing) | None => None,
            };
            changed.into_iter().for_each(|(quantity, rank)| list.set(quantity, rank));
            let misses = Quantity::Scratch(Scratch::Misses(lead));
            for count in (0..self.inventory.tries(lead)).rev() {
                let count_one_more = |list: &mut List| {
                    list.set(misses, count + 1);
                    Ok(())
                };
                list.when(|| self.exactly(misses, count), count_one_more)?;
            }
            Ok(list.changes.into())
        })
    }

    pub(super) fn around_passes(&self, act: Act) -> Decided<Rc<AroundPasses>> {
        self.lowered.around_passes.get(act, || {
            let (mut head, mut tail) = (List::new(self, None), List::new(self, None));
            if act != Act::Tick {
                for &button in &self.program.buttons {
                    [false, true]
                        .into_iter()
                        .for_each(|is_press| head.flag(Scratch::EdgeUsed(button, is_press), true));
                }
            }
            match act {
                Act::Tick => {
                    let stages = &self.program.tick;
                    let pass = stages.iter().position(|&stage| stage == Stage::Pass).unwrap_or(0);
                    stages[..pass].iter().try_for_each(|&stage| head.stage(stage))?;
                    stages[pass..].iter().try_for_each(|&stage| tail.stage(stage))?;
                }
                Act::Send(_) => {}
                Act::Travel(target) => {
                    Operation::travel(target, &Passed::new())
                        .into_iter()
                        .try_for_each(|it| head.operation(it))?;
                }
            }
            Ok(Rc::new(AroundPasses { head: head.changes, tail: tail.changes }))
        })
    }

    /// Spends every leaf but the fresh ones, which are then fresh no more.
    pub(super) fn before_instant_pass(&self) -> Decided<Vec<Change>> {
        let (machine, layout) = (self.machine, &self.program.layout);
        let mut list = List::new(self, None);
        for lane in layout.lane_ids() {
            let leaves = layout[lane].tips.iter().copied().filter(|&tip| machine[tip].is_leaf());
            if self.id(Quantity::Scratch(Scratch::Spent(lane))).is_some() {
                let is_spent =
                    self.minus(self.any_active(leaves)?, self.scratch(Scratch::Fresh(lane))?)?;
                list.copy(is_spent, Quantity::Scratch(Scratch::Spent(lane)));
            }
            list.flag(Scratch::Fresh(lane), false);
        }
        Ok(list.changes)
    }

    /// Where there is an instant pass to make.
    pub(super) fn has_fresh_leaf(&self) -> Decided<Set> {
        self.any(self.program.layout.lane_ids().map(|lane| self.scratch(Scratch::Fresh(lane))))
    }
}

/// Changes in the making. Those to a quantity that has no register are left out.
pub(super) struct List<'s, 'm> {
    system: &'s System<'m>,
    /// A state that is known to be active when they begin.
    source: Option<StateId>,
    changes: Vec<Change>,
}

impl<'s, 'm> List<'s, 'm> {
    fn new(system: &'s System<'m>, source: Option<StateId>) -> Self {
        Self { system, source, changes: Vec::new() }
    }

    fn set(&mut self, quantity: Quantity, rank: i64) {
        self.changes.extend(self.system.id(quantity).map(|id| Change::Set(id, rank)));
    }

    fn flag(&mut self, flag: Scratch, is_set: bool) {
        self.set(Quantity::Scratch(flag), is_set.into());
    }

    fn add(&mut self, quantity: Quantity, amount: i64) {
        self.changes.extend(self.system.id(quantity).map(|id| Change::Add(id, amount)));
    }

    /// Sets a flag to whether `condition` holds.
    fn copy(&mut self, condition: Set, flag: Quantity) {
        if let Some(id) = self.system.id(flag) {
            self.changes.push(Change::If(
                condition,
                vec![Change::Set(id, 1)],
                vec![Change::Set(id, 0)],
            ));
        }
    }

    fn branch(&self, fill: impl FnOnce(&mut Self) -> Decided<()>) -> Decided<Vec<Change>> {
        let mut list = Self::new(self.system, self.source);
        fill(&mut list)?;
        self.system.budget.charge(4 * list.changes.len() as u64 + 1)?;
        Ok(list.changes)
    }

    /// The condition is worked out only if there is something to do.
    fn when(
        &mut self,
        condition: impl FnOnce() -> Decided<Set>,
        then: impl FnOnce(&mut Self) -> Decided<()>,
    ) -> Decided<()> {
        let then = self.branch(then)?;
        if !then.is_empty() {
            self.changes.push(Change::If(condition()?, then, Vec::new()));
        }
        Ok(())
    }

    fn actions(&mut self, actions: &[Action]) -> Decided<()> {
        let system = self.system;
        for &action in actions {
            match action {
                Action::Call(_) => {}
                Action::Set(var, value) => self.set(Quantity::Var(var), value.rank()),
                Action::Add(var, amount) => self.add(Quantity::Var(var), amount),
                Action::Assign(var, operator, source) => self.assign(var, operator, source)?,
                Action::Start(timer) => {
                    self.set(Quantity::IsStarted(timer), 1);
                    match system.machine[timer].lasts.fixed() {
                        Some(lasts) => {
                            self.set(Quantity::TimeLeft(timer), system.inventory.ticks(lasts))
                        }
                        None => self.draw(Roll::Timer(timer))?,
                    }
                }
                Action::Stop(timer) => {
                    self.set(Quantity::IsStarted(timer), 0);
                    self.set(Quantity::TimeLeft(timer), 0);
                }
                Action::Clear(signal) => self.set(super::quantity_of(signal, system.machine), 0),
            }
        }
        Ok(())
    }

    /// `states` in groups that share a slot and their actions. Of states that are active together,
    /// those earlier in the file are in earlier groups.
    fn groups(
        &self,
        states: impl Iterator<Item = StateId>,
        actions: impl Fn(StateId) -> &'m [Action],
    ) -> Vec<(SlotId, &'m [Action], Vec<StateId>)> {
        let mut places = rustc_hash::FxHashMap::default();
        let mut groups: Vec<(SlotId, &[Action], Vec<StateId>)> = Vec::new();
        for state in states {
            let slot = self.system.program.layout.slot_of(state);
            let counts = |action: &Action| action.hook().is_none();
            if !actions(state).iter().any(counts) {
                continue;
            }
            let key: Vec<Action> = actions(state).iter().copied().filter(counts).collect();
            let place = *places.entry((slot, key)).or_insert(groups.len());
            if place == groups.len() {
                groups.push((slot, actions(state), Vec::new()));
            }
            groups[place].2.push(state);
        }
        groups.sort_by_key(|&(slot, ..)| slot);
        groups
    }
}
