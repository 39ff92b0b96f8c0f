//! The few things that a step can do to registers, applied to whole sets in either direction.

use std::rc::Rc;

use super::{Quantity, RegisterId, Scratch, System};
use crate::analysis::Decided;
use crate::analysis::logic::{Renaming, Set};
use crate::model::StateId;

#[derive(Clone)]
pub enum Change {
    Set(RegisterId, i64),
    /// The sum stops at the counter's bounds.
    Add(RegisterId, i64),
    /// A counter becomes what its twin is in this set.
    Assign(RegisterId, Set),
    If(Set, Vec<Change>, Vec<Change>),
    /// For a place on the stack that is no longer used.
    Forget(RegisterId),
    /// Moves the values of some registers to others, which hold nothing.
    Move {
        there: Renaming,
        back: Renaming,
    },
    /// Changes nothing, but a query may ask for it. None is for a `pop`, whatever it resumes.
    Arrival(Option<StateId>),
}

/// The arrivals that a query asks for.
pub type Arrivals<'a> = &'a dyn Fn(Option<StateId>) -> bool;

/// How to take a sum on a coarse counter, which may end in more than one interval.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Sums {
    /// Any of its outcomes will do.
    #[default]
    Possible,
    /// All of its outcomes have to do.
    Certain,
    /// As `Certain`, in a step that adds to this counter with this sign, and does nothing else to it.
    Advancing(RegisterId, i64),
}

/// What a query looks for among the changes. What it finds sets the mark.
#[derive(Clone, Copy, Default)]
pub(super) struct Watch<'a> {
    pub arrivals: Option<Arrivals<'a>>,
    pub sums: Sums,
}

impl Watch<'_> {
    fn advancing(self) -> Option<(RegisterId, i64)> {
        if let Sums::Advancing(id, sign) = self.sums { Some((id, sign)) } else { None }
    }

    /// Whether a change could undo the advance.
    fn forbids(self, change: &Change) -> bool {
        self.advancing().is_some_and(|(counter, sign)| match *change {
            Change::Add(id, amount) => id == counter && amount.signum() != sign,
            Change::Assign(id, _) | Change::Set(id, _) | Change::Forget(id) => id == counter,
            Change::Move { .. } => true,
            Change::If(..) | Change::Arrival(_) => false,
        })
    }
}

impl System<'_> {
    /// What `set` becomes. The arrivals that are `wanted` set the mark.
    pub(super) fn image(
        &self,
        changes: &[Change],
        mut set: Set,
        wanted: Option<Arrivals>,
    ) -> Decided<Set> {
        for change in changes {
            if set.is_empty() {
                break;
            }
            self.budget.charge(1)?;
            set = match *change {
                Change::Set(id, rank) => self.assigned(set, id, rank)?,
                Change::Assign(id, relation) => self.related(id, relation, set)?,
                Change::Add(id, amount) => self.sum_image(id, self.sum(id, amount), set)?,
                Change::If(condition, ref then, ref otherwise) => {
                    if self.meets(set, condition)? {
                        let then = self.image(then, self.and(set, condition)?, wanted)?;
                        self.or(then, self.image(otherwise, self.minus(set, condition)?, wanted)?)?
                    } else {
                        self.image(otherwise, set, wanted)?
                    }
                }
                Change::Forget(id) => self.exists(set, self.bits_of([id])?)?,
                Change::Move { there, .. } => self.rename(set, there)?,
                Change::Arrival(state) => match self.id(Quantity::Scratch(Scratch::Mark)) {
                    Some(mark) if wanted.is_some_and(|wanted| wanted(state)) => {
                        self.assigned(set, mark, 1)?
                    }
                    _ => set,
                },
            };
        }
        Ok(set)
    }

    fn assigned(&self, set: Set, id: RegisterId, rank: i64) -> Decided<Set> {
        let value = self[id].holding(self, rank)?;
        self.and(self.exists(set, value)?, value.set())
    }

    /// Where `set` holds afterwards.
    pub(super) fn preimage(&self, changes: &[Change], mut set: Set, watch: Watch) -> Decided<Set> {
        if self.program.layout.lanes.len() > 1 {
            self.budget.charge(1 + changes.len() as u64 / 4)?;
            let read = self.read_by(set)?;
            if !changes.iter().any(|change| bears_on(change, &read, watch)) {
                return Ok(set);
            }
        }
        for change in changes.iter().rev() {
            if set == Set::NONE || set == Set::ALL && watch.advancing().is_none() {
                break;
            }
            self.budget.charge(1)?;
            if self.program.layout.lanes.len() > 1 && !bears_on(change, &self.read_by(set)?, watch)
            {
                continue;
            }
            set = match *change {
                _ if watch.forbids(change) => Set::NONE,
                Change::Set(id, rank) => self.given(set, self[id].holding(self, rank)?)?,
                Change::Assign(id, relation) => self.before_related(id, relation, set)?,
                Change::Add(id, amount) => self.before_sum(id, amount, set, watch)?,
                Change::If(condition, ref then, ref otherwise) => self.if_else(
                    condition,
                    self.preimage(then, set, watch)?,
                    self.preimage(otherwise, set, watch)?,
                )?,
                Change::Forget(id) => self.exists(set, self.bits_of([id])?)?,
                Change::Move { back, .. } => self.rename(set, back)?,
                Change::Arrival(state) if watch.arrivals.is_some_and(|wanted| wanted(state)) => {
                    self.once_marked(set)?
                }
                Change::Arrival(_) => set,
            };
        }
        Ok(set)
    }

    fn before_sum(&self, id: RegisterId, amount: i64, mut set: Set, watch: Watch) -> Decided<Set> {
        let sum = self.sum(id, amount);
        if watch.sums == Sums::Possible || !self.is_coarse(id) {
            return self.sum_preimage(id, sum, set);
        }
        if watch.advancing().is_some_and(|(counter, _)| counter == id) {
            set = self.once_marked(set)?;
        }
        let around = self.exists(set, self.bits_of([id])?)?;
        self.minus(around, self.sum_preimage(id, sum, self.minus(around, set)?)?)
    }

    pub(super) fn read_by(&self, set: Set) -> Decided<Rc<[RegisterId]>> {
        self.supports.get(set, || Ok(self.registers_in(set)?.into()))
    }

    /// Where `set` holds once the mark is set.
    pub(super) fn once_marked(&self, set: Set) -> Decided<Set> {
        match self.id(Quantity::Scratch(Scratch::Mark)) {
            Some(mark) => self.given(set, self[mark].holding(self, 1)?),
            None => Ok(set),
        }
    }
}

/// Whether a change can matter to a set that reads only the registers `read`, which are in order.
/// Most of what one region does is nothing to another.
fn bears_on(change: &Change, read: &[RegisterId], watch: Watch) -> bool {
    match change {
        Change::Assign(id, _) | Change::Set(id, _) | Change::Add(id, _) | Change::Forget(id) => {
            read.binary_search(id).is_ok()
                || watch.advancing().is_some_and(|(counter, _)| counter == *id)
        }
        Change::If(_, then, otherwise) => {
            then.iter().chain(otherwise).any(|it| bears_on(it, read, watch))
        }
        Change::Move { .. } => true,
        Change::Arrival(state) => watch.arrivals.is_some_and(|wanted| wanted(*state)),
    }
}
