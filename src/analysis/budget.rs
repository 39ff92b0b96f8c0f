//! The bound on an analysis. It counts work and not time, so a result is the same everywhere.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::model::Machine;

/// Units of work that one machine gets unless the user asks for more.
pub const DEFAULT_BUDGET: u64 = 50_000_000;

/// The states and transitions that one budget is for.
const SIZE_A_BUDGET: u64 = 10_000;

static IS_FROZEN: AtomicBool = AtomicBool::new(false);

/// Why a question has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undecided {
    OutOfBudget,
    /// Conditions read more values than a set has bits for.
    TooWide,
    /// There is a run that shows it, and no script can replay that.
    TooLong,
}

pub type Decided<T> = Result<T, Undecided>;

/// Clones draw on the same units.
#[derive(Clone)]
pub struct Budget(Rc<Account>);

struct Account {
    spent: Cell<u64>,
    limit: Cell<u64>,
}

impl Budget {
    pub fn new(units: u64) -> Self {
        Self(Rc::new(Account { spent: Cell::new(0), limit: Cell::new(units) }))
    }

    /// Merely to look at each part of a very large machine takes work, so that gets more.
    pub fn for_machine(units: u64, machine: &Machine) -> Self {
        let size = (machine.states.len() + machine.transitions.len()) as u64;
        Self::new(units.saturating_mul(size.div_ceil(SIZE_A_BUDGET).max(1)))
    }

    /// While they are frozen no budget pays for anything, so every analysis in the process soon ends.
    pub fn freeze_all(is_frozen: bool) {
        IS_FROZEN.store(is_frozen, Ordering::SeqCst);
    }

    pub fn spent(&self) -> u64 {
        self.0.spent.get()
    }

    pub fn left(&self) -> u64 {
        self.0.limit.get().saturating_sub(self.spent())
    }

    /// Pays for work that is about to be done. What cannot be paid for costs nothing.
    #[inline]
    pub fn charge(&self, units: u64) -> Decided<()> {
        if units > self.left() || IS_FROZEN.load(Ordering::Relaxed) {
            return Err(Undecided::OutOfBudget);
        }
        self.0.spent.set(self.spent() + units);
        Ok(())
    }

    /// Lets `work` spend at most `allowance` of what is left.
    pub fn within<T>(&self, allowance: u64, work: impl FnOnce() -> Decided<T>) -> Decided<T> {
        let limit = self.0.limit.replace(self.spent() + allowance.min(self.left()));
        let outcome = work();
        self.0.limit.set(limit);
        outcome
    }

    /// As `within`, for what is only worth a try: none if that was not enough.
    pub fn attempt<T>(
        &self,
        allowance: u64,
        work: impl FnOnce() -> Decided<T>,
    ) -> Decided<Option<T>> {
        let is_all = allowance >= self.left();
        match self.within(allowance, work) {
            Err(Undecided::OutOfBudget) if !is_all && !IS_FROZEN.load(Ordering::Relaxed) => {
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }
}
