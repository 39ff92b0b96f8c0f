use super::prelude::*;
use crate::engine::Effect;

pub const ABOUT: About = About {
    rule: Rule::TrapState,
    severity: Severity::Warning,
    summary: "Once a state is active, no transition ever makes another one active.",
    explanation: "Add a way out, or mark the state `final: true` if it is meant to be the end. A leaf \
        is left alone if it lies in a `final` or `external` state, or is the only one of its region or \
        machine. So is one whose way out is a `dead-transition`. In Unity and Godot files, \
        where scripts can jump out of any state, it is a note.",
    example: "\
initial: closed
states: [closed, opening, open]
transitions:
  - {from: closed, on: use, to: opening}
  - {from: opening, to: open, when: anim_done}
",
    check: Check::Here(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let suspects = cx.machine.state_ids().filter(|&state| is_suspect(cx, state));
    suspects
        .filter_map(|state| cx.decide(ABOUT.rule, Subject::State(state), || finding(cx, state)))
        .collect()
}

/// Whether it is a leaf that is meant to be left.
pub fn is_suspect(cx: &Context, state: StateId) -> bool {
    let machine = cx.machine;
    let is_excused = |outer: StateId| {
        machine[outer].is_final || cx.environment.is_external(outer) || machine[outer].is_implied
    };
    // Up to its region, or to the top, it has to have a state beside it.
    let mut lane = machine.lineage(state).take_while(|&outer| !machine.is_region(outer));
    let has_company = lane.any(|outer| match machine[outer].parent {
        Some(parent) => machine[parent].children.len() > 1,
        None => machine.top_level_states().nth(1).is_some(),
    });
    machine[state].is_leaf() && has_company && !machine.lineage(state).any(is_excused)
}

/// Whether no transition ever exits or suspends a leaf for another.
pub fn is_never_left(cx: &Context, leaf: StateId) -> Decided<bool> {
    cx.shared.is_never_left.get(leaf, || {
        let (reach, machine) = (cx.reach()?, cx.machine);
        let is_known = |&id: &TransitionId| {
            let leads_away = machine[id]
                .movement
                .target()
                .is_some_and(|target| !machine.can_coexist(target, leaf));
            leads_away && reach.runs().have_taken(id, Some(leaf))
        };
        // A start is no step that a search makes, and it can pass through states.
        let is_passed_at_the_start = || {
            let start = Witness::starting(reach);
            let enters = Probe::Arrives(&|arrived| arrived == Some(leaf));
            Ok(start.runner().effects().contains(&Effect::Entered(leaf))
                && !start.runner().is_active(leaf)
                || reach
                    .start_with(enters, reach.system.not(reach.system.active(leaf)?)?)?
                    .is_some())
        };
        if machine[leaf].transitions.iter().any(is_known)
            || reach.system.program.has_instant_passes() && is_passed_at_the_start()?
        {
            return Ok(false);
        }
        Ok(!holds_for_any(ways_out(cx, leaf), |(id, source)| {
            Ok(step_out(cx, id, source, leaf)?.is_some())
        })?)
    })
}

/// A step that takes a transition from `source`, and by that leaves `state` for another.
pub fn step_out(
    cx: &Context,
    id: TransitionId,
    source: StateId,
    state: StateId,
) -> Decided<Option<Step>> {
    let (reach, system) = (cx.reach()?, cx.system()?);
    let when = leaving(system, id, source, state)?;
    if when.is_empty() {
        return Ok(None);
    }
    reach.find_step(
        reach.acts_for(id),
        Probe::Takes { edge: id, source: Some(source), when, rival: None },
        Set::ALL,
    )
}

/// Where taking a transition from `source` makes `state` inactive.
pub fn leaving(system: &System, id: TransitionId, source: StateId, state: StateId) -> Decided<Set> {
    let (machine, here) = (system.machine, system.active(state)?);
    match machine[id].movement {
        Move::To(target) if machine.lie_side_by_side(target, state) => Ok(Set::NONE),
        Move::To(target) if !machine.can_coexist(target, state) => Ok(here),
        _ => system.minus(here, system.leading_into(system.instance_from(id, source), here)?),
    }
}

/// The moves from the states that can be active with `state`, each with its source.
pub fn ways_out(cx: &Context, state: StateId) -> impl Iterator<Item = (TransitionId, StateId)> {
    let machine = cx.machine;
    let top = machine.lineage(state).last().unwrap_or(state);
    let others = machine
        .subtree(top)
        .filter(move |&other| other != state && machine.can_coexist(other, state));
    let named = [state]
        .into_iter()
        .chain(others)
        .flat_map(|source| machine[source].transitions.iter().map(move |&id| (id, source)));
    let wildcards = machine.wildcards.iter().filter(move |&&id| machine.wildcard_covers(id, top));
    named
        .chain(wildcards.map(move |&id| (id, top)))
        .filter(|&(id, _)| machine[id].movement != Move::Internal)
}

fn finding(cx: &Context, state: StateId) -> Decided<Option<Finding>> {
    let machine = cx.machine;
    if !cx.reaches_unscripted(state)? || !is_never_left(cx, state)? {
        return Ok(None);
    }
    let leads_away = |&(id, source): &(TransitionId, StateId)| {
        let target = machine[id].movement.target();
        machine.is_within(state, source)
            && target.is_none_or(|target| !machine.can_coexist(target, state))
    };
    let exits: Vec<TransitionId> =
        ways_out(cx, state).filter(leads_away).map(|(id, _)| id).collect();
    // A way out that no run takes from anywhere is reported as that.
    if holds_for_any(&exits, |&id| cx.is_dead(id))? {
        return Ok(None);
    }
    let cause = if exits.is_empty() {
        "no transition leads out of it"
    } else {
        "no transition out of it is ever taken"
    };
    let finding = ABOUT
        .finding(format!("{} is never left: {cause}", cx.name(state)))
        .label(machine[state].span, "the machine stays here for good")
        .help(cx.profile.help.trap_state)
        .states([state]);
    Ok(Some(finding))
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages, quiet_with};

    #[test]
    fn a_way_out_has_to_be_taken_and_lead_elsewhere() {
        for exit in ["to: open", "do: creak"] {
            let added = format!("anim_done}}\n  - {{from: open, on: use, {exit}}}");
            assert_eq!(messages(&ABOUT, &[("anim_done}", &added)]).len(), 1, "{exit}");
        }
    }

    #[test]
    fn near_misses() {
        let dead_exit = "anim_done}\n  - {from: open, to: closed, when: false}";
        quiet_with(&ABOUT, &[("anim_done}", dead_exit)]);
        quiet_with(
            &ABOUT,
            &[("[closed, opening, open]", "{closed: , opening: , open: {final: true}}")],
        );
        quiet_with(
            &ABOUT,
            &[("anim_done}", "anim_done}\n  - {from: \"*\", on: slam, to: closed}")],
        );
        quiet_with(
            &ABOUT,
            &[
                ("to: opening", "push: opening"),
                ("anim_done}", "anim_done}\n  - {from: open, after: 1, pop: true}"),
            ],
        );
    }
}
