//! `fsm find`

use std::path::Path;

use super::budget::BudgetArgs;
use super::console::Console;
use super::error::{Answer, Error, Outcome};
use super::input::{MachineArgs, problems_in};
use super::output::OutputArgs;
use crate::analysis::{facts, settings};
use crate::files::overwrite::Product;
use crate::model::name::code;
use crate::model::resolve::scope::{Names, Scope};
use crate::model::time::DURATION_HELP;
use crate::model::{Clause, Machine};

/// Print a script that makes a condition true, or prove that no run does
///
/// The condition is written as under `never`. One that reads a parameter, or has --for, is looked at
/// after each tick, and any other after each step. The exit status is 0 for a script, and 1 if there
/// is no such run.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsm find boss.fsm.yaml 'in(stunned) and angry'
  fsm find hero.fsm.yaml 'in(run) and not grounded' --for '2 ticks'
  fsm find boss.fsm.yaml 'in(roar)' | fsm sim boss.fsm.yaml")]
pub struct Args {
    #[command(flatten)]
    machine: MachineArgs,

    /// What is to be true, such as `in(stunned) and angry`
    condition: String,

    /// How long it has to hold, on every tick
    #[arg(long = "for", value_name = "DURATION")]
    held_for: Option<String>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    budget: BudgetArgs,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let (file, machine) = (&args.machine.file, &args.machine.load()?.machine);
    args.budget.check_assumptions(machine, file)?;
    let found = facts::find(machine, claim(&args, machine)?, args.budget.budget);
    let Some(script) = found.map_err(|why| args.budget.undecided(why))? else {
        let length = args.held_for.map(|it| format!(" for {it}")).unwrap_or_default();
        let checked = settings::all_in_words(machine);
        console.print(format!(
            "{} never holds{length}, in any run{checked}.\n",
            code(&args.condition)
        ))?;
        return Ok(Answer::No);
    };
    args.output.write_product(Product::Script, script.as_bytes(), &[file], console)?;
    Ok(Answer::Yes)
}

fn claim(args: &Args, machine: &Machine) -> Result<Clause, Error> {
    let scope = Scope { machine, names: &Names::of(machine) };
    let condition = scope.claim(&args.condition).map_err(|problems| {
        problems_in(Path::new("<condition>"), args.condition.clone(), problems)
    })?;
    let duration = |text: &String| match scope.duration(text) {
        Ok(0) => Err(Error::new("--for has to be above zero")),
        Ok(time) => Ok(time.into()),
        Err(error) => {
            Err(Error::with_help(format!("{} {}", code(text), error.predicate()), DURATION_HELP))
        }
    };
    Ok(Clause {
        held_for: args.held_for.as_ref().map(duration).transpose()?,
        is_in_ticks: args.held_for.as_ref().is_some_and(|it| scope.is_in_ticks(it)),
        ..Clause::of(condition)
    })
}
