//! A comparison or a review, for the terminal.

use crate::analysis::diff::changes::{Change, Edit};
use crate::analysis::diff::{Ignored, Observed, Run, Verdict};
use crate::analysis::settings;
use crate::cli::budget::cause;
use crate::model::name::{clipped, code, counted, printable, shown};
use crate::render::{Style, Tint};
use crate::tasks::review::{Comparison, Entry, Status};

pub fn review(entries: &[Entry], revision: &str, ignored: Ignored, style: Style) -> String {
    let mut text = String::new();
    for entry in entries {
        text += &format!("{}\n", style.paint(Tint::Cyan, title(entry)));
        text += &match &entry.status {
            Status::Compared(it) => comparison(it, ignored, style),
            status => format!("{}\n", printable(&status_in_words(status, ignored))),
        };
        text.push('\n');
    }
    text + &summary(entries, revision) + "\n"
}

pub fn title(entry: &Entry) -> String {
    let machine = entry.machine.as_ref().map(|it| format!(": {}", shown(it)));
    let old_file = entry.old_file.as_ref().map(|it| format!(" (was {})", printable(it)));
    [printable(&entry.file).into_owned()].into_iter().chain(machine).chain(old_file).collect()
}

pub fn status_in_words(status: &Status, ignored: Ignored) -> String {
    match status {
        Status::Added => "It is new.".to_owned(),
        Status::Deleted => "It is deleted.".to_owned(),
        Status::Compared(it) => verdict_in_words(&it.verdict, ignored),
        Status::Undecided(why) => format!("Undecided: {}.", cause(*why)),
        Status::DidNotLoad(cause) => format!("It loads now, and did not before: {cause}"),
        Status::DoesNotLoad(cause) => format!("It does not load: {cause}"),
    }
}

pub fn summary(entries: &[Entry], revision: &str) -> String {
    let since = code(revision);
    match entries.iter().filter(|it| super::is_harmless(it)).count() {
        _ if entries.is_empty() => format!("No machine has changed since {since}."),
        0 => format!("{} changed since {since}.", counted(entries.len(), "machine")),
        same => format!(
            "{} changed since {since}, {same} with no change in behaviour.",
            counted(entries.len(), "machine")
        ),
    }
}

pub fn verdict_in_words(verdict: &Verdict, ignored: Ignored) -> String {
    if verdict.is_equivalent() {
        return equivalence(ignored, verdict);
    }
    let rate = verdict.run.iter().flat_map(|run| run.other_rate);
    format!("The two behave differently{}.", settings::phrase(&Vec::from_iter(rate)))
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

pub fn comparison(
    Comparison { verdict, changes, lost_facts }: &Comparison,
    ignored: Ignored,
    style: Style,
) -> String {
    let mut text: String = changes.iter().map(|change| change_in_words(change, style)).collect();
    if !text.is_empty() {
        text.push('\n');
    }
    let tint = if verdict.is_equivalent() { Tint::Green } else { Tint::Red };
    text += &format!("{}\n", style.paint(tint, verdict_in_words(verdict, ignored)));
    text.extend(verdict.interface.iter().map(|sentence| format!("  {sentence}\n")));
    text.extend(verdict.run.iter().map(run_in_words));
    for fact in lost_facts {
        text += &format!("\n{} {}\n", style.paint(Tint::Red, "Lost:"), fact.text);
        text.extend(fact.script.lines().map(|line| format!("    {}\n", printable(line))));
    }
    text
}

pub fn change_in_words(change: &Change, style: Style) -> String {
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

pub fn run_in_words(run: &Run) -> String {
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
