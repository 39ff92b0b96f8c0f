//! One step from a piece, forwards and backwards.

use super::{CallId, PieceId, Runs, Times};
use crate::analysis::choices::{Branch, Situation, Ticks};
use crate::analysis::logic::{Set, Update, role};
use crate::model::{Move, StateId};

#[derive(Clone)]
pub struct Step {
    pub from: PieceId,
    pub branch: Branch,
    /// The memories and inputs with which it is made. Never empty.
    pub set: Set,
    pub(super) update: Update,
    /// For a pop, the call that it returns to.
    pub(super) call: Option<CallId>,
}

/// Where a step that moves leaves the machine.
#[derive(Clone, Copy)]
pub struct Landing {
    pub situation: Situation,
    pub time: Ticks,
}

impl Runs<'_> {
    /// The step by the branch at `place` in the piece's table, if it can be made.
    pub(super) fn step(&self, from: PieceId, place: usize, call: Option<CallId>) -> Option<Step> {
        let piece = &self.pieces[from];
        self.step_by(from, self.choices.table(piece.situation).branches[place], call)
    }

    pub(super) fn step_by(
        &self,
        from: PieceId,
        branch: Branch,
        call: Option<CallId>,
    ) -> Option<Step> {
        let piece = &self.pieces[from];
        self.choices.space.charge(2);
        let set = self.choices.space.and(piece.set, branch.taken);
        let unwinding = &self.contexts[piece.context].unwinding;
        let update = || self.choices.update_of(piece.situation.state, &branch, unwinding);
        (!set.is_empty()).then(|| Step { from, branch, set, update: update(), call })
    }

    /// Every step from a piece by a `wanted` branch. A pop is a step for each call it returns to.
    pub fn steps_from(&self, from: PieceId, wanted: impl Fn(&Branch) -> bool) -> Vec<Step> {
        let piece = &self.pieces[from];
        let table = self.choices.table(piece.situation);
        self.choices.space.charge(table.branches.len() as u64);
        let mut steps = Vec::new();
        for &branch in table.branches.iter().filter(|branch| wanted(branch)) {
            if self.choices.movement(&branch) == Move::Pop {
                let calls = &self.contexts[piece.context].calls;
                steps.extend(
                    calls.iter().filter_map(|&call| self.step_by(from, branch, Some(call))),
                );
            } else {
                steps.extend(self.step_by(from, branch, None));
            }
        }
        steps
    }

    pub fn source(&self, step: &Step) -> StateId {
        self.pieces[step.from].situation.state
    }

    /// The state that is active after a step.
    pub fn destination(&self, step: &Step) -> StateId {
        let resumed = step.call.map(|call| self.calls[call].state);
        self.choices.movement(&step.branch).target().or(resumed).unwrap_or(self.source(step))
    }

    /// One for a step that enters a state, and one a phase for a step that resumes one.
    pub fn landings(&self, step: &Step) -> Vec<Landing> {
        let depth = self.depth(step.from);
        let (depth, times) = match (self.choices.movement(&step.branch), step.call) {
            (Move::To(_), _) => (depth, 0..=0),
            (Move::Push(_), _) => (depth + 1, 0..=0),
            (Move::Reset(_), _) => (0, 0..=0),
            (_, Some(call)) => (depth - 1, self.calls[call].times.clone()),
            (_, None) => return Vec::new(),
        };
        let phases = self.by_phase(self.destination(step), depth, times).into_iter();
        phases.map(|(situation, times)| Landing { situation, time: *times.start() }).collect()
    }

    pub(super) fn by_phase(
        &self,
        state: StateId,
        depth: usize,
        times: Times,
    ) -> Vec<(Situation, Times)> {
        let (mut start, last) = times.into_inner();
        let mut phases = Vec::new();
        while start <= last {
            let situation = self.choices.situation(state, depth, start);
            let end = self.choices.next_phase(situation).map_or(last, |next| last.min(next - 1));
            phases.push((situation, start..=end));
            start = end + 1;
        }
        phases
    }

    /// The times in the source state once a step's own time has passed.
    pub(super) fn times_after(&self, step: &Step) -> Times {
        let piece = &self.pieces[step.from];
        let passed = Ticks::from(step.branch.event.is_none());
        let later =
            |time: &Ticks| (time + passed).min(self.choices.last_time(piece.situation.state));
        later(piece.times.start())..=later(piece.times.end())
    }

    /// The memories after a step. Its cues are still those of the source state.
    pub(super) fn image(&self, step: &Step) -> Set {
        let space = self.choices.space;
        let remembered = match step.branch.event {
            Some(_) => space.exists(step.set, role::INPUTS),
            None => {
                let forgotten = role::INPUTS & !role::BUTTON | role::WAS_HELD;
                space.moved_down(space.exists(step.set, forgotten), role::BUTTON)
            }
        };
        space.image(remembered, &step.update)
    }

    /// The part of a step after which `after` holds, with the inputs left as they are.
    pub fn pull_back(&self, step: &Step, after: Set) -> Set {
        let (machine, space) = (self.choices.machine, self.choices.space);
        let mut set = match (self.choices.movement(&step.branch), step.call) {
            (_, Some(call)) => space.moved_down(space.and(after, self.calls[call].cues), role::CUE),
            (Move::Internal, _) => after,
            _ => space.cleared(after, role::CUE),
        };
        let used_up = step.branch.transition.into_iter().flat_map(|id| &machine[id].guard.triggers);
        for register in used_up.filter_map(|&trigger| space.register_of(&machine[trigger])) {
            set = space.cleared(set, register.bits(role::TRIGGER));
        }
        if step.branch.event.is_none() {
            set = space.without_edges(set);
        }
        space.and(step.set, space.preimage(set, &step.update))
    }

    /// Where ticks can pass in a piece, one like the other, with nothing changing.
    pub(super) fn idle(&self, id: PieceId) -> Set {
        let space = self.choices.space;
        let stays = |it: &Branch| it.event.is_none() && self.choices.movement(it) == Move::Internal;
        let steps = self.steps_from(id, stays).into_iter();
        let unchanged =
            space.any(steps.map(|step| space.and(step.set, space.fixed_by(&step.update))));
        space.and(space.cleared(unchanged, role::TRIGGER), space.steady_buttons())
    }
}
