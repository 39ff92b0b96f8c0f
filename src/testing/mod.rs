//! What property tests share: seeded random machines, and a second account of what they do.

#[cfg(feature = "cli")]
pub mod oracles;
mod sketch;

pub use self::sketch::{FLOAT_SAMPLES, Naming, Sketch};

/// How many seeds a property test tries. `FSM_SEEDS=20000 cargo test --release` digs deeper,
/// and `FSM_FIRST_SEED` starts elsewhere.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    let number = |name| std::env::var(name).ok().and_then(|it| it.parse().ok());
    let first = number("FSM_FIRST_SEED").unwrap_or(0);
    first..first + number("FSM_SEEDS").unwrap_or(usual)
}
