use super::prelude::*;
use super::rivals;

pub const ABOUT: About = About {
    rule: Rule::OverlappingConditions,
    severity: Severity::Warning,
    summary: "Two transitions that answer the same input both hold for some values.",
    explanation: "They have the same event, or they read the very same parameters, vars, timers and states, so they \
        were probably meant to divide the cases between them. The message gives the shared range. \
        Make the conditions exclusive, or start the later one with `else and` if the order is meant.\
        \n\nIt is not reported if both do the same or they differ in `for`. Nor is it if they name \
        different sources, such as a parent and its child, or just one is from `\"*\"`. In Unity and Godot \
        files, which have no `else`, it is a note.",
    example: "\
initial: idle
params: {speed: float}
states: [idle, walk, run]
transitions:
  - {from: idle, to: run, when: speed > 10}
  - {from: idle, to: walk, when: speed > 0 and speed < 12}
",
    check: Check::Here(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let findings = rivals::findings(cx, &ABOUT, "").into_iter();
    findings.map(|finding| finding.help(cx.profile.help.overlapping_conditions)).collect()
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages, quiet_with, witness};

    #[test]
    fn gives_the_shared_range_and_a_round_value_in_it() {
        assert_eq!(
            messages(&ABOUT, &[]),
            ["idle → run and idle → walk both hold when 10 < speed < 12"]
        );
        assert_eq!(
            messages(&ABOUT, &[("> 10", ">= 12"), ("< 12", "<= 12")]),
            ["idle → run and idle → walk both hold when speed == 12"]
        );
        assert!(witness(&ABOUT, &[]).starts_with("set speed = 11\n"));
        assert!(witness(&ABOUT, &[("< 12", "< 10.5")]).starts_with("set speed = 10.1\n"));
    }

    #[test]
    fn near_misses() {
        quiet_with(&ABOUT, &[("< 12", "<= 10")]);
        quiet_with(&ABOUT, &[("float", "int"), ("< 12", "< 11")]);
        quiet_with(&ABOUT, &[("speed > 0", "else and speed > 0")]);
        quiet_with(&ABOUT, &[("from: idle, to: run", "from: \"*\", to: run")]);
        quiet_with(
            &ABOUT,
            &[("speed: float", "speed: float, wet: bool"), ("< 12", "< 12 and wet")],
        );
    }
}
