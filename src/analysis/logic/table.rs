//! Reduced ordered binary decision diagrams (Bryant 1986), all in one table.
//!
//! This is not a crate's for two reasons. The budget has to count and stop the steps within one
//! operation, quantifiers included. And biodivine-lib-bdd, which keeps each diagram on its own,
//! makes lint slower: the analysis does very many small operations that share most of their work.

use rustc_hash::{FxHashMap, FxHashSet};

use super::sets::{Bits, Level, MOST_LEVELS, Set};

pub const LEAF: Level = Level::MAX;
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
pub enum Binary {
    And = 1,
    Or,
    Minus,
    Xor,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unary {
    Exists = 5,
    Clear,
    Raise,
    Lower,
    MoveDown,
    MoveUp,
}

/// An operation with its operands. No operation has the code zero, which marks a free slot.
type Question = (u64, Set, Set);

pub struct Table {
    pub roles: Vec<u16>,
    nodes: Vec<Node>,
    unique: FxHashMap<Node, Set>,
    /// One answer a slot, overwritten on collision.
    cache: Vec<(Question, Set)>,
    pub work: u64,
    breaking_point: u64,
}

impl Table {
    pub fn new(roles: Vec<u16>, budget: u64) -> Self {
        let leaf = |set| Node { level: LEAF, low: set, high: set };
        Self {
            work: if roles.len() > MOST_LEVELS { u64::MAX / 2 } else { 0 },
            roles,
            nodes: vec![leaf(Set::NONE), leaf(Set::ALL)],
            unique: FxHashMap::default(),
            cache: vec![Default::default(); 256],
            // Node numbers have to stay within 32 bits, whatever the budget.
            breaking_point: budget.saturating_mul(2).min(u64::from(u32::MAX) * WORK_A_NODE),
        }
    }

    pub fn support(&mut self, set: Set) -> Vec<Level> {
        let mut seen = FxHashSet::default();
        let mut levels = Vec::new();
        let mut pending = vec![set];
        while let Some(set) = pending.pop() {
            let node = self.nodes[set.0 as usize];
            if node.level != LEAF && seen.insert(set) {
                levels.push(node.level);
                pending.extend([node.low, node.high]);
            }
        }
        self.work += levels.len() as u64;
        levels.sort_unstable();
        levels.dedup();
        levels
    }

    pub fn is_broken(&self) -> bool {
        self.work > self.breaking_point
    }

    pub fn node(&mut self, level: Level, low: Set, high: Set) -> Set {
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

    pub fn binary(&mut self, operation: Binary, a: Set, b: Set) -> Set {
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

    pub fn unary(&mut self, operation: Unary, set: Set, bits: Bits) -> Set {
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
