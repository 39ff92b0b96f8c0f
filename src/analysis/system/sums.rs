//! Sums on counters, as relations between a register and its twin.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::{Cut, Memo, Quantity, RegisterId, System, interval_around};
use crate::analysis::Decided;
use crate::analysis::logic::{Number, Renaming, Set, Shift};
use crate::model::StateId;

#[derive(Default)]
pub(super) struct Known {
    /// By whether the register holds the value before the sum, and its twin that after.
    relations: Memo<(RegisterId, Shift, bool), Set>,
    from_twin: Memo<RegisterId, Renaming>,
    to_twin: Memo<RegisterId, Renaming>,
}

impl System<'_> {
    /// Adding `amount`, on ranks.
    pub(super) fn sum(&self, id: RegisterId, amount: i64) -> Shift {
        Shift { add: amount, least: *self[id].ranks.start(), most: *self[id].ranks.end() }
    }

    pub(super) fn sum_image(&self, id: RegisterId, shift: Shift, set: Set) -> Decided<Set> {
        self.related(id, self.relation(id, shift, true)?, set)
    }

    pub(super) fn sum_preimage(&self, id: RegisterId, shift: Shift, set: Set) -> Decided<Set> {
        let register = &self[id];
        if register.cuts.is_none() && register.lies_together() {
            return register.number.before(self, register.on_intervals(shift), set);
        }
        if self.exists(set, self.bits_of([id])?)? == set {
            return Ok(set);
        }
        self.related(id, self.relation(id, shift, false)?, set)
    }

    /// Where a counter can be in the same interval after a sum.
    pub(super) fn stays_in_interval(&self, id: RegisterId, shift: Shift) -> Decided<Set> {
        self.is_unchanged_by(id, self.relation(id, shift, true)?)
    }

    /// Where a counter can be the same as its twin in `relation`.
    pub(super) fn is_unchanged_by(&self, id: RegisterId, relation: Set) -> Decided<Set> {
        let register = &self[id];
        let same = register
            .number
            .0
            .iter()
            .zip(&register.next.0)
            .map(|(&now, &next)| self.iff(self.bit(now)?, self.bit(next)?));
        let unchanged = self.and(relation, self.all(same)?)?;
        self.exists(unchanged, register.next.exactly(self, 0)?)
    }

    /// Where `set` holds once a counter has become its twin in `relation`.
    pub(super) fn before_related(&self, id: RegisterId, relation: Set, set: Set) -> Decided<Set> {
        let (number, next) = (&self[id].number, &self[id].next);
        let pairs = number.0.iter().copied().zip(next.0.iter().copied());
        let renamed = self.rename(set, self.sums.to_twin.get(id, || Ok(self.renaming(pairs)))?)?;
        if renamed == set {
            return Ok(set);
        }
        self.exists(self.and(renamed, relation)?, next.exactly(self, 0)?)
    }

    pub(super) fn related(&self, id: RegisterId, relation: Set, set: Set) -> Decided<Set> {
        let Self { sums, .. } = self;
        let (number, next) = (&self[id].number.0, &self[id].next.0);
        let from_twin = sums
            .from_twin
            .get(id, || Ok(self.renaming(next.iter().copied().zip(number.iter().copied()))))?;
        self.rename(self.exists(self.and(set, relation)?, self.bits_of([id])?)?, from_twin)
    }

    fn relation(&self, id: RegisterId, shift: Shift, is_forward: bool) -> Decided<Set> {
        self.sums.relations.get((id, shift, is_forward), || {
            let register = &self[id];
            let (now, next) = (&register.number, &register.next);
            let ends = if is_forward { (now, next) } else { (next, now) };
            let Some(cuts) = &register.cuts else {
                return ends.0.shifted_to(self, ends.1, register.on_intervals(shift));
            };
            let Quantity::Time(slot) = self.quantity(id) else {
                return self.between_intervals(id, cuts, shift, ends);
            };
            // Each state heeds only its own cuts, so that a wait need not pass through those of all.
            let mut groups: FxHashMap<Vec<i64>, Vec<StateId>> = FxHashMap::default();
            for state in self.inventory.states_in(slot) {
                let ranks = self.inventory.time_cuts(state).iter().map(|cut| cut.rank);
                groups.entry(ranks.collect()).or_default().push(state);
            }
            let mut groups: Vec<Vec<StateId>> = groups.into_values().collect();
            groups.sort_unstable();
            self.any(groups.into_iter().map(|states| {
                let relation =
                    self.between_intervals(id, self.inventory.time_cuts(states[0]), shift, ends)?;
                self.and(self.any_active(states)?, relation)
            }))
        })
    }

    /// From each range between `cuts` to each that a sum from one of its values can end in.
    fn between_intervals(
        &self,
        id: RegisterId,
        cuts: &[Cut],
        shift: Shift,
        (from, to): (&Number, &Number),
    ) -> Decided<Set> {
        let (register, counter) = (&self[id], self.inventory[id].counter.as_ref());
        let possible = |ranks: &RangeInclusive<i64>| counter?.narrow(ranks);
        let holding = |number: &Number, ranks: &RangeInclusive<i64>| {
            number.within(
                self,
                register.interval_of(*ranks.start())..=register.interval_of(*ranks.end()),
            )
        };
        let ranges_from = |first: i64, last: i64| {
            let around = move |rank: i64| {
                (rank <= last).then(|| interval_around(rank, cuts, &register.ranks))
            };
            std::iter::successors(around(first), move |range| around(range.end() + 1))
        };
        let mut relation = Set::NONE;
        for range in ranges_from(*register.ranks.start(), *register.ranks.end()) {
            let Some(values) = possible(&range) else { continue };
            let ends = ranges_from(shift.apply(*values.start()), shift.apply(*values.end()));
            let ends =
                self.any(ends.filter(|end| possible(end).is_some()).map(|end| holding(to, &end)))?;
            relation = self.or(relation, self.and(holding(from, &range)?, ends)?)?;
        }
        Ok(relation)
    }
}
