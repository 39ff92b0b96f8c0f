//! Says so where a finding rests on the length of a tick, as a game may tick at another rate.

use rustc_hash::FxHashSet;

use super::Finding;
use super::context::Context;
use super::identity::identity;
use super::registry::{self, Check};
use crate::analysis::Budget;
use crate::analysis::logic::Set;
use crate::model::{Machine, Rule};

/// What a second look may cost. A finding that it does not get to is taken to rest on the rate.
const ALLOWANCE: u64 = 4_000_000;

/// Looks again with far shorter ticks, and marks each finding that is then gone.
pub fn qualify(findings: &mut [Finding], cx: &Context, budget: &Budget) {
    let mut findings: Vec<&mut Finding> =
        findings.iter_mut().filter(|finding| may_rest_on_time(finding, cx)).collect();
    let mut rules: Vec<Rule> = findings.iter().map(|finding| finding.rule).collect();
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
    for finding in &mut findings {
        if !still_found.contains(&key(finding, cx.machine)) {
            finding.message += &format!(", {}", cx.machine.at_its_rate());
        }
    }
}

fn may_rest_on_time(finding: &Finding, cx: &Context) -> bool {
    let mut transitions = finding.transitions.iter().copied();
    match finding.rule {
        // These rest on the text alone, or only advise.
        Rule::UnusedName
        | Rule::NondeterministicTransition
        | Rule::OrderDependent
        | Rule::StaleTrigger => false,
        Rule::DeadTransition => {
            transitions.all(|id| cx.system().and_then(|it| it.guard(id)) != Ok(Set::NONE))
        }
        Rule::Flicker => {
            !cx.machine.timers.is_empty() || transitions.any(|id| cx.machine[id].is_timed())
        }
        _ => true,
    }
}
