//! The bits that stand for one quantity.
//!
//! A register holds the number of an interval. A parameter is always cut into intervals, as that
//! loses nothing, unless it is a tied int. A counter is cut only where a system is meant to be coarse,
//! and otherwise each of its values is an interval.

use std::ops::RangeInclusive;

use super::inventory::Inventory;
use super::quantity::{Cut, Quantity, RegisterId};
use crate::analysis::logic::{Cube, Level, Logic, MOST_LEVELS, Number, Set, Shift, Word};
use crate::analysis::{Decided, Undecided};
use crate::model::value::single;
use crate::model::{Comparison, Kind, Value};

/// A counter with no more values than this is never worth cutting, nor accelerating.
const FEW_VALUES: i64 = 8;

/// Which counters a system knows exactly.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Precision {
    Full,
    /// Only these, in rising order. Their bits are interleaved, so that a race between them stays
    /// a small set.
    Only(Vec<RegisterId>),
}

pub struct Register {
    pub ranks: RangeInclusive<i64>,
    /// None if each value is an interval.
    pub cuts: Option<Vec<Cut>>,
    pub number: Number,
    /// For a counter: the bits of its value after a sum, each just below its twin.
    pub next: Number,
    /// What its first interval counts as in a `word`.
    pub base: i64,
    /// It is a tied float: one value stands for each interval, the same in all that it is tied to.
    is_sampled: bool,
}

impl Register {
    pub fn new(ranks: RangeInclusive<i64>, cuts: Option<Vec<Cut>>) -> Self {
        let base = if cuts.is_some() { 0 } else { *ranks.start() };
        Self {
            ranks,
            cuts,
            number: Number::default(),
            next: Number::default(),
            base,
            is_sampled: false,
        }
    }

    /// With its part of the `sample_cuts` of a tie.
    pub fn sampled(ranks: RangeInclusive<i64>, samples: &[Cut]) -> Self {
        let (base, mut cuts) =
            (samples.partition_point(|cut| cut.rank <= *ranks.start()), samples.to_vec());
        Cut::tidy(&mut cuts, &ranks);
        Self { base: base as i64, is_sampled: true, ..Self::new(ranks, Some(cuts)) }
    }

    /// Its value, or else a number for its interval that keeps the order with those it is tied to.
    pub fn word(&self, logic: &Logic) -> Decided<Word> {
        self.word_within(logic, self.ranks.clone())
    }

    /// The same for the nearest value among `ranks`.
    pub fn word_within(&self, logic: &Logic, ranks: RangeInclusive<i64>) -> Decided<Word> {
        let [least, most] = [ranks.start(), ranks.end()].map(|&it| self.interval_of(it) as i64);
        let interval = Word::of(logic, &self.number)?.clamped(logic, least, most)?;
        interval.plus(logic, Word::constant(self.base))
    }

    pub fn last_interval(&self) -> u64 {
        match &self.cuts {
            Some(cuts) => cuts.len() as u64,
            None => self.ranks.end().abs_diff(*self.ranks.start()),
        }
    }

    pub fn width(&self) -> u32 {
        Number::width_for(self.last_interval())
    }

    /// Whether no bits but its twin's lie among its own.
    pub fn lies_together(&self) -> bool {
        self.number.0.windows(2).all(|pair| pair[0] - pair[1] <= 2)
    }

    /// A shift of ranks as one of intervals, where each value is an interval.
    pub fn on_intervals(&self, shift: Shift) -> Shift {
        let least = *self.ranks.start();
        Shift { least: shift.least - least, most: shift.most - least, ..shift }
    }

    pub fn interval_of(&self, rank: i64) -> u64 {
        match &self.cuts {
            Some(cuts) => cuts.partition_point(|cut| cut.rank <= rank) as u64,
            None => {
                rank.clamp(*self.ranks.start(), *self.ranks.end()).abs_diff(*self.ranks.start())
            }
        }
    }

    /// Numbers beyond the last interval count as the last, so that every number means something.
    pub fn ranks_of(&self, interval: u64) -> RangeInclusive<i64> {
        let start_of = |interval: u64| match &self.cuts {
            _ if interval > self.last_interval() => self.ranks.end() + 1,
            Some(cuts) if interval > 0 => cuts[interval as usize - 1].rank,
            _ => self.ranks.start() + interval as i64,
        };
        let interval = interval.min(self.last_interval());
        start_of(interval)..=start_of(interval + 1) - 1
    }

    /// `rank` has to be where an interval starts, or outside the range.
    pub fn at_least(&self, logic: &Logic, rank: i64) -> Decided<Set> {
        if rank > *self.ranks.end() {
            return Ok(Set::NONE);
        }
        self.number.at_least(logic, self.interval_of(rank))
    }

    pub fn within(&self, logic: &Logic, ranks: RangeInclusive<i64>) -> Decided<Set> {
        logic.minus(self.at_least(logic, *ranks.start())?, self.at_least(logic, ranks.end() + 1)?)
    }

    pub fn compared(&self, logic: &Logic, comparison: Comparison, rank: i64) -> Decided<Set> {
        let unchanged = Shift { add: 0, least: *self.ranks.start(), most: *self.ranks.end() };
        self.compared_after(logic, unchanged, comparison, rank)
    }

    /// Where the comparison holds of the value that `shift` makes of this one.
    pub fn compared_after(
        &self,
        logic: &Logic,
        shift: Shift,
        comparison: Comparison,
        rank: i64,
    ) -> Decided<Set> {
        let at_least = |rank: i64| match rank {
            _ if rank <= shift.least => Ok(Set::ALL),
            _ if rank > shift.most => Ok(Set::NONE),
            _ => self.at_least(logic, rank - shift.add),
        };
        match comparison {
            Comparison::GreaterOrEqual => at_least(rank),
            Comparison::Greater => at_least(rank + 1),
            Comparison::Equal => logic.minus(at_least(rank)?, at_least(rank + 1)?),
            Comparison::Less | Comparison::LessOrEqual | Comparison::NotEqual => {
                logic.not(self.compared_after(logic, shift, comparison.negated(), rank)?)
            }
        }
    }

    pub fn in_intervals(&self, logic: &Logic, intervals: RangeInclusive<u64>) -> Decided<Set> {
        self.within(
            logic,
            *self.ranks_of(*intervals.start()).start()..=*self.ranks_of(*intervals.end()).end(),
        )
    }

    /// The bits of the interval that holds `rank`.
    pub fn holding(&self, logic: &Logic, rank: i64) -> Decided<Cube> {
        self.number.exactly(logic, self.interval_of(rank))
    }

    /// A round value in `interval`, near `near`.
    pub fn value_in(&self, interval: u64, near: Value) -> Value {
        round_value_in(
            &self.ranks_of(interval),
            if self.is_sampled { Value::Float(0.0) } else { near },
        )
    }
}

pub(super) fn round_value_in(ranks: &RangeInclusive<i64>, near: Value) -> Value {
    let nearest = near.with_rank(near.rank().clamp(*ranks.start(), *ranks.end()));
    let Value::Float(edge) = nearest else { return nearest };
    if nearest == near {
        return near;
    }
    let rounded = (0..8).map(|digits| 10_f64.powi(digits)).flat_map(|scale| {
        let steps = (f64::from(edge) * scale).round();
        [0.0, 1.0, -1.0].map(|nudge| single((steps + nudge) / scale))
    });
    rounded.flatten().map(Value::Float).find(|it| ranks.contains(&it.rank())).unwrap_or(nearest)
}

impl Inventory<'_> {
    /// Whether it is a counter with too many values to go through one by one.
    pub fn is_wide(&self, id: RegisterId) -> bool {
        let item = &self[self.original(id)];
        item.counter.is_some() && item.ranks.end() - item.ranks.start() >= FEW_VALUES
    }
}

/// Of a bit: its register, and the power of two that it stands for.
pub type Owner = (RegisterId, u32);

/// The registers whose bits are interleaved, a group at a time. That of the `exact` ones is last.
fn groups(inventory: &Inventory, exact: &[RegisterId]) -> Vec<Vec<RegisterId>> {
    let mut groups = vec![Vec::new(); inventory.ids().count()];
    inventory.ids().for_each(|id| groups[inventory[id].anchor.index()].push(id));
    let last =
        exact.iter().flat_map(|&id| std::mem::take(&mut groups[inventory[id].anchor.index()]));
    let last = last.collect();
    groups.push(last);
    groups
}

/// The registers, and the owner of each level.
pub fn lay_out(
    inventory: &Inventory,
    precision: &Precision,
) -> Decided<(Vec<Register>, Vec<Owner>)> {
    let interleaved = if let Precision::Only(exact) = precision { &exact[..] } else { &[] };
    let is_coarse = |id: RegisterId| {
        let own = inventory.original(id);
        *precision != Precision::Full
            && inventory.is_wide(own)
            && !inventory[own].is_tied
            && !interleaved.contains(&own)
    };
    let register = |id: RegisterId| {
        let item = &inventory[id];
        let is_cut = match item.quantity {
            Quantity::Input(input) => match inventory.machine[input].kind {
                Kind::Float { .. } if item.is_tied => {
                    return Register::sampled(item.ranks.clone(), &item.cuts);
                }
                ref kind => kind.ends().is_some() && !item.is_tied,
            },
            Quantity::Roll(roll) => {
                Inventory::drawn_into(roll).and_then(|it| inventory.id(it)).is_some_and(is_coarse)
            }
            _ => is_coarse(id),
        };
        Register::new(item.ranks.clone(), is_cut.then(|| item.cuts.clone()))
    };
    let mut registers: Vec<Register> = inventory.ids().map(register).collect();
    let mut owners = Vec::new();
    for group in groups(inventory, interleaved) {
        let widest = group.iter().map(|id| registers[id.index()].width()).max().unwrap_or(0);
        for power in (0..widest).rev() {
            for &id in &group {
                let register = &mut registers[id.index()];
                if power >= register.width() {
                    continue;
                }
                register.number.0.insert(0, owners.len() as Level);
                owners.push((id, power));
                if inventory[id].counter.is_some() {
                    register.next.0.insert(0, owners.len() as Level);
                    owners.push((id, power));
                }
            }
        }
        if owners.len() > MOST_LEVELS {
            return Err(Undecided::TooWide);
        }
    }
    Ok((registers, owners))
}
