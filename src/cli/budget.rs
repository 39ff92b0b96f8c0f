//! The option that bounds the work of an analysis, and why one may give no answer.

use std::path::Path;

use super::error::Error;
use super::input::display_name;
use crate::analysis::choices::Choices;
use crate::analysis::logic::Space;
use crate::analysis::{DEFAULT_BUDGET, OutOfBudget};
use crate::model::Machine;

#[derive(clap::Args)]
pub struct BudgetArgs {
    /// Units of work to spend on each machine
    #[arg(long, value_name = "UNITS", default_value_t = DEFAULT_BUDGET)]
    pub budget: u64,
}

impl BudgetArgs {
    pub fn spent(&self, _: OutOfBudget) -> Error {
        let help = format!("give it more with `--budget {}`", self.budget.saturating_mul(10));
        Error::with_help("the work budget ran out before there was an answer", help)
    }

    /// A machine whose `assume` cannot be met has no runs, so anything at all would be proved of it.
    pub fn check_assumptions(&self, machine: &Machine, file: &Path) -> Result<(), Error> {
        let is_impossible = !machine.assume.is_empty()
            && Choices::new(machine, &Space::new(&[machine], self.budget)).has_no_runs();
        if !is_impossible {
            return Ok(());
        }
        let message =
            format!("no values of the parameters meet `assume` in {}", display_name(file));
        Err(Error::with_help(message, "correct the assumptions or the ranges"))
    }
}
