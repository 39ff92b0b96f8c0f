//! What callers that know only flat machines still ask for.

use std::rc::Rc;

use super::{Runner, Snapshot};
use crate::model::{AnimationId, Datum, EventId, Machine, Nanos, TransitionId};
use crate::program::Program;

impl<'m> Runner<'m> {
    pub fn at(machine: &'m Machine, now: Snapshot) -> Self {
        Self::resume(Rc::new(Program::new(machine)), now)
    }

    pub fn time_in_state(&self) -> Nanos {
        self.time_in(self.state())
    }

    pub fn animation(&self) -> Option<AnimationId> {
        self.animation_of(self.state())
    }

    pub fn data(&self) -> &[Datum] {
        self.now.visit(self.state()).map_or(&[], |visit| &visit.data)
    }

    pub fn pass_time(&mut self, duration: Nanos) {
        for visit in &mut self.now.active {
            visit.time = visit.time.saturating_add(duration);
        }
    }

    pub fn is_open(&self, id: TransitionId) -> bool {
        self.active_sources(id).any(|source| self.obstacles(id, source).next().is_none())
    }

    pub fn choose(&self, event: Option<EventId>) -> Option<TransitionId> {
        let mut candidates = self.candidates().into_iter();
        candidates.find(|&id| self.machine[id].answers(event) && self.is_open(id))
    }

    pub fn finish_tick(&mut self, chosen: Option<TransitionId>) {
        let program = self.program.clone();
        self.begin_step();
        if let Some(id) = chosen {
            self.take(&program, id, self.state());
        }
        self.update();
        self.remember_buttons(&program);
        self.marks.clear();
    }

    pub fn finish_event(&mut self, chosen: TransitionId) {
        self.begin_step();
        self.take(&self.program.clone(), chosen, self.state());
        self.marks.clear();
    }
}
