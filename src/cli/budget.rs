//! The option that bounds the work of an analysis, and why one may give no answer.

use std::path::Path;

use super::error::Error;
use super::input::display_name;
use crate::analysis::system::System;
use crate::analysis::{Budget, DEFAULT_BUDGET, Environment, Undecided};
use crate::model::{Machine, Tuning};

#[derive(clap::Args)]
pub struct BudgetArgs {
    /// Units of work to spend on each machine
    #[arg(long, value_name = "UNITS", default_value_t = DEFAULT_BUDGET)]
    pub budget: u64,
}

pub fn cause(why: Undecided) -> &'static str {
    match why {
        Undecided::OutOfBudget => "the work budget ran out before there was an answer",
        Undecided::TooWide => "the conditions read too many values to be analysed",
        Undecided::TooLong => "the run that decides it is too long for a script",
    }
}

impl BudgetArgs {
    pub fn fresh(&self, machine: &Machine) -> Budget {
        Budget::for_machine(self.budget, machine)
    }

    pub fn undecided(&self, why: Undecided) -> Error {
        if why != Undecided::OutOfBudget {
            return Error::new(cause(why));
        }
        let help = format!("give it more with `--budget {}`", self.budget.saturating_mul(10));
        Error::with_help(cause(why), help)
    }

    /// A machine whose `assume` cannot be met has no runs, so anything at all would be proved of it.
    pub fn check_assumptions(&self, machine: &Machine, file: &Path) -> Result<(), Error> {
        let is_impossible = !machine.assume.is_empty()
            && System::exact(
                &machine.tuned(&Tuning::default()),
                &Environment::of(machine),
                &self.fresh(machine),
            )
            .is_ok_and(|it| it.assumed.is_empty());
        if !is_impossible {
            return Ok(());
        }
        let message =
            format!("no values of the parameters meet `assume` in {}", display_name(file));
        Err(Error::with_help(message, "correct the assumptions or the ranges"))
    }
}
