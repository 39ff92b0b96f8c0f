//! Random choices.

use fastrand::Rng;

pub fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

pub fn one_in(rng: &mut Rng, odds: usize) -> bool {
    rng.usize(..odds) == 0
}
