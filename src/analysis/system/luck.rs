//! The tests that rolls decide, and the starts that they lead to. Every outcome is taken as possible.

use super::conditions::{Instance, Pass};
use super::{Act, Point, Probe, Quantity, Query, Scratch, System};
use crate::analysis::Decided;
use crate::analysis::logic::Set;
use crate::engine::{Runner, Snapshot};
use crate::model::TransitionId;
use crate::program::{GateId, Roll, Test};
use crate::sim::Command;

impl System<'_> {
    pub(super) fn exactly(&self, quantity: Quantity, rank: i64) -> Decided<Set> {
        self.minus(self.at_least(quantity, rank)?, self.at_least(quantity, rank + 1)?)
    }

    pub(super) fn is_open(&self, gate: GateId) -> Decided<Set> {
        self.not(self.or(self.is_set(Quantity::Wait(gate))?, self.is_set(Quantity::IsShut(gate))?)?)
    }

    /// Where the next roll of an edge's `chance` is a hit.
    pub(super) fn hits(&self, edge: TransitionId) -> Decided<Set> {
        let lead = self.machine.lead_of(edge);
        let outcomes = self.inventory.outcomes(Roll::Chance(lead));
        if outcomes.start() == outcomes.end() {
            return Ok(Set::constant(*outcomes.start() == 0));
        }
        let [planned, made] =
            [Quantity::Roll(Roll::Chance(lead)), Quantity::Scratch(Scratch::Misses(lead))];
        let after = |misses| self.and(self.exactly(planned, misses)?, self.exactly(made, misses)?);
        self.any((0..self.inventory.tries(lead)).map(after))
    }

    pub(super) fn is_picked(&self, edge: TransitionId, place: usize) -> Decided<Set> {
        let lead = self.machine.lead_of(edge);
        let rank = self.inventory.picks(lead).iter().position(|&it| it == place as i64);
        rank.map_or(Ok(Set::NONE), |it| self.exactly(Quantity::Roll(Roll::Target(lead)), it as i64))
    }

    /// Where a pass that gets to this instance rolls its `chance` in vain.
    pub(super) fn missing(&self, instance: Instance, pass: Pass) -> Decided<Set> {
        if self.machine[instance.edge].chance.is_none() {
            return Ok(Set::NONE);
        }
        let rolls = self.passing(instance, pass, |test| !matches!(test, Test::Chance(_)))?;
        self.minus(rolls, self.hits(instance.edge)?)
    }

    /// Whether a step can be taken as the choice of one edge, where only `after` is asked of its end.
    pub(super) fn is_one_choice(&self, after: Set) -> Decided<bool> {
        let changed = &self.inventory.changed_by_misses;
        if !self.program.takes_one_edge_a_step() || changed.is_empty() {
            return Ok(self.program.takes_one_edge_a_step());
        }
        let read = self.read_by(after)?;
        let matters = |id| read.contains(id) || matches!(self.quantity(*id), Quantity::Scratch(_));
        Ok(!changed.iter().any(matters))
    }

    /// Where a run can be when it has made no step.
    pub fn starts(&self) -> Decided<Set> {
        let start = Runner::start_program(self.program.clone(), &mut ());
        if start.rolls().is_empty() {
            return self.memory_at(&self.inventory.point(start.snapshot()));
        }
        self.after(
            Query { forgets_inputs: true, ..self.start_query(Set::ALL) },
            self.unstarted()?.0,
        )
    }

    /// The commands for a start that does what `probe` asks, and after which some inputs and cues give
    /// a situation in `set`. None as well if the start rolls nothing, and so there is just the one.
    pub fn lucky_start(&self, probe: Option<Probe>, set: Set) -> Decided<Option<Vec<Command>>> {
        if !self.inventory.start_rolls {
            return Ok(None);
        }
        let after = self.downward_closure(self.exists(set, self.bits.inputs)?, self.bits.cues)?;
        let (unstarted, point) = self.unstarted()?;
        let wanted =
            self.and(self.before(Query { probe, ..self.start_query(after) })?, unstarted)?;
        let chosen = self.nearest_in(wanted, &point)?;
        Ok(chosen.map(|it| self.load(&point, &it).into_iter().chain([Command::Restart]).collect()))
    }

    /// Loads the dice that differ between two points.
    pub fn load(&self, from: &Point, to: &Point) -> Option<Command> {
        let differing = self.inventory.ids().filter(|&id| from[id] != to[id]);
        let mut load: Vec<_> = differing
            .filter_map(|id| match self.quantity(id) {
                Quantity::Roll(roll) => Some((roll, self.inventory.load_for(roll, to[id]))),
                _ => None,
            })
            .collect();
        load.sort_unstable();
        (!load.is_empty()).then_some(Command::Load(load))
    }

    /// A start is a travel from nowhere.
    fn start_query(&self, after: Set) -> Query<'static> {
        Query { is_start: true, ..Query::new(Act::Travel(self.machine.initial), after) }
    }

    /// With every parameter at its default, and any luck.
    fn unstarted(&self) -> Decided<(Set, Point)> {
        let point = self.inventory.point(&Snapshot::before_start(&self.program));
        let inputs =
            self.inventory.ids().filter(|&id| matches!(self.quantity(id), Quantity::Input(_)));
        Ok((self.and(self.memory_at(&point)?, self.bits_at(&point, inputs)?.set())?, point))
    }
}
