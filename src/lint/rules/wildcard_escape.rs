use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::analysis::runs::Step;
use crate::model::{Origin, StateId, TransitionId};

pub const ABOUT: About = About {
    rule: Rule::WildcardEscape,
    severity: Severity::Note,
    summary: "A state with no transition of its own is left through `\"*\"`.",
    explanation: "Other states have their own ways out and this one has none, so it was probably meant \
        to be the end. But `\"*\"` covers it too, and the dead get up. Mark it `final: true`, or list \
        it under `except`.",
    example: "\
initial: idle
states: [idle, jump, dead]
transitions:
  - {from: idle, on: die, to: dead}
  - {from: \"*\", on: jump, to: jump}
  - {from: jump, on: land, to: idle}
",
    check: Check::SomeRuns(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let machine = cx.machine;
    let has_own = |state: StateId| machine[state].outgoing.iter().any(|&id| !machine[id].wildcard);
    if !machine.state_ids().any(has_own) {
        return Vec::new();
    }
    let mut suspects: FxHashSet<StateId> =
        machine.state_ids().filter(|&it| !has_own(it) && !machine[it].is_implied).collect();
    let escapes = cx.steps_taking(|id| machine[id].wildcard).filter(|(id, step)| {
        let source = cx.runs.source(step);
        cx.runs.destination(step) != source
            && !cx.allows(ABOUT.rule, &[source], &[*id])
            && suspects.remove(&source)
    });
    escapes.filter_map(|(id, step)| finding(cx, id, &step)).collect()
}

fn finding(cx: &Context, id: TransitionId, step: &Step) -> Option<Finding> {
    let (machine, state) = (cx.machine, cx.runs.source(step));
    let witness = cx.show(ABOUT.rule, |run| {
        run.follow(&cx.runs.plan_through(step, step.set, None)?)?;
        run.expect_path()
    })?;
    let help = match machine.origin {
        Origin::Native => {
            "if it is meant to be the end, mark it `final: true`, or list it under `except`"
        }
        _ => "if it is meant to be the end, add a condition that does not hold there",
    };
    let message = format!(
        "{} has no transition of its own, yet {} leaves it",
        cx.name(state),
        machine.describe(id)
    );
    let finding = Finding::new(ABOUT.rule, message)
        .label(machine[state].span, "looks like an end")
        .label(machine[id].span, "covers it too")
        .help(help)
        .states([state])
        .transitions([id]);
    Some(finding.witness(witness))
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages_in, quiet_with, witness};

    #[test]
    fn the_dead_get_up() {
        assert_eq!(witness(&ABOUT, &[]), "send die\nsend jump\nexpect path idle -> dead -> jump\n");
    }

    #[test]
    fn a_pop_returns_to_a_state_with_the_cue_that_its_push_needed() {
        let yaml = "
initial: fight
params: {combo: cue}
states: [fight, finisher]
transitions:
  - {from: fight, when: combo, push: finisher}
  - {from: \"*\", on: done, pop: true}";
        assert_eq!(messages_in(&ABOUT, yaml).len(), 1);
    }

    #[test]
    fn near_misses() {
        quiet_with(&ABOUT, &[("on: jump", "except: dead, on: jump")]);
        quiet_with(&ABOUT, &[("from: idle", "from: \"*\""), ("from: jump", "from: \"*\"")]);
    }
}
