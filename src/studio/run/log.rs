//! The last things that a run did, beyond letting time pass.

use std::collections::VecDeque;

use super::stage::Clock;
use crate::diagram::page::scene::Scene;
use crate::model::{StateId, TransitionId};
use crate::sim::{Cause, Observer, Step};

pub struct Log {
    pub entries: VecDeque<Entry>,
    most: usize,
    /// Each new entry is stamped with it.
    pub round: u64,
}

pub struct Entry {
    pub clock: Clock,
    pub round: u64,
    pub news: News,
}

pub enum News {
    Scene(Scene),
    /// The entry of `never` at this place began to be broken.
    Broken(usize),
}

/// What has to be known of the last step, to tell what is new in the next.
#[derive(Clone, Default)]
pub struct Past {
    pub clock: Clock,
    taken: Vec<(TransitionId, StateId)>,
    broken: Vec<bool>,
}

pub struct Logger<'a> {
    pub past: &'a mut Past,
    pub log: &'a mut Log,
}

impl Log {
    pub fn new(most: usize) -> Self {
        Self { entries: VecDeque::new(), most, round: 0 }
    }

    /// How many entries are of `step` or before.
    pub fn count_to(&self, step: u64) -> usize {
        self.entries.partition_point(|it| it.clock.step <= step)
    }

    /// With no step, nothing is kept.
    pub fn keep_to(&mut self, step: Option<u64>) {
        self.entries.truncate(step.map_or(0, |step| self.count_to(step)));
    }

    fn push(&mut self, clock: Clock, news: News) {
        if self.entries.len() == self.most {
            self.entries.pop_front();
        }
        self.entries.push_back(Entry { clock, round: self.round, news });
    }
}

impl Entry {
    /// Its scene, if that has a start, a travel or a transition.
    pub fn moving(&self) -> Option<&Scene> {
        match &self.news {
            News::Scene(scene) if !scene.moves.is_empty() => Some(scene),
            _ => None,
        }
    }
}

impl Past {
    pub fn took_a_transition(&self) -> bool {
        !self.taken.is_empty()
    }
}

impl Observer for Logger<'_> {
    fn after(&mut self, step: &Step) {
        let (past, runner, machine) = (&mut *self.past, step.runner, step.runner.machine());
        past.clock.after(step);
        let is_tick = matches!(step.cause, Cause::Tick { .. });
        // A transition that stays where it is may be taken on every tick, and is news only once.
        let is_old = is_tick
            && past.took_a_transition()
            && runner.taken().eq(past.taken.iter().copied())
            && runner.effects().iter().all(|it| it.arrival(machine).is_none());
        if !is_old && let Some(scene) = Scene::of(step) {
            self.log.push(past.clock, News::Scene(scene));
        }
        past.taken.clear();
        past.taken.extend(runner.taken());
        past.broken.resize(machine.never.len(), false);
        for (place, is_broken) in past.broken.iter_mut().enumerate().filter(|_| is_tick) {
            let was_broken = std::mem::replace(is_broken, runner.violates(place));
            if *is_broken && !was_broken {
                self.log.push(past.clock, News::Broken(place));
            }
        }
    }
}
