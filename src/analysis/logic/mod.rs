//! Sets of assignments to bits, so that no combination of values ever has to be listed.
//!
//! Equal sets are the same `Set`, so comparing by meaning is comparing two integers. Every
//! operation pays for its steps, and fails when the budget ends.

mod addition;
mod choice;
mod number;
mod table;
#[cfg(test)]
mod tests;
mod word;

use std::cell::RefCell;

pub use self::choice::Bit;
pub use self::number::{Number, Shift, least};
use self::table::{Binary, OverBits, Table};
pub use self::word::Word;
use super::{Budget, Decided};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Set(u32);

impl Set {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(1);

    pub fn constant(holds: bool) -> Self {
        if holds { Self::ALL } else { Self::NONE }
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }
}

/// Some bits, each with a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cube(Set);

impl Cube {
    pub const EMPTY: Self = Self(Set::ALL);

    /// Where the bits have those values.
    pub fn set(self) -> Set {
        self.0
    }
}

/// A map from some levels to others.
#[derive(Clone, Copy)]
pub struct Renaming(u32);

/// The place of a bit in the order of the diagrams.
pub type Level = u16;

/// Operations recurse once a level, and this many fit on the smallest stack.
pub const MOST_LEVELS: usize = 5_000;

pub struct Logic {
    table: RefCell<Table>,
    pub budget: Budget,
}

impl Logic {
    pub fn new(budget: Budget) -> Self {
        Self { table: RefCell::new(Table::new(budget.clone())), budget }
    }

    pub fn bit(&self, level: Level) -> Decided<Set> {
        self.table.borrow_mut().node(level, Set::NONE, Set::ALL)
    }

    pub fn cube(&self, bits: impl IntoIterator<Item = (Level, bool)>) -> Decided<Cube> {
        let mut bits: Vec<(Level, bool)> = bits.into_iter().collect();
        bits.sort_unstable();
        bits.dedup();
        let (mut table, mut below) = (self.table.borrow_mut(), Set::ALL);
        for (level, value) in bits.into_iter().rev() {
            below = if value {
                table.node(level, Set::NONE, below)?
            } else {
                table.node(level, below, Set::NONE)?
            };
        }
        Ok(Cube(below))
    }

    pub fn and(&self, a: Set, b: Set) -> Decided<Set> {
        self.table.borrow_mut().binary(Binary::And, a, b)
    }

    pub fn or(&self, a: Set, b: Set) -> Decided<Set> {
        self.table.borrow_mut().binary(Binary::Or, a, b)
    }

    pub fn minus(&self, a: Set, b: Set) -> Decided<Set> {
        self.table.borrow_mut().binary(Binary::Minus, a, b)
    }

    pub fn xor(&self, a: Set, b: Set) -> Decided<Set> {
        self.table.borrow_mut().binary(Binary::Xor, a, b)
    }

    pub fn not(&self, set: Set) -> Decided<Set> {
        self.minus(Set::ALL, set)
    }

    pub fn iff(&self, a: Set, b: Set) -> Decided<Set> {
        self.not(self.xor(a, b)?)
    }

    pub fn if_else(&self, condition: Set, then: Set, otherwise: Set) -> Decided<Set> {
        self.table.borrow_mut().if_else(condition, then, otherwise)
    }

    pub fn all(&self, sets: impl IntoIterator<Item = Decided<Set>>) -> Decided<Set> {
        let sets: Vec<Set> = sets.into_iter().collect::<Decided<_>>()?;
        self.join(&sets, Set::ALL, Self::and)
    }

    pub fn any(&self, sets: impl IntoIterator<Item = Decided<Set>>) -> Decided<Set> {
        let sets: Vec<Set> = sets.into_iter().collect::<Decided<_>>()?;
        self.join(&sets, Set::NONE, Self::or)
    }

    /// By halves, which keeps most operands small.
    fn join(
        &self,
        sets: &[Set],
        unit: Set,
        both: fn(&Self, Set, Set) -> Decided<Set>,
    ) -> Decided<Set> {
        match sets {
            [] => Ok(unit),
            [only] => Ok(*only),
            _ => {
                let (first, second) = sets.split_at(sets.len() / 2);
                both(self, self.join(first, unit, both)?, self.join(second, unit, both)?)
            }
        }
    }

    pub fn meets(&self, a: Set, b: Set) -> Decided<bool> {
        self.table.borrow_mut().meets(a, b)
    }

    pub fn is_within(&self, inner: Set, outer: Set) -> Decided<bool> {
        Ok(self.minus(inner, outer)?.is_empty())
    }

    /// Where some values of `bits` make `set` hold.
    pub fn exists(&self, set: Set, bits: Cube) -> Decided<Set> {
        self.table.borrow_mut().over_bits(OverBits::Exists, set, bits.0)
    }

    /// Where all values of `bits` make `set` hold.
    pub fn for_all(&self, set: Set, bits: Cube) -> Decided<Set> {
        if bits == Cube::EMPTY {
            return Ok(set);
        }
        self.not(self.exists(self.not(set)?, bits)?)
    }

    /// What `set` says of the other bits once `bits` have their values: its cofactor.
    pub fn given(&self, set: Set, bits: Cube) -> Decided<Set> {
        self.table.borrow_mut().over_bits(OverBits::Given, set, bits.0)
    }

    /// All that `set` can become by turning some of `bits` on.
    pub fn upward_closure(&self, set: Set, bits: Cube) -> Decided<Set> {
        self.table.borrow_mut().over_bits(OverBits::Upward, set, bits.0)
    }

    /// All that `set` can become by turning some of `bits` off.
    pub fn downward_closure(&self, set: Set, bits: Cube) -> Decided<Set> {
        self.table.borrow_mut().over_bits(OverBits::Downward, set, bits.0)
    }

    pub fn renaming(&self, pairs: impl IntoIterator<Item = (Level, Level)>) -> Renaming {
        self.table.borrow_mut().add_renaming(pairs.into_iter().collect())
    }

    /// `set` must not read the levels that are renamed to.
    pub fn rename(&self, set: Set, renaming: Renaming) -> Decided<Set> {
        self.table.borrow_mut().rename(set, renaming)
    }

    /// The levels that `set` depends on, in order.
    pub fn support(&self, set: Set) -> Decided<Vec<Level>> {
        self.table.borrow().support(set)
    }

    /// The first level that `set` depends on, and the sets for that bit being off and on.
    pub fn split(&self, set: Set) -> Option<(Level, Set, Set)> {
        self.table.borrow().split(set)
    }
}
