//! Breadth-first search over sets: all that follows from some situations, or all that leads to them.
//!
//! Each round is kept as layers, each with the step that found it, so that a path can be read off.
//! Waits and other sums are taken by accelerations. The cost is a step of the system for each kind
//! of act in each round. Going forward, a higher stack waits until the lower ones are done, as "at
//! most so many steps, shared among eight frames" has no small diagram.

use std::ops::Range;

use super::logic::{Cube, Set, least};
use super::system::{Acceleration, Act, Point, Quantity, Query, System};
use super::{Decided, Environment};
use crate::model::{Machine, StateId, limits};

/// Most searches end sooner than it is worth working out the accelerations.
const ROUNDS_WITHOUT_ACCELERATIONS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

/// The runs that a search follows.
#[derive(Clone)]
pub struct Bounds {
    /// Where they stay.
    pub within: Set,
    pub travel: Vec<StateId>,

    /// Going backward: inputs that hold before and after each step.
    pub keeps: Set,
    /// Going backward: bits that an acceleration may change, though it is only meant to add to
    /// others.
    pub blurs: Cube,
}

impl Bounds {
    /// All that the game may do.
    pub fn of(environment: &Environment, machine: &Machine) -> Self {
        Self { travel: environment.travel_targets(machine), ..Self::within(Set::ALL) }
    }

    pub fn within(within: Set) -> Self {
        Self { within, travel: Vec::new(), keeps: Set::ALL, blurs: Cube::EMPTY }
    }
}

/// One step of a path, made `times` times from within `set`.
#[derive(Clone)]
pub struct Leg {
    pub act: Act,
    pub times: u64,
    pub set: Set,
}

pub struct Traversal {
    direction: Direction,
    bounds: Bounds,
    /// The states that are active somewhere within the bounds.
    states: Vec<StateId>,
    layers: Vec<Layer>,
    /// What no step has been made from, and the first layer that may have some of it.
    pending: Set,
    first_pending: usize,
    rounds: usize,
    accelerations: Option<Vec<Acceleration>>,
    pub seen: Set,
}

struct Layer {
    set: Set,
    /// None for the first.
    by: Option<Advance>,
    /// The layers that it was found from.
    from: Range<usize>,
}

#[derive(Clone, Copy)]
enum Advance {
    Step(Act),
    Acceleration(usize),
}

impl Traversal {
    /// `start` must read no inputs. It may lie outside the bounds.
    pub fn new(system: &System, direction: Direction, start: Set, bounds: Bounds) -> Decided<Self> {
        let states = match bounds.within {
            Set::ALL => system.machine.state_ids().collect(),
            within => system.states_in(within)?,
        };
        let mut traversal = Self {
            direction,
            bounds,
            states,
            layers: Vec::new(),
            pending: Set::NONE,
            first_pending: 0,
            rounds: 0,
            accelerations: None,
            seen: Set::NONE,
        };
        traversal.seen = traversal.with_cues(system, start)?;
        traversal.pending = traversal.seen;
        traversal.layers.push(Layer { set: traversal.seen, by: None, from: 0..0 });
        Ok(traversal)
    }

    pub fn is_complete(&self) -> bool {
        self.pending.is_empty()
    }

    pub fn completed(mut self, system: &System) -> Decided<Self> {
        while !self.is_complete() {
            self.advance(system)?;
        }
        Ok(self)
    }

    /// Makes a round. If that fails, the search is as it was.
    pub fn advance(&mut self, system: &System) -> Decided<()> {
        if self.rounds == ROUNDS_WITHOUT_ACCELERATIONS && self.accelerations.is_none() {
            let within = system.and(self.bounds.within, self.bounds.keeps)?;
            self.accelerations = Some(system.accelerations(within, &self.states)?);
        }
        let from = self.first_pending..self.layers.len();
        let frontier = self.frontier(system)?;
        let put_off = system.minus(self.pending, frontier)?;
        let states = match self.direction {
            Direction::Forward => &system.states_in(frontier)?,
            Direction::Backward => &self.states,
        };
        let mut acts = system.acts_in(states);
        acts.extend(self.bounds.travel.iter().copied().map(Act::Travel));
        let accelerations = self.accelerations.as_deref().unwrap_or_default();
        let advances = acts
            .into_iter()
            .map(Advance::Step)
            .chain((0..accelerations.len()).map(Advance::Acceleration));

        let (mut seen, mut found, mut layers) = (self.seen, Set::NONE, Vec::new());
        for advance in advances {
            // An acceleration goes on from all that this round has found, so that accelerations add
            // up.
            let (set, from) = match advance {
                Advance::Step(_) => (frontier, from.clone()),
                Advance::Acceleration(_) => (found, from.end..from.end + layers.len()),
            };
            let next = match (self.direction, advance) {
                (Direction::Forward, Advance::Step(act)) => {
                    let query = Query {
                        states: Some(states),
                        forgets_inputs: true,
                        ..Query::new(act, Set::ALL)
                    };
                    system.after(query, set)?
                }
                (Direction::Forward, Advance::Acceleration(place)) => {
                    system.after_acceleration(&accelerations[place], set)?
                }
                (Direction::Backward, _) => self.before(system, advance, set, states, true)?,
            };
            let new = system
                .minus(self.with_cues(system, system.and(next, self.bounds.within)?)?, seen)?;
            if !new.is_empty() {
                (seen, found) = (system.or(seen, new)?, system.or(found, new)?);
                layers.push(Layer { set: new, by: Some(advance), from });
            }
        }
        (self.pending, self.seen, self.rounds) =
            (system.or(put_off, found)?, seen, self.rounds + 1);
        if put_off.is_empty() {
            self.first_pending = from.end;
        }
        self.layers.extend(layers);
        Ok(())
    }

    fn frontier(&self, system: &System) -> Decided<Set> {
        if self.direction == Direction::Backward {
            return Ok(self.pending);
        }
        let up_to = |depth: u64| {
            system.minus(self.pending, system.at_least(Quantity::Depth, depth as i64 + 1)?)
        };
        up_to(least(0..=limits::STACK_DEPTH as u64, |depth| Ok(!up_to(depth)?.is_empty()))?)
    }

    /// Going forward: a short path to the part of `goal` that has been seen. Each leg's set is
    /// free of coarse counters as far as the rest of the path lets it be.
    pub fn path_to(&self, system: &System, goal: Set) -> Decided<Option<Vec<Leg>>> {
        let coarse = system.bits_of(system.inventory.ids().filter(|&id| system.is_coarse(id)))?;
        let remembered = |set: Set| {
            system.downward_closure(system.exists(set, system.bits.inputs)?, system.bits.cues)
        };
        let Some(mut layer) = self.first_to_meet(system, goal, 0..self.layers.len())? else {
            return Ok(None);
        };
        let (mut wanted, mut leeway) = (system.and(goal, layer.set)?, goal);
        let mut path = Vec::new();
        while let Some(advance) = layer.by {
            let states = system.states_in(self.union(system, layer.from.clone())?)?;
            let earlier = self.before(system, advance, remembered(wanted)?, &states, true)?;
            let Some(source) = self.first_to_meet(system, earlier, layer.from.clone())? else {
                return Ok(None);
            };
            wanted = system.and(earlier, source.set)?;
            let outline = system.exists(wanted, coarse)?;
            let set = self.before(
                system,
                advance,
                remembered(leeway)?,
                &system.states_in(outline)?,
                false,
            )?;
            leeway = system.and(set, outline)?;
            path.push(self.leg(advance, leeway));
            layer = source;
        }
        path.reverse();
        Ok(Some(path))
    }

    /// Going backward: the step that brings `point`, where `states` are active, nearer to where the
    /// search began. None if it is there, or has not been seen.
    pub fn step_from(
        &self,
        system: &System,
        point: &Point,
        states: &[StateId],
    ) -> Decided<Option<Leg>> {
        let here = system.memory_at(point)?;
        let layer = self.first_to_meet(system, here, 0..self.layers.len())?;
        let Some(Layer { by: Some(advance), from, .. }) = layer else { return Ok(None) };
        let set =
            self.before(system, *advance, self.union(system, from.clone())?, states, false)?;
        Ok(Some(self.leg(*advance, set)))
    }

    /// The game may set more cues at any moment.
    fn with_cues(&self, system: &System, set: Set) -> Decided<Set> {
        match self.direction {
            Direction::Forward => system.upward_closure(set, system.bits.cues),
            Direction::Backward => system.downward_closure(set, system.bits.cues),
        }
    }

    fn before(
        &self,
        system: &System,
        advance: Advance,
        after: Set,
        states: &[StateId],
        forgets_inputs: bool,
    ) -> Decided<Set> {
        let after = system.and(after, self.bounds.keeps)?;
        match advance {
            Advance::Step(act) => system.before(Query {
                states: Some(states),
                forgets_inputs,
                ..Query::new(act, after)
            }),
            Advance::Acceleration(place) => {
                let set = system.exists(
                    system.before_acceleration(self.acceleration(place), after)?,
                    self.bounds.blurs,
                )?;
                if forgets_inputs { system.exists(set, system.bits.inputs) } else { Ok(set) }
            }
        }
    }

    fn acceleration(&self, place: usize) -> &Acceleration {
        &self.accelerations.as_deref().unwrap_or_default()[place]
    }

    fn leg(&self, advance: Advance, set: Set) -> Leg {
        match advance {
            Advance::Step(act) => Leg { act, times: 1, set },
            Advance::Acceleration(place) => Leg {
                act: self.acceleration(place).act,
                times: self.acceleration(place).times,
                set,
            },
        }
    }

    fn union(&self, system: &System, layers: Range<usize>) -> Decided<Set> {
        system.any(self.layers[layers].iter().map(|layer| Ok(layer.set)))
    }

    fn first_to_meet(
        &self,
        system: &System,
        set: Set,
        layers: Range<usize>,
    ) -> Decided<Option<&Layer>> {
        for layer in &self.layers[layers] {
            if system.meets(layer.set, set)? {
                return Ok(Some(layer));
            }
        }
        Ok(None)
    }
}
