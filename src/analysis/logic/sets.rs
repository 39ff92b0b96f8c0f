//! Sets of assignments to bits, and the budget.
//!
//! Equal sets are the same `Set`, so comparing by meaning is comparing two integers.
//!
//! Work is counted in steps of these operations. Past the budget, results stay right and callers
//! stop at their next chance. At twice the budget one operation has run away: the logic is
//! *broken*, every result from then on is empty, and none may be believed.

use std::cell::{Cell, RefCell};

use super::table::{Binary, LEAF, Table, Unary};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Set(pub(super) u32);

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

/// The place of a bit in the order of the diagrams.
pub type Level = u16;

/// The bits within a range of levels that have one of some roles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits {
    pub first: Level,
    pub last: Level,
    pub roles: u16,
}

impl Bits {
    pub fn at(level: Level) -> Self {
        Self { first: level, last: level, roles: u16::MAX }
    }
}

impl From<u16> for Bits {
    fn from(roles: u16) -> Self {
        Self { first: 0, last: LEAF - 1, roles }
    }
}

/// Operations recurse once a level, and this many fit on the smallest stack.
pub const MOST_LEVELS: usize = 5_000;

pub struct Logic {
    table: RefCell<Table>,
    budget: Cell<u64>,
    roles_in_use: u16,
}

impl Logic {
    /// `roles` has the role of each level.
    pub fn new(roles: Vec<u16>, budget: u64) -> Self {
        let roles_in_use = roles.iter().fold(0, |all, role| all | role);
        Self {
            table: RefCell::new(Table::new(roles, budget)),
            budget: Cell::new(budget),
            roles_in_use,
        }
    }

    pub fn work(&self) -> u64 {
        self.table.borrow().work
    }

    /// Counts work that is done outside the diagrams.
    pub fn charge(&self, work: u64) {
        let mut table = self.table.borrow_mut();
        table.work = table.work.saturating_add(work).min(u64::MAX / 2);
    }

    pub fn work_left(&self) -> u64 {
        self.budget.get().saturating_sub(self.work())
    }

    pub fn is_spent(&self) -> bool {
        self.work() > self.budget.get() || self.is_broken()
    }

    pub fn is_broken(&self) -> bool {
        self.table.borrow().is_broken()
    }

    /// Whether there are more bits than can be handled, in which case it was broken from the start.
    pub fn is_too_wide(&self) -> bool {
        self.table.borrow().roles.len() > MOST_LEVELS
    }

    /// Grants a little more, so that what a cut-off search did find can still be shown.
    pub fn grant_reserve(&self) {
        self.budget.set(self.budget.get().saturating_add(self.budget.get() / 2));
    }

    pub fn bit(&self, level: Level) -> Set {
        self.table.borrow_mut().node(level, Set::NONE, Set::ALL)
    }

    pub fn and(&self, a: Set, b: Set) -> Set {
        self.table.borrow_mut().binary(Binary::And, a, b)
    }

    pub fn or(&self, a: Set, b: Set) -> Set {
        self.table.borrow_mut().binary(Binary::Or, a, b)
    }

    pub fn minus(&self, a: Set, b: Set) -> Set {
        self.table.borrow_mut().binary(Binary::Minus, a, b)
    }

    pub fn xor(&self, a: Set, b: Set) -> Set {
        self.table.borrow_mut().binary(Binary::Xor, a, b)
    }

    pub fn not(&self, set: Set) -> Set {
        self.minus(Set::ALL, set)
    }

    pub fn iff(&self, a: Set, b: Set) -> Set {
        self.not(self.xor(a, b))
    }

    pub fn all(&self, sets: impl IntoIterator<Item = Set>) -> Set {
        self.fold(sets, Set::ALL, Self::and)
    }

    pub fn any(&self, sets: impl IntoIterator<Item = Set>) -> Set {
        self.fold(sets, Set::NONE, Self::or)
    }

    /// From the last, as sets tend to come in the order of their bits, and adding a bit on top
    /// of a diagram is free.
    fn fold(
        &self,
        sets: impl IntoIterator<Item = Set>,
        unit: Set,
        join: fn(&Self, Set, Set) -> Set,
    ) -> Set {
        let sets: Vec<Set> = sets.into_iter().collect();
        sets.into_iter().rev().fold(unit, |all, set| join(self, set, all))
    }

    pub fn meets(&self, a: Set, b: Set) -> bool {
        !self.and(a, b).is_empty()
    }

    pub fn is_within(&self, inner: Set, outer: Set) -> bool {
        self.minus(inner, outer).is_empty()
    }

    /// Where some values of `bits` make `set` hold.
    pub fn exists(&self, set: Set, bits: impl Into<Bits>) -> Set {
        self.unary(Unary::Exists, set, bits.into())
    }

    /// Where all values of `bits` make `set` hold.
    pub fn for_all(&self, set: Set, bits: impl Into<Bits>) -> Set {
        let bits = bits.into();
        if bits.roles & self.roles_in_use == 0 {
            set
        } else {
            self.not(self.exists(self.not(set), bits))
        }
    }

    /// Where `set` holds once `bits` are false.
    pub fn cleared(&self, set: Set, bits: impl Into<Bits>) -> Set {
        self.unary(Unary::Clear, set, bits.into())
    }

    /// All that `set` can become by turning some of `bits` on.
    pub fn raised(&self, set: Set, bits: impl Into<Bits>) -> Set {
        self.unary(Unary::Raise, set, bits.into())
    }

    /// All that `set` can become by turning some of `bits` off.
    pub fn lowered(&self, set: Set, bits: impl Into<Bits>) -> Set {
        self.unary(Unary::Lower, set, bits.into())
    }

    /// Renames each of `bits` to the level after it, which `set` must not read.
    pub fn moved_down(&self, set: Set, bits: impl Into<Bits>) -> Set {
        self.unary(Unary::MoveDown, set, bits.into())
    }

    /// Renames each of `bits` to the level before it, which `set` must not read.
    pub fn moved_up(&self, set: Set, bits: impl Into<Bits>) -> Set {
        self.unary(Unary::MoveUp, set, bits.into())
    }

    fn unary(&self, operation: Unary, set: Set, bits: Bits) -> Set {
        if bits.roles & self.roles_in_use == 0 {
            return set;
        }
        self.table.borrow_mut().unary(operation, set, bits)
    }

    /// The levels that `set` depends on, in order.
    pub fn support(&self, set: Set) -> Vec<Level> {
        self.table.borrow_mut().support(set)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LEVELS: Level = 4;
    /// Levels 0 and 2.
    const EVEN: u16 = 1;

    /// The set whose members are the set bits of `table`.
    fn from_table(logic: &Logic, table: u16) -> Set {
        let literal = |row: u16, level: Level| {
            logic.iff(logic.bit(level), Set::constant(row >> level & 1 == 1))
        };
        let rows = (0..16).filter(|row| table >> row & 1 == 1);
        logic.any(rows.map(|row| logic.all((0..LEVELS).map(|level| literal(row, level)))))
    }

    #[test]
    fn operations_agree_with_truth_tables() {
        let logic = Logic::new(vec![EVEN, 2, EVEN, 2], u64::MAX);
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let (a, b) = (rng.u16(..) & rng.u16(..), rng.u16(..));
            let set = |table| from_table(&logic, table);
            assert_eq!(logic.and(set(a), set(b)), set(a & b));
            assert_eq!(logic.or(set(a), set(b)), set(a | b));
            assert_eq!(logic.minus(set(a), set(b)), set(a & !b));
            assert_eq!(logic.xor(set(a), set(b)), set(a ^ b));

            // The rows that are related to a row of `a` which differs only in the even bits.
            let related = |relation: fn(u16, u16) -> bool| {
                let has = |row: u16| {
                    (0..16).any(|old| {
                        a >> old & 1 == 1 && (old ^ row) & 0b1010 == 0 && relation(old, row)
                    })
                };
                set((0..16).filter(|&row| has(row)).map(|row| 1 << row).sum())
            };
            assert_eq!(logic.exists(set(a), EVEN), related(|_, _| true));
            assert_eq!(logic.cleared(set(a), EVEN), related(|old, _| old & 0b101 == 0));
            assert_eq!(logic.raised(set(a), EVEN), related(|old, row| old & !row == 0));
            assert_eq!(logic.lowered(set(a), EVEN), related(|old, row| row & !old == 0));
        }
    }

    #[test]
    fn a_runaway_operation_breaks_the_logic() {
        // Pairs that lie far apart in the order make a diagram of 2^40 nodes.
        let logic = Logic::new(vec![EVEN; 80], 10_000);
        logic.any((0..40).map(|level| logic.and(logic.bit(level), logic.bit(level + 40))));
        assert!(logic.is_broken() && logic.work() < 30_000);
    }
}
