//! `allow` in one state silences nothing in another.

use super::findings_in;
use crate::lint::registry;
use crate::model::{Rule, StateId};

/// The states `a` and `b` have the same fault, in transitions that they share.
const CASES: [(Rule, &str); 9] = [
    (Rule::InvariantViolated, "never: in(a) or in(b)"),
    (Rule::StackMisuse, "- {from: [a, b], on: back, pop: true}"),
    (
        Rule::NondeterministicTransition,
        "- {from: [a, b], on: go, to: c}\n- {from: [a, b], on: go, to: d}",
    ),
    (
        Rule::OverlappingConditions,
        "- {from: [a, b], when: x > 5, to: c}\n- {from: [a, b], when: x > 1, to: d}",
    ),
    (
        Rule::OrderDependent,
        "- {from: [a, b], when: x > 5, to: c}\n- {from: [a, b], when: key, to: d}",
    ),
    (
        Rule::HeldButton,
        "- {from: [a, b], when: pressed(key), to: c}\n- {from: c, when: key, to: d}",
    ),
    (Rule::OneFrameState, "- {from: [a, b], on: go, to: c}\n- {from: c, to: d}"),
    (Rule::EndlessWait, "- {from: [a, b], when: anim_done, to: c}"),
    (
        Rule::StaleTrigger,
        "- {from: [a, b], on: go, to: c}\n- {from: [start, c, d], when: jump, to: d}",
    ),
];

#[test]
fn the_fault_is_reported_in_the_state_that_does_not_allow_it() {
    for (rule, ending) in CASES {
        let states_found = |in_a: &str, in_b: &str| {
            let yaml = format!(
                "initial: start
params: {{x: float, key: button, jump: trigger}}
animations: {{spin: loop}}
states: {{a: {{plays: spin, allow: [{in_a}]}}, b: {{plays: spin, allow: [{in_b}]}}, c, d, start}}
transitions:
- {{from: start, on: left, to: a}}
- {{from: start, on: right, to: b}}
{ending}"
            );
            let findings = findings_in(registry::about(rule), &yaml);
            findings.iter().map(|it| it.states[0]).collect::<Vec<_>>()
        };
        assert_eq!(states_found(rule.name(), ""), [StateId::new(1)], "{rule}");
        assert_eq!(states_found("", rule.name()), [StateId::new(0)], "{rule}");
        assert_eq!(states_found(rule.name(), rule.name()), [], "{rule}");
    }
}
