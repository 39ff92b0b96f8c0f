//! Where a set holds after a constant is added to a number, worked out on the set's own diagram.
//!
//! A sum moves each half of the number's range into at most two neighbouring halves. So the answer
//! follows by halving, at a cost linear in the pairs of parts of the set that are neighbours.

use rustc_hash::FxHashMap;

use super::{Level, Logic, Number, Set, Shift};
use crate::analysis::Decided;

impl Number {
    /// Where `set` holds once `shift` is applied. `set` must read no other bit among this number's.
    pub fn before(&self, logic: &Logic, shift: Shift, set: Set) -> Decided<Set> {
        let mut addition =
            Addition { logic, levels: &self.0, add: shift.add as u64, known: FxHashMap::default() };
        let mut before = addition.above(set)?;
        if before == set && logic.given(set, self.exactly(logic, 0)?)? == set {
            return Ok(set);
        }
        let from = |value: i64| self.at_least(logic, value.max(0) as u64);
        let at = |value: i64| logic.given(set, self.exactly(logic, value as u64)?);
        if shift.least > shift.add {
            before = logic.if_else(from(shift.least - shift.add)?, before, at(shift.least)?)?;
        }
        logic.if_else(from(shift.most - shift.add)?, at(shift.most)?, before)
    }
}

/// It wraps round.
struct Addition<'a> {
    logic: &'a Logic,
    levels: &'a [Level],
    add: u64,
    /// By the arguments of `within`. A set above the number has a width of none.
    known: FxHashMap<(Set, Set, Option<usize>), Set>,
}

impl Addition<'_> {
    fn above(&mut self, set: Set) -> Decided<Set> {
        let is_above =
            |&(level, ..): &(Level, Set, Set)| self.levels.last().is_some_and(|&top| level < top);
        let Some((level, low, high)) = self.logic.split(set).filter(is_above) else {
            return self.within(set, set, self.levels.len());
        };
        if let Some(&known) = self.known.get(&(set, set, None)) {
            return Ok(known);
        }
        let halves = [self.above(low)?, self.above(high)?];
        self.keep((set, set, None), level, halves)
    }

    /// Over the lowest `width` bits: `here` at the sum, or `next` if that carries.
    fn within(&mut self, here: Set, next: Set, width: usize) -> Decided<Set> {
        let reads_number =
            |set| self.logic.split(set).is_some_and(|(level, ..)| level <= self.levels[0]);
        if self.add & ((1 << width) - 1) == 0 || here == next && !reads_number(here) {
            return Ok(here);
        }
        if let Some(&known) = self.known.get(&(here, next, Some(width))) {
            return Ok(known);
        }
        let level = self.levels[width - 1];
        let halves_of = |set| match self.logic.split(set) {
            Some((top, low, high)) if top == level => [low, high],
            _ => [set, set],
        };
        let ([a, b], [c, d]) = (halves_of(here), halves_of(next));
        let parts = if self.add >> (width - 1) & 1 == 0 { [a, b, c] } else { [b, c, d] };
        let halves = [
            self.within(parts[0], parts[1], width - 1)?,
            self.within(parts[1], parts[2], width - 1)?,
        ];
        self.keep((here, next, Some(width)), level, halves)
    }

    fn keep(
        &mut self,
        key: (Set, Set, Option<usize>),
        level: Level,
        [low, high]: [Set; 2],
    ) -> Decided<Set> {
        self.logic.budget.charge(1)?;
        let set = self.logic.table.borrow_mut().node(level, low, high)?;
        self.known.insert(key, set);
        Ok(set)
    }
}
