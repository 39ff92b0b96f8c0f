//! Reduced ordered binary decision diagrams (Bryant 1986) in one shared table, and the budget.
//!
//! Equal sets are the same `Set`, so comparing by meaning is comparing two integers. The analysis
//! makes very many operations on very small diagrams, where a shared table and cache do best.
//!
//! Work is counted in steps of these operations. Past the budget, results stay right and callers
//! stop at their next chance. At twice the budget one operation has run away: the logic is
//! *broken*, every result from then on is empty, and none may be believed.

use std::cell::{Cell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};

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

/// The place of a bit in the order of the diagrams.
pub type Level = u16;

/// The bits within a range of levels that have one of some roles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits {
    pub first: Level,
    pub last: Level,
    pub roles: u16,
}

impl From<u16> for Bits {
    fn from(roles: u16) -> Self {
        Self { first: 0, last: LEAF - 1, roles }
    }
}

const LEAF: Level = Level::MAX;
/// Operations recurse once a level, and this many fit on the smallest stack.
pub const MOST_LEVELS: usize = 5_000;
/// A node costs memory as well as time.
const WORK_A_NODE: u64 = 7;
const LARGEST_CACHE: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    level: Level,
    low: Set,
    high: Set,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Binary {
    And = 1,
    Or,
    Minus,
    Xor,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Unary {
    Exists = 5,
    Clear,
    Raise,
    Lower,
    MoveDown,
    MoveUp,
}

/// An operation with its operands. No operation has the code zero, which marks a free slot.
type Question = (u64, Set, Set);

struct Table {
    roles: Vec<u16>,
    nodes: Vec<Node>,
    unique: FxHashMap<Node, Set>,
    /// One answer a slot, overwritten on collision.
    cache: Vec<(Question, Set)>,
    work: u64,
    breaking_point: u64,
}

pub struct Logic {
    table: RefCell<Table>,
    budget: Cell<u64>,
    roles_in_use: u16,
}

impl Logic {
    /// `roles` has the role of each level.
    pub fn new(roles: Vec<u16>, budget: u64) -> Self {
        let roles_in_use = roles.iter().fold(0, |all, role| all | role);
        let leaf = |set| Node { level: LEAF, low: set, high: set };
        let table = Table {
            work: if roles.len() > MOST_LEVELS { u64::MAX / 2 } else { 0 },
            roles,
            nodes: vec![leaf(Set::NONE), leaf(Set::ALL)],
            unique: FxHashMap::default(),
            cache: vec![Default::default(); 256],
            // Node numbers have to stay within 32 bits, whatever the budget.
            breaking_point: budget.saturating_mul(2).min(u64::from(u32::MAX) * WORK_A_NODE),
        };
        Self { table: RefCell::new(table), budget: Cell::new(budget), roles_in_use }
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
        let mut table = self.table.borrow_mut();
        let mut seen = FxHashSet::default();
        let mut levels = Vec::new();
        let mut pending = vec![set];
        while let Some(set) = pending.pop() {
            let node = table.nodes[set.0 as usize];
            if node.level != LEAF && seen.insert(set) {
                levels.push(node.level);
                pending.extend([node.low, node.high]);
            }
        }
        table.work += levels.len() as u64;
        levels.sort_unstable();
        levels.dedup();
        levels
    }
}

impl Table {
    fn is_broken(&self) -> bool {
        self.work > self.breaking_point
    }

    fn node(&mut self, level: Level, low: Set, high: Set) -> Set {
        if low == high {
            return low;
        }
        let node = Node { level, low, high };
        let fresh = Set(self.nodes.len() as u32);
        let set = *self.unique.entry(node).or_insert(fresh);
        if set == fresh {
            self.nodes.push(node);
            self.work += WORK_A_NODE;
            if self.nodes.len() > self.cache.len() / 2 && self.cache.len() < LARGEST_CACHE {
                self.cache = vec![Default::default(); self.cache.len() * 4];
            }
        }
        set
    }

    /// The same on every platform, as the count of work depends on it.
    fn slot(&self, (operation, a, b): Question) -> usize {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let operands = u64::from(a.0) << 32 | u64::from(b.0);
        let hash = (operands.wrapping_mul(ODD).rotate_left(29) ^ operation).wrapping_mul(ODD);
        (hash >> 40) as usize & (self.cache.len() - 1)
    }

    fn answer(&mut self, question: Question, compute: impl FnOnce(&mut Self) -> Set) -> Set {
        self.work += 1;
        if self.is_broken() {
            return Set::NONE;
        }
        let (cached, answer) = self.cache[self.slot(question)];
        if cached == question {
            return answer;
        }
        let answer = compute(self);
        let slot = self.slot(question);
        self.cache[slot] = (question, answer);
        answer
    }

    fn binary(&mut self, operation: Binary, a: Set, b: Set) -> Set {
        let (a, b) = if operation != Binary::Minus && b < a { (b, a) } else { (a, b) };
        match (operation, a, b) {
            (Binary::And | Binary::Minus, Set::NONE, _) | (Binary::Minus, _, Set::ALL) => Set::NONE,
            (Binary::And, Set::ALL, _) | (Binary::Or | Binary::Xor, Set::NONE, _) => b,
            (Binary::Or, Set::ALL, _) | (Binary::Minus, _, Set::NONE) => a,
            (Binary::And | Binary::Or, ..) if a == b => a,
            (Binary::Minus | Binary::Xor, ..) if a == b => Set::NONE,
            _ => self.answer((operation as u64, a, b), |table| {
                let (first, second) = (table.nodes[a.0 as usize], table.nodes[b.0 as usize]);
                let level = first.level.min(second.level);
                let halves = |set, node: Node| {
                    if node.level == level { (node.low, node.high) } else { (set, set) }
                };
                let ((a_low, a_high), (b_low, b_high)) = (halves(a, first), halves(b, second));
                let low = table.binary(operation, a_low, b_low);
                let high = table.binary(operation, a_high, b_high);
                table.node(level, low, high)
            }),
        }
    }

    fn unary(&mut self, operation: Unary, set: Set, bits: Bits) -> Set {
        let Node { level, low, high } = self.nodes[set.0 as usize];
        if level > bits.last {
            return set;
        }
        let fields = [bits.first, bits.last, bits.roles, operation as u16];
        let code = fields.into_iter().fold(0, |code, field| code << 16 | u64::from(field));
        self.answer((code, set, set), |table| {
            let is_chosen =
                level >= bits.first && table.roles[usize::from(level)] & bits.roles != 0;
            let low = table.unary(operation, low, bits);
            if is_chosen
                && (operation == Unary::Clear || operation == Unary::Exists && low == Set::ALL)
            {
                return low;
            }
            let high = table.unary(operation, high, bits);
            match operation {
                _ if !is_chosen => table.node(level, low, high),
                Unary::MoveDown => table.node(level + 1, low, high),
                Unary::MoveUp => table.node(level - 1, low, high),
                _ => {
                    let either = table.binary(Binary::Or, low, high);
                    match operation {
                        Unary::Raise => table.node(level, low, either),
                        Unary::Lower => table.node(level, either, high),
                        _ => either,
                    }
                }
            }
        })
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
