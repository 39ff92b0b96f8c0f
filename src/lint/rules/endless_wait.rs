use super::prelude::*;
use crate::model::machine::ANIM_DONE;
use crate::model::name::code;
use crate::model::{AnimationId, StateId, TransitionId};

pub const ABOUT: About = About {
    rule: Rule::EndlessWait,
    severity: Severity::Warning,
    summary: "A transition waits for the end of an animation that loops.",
    explanation: "A looping clip never ends, so the game never sets `anim_done`. Mark the clip `once` \
        under `animations`, or leave the state with `after`. A transition from `\"*\"` is reported \
        only if all of its sources loop.",
    example: "\
initial: idle
animations: {idle: loop, charge: loop}
states:
  idle: {plays: idle}
  charge: {plays: charge}
transitions:
  - {from: idle, on: attack, to: charge}
  - {from: charge, to: idle, when: anim_done}
",
    check: Check::AllRuns(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let (machine, space) = (cx.machine, cx.space);
    let Some(anim_done) = space.register_of(&machine[ANIM_DONE]) else { return Vec::new() };
    let loops = looping_clips(cx);
    let needs_the_end = |&id: &TransitionId| {
        let holds = space.and(cx.choices.guard(id), cx.choices.assumed);
        !holds.is_empty() && anim_done.given(space, holds, 0).is_empty()
    };
    let finding = |id: TransitionId| {
        let mut sources = machine[id].sources.iter().copied().filter(|&it| cx.runs.reaches(it));
        let is_stuck =
            |&it: &StateId| loops[it.index()].is_some() && !cx.allows(ABOUT.rule, &[it], &[]);
        let stuck: Vec<StateId> = sources.clone().filter(is_stuck).collect();
        if machine[id].wildcard && sources.any(|it| loops[it.index()].is_none()) {
            return None;
        }
        let first = *stuck.first()?;
        let clip = code(&machine[loops[first.index()]?].name);
        let message = format!("{} waits for the end of {clip}, which loops", cx.arrow(first, id));
        let finding = Finding::new(ABOUT.rule, message)
            .label(machine[id].span, "this needs the animation to end")
            .label(machine[first].span, format!("plays {clip}"))
            .help(format!("make {clip} play once, or leave the state after a time"));
        Some(finding.states(stuck).transitions([id]))
    };
    machine.transition_ids().filter(needs_the_end).filter_map(finding).collect()
}

/// By state: a looping clip that some visit to it plays.
fn looping_clips(cx: &Context) -> Vec<Option<AnimationId>> {
    let machine = cx.machine;
    let direct =
        machine.state_ids().filter(|&it| it == machine.initial || machine.is_travel_target(it));
    let live = machine.transition_ids().filter(|&id| cx.is_live(id));
    let entered = live.filter_map(|id| Some((machine[id].movement.target()?, machine[id].plays)));
    let mut loops = vec![None; machine.states.len()];
    for (state, plays) in direct.map(|state| (state, None)).chain(entered) {
        let clip = plays.or(machine[state].plays).filter(|&clip| machine[clip].loops);
        loops[state.index()] = loops[state.index()].or(clip);
    }
    loops
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages, quiet_with};

    const ONCE: (&str, &str) = ("charge: loop", "charge: once");

    #[test]
    fn the_clip_of_the_visit_counts() {
        assert_eq!(
            messages(&ABOUT, &[]),
            ["charge → idle waits for the end of `charge`, which loops"]
        );
        assert_eq!(messages(&ABOUT, &[ONCE, ("to: charge", "to: charge, plays: idle")]).len(), 1);
    }

    #[test]
    fn near_misses() {
        quiet_with(&ABOUT, &[ONCE]);
        quiet_with(
            &ABOUT,
            &[
                ("when: anim_done", "when: anim_done or hit"),
                ("states:", "params: {hit: bool}\nstates:"),
            ],
        );
        quiet_with(&ABOUT, &[ONCE, ("from: charge", "from: \"*\", reenter: true")]);
    }
}
