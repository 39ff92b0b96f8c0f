//! The option that bounds the work of an analysis.

use super::error::Error;
use crate::analysis::{DEFAULT_BUDGET, OutOfBudget};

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
}
