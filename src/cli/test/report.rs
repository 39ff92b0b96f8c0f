//! The results of `fsm test`, for people.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::cli::error::Error;
use crate::cli::input::Loaded;
use crate::model::Span;
use crate::model::name::{counted, printable, shown};
use crate::model::span::Lines;
use crate::render::{Style, Tint};
use crate::sim::coverage::{Coverage, Share};
use crate::sim::why;
use crate::tasks::test::{Case, Ending, Results, Tally};

/// States and transitions of one machine that are listed as not covered.
const LISTED: usize = 200;

/// A line a script, then what went wrong, then the coverage, then the totals.
pub fn text(results: &Results, style: Style) -> String {
    let mut blocks = vec![results.cases.iter().map(|case| case_line(case, style)).collect()];
    let mut seen = FxHashSet::default();
    blocks.extend(results.cases.iter().filter_map(|case| match &case.verdict {
        Ending::Passed { .. } => None,
        Ending::Failed(unmet) => Some(unmet.render(style)),
        Ending::Broken(error) => seen.insert(Arc::as_ptr(error)).then(|| error.render(style)),
    }));
    blocks.push(coverage(results, style));
    blocks.push(totals(results, style));
    blocks.retain(|block: &String| !block.is_empty());
    blocks.join("\n")
}

fn case_line(case: &Case, style: Style) -> String {
    let (word, note) = match &case.verdict {
        Ending::Passed { expectations: 0 } => {
            (style.paint(Tint::Green, "pass "), " (expects nothing)")
        }
        Ending::Passed { .. } => (style.paint(Tint::Green, "pass "), ""),
        Ending::Failed(_) => (style.paint(Tint::Red, "FAIL "), ""),
        Ending::Broken(_) => (style.paint(Tint::Red, "ERROR"), ""),
    };
    format!("{word} {}{note}\n", printable(&case.script))
}

pub fn coverage(results: &Results, style: Style) -> String {
    results.machines.iter().map(|(loaded, it)| machine_coverage(loaded, it, style)).collect()
}

fn machine_coverage(loaded: &Loaded, coverage: &Coverage, style: Style) -> String {
    let Loaded { name, machine, .. } = loaded;
    let (file, lines) = (printable(name), Lines::new(&loaded.text));
    let missed = |span: Span, what: String| {
        let place = style.paint(Tint::Dim, format!("({file}:{})", lines.line_of(span.start())));
        format!("  {} {what}  {place}\n", style.paint(Tint::Yellow, "not covered:"))
    };
    let states = coverage
        .missed_states()
        .map(|id| missed(machine[id].span, format!("state {}", shown(&machine[id].name))));
    let transitions = coverage.missed_transitions().map(|id| {
        let (outline, requirements) = (machine.describe(id), why::requirements(machine, id));
        missed(machine[id].span, format!("{outline} {requirements}"))
    });
    let mut list: String = states.chain(transitions).take(LISTED).collect();
    let all: Share = [coverage.states(), coverage.transitions()].into_iter().sum();
    if let more @ 1.. = (all.total - all.covered).saturating_sub(LISTED) {
        list += &format!("  and {more} more\n");
    }
    let share = |share: Share, noun| format!("{} of {}", share.covered, counted(share.total, noun));
    let title = match loaded.is_one_of_several {
        true => format!("{file} ({})", shown(&machine.name)),
        false => file.to_string(),
    };
    let (states, transitions) =
        (share(coverage.states(), "state"), share(coverage.transitions(), "transition"));
    format!("{}: {states}, {transitions}\n{list}", style.paint(Tint::Bold, title))
}

pub fn totals(results: &Results, style: Style) -> String {
    let Tally { passed, failed, broken } = results.tally();
    let mut line = format!("{passed} passed, {failed} failed");
    if broken > 0 {
        line += &format!(", {broken} could not run");
    }
    line = style.paint(if failed + broken == 0 { Tint::Green } else { Tint::Red }, line);
    if !results.machines.is_empty() {
        line += &format!("; {}% covered", results.coverage().percent());
    }
    let shortfall = results.shortfall().map(|it| Error::new(it).render(style));
    format!("{line}\n{}", shortfall.unwrap_or_default())
}
