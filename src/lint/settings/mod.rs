//! Checks a machine in each of its settings, and makes one list of the findings.

mod alike;
mod elsewhere;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use rustc_hash::FxHashMap;

use self::alike::alike_rates;
pub use self::elsewhere::Elsewhere;
use super::identity::identity;
use super::{Finding, Options};
use crate::analysis::{Environment, settings};
use crate::model::name::listed;
use crate::model::{Machine, Rule, Tuning};

/// A tuning at some rates that no rule can tell apart.
struct Setting<'t> {
    tuning: &'t Tuning,
    rates: Vec<u32>,
    /// It has a knob at an end of its range, and so counts only for faults that a run shows.
    is_an_end: bool,
}

/// `given` is a tuning to check besides the machine's own.
pub fn check_each(
    machine: &Machine,
    given: Option<Tuning>,
    environment: &Environment,
    options: &Options,
    check: impl Fn(&Machine, &Elsewhere) -> Vec<Finding> + Sync,
) -> Vec<Finding> {
    let mut tunings: Vec<Tuning> = machine.named_tunings().chain(given).collect();
    let first_end = tunings.len();
    tunings.extend(settings::ends(machine));
    let mut all = Vec::new();
    for (place, tuning) in tunings.iter().enumerate() {
        let is_an_end = place >= first_end;
        let classes = match is_an_end {
            true => vec![vec![machine.tick_rate]],
            false => alike_rates(&settings::of(machine, machine.tick_rate, tuning)),
        };
        all.extend(classes.into_iter().map(|rates| Setting { tuning, rates, is_an_end }));
    }
    let elsewhere = Elsewhere::new(machine, &tunings, environment, options.budget);
    let findings = side_by_side(&all, |setting| {
        let mut findings =
            check(&settings::of(machine, setting.rates[0], setting.tuning), &elsewhere);
        findings.retain(|it| !setting.is_an_end || counts_at_an_end(it));
        findings
    });
    joined(machine, all.iter().zip(findings))
}

fn counts_at_an_end(finding: &Finding) -> bool {
    finding.witness.is_some()
        || holds_at_every_tuning(finding)
        || needs_every_setting(finding)
        || matches!(finding.rule, Rule::TrapState | Rule::AnalysisIncomplete)
}

/// These say that something never happens, which one setting cannot tell.
fn needs_every_setting(finding: &Finding) -> bool {
    matches!(finding.rule, Rule::ConstantVar | Rule::UnusedHistory)
}

/// These rules have asked `Elsewhere`.
fn holds_at_every_tuning(finding: &Finding) -> bool {
    matches!(finding.rule, Rule::DeadTransition | Rule::UnreachableState)
}

/// The result of `work` for each of `items`, in order.
fn side_by_side<Item: Sync, T: Send + Sync>(
    items: &[Item],
    work: impl Fn(&Item) -> T + Sync,
) -> Vec<T> {
    /// So that the usual three rates take two cores no longer than they must.
    const FEWEST_THREADS: usize = 3;
    let results: Vec<OnceLock<T>> = items.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let take_turns = || {
        loop {
            let place = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(place) else { return };
            results[place].get_or_init(|| work(item));
        }
    };
    let threads = || thread::available_parallelism().map_or(1, usize::from).max(FEWEST_THREADS);
    thread::scope(|scope| {
        (1..items.len())
            .take_while(|&count| count < threads())
            .for_each(|_| _ = scope.spawn(take_turns));
        take_turns();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

/// Each fault once, as the first setting that has it shows it.
fn joined<'s>(
    machine: &Machine,
    by_setting: impl Iterator<Item = (&'s Setting<'s>, Vec<Finding>)>,
) -> Vec<Finding> {
    let (mut joined, mut places) = (Vec::<(Finding, Vec<&Setting>)>::new(), FxHashMap::default());
    let mut settings = 0;
    for (setting, findings) in by_setting {
        settings += 1;
        let mut counts = FxHashMap::default();
        for finding in findings {
            // A cycle may be found from any of its transitions.
            let place = (finding.rule != Rule::Flicker).then(|| finding.span());
            let fault = (finding.rule, finding.severity, place, identity(&finding, Some(machine)));
            let count = counts.entry(fault.clone()).or_insert(0);
            *count += 1;
            let place = *places.entry((fault, *count)).or_insert(joined.len());
            if place == joined.len() {
                joined.push((finding, Vec::new()));
            }
            joined[place].1.push(setting);
        }
    }
    joined
        .into_iter()
        .filter(|(finding, found_in)| !needs_every_setting(finding) || found_in.len() == settings)
        .map(|(finding, found_in)| with_settings(finding, &found_in, machine))
        .collect()
}

/// One that needs another tuning than the default, or is not at all rates, says so.
fn with_settings(mut finding: Finding, found_in: &[&Setting], machine: &Machine) -> Finding {
    let first = found_in[0];
    if *first.tuning != Tuning::default() && !holds_at_every_tuning(&finding) {
        let tunings = found_in.chunk_by(|a, b| a.tuning == b.tuning);
        let tunings = tunings.map(|it| settings::tuning_in_words(machine, it[0].tuning));
        finding.message += &format!(", with {}", listed(tunings, "or"));
    }
    let alike = found_in.iter().filter(|it| it.tuning == first.tuning);
    let mut rates: Vec<u32> = alike.flat_map(|it| &it.rates).copied().collect();
    let is_checked_once = first.is_an_end
        || finding.rule == Rule::InvariantViolated
            && machine.never.iter().any(|it| it.is_in_ticks && it.span == finding.span());
    if rates.len() < machine.frame_rates.len() && !is_checked_once {
        rates.sort_unstable();
        finding.message += &format!(", {}", settings::in_words(&rates));
    }
    finding
}
