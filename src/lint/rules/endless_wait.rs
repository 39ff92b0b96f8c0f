use super::prelude::*;
use crate::analysis::system::Quantity;
use crate::model::machine::ANIM_DONE;
use crate::model::name::{as_word, code};
use crate::model::{AnimationId, Condition, Kind, VariableId};
use crate::sim::{Command, Expectation};

pub const ABOUT: About = About {
    rule: Rule::EndlessWait,
    severity: Severity::Warning,
    summary: "A transition waits for the end of an animation that loops, or for a cue that gets lost.",
    explanation: "A looping clip never ends, so the game never sets `anim_done`. Mark the clip `once` \
        under `animations`, or leave the state with `after`. A transition from `\"*\"` is reported \
        only if all of its sources loop.\n\nA cue is cleared whenever a state is entered, so one region can clear \
        what another is waiting for. Give the cue an `in`.",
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
    check: Check::Here(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let machine = cx.machine;
    let has_loops = machine.animations.iter().any(|animation| animation.loops);
    let has_regions = machine.states.iter().any(|state| state.parallel);
    let mut findings = Vec::new();
    for id in machine.transition_ids().filter(|_| has_loops || has_regions) {
        let cues = machine[id]
            .guard
            .condition
            .variables()
            .into_iter()
            .filter(|&it| machine[it].kind == Kind::Cue);
        let search = |cue: VariableId| {
            let system = cx.system()?;
            if !system.requires(id, system.is_set(Quantity::Cue(cue))?)? {
                return Ok(None);
            }
            let looping =
                if cue == ANIM_DONE && has_loops { waits_for_a_loop(cx, id)? } else { None };
            looping.map_or_else(
                || first_answer(machine[id].from.iter(), |&source| loses_cue(cx, id, source, cue)),
                |it| Ok(Some(it)),
            )
        };
        findings
            .extend(cx.decide(ABOUT.rule, Subject::Transition(id), || first_answer(cues, search)));
    }
    findings
}

fn waits_for_a_loop(cx: &Context, id: TransitionId) -> Decided<Option<Finding>> {
    let machine = cx.machine;
    let mut stuck = Vec::new();
    for source in those(machine.sources(id), |source| cx.reaches(source))? {
        // A parent's wait ends with the clip of any of its leaves.
        let leaves = those(machine.subtree(source).filter(|&it| machine[it].is_leaf()), |leaf| {
            cx.reaches(leaf)
        })?;
        let visits: Vec<_> =
            leaves.into_iter().map(|leaf| looping_visit(cx, leaf)).collect::<Decided<_>>()?;
        match visits
            .into_iter()
            .collect::<Option<Vec<_>>>()
            .and_then(|visits| visits.into_iter().next())
        {
            None if machine[id].wildcard => return Ok(None),
            Some(visit) if !cx.allows(ABOUT.rule, &[source], &[]) => stuck.push((source, visit)),
            _ => {}
        }
    }
    let states: Vec<StateId> = stuck.iter().map(|&(source, _)| source).collect();
    let Some((source, (clip, mut witness))) = stuck.into_iter().next() else { return Ok(None) };
    witness.expect_state_near(source);
    witness.expect(Expectation::Plays(Some(clip)));
    let clip = code(&machine[clip].name);
    let finding = ABOUT
        .finding(format!("{} waits for the end of {clip}, which loops", cx.arrow(source, id)))
        .label(machine[id].span, "this needs the animation to end")
        .label(machine[source].span, format!("plays {clip}"))
        .help(format!("make {clip} play once, or leave the state after a time"));
    Ok(Some(finding.states(states).transitions([id]).witness(cx.script(witness)?)))
}

/// A run that ends in `leaf` with a clip that loops.
fn looping_visit<'c, 'm>(
    cx: &'c Context<'m>,
    leaf: StateId,
) -> Decided<Option<(AnimationId, Witness<'c, 'm>)>> {
    let (machine, reach, system) = (cx.machine, cx.reach()?, cx.system()?);
    let loops = |clip: &AnimationId| machine[*clip].loops;
    let shown = |witness: Witness<'c, 'm>| {
        Some((witness.runner().animation_of(leaf).filter(loops)?, witness))
    };
    let here = system.active(leaf)?;
    if let Some(visit) =
        reach.find(here, Some(leaf))?.and_then(|run| shown(Witness::new(reach, run)))
    {
        return Ok(Some(visit));
    }
    let may_loop = |plays: Option<AnimationId>| {
        plays.or(machine.inherited_animation(leaf)).as_ref().is_some_and(loops)
    };
    let leads_here = |&id: &TransitionId| {
        machine[id].movement.target().is_some_and(|target| machine.is_within(leaf, target))
            && may_loop(machine[id].plays)
    };
    let by_transition = first_answer(machine.transition_ids().filter(leads_here), |id| {
        let step = reach.find_step(reach.acts_for(id), Probe::takes(id, None), here)?;
        Ok(step.map(|step| Witness::through(reach, step)).transpose()?.and_then(shown))
    })?;
    if by_transition.is_some()
        || !(cx.environment.jumps_anywhere || cx.environment.is_external(leaf))
    {
        return Ok(by_transition);
    }
    let mut witness = Witness::new(reach, crate::analysis::reach::RunId::START);
    witness.run(Command::travel_with_zeros(machine, leaf))?;
    Ok(shown(witness))
}

/// A move of another region clears the cue before the transition has seen it.
fn loses_cue(
    cx: &Context,
    id: TransitionId,
    source: StateId,
    cue: VariableId,
) -> Decided<Option<Finding>> {
    let (machine, reach, system) = (cx.machine, cx.reach()?, cx.system()?);
    let Some(region) = machine.lineage(source).find(|&outer| machine.is_region(outer)) else {
        return Ok(None);
    };
    let (here, is_set) = (system.active(source)?, system.is_set(Quantity::Cue(cue))?);
    let clears = |&other: &TransitionId| {
        let is_beside = |state: StateId| machine.lie_side_by_side(state, source);
        let target = machine[other]
            .movement
            .target()
            .filter(|&it| is_beside(it) && system.program.clears_cue(it, cue));
        matches!(machine[other].movement, Move::To(_))
            && target.is_some()
            && !machine[other].wildcard
            && machine[other].from.iter().copied().all(is_beside)
    };
    let rivals = machine
        .transition_ids()
        .filter(clears)
        .filter(|&other| !cx.allows(ABOUT.rule, &[source], &[id, other]));
    first_answer(
        rivals.flat_map(|other| Act::answered_by(&machine[other]).map(move |act| (other, act))),
        |(other, act)| {
            let probe = Probe::Takes {
                edge: other,
                source: None,
                when: system.and(here, is_set)?,
                rival: None,
            };
            let query = Query {
                avoids: Some(&|edge| edge == id),
                ..Query::new(act, system.minus(here, is_set)?)
            };
            let set = system.and(system.before(query.with(probe))?, here)?;
            let Some(run) = reach.find(set, Some(source))? else { return Ok(None) };
            let mut witness = Witness::through(reach, Step { run, act, set })?;
            witness.expect_state_near(source);
            witness.expect_that(Condition::Flag(cue).negated());
            let (name, mover) = (cx.variable(cue), machine.describe(other));
            let declaration = format!(
                "{}: {{type: cue, in: {}}}",
                as_word(&machine[cue].name),
                machine[region].name
            );
            let finding = ABOUT
                .finding(format!(
                    "{} can wait for ever, as {mover} clears {name}",
                    cx.arrow(source, id)
                ))
                .label(machine[id].span, format!("this needs {name}"))
                .label(machine[other].span, "entering a state clears it, also in another region")
                .help(format!("give the region a cue of its own, as in {}", code(&declaration)));
            Ok(Some(finding.states([source]).transitions([id]).witness(cx.script(witness)?)))
        },
    )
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
