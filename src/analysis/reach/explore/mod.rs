//! Shows what can happen by running the machine on real values, breadth first.
//!
//! The system says which inputs take an edge, and the engine makes the step. At first each edge is
//! taken once, which settles most machines. If a question is left, every edge is tried from every
//! run that shows something new. Nothing here proves that something cannot happen.

mod loops;

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::iterations::perform;
use super::novelty::{Fact, News, Novelty, facts};
use super::runs::{Run, RunId, Runs};
use crate::analysis::logic::Set;
use crate::analysis::system::{Act, Buttons, Probe, Quantity, System};
use crate::analysis::{Decided, Environment};
use crate::engine::{Effect, Runner};
use crate::model::{StateId, TransitionId};
use crate::sim::Command;

/// A run costs memory as well as time.
const WORK_A_RUN: u64 = 60;

pub struct Explorer<'m> {
    system: Rc<System<'m>>,
    pub runs: Runs<'m>,
    novelty: Novelty,
    /// The runs to go on from: those with new facts, and those with records.
    queues: [VecDeque<RunId>; 2],
    /// The queue whose turn it is.
    turn: usize,
    external: Vec<StateId>,
    /// The states still to travel to, the first last.
    travel: Vec<StateId>,
    /// By state. None until the first jump of an engine's script.
    entered_without_jumps: Option<Vec<bool>>,
    /// For `way_to`: each step that took an edge for the first time.
    first_takes: Option<Vec<Branch<'m>>>,
    /// The only edges to try, if not all.
    route: Option<Vec<TransitionId>>,
    /// Hashes of the loops that have been gone round, each with where it began.
    loops: FxHashSet<u64>,
    /// An iteration can press a button only if the iteration before let go of it.
    buttons: Buttons,
}

/// A run in the making.
#[derive(Clone)]
struct Branch<'m> {
    parent: RunId,
    commands: Vec<Command>,
    runner: Runner<'m>,
}

impl<'m> Explorer<'m> {
    pub fn new(system: Rc<System<'m>>, environment: &Environment) -> Self {
        let start = Runner::start_program(system.program.clone(), &mut ());
        Self::from(system, environment, &start)
    }

    /// Its runs go on from where `start` is.
    pub fn from(system: Rc<System<'m>>, environment: &Environment, start: &Runner) -> Self {
        let inventory = &system.inventory;
        let has_sums = inventory
            .counters
            .iter()
            .any(|&id| matches!(inventory[id].quantity, Quantity::Var(_)) && inventory.is_wide(id));
        let mut travel = environment.travel_targets(system.machine);
        travel.reverse();
        let mut explorer = Self {
            runs: Runs::new(system.clone()),
            novelty: Novelty::default(),
            queues: Default::default(),
            turn: 0,
            external: environment.without_jumps().travel_targets(system.machine),
            travel,
            entered_without_jumps: None,
            first_takes: None,
            route: None,
            loops: FxHashSet::default(),
            buttons: if has_sums { Buttons::Release } else { Buttons::Keep },
            system,
        };
        explorer.keep(None, Vec::new(), start);
        explorer
    }

    pub fn has_entered_without_jumps(&self, state: StateId) -> bool {
        self.entered_without_jumps.as_ref().is_some_and(|entered| entered[state.index()])
    }

    pub fn take_each_edge_once(&mut self) -> Decided<()> {
        while !self.novelty.counts_pairs() && self.advance()? {}
        Ok(())
    }

    /// Makes `way_to` try just these edges, once each.
    pub fn keep_to(&mut self, route: Vec<TransitionId>) {
        self.route = Some(route);
        self.travel.clear();
    }

    /// The commands up to the nearest step that takes a wanted edge.
    pub fn way_to(
        &mut self,
        is_wanted: impl Fn(TransitionId) -> bool,
    ) -> Decided<Option<Vec<Command>>> {
        loop {
            let takes = self.first_takes.replace(Vec::new()).unwrap_or_default();
            if let Some(branch) = takes
                .into_iter()
                .find(|branch| branch.runner.taken().any(|(edge, _)| is_wanted(edge)))
            {
                return Ok(Some(
                    [self.runs.commands(RunId::START, branch.parent), branch.commands].concat(),
                ));
            }
            if !self.advance()? {
                if self.novelty.counts_pairs() || self.route.is_some() {
                    return Ok(None);
                }
                self.widen()?;
            }
        }
    }

    /// Returns whether there was anything to try. Travel is tried only once nothing else is left,
    /// so that witnesses do without it if they can.
    fn advance(&mut self) -> Decided<bool> {
        if self.go_on_from_next()? {
            return Ok(true);
        }
        let target = self.travel.last().copied();
        if self.entered_without_jumps.is_none()
            && target.is_none_or(|it| !self.external.contains(&it))
        {
            self.entered_without_jumps = Some(self.runs.entered.clone());
        }
        let Some(target) = target else { return Ok(false) };
        if !self.runs.have_entered(target) {
            self.try_step(
                RunId::START,
                Act::Travel(target),
                self.system.assumed_for(Act::Travel(target))?,
            )?;
        }
        self.travel.pop();
        Ok(true)
    }

    /// Makes a step from a run, and takes the edges that this lets it get to.
    pub fn go_on(&mut self, run: RunId, act: Act, set: Set) -> Decided<()> {
        self.try_step(run, act, set)?;
        self.take_each_edge_once()
    }

    /// Keeps a run that was found some other way.
    pub fn adopt(&mut self, commands: Vec<Command>, runner: Runner) -> Decided<RunId> {
        self.system.budget.charge(WORK_A_RUN)?;
        Ok(self.keep(Some(RunId::START), commands, &runner))
    }

    /// As `System::lucky_start`, and keeps the run.
    pub fn start_with(&mut self, probe: Option<Probe>, set: Set) -> Decided<Option<RunId>> {
        let Some(commands) = self.system.lucky_start(probe, set)? else { return Ok(None) };
        let mut runner = self.runs.runner(RunId::START);
        perform(&self.system, &mut runner, &commands)?;
        self.adopt(commands, runner).map(Some)
    }

    /// Goes on until some run gets into `set`, or nothing new is left.
    pub fn look_for(&mut self, set: Set) -> Decided<Option<RunId>> {
        if !self.novelty.counts_pairs() {
            self.widen()?;
        }
        let mut looked_at = 0;
        loop {
            let found = self.runs.first_of(self.runs.ids().skip(looked_at), set)?;
            looked_at = self.runs.ids().len();
            if found.is_some() || !self.go_on_from_next()? {
                return Ok(found);
            }
        }
    }

    fn widen(&mut self) -> Decided<()> {
        let registers = self.facts_of(RunId::START).len() as u64;
        self.system.budget.charge(self.runs.ids().len() as u64 * registers * 3)?;
        self.novelty.count_pairs();
        for run in self.runs.ids() {
            let known =
                self.runs[run].parent.map(|parent| self.facts_of(parent)).unwrap_or_default();
            self.novelty.learn(
                &self.system.inventory,
                &self.runs[run].point,
                &self.facts_of(run),
                &known,
            );
        }
        self.queues[0] = self.runs.ids().collect();
        Ok(())
    }

    /// Returns whether there was a run to go on from.
    fn go_on_from_next(&mut self) -> Decided<bool> {
        for turn in [self.turn, 1 - self.turn] {
            if let Some(&run) = self.queues[turn].front() {
                self.expand(run)?;
                self.queues[turn].pop_front();
                self.turn = 1 - turn;
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn expand(&mut self, run: RunId) -> Decided<()> {
        let (system, runner) = (self.system.clone(), self.runs.runner(run));
        let mut edges = runner.candidates();
        system.budget.charge(edges.len() as u64 / 8)?;
        edges.retain(|&edge| self.is_worth_taking(edge));
        self.wait(run, &edges)?;

        let mut tries: Vec<(Act, TransitionId)> = edges
            .iter()
            .flat_map(|&edge| Act::answered_by(&system.machine[edge]).map(move |act| (act, edge)))
            .collect();
        tries.sort_unstable();
        let mut place = 0;
        while let Some(&(act, edge)) = tries.get(place) {
            place += 1;
            if !self.is_worth_taking(edge) {
                continue;
            }
            for next in self.try_edge(run, act, edge)? {
                if !tries.contains(&(act, next)) {
                    tries.push((act, next));
                }
            }
        }
        if self.novelty.counts_pairs() {
            for target in self.external.clone() {
                self.try_step(run, Act::Travel(target), system.assumed_for(Act::Travel(target))?)?;
            }
        }
        Ok(())
    }

    fn is_worth_taking(&self, edge: TransitionId) -> bool {
        let is_on_route = self.route.as_ref().is_none_or(|route| route.contains(&edge));
        is_on_route && (self.novelty.counts_pairs() || !self.runs.have_taken(edge, None))
    }

    /// Returns the edges that an instant pass of the same step could take.
    fn try_edge(&mut self, run: RunId, act: Act, edge: TransitionId) -> Decided<Vec<TransitionId>> {
        let machine = self.system.machine;
        let Some(branch) = self.taking_step(run, act, edge)? else { return Ok(Vec::new()) };
        self.offer(&branch)?;
        self.close_loop(&branch)?;
        let instants = branch.runner.effects().iter().filter_map(|effect| match *effect {
            Effect::Entered(state) if machine[state].instant => Some(state),
            _ => None,
        });
        let onward = instants
            .flat_map(|state| machine.lineage(state))
            .flat_map(|state| machine.outgoing(state));
        Ok(onward.filter(|&next| machine[next].answers(None)).collect())
    }

    /// Inputs that meet the edge's own condition nearly always take it. Only if they do not is it
    /// worked out what keeps the earlier edges shut.
    fn taking_step(&self, run: RunId, act: Act, edge: TransitionId) -> Decided<Option<Branch<'m>>> {
        let (system, transition) = (&self.system, &self.system.machine[edge]);
        let active = &self.runs[run].end.active;
        if active.iter().all(|visit| {
            visit.time.saturating_add(system.machine.dt()) < transition.after.least.value
        }) {
            return Ok(None);
        }
        let plain = self.stepped(
            self.branch(run),
            act,
            system.and(system.guard(edge)?, system.assumed_for(act)?)?,
        )?;
        if plain
            .as_ref()
            .is_some_and(|branch| branch.runner.taken().any(|(taken, _)| taken == edge))
        {
            return Ok(plain);
        }
        let taking = system.taking(edge, act)?;
        if system.admits(taking, &self.runs[run].point)? {
            return self.stepped(self.branch(run), act, taking);
        }
        if transition.guard.condition.edges().is_empty() {
            return Ok(None);
        }
        // A tick may have to pass with the button the other way first.
        let states: Vec<StateId> = active.iter().map(|visit| visit.state).collect();
        let ready = system
            .downward_closure(system.exists(taking, system.bits.inputs)?, system.bits.cues)?;
        match self.stepped(self.branch(run), Act::Tick, system.idle(&states, ready)?)? {
            Some(branch) => self.stepped(branch, act, taking),
            None => Ok(None),
        }
    }

    fn try_step(&mut self, run: RunId, act: Act, set: Set) -> Decided<()> {
        if let Some(branch) = self.stepped(self.branch(run), act, set)? {
            self.offer(&branch)?;
            self.close_loop(&branch)?;
        }
        Ok(())
    }

    fn branch(&self, parent: RunId) -> Branch<'m> {
        Branch { parent, commands: Vec::new(), runner: self.runs.runner(parent) }
    }

    fn stepped(&self, mut branch: Branch<'m>, act: Act, set: Set) -> Decided<Option<Branch<'m>>> {
        let Some(commands) =
            self.system.commands(act, set, branch.runner.snapshot(), self.buttons)?
        else {
            return Ok(None);
        };
        perform(&self.system, &mut branch.runner, &commands)?;
        branch.commands.extend(commands);
        Ok(Some(branch))
    }

    /// Keeps it as a run if it shows something new.
    fn offer(&mut self, branch: &Branch<'m>) -> Decided<News> {
        let (inventory, now) = (&self.system.inventory, branch.runner.snapshot());
        let point = inventory.point(now);
        let (facts, known) = (facts(inventory, &point, now), self.facts_of(branch.parent));
        let changed = facts.iter().zip(&known).filter(|(new, old)| new != old).count();
        let pairs = if self.novelty.counts_pairs() { changed * facts.len() } else { 0 };
        self.system.budget.charge(WORK_A_RUN + (4 * facts.len() + pairs) as u64)?;
        if let Some(takes) = &mut self.first_takes
            && branch.runner.taken().any(|(edge, _)| !self.runs.have_taken(edge, None))
        {
            takes.push(branch.clone());
        }
        self.runs.note(&branch.runner);
        let news = self.novelty.learn(inventory, &point, &facts, &known);
        if news != News::Nothing {
            let run = Run {
                parent: Some(branch.parent),
                commands: branch.commands.clone(),
                end: now.clone(),
                point,
            };
            self.queues[usize::from(news == News::Record)].push_back(self.runs.add(run));
        }
        Ok(news)
    }

    fn keep(&mut self, parent: Option<RunId>, commands: Vec<Command>, runner: &Runner) -> RunId {
        let (inventory, end) = (&self.system.inventory, runner.snapshot().clone());
        let point = inventory.point(&end);
        self.novelty.learn(inventory, &point, &facts(inventory, &point, &end), &[]);
        self.runs.note(runner);
        let run = self.runs.add(Run { parent, commands, end, point });
        self.queues[0].push_back(run);
        run
    }

    fn facts_of(&self, run: RunId) -> Vec<Fact> {
        facts(&self.system.inventory, &self.runs[run].point, &self.runs[run].end)
    }
}
