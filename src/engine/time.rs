//! What the passing of time does, a tick at a time or many at once.

use super::{Effect, Runner, Watcher};
use crate::model::{Nanos, StateId, VariableId};
use crate::program::{Program, Test};

impl Runner<'_> {
    #[inline]
    pub(super) fn age(&mut self, program: &Program, dt: Nanos) {
        self.age_states(dt);
        if program.has_ages() {
            self.age_timers_and_buffers(program, dt);
        }
    }

    fn age_timers_and_buffers(&mut self, program: &Program, dt: Nanos) {
        self.earlier_ages.clone_from(&self.now.ages);
        for timer in self.machine.timer_ids() {
            let Some(left @ 1..) = self.time_left(timer) else { continue };
            if self.ages_in(self.machine[timer].within) {
                self.now.ages.timers[timer.index()] = Some(left.saturating_sub(dt));
                if left <= dt {
                    self.effects.push(Effect::Expired(timer));
                    self.is_steady = false;
                }
            }
        }
        for (place, &trigger) in program.buffers.iter().enumerate() {
            if self.value(trigger).is_true() && self.ages_in(self.machine[trigger].within) {
                grow(&mut self.now.ages.buffers[place], dt);
            }
        }
    }

    #[inline]
    fn age_states(&mut self, duration: Nanos) {
        for visit in &mut self.now.active {
            grow(&mut visit.time, duration);
        }
    }

    fn ages_in(&self, within: Option<StateId>) -> bool {
        within.is_none_or(|state| self.is_active(state))
    }

    pub(super) fn count(&mut self, program: &Program, dt: Nanos, watcher: &mut impl Watcher) {
        for (place, count) in program.counts.iter().enumerate() {
            let holds = count.sources.iter().any(|&source| self.is_active(source))
                && watcher.counts(self, &self.machine[count.transition].guard.condition);
            grow_or_reset(&mut self.now.ages.counts[place], holds, dt);
        }
    }

    pub(super) fn count_never(&mut self, dt: Nanos) {
        for (place, clause) in self.machine.never.iter().enumerate() {
            let holds = clause.held_for.is_some() && self.holds(&clause.condition);
            grow_or_reset(&mut self.now.ages.never[place], holds, dt);
        }
    }

    pub(super) fn clear_buffers(&mut self, program: &Program) {
        for (place, &trigger) in program.buffers.iter().enumerate() {
            if Some(self.now.ages.buffers[place]) >= self.machine[trigger].lasts {
                self.clear(trigger);
                self.effects.push(Effect::Lapsed(trigger));
            }
        }
    }

    pub(super) fn renew_buffer(&mut self, trigger: VariableId) {
        if let Ok(place) = self.program.buffers.binary_search(&trigger) {
            self.now.ages.buffers[place] = 0;
        }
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
        let growing = [
            (&mut now.buffers, &earlier.buffers),
            (&mut now.counts, &earlier.counts),
            (&mut now.never, &earlier.never),
        ];
        for (age, earlier) in
            growing.into_iter().flat_map(|(now, earlier)| now.iter_mut().zip(earlier))
        {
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
                let (Test::After(deadline) | Test::Before(deadline)) = *test else { continue };
                soonest = soonest.min(time_until(deadline, self.time_in(source)));
            }
        }
        soonest
    }

    /// Until something that aged on the last tick gets to its end. None if that tick did more to
    /// one of them than to age it.
    fn time_to_next_age(&self, dt: Nanos) -> Option<Nanos> {
        let (machine, program) = (self.machine, &self.program);
        let (now, earlier) = (&self.now.ages, &self.earlier_ages);
        let mut soonest = Nanos::MAX;
        for (&left, &earlier) in now.timers.iter().zip(&earlier.timers) {
            match (left, earlier) {
                _ if left == earlier => {}
                (Some(left), Some(earlier)) if left + dt == earlier => soonest = soonest.min(left),
                _ => return None,
            }
        }
        let buffers = program.buffers.iter().map(|&trigger| machine[trigger].lasts);
        let counts = program.counts.iter().map(|count| machine[count.transition].held_for);
        let deadlines =
            buffers.chain(counts).chain(machine.never.iter().map(|clause| clause.held_for));
        let ages = now.buffers.iter().chain(&now.counts).chain(&now.never);
        let earlier_ages = earlier.buffers.iter().chain(&earlier.counts).chain(&earlier.never);
        for ((&age, &earlier), deadline) in ages.zip(earlier_ages).zip(deadlines) {
            if age == earlier {
                continue;
            }
            if age != earlier.saturating_add(dt) {
                return None;
            }
            soonest = soonest.min(time_until(deadline?, age));
        }
        Some(soonest)
    }
}

fn grow(age: &mut Nanos, duration: Nanos) {
    *age = age.saturating_add(duration);
}

fn grow_or_reset(count: &mut Nanos, holds: bool, dt: Nanos) {
    *count = if holds { count.saturating_add(dt) } else { 0 };
}

/// A deadline that has passed is never met again.
fn time_until(deadline: Nanos, time: Nanos) -> Nanos {
    if deadline > time { deadline - time } else { Nanos::MAX }
}
