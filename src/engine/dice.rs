//! Where a running machine's rolls come from.

use std::collections::VecDeque;

use crate::program::{Load, Roll};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Dice {
    /// As in a game, but for the rolls that a script has queued.
    Fair { generator: u32, queued: VecDeque<u32> },
    /// As an analysis holds them.
    Loaded(Load),
}

impl Dice {
    pub fn seeded(seed: u32) -> Self {
        Self::Fair { generator: seed, queued: VecDeque::new() }
    }

    /// Rolls that are queued stay so.
    pub fn reseed(&mut self, seed: u32) {
        match self {
            Self::Fair { generator, .. } => *generator = seed,
            Self::Loaded(_) => *self = Self::seeded(seed),
        }
    }

    /// Returns how many are queued then.
    pub fn queue(&mut self, rolls: &[u32]) -> usize {
        let Self::Fair { queued, .. } = self else { return 0 };
        queued.extend(rolls);
        queued.len()
    }

    /// What loaded dice come up with for `roll` in a step.
    pub fn load_of(&self, roll: Roll) -> &[u32] {
        let Self::Loaded(load) = self else { return &[] };
        load.binary_search_by_key(&roll, |it| it.0).map_or(&[], |place| &load[place].1)
    }

    /// Loads them, and keeps what they were loaded with for other rolls.
    pub fn load(&mut self, more: &Load) {
        let mut load = more.clone();
        if let Self::Loaded(earlier) = self {
            load.append(earlier);
        }
        load.sort_by_key(|it| it.0);
        load.dedup_by_key(|it| it.0);
        *self = Self::Loaded(load);
    }

    /// `earlier` is how often the step has made that roll already.
    pub(super) fn throw(&mut self, roll: Roll, earlier: usize) -> u32 {
        match self {
            Self::Fair { generator, queued } => {
                queued.pop_front().unwrap_or_else(|| mulberry32(generator))
            }
            Self::Loaded(_) => {
                let numbers = self.load_of(roll);
                numbers.get(earlier).or(numbers.last()).copied().unwrap_or(0)
            }
        }
    }
}

/// Mulberry32 (Ettinger 2017). Its 32 bits of state suit languages that have no wider integer.
fn mulberry32(state: &mut u32) -> u32 {
    *state = state.wrapping_add(0x6D2B_79F5);
    let mut bits = *state;
    bits = (bits ^ bits >> 15).wrapping_mul(bits | 1);
    bits ^= bits.wrapping_add((bits ^ bits >> 7).wrapping_mul(bits | 61));
    bits ^ bits >> 14
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Saves and recordings hold seeds, so these must never change.
    #[test]
    fn the_generator_is_mulberry32() {
        let mut state = 0;
        let first = [(); 3].map(|()| mulberry32(&mut state));
        assert_eq!(first, [1_144_304_738, 1_416_247, 958_946_056]);
    }
}
