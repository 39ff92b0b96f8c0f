use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::sim::Command;

pub const ABOUT: About = About {
    rule: Rule::OneFrameState,
    severity: Severity::Warning,
    summary: "A transition always leads to a state that is left again on the next tick.",
    explanation: "Whenever it is taken from this source and the inputs are held still, its target lasts \
        one tick, which can show as a flash of the wrong animation. Lead straight to the state that \
        follows, or give the way out an `after`. Mark a state that only picks the next one `instant`.\n\nIt is \
        a warning where the state plays a clip that `animations` lists as `once`, and otherwise a note.",
    example: "\
initial: fall
params: {grounded: bool}
animations: {thud: once}
states: {fall: , land: {plays: thud}, idle: }
transitions:
  - {from: fall, to: land, when: grounded}
  - {from: land, to: idle, when: grounded}
",
    check: Check::Here(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let machine = cx.machine;
    let mut reported = FxHashSet::default();
    let mut findings = Vec::new();
    for id in machine.transition_ids() {
        let is_meant_to_last = |&state: &StateId| {
            !machine[state].is_implied
                && !machine[state].instant
                && (cx.wants_notes(ABOUT.rule) || cuts_a_clip(cx, id, state))
        };
        let Some(target) = machine[id].movement.target().filter(is_meant_to_last) else { continue };
        if let Some(finding) =
            cx.decide(ABOUT.rule, Subject::Transition(id), || search(cx, id, target))
            && reported.insert(machine[id].span)
        {
            findings.push(finding);
        }
    }
    findings
}

fn cuts_a_clip(cx: &Context, id: TransitionId, target: StateId) -> bool {
    let machine = cx.machine;
    cx.profile.engine.is_none()
        && machine[id].plays.or(machine[target].plays).is_some_and(|clip| machine[clip].plays_once)
}

fn search(cx: &Context, id: TransitionId, target: StateId) -> Decided<Option<Finding>> {
    let (machine, reach, system) = (cx.machine, cx.reach()?, cx.system()?);
    let (there, acts) = (system.active(target)?, reach.acts_for(id));
    let top = machine.lineage(target).last().unwrap_or(target);
    let states: Vec<StateId> =
        machine.subtree(top).filter(|&it| machine.can_coexist(it, target)).collect();
    let staying = |is_quiet| {
        let tick = system.before(Query {
            states: Some(&states),
            is_quiet,
            ..Query::new(Act::Tick, there)
        })?;
        system.and(there, system.exists(tick, system.bits.unknowns)?)
    };
    let can_end_in = |set: Set| {
        let can_be =
            |act| Ok(!system.before(Query::new(act, set).with(Probe::takes(id, None)))?.is_empty());
        Ok(!set.is_empty() && holds_for_any(acts.iter().copied(), can_be)?)
    };
    // Most rest at once, which is cheap to tell even among hundreds of `"*"`.
    if system.program.takes_one_edge_a_step()
        && machine[target].is_leaf()
        && !can_end_in(system.minus(there, system.idle(&states, Set::ALL)?)?)?
    {
        return Ok(None);
    }
    let fleeting = system.minus(there, staying(true)?)?;
    if !can_end_in(fleeting)? {
        return Ok(None);
    }
    // Triggers that the step does not use up may be pending, and make the next tick stay.
    let lasting = staying(false)?;
    first_answer(
        machine.sources(id).filter(|&source| !cx.allows(ABOUT.rule, &[source, target], &[id])),
        |source| {
            let step_into = |after| {
                reach.find_step(acts.iter().copied(), Probe::takes(id, Some(source)), after)
            };
            match step_into(lasting)? {
                Some(_) => Ok(None),
                None => step_into(fleeting)?
                    .map(|step| finding(cx, id, [source, target], step))
                    .transpose(),
            }
        },
    )
}

fn finding(
    cx: &Context,
    id: TransitionId,
    [source, target]: [StateId; 2],
    step: Step,
) -> Decided<Finding> {
    let (machine, words) = (cx.machine, &cx.profile.words);
    let mut witness = Witness::through(cx.reach()?, step)?;
    witness.expect_state_near(target);
    witness.run(Command::TICK)?;
    let leaves = |&(_, from): &(TransitionId, StateId)| {
        machine.is_within(target, from) || machine.is_within(from, target)
    };
    let way_out = witness.runner().taken().find(leaves).or(witness.runner().taken().next());
    witness.expect_state_near(target);
    let message =
        format!("after {}, {} {}", cx.arrow(source, id), cx.name(target), words.lasts_one_tick);
    let mut finding = ABOUT.finding(message).label(machine[id].span, "whenever this is taken");
    if let Some((way_out, _)) = way_out {
        finding = finding.label(machine[way_out].span, words.leaves_again);
    }
    let is_timed = way_out.is_some_and(|(way_out, _)| !machine[way_out].after.is_zero());
    let finding = finding
        .help(cx.profile.help.one_frame_state)
        .note_if(is_timed || !cuts_a_clip(cx, id, target));
    Ok(finding.states([source, target]).transitions([id]).witness(cx.script(witness)?))
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages, only_a_note_with, quiet_with};

    #[test]
    fn names_the_state() {
        assert_eq!(messages(&ABOUT, &[]), ["after fall → land, land always lasts just one tick"]);
    }

    #[test]
    fn near_misses() {
        only_a_note_with(&ABOUT, &[("once", "loop")]);
        only_a_note_with(&ABOUT, &[("idle, when: grounded", "idle, after: 1 tick")]);
        quiet_with(&ABOUT, &[("idle, when: grounded", "idle, when: anim_done")]);
        quiet_with(&ABOUT, &[("idle, when: grounded", "idle, after: 0.1")]);
        quiet_with(&ABOUT, &[("land, when: grounded", "land, on: touch")]);
    }
}
