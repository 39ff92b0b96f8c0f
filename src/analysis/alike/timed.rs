//! Guards that also depend on the stack and on the time in the state, each under one number.

use rustc_hash::FxHashMap;

use crate::analysis::choices::{Stack, Ticks};
use crate::analysis::logic::{Logic, Set};

pub type Moment = (Stack, Ticks);

/// Equal guards have the same number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Timed(u32);

/// Each set holds from its moment until the next. Neighbours differ, and before the first
/// nothing holds.
type Steps = Vec<(Moment, Set)>;

pub struct TimedSets<'a> {
    logic: &'a Logic,
    all: Vec<Steps>,
    numbers: FxHashMap<Steps, Timed>,
    unions: FxHashMap<(Timed, Timed), Timed>,
    scratch: Steps,
}

impl<'a> TimedSets<'a> {
    pub fn new(logic: &'a Logic) -> Self {
        Self {
            logic,
            all: Vec::new(),
            numbers: FxHashMap::default(),
            unions: FxHashMap::default(),
            scratch: Vec::new(),
        }
    }

    /// `steps` have to be in order. None if nothing ever holds.
    pub fn number(&mut self, steps: impl Iterator<Item = (Moment, Set)>) -> Option<Timed> {
        self.scratch.clear();
        for (moment, set) in steps {
            if set != self.scratch.last().map_or(Set::NONE, |&(_, last)| last) {
                self.scratch.push((moment, set));
            }
        }
        self.scratch.first()?;
        self.logic.charge(self.scratch.len() as u64);
        if let Some(&known) = self.numbers.get(&self.scratch) {
            return Some(known);
        }
        let fresh = Timed(self.all.len() as u32);
        self.all.push(self.scratch.clone());
        self.numbers.insert(self.scratch.clone(), fresh);
        Some(fresh)
    }

    pub fn union(&mut self, a: Timed, b: Timed) -> Timed {
        if let Some(&known) = self.unions.get(&(a, b)) {
            return known;
        }
        let (first, second) = (&self.all[a.0 as usize], &self.all[b.0 as usize]);
        let at = |steps: &Steps, moment: Moment| {
            steps[..steps.partition_point(|&(start, _)| start <= moment)]
                .last()
                .map_or(Set::NONE, |it| it.1)
        };
        let mut moments: Vec<Moment> =
            first.iter().chain(second).map(|&(moment, _)| moment).collect();
        moments.sort_unstable();
        moments.dedup();
        let steps: Steps = moments
            .into_iter()
            .map(|it| (it, self.logic.or(at(first, it), at(second, it))))
            .collect();
        let union = self.number(steps.into_iter()).unwrap_or(a);
        self.unions.insert((a, b), union);
        union
    }
}
