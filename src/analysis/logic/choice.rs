//! Finds the member of a set that is cheapest to get to from a given assignment: a shortest path
//! through its diagram, in time linear in its size.

use rustc_hash::FxHashMap;

use super::{Level, Logic, Set};
use crate::analysis::Decided;

#[derive(Clone, Copy)]
pub struct Bit {
    pub value: bool,
    /// What it costs to give it the other value. None if it cannot be changed.
    pub price: Option<u32>,
}

impl Logic {
    /// The bits to change, in order. None if no changes lead into `set`.
    pub fn cheapest_way_into(
        &self,
        set: Set,
        bit: &impl Fn(Level) -> Bit,
    ) -> Decided<Option<Vec<Level>>> {
        let mut search = Search { logic: self, bit, known: FxHashMap::default() };
        if search.cost(set)?.is_none() {
            return Ok(None);
        }
        let (mut changes, mut rest) = (Vec::new(), set);
        while let Some((level, low, high)) = self.split(rest) {
            let is_changed = search.known.get(&rest).is_some_and(|&(_, is_changed)| is_changed);
            if is_changed {
                changes.push(level);
            }
            rest = if bit(level).value != is_changed { high } else { low };
        }
        Ok(Some(changes))
    }
}

struct Search<'a, F> {
    logic: &'a Logic,
    bit: &'a F,
    /// For the sets whose first bit can be changed: the cost, and whether that bit is changed.
    known: FxHashMap<Set, (Option<u32>, bool)>,
}

impl<F: Fn(Level) -> Bit> Search<'_, F> {
    fn cost(&mut self, mut set: Set) -> Decided<Option<u32>> {
        while let Some((level, low, high)) = self.logic.split(set) {
            self.logic.budget.charge(1)?;
            let Bit { value, price } = (self.bit)(level);
            let (kept, changed) = if value { (high, low) } else { (low, high) };
            match price {
                Some(price) if !changed.is_empty() => {
                    return self.better_of(set, kept, changed, price);
                }
                _ => set = kept,
            }
        }
        Ok((set == Set::ALL).then_some(0))
    }

    fn better_of(&mut self, set: Set, kept: Set, changed: Set, price: u32) -> Decided<Option<u32>> {
        if let Some(&(cost, _)) = self.known.get(&set) {
            return Ok(cost);
        }
        self.logic.budget.charge(2)?;
        let mut best = (self.cost(kept)?, false);
        if best.0.is_none_or(|cost| cost > price)
            && let Some(rest) = self.cost(changed)?
            && best.0.is_none_or(|cost| cost > price + rest)
        {
            best = (Some(price + rest), true);
        }
        self.known.insert(set, best);
        Ok(best.0)
    }
}
