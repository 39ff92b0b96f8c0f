//! Signed numbers whose bits are sets, for sums and comparisons of two registers.

use std::array::from_fn;

use super::{Logic, Number, Set};
use crate::analysis::Decided;
use crate::model::Comparison;

/// Enough for the difference of two sums of 32-bit numbers.
const WIDTH: usize = 36;

/// In two's complement, from the least significant bit up: where each is one.
#[derive(Clone, Copy)]
pub struct Word([Set; WIDTH]);

impl Word {
    pub fn constant(value: i64) -> Self {
        Self(from_fn(|power| Set::constant(value >> power & 1 == 1)))
    }

    pub fn of(logic: &Logic, number: &Number) -> Decided<Self> {
        Self::bit_by_bit(|power| number.0.get(power).map_or(Ok(Set::NONE), |&it| logic.bit(it)))
    }

    pub fn plus(self, logic: &Logic, other: Self) -> Decided<Self> {
        self.sum(logic, other, Set::NONE)
    }

    pub fn minus(self, logic: &Logic, other: Self) -> Decided<Self> {
        self.sum(logic, Self::bit_by_bit(|power| logic.not(other.0[power]))?, Set::ALL)
    }

    /// The nearest number from `least` to `most`.
    pub fn clamped(self, logic: &Logic, least: i64, most: i64) -> Decided<Self> {
        let [least, most] = [least, most].map(Self::constant);
        let (is_below, is_above) = (self.is_less(logic, least)?, most.is_less(logic, self)?);
        Self::bit_by_bit(|power| {
            let unless_below = logic.if_else(is_above, most.0[power], self.0[power])?;
            logic.if_else(is_below, least.0[power], unless_below)
        })
    }

    pub fn compared(self, logic: &Logic, comparison: Comparison, other: Self) -> Decided<Set> {
        match comparison {
            Comparison::Less => self.is_less(logic, other),
            Comparison::Greater => other.is_less(logic, self),
            Comparison::Equal => logic.all((0..WIDTH).map(|it| logic.iff(self.0[it], other.0[it]))),
            _ => logic.not(self.compared(logic, comparison.negated(), other)?),
        }
    }

    fn is_less(self, logic: &Logic, other: Self) -> Decided<Set> {
        (0..WIDTH).try_fold(Set::NONE, |by_lower_bits, power| {
            let (own, others) = (self.0[power], other.0[power]);
            let by_this_bit = if power == WIDTH - 1 { own } else { others };
            logic.if_else(logic.xor(own, others)?, by_this_bit, by_lower_bits)
        })
    }

    fn sum(self, logic: &Logic, other: Self, mut carry: Set) -> Decided<Self> {
        Self::bit_by_bit(|power| {
            let differ = logic.xor(self.0[power], other.0[power])?;
            let bit = logic.xor(differ, carry)?;
            carry = logic.if_else(differ, carry, self.0[power])?;
            Ok(bit)
        })
    }

    fn bit_by_bit(mut bit: impl FnMut(usize) -> Decided<Set>) -> Decided<Self> {
        let mut word = Self::constant(0);
        for power in 0..WIDTH {
            word.0[power] = bit(power)?;
        }
        Ok(word)
    }
}
