//! Walks back from something that was reached to the start, to say how a run gets there.
//!
//! Each step of a plan comes with all the values that keep the rest of the plan possible.
//! `Witness` then walks forwards and picks among them.

use super::{CallId, Origin, PieceId, Runs, Site, Step};
use crate::analysis::choices::Ticks;
use crate::analysis::logic::{Set, role};
use crate::model::{EventId, StateId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    Ticks(Ticks),
    Send(EventId),
    Travel(StateId),
}

impl Act {
    pub fn of(event: Option<EventId>) -> Self {
        event.map_or(Self::Ticks(1), Self::Send)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Planned {
    pub act: Act,
    /// The memories and inputs to make it with.
    pub set: Set,
}

/// Where the walk has got to.
struct Walk {
    piece: PieceId,
    time: Ticks,
    /// Memories of the piece from which the rest of the plan can be followed.
    wanted: Set,
    /// The pushes that later pops rely on, each with the time and the cues to suspend.
    pushes: Vec<(CallId, Ticks, Set)>,
    /// From the last step to the first.
    plan: Vec<Planned>,
}

impl Runs<'_> {
    /// A way to the nearest part of a site that lies in `set`.
    pub fn plan_to_site(&self, site: &Site, set: Set) -> Option<Vec<Planned>> {
        let space = self.choices.space;
        let &piece = site.pieces.iter().find(|&&id| space.meets(self.pieces[id].set, set))?;
        self.plan_to(piece, *self.pieces[piece].times.start(), set)
    }

    /// A way to the part of a piece that lies in `set`, at one of its times.
    pub fn plan_to(&self, piece: PieceId, time: Ticks, set: Set) -> Option<Vec<Planned>> {
        let space = self.choices.space;
        let wanted = space.exists(space.and(set, self.pieces[piece].set), role::INPUTS);
        self.finish(Walk { piece, time, wanted, pushes: Vec::new(), plan: Vec::new() })
    }

    /// A way that ends with `step`, made within `set`. `time` is that of a landing, if it matters.
    pub fn plan_through(&self, step: &Step, set: Set, time: Option<Ticks>) -> Option<Vec<Planned>> {
        let earliest = match step.call {
            Some(call) => *self.calls[call].times.start(),
            None => 0,
        };
        let (piece, time) = (step.from, time.unwrap_or(earliest));
        let mut walk =
            Walk { piece, time, wanted: Set::NONE, pushes: Vec::new(), plan: Vec::new() };
        self.undo(&mut walk, step, set, false);
        self.finish(walk)
    }

    fn finish(&self, mut walk: Walk) -> Option<Vec<Planned>> {
        let space = self.choices.space;
        loop {
            space.charge(8);
            let piece = &self.pieces[walk.piece];
            let mut origins = piece.origins.iter().filter(|_| !space.is_spent());
            let &(part, origin) = origins.find(|&&(part, _)| space.meets(part, walk.wanted))?;
            // Cues that are not set on arrival can be set afterwards.
            let after = space.lowered(space.and(part, walk.wanted), role::CUE);
            match origin {
                Origin::Start => break,
                Origin::Step(from, place) => {
                    let step = self.step(from, place, None)?;
                    let stays = self.choices.movement(&step.branch).target().is_none();
                    self.undo(&mut walk, &step, self.pull_back(&step, after), stays);
                }
                Origin::Return(from, place, call) => {
                    let step = self.step(from, place, Some(call))?;
                    self.undo(&mut walk, &step, self.pull_back(&step, after), false);
                }
                Origin::Push => {
                    let first = self.contexts[piece.context].calls[0];
                    let any = (first, *self.calls[first].times.start(), self.calls[first].cues);
                    let (call, time, cues) = walk.pushes.pop().unwrap_or(any);
                    let (from, place) = self.calls[call].push?;
                    let step = self.step(from, place, None)?;
                    walk.time = time;
                    self.undo(
                        &mut walk,
                        &step,
                        space.and(self.pull_back(&step, after), cues),
                        true,
                    );
                }
                Origin::Wait(from) => {
                    let ticks = walk.time - self.pieces[from].times.start();
                    self.go_back(
                        &mut walk,
                        from,
                        Act::Ticks(ticks),
                        space.and(self.idle(from), after),
                    );
                }
                Origin::Travel => self.undo_travel(&mut walk, after)?,
            }
        }
        walk.plan.reverse();
        Some(walk.plan)
    }

    /// `keeps_time` is whether the time of the walk is still that of the step's source.
    fn undo(&self, walk: &mut Walk, step: &Step, mut set: Set, keeps_time: bool) {
        let space = self.choices.space;
        if let Some(call) = step.call {
            set = space.and(set, space.moved_down(self.calls[call].cues, role::CUE));
            let cues = self.fewest_cues(set, role::RESUMED_CUE);
            set = space.exists(space.and(set, cues), role::RESUMED_CUE);
            walk.pushes.push((call, walk.time, space.moved_up(cues, role::RESUMED_CUE)));
        }
        let time_before = walk.time.saturating_sub(Ticks::from(step.branch.event.is_none()));
        self.go_back(walk, step.from, Act::of(step.branch.event), set);
        if keeps_time {
            walk.time = walk.time.max(time_before);
        }
    }

    fn undo_travel(&self, walk: &mut Walk, after: Set) -> Option<()> {
        let (machine, space) = (self.choices.machine, self.choices.space);
        let target = self.pieces[walk.piece].situation.state;
        let left = space.preimage(
            space.cleared(after, role::CUE),
            &self.choices.update(&machine[target].enter),
        );
        let &(from, part) =
            self.travel.departures.iter().find(|&&(_, part)| space.meets(part, left))?;
        let before = space.preimage(space.and(part, left), &self.departure(from));
        let set = space.all([before, self.pieces[from].set, self.choices.assumed]);
        self.go_back(walk, from, Act::Travel(target), set);
        Some(())
    }

    fn go_back(&self, walk: &mut Walk, piece: PieceId, act: Act, set: Set) {
        walk.plan.push(Planned { act, set });
        walk.piece = piece;
        walk.time = *self.pieces[piece].times.start();
        walk.wanted = self.choices.space.exists(set, role::INPUTS);
    }
}
