//! Looks ahead for a line that asks for too many ticks that change something, so that it is refused
//! before any of them is run or traced.

use crate::engine::{Runner, Snapshot};
use crate::model::Nanos;

/// Runs one tick, and says how many of the `most` after it would only repeat it.
fn step(runner: &mut Runner, dt: Nanos, most: u64) -> u64 {
    runner.tick(dt);
    let repeats = runner.repeats(dt).min(most);
    runner.pass_time(dt.saturating_mul(repeats));
    repeats
}

/// Whether over `limit` of the next `count` ticks have to be run one by one.
pub fn exceeds(runner: &Runner, count: u64, dt: Nanos, limit: u64) -> bool {
    if count <= limit {
        return false;
    }
    let mut runner = runner.clone();
    let (mut left, mut busy) = (count, 0_u64);
    let mut landmark = Landmark::new(&runner, left, busy);
    while left > 0 && busy <= limit {
        left -= 1 + step(&mut runner, dt, left - 1);
        busy += 1;
        if landmark.is_reached_by(runner.snapshot()) {
            // With its inputs held, the machine will go the same way round again and again.
            let (lap_ticks, lap_busy) = (landmark.left - left, busy - landmark.busy);
            busy += left / lap_ticks * lap_busy;
            left %= lap_ticks;
            landmark = Landmark::new(&runner, left, busy);
        } else if busy.is_power_of_two() {
            landmark = Landmark::new(&runner, left, busy);
        }
    }
    busy > limit
}

/// A point of the run that it may come back to.
struct Landmark {
    snapshot: Snapshot,
    /// The time in the active state past which more of it makes no difference.
    last_after: Nanos,
    left: u64,
    busy: u64,
}

impl Landmark {
    fn new(runner: &Runner, left: u64, busy: u64) -> Self {
        let machine = runner.machine();
        let afters = machine[runner.state()].outgoing.iter().map(|&id| machine[id].after);
        let last_after = afters.max().unwrap_or(0);
        Self { snapshot: runner.snapshot().clone(), last_after, left, busy }
    }

    fn is_reached_by(&self, now: &Snapshot) -> bool {
        let then = &self.snapshot;
        now.active.state == then.active.state
            && now.active.time.min(self.last_after) == then.active.time.min(self.last_after)
            && (&now.values, &now.held, &now.suspended)
                == (&then.values, &then.held, &then.suspended)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::machine_from;
    use crate::sim::Session;
    use crate::sim::parse::parse;
    use crate::testing::{Sketch, seeds};

    #[test]
    fn skipping_laps_gives_the_count_that_running_them_does() {
        let mut restless = 0;
        for seed in seeds(300) {
            let rng = &mut fastrand::Rng::with_seed(seed);
            let sketch = Sketch::random(rng);
            let machine = machine_from(&sketch.yaml());
            let mut session = Session::start(&machine, &mut ());
            session.play(&parse(&sketch.script(rng, 5), &machine).unwrap(), &mut ()).unwrap();
            let (count, dt) = (rng.u64(1..2_000), rng.choice([0, 10_000_000, 16_666_667]).unwrap());

            let (mut runner, mut left, mut busy) = (session.runner().clone(), count, 0);
            while left > 0 {
                left -= 1 + step(&mut runner, dt, left - 1);
                busy += 1;
            }
            assert!(exceeds(session.runner(), count, dt, busy - 1), "seed {seed}");
            assert!(!exceeds(session.runner(), count, dt, busy), "seed {seed}");
            restless += usize::from(busy > 50);
        }
        assert!(restless >= 10, "only {restless} went round");
    }
}
