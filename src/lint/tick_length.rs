//! Says so where a finding rests on the length of a tick, as a game may tick at another rate.

use rustc_hash::FxHashSet;

use super::Finding;
use super::context::Context;
use super::identity::identity;
use super::registry::{self, Check};
use crate::analysis::Budget;
use crate::model::{Machine, Rule};

/// What a second look may cost. A finding that it does not get to is taken to rest on the rate.
const ALLOWANCE: u64 = 4_000_000;

/// Looks again with far shorter ticks, and marks each finding that is then gone.
pub fn qualify(findings: &mut [Finding], cx: &Context, budget: &Budget) {
    // These rest on the text alone, or only advise.
    let is_about_runs = |rule: &Rule| {
        !matches!(
            rule,
            Rule::UnusedName
                | Rule::NondeterministicTransition
                | Rule::OrderDependent
                | Rule::StaleTrigger
        )
    };
    let mut rules: Vec<Rule> =
        findings.iter().map(|finding| finding.rule).filter(is_about_runs).collect();
    rules.dedup();
    if rules.is_empty() {
        return;
    }
    let Some(faster) = cx.machine.with_shorter_ticks() else { return };
    let key =
        |finding: &Finding, machine: &Machine| (finding.rule, identity(finding, Some(machine)));
    let budget = Budget::new(ALLOWANCE + 2 * budget.spent());
    let again = Context::new(&faster, cx.game, cx.options, &budget);
    let mut still_found = FxHashSet::default();
    for &rule in &rules {
        if let Check::Here(check) = registry::about(rule).check {
            still_found.extend(check(&again).iter().map(|finding| key(finding, &faster)));
        }
    }
    for finding in findings.iter_mut().filter(|finding| rules.contains(&finding.rule)) {
        if !still_found.contains(&key(finding, cx.machine)) {
            finding.message += &format!(", {}", cx.machine.at_its_rate());
        }
    }
}
