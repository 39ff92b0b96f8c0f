//! `fsm merge`

use serde_json::{Value, json};

use super::budget::BudgetArgs;
use super::console::Console;
use super::error::{Answer, Error, Outcome};
use super::input::{Loaded, MachineArgs};
use super::output::{OutputArgs, TextOrJson};
use crate::analysis::merge::apply::Failure;
use crate::analysis::merge::{Comparison, Group, Likeness};
use crate::analysis::{Decided, settings};
use crate::files::overwrite::Product;
use crate::formats::yaml::emit::is_json;
use crate::formats::yaml::tree::outline::has_comments;
use crate::model::name::{listed, shown};
use crate::model::{Machine, Origin, StateId};
use crate::render::{Style, json_text};
use crate::tasks::input::state_named;
use crate::tasks::merge::{Proved, merge};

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
    let undecided = |why| args.budget.undecided(why);
    let settings = settings::at_each_rate(machine);
    let comparison = Comparison::of(machine, &settings, args.budget.budget).map_err(undecided)?;
    for state in pair.into_iter().flatten() {
        if !comparison.is_reachable(state).map_err(undecided)? {
            let message = format!(
                "{} is unreachable, and only reachable states are compared",
                shown(&machine[state].name)
            );
            return Err(Error::with_help(message, "`fsm lint` says why"));
        }
    }

    let style = args.output.style(console);
    let about = match pair {
        Some(pair) => about_pair(&comparison, pair, args.format, style),
        None => about_all(&comparison, args.format, style),
    };
    let (text, has_same) = about.map_err(undecided)?;
    args.output.write(text, &[&args.input.file], console)?;
    Ok(Answer::from(!(args.check && has_same)))
}

fn two_states(machine: &Machine, first: &str, second: &str) -> Result<[StateId; 2], Error> {
    match [state_named(machine, first)?, state_named(machine, second)?] {
        [one, other] if one == other => Err(Error::new("name two different states")),
        [one, other]
            if machine[one].parent != machine[other].parent
                || [one, other]
                    .iter()
                    .any(|&it| !machine[it].is_leaf() || machine.is_region(it)) =>
        {
            Err(Error::with_help(
                "these two cannot be one state",
                "name two states that hold no others, have the same parent, and are not regions",
            ))
        }
        pair => Ok(pair),
    }
}

fn group_json(machine: &Machine, group: &Group) -> Value {
    let names: Vec<&str> = group.states.iter().map(|&it| machine[it].name.as_str()).collect();
    let mut json = json!({"verdict": group.verdict.name(), "states": names});
    if let Some(rate) = settings::only(&machine.frame_rates) {
        json["only_at_tick_rate"] = rate.into();
    }
    json
}

fn about_all(comparison: &Comparison, format: TextOrJson, style: Style) -> Decided<(String, bool)> {
    let groups = comparison.groups.iter().map(|group| group_json(comparison.machine, group));
    let text = match format {
        TextOrJson::Human => report::groups(comparison, style)?,
        TextOrJson::Json => json_text(&json!({"groups": groups.collect::<Vec<_>>()})),
    };
    Ok((text, comparison.groups.iter().any(|group| group.verdict == Likeness::Same)))
}

fn about_pair(
    comparison: &Comparison,
    pair: [StateId; 2],

    format: TextOrJson,
    style: Style,
) -> Decided<(String, bool)> {
    let machine = comparison.machine;
    let answers = comparison.answers(pair)?;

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
    Ok((text, answers.verdict == Some(Likeness::Same)))
}

fn write_merged(args: &Args, loaded: &Loaded, console: &Console) -> Outcome {
    let explain = |failure| match failure {
        Failure::Undecided(why) => args.budget.undecided(why),
        Failure::Unproved => {
            Error::new("the merged machine could not be proved equivalent, so nothing was written")
        }
    };
    let Proved { merged, text, refusal, rates } =
        merge(loaded, args.all, args.budget.budget).map_err(explain)?;
    if is_json(&text) {
        let input = args.input.file.as_path();
        args.output.write_product(Product::Definition, text.as_bytes(), &[input], console)?;
    } else {
        args.output.write_definition(text, &args.input.file, console)?;
    }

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
        let rate = settings::phrase(&rates);
        console.note(&format!(
            "{before} states became {after}, proved to behave the same{rate} but for names"
        ));
    }
    if let Some(refusal) = refusal {
        console.warn(&format!("the file is laid out afresh, without its comments: {refusal}"));
    } else if before != after && loaded.draft.origin == Origin::Native && has_comments(&loaded.text)
    {
        console
            .note("comments are kept, also those on what was removed: check that they still fit");
    }
    if before != after && loaded.draft.origin.is_scripted() {
        console.warn("scripts that jump to a merged state by name will have to change");
    }
    Ok(Answer::Yes)
}
