use super::prelude::*;
use super::rivals;
use crate::model::name::counted;

pub const ABOUT: About = About {
    rule: Rule::OrderDependent,
    severity: Severity::Note,
    summary: "Two unrelated transitions can hold in the same step, so their order decides.",
    explanation: "This is how priorities are written, and is usually meant. Read these once to check \
        that the one that wins is the one you would pick. Starting the later with `else and` says so.\n\nBoth have to name the same source. It leaves out a pair \
        in which one is from `\"*\"`, that differs in `for`, or that needs two different presses or \
        triggers on one tick. All the pairs of a state make one note.",
    example: "\
initial: idle
params: {speed: float, jump: trigger}
states: [idle, run, jump]
transitions:
  - {from: idle, to: run, when: speed > 10}
  - {from: idle, to: jump, when: jump}
",
    check: Check::Here(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let mut findings = rivals::findings(cx, &ABOUT, ", so their order decides");
    findings.sort_by_key(|finding| finding.states[0]);
    let one_note = |pairs: &[Finding]| {
        let (first, others) = (pairs[0].clone(), &pairs[1..]);
        let rivals = others.iter().flat_map(|pair| &pair.transitions);
        let mut note = rivals
            .fold(first, |it, &id| it.label(cx.machine[id].span, "order decides for this too"));
        if !others.is_empty() {
            note.message +=
                &format!(", as it does for {} here", counted(others.len(), "more pair"));
        }
        note.help(cx.profile.help.order_dependent)
    };
    findings.chunk_by(|a, b| a.states == b.states).map(one_note).collect()
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages, quiet_with};

    #[test]
    fn names_the_case() {
        assert_eq!(
            messages(&ABOUT, &[]),
            [
                "idle → run and idle → jump both hold when speed > 10 and jump, so their order decides"
            ]
        );
    }

    #[test]
    fn near_misses() {
        quiet_with(&ABOUT, &[("from: idle, to: run", "from: \"*\", to: run")]);
        quiet_with(&ABOUT, &[("speed > 10", "pressed(dash)"), ("speed: float", "dash: button")]);
        quiet_with(&ABOUT, &[("when: jump", "when: else and jump")]);
        quiet_with(&ABOUT, &[("when: jump", "when: jump and speed <= 10")]);
        quiet_with(&ABOUT, &[("when: jump", "on: jump")]);
    }
}
