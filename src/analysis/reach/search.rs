//! The stages that search, which take turns with more work each time.

use std::cell::RefMut;

use super::proof::{Outcome, Proof};
use super::steer::Steered;
use super::{Reach, RunId};
use crate::analysis::Decided;

use crate::analysis::logic::Set;
use crate::analysis::system::RegisterId;

/// What the first turn of each of the last three stages gets.
const FIRST_ALLOWANCE: u64 = 400_000;

impl<'m> Reach<'m> {
    pub(super) fn search(&self, set: Set) -> Decided<Option<RunId>> {
        for proof in self.proofs.borrow().iter() {
            if proof.rules_out(&self.system, set)? {
                return Ok(None);
            }
        }
        let mut exact = Vec::new();
        let found = self.refine(set, &mut exact);
        if found.is_err() {
            self.counters_in_doubt.borrow_mut().extend(exact);
        }
        found
    }

    /// Holds every situation that a run gets to, and no step leads out of it.
    pub fn invariant(&self) -> Decided<Set> {
        self.proof(&[])?.everything(&self.system)
    }

    fn refine(&self, set: Set, exact: &mut Vec<RegisterId>) -> Decided<Option<RunId>> {
        let budget = &self.system.budget;
        let (mut allowance, mut may_steer) = (FIRST_ALLOWANCE, true);
        let possible = self.system.and(set, self.possible()?)?;
        loop {
            if may_steer && (self.system.program.layout.lanes.len() > 1 || !exact.is_empty()) {
                match budget.attempt(allowance, || self.steer(set))? {
                    Some(Steered::Never) => return Ok(None),
                    Some(Steered::There(run)) => return Ok(Some(run)),
                    Some(Steered::Astray) => may_steer = false,
                    None => {}
                }
            }
            match budget.attempt(allowance, || self.proof(exact)?.decide(&self.system, possible))? {
                Some(Outcome::Never) => return Ok(None),
                Some(Outcome::Run(commands, runner)) => {
                    return self.explorer.borrow_mut().adopt(commands, *runner).map(Some);
                }
                Some(Outcome::Broken(counters)) => {
                    exact.extend(counters);
                    exact.sort_unstable();
                }
                None if budget.attempt(allowance, || self.is_ruled_out_backward(set))?
                    == Some(true) =>
                {
                    return Ok(None);
                }
                None => {}
            }
            let explored =
                budget.attempt(allowance, || self.explorer.borrow_mut().look_for(set))?;
            if let Some(run) = explored.flatten() {
                return Ok(Some(run));
            }
            allowance = allowance.saturating_mul(2);
        }
    }

    fn is_ruled_out_backward(&self, set: Set) -> Decided<bool> {
        const MOST_EXACT: usize = 3;
        let mut exact = Vec::new();
        while exact.len() <= MOST_EXACT {
            match self.proof(&exact)?.search_backward(&self.system, &self.environment, set)? {
                None => return Ok(true),
                Some(counters) if counters.is_empty() => break,
                Some(counters) => exact.extend(counters),
            }
            exact.sort_unstable();
            exact.dedup();
        }
        Ok(false)
    }

    fn proof(&self, exact: &[RegisterId]) -> Decided<RefMut<'_, Proof<'m>>> {
        let mut proofs = self.proofs.borrow_mut();
        let place = proofs.iter().position(|proof| proof.exact == exact).unwrap_or(proofs.len());
        if place == proofs.len() {
            proofs.push(Proof::new(self.system_with(exact)?, &self.environment, exact)?);
        }
        Ok(RefMut::map(proofs, |proofs| &mut proofs[place]))
    }
}
