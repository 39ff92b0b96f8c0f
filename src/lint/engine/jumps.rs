//! Findings that a script's `Animator.Play` or `travel()` answers.

use crate::formats::engine_of;
use crate::lint::Finding;
use crate::model::{Machine, Rule, Span};
use crate::project::facts::MachineFacts;

/// `finding`, as a note if a script may well be the way that it misses.
pub fn excuse(finding: Finding, machine: &Machine, facts: Option<&MachineFacts>) -> Finding {
    let jumps = facts.and_then(|facts| facts.jumps.as_ref());
    // The reader gives `else` to an edge that differs from an earlier one only by its priority.
    let loses_by_priority = |place: Span| {
        engine_of(machine).is_some_and(|it| it.else_is_priority)
            && machine.transitions.iter().any(|edge| edge.span == place && edge.guard.is_else)
    };
    let reason = match (finding.rule, &finding.states[..]) {
        (Rule::DeadTransition, _) if loses_by_priority(finding.span()) => {
            "its priority says that it is meant to lose, and `travel()` still takes it"
        }
        (Rule::UnreachableState, &[state]) => {
            let mut dead_ways = finding.labels.iter().skip(1).map(|&(place, _)| place);
            match jumps {
                Some(states) if states.contains(&machine[state].name) => {
                    "a script may go there by name"
                }
                None if dead_ways.any(loses_by_priority) => "`travel()` can still get there",
                _ => return finding,
            }
        }
        _ => return finding,
    };
    finding.excused(reason)
}
