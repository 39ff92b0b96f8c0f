//! Runs that together take every live transition: from where a run stands, go to the nearest one
//! not yet taken, and start again when none is left within reach.

use std::iter::successors;

use rustc_hash::FxHashSet;

use super::logic::Set;
use super::reach::{Explorer, Reach, RunId};
use super::system::{Act, Probe};
use super::witness::Witness;
use super::{Budget, Decided, Environment, settings};
use crate::engine::Runner;
use crate::model::{Machine, StateId, TransitionId};
use crate::sim::Command;

pub struct Tours {
    /// Input only, with no expectations.
    pub runs: Vec<Vec<Command>>,
    /// Transitions that the budget did not stretch to. They may or may not be live.
    pub undecided: Vec<TransitionId>,
}

/// What the default tuning does not take is left to the next that does.
pub fn tours(machine: &Machine, budget: &Budget) -> Tours {
    let (mut runs, mut undecided) = (Vec::new(), Vec::new());
    let mut left: Vec<TransitionId> = machine.transition_ids().collect();
    for tuning in settings::tunings(machine) {
        if left.is_empty() {
            break;
        }
        let (tours, dead) =
            tours_of(&settings::of(machine, machine.tick_rate, &tuning), &left, budget);
        undecided.retain(|id| dead.binary_search(id).is_ok());
        undecided.extend(&tours.undecided);
        left = [dead, tours.undecided].concat();
        runs.extend(tours.runs);
    }
    undecided.sort_unstable();
    Tours { runs, undecided }
}

/// With those of `wanted` that no run takes, in rising order.
fn tours_of(
    machine: &Machine,
    wanted: &[TransitionId],
    budget: &Budget,
) -> (Tours, Vec<TransitionId>) {
    let Ok(reach) = Reach::of(machine, &Environment::of(machine), budget) else {
        return (Tours { runs: Vec::new(), undecided: wanted.to_vec() }, Vec::new());
    };

    let (mut dead, live): (Vec<_>, Vec<_>) =
        wanted.iter().partition(|&&id| reach.takes(id, None) == Ok(false));
    dead.sort_unstable();
    let mut is_wanted = vec![false; machine.transitions.len()];
    live.into_iter().for_each(|id: TransitionId| is_wanted[id.index()] = true);
    let mut guide =
        Guide { reach: &reach, is_wanted, has_no_route: vec![false; machine.transitions.len()] };
    let mut runs = Vec::new();
    // A start can take transitions too.
    let start = Witness::starting(&reach);
    if guide.cross_off(&start) && (machine.has_luck() || machine.has_knobs()) {
        runs.extend(start.lines());
    }
    for id in machine.transition_ids() {
        while guide.is_wanted[id.index()] {
            let Some(run) = guide.run(id) else { break };
            runs.push(run);
        }
    }
    let undecided = machine.transition_ids().filter(|id| guide.is_wanted[id.index()]).collect();
    (Tours { runs, undecided }, dead)
}

struct Guide<'g, 'm> {
    reach: &'g Reach<'m>,
    /// By transition.
    is_wanted: Vec<bool>,
    /// By transition: the shortest route on paper did not take it.
    has_no_route: Vec<bool>,
}

impl<'g, 'm> Guide<'g, 'm> {
    /// One that takes something new: `fallback`, if nothing is near the start.
    fn run(&mut self, fallback: TransitionId) -> Option<Vec<Command>> {
        let mut witness = Witness::new(self.reach, RunId::START);
        if self.go_on(&mut witness) != Ok(true) {
            witness = self.taking(fallback).ok()??;
            self.cross_off(&witness).then_some(())?;
        }
        while self.go_on(&mut witness) == Ok(true) {}
        witness.lines().ok()
    }

    /// One whose last step, or whose start, takes the transition.
    fn taking(&self, id: TransitionId) -> Decided<Option<Witness<'g, 'm>>> {
        let (reach, probe) = (self.reach, Probe::takes(id, None));
        if let Some(run) = reach.start_with(probe, Set::ALL)? {
            let (mut witness, commands) =
                (Witness::starting(reach), reach.runs().commands(RunId::START, run));
            commands.into_iter().try_for_each(|command| witness.run(command))?;
            return Ok(Some(witness));
        }
        let step = reach.find_step(reach.acts_for(id), probe, Set::ALL)?;
        step.map(|step| Witness::through(reach, step)).transpose()
    }

    /// Returns whether it took a wanted transition. A way into a final state may end the run, so
    /// those are left for last.
    fn go_on(&mut self, witness: &mut Witness<'g, 'm>) -> Decided<bool> {
        let machine = self.reach.system.machine;
        let ends_run = |id: TransitionId| {
            machine[id]
                .movement
                .target()
                .is_some_and(|it| machine[it].is_final && machine[it].parent.is_none())
        };
        for is_last in [false, true] {
            if self.take_one(witness, |id| ends_run(id) == is_last)? {
                return Ok(self.cross_off(witness));
            }
        }
        Ok(false)
    }

    /// Takes a wanted transition that `counts`, by the cheapest means that will do.
    fn take_one(
        &mut self,
        witness: &mut Witness<'g, 'm>,
        counts: impl Fn(TransitionId) -> bool,
    ) -> Decided<bool> {
        let is_wanted = |id: TransitionId| self.is_wanted[id.index()] && counts(id);
        if self.step_at_hand(witness, is_wanted)? {
            return Ok(true);
        }
        let machine = self.reach.system.machine;
        while let Some(route) =
            route(witness.runner(), |id| is_wanted(id) && !self.has_no_route[id.index()])
        {
            let last = route[0];
            if self.search(witness, Some(route), is_wanted)? {
                return Ok(true);
            }
            self.has_no_route[last.index()] = true;
        }
        Ok(machine.transition_ids().any(is_wanted) && self.search(witness, None, is_wanted)?)
    }

    fn step_at_hand(
        &self,
        witness: &mut Witness,
        is_wanted: impl Fn(TransitionId) -> bool,
    ) -> Decided<bool> {
        let (system, point) = (&self.reach.system, witness.point());
        for id in witness.runner().candidates().into_iter().filter(|&id| is_wanted(id)) {
            for act in Act::answered_by(&system.machine[id]) {
                let taking = system.taking(id, act)?;
                if system.admits(taking, &point)? {
                    witness.step(act, taking)?;
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn search(
        &self,
        witness: &mut Witness<'g, 'm>,
        route: Option<Vec<TransitionId>>,
        is_wanted: impl Fn(TransitionId) -> bool,
    ) -> Decided<bool> {
        let system = &self.reach.system;
        let mut explorer =
            Explorer::from(system.clone(), &self.reach.environment, witness.runner());
        if let Some(route) = route {
            explorer.keep_to(route);
        }
        let way =
            system.budget.attempt(system.budget.left() / 16, || explorer.way_to(is_wanted))?;
        let Some(commands) = way.flatten() else { return Ok(false) };
        commands.into_iter().try_for_each(|command| witness.run(command))?;
        Ok(true)
    }

    /// Returns whether the last step took something that was wanted.
    fn cross_off(&mut self, witness: &Witness) -> bool {
        let taken = witness.runner().taken();
        taken.fold(false, |is_new, (id, _)| {
            std::mem::replace(&mut self.is_wanted[id.index()], false) || is_new
        })
    }
}

/// The fewest transitions that lead on paper to a wanted one, and that one. The last comes first.
fn route(here: &Runner, is_wanted: impl Fn(TransitionId) -> bool) -> Option<Vec<TransitionId>> {
    let machine = here.machine();
    // Each transition, with the place of the one before it.
    let mut tree: Vec<(TransitionId, Option<usize>)> =
        here.candidates().into_iter().map(|id| (id, None)).collect();
    let mut seen: FxHashSet<StateId> = here.active_states().collect();
    let mut place = 0;
    while let Some(&(id, _)) = tree.get(place) {
        if is_wanted(id) {
            return Some(
                successors(Some(place), |&place| tree[place].1)
                    .map(|place| tree[place].0)
                    .collect(),
            );
        }
        if let Some(target) = machine[id].movement.target().filter(|&target| seen.insert(target)) {
            tree.extend(machine[target].transitions.iter().map(|&next| (next, Some(place))));
        }
        place += 1;
    }
    None
}
