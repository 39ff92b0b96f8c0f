//! The search of one coarse system, and the trial of its paths on real values.

use std::rc::Rc;

use super::iterations::perform;
use crate::analysis::logic::Set;
use crate::analysis::system::{Buttons, Pass, Point, RegisterId, System};
use crate::analysis::traversal::{Bounds, Direction, Traversal};
use crate::analysis::{Decided, Environment, Undecided};
use crate::engine::Runner;
use crate::sim::Command;

pub struct Proof<'m> {
    /// The counters that it does not cut into intervals.
    pub exact: Vec<RegisterId>,
    system: Rc<System<'m>>,
    starts: Set,
    traversal: Traversal,
    /// All that the searches back have shown no run to get to.
    unreached: Set,
}

pub enum Outcome<'m> {
    Never,
    Run(Vec<Command>, Box<Runner<'m>>),
    /// It has a path there, which real values of these counters do not follow.
    Broken(Vec<RegisterId>),
}

impl<'m> Proof<'m> {
    pub fn new(
        system: Rc<System<'m>>,
        environment: &Environment,
        exact: &[RegisterId],
    ) -> Decided<Self> {
        let starts = system.starts()?;
        let bounds = Bounds::of(environment, system.machine);
        let traversal = Traversal::new(&system, Direction::Forward, starts, bounds)?;
        Ok(Self { exact: exact.to_vec(), system, starts, traversal, unreached: Set::NONE })
    }

    /// Whether what it has searched so far shows that no run gets into a `set` of the `full` system.
    pub fn rules_out(&self, full: &System, set: Set) -> Decided<bool> {
        if !self.traversal.is_complete() && self.unreached.is_empty() {
            return Ok(false);
        }
        let open = self.system.minus(self.goal(full, set)?, self.unreached)?;
        Ok(open.is_empty()
            || self.traversal.is_complete() && !self.system.meets(self.traversal.seen, open)?)
    }

    /// All that it can get to, as a set of the `full` system.
    pub fn everything(&mut self, full: &System) -> Decided<Set> {
        while !self.traversal.is_complete() {
            self.traversal.advance(&self.system)?;
        }
        full.translate(&self.system, self.traversal.seen)
    }

    /// Searches only as far as it has to.
    pub fn decide(&mut self, full: &System, set: Set) -> Decided<Outcome<'m>> {
        let (system, goal) = (&self.system, self.goal(full, set)?);
        while !system.meets(self.traversal.seen, goal)? {
            if self.traversal.is_complete() {
                return Ok(Outcome::Never);
            }
            self.traversal.advance(system)?;
        }
        let path = self.traversal.path_to(system, goal)?.ok_or(Undecided::TooLong)?;
        let first = path.first().map_or(goal, |leg| leg.set);
        let mut commands = system.lucky_start(None, first)?.unwrap_or_default();
        let mut runner = Runner::start_program(system.program.clone(), &mut ());
        perform(system, &mut runner, &commands)?;
        let point = |runner: &Runner| system.inventory.point(runner.snapshot());
        let mut before_last_leg = point(&runner);
        for leg in path {
            let Some(mut step) =
                system.commands(leg.act, leg.set, runner.snapshot(), Buttons::Keep)?
            else {
                return self.blame(system, leg.set, [&before_last_leg, &point(&runner)]);
            };
            before_last_leg = point(&runner);
            if leg.times > 1 {
                let act = step.split_off(step.len() - 1);
                step.push(Command::repeat(leg.times, act));
            }
            perform(system, &mut runner, &step)?;
            commands.extend(step);
        }
        if !full.admits(set, &point(&runner))? {
            return self.blame(full, set, [&before_last_leg, &point(&runner)]);
        }
        Ok(Outcome::Run(commands, Box::new(runner)))
    }

    /// Searches back from `set`, up to the start or to the first coarse counters that bear on it,
    /// which it returns. None if no run gets there. Unlike the search forward, it never meets the
    /// other counters, but it serves one question only.
    pub fn search_backward(
        &mut self,
        full: &System,
        environment: &Environment,
        set: Set,
    ) -> Decided<Option<Vec<RegisterId>>> {
        let system = &self.system;

        let blurs = system.bits_of(system.inventory.ids().filter(|&id| system.is_coarse(id)))?;
        let bounds = Bounds { blurs, ..Bounds::of(environment, system.machine) };
        let mut traversal =
            Traversal::new(system, Direction::Backward, self.goal(full, set)?, bounds)?;
        loop {
            let coarse =
                system.registers_in(traversal.seen)?.into_iter().filter(|&id| system.is_coarse(id));
            let met: Vec<RegisterId> = coarse.map(|id| system.inventory.original(id)).collect();
            if !met.is_empty() || system.meets(traversal.seen, self.starts)? {
                return Ok(Some(met));
            }
            if traversal.is_complete() {
                self.unreached = system.or(self.unreached, traversal.seen)?;
                return Ok(None);
            }
            traversal.advance(system)?;
        }
    }

    /// Whether a tick's transition from a state that is active at `point` reads the register.
    fn is_read_at(&self, id: RegisterId, point: &Point) -> bool {
        let system = &self.system;
        let reads = |way| {
            let (open, source) =
                (system.open(way, Pass::First)?, system.passing(way, Pass::First, |_| false)?);
            Ok(system.admits(source, point)? && system.registers_in(open)?.contains(&id))
        };
        let mut ways = system
            .machine
            .transition_ids()
            .filter(|&edge| system.machine[edge].answers(None))
            .flat_map(|edge| system.instances(edge));
        ways.any(|way| reads(way) == Ok::<_, Undecided>(true))
    }

    fn goal(&self, full: &System, set: Set) -> Decided<Set> {
        self.system.translate(full, full.exists(set, full.bits.inputs)?)
    }

    /// The fewest coarse counters whose values keep `point` out of a `set` of `system`.
    /// `before` is where the leg that ended there began.
    fn blame(
        &self,
        system: &System,
        set: Set,
        [before, point]: [&Point; 2],
    ) -> Decided<Outcome<'m>> {
        let is_coarse = |&id: &RegisterId| self.system.is_coarse(id);
        let mut blamed: Vec<RegisterId> =
            system.registers_in(set)?.into_iter().filter(is_coarse).collect();
        for place in (0..blamed.len()).rev() {
            let suspect = blamed.remove(place);
            if !system
                .admits(system.exists(set, system.bits_of(blamed.iter().copied())?)?, point)?
            {
                blamed.insert(place, suspect);
            }
        }
        if blamed.is_empty() {
            // A sum crossed a cut within the leg, and so changed something else.
            let coarse = system.inventory.ids().filter(is_coarse);
            let has_crossed = |&id: &RegisterId| {
                self.system[id].interval_of(before[id]) != self.system[id].interval_of(point[id])
            };
            let is_read = |&id: &RegisterId| self.is_read_at(id, before);
            let suspect = coarse.clone().filter(has_crossed).min_by_key(|id| !is_read(id));
            blamed.push(suspect.or(coarse.into_iter().next()).ok_or(Undecided::TooLong)?);
        }
        let mut originals: Vec<RegisterId> =
            blamed.into_iter().map(|id| system.inventory.original(id)).collect();
        originals.sort_unstable();
        originals.dedup();
        Ok(Outcome::Broken(originals))
    }
}
