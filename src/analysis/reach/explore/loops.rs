//! Waits and other loops, gone round until a counter gets to its next landmark.

use super::{Branch, Explorer};
use crate::analysis::Decided;
use crate::analysis::logic::Set;
use crate::analysis::reach::iterations::Iteration;
use crate::analysis::reach::novelty::{Fact, News, facts, hash};
use crate::analysis::reach::runs::RunId;
use crate::analysis::system::{Act, Point, Quantity, RegisterId, settings_as_commands};
use crate::model::{Kind, StateId, TransitionId, VariableId};
use crate::program::{Owner, Stage};
use crate::sim::Command;

/// The most runs that one iteration is made of.
const LONGEST_ITERATION: usize = 12;
/// Iterations of one loop that are run for real. Each landmark takes about two.
const MOST_ITERATIONS: usize = 100;

impl<'m> Explorer<'m> {
    /// With regions, a wait is for one leaf whose edges need it, and the others go on as they will.
    pub(super) fn wait(&mut self, run: RunId, edges: &[TransitionId]) -> Decided<()> {
        let machine = self.system.machine;
        let active: Vec<StateId> =
            self.runs[run].end.active.iter().map(|visit| visit.state).collect();
        if self.system.program.layout.lanes.len() == 1 {
            return self.wait_in(run, &active, edges);
        }
        let needs_time = |edge: &TransitionId| {
            let (transition, condition) = (&machine[*edge], &machine[*edge].guard.condition);
            let reads_vars = || condition.variables().iter().any(|&id| machine[id].is_var);
            !transition.after.is_zero()
                || self.system.program.clocks_of(Owner::Edge(*edge)).next().is_some()
                || !condition.timers().is_empty()
                || reads_vars()
        };
        let timed: Vec<TransitionId> = edges.iter().copied().filter(needs_time).collect();
        for &leaf in active.iter().filter(|&&state| machine[state].is_leaf()) {
            let is_own = |edge: &TransitionId| {
                machine[*edge].wildcard
                    || machine[*edge].from.iter().any(|&it| machine.is_within(leaf, it))
            };
            let own: Vec<TransitionId> = timed
                .iter()
                .copied()
                .filter(|edge| is_own(edge) && self.is_worth_taking(*edge))
                .collect();
            if !own.is_empty() {
                self.wait_in(run, &machine.lineage(leaf).collect::<Vec<_>>(), &own)?;
            }
        }
        Ok(())
    }

    /// Lets ticks pass that take no edge from `states`: with any inputs, and with those that make a
    /// clock run.
    fn wait_in(&mut self, run: RunId, states: &[StateId], edges: &[TransitionId]) -> Decided<()> {
        let (system, machine) = (self.system.clone(), self.system.machine);
        let is_waited_for = |state: StateId| {
            let time = self.runs[run]
                .end
                .visit(state)
                .map_or(0, |visit| visit.time)
                .saturating_add(machine.dt());
            // Until a question needs more, a wait is only for an edge that has yet to be taken.
            match self.novelty.counts_pairs() {
                true => !system.inventory.time_cuts(state).is_empty(),
                false => edges.iter().any(|&edge| machine[edge].after.least.value > time),
            }
        };
        let changes_with_time = |&state: &StateId| {
            is_waited_for(state) || machine[state].update.iter().any(|it| it.hook().is_none())
        };
        if !system.program.has_ages()
            && system.program.gates.is_empty()
            && system.program.layout.lanes.len() == 1
            && !states.iter().any(changes_with_time)
        {
            return Ok(());
        }
        let program = &system.program;
        let clocks = edges.iter().flat_map(|&edge| program.clocks_of(Owner::Edge(edge)).take(1));
        let conditions =
            clocks.chain(program.clocks_in(Stage::Claims)).map(|id| &*program[id].condition);
        for aim in [Ok(Set::ALL)].into_iter().chain(conditions.map(|it| system.condition(it))) {
            let Some(branch) = self.idle_step(run, states, aim?)? else { continue };
            if self.facts_at(&branch) == self.facts_of(run) || self.offer(&branch)? != News::Facts {
                self.go_round(branch, &[Command::TICK], true)?;
            }
        }
        Ok(())
    }

    /// A tick that takes no edge from `states` and ends in `aim`. The inputs as they are will often do,
    /// and else some with which no condition holds.
    fn idle_step(&self, run: RunId, states: &[StateId], aim: Set) -> Decided<Option<Branch<'m>>> {
        let system = &self.system;
        let idle_with = |inputs: Set| {
            let branch = self.stepped(self.branch(run), Act::Tick, inputs)?;
            Ok(branch.filter(|branch| branch.runner.taken().next().is_none()))
        };
        if aim == Set::ALL {
            if let Some(branch) = idle_with(system.assumed)? {
                return Ok(Some(branch));
            }
            let own = states.iter().flat_map(|&state| &system.machine[state].transitions);
            let on_ticks = own.filter(|&&edge| system.machine[edge].answers(None));
            let open = system.any(
                on_ticks.map(|&edge| system.given(system.guard(edge)?, system.bits.triggers)),
            )?;
            if let Some(branch) = idle_with(system.minus(system.assumed, open)?)? {
                return Ok(Some(branch));
            }
        }
        self.stepped(self.branch(run), Act::Tick, self.system.idle(states, aim)?)
    }

    /// Goes round the loop that `branch` has closed, if it has, and that moves a counter.
    pub(super) fn close_loop(&mut self, branch: &Branch<'m>) -> Decided<()> {
        let (system, now) = (self.system.clone(), branch.runner.snapshot());
        let (inventory, machine) = (&system.inventory, system.machine);
        let outlasts_states = |&id: &RegisterId| {
            !matches!(inventory[id].quantity, Quantity::Time(_))
                || system.program.layout.slots.len() > 1
        };
        if !inventory.counters.iter().any(outlasts_states) {
            return Ok(());
        }
        let point = inventory.point(now);
        let is_control = |&id: &RegisterId| {
            inventory[id].counter.is_none()
                && !matches!(
                    inventory[id].quantity,
                    Quantity::Input(_) | Quantity::Roll(_) | Quantity::WasHeld(_)
                )
        };
        let is_start = |&run: &RunId| {
            inventory.ids().filter(is_control).all(|id| self.runs[run].point[id] == point[id])
        };
        let Some(start) = self.runs.lineage(branch.parent).take(LONGEST_ITERATION).find(is_start)
        else {
            return Ok(());
        };
        let facts = self.facts_at(branch);
        if !facts.iter().any(|&fact| self.is_promising(fact, &self.runs[start].point, &point)) {
            return Ok(());
        }
        // Each iteration has to begin with the parameters as the first did.
        let earlier = &self.runs[start].end.values;
        let has_changed = |&id: &VariableId| {
            machine[id].is_parameter()
                && !matches!(machine[id].kind, Kind::Trigger | Kind::Cue)
                && earlier[id.index()] != now.values[id.index()]
        };
        let restored =
            machine.variable_ids().filter(has_changed).map(|id| (id, earlier[id.index()]));
        let mut body = settings_as_commands(machine, restored.collect());
        body.extend(system.load(&point, &self.runs[start].point));
        body.extend(self.runs.commands(start, branch.parent));
        body.extend(branch.commands.iter().cloned());
        if !body.contains(&Command::Restart) && self.loops.insert(hash((&facts, start, body.len())))
        {
            self.go_round(branch.clone(), &body, false)?;
        }
        Ok(())
    }

    /// Whether an iteration from `start` to `end` moves the counter of `fact` towards something
    /// new.
    fn is_promising(&self, (id, interval): Fact, start: &Point, end: &Point) -> bool {
        let item = &self.system.inventory[id];
        let Some(counter) = &item.counter else { return false };
        let is_new = |interval: u64| !self.novelty.knows((id, interval));
        match item.quantity {
            _ if start[id] == end[id] => false,
            Quantity::Var(_) if self.novelty.counts_pairs() => true,
            Quantity::Time(_) => start[id] < end[id] && is_new(interval + 1),
            _ if start[id] < end[id] => (interval + 1..=counter.landmarks.len() as u64).any(is_new),
            _ => (0..interval).any(is_new),
        }
    }

    /// Offers each point of each iteration at which a fact changes. A wait ends at the first new
    /// one, as that run will be gone on from with inputs of its own.
    fn go_round(&mut self, mut branch: Branch<'m>, body: &[Command], is_wait: bool) -> Decided<()> {
        let (system, lead_in) = (self.system.clone(), branch.commands.clone());
        let mut facts = self.facts_at(&branch);
        let mut iterations = 0;
        for _ in 0..MOST_ITERATIONS {
            let mut iteration = Iteration::begin(&system, &branch.runner)?;
            for (place, command) in body.iter().enumerate() {
                iteration.run(&mut branch.runner, command)?;
                if command.is_a_setting() {
                    continue;
                }
                let is_first_take =
                    branch.runner.taken().any(|(edge, _)| !self.runs.have_taken(edge, None));
                let earlier = std::mem::replace(&mut facts, self.facts_at(&branch));
                if facts != earlier || is_first_take {
                    let so_far = [Command::repeat(iterations, body.to_vec())]
                        .into_iter()
                        .chain(body[..=place].iter().cloned());
                    branch.commands = lead_in.iter().cloned().chain(so_far).collect();
                    if self.offer(&branch)? == News::Facts && is_wait {
                        return Ok(());
                    }
                }
            }
            match iteration.skip(&mut branch.runner, u64::MAX) {
                Some(skipped) => iterations += 1 + skipped,
                // The first iteration may still be settling into the loop.
                None if iterations == 0 && !is_wait => iterations = 1,
                None => break,
            }
        }
        Ok(())
    }

    fn facts_at(&self, branch: &Branch) -> Vec<Fact> {
        let (inventory, now) = (&self.system.inventory, branch.runner.snapshot());
        facts(inventory, &inventory.point(now), now)
    }
}
