use rustc_hash::FxHashMap;

use super::prelude::*;

pub const ABOUT: About = About {
    rule: Rule::UnreachableState,
    severity: Severity::Warning,
    summary: "No run makes a state active.",
    explanation: "Either no transition leads to it, or none of those that do can be taken. Values, \
        vars and time all count. Add a way in, remove the state, or mark it `external: true` if game \
        code travels to it. Of states that hold each other only the outermost is reported, and one that is \
        passed through within a step is reached.\n\nScripts can jump to any state of a Unity or Godot machine. There it \
        is a warning only if transitions lead in and all of them are dead, and otherwise a note.",
    example: "\
initial: idle
states: [idle, run, swim]
transitions:
  - {from: idle, on: move, to: run}
  - {from: [run, swim], on: stop, to: idle}
",
    check: Check::Here(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let machine = cx.machine;
    let is_outermost = |state: StateId| {
        machine[state].parent.is_none_or(|parent| cx.reaches_at_any_tuning(parent) == Ok(true))
    };
    let unreached = |state: StateId| {
        cx.decide(ABOUT.rule, Subject::State(state), || {
            Ok((!cx.reaches_at_any_tuning(state)?).then_some(state))
        })
    };
    let suspects =
        machine.state_ids().filter(|&state| !machine[state].is_implied && is_outermost(state));
    let unreached: Vec<StateId> = suspects.filter_map(unreached).collect();
    let mut ways_in: FxHashMap<StateId, Vec<TransitionId>> =
        unreached.iter().map(|&it| (it, Vec::new())).collect();
    for id in machine.transition_ids() {
        for state in
            machine[id].movement.target().into_iter().flat_map(|target| machine.lineage(target))
        {
            if let Some(ways) = ways_in
                .get_mut(&state)
                .filter(|_| outside(cx, id, state).next().is_some() || machine[id].wildcard)
            {
                ways.push(id);
            }
        }
    }
    unreached.into_iter().map(|state| finding(cx, state, &ways_in[&state])).collect()
}

/// The sources of a transition that do not lie in `state`.
fn outside(cx: &Context, id: TransitionId, state: StateId) -> impl Iterator<Item = StateId> {
    cx.machine.sources(id).filter(move |&source| !cx.machine.is_within(source, state))
}

fn finding(cx: &Context, state: StateId, ways_in: &[TransitionId]) -> Finding {
    let machine = cx.machine;
    let is_dead = |&id: &TransitionId| {
        outside(cx, id, state).any(|source| cx.reaches(source) == Ok(true))
            && cx.is_live(id) != Ok(true)
    };
    let dead: Vec<TransitionId> = ways_in.iter().copied().filter(is_dead).collect();
    let cause = match (ways_in.len(), dead.len()) {
        (0, _) => "no transition leads to it",
        (1, 1) => "the transition that leads to it is never taken",
        (_, 0) => "only states that are unreachable too lead to it",
        _ => "no transition that leads to it is ever taken",
    };
    let help = match dead.len() {
        0 => cx.profile.help.unreachable_state,
        _ => "make a transition into it possible, or remove it",
    };
    let may_be_meant_for_scripts = dead.is_empty() || dead.len() < ways_in.len();
    let finding = ABOUT
        .finding(format!("{} is unreachable: {cause}", cx.name(state)))
        .label(machine[state].span, "never active")
        .help(help)
        .states([state])
        .note_if(cx.profile.engine.is_some() && may_be_meant_for_scripts);
    dead.into_iter().fold(finding, |finding, id| finding.label(machine[id].span, "never taken"))
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages, quiet_with};

    #[test]
    fn says_why() {
        assert_eq!(messages(&ABOUT, &[]), ["swim is unreachable: no transition leads to it"]);
        let hidden = [("to: run}", "to: run}\n  - {from: idle, on: move, when: else, to: swim}")];
        assert_eq!(
            messages(&ABOUT, &hidden),
            ["swim is unreachable: the transition that leads to it is never taken"]
        );
    }

    #[test]
    fn near_misses() {
        quiet_with(&ABOUT, &[("[idle, run, swim]", "{idle: , run: , swim: {external: true}}")]);
        quiet_with(&ABOUT, &[("to: run}", "to: run}\n  - {from: run, to: swim, after: 600s}")]);
    }
}
