//! Which runs are worth going on from: those that show something new.
//!
//! A *fact* is that a register is in some interval. As in width-based search (Lipovetzky and
//! Geffner 2012), a run is kept if it shows a new fact, or a new pair of them. So the number of
//! runs is a square in the number of facts, and not a product of the ranges.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use crate::analysis::system::{Inventory, Point, Quantity, RegisterId};
use crate::engine::Snapshot;

/// A register and its interval. For a time, the interval also tells the state.
pub type Fact = (RegisterId, u64);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum News {
    Nothing,
    /// A counter is further through its interval than it has been in these states. Such runs get to
    /// the end of a long timer while short ones keep interrupting.
    Record,
    Facts,
}

#[derive(Default)]
pub struct Novelty {
    facts: FxHashSet<Fact>,
    /// None until single facts prove too few.
    pairs: Option<FxHashSet<u64>>,
    /// By a hash of the states and a counter's fact: its least and its greatest value.
    records: FxHashMap<u64, (i64, i64)>,
}

pub fn facts(inventory: &Inventory, point: &Point, now: &Snapshot) -> Vec<Fact> {
    let fact = |id: RegisterId| {
        let interval =
            || inventory.landmarks(id, now).partition_point(|cut| cut.rank <= point[id]) as u64;
        match inventory[id].quantity {
            Quantity::Roll(_)
            | Quantity::Input(_)
            | Quantity::Scratch(_)
            | Quantity::Suspended(..) => None,
            Quantity::Time(slot) => {
                let visit = now
                    .active
                    .iter()
                    .find(|visit| inventory.program.layout.slot_of(visit.state) == slot);
                Some(visit.map_or(0, |visit| visit.state.index() as u64 + 1) << 32 | interval())
            }
            _ if inventory[id].counter.is_some() => Some(interval()),
            _ => Some(point[id] as u64),
        }
    };
    inventory.ids().filter_map(|id| Some((id, fact(id)?))).collect()
}

impl Novelty {
    pub fn counts_pairs(&self) -> bool {
        self.pairs.is_some()
    }

    pub fn count_pairs(&mut self) {
        self.pairs = Some(FxHashSet::default());
    }

    pub fn knows(&self, fact: Fact) -> bool {
        self.facts.contains(&fact)
    }

    /// Takes in the `facts` of a run. Those among them that are `known` have been taken in together.
    pub fn learn(
        &mut self,
        inventory: &Inventory,
        point: &Point,
        facts: &[Fact],
        known: &[Fact],
    ) -> News {
        let mut is_new = false;
        for (_, &fact) in
            facts.iter().enumerate().filter(|&(place, fact)| known.get(place) != Some(fact))
        {
            is_new |= self.facts.insert(fact);
            if let Some(pairs) = &mut self.pairs {
                for &other in facts {
                    is_new |= pairs.insert(hash((fact.min(other), fact.max(other))));
                }
            }
        }
        let is_record = self.counts_pairs() && self.learn_records(inventory, point, facts);
        match (is_new, is_record) {
            (true, _) => News::Facts,
            (false, true) => News::Record,
            (false, false) => News::Nothing,
        }
    }

    fn learn_records(&mut self, inventory: &Inventory, point: &Point, facts: &[Fact]) -> bool {
        let is_lane = |fact: &&Fact| matches!(inventory[fact.0].quantity, Quantity::Innermost(_));
        let states = hash(facts.iter().filter(is_lane).collect::<Vec<_>>());
        let mut is_record = false;
        for &fact in facts.iter().filter(|fact| inventory[fact.0].counter.is_some()) {
            let value = point[fact.0];
            let (least, most) = self.records.entry(hash((states, fact))).or_insert((value, value));
            // Time runs one way, so only that way is progress.
            is_record |= match inventory[fact.0].quantity {
                Quantity::Var(_) => value < *least || value > *most,
                Quantity::Wait(_) | Quantity::TimeLeft(_) => value < *least,
                _ => value > *most,
            };
            (*least, *most) = (value.min(*least), value.max(*most));
        }
        is_record
    }
}

/// A collision only drops a run, which a later stage makes up for.
pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}
