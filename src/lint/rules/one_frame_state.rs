use rustc_hash::{FxHashMap, FxHashSet};

use super::prelude::*;
use crate::analysis::choices::Branch;
use crate::analysis::logic::role;
use crate::analysis::runs::{Act, Landing, Step};
use crate::model::{Move, StateId, TransitionId};

pub const ABOUT: About = About {
    rule: Rule::OneFrameState,
    severity: Severity::Note,
    summary: "A transition always leads to a state that is left again on the next tick.",
    explanation: "Whenever it is taken from this source and the inputs are held still, its target lasts \
        one tick, which can show as a flash of the wrong animation. Lead straight to the state that \
        follows, or give the way out an `after`. A state that only picks the next one is fine.",
    example: "\
initial: fall
params: {grounded: bool}
states: [fall, land, idle]
transitions:
  - {from: fall, to: land, when: grounded}
  - {from: land, to: idle, when: grounded}
",
    check: Check::AllRuns(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let mut first_steps: Vec<Step> = Vec::new();
    let mut is_always_left: FxHashMap<(StateId, TransitionId), bool> = FxHashMap::default();
    for (id, step) in cx.steps_taking(|id| cx.machine[id].movement.target().is_some()) {
        let so_far = is_always_left.entry((cx.runs.source(&step), id)).or_insert_with(|| {
            first_steps.push(step.clone());
            true
        });
        *so_far = *so_far && is_left_at_once(cx, &step);
    }
    let mut reported = FxHashSet::default();
    let fleeting = first_steps.iter().filter_map(|step| {
        let id = step.branch.transition?;
        let states = [cx.runs.source(step), cx.runs.destination(step)];
        let is_new = is_always_left[&(states[0], id)]
            && !cx.allows(ABOUT.rule, &states, &[id])
            && reported.insert(cx.machine[id].span);
        is_new.then_some((id, step))
    });
    fleeting.filter_map(|(id, step)| finding(cx, id, step)).collect()
}

/// Triggers that the step does not use up may be pending, and make the next tick stay.
fn is_left_at_once(cx: &Context, step: &Step) -> bool {
    let (machine, choices, target) = (cx.machine, cx.choices, cx.runs.destination(step));
    let stays = |branch: &&Branch| {
        let movement = choices.movement(branch);
        movement == Move::Internal || movement.target() == Some(target)
    };
    let here = choices.table(cx.runs.piece(step.from).situation);
    let can_follow = |next: &Branch| {
        let named = [step.branch.transition, next.transition].into_iter().flatten();
        let triggers: Vec<_> = named.flat_map(|id| machine[id].guard.triggers.clone()).collect();
        let set = cx.runs.pull_back(step, cx.space.exists(next.taken, role::UNKNOWN));
        !choices.despite(set, here.before(&step.branch), &triggers).is_empty()
    };
    let can_last =
        |landing: Landing| choices.table(landing.situation).on_tick().filter(stays).any(can_follow);
    !machine[target].is_implied && !cx.runs.landings(step).into_iter().any(can_last)
}

fn finding(cx: &Context, id: TransitionId, step: &Step) -> Option<Finding> {
    let machine = cx.machine;
    let mut way_out = None;
    let witness = cx.show(ABOUT.rule, |run| {
        run.follow(&cx.runs.plan_through(step, step.set, None)?)?;
        run.expect_state()?;
        run.act(Act::Ticks(1))?;
        way_out = Some(run.taken()?);
        run.expect_state()
    })?;
    let (source, target) = (cx.runs.source(step), cx.runs.destination(step));
    let message =
        format!("after {}, {} always lasts just one tick", cx.arrow(source, id), cx.name(target));
    let finding = Finding::new(ABOUT.rule, message)
        .label(machine[id].span, "whenever this is taken")
        .label(machine[way_out?].span, "the next tick leaves again, as here")
        .help("lead straight to the state that follows, or let this one last")
        .states([source, target])
        .transitions([id]);
    Some(finding.witness(witness))
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages, quiet_with};

    #[test]
    fn names_the_state() {
        assert_eq!(messages(&ABOUT, &[]), ["after fall → land, land always lasts just one tick"]);
    }

    #[test]
    fn near_misses() {
        quiet_with(&ABOUT, &[("idle, when: grounded", "idle, when: anim_done")]);
        quiet_with(&ABOUT, &[("idle, when: grounded", "idle, after: 0.1")]);
        quiet_with(&ABOUT, &[("land, when: grounded", "land, on: touch")]);
    }
}
