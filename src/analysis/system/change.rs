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

impl System<'_> {
    /// What `set` becomes.
    pub(super) fn image(&self, changes: &[Change], mut set: Set) -> Decided<Set> {
        for change in changes {
            if set.is_empty() {
                break;
            }
            self.budget.charge(1)?;
            set = match *change {
                Change::Set(id, rank) => {
                    let value = self[id].holding(self, rank)?;
                    self.and(self.exists(set, value)?, value.set())?
                }
                Change::Add(id, amount) => self.sum_image(id, self.sum(id, amount), set)?,
                Change::If(condition, ref then, ref otherwise) => {
                    if self.meets(set, condition)? {
                        let then = self.image(then, self.and(set, condition)?)?;
                        self.or(then, self.image(otherwise, self.minus(set, condition)?)?)?
                    } else {
                        self.image(otherwise, set)?
                    }
                }
                Change::Forget(id) => self.exists(set, self.bits_of([id])?)?,
                Change::Move { there, .. } => self.rename(set, there)?,
                Change::Arrival(_) => set,
            };
        }
        Ok(set)
    }

    /// Where `set` can hold afterwards. The arrivals that are `wanted` set the mark.
    pub(super) fn preimage(
        &self,
        changes: &[Change],
        mut set: Set,
        wanted: Option<Arrivals>,
    ) -> Decided<Set> {
        for change in changes.iter().rev() {
            if set == Set::NONE || set == Set::ALL {
                break;
            }
            self.budget.charge(1)?;
            if self.program.layout.lanes.len() > 1 && !bears_on(change, &self.read_by(set)?, wanted)
            {
                continue;
            }
            set = match *change {
                Change::Set(id, rank) => self.given(set, self[id].holding(self, rank)?)?,
                Change::Add(id, amount) => self.sum_preimage(id, self.sum(id, amount), set)?,
                Change::If(condition, ref then, ref otherwise) => self.if_else(
                    condition,
                    self.preimage(then, set, wanted)?,
                    self.preimage(otherwise, set, wanted)?,
                )?,
                Change::Forget(id) => self.exists(set, self.bits_of([id])?)?,
                Change::Move { back, .. } => self.rename(set, back)?,
                Change::Arrival(state) if wanted.is_some_and(|wanted| wanted(state)) => {
                    self.once_marked(set)?
                }
                Change::Arrival(_) => set,
            };
        }
        Ok(set)
    }

    fn read_by(&self, set: Set) -> Decided<Rc<[RegisterId]>> {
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
fn bears_on(change: &Change, read: &[RegisterId], wanted: Option<Arrivals>) -> bool {
    match change {
        Change::Set(id, _) | Change::Add(id, _) | Change::Forget(id) => {
            read.binary_search(id).is_ok()
        }
        Change::If(_, then, otherwise) => {
            then.iter().chain(otherwise).any(|it| bears_on(it, read, wanted))
        }
        Change::Move { .. } => true,
        Change::Arrival(state) => wanted.is_some_and(|wanted| wanted(*state)),
    }
}
