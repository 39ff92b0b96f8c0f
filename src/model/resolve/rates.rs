//! How often a machine ticks, and the rates at which it is checked.

use super::Resolver;
use crate::model::value::whole;
use crate::model::{Origin, Problem, Text, limits};

/// For a machine that does not say how its game ticks.
const COMMON_RATES: [u32; 3] = [30, 60, 144];

impl Resolver<'_> {
    pub(super) fn tick_rate(&mut self) {
        if let Some(rate) =
            self.draft.tick_rate.as_ref().and_then(|it| self.rate(it, "`tick_rate`"))
        {
            (self.machine.tick_rate, self.machine.frame_rate) = (rate, rate);
        }
    }

    /// Comes after all that has a duration.
    pub(super) fn frame_rates(&mut self) {
        let draft = self.draft;
        if let Some(text) = draft.frame_rates.get(limits::FRAME_RATES) {
            let message = format!("`frame_rates` may list {} rates", limits::FRAME_RATES);
            return self.problems.push(Problem::limit(text.span, message));
        }
        let mut rates: Vec<u32> =
            draft.frame_rates.iter().filter_map(|it| self.rate(it, "a frame rate")).collect();
        if rates.is_empty() && !(draft.origin == Origin::Native && self.machine.has_durations()) {
            return;
        }
        if rates.is_empty() && !self.means_a_fixed_step() {
            rates.extend(COMMON_RATES);
        }
        rates.push(self.machine.tick_rate);
        rates.sort_unstable();
        rates.dedup();
        self.machine.frame_rates = rates;
    }

    fn means_a_fixed_step(&self) -> bool {
        let mut windows =
            self.draft.transitions.iter().flat_map(|it| [&it.after, &it.before]).flatten();
        self.draft.tick_rate.is_some() || windows.any(|text| self.scope().is_in_ticks(&text.value))
    }

    fn rate(&mut self, text: &Text, what: &str) -> Option<u32> {
        self.scope().index_amount(text);
        let rate = self.scope().number(&text.value, text.span).and_then(|number| {
            if number > f64::from(limits::TICK_RATE) {
                let message = format!("{what} may be at most {}", limits::TICK_RATE);
                return Err(Problem::limit(text.span, message));
            }
            whole(number).filter(|&rate| rate > 0).map(i32::unsigned_abs).ok_or_else(|| {
                Problem::mismatch(
                    text.span,
                    format!("{what} is a whole number of ticks, at least 1"),
                )
            })
        });
        self.note(rate)
    }
}
