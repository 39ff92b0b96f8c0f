use rustc_hash::FxHashMap;

use super::prelude::*;
use crate::model::{Origin, StateId, TransitionId};

pub const ABOUT: About = About {
    rule: Rule::UnreachableState,
    severity: Severity::Warning,
    summary: "No run makes a state active.",
    explanation: "Either no transition leads to it, or none of those that do can be taken. Values, \
        vars and time all count. Add a way in, remove the state, or mark it `external: true` if game \
        code travels to it.\n\nScripts can jump to any state of a Unity or Godot machine. There it \
        is a warning only if transitions lead in and all of them are dead, and otherwise a note.",
    example: "\
initial: idle
states: [idle, run, swim]
transitions:
  - {from: idle, on: move, to: run}
  - {from: [run, swim], on: stop, to: idle}
",
    check: Check::AllRuns(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let machine = cx.machine;
    let unreached = machine
        .state_ids()
        .filter(|&it| !cx.runs.reaches_unscripted(it) && !machine[it].is_implied);
    let mut ways_in: FxHashMap<StateId, Vec<TransitionId>> =
        unreached.clone().map(|it| (it, Vec::new())).collect();
    for id in machine.transition_ids() {
        let target =
            machine[id].movement.target().filter(|&target| machine[id].sources != [target]);
        if let Some(ways) = target.and_then(|target| ways_in.get_mut(&target)) {
            ways.push(id);
        }
    }
    unreached.map(|state| finding(cx, state, &ways_in[&state])).collect()
}

fn finding(cx: &Context, state: StateId, ways_in: &[TransitionId]) -> Finding {
    let machine = cx.machine;
    let has_reached_source =
        |id: TransitionId| machine[id].sources.iter().any(|&it| it != state && cx.runs.reaches(it));
    let is_dead = |id: TransitionId| has_reached_source(id) && !cx.is_live(id);
    let dead = ways_in.iter().filter(|&&id| is_dead(id)).count();
    let cause = match (ways_in.len(), dead) {
        (0, _) => "no transition leads to it",
        (1, 1) => "the transition that leads to it is never taken",
        (_, 0) => "only states that are unreachable too lead to it",
        _ => "no transition that leads to it is ever taken",
    };
    let help = match (dead, machine.origin) {
        (1.., _) => "make a transition into it possible, or remove it",
        (_, Origin::Native) => {
            "add a transition to it, remove it, or mark it `external: true` if game code travels to it"
        }
        _ => {
            "add a transition to it, remove it, or name it with `--external` if game code travels to it"
        }
    };
    let finding = Finding::new(ABOUT.rule, format!("{} is unreachable: {cause}", cx.name(state)))
        .label(machine[state].span, "never active")
        .help(help)
        .states([state])
        .note_if(machine.origin.is_scripted() && (dead == 0 || dead < ways_in.len()));
    let dead_ways = ways_in.iter().filter(|&&id| is_dead(id));
    dead_ways.fold(finding, |finding, &id| finding.label(machine[id].span, "never taken"))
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
