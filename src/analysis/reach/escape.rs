//! Whether a run gets to a point from which a goal is out of reach for good.
//!
//! To work out exactly where the goal can be reached from takes every counter, so that comes last.
//! First the answer is bounded from both sides in the coarse system:
//!
//! - The goal is *certain* where some inputs lead to it whichever way the sums go. A sum need never
//!   leave its interval there, so waiting would prove nothing. But a counter that moves one way on
//!   every step cannot do so for ever. So a set of intervals is certain as a whole if, from each,
//!   some step advances one counter and ends in that set or where the goal is certain. This is
//!   ranking abstraction (Kesten and Pnueli 2000).
//! - The goal is *possible* where it can be reached if the sums go as the game would like.

use super::Reach;
use crate::analysis::Decided;
use crate::analysis::logic::Set;
use crate::analysis::system::{Act, Quantity, Query, RegisterId, Sums, System};
use crate::analysis::traversal::{Bounds, Direction, Traversal};
use crate::model::StateId;

/// What a stage may cost before another is tried.
const ALLOWANCE: u64 = 2_000_000;

/// None of the sets reads an input.
pub struct Escape {
    pub from: Set,
    pub goal: Set,
    /// The runs from `from` that count as a way to the goal.
    pub bounds: Bounds,
}

impl Reach<'_> {
    /// What `find` finds in a part of `from` that has no way to the goal, with that part. None if
    /// it finds nothing in any.
    pub fn find_lost<T>(
        &self,
        Escape { from, goal, bounds }: Escape,
        find: impl Fn(Set) -> Decided<Option<T>>,
    ) -> Decided<Option<(T, Set)>> {
        let exact = &*self.system;
        if exact.is_within(from, goal)? {
            return Ok(None);
        }
        let coarse = &*self.system_with(&[])?;
        let outside = |set: Set| exact.minus(from, exact.translate(coarse, set)?);
        let found_in = |lost: Set| Ok(find(lost)?.map(|found| (found, lost)));

        let mut certain = coarse.not(coarse.translate(exact, exact.not(goal)?)?)?;
        let widened = |certain: Set, scope: Set, reached: Set| {
            let within = coarse.translate(exact, exact.and(scope, reached)?)?;
            let wanted = coarse.translate(exact, exact.and(from, reached)?)?;
            Certainty::within(coarse, within, &bounds.travel)?.widen(certain, wanted)
        };
        // Most ways out need not leave `from` first.
        let mut scopes = vec![from, bounds.within];
        scopes.dedup();
        let mut reached = Set::ALL;
        for scope in scopes {
            certain = match exact.budget.attempt(ALLOWANCE, || widened(certain, scope, reached))? {
                Some(wider) => wider,
                // What no run gets to may be what is so hard.
                None => {
                    reached = self.with_share(|| self.invariant()).unwrap_or(Set::ALL);
                    self.with_share(|| widened(certain, scope, reached))?
                }
            };
            if let Ok(None) = exact.budget.within(ALLOWANCE, || find(outside(certain)?)) {
                return Ok(None);
            }
        }

        let back = |system: &System, goal: Set, within: Set| {
            let bounds = Bounds { within, ..bounds.clone() };
            self.with_share(|| {
                Ok(Traversal::new(system, Direction::Backward, goal, bounds)?
                    .completed(system)?
                    .seen)
            })
        };
        let start = coarse.or(certain, coarse.translate(exact, goal)?)?;
        let possible =
            back(coarse, start, coarse.translate(exact, exact.and(bounds.within, reached)?)?)?;
        let surely_lost = found_in(exact.and(outside(possible)?, reached)?)?;
        if surely_lost.is_some() || possible == certain {
            return Ok(surely_lost);
        }
        let start = exact.or(goal, exact.translate(coarse, certain)?)?;
        let hopeful =
            back(exact, start, exact.and(bounds.within, exact.translate(coarse, possible)?)?)?;
        found_in(exact.minus(exact.and(from, reached)?, hopeful)?)
    }
}

/// The search for where a goal is certain.
struct Certainty<'s, 'm> {
    system: &'s System<'m>,
    within: Set,
    /// Those that are active somewhere in `within`.
    states: Vec<StateId>,
    /// The tick first, as most ways out are a wait.
    acts: Vec<Act>,
}

impl<'s, 'm> Certainty<'s, 'm> {
    fn within(system: &'s System<'m>, within: Set, travel: &[StateId]) -> Decided<Self> {
        let states = system.states_in(within)?;
        let mut acts = system.acts_in(&states);
        acts.extend(travel.iter().copied().map(Act::Travel));
        Ok(Self { system, within, states, acts })
    }

    /// Adds to `certain` until it holds `wanted`, or there is nothing to add.
    fn widen(&self, mut certain: Set, wanted: Set) -> Decided<Set> {
        let (only_ticks, others) = self.acts.split_at(1);
        while !self.system.is_within(wanted, certain)? {
            let known = certain;
            certain = self.by_waiting(only_ticks, certain)?;
            if self.system.is_within(wanted, certain)? {
                break;
            }
            certain = self.by_steps(only_ticks, certain)?;
            if certain == known {
                certain = self.by_steps(others, certain)?;
            }
            if certain == known && !others.is_empty() {
                certain = self.by_waiting(&self.acts, certain)?;
            }
            if certain == known {
                break;
            }
        }
        Ok(certain)
    }

    fn by_steps(&self, acts: &[Act], certain: Set) -> Decided<Set> {
        acts.iter().try_fold(certain, |set, &act| {
            self.system.or(set, self.before(act, Sums::Certain, set)?)
        })
    }

    fn by_waiting(&self, acts: &[Act], mut certain: Set) -> Decided<Set> {
        let system = self.system;
        for id in system.registers_in(certain)?.into_iter().filter(|&id| system.is_coarse(id)) {
            for &sign in directions(system.quantity(id)) {
                certain = system.or(certain, self.by_advancing(id, sign, acts, certain)?)?;
            }
        }
        Ok(certain)
    }

    /// The greatest set from which steps that advance one counter must come to `certain`.
    fn by_advancing(&self, id: RegisterId, sign: i64, acts: &[Act], certain: Set) -> Decided<Set> {
        let (system, register) = (self.system, &self.system[id]);
        let end = if sign > 0 { register.last_interval() } else { 0 };
        let mut set = system.minus(self.within, register.in_intervals(system, end..=end)?)?;
        loop {
            let after = system.or(set, certain)?;
            let steps = acts.iter().map(|&act| self.before(act, Sums::Advancing(id, sign), after));
            let narrower = system.and(set, system.any(steps)?)?;
            if system.or(narrower, certain)? == after {
                return Ok(narrower);
            }
            set = narrower;
        }
    }

    fn before(&self, act: Act, sums: Sums, after: Set) -> Decided<Set> {
        let system = self.system;
        let query = Query {
            sums,
            states: Some(&self.states),
            forgets_inputs: true,
            ..Query::new(act, after)
        };
        system.downward_closure(system.and(system.before(query)?, self.within)?, system.bits.cues)
    }
}

/// The signs of the sums that a counter can have.
fn directions(quantity: Quantity) -> &'static [i64] {
    match quantity {
        Quantity::Var(_) => &[1, -1],
        Quantity::Wait(_) | Quantity::TimeLeft(_) => &[-1],
        Quantity::Time(_) | Quantity::Clock(_) => &[1],
        _ => &[],
    }
}
