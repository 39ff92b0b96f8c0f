//! Whether a run gets to a point from which a goal is out of reach for good.
//!
//! To work out exactly where the goal can be reached from takes every counter, so that comes last.
//! First the answer is bounded from both sides in the coarse system:
//!
//! - The goal is *certain* where some inputs lead to it whichever way the sums go. A sum need never
//!   leave its cell there, so waiting would prove nothing. But a counter that moves one way on every
//!   step cannot do so for ever. So a set of cells is certain as a whole if, from each, some step
//!   advances one counter and ends in that set or where the goal is certain. This is ranking
//!   abstraction (Kesten and Pnueli 2000).
//! - The goal is *possible* where it can be reached if the sums go as the game would like.

use super::Reach;
use crate::analysis::Decided;
use crate::analysis::flood::{Bounds, Direction, Flood};
use crate::analysis::logic::Set;
use crate::analysis::system::{Act, Quantity, Query, RegisterId, Sums, System};
use crate::model::StateId;

/// What a try at ruling out the points that are in doubt may cost.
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
        let suspects = exact.and(from, self.possible()?)?;
        if exact.is_within(suspects, goal)? {
            return Ok(None);
        }
        let coarse = &*self.system_with(&[])?;
        let outside = |set: Set| exact.minus(from, exact.translate(coarse, set)?);
        let found_in = |lost: Set| Ok(find(lost)?.map(|found| (found, lost)));

        let mut certain = coarse.not(coarse.translate(exact, exact.not(goal)?)?)?;
        let wanted = coarse.translate(exact, suspects)?;
        // Most ways out need not leave `from` first.
        let mut scopes = vec![from, bounds.within];
        scopes.dedup();
        for scope in scopes {
            let search =
                Certainty::within(coarse, coarse.translate(exact, scope)?, &bounds.travel)?;
            certain = self.with_share(|| search.widen(certain, wanted))?;
            if let Ok(None) = exact.budget.within(ALLOWANCE, || find(outside(certain)?)) {
                return Ok(None);
            }
        }

        let back = |system: &System, goal: Set, within: Set| {
            let bounds = Bounds { within, ..bounds.clone() };
            self.with_share(|| {
                Ok(Flood::new(system, Direction::Backward, goal, bounds)?.completed(system)?.seen)
            })
        };
        let start = coarse.or(certain, coarse.translate(exact, goal)?)?;
        let possible = back(coarse, start, coarse.translate(exact, bounds.within)?)?;
        let surely_lost = found_in(outside(possible)?)?;
        if surely_lost.is_some() || possible == certain {
            return Ok(surely_lost);
        }
        let start = exact.or(goal, exact.translate(coarse, certain)?)?;
        let hopeful =
            back(exact, start, exact.and(bounds.within, exact.translate(coarse, possible)?)?)?;
        found_in(exact.minus(from, hopeful)?)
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
        let system = self.system;
        let only_ticks = &self.acts[..1];
        'rounds: while !system.is_within(wanted, certain)? {
            let known = certain;
            for acts in [only_ticks, &self.acts] {
                for id in
                    system.registers_in(certain)?.into_iter().filter(|&id| system.is_coarse(id))
                {
                    for &sign in directions(system.quantity(id)) {
                        certain =
                            system.or(certain, self.by_advancing(id, sign, acts, certain)?)?;
                    }
                }
                for &act in acts {
                    if system.is_within(wanted, certain)? {
                        break 'rounds;
                    }
                    certain = system.or(certain, self.before(act, Sums::Certain, certain)?)?;
                }
            }
            if certain == known {
                break;
            }
        }
        Ok(certain)
    }

    /// The greatest set from which steps that advance one counter must come to `certain`.
    fn by_advancing(&self, id: RegisterId, sign: i64, acts: &[Act], certain: Set) -> Decided<Set> {
        let (system, register) = (self.system, &self.system[id]);
        let end = if sign > 0 { register.last_cell() } else { 0 };
        let mut set = system.minus(self.within, register.in_cells(system, end..=end)?)?;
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
        Quantity::TimeLeft(_) => &[-1],
        Quantity::Time(_) | Quantity::Count(_) => &[1],
        _ => &[],
    }
}
