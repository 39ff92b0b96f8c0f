//! Reduced ordered binary decision diagrams (Bryant 1986), all in one table.
//!
//! This is not a crate's for two reasons. The budget has to count and stop the steps within one
//! operation, quantifiers included. And biodivine-lib-bdd, which keeps each diagram on its own,
//! makes lint slower: the analysis does very many small operations that share most of their work.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Level, Renaming, Set};
use crate::analysis::{Budget, Decided, Undecided};

const LEAF: Level = Level::MAX;
/// A node costs memory as well as time.
const WORK_A_NODE: u64 = 9;
const WORK_A_STEP: u64 = 2;
const LARGEST_CACHE: usize = 1 << 18;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    level: Level,
    low: Set,
    high: Set,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binary {
    And = 1,
    Or,
    Minus,
    Xor,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OverBits {
    Exists = 5,
    Given,
    Upward,
    Downward,
}

const MEETS: u32 = 9;
const RENAME: u32 = 10;

/// An operation with its operands. No operation has the code zero, which marks a free slot.
type Question = (u32, Set, Set);

pub struct Table {
    nodes: Vec<Node>,
    unique: FxHashMap<Node, Set>,
    /// One answer a slot, overwritten on collision.
    cache: Vec<(Question, Set)>,
    /// Each in rising order of the levels that it renames.
    renamings: Vec<Vec<(Level, Level)>>,
    budget: Budget,
}

impl Table {
    pub fn new(budget: Budget) -> Self {
        let leaf = |set| Node { level: LEAF, low: set, high: set };
        Self {
            nodes: vec![leaf(Set::NONE), leaf(Set::ALL)],
            unique: FxHashMap::default(),
            cache: vec![Default::default(); 256],
            renamings: Vec::new(),
            budget,
        }
    }

    fn top(&self, set: Set) -> Node {
        self.nodes[set.0 as usize]
    }

    pub fn split(&self, set: Set) -> Option<(Level, Set, Set)> {
        let Node { level, low, high } = self.top(set);
        (level != LEAF).then_some((level, low, high))
    }

    pub fn support(&self, set: Set) -> Decided<Vec<Level>> {
        let mut seen = FxHashSet::default();
        let mut levels = Vec::new();
        let mut pending = vec![set];
        while let Some(set) = pending.pop() {
            if let Some((level, low, high)) = self.split(set)
                && seen.insert(set)
            {
                self.budget.charge(WORK_A_STEP)?;
                levels.push(level);
                pending.extend([low, high]);
            }
        }
        levels.sort_unstable();
        levels.dedup();
        Ok(levels)
    }

    pub fn node(&mut self, level: Level, low: Set, high: Set) -> Decided<Set> {
        if low == high {
            return Ok(low);
        }
        let node = Node { level, low, high };
        let vacant = match self.unique.entry(node) {
            Entry::Occupied(known) => return Ok(*known.get()),
            Entry::Vacant(vacant) => vacant,
        };
        self.budget.charge(WORK_A_NODE)?;
        let number = u32::try_from(self.nodes.len()).map_err(|_| Undecided::OutOfBudget)?;
        vacant.insert(Set(number));
        self.nodes.push(node);
        if self.nodes.len() > self.cache.len() / 2 && self.cache.len() < LARGEST_CACHE {
            self.cache = vec![Default::default(); self.cache.len() * 4];
        }
        Ok(Set(number))
    }

    /// The same on every platform, as the count of work depends on it.
    fn slot(&self, (operation, a, b): Question) -> usize {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let operands = u64::from(a.0) << 32 | u64::from(b.0);
        let hash =
            (operands.wrapping_mul(ODD).rotate_left(29) ^ u64::from(operation)).wrapping_mul(ODD);
        (hash >> 40) as usize & (self.cache.len() - 1)
    }

    fn answer(
        &mut self,
        question: Question,
        compute: impl FnOnce(&mut Self) -> Decided<Set>,
    ) -> Decided<Set> {
        self.budget.charge(WORK_A_STEP)?;
        let (cached, answer) = self.cache[self.slot(question)];
        if cached == question {
            return Ok(answer);
        }
        let answer = compute(self)?;
        let slot = self.slot(question);
        self.cache[slot] = (question, answer);
        Ok(answer)
    }

    /// The first level of the two, and both sets for that bit being off, and being on.
    fn halves(&self, a: Set, b: Set) -> (Level, (Set, Set), (Set, Set)) {
        let (first, second) = (self.top(a), self.top(b));
        let level = first.level.min(second.level);
        let halves =
            |set, node: Node| if node.level == level { (node.low, node.high) } else { (set, set) };
        let ((a_low, a_high), (b_low, b_high)) = (halves(a, first), halves(b, second));
        (level, (a_low, b_low), (a_high, b_high))
    }

    pub fn binary(&mut self, operation: Binary, a: Set, b: Set) -> Decided<Set> {
        let (a, b) = if operation != Binary::Minus && b < a { (b, a) } else { (a, b) };
        match (operation, a, b) {
            (Binary::And | Binary::Minus, Set::NONE, _) | (Binary::Minus, _, Set::ALL) => {
                Ok(Set::NONE)
            }
            (Binary::And, Set::ALL, _) | (Binary::Or | Binary::Xor, Set::NONE, _) => Ok(b),
            (Binary::Or, Set::ALL, _) | (Binary::Minus, _, Set::NONE) => Ok(a),
            (Binary::And | Binary::Or, ..) if a == b => Ok(a),
            (Binary::Minus | Binary::Xor, ..) if a == b => Ok(Set::NONE),
            _ => self.answer((operation as u32, a, b), |table| {
                let (level, low, high) = table.halves(a, b);
                let low = table.binary(operation, low.0, low.1)?;
                let high = table.binary(operation, high.0, high.1)?;
                table.node(level, low, high)
            }),
        }
    }

    pub fn if_else(&mut self, condition: Set, then: Set, otherwise: Set) -> Decided<Set> {
        if then == otherwise {
            return Ok(then);
        }
        let then = self.binary(Binary::And, then, condition)?;
        let otherwise = self.binary(Binary::Minus, otherwise, condition)?;
        self.binary(Binary::Or, then, otherwise)
    }

    /// Makes no node, and stops at the first member of both.
    pub fn meets(&mut self, a: Set, b: Set) -> Decided<bool> {
        let (a, b) = (a.min(b), a.max(b));
        if a == Set::NONE || a == Set::ALL || a == b {
            return Ok(a != Set::NONE);
        }
        let answer = self.answer((MEETS, a, b), |table| {
            let (_, low, high) = table.halves(a, b);
            Ok(Set::constant(table.meets(low.0, low.1)? || table.meets(high.0, high.1)?))
        })?;
        Ok(answer == Set::ALL)
    }

    pub fn over_bits(&mut self, operation: OverBits, set: Set, mut cube: Set) -> Decided<Set> {
        let Node { level, low, high } = self.top(set);
        if level == LEAF {
            return Ok(set);
        }
        // One child of each node of a cube is the empty set, which is the least.
        let rest = |node: Node| node.low.max(node.high);
        while self.top(cube).level < level {
            cube = rest(self.top(cube));
        }
        if cube == Set::ALL {
            return Ok(set);
        }
        self.answer((operation as u32, set, cube), |table| {
            let chosen = table.top(cube);
            if chosen.level > level {
                let low = table.over_bits(operation, low, cube)?;
                let high = table.over_bits(operation, high, cube)?;
                return table.node(level, low, high);
            }
            if operation == OverBits::Given {
                let half = if chosen.low.is_empty() { high } else { low };
                return table.over_bits(operation, half, cube);
            }
            let low = table.over_bits(operation, low, cube)?;
            if operation == OverBits::Exists && low == Set::ALL {
                return Ok(low);
            }
            let high = table.over_bits(operation, high, cube)?;
            let either = table.binary(Binary::Or, low, high)?;
            match operation {
                OverBits::Upward => table.node(level, low, either),
                OverBits::Downward => table.node(level, either, high),
                OverBits::Exists | OverBits::Given => Ok(either),
            }
        })
    }

    pub fn add_renaming(&mut self, mut pairs: Vec<(Level, Level)>) -> Renaming {
        pairs.sort_unstable();
        self.renamings.push(pairs);
        Renaming(self.renamings.len() as u32 - 1)
    }

    /// Linear in the size of `set`, as long as the renaming keeps the order of its levels.
    pub fn rename(&mut self, set: Set, renaming: Renaming) -> Decided<Set> {
        let Node { level, low, high } = self.top(set);
        let pairs = &self.renamings[renaming.0 as usize];
        let Some(&(from, to)) = pairs.get(pairs.partition_point(|&(from, _)| from < level)) else {
            return Ok(set);
        };
        let level = if from == level { to } else { level };
        self.answer((RENAME, set, Set(renaming.0)), |table| {
            let (low, high) = (table.rename(low, renaming)?, table.rename(high, renaming)?);
            if level < table.top(low).level.min(table.top(high).level) {
                return table.node(level, low, high);
            }
            let bit = table.node(level, Set::NONE, Set::ALL)?;
            table.if_else(bit, high, low)
        })
    }
}
