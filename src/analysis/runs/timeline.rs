//! What has been reached in one state, as a function of the time in it.

use std::collections::BTreeMap;

use super::Times;
use crate::analysis::choices::Ticks;
use crate::analysis::logic::{Logic, Set};

/// Each set holds from its time until the next. Nothing is reached before the first.
#[derive(Default)]
pub struct Timeline(BTreeMap<Ticks, Set>);

impl Timeline {
    fn at(&self, time: Ticks) -> Set {
        self.0.range(..=time).next_back().map_or(Set::NONE, |(_, &set)| set)
    }

    /// Adds `set` at each of `times`. Returns the parts that are new.
    pub fn add(&mut self, logic: &Logic, times: Times, set: Set) -> Vec<(Times, Set)> {
        let (first, last) = times.into_inner();
        let mut starts = vec![(first, self.at(first))];
        if first < last {
            starts.extend(self.0.range(first + 1..=last).map(|(&time, &old)| (time, old)));
        }
        logic.charge(starts.len() as u64);
        if starts.iter().all(|&(_, old)| logic.is_within(set, old)) {
            return Vec::new();
        }
        self.0.insert(last + 1, self.at(last + 1));

        let mut news: Vec<(Times, Set)> = Vec::new();
        let mut previous = first.checked_sub(1).map(|time| self.at(time));
        for (place, &(start, old)) in starts.iter().enumerate() {
            let end = starts.get(place + 1).map_or(last, |&(next, _)| next - 1);
            let new = logic.minus(set, old);
            match news.last_mut() {
                Some((times, same)) if *same == new => *times = *times.start()..=end,
                _ => news.push((start..=end, new)),
            }
            let all = logic.or(old, set);
            if previous.replace(all) == Some(all) {
                self.0.remove(&start);
            } else {
                self.0.insert(start, all);
            }
        }
        news.retain(|(_, new)| !new.is_empty());
        news
    }
}
