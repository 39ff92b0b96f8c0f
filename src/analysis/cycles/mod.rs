//! Cycles that a lane runs for ever, a move a tick, while the inputs are held still.
//!
//! The situations from which that happens are a greatest fixed point (`endless`). Finding a cycle
//! whose conditions agree is NP-hard, so where a step takes one edge, a graph of the moves narrows
//! the search first. Only a strongly connected component of it can hold a cycle. Short cycles are
//! looked for first, then any, and where that is too hard, the inputs are decided one by one. A
//! cycle's transitions are set aside, as other cycles through them share its cause.

mod endless;
mod graph;
mod moves;

use rustc_hash::FxHashSet;

use self::endless::Scope;
use self::graph::{Arrow, Component};
use super::logic::Set;
use super::reach::{Reach, RunId};
use super::system::Point;
use super::{Decided, Undecided};
use crate::model::{Span, StateId, TransitionId};
use crate::program::LaneId;

pub struct Cycle {
    pub lane: LaneId,
    /// A run that ends in `set`.
    pub run: RunId,
    /// The situations from which the lane moves for ever.
    pub set: Set,
    /// The ticks before the first round, and those of a round.
    pub lead_in: u64,
    pub ticks: u64,
    /// Where the first round begins.
    pub start: Point,
    /// Each transition of a round, with its source.
    pub moves: Vec<(StateId, TransitionId)>,
}

#[derive(Default)]
pub struct Cycles {
    pub found: Vec<Cycle>,
    /// The states through which a cycle was not ruled out, and why.
    pub undecided: Vec<(Undecided, Vec<StateId>)>,
}

/// Cycles through these are meant.
pub struct Excuses<'a> {
    pub state: &'a dyn Fn(StateId) -> bool,
    pub transition: &'a dyn Fn(TransitionId) -> bool,
}

pub fn find(reach: &Reach, excuses: Excuses) -> Cycles {
    let system = &reach.system;
    let mut finder =
        Finder { reach, excuses, cycles: Cycles::default(), reported: FxHashSet::default() };
    if !system.program.takes_one_edge_a_step() {
        for lane in system.program.layout.lane_ids() {
            let outcome = reach.with_share(|| finder.search_lane(lane));
            finder.note(outcome, system.program.layout[lane].tips.clone());
        }
        return finder.cycles;
    }
    let components = moves::held(reach, &finder.excuses)
        .and_then(|arrows| Component::split(arrows, Set::ALL, system));
    match components {
        Ok(components) => {
            for component in components {
                let states = component.states().collect();
                let outcome = reach.with_share(|| finder.search_component(component));
                finder.note(outcome, states);
            }
        }
        Err(cause) => finder.note(Err(cause), Vec::new()),
    }
    finder.cycles
}

struct Finder<'a, 'm> {
    reach: &'a Reach<'m>,
    excuses: Excuses<'a>,
    cycles: Cycles,
    /// The places of the transitions that are part of a cycle already found.
    reported: FxHashSet<Span>,
}

impl Finder<'_, '_> {
    fn note(&mut self, outcome: Decided<()>, states: Vec<StateId>) {
        self.cycles.undecided.extend(outcome.err().map(|cause| (cause, states)));
    }

    fn is_set_aside(&self, edge: TransitionId) -> bool {
        (self.excuses.transition)(edge)
            || self.reported.contains(&self.reach.system.machine[edge].span)
    }

    fn search_lane(&mut self, lane: LaneId) -> Decided<()> {
        let system = &self.reach.system;
        let excused = system.inventory.lane_states[lane.index()]
            .iter()
            .copied()
            .filter(|&it| (self.excuses.state)(it));
        let within = system.not(system.any_active(excused)?)?;
        loop {
            let scope =
                Scope { lane, states: None, within, may_take: &|edge| !self.is_set_aside(edge) };
            let cycle = endless::cycle(self.reach, &scope, self.either_way(&scope)?)?;
            if !self.report(cycle) {
                return Ok(());
            }
        }
    }

    /// The two directions take turns, with more work each time.
    fn either_way(&self, scope: &Scope) -> Decided<Set> {
        let (system, mut allowance) = (&self.reach.system, 500_000_u64);
        // Going forward cannot ask that a cycle goes on whatever is rolled.
        if system.machine.has_luck() {
            return endless::situations(system, scope);
        }
        loop {
            if let Some(set) =
                system.budget.attempt(allowance, || endless::situations(system, scope))?
            {
                return Ok(set);
            }
            allowance = allowance.saturating_mul(4);
            if let Some(set) = system
                .budget
                .attempt(allowance, || endless::situations_on_cycles(self.reach, scope))?
            {
                return Ok(set);
            }
        }
    }

    /// The work to spend on what is only worth a try.
    fn allowance(component: &Component) -> u64 {
        200_000 + 100 * component.arrows.len() as u64
    }

    fn search_component(&mut self, component: Component) -> Decided<()> {
        let (system, found_before) = (&self.reach.system, self.cycles.found.len());
        let allowance = Self::allowance(&component);
        for length in 1..=4 {
            let mut rounds = Vec::new();
            let list =
                || component.rounds(length, system, &|edge| !self.is_set_aside(edge), &mut rounds);
            system.budget.attempt(if length <= 2 { u64::MAX } else { allowance }, list)?;
            for round in rounds {
                if !round.iter().any(|arrow| self.is_set_aside(arrow.transition)) {
                    self.examine(&round, Set::ALL, u64::MAX, Some(round[0].from))?;
                }
            }
        }
        let mut unsettled = Vec::new();
        let mut pending = self.what_is_left(component)?;
        while let Some(component) = pending.pop() {
            match self.examine(&component.arrows, Set::ALL, Self::allowance(&component), None)? {
                Some(true) => pending.extend(self.what_is_left(component)?),
                Some(false) => {}
                None => unsettled.push(component),
            }
        }
        // Once something here is reported, the search for more need not be complete: lint has
        // failed already, and will look again when that is fixed.
        while let Some(component) =
            unsettled.pop().filter(|_| self.cycles.found.len() == found_before)
        {
            self.search_by_cases(component)?;
        }
        Ok(())
    }

    /// Stops at the first cycle.
    fn search_by_cases(&mut self, component: Component) -> Decided<()> {
        let system = &self.reach.system;
        let mut pending = component.narrowed(system)?;
        while let Some(component) = pending.pop() {
            match component.cases(system)? {
                Some(cases) => pending.extend(cases),
                None if self.examine(&component.arrows, component.given, u64::MAX, None)?
                    == Some(true) =>
                {
                    break;
                }
                None => {}
            }
        }
        Ok(())
    }

    fn what_is_left(&self, mut component: Component) -> Decided<Vec<Component>> {
        component.arrows.retain(|arrow| !self.is_set_aside(arrow.transition));
        Component::split(component.arrows, component.given, &self.reach.system)
    }

    /// Whether some run goes round `arrows` for ever, with inputs that are `given`. None if telling
    /// that takes more than `allowance`. The cycle begins at `first`, if that is given.
    fn examine(
        &mut self,
        arrows: &[Arrow],
        given: Set,
        allowance: u64,
        first: Option<StateId>,
    ) -> Decided<Option<bool>> {
        let system = &self.reach.system;
        let edges: FxHashSet<TransitionId> = arrows.iter().map(|arrow| arrow.transition).collect();
        let mut states: Vec<StateId> =
            arrows.iter().flat_map(|arrow| system.machine.lineage(arrow.from)).collect();
        states.sort_unstable();
        states.dedup();
        let scope = Scope {
            lane: LaneId::TOP,
            states: Some(&states),
            within: given,
            may_take: &|edge| edges.contains(&edge),
        };
        let Some(mut set) =
            system.budget.attempt(allowance, || endless::situations(system, &scope))?
        else {
            return Ok(None);
        };
        if let Some(first) = first {
            set = system.and(set, system.active(first)?)?;
        }
        let cycle = endless::cycle(self.reach, &scope, set)?;
        Ok(Some(self.report(cycle)))
    }

    /// Returns whether there was one.
    fn report(&mut self, cycle: Option<Cycle>) -> bool {
        let Some(cycle) = cycle else { return false };
        let (machine, known) = (self.reach.system.machine, self.reported.len());
        self.reported.extend(cycle.moves.iter().map(|&(_, edge)| machine[edge].span));
        let is_new = self.reported.len() > known;
        self.cycles.found.extend(is_new.then_some(cycle));
        is_new
    }
}
