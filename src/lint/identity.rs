//! What a finding is about, in words that stay the same when lines move. Baselines store these
//! words, so their form must not change.

use super::Finding;
use crate::model::{Machine, Move, Rule, TransitionId};

pub fn identity(finding: &Finding, machine: Option<&Machine>) -> String {
    let mut parts = machine.map(|machine| culprits(finding, machine)).unwrap_or_default();
    parts.sort();
    parts.extend(Some(finding.subject.clone()).filter(|subject| !subject.is_empty()));
    parts.join("; ")
}

fn culprits(finding: &Finding, machine: &Machine) -> Vec<String> {
    let states = || finding.states.iter().map(|&id| machine[id].name.clone()).collect();
    match finding.rule {
        // Their states and transitions are only those of one example.
        Rule::InvariantViolated
        | Rule::StaleTrigger
        | Rule::AnalysisIncomplete
        | Rule::ConstantVar
        | Rule::LostPress
        | Rule::AbandonedTimer => Vec::new(),
        Rule::UnbalancedLifecycle
        | Rule::WildcardEscape
        | Rule::SoftLock
        | Rule::LostRelease
        | Rule::SteppedOver => states(),
        _ if finding.transitions.is_empty() => states(),
        _ => finding.at_fault().iter().map(|&id| signature(machine, id)).collect(),
    }
}

/// A transition without its condition, so that tuning a number does not make a finding new.
fn signature(machine: &Machine, id: TransitionId) -> String {
    let transition = &machine[id];
    let mut sources: Vec<&str> = match transition.wildcard {
        true => vec!["*"],
        false => transition.from.iter().map(|&it| machine[it].name.as_str()).collect(),
    };
    sources.sort_unstable();
    let outcome = match transition.movement {
        Move::To(target) => format!("to {}", machine[target].name),
        Move::Push(target) => format!("push {}", machine[target].name),
        Move::Reset(target) => format!("reset {}", machine[target].name),
        Move::Pop => "pop".to_owned(),
        Move::Internal => "do".to_owned(),
    };
    let event: String =
        transition.events.iter().map(|&event| format!(" on {}", machine[event].name)).collect();
    format!("from {}{event} {outcome}", sources.join(", "))
}
