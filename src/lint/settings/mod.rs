//! Checks a machine in each of its settings, and makes one list of the findings.

mod alike;

use std::{panic, thread};

use rustc_hash::FxHashMap;

use self::alike::alike_rates;
use super::Finding;
use super::identity::identity;
use crate::analysis::settings::{at_rate, in_words};
use crate::model::{Machine, Rule};

/// Settings share nothing, so they are checked side by side.
pub fn check_each(
    machine: &Machine,
    check: impl Fn(&Machine) -> Vec<Finding> + Sync,
) -> Vec<Finding> {
    let classes = alike_rates(machine);
    let check = |rates: &[u32]| check(&at_rate(machine, rates[0]));
    let findings: Vec<Vec<Finding>> = thread::scope(|scope| {
        let others: Vec<_> =
            classes[1..].iter().map(|rates| scope.spawn(|| check(rates))).collect();
        let others =
            others.into_iter().map(|it| it.join().unwrap_or_else(|it| panic::resume_unwind(it)));
        [check(&classes[0])].into_iter().chain(others).collect()
    });
    joined(machine, classes.into_iter().zip(findings))
}

/// Each fault once, as the first setting that has it shows it. One that is not in all of them says
/// in which it is.
fn joined(
    machine: &Machine,
    by_setting: impl Iterator<Item = (Vec<u32>, Vec<Finding>)>,
) -> Vec<Finding> {
    let (mut joined, mut places) = (Vec::<(Finding, Vec<u32>)>::new(), FxHashMap::default());
    for (rates, findings) in by_setting {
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
            joined[place].1.extend(&rates);
        }
    }
    joined.into_iter().map(|(finding, rates)| with_rates(finding, rates, machine)).collect()
}

fn with_rates(mut finding: Finding, mut rates: Vec<u32>, machine: &Machine) -> Finding {
    let is_checked_once = finding.rule == Rule::InvariantViolated
        && machine.never.iter().any(|it| it.is_in_ticks && it.span == finding.span());
    if rates.len() < machine.frame_rates.len() && !is_checked_once {
        rates.sort_unstable();
        finding.message += &format!(", {}", in_words(&rates));
    }
    finding
}
