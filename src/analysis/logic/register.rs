//! The bits that stand for one parameter or var.
//!
//! A parameter is cut at the thresholds it is compared with, and its register holds the number of
//! a *cell*: a range of values that no condition tells apart. A var's cells are its values.

use std::ops::RangeInclusive;

use super::sets::{Bits, Level, Logic, Set};
use crate::model::value::single;
use crate::model::{Value, Variable};

/// What a bit stands for. A role in brackets is the twin that lies on the next level.
pub mod role {
    /// A bool, number or enum parameter, or a button whose edges nothing reads.
    pub const PLAIN: u16 = 1;
    /// A parameter that stands in for something a reader did not understand.
    pub const UNKNOWN: u16 = 1 << 1;
    pub const TRIGGER: u16 = 1 << 2;
    /// A button as it is now (`WAS_HELD`).
    pub const BUTTON: u16 = 1 << 3;
    pub const WAS_HELD: u16 = 1 << 4;
    /// A cue of the active state (`RESUMED_CUE`, that of the state which a pop returns to).
    pub const CUE: u16 = 1 << 5;
    pub const RESUMED_CUE: u16 = 1 << 6;
    /// A var (`NEXT_VAR`, its value after a step).
    pub const VAR: u16 = 1 << 7;
    pub const NEXT_VAR: u16 = 1 << 8;
    /// The game has set a parameter whose default two compared machines do not share.
    pub const TOUCHED: u16 = 1 << 9;

    /// What the game chooses anew for every step.
    pub const INPUTS: u16 = PLAIN | UNKNOWN | TRIGGER | BUTTON;
}

/// Where a cell starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cut {
    pub rank: i64,
    /// Its author wrote the value before it, as in `> 10`.
    pub follows_literal: bool,
}

pub struct Register<'m> {
    pub variable: &'m Variable,
    pub role: u16,
    /// Of `Value::rank`.
    pub ranks: RangeInclusive<i64>,
    /// The start of every cell but the first. None if each value is a cell.
    pub cuts: Option<Vec<Cut>>,
    /// Of its most significant bit.
    pub level: Level,
    /// The bit for `role::TOUCHED`.
    pub touched: Option<Level>,
}

impl Register<'_> {
    pub fn cells(&self) -> u64 {
        match &self.cuts {
            Some(cuts) => cuts.len() as u64 + 1,
            None => self.ranks.end().abs_diff(*self.ranks.start()) + 1,
        }
    }

    pub fn width(&self) -> u32 {
        u64::BITS - (self.cells() - 1).leading_zeros()
    }

    pub fn twin_role(&self) -> Option<u16> {
        matches!(self.role, role::BUTTON | role::CUE | role::VAR).then_some(self.role << 1)
    }

    /// Of the bit worth `2^power`.
    pub fn level_of(&self, power: u32) -> Level {
        let stride = if self.twin_role().is_some() { 2 } else { 1 };
        self.level.saturating_add((stride * (self.width() - 1 - power)) as Level)
    }

    pub fn bits(&self, roles: u16) -> Bits {
        match self.width() {
            0 => Bits { first: 0, last: 0, roles: 0 },
            _ => Bits {
                first: self.level,
                last: self.level_of(0).saturating_add(Level::from(self.twin_role().is_some())),
                roles,
            },
        }
    }

    pub fn cell_of(&self, rank: i64) -> u64 {
        match &self.cuts {
            Some(cuts) => cuts.partition_point(|cut| cut.rank <= rank) as u64,
            None => {
                rank.clamp(*self.ranks.start(), *self.ranks.end()).abs_diff(*self.ranks.start())
            }
        }
    }

    pub fn ranks_of(&self, cell: u64) -> RangeInclusive<i64> {
        let start_of = |cell: u64| match &self.cuts {
            _ if cell == self.cells() => self.ranks.end() + 1,
            Some(cuts) if cell > 0 => cuts[cell as usize - 1].rank,
            _ => self.ranks.start() + cell as i64,
        };
        start_of(cell)..=start_of(cell + 1) - 1
    }

    /// Codes beyond the last cell count as the last, so that every code means something.
    pub fn at_least(&self, logic: &Logic, cell: u64) -> Set {
        if cell >= self.cells() {
            return Set::NONE;
        }
        (0..self.width()).fold(Set::ALL, |lower, power| {
            let bit = logic.bit(self.level_of(power));
            if cell >> power & 1 == 1 { logic.and(bit, lower) } else { logic.or(bit, lower) }
        })
    }

    pub fn within(&self, logic: &Logic, cells: RangeInclusive<u64>) -> Set {
        logic.minus(self.at_least(logic, *cells.start()), self.at_least(logic, cells.end() + 1))
    }

    /// The one code of a cell.
    pub fn exactly(&self, logic: &Logic, cell: u64) -> Set {
        (0..self.width()).fold(Set::ALL, |lower, power| {
            let bit = logic.bit(self.level_of(power));
            if cell >> power & 1 == 1 { logic.and(lower, bit) } else { logic.minus(lower, bit) }
        })
    }

    /// The twin bit of a button or a cue.
    pub fn twin(&self, logic: &Logic) -> Set {
        logic.bit(self.level.saturating_add(1))
    }

    /// What `set` says of everything else while this register is in `cell`.
    pub fn given(&self, logic: &Logic, set: Set, cell: u64) -> Set {
        logic.exists(logic.and(set, self.exactly(logic, cell)), self.bits(self.role))
    }

    /// The cell nearest to `wanted` in which `set`, which must not be empty, can hold.
    pub fn nearest_cell(&self, logic: &Logic, set: Set, wanted: u64) -> u64 {
        let meets = |cells| logic.meets(set, self.within(logic, cells));
        if meets(wanted..=wanted) {
            return wanted;
        }
        let last = self.cells() - 1;
        let around = |reach: u64| wanted.saturating_sub(reach)..=(wanted + reach).min(last);
        let (low, high) = around(least(1..=last, |reach| meets(around(reach)))).into_inner();
        if meets(high..=high) { high } else { low }
    }

    /// A round value in `cell`, near `near`.
    pub fn value_in(&self, cell: u64, near: Value) -> Value {
        let ranks = self.ranks_of(cell);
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
}

/// The least number for which `holds`, which must not turn false again; the last if none.
pub fn least(range: RangeInclusive<u64>, holds: impl Fn(u64) -> bool) -> u64 {
    let (mut low, mut high) = range.into_inner();
    while low < high {
        let middle = low + (high - low) / 2;
        if holds(middle) { high = middle } else { low = middle + 1 }
    }
    low
}
