//! Looks ahead for a line that asks for too many ticks that change something, so that it is refused
//! before any of them is run or traced.

use rustc_hash::FxHashMap;

use crate::engine::{Runner, Snapshot};
use crate::model::{Condition, Kind, Nanos, StateId, TransitionId};

/// Whether over `limit` of the next `count` ticks have to be run one by one.
pub fn exceeds(runner: &Runner, count: u64, dt: Nanos, limit: u64) -> bool {
    if count <= limit {
        return false;
    }
    let mut scout = Scout { runner: runner.clone(), candidates: FxHashMap::default() };
    let (mut left, mut busy) = (count, 0_u64);
    let mut landmark = Landmark::new(&scout.runner, left, busy);
    while left > 0 && busy <= limit {
        left -= scout.step(dt, left);
        busy += 1;
        if landmark.is_reached_by(scout.runner.snapshot()) {
            // With its inputs held, the machine will go the same way round again and again.
            let (lap_ticks, lap_busy) = (landmark.left - left, busy - landmark.busy);
            busy += left / lap_ticks * lap_busy;
            left %= lap_ticks;
            landmark = Landmark::new(&scout.runner, left, busy);
        } else if busy.is_power_of_two() {
            landmark = Landmark::new(&scout.runner, left, busy);
        }
    }
    busy > limit
}

struct Scout<'m> {
    runner: Runner<'m>,
    /// By state: the transitions that a tick could take while the inputs are held.
    candidates: FxHashMap<StateId, Vec<TransitionId>>,
}

impl Scout<'_> {
    /// Runs a tick and those that only repeat it, `most` in all. Returns how many that was.
    fn step(&mut self, dt: Nanos, most: u64) -> u64 {
        let runner = &mut self.runner;
        let machine = runner.machine();
        let candidates = self.candidates.entry(runner.state()).or_insert_with(|| {
            let outgoing = machine[runner.state()].outgoing.iter().copied();
            let ticking = outgoing.filter(|&id| machine[id].event.is_none());
            ticking.filter(|&id| !stays(runner, &machine[id].guard.condition, false)).collect()
        });
        runner.pass_time(dt);
        runner.finish_tick(candidates.iter().copied().find(|&id| runner.is_open(id)));
        let repeats = runner.repeats(dt).min(most - 1);
        runner.pass_time(dt.saturating_mul(repeats));
        1 + repeats
    }
}

/// Whether the parameters alone keep `condition` at `value` for as long as they are held.
fn stays(runner: &Runner, condition: &Condition, value: bool) -> bool {
    let part_stays = |part| stays(runner, part, value);
    match (condition, value) {
        (Condition::Flag(id) | Condition::Compare(id, ..), _) => {
            let variable = &runner.machine()[*id];
            let is_held = !variable.is_var && !matches!(variable.kind, Kind::Trigger | Kind::Cue);
            is_held && runner.holds(condition) == value
        }
        (Condition::Not(inner), _) => stays(runner, inner, !value),
        (Condition::All(parts), true) | (Condition::Any(parts), false) => {
            parts.iter().all(part_stays)
        }
        (Condition::All(parts) | Condition::Any(parts), _) => parts.iter().any(part_stays),
        _ => false,
    }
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
    fn looking_ahead_gives_the_count_that_running_does() {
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
                runner.tick(dt);
                let repeats = runner.repeats(dt).min(left - 1);
                runner.pass_time(dt * repeats);
                left -= 1 + repeats;
                busy += 1;
            }
            assert!(exceeds(session.runner(), count, dt, busy - 1), "seed {seed}");
            assert!(!exceeds(session.runner(), count, dt, busy), "seed {seed}");
            restless += usize::from(busy > 50);
        }
        assert!(restless >= 10, "only {restless} went round");
    }
}
