//! Whole numbers in binary, and saturating sums on them.

use std::ops::RangeInclusive;

use super::{Cube, Level, Logic, Set};
use crate::analysis::Decided;

/// The levels of a number's bits, from the least significant up. Higher bits lie on earlier levels.
#[derive(Clone, Debug, Default)]
pub struct Number(pub Vec<Level>);

impl Number {
    /// The bits that it takes to count up to `largest`.
    pub fn width_for(largest: u64) -> u32 {
        u64::BITS - largest.leading_zeros()
    }

    pub fn bits_of(&self, value: u64) -> impl Iterator<Item = (Level, bool)> {
        self.0.iter().enumerate().map(move |(power, &level)| (level, value >> power & 1 == 1))
    }

    pub fn exactly(&self, logic: &Logic, value: u64) -> Decided<Cube> {
        logic.cube(self.bits_of(value))
    }

    pub fn at_least(&self, logic: &Logic, value: u64) -> Decided<Set> {
        if Self::width_for(value) as usize > self.0.len() {
            return Ok(Set::NONE);
        }
        let (mut table, mut lower) = (logic.table.borrow_mut(), Set::ALL);
        for (level, is_one) in self.bits_of(value) {
            lower = if is_one {
                table.node(level, Set::NONE, lower)?
            } else {
                table.node(level, lower, Set::ALL)?
            };
        }
        Ok(lower)
    }

    pub fn within(&self, logic: &Logic, values: RangeInclusive<u64>) -> Decided<Set> {
        logic.minus(self.at_least(logic, *values.start())?, self.at_least(logic, values.end() + 1)?)
    }

    /// Where `next` is this number after `shift`.
    pub fn shifted_to(&self, logic: &Logic, next: &Number, shift: Shift) -> Decided<Set> {
        let from = |value: i64| self.at_least(logic, value.max(0) as u64);
        let becomes = |value: i64| Ok(next.exactly(logic, value as u64)?.set());
        let (above_least, at_most) =
            (from(shift.least - shift.add + 1)?, from(shift.most - shift.add)?);
        let unless_at_most = logic.if_else(
            above_least,
            self.adder(logic, next, shift.add)?,
            becomes(shift.least)?,
        )?;
        logic.if_else(at_most, becomes(shift.most)?, unless_at_most)
    }

    /// `next` is this plus `add`, carried bit by bit and wrapping round.
    fn adder(&self, logic: &Logic, next: &Number, add: i64) -> Decided<Set> {
        let (mut carry, mut relation) = (Set::NONE, Set::ALL);
        for ((level, is_added), &next) in self.bits_of(add as u64).zip(&next.0) {
            let bit = logic.bit(level)?;
            let sum = logic.xor(logic.xor(bit, Set::constant(is_added))?, carry)?;
            relation = logic.and(relation, logic.iff(logic.bit(next)?, sum)?)?;
            carry = if is_added { logic.or(bit, carry)? } else { logic.and(bit, carry)? };
        }
        Ok(relation)
    }
}

/// `x + add`, kept within `least..=most`. Assignments and saturating sums both have this form, and
/// so has any sequence of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shift {
    pub add: i64,
    pub least: i64,
    pub most: i64,
}

impl Shift {
    pub fn to(value: i64) -> Self {
        Self { add: 0, least: value, most: value }
    }

    pub fn apply(self, value: i64) -> i64 {
        (value + self.add).clamp(self.least, self.most)
    }

    pub fn then(self, next: Self) -> Self {
        let (least, most) = (next.apply(self.least), next.apply(self.most));
        Self { add: if least == most { 0 } else { self.add + next.add }, least, most }
    }
}

/// The least number for which `holds`, which must not turn false again; the last if none.
pub fn least(range: RangeInclusive<u64>, holds: impl Fn(u64) -> Decided<bool>) -> Decided<u64> {
    let (mut low, mut high) = range.into_inner();
    while low < high {
        let middle = low + (high - low) / 2;
        if holds(middle)? { high = middle } else { low = middle + 1 }
    }
    Ok(low)
}
