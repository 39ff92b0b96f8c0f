//! `fsm merge`

use serde_json::{Value, json};

use super::budget::BudgetArgs;
use super::console::Console;
use super::error::{Answer, Error, Outcome};
use super::input::{Loaded, MachineArgs};
use super::output::{OutputArgs, TextOrJson};
use crate::analysis::choices::Choices;
use crate::analysis::logic::Space;
use crate::analysis::merge::apply::{self, Failure};
use crate::analysis::merge::{Comparison, Group, Verdict};
use crate::analysis::{OutOfBudget, diff};
use crate::formats;
use crate::model::name::{code, listed, shown, suggestion};
use crate::model::resolve::resolve;
use crate::model::{Draft, Machine, Origin, StateId};
use crate::render::{Style, json_text};

mod report;

/// Find states that are really one, by the behavioral test
///
/// Two states are one if they are entered the same way, are left under the same conditions, and
/// respond alike to every input. Animations, data and names do not count.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsm merge emotes.fsm.yaml                             List the groups that pass
  fsm merge jumps.fsm.yaml ground_jump air_jump         Ask about two states
  fsm merge emotes.fsm.yaml --apply -o merged.fsm.yaml  Write the merged definition")]
pub struct Args {
    #[command(flatten)]
    input: MachineArgs,

    /// A state to ask about
    #[arg(value_name = "A", requires = "second", conflicts_with = "apply")]
    first: Option<String>,

    /// The state to compare it with
    #[arg(value_name = "B")]
    second: Option<String>,

    /// Exit with 1 if some states are the same
    #[arg(long, conflicts_with = "apply")]
    check: bool,

    /// Write the definition with each group of same states merged
    #[arg(long)]
    apply: bool,

    /// Merge states that are entered differently too, which gives the smallest machine
    #[arg(long, requires = "apply")]
    all: bool,

    /// How to print the groups
    #[arg(long, value_enum, default_value_t, conflicts_with = "apply")]
    format: TextOrJson,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    budget: BudgetArgs,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let loaded = args.input.load()?;
    args.budget.check_assumptions(&loaded.machine, &args.input.file)?;
    if args.apply {
        return write_merged(&args, &loaded, console);
    }
    let machine = &loaded.machine;
    let pair = args.first.as_deref().zip(args.second.as_deref());
    let pair = pair.map(|(first, second)| two_states(machine, first, second)).transpose()?;
    let space = Space::new(&[machine], args.budget.budget);
    let choices = Choices::new(machine, &space);
    let comparison =
        if pair.is_some() { Comparison::in_detail(&choices) } else { Comparison::of(&choices) };
    let comparison = comparison.map_err(|it| args.budget.spent(it))?;
    let style = args.output.style(console);
    let (text, has_same) = match pair {
        Some(pair) => about_pair(&comparison, pair, args.format, style)?,
        None => about_all(&comparison, args.format, style),
    };
    if space.is_spent() {
        return Err(args.budget.spent(OutOfBudget));
    }
    args.output.write(text, &[&args.input.file], console)?;
    Ok(Answer::from(!(args.check && has_same)))
}

fn two_states(machine: &Machine, first: &str, second: &str) -> Result<[StateId; 2], Error> {
    let state = |name: &str| {
        machine.state_named(name).ok_or_else(|| {
            let known = machine.states.iter().map(|it| it.name.as_str());
            Error::with_help(
                format!("there is no state {}", code(name)),
                suggestion(name, "states", known),
            )
        })
    };
    match [state(first)?, state(second)?] {
        [one, other] if one == other => Err(Error::new("name two different states")),
        pair => Ok(pair),
    }
}

fn group_json(machine: &Machine, group: &Group) -> Value {
    let names: Vec<&str> = group.states.iter().map(|&it| machine[it].name.as_str()).collect();
    json!({"verdict": group.verdict.name(), "states": names})
}

fn about_all(comparison: &Comparison, format: TextOrJson, style: Style) -> (String, bool) {
    let groups =
        comparison.groups.iter().map(|group| group_json(comparison.choices.machine, group));
    let text = match format {
        TextOrJson::Human => report::groups(comparison, style),
        TextOrJson::Json => json_text(&json!({"groups": groups.collect::<Vec<_>>()})),
    };
    (text, comparison.groups.iter().any(|group| group.verdict == Verdict::Same))
}

fn about_pair(
    comparison: &Comparison,
    pair: [StateId; 2],
    format: TextOrJson,
    style: Style,
) -> Result<(String, bool), Error> {
    let machine = comparison.choices.machine;
    if let Some(&state) = pair.iter().find(|it| !comparison.is_reachable[it.index()]) {
        let message = format!(
            "{} is unreachable, and only reachable states are compared",
            shown(&machine[state].name)
        );
        return Err(Error::with_help(message, "`fsm lint` says why"));
    }
    let answers = comparison.answers(pair);
    let group = answers
        .verdict
        .map(|verdict| group_json(machine, &Group { verdict, states: pair.to_vec() }));
    let text = match format {
        TextOrJson::Human => report::pair(machine, pair, &answers, style),
        TextOrJson::Json => json_text(&json!({
            "groups": Vec::from_iter(group),
            "differences": {"entry": answers.entry, "leaving": answers.leaving, "response": answers.response},
        })),
    };
    Ok((text, answers.verdict == Some(Verdict::Same)))
}

fn write_merged(args: &Args, loaded: &Loaded, console: &Console) -> Outcome {
    let explain = |failure| match failure {
        Failure::OutOfBudget => args.budget.spent(OutOfBudget),
        Failure::Unproved => {
            Error::new("the merged machine could not be proved equivalent, so nothing was written")
        }
    };
    let merged = apply::apply(&loaded.draft, args.all, args.budget.budget).map_err(explain)?;
    let text = formats::yaml::write(&merged.draft);
    prove(&loaded.draft, &text, args.budget.budget).map_err(explain)?;
    args.output.write_definition(text, &args.input.file, console)?;

    let names = |names: &[String]| listed(names.iter().map(|name| shown(name)), "and");
    const SHOWN: usize = 20;
    for group in merged.merged.iter().take(SHOWN) {
        console.note(&format!("merged {} into {}", names(&group[1..]), shown(&group[0])));
    }
    for (group, reason) in &merged.left {
        console.note(&format!("left {} apart: {reason}", names(group)));
    }
    let (before, after) = (loaded.draft.states.len(), merged.draft.states.len());
    if before == after {
        console.note("no states were merged");
    } else {
        console.note(&format!(
            "{before} states became {after}, proved to behave the same but for names"
        ));
    }
    if before != after && loaded.draft.origin.is_scripted() {
        console.warn("scripts that jump to a merged state by name will have to change");
    }
    Ok(Answer::Yes)
}

/// Proves the text as it will be read, so that the proof covers the writing too.
fn prove(original: &Draft, text: &str, budget: u64) -> Result<(), Failure> {
    let before = resolve(&Draft { origin: Origin::Native, ..original.clone() })
        .map_err(|_| Failure::Unproved)?;
    let after = formats::load("merged.fsm.yaml".as_ref(), text.into())
        .definitions
        .pop()
        .ok_or(Failure::Unproved)?;
    let is_proved = diff::compare(&before, &after.machine, true, budget)?.is_equivalent();
    if is_proved { Ok(()) } else { Err(Failure::Unproved) }
}
