use super::prelude::*;
use crate::analysis::runs::Step;
use crate::model::Clause;
use crate::model::name::code;
use crate::sim::Expectation;

pub const ABOUT: About = About {
    rule: Rule::InvariantViolated,
    severity: Severity::Error,
    summary: "A `never` condition holds after a tick.",
    explanation: "The witness is a short run that gets there. Conditions are checked \
        after each tick, and not between an event and the next tick. If the game can never supply \
        those parameters, say so under `assume`. To let it hold in one state, put `allow` on that \
        state: on a transition, it covers only the tick that takes it.",
    example: "\
initial: idle
vars: {invincible: bool}
states:
  idle:
  dash: {enter: invincible = true}
transitions:
  - {from: idle, on: dash, to: dash}
  - {from: dash, to: idle, after: 200ms}
never: invincible and not in(dash)
",
    check: Check::SomeRuns(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    cx.machine.never.iter().filter_map(|clause| violation(cx, clause)).collect()
}

fn violation(cx: &Context, clause: &Clause) -> Option<Finding> {
    let is_allowed = |step: &Step| {
        cx.allows(ABOUT.rule, &[cx.runs.destination(step)], step.branch.transition.as_slice())
    };
    let ticks = cx.steps(|branch| branch.event.is_none());
    let (step, set) = ticks.filter(|step| !is_allowed(step)).find_map(|step| {
        let state = Some(cx.runs.destination(&step));
        let broken = cx.space.condition_given(cx.machine, &clause.condition, state, &|_| None);
        let set = cx.runs.pull_back(&step, broken);
        (!set.is_empty()).then_some((step, set))
    })?;
    let witness = cx.show(ABOUT.rule, |run| {
        run.follow(&cx.runs.plan_through(&step, set, None)?)?;
        run.expect_state()?;
        run.expect(Expectation::That(clause.condition.clone()))
    })?;
    let state = cx.runs.destination(&step);
    let mut finding = Finding::new(
        ABOUT.rule,
        format!("{} can hold after a tick, in {}", code(&clause.text), cx.name(state)),
    )
    .label(clause.span, "meant never to hold")
    .help(
        "change the machine so that this run cannot happen, or rule its inputs out under `assume`",
    )
    .states([state])
    .transitions(step.branch.transition)
    .subject(&clause.text);
    if let Some(id) = step.branch.transition {
        finding = finding.label(cx.machine[id].span, "it holds after this is taken");
    }
    Some(finding.witness(witness))
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{quiet_with, witness};

    #[test]
    fn the_witness_waits_in_one_line() {
        assert_eq!(
            witness(&ABOUT, &[("200ms", "30s")]),
            "send dash\nwait 30s\nexpect state idle\nexpect that invincible and not in(dash)\n"
        );
    }

    #[test]
    fn near_misses() {
        quiet_with(&ABOUT, &[("true}", "true, exit: invincible = false}")]);
        quiet_with(&ABOUT, &[("200ms", "200ms, do: invincible = false")]);
    }
}
