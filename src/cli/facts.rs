//! `fsm facts`

use serde_json::json;

use super::budget::BudgetArgs;
use super::console::Console;
use super::error::{Answer, Outcome};
use super::input::MachineArgs;
use super::output::{OutputArgs, TextOrJson};
use crate::analysis::facts::{Statement, digest};
use crate::analysis::settings;
use crate::model::Machine;
use crate::model::name::{printable, shown};
use crate::render::{Style, Tint, json_text};
use crate::tasks::input::state_named;

/// Say what is proved of each state, with the `never` that would keep it true
///
/// That is the values of the vars, the timers that are never running, the states of other regions that
/// are never active with it, the longest stay, and whether it can always be reached again. What is
/// true everywhere, or plain from the state's own `enter`, is left out.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsm facts boss.fsm.yaml
  fsm facts boss.fsm.yaml stunned  Only this state, with those around and within it")]
pub struct Args {
    #[command(flatten)]
    machine: MachineArgs,

    /// The state to speak of
    state: Option<String>,

    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    budget: BudgetArgs,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let machine = &args.machine.load()?.machine;
    args.budget.check_assumptions(machine, &args.machine.file)?;
    let wanted = args.state.as_ref().map(|name| state_named(machine, name)).transpose()?;
    let mut facts = digest(machine, args.budget.budget);
    if let Some(state) = wanted {
        facts.retain(|it| machine.is_within(it.state, state) || machine.is_within(state, it.state));
    }
    let text = match args.format {
        TextOrJson::Human => in_words(machine, &facts, args.output.style(console)),
        TextOrJson::Json => as_json(machine, &facts),
    };
    args.output.write(text, &[&args.machine.file], console)?;
    Ok(Answer::Yes)
}

fn as_json(machine: &Machine, facts: &[Statement]) -> String {
    let fact = |it: &Statement| json!({"state": machine[it.state].name, "text": it.text, "never": it.never, "script": it.script, "undecided": it.is_undecided});
    json_text(
        &json!({"facts": facts.iter().map(fact).collect::<Vec<_>>(), "rates": machine.frame_rates}),
    )
}

fn in_words(machine: &Machine, facts: &[Statement], style: Style) -> String {
    /// So that one long fact does not push the entries of all the others off the screen.
    const WIDEST_COLUMN: usize = 44;
    let widths = facts.iter().filter(|it| it.never.is_some()).map(|it| it.text.chars().count());
    let width = widths.filter(|&it| it <= WIDEST_COLUMN).max().unwrap_or(0);
    let mut text = String::new();
    for facts in facts.chunk_by(|a, b| a.state == b.state) {
        text += &format!("{}\n", style.paint(Tint::Cyan, shown(&machine[facts[0].state].name)));
        for fact in facts {
            text += &match &fact.never {
                Some(never) => format!("  {:width$}  never: {}\n", fact.text, printable(never)),
                None => format!("  {}\n", fact.text),
            };
            let script = fact.script.iter().flat_map(|it| it.lines());
            text.extend(script.map(|line| format!("      {}\n", printable(line))));
        }
    }
    let checked = settings::all_in_words(machine);
    match facts {
        [] => format!("Nothing sets one state apart from the others{checked}.\n"),
        _ if facts.iter().any(|it| it.is_undecided) => {
            format!(
                "{text}\nProved of every run{checked}, but for what is undecided: try a larger --budget.\n"
            )
        }
        _ => format!("{text}\nProved of every run{checked}.\n"),
    }
}
