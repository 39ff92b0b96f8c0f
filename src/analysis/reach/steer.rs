//! Steers a run into a set by a search back from it in the coarse system.
//!
//! That search says, for each interval, which step may bring the set nearer. The run makes that
//! step for as long as it stays in the interval, and then asks again. So it sits out a long timer
//! however often short ones interrupt, and its cost does not grow with the length of a wait.

use rustc_hash::FxHashSet;

use super::iterations::Iteration;
use super::{Reach, RunId};
use crate::analysis::Decided;
use crate::analysis::logic::Set;
use crate::analysis::system::{Buttons, Memo};
use crate::analysis::traversal::{Bounds, Direction, Traversal};
use crate::sim::Command;

pub enum Steered {
    Never,
    There(RunId),
    /// Real values do not follow the intervals.
    Astray,
}

impl Reach<'_> {
    pub(super) fn steer(&self, set: Set) -> Decided<Steered> {
        let (exact, coarse) = (&*self.system, &*self.system_with(&[])?);
        let goal = coarse.translate(exact, exact.exists(set, exact.bits.inputs)?)?;
        let mut traversal = Traversal::new(
            coarse,
            Direction::Backward,
            goal,
            Bounds::of(&self.environment, exact.machine),
        )?;
        let start = loop {
            let seen = exact.translate(coarse, traversal.seen)?;
            let known = self.runs().first_in(seen, None)?;
            match known {
                Some(run) => break run,
                None if traversal.is_complete() => {
                    match self.explorer.borrow_mut().start_with(None, seen)? {
                        Some(run) => break run,
                        None => return Ok(Steered::Never),
                    }
                }
                None => traversal.advance(coarse)?,
            }
        };

        let (mut runner, mut commands) =
            (self.runs().runner(start), self.runs().commands(RunId::START, start));
        let (mut visited, legs) = (FxHashSet::default(), Memo::default());
        loop {
            let point = exact.inventory.point(runner.snapshot());
            if exact.admits(set, &point)? {
                return self.explorer.borrow_mut().adopt(commands, runner).map(Steered::There);
            }
            let interval = coarse.memory_at(&point)?;
            while !traversal.is_complete() && !coarse.meets(traversal.seen, interval)? {
                traversal.advance(coarse)?;
            }
            let states: Vec<_> = runner.active_states().collect();
            let leg = legs.get(interval, || traversal.step_from(coarse, &point, &states))?;
            let Some(leg) = leg.filter(|_| visited.insert(point)) else {
                return Ok(Steered::Astray);
            };
            let Some(step) = coarse.commands(leg.act, leg.set, runner.snapshot(), Buttons::Keep)?
            else {
                return Ok(Steered::Astray);
            };
            let mut iteration = Iteration::begin(exact, &runner)?;
            step.iter().try_for_each(|command| iteration.run(&mut runner, command))?;
            let more = iteration.skip(&mut runner, u64::MAX).unwrap_or(0);
            commands.push(Command::repeat(1 + more, step));
        }
    }
}
