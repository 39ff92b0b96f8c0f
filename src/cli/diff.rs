//! `fsm diff`

use std::path::PathBuf;

use serde_json::json;

use super::budget::BudgetArgs;
use super::console::Console;
use super::error::{Answer, Error, Outcome};
use super::input::{is_stdin, load_loosely};
use super::output::{OutputArgs, TextOrJson};
use crate::analysis::diff::changes::{self, Change, Edit};
use crate::analysis::diff::{Ignored, Observed, Run, Verdict, compare};
use crate::analysis::settings;
use crate::model::Machine;
use crate::model::name::{clipped, code, printable};
use crate::render::{Style, Tint, json_text};

/// Prove that two machines behave the same, or show a run that tells them apart
///
/// It compares all that generated code lets the game see, over every run at each frame rate: the
/// states, the calls to the game, the animations, the data, the parameters, vars, timers and consts,
/// and the stack. All of these are matched by name.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsm diff old.fsm.yaml new.fsm.yaml
  fsm diff old.fsm.yaml new.fsm.yaml --ignore-names       Check a refactoring
  git show HEAD:hero.fsm.yaml | fsm diff - hero.fsm.yaml  Review an edit")]
pub struct Args {
    /// The machine as it was; `-` is stdin
    old: PathBuf,

    /// The machine as it is now
    new: PathBuf,

    /// The machine to use, in each file that holds several
    #[arg(short, long, value_name = "NAME")]
    machine: Option<String>,

    /// Do not compare the names of states
    #[arg(long)]
    ignore_names: bool,

    /// Do not compare vars and timers, only what they make the machine do
    #[arg(long)]
    ignore_vars: bool,

    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    budget: BudgetArgs,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    if is_stdin(&args.old) && is_stdin(&args.new) {
        return Err(Error::new("only one of the two machines can come from stdin"));
    }
    let [old, new] = load_both(&args)?;
    args.budget.check_assumptions(&old, &args.old)?;
    args.budget.check_assumptions(&new, &args.new)?;
    let ignored = Ignored { names: args.ignore_names, vars: args.ignore_vars };
    let verdict = compare(&old, &new, ignored, args.budget.budget);
    let verdict = verdict.map_err(|why| args.budget.undecided(why))?;
    let changes = changes::between(&old, &new);
    let text = match args.format {
        TextOrJson::Human => in_words(&verdict, &changes, ignored, args.output.style(console)),
        TextOrJson::Json => as_json(&verdict, &changes),
    };
    args.output.write(text, &[&args.old, &args.new], console)?;
    Ok(Answer::from(verdict.is_equivalent()))
}

/// A file with one machine need not have it under the name that picks among the other's.
fn load_both(args: &Args) -> Result<[Machine; 2], Error> {
    let wanted = args.machine.as_deref();
    // The rest of one file is let go before the other is read, which halves the memory needed.
    let load = |path| load_loosely(path, wanted).map(|it| it.machine);
    let both = [load(&args.old)?, load(&args.new)?];
    match wanted {
        Some(wanted) if both.iter().all(|it| it.name != wanted) => Err(Error::with_help(
            format!("neither file has a machine {}", code(wanted)),
            "each holds just one, so leave out --machine",
        )),
        _ => Ok(both),
    }
}

fn as_json(verdict: &Verdict, changes: &[Change]) -> String {
    let observed = verdict.run.iter().flat_map(|run| &run.differences);
    let observed = observed.map(|it| format!("{} was {} and is now {}", it.what, it.old, it.new));
    let change = |it: &Change| json!({"change": it.edit.name(), "kind": it.kind, "old": it.old, "new": it.new});
    json_text(&json!({
        "equivalent": verdict.is_equivalent(),
        "witness": verdict.run.as_ref().filter(|run| run.is_witness).map(|run| &run.script),
        "shortest": verdict.run.as_ref().filter(|run| run.is_witness).map(|run| run.is_best),
        "rates": verdict.rates,

    "only_at_tick_rate": settings::only(&verdict.rates).filter(|_| verdict.is_equivalent()),
        "differences": verdict.interface.iter().cloned().chain(observed).collect::<Vec<_>>(),
        "changes": changes.iter().map(change).collect::<Vec<_>>(),
    }))
}

fn equivalence(ignored: Ignored, verdict: &Verdict) -> String {
    let aside = match (ignored.names, ignored.vars) {
        (false, false) => "",
        (true, false) => ", but for the names of states",
        (false, true) => ", but for vars and timers",
        (true, true) => ", but for vars, timers and the names of states",
    };
    let tunings = match verdict.rests_on_tunings {
        true => " That is with the default tuning, each preset, and each knob at its ends.",
        false => "",
    };
    format!(
        "Equivalent: no run{} tells the two apart{aside}.{tunings}",
        settings::phrase(&verdict.rates)
    )
}

fn in_words(verdict: &Verdict, changes: &[Change], ignored: Ignored, style: Style) -> String {
    let mut text: String = changes.iter().map(|change| change_in_words(change, style)).collect();
    if !text.is_empty() {
        text.push('\n');
    }
    if verdict.is_equivalent() {
        return text + &style.paint(Tint::Green, equivalence(ignored, verdict)) + "\n";
    }
    let rate = verdict.run.iter().flat_map(|run| run.other_rate);
    let heading = format!("The two behave differently{}.", settings::phrase(&Vec::from_iter(rate)));
    text += &format!("{}\n", style.paint(Tint::Red, heading));
    text.extend(verdict.interface.iter().map(|sentence| format!("  {sentence}\n")));
    text + &verdict.run.as_ref().map(run_in_words).unwrap_or_default()
}

fn change_in_words(change: &Change, style: Style) -> String {
    let [old, new] =
        [&change.old, &change.new].map(|text| clipped(text.as_deref().unwrap_or_default(), 300));
    let label = format!("{:7} {}", change.edit.name(), change.kind);
    match change.edit {
        Edit::Added => format!("{} {new}\n", style.paint(Tint::Green, label)),
        Edit::Removed => format!("{} {old}\n", style.paint(Tint::Red, label)),
        Edit::Moved => format!("{} {new}\n", style.paint(Tint::Yellow, label)),
        Edit::Changed => format!(
            "{} {old}\n{:>width$} {new}\n",
            style.paint(Tint::Yellow, &label),
            "to",
            width = label.len()
        ),
    }
}

fn run_in_words(run: &Run) -> String {
    let mut text = match (run.is_witness, run.is_best) {
        (false, _) if run.script.is_empty() => "",
        (true, true) => "\nThis shortest script passes on the old machine and fails on the new:\n",
        (true, false) => "\nThis script passes on the old machine and fails on the new. It may not be the shortest:\n",
        (false, true) => "\nNo script for the old machine can show it. This is the shortest input that does:\n",
        (false, false) => "\nNo script was found that shows it on the old machine. This input does, and may not be the shortest:\n",
    }
    .to_owned();
    text.extend(run.script.lines().map(|line| format!("    {}\n", printable(line))));
    let [old, new] = &run.last_steps;
    text += &format!("\nAt the end, the old machine {old}, and the new one {new}:\n");
    let width = |cell: fn(&Observed) -> &str| {
        run.differences.iter().map(|it| cell(it).chars().count()).max().unwrap_or(0)
    };
    let (what_width, old_width) = (width(|it| &it.what), width(|it| &it.old).max(3));
    text += &format!("    {:what_width$}  {:old_width$}  new\n", "", "old");
    run.differences.iter().fold(text, |text, it| {
        format!("{text}    {:what_width$}  {:old_width$}  {}\n", it.what, it.old, it.new)
    })
}
