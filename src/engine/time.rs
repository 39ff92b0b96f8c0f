//! What the passing of time does, a tick at a time or many at once.

use super::{Effect, Runner, Watcher};
use crate::model::Nanos;
use crate::program::{ClockId, Owner, Program, SHUT, Stage, Test};

impl Runner<'_> {
    #[inline]
    pub(super) fn age(&mut self, program: &Program, dt: Nanos) {
        self.age_states(dt);
        if program.has_ages() {
            self.age_timers(dt);
        }
    }

    fn age_timers(&mut self, dt: Nanos) {
        self.earlier_ages.clone_from(&self.now.ages);
        for timer in self.machine.timer_ids() {
            let Some(left @ 1..) = self.time_left(timer) else { continue };
            if self.machine[timer].within.is_none_or(|state| self.is_active(state)) {
                self.now.ages.timers[timer.index()] = Some(left.saturating_sub(dt));
                if left <= dt {
                    self.effects.push(Effect::Expired(timer));
                    self.is_steady = false;
                }
            }
        }
    }

    #[inline]
    fn age_states(&mut self, duration: Nanos) {
        for visit in &mut self.now.active {
            grow(&mut visit.time, duration);
        }
    }

    pub(super) fn run_clocks(
        &mut self,
        program: &Program,
        stage: Stage,
        dt: Nanos,
        watcher: &mut impl Watcher,
    ) {
        for id in program.clocks_in(stage) {
            let clock = &program[id];
            let is_in_place =
                clock.states.is_empty() || clock.states.iter().any(|&it| self.is_active(it));
            if is_in_place && watcher.runs(self, &clock.condition) {
                grow(&mut self.now.ages.clocks[id.index()], dt);
            } else if clock.restarts {
                self.now.ages.clocks[id.index()] = 0;
            }
        }
    }

    pub(super) fn lapse(&mut self, program: &Program) {
        for id in program.clock_ids() {
            if let Some(signal) = program[id].signal().filter(|_| self.has_reached(id)) {
                self.clear(signal);
                self.effects.push(Effect::Lapsed(signal));
            }
        }
    }

    pub(super) fn has_reached(&self, clock: ClockId) -> bool {
        self.now.ages.clocks[clock.index()] >= self.limit_of(clock)
    }

    pub fn limit_of(&self, clock: ClockId) -> Nanos {
        self.amount(self.program[clock].limit).max(1)
    }

    pub(super) fn reset_clocks(&mut self, owner: Owner) {
        self.program.clocks_of(owner).for_each(|id| self.now.ages.clocks[id.index()] = 0);
    }

    /// How many more ticks would do exactly what the last step did, with inputs held, if that was a
    /// tick of `dt`. They end before the next deadline.
    pub fn repeats(&self, dt: Nanos) -> u64 {
        if !self.is_steady {
            return 0;
        }
        let mut soonest = self.time_to_next_window();
        if self.program.has_ages() {
            let Some(deadline) = self.time_to_next_age(dt) else { return 0 };
            soonest = soonest.min(deadline);
        }
        match soonest {
            Nanos::MAX => u64::MAX,
            _ => (soonest - 1).checked_div(dt).unwrap_or(u64::MAX),
        }
    }

    /// Makes `ticks` of the ticks that `repeats` counts, at once.
    pub fn repeat(&mut self, ticks: u64, dt: Nanos) {
        let duration = dt.saturating_mul(ticks);
        self.age_states(duration);
        let (now, earlier) = (&mut self.now.ages, &self.earlier_ages);
        for (left, earlier) in now.timers.iter_mut().zip(&earlier.timers) {
            if left != earlier {
                *left = left.map(|left| left - duration);
            }
        }
        for (age, earlier) in now.clocks.iter_mut().zip(&earlier.clocks) {
            if age != earlier {
                grow(age, duration);
            }
        }
    }

    /// Until an `after` or a `before` of a tick's transition that no active state closes.
    fn time_to_next_window(&self) -> Nanos {
        let mut soonest = Nanos::MAX;
        for &(id, source) in self.tries.iter().filter(|&&(id, _)| self.machine[id].answers(None)) {
            if self.machine[id].closed_in.iter().any(|&state| self.is_active(state)) {
                continue;
            }
            for test in &self.program[id].tests {
                let deadline = match *test {
                    Test::After(duration) | Test::Before(duration) => self.amount(duration),
                    Test::Gate => self.gate(id, source).filter(|&it| it != SHUT).unwrap_or(0),
                    _ => continue,
                };
                soonest = soonest.min(time_until(deadline, self.time_in(source)));
            }
        }
        soonest
    }

    /// Until something that aged on the last tick gets to its end. None if that tick did more to
    /// one of them than to age it.
    fn time_to_next_age(&self, dt: Nanos) -> Option<Nanos> {
        let (now, earlier) = (&self.now.ages, &self.earlier_ages);
        let mut soonest = Nanos::MAX;
        for (&left, &earlier) in now.timers.iter().zip(&earlier.timers) {
            match (left, earlier) {
                _ if left == earlier => {}
                (Some(left), Some(earlier)) if left + dt == earlier => soonest = soonest.min(left),
                _ => return None,
            }
        }
        for ((&age, &earlier), clock) in
            now.clocks.iter().zip(&earlier.clocks).zip(self.program.clock_ids())
        {
            if age == earlier {
                continue;
            }
            if age != earlier.saturating_add(dt) {
                return None;
            }
            soonest = soonest.min(time_until(self.limit_of(clock), age));
        }
        Some(soonest)
    }
}

fn grow(age: &mut Nanos, duration: Nanos) {
    *age = age.saturating_add(duration);
}

/// A deadline that has passed is never met again.
fn time_until(deadline: Nanos, time: Nanos) -> Nanos {
    if deadline > time { deadline - time } else { Nanos::MAX }
}
