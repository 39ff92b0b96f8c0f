//! Carries a set over between the exact system and a coarse one of the same program.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::{RegisterId, System};
use crate::analysis::Decided;
use crate::analysis::logic::Set;

impl System<'_> {
    /// The situations of this system that stand for some in a `set` of the `other`.
    pub fn translate(&self, other: &System, set: Set) -> Decided<Set> {
        if std::ptr::addr_eq(self, other) {
            return Ok(set);
        }
        Translation { from: other, to: self, known: FxHashMap::default() }.of(set)
    }
}

struct Translation<'a, 'f, 't> {
    from: &'a System<'f>,
    to: &'a System<'t>,
    known: FxHashMap<Set, Set>,
}

impl Translation<'_, '_, '_> {
    fn of(&mut self, set: Set) -> Decided<Set> {
        let (from, to) = (self.from, self.to);
        let Some((level, low, high)) = from.split(set) else { return Ok(set) };
        if let Some(&translated) = self.known.get(&set) {
            return Ok(translated);
        }
        let (id, power) = from.owners[usize::from(level)];
        let translated = if from.is_coarse(id) || to.is_coarse(id) {
            self.in_intervals(set, id, 0..=from[id].last_interval().min(to[id].last_interval()))?
        } else {
            let (low, high) = (self.of(low)?, self.of(high)?);
            to.if_else(to.bit(to[id].number.0[power as usize])?, high, low)?
        };
        self.known.insert(set, translated);
        Ok(translated)
    }

    /// By halves, as a set tells few of a counter's intervals apart.
    fn in_intervals(
        &mut self,
        set: Set,
        id: RegisterId,
        intervals: RangeInclusive<u64>,
    ) -> Decided<Set> {
        let (from, to, (first, last)) = (self.from, self.to, intervals.into_inner());
        let coarse = if from.is_coarse(id) { &from[id] } else { &to[id] };
        let ranks = *coarse.ranks_of(first).start()..=*coarse.ranks_of(last).end();
        let range = from[id].number.within(
            from,
            from[id].interval_of(*ranks.start())..=from[id].interval_of(*ranks.end()),
        )?;
        let part = from.and(set, range)?;
        let rest = from.exists(part, from.bits_of([id])?)?;
        if first == last || from.and(rest, range)? == part {
            return to.and(to[id].within(to, ranks)?, self.of(rest)?);
        }
        let middle = first.midpoint(last);
        to.or(
            self.in_intervals(set, id, first..=middle)?,
            self.in_intervals(set, id, middle + 1..=last)?,
        )
    }
}
