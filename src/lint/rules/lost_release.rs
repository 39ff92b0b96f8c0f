use std::rc::Rc;

use super::prelude::*;
use crate::analysis::Environment;
use crate::analysis::system::{Pass, Precision, Quantity};
use crate::model::name::{as_word, code};
use crate::model::{Condition, VariableId};
use crate::sim::Command;

pub const ABOUT: About = About {
    rule: Rule::LostRelease,
    severity: Severity::Warning,
    summary: "A state waits for `released(b)`, and can be active with the button already up.",
    explanation: "`released(b)` holds for one tick. If another transition takes that tick, or the state \
        is not active on it, the release is lost, and the machine acts as if the button were still \
        down. Write `not b`, which holds for as long as it is up.\n\nIt is reported only if every \
        transition of a tick that leads out of the state needs the release, and no run gets there \
        without holding the button on the way. For this rule the button changes only just before a \
        tick. In Unity and Godot files it is a note.",
    example: "\
initial: up
params: {key: button}
states: [up, down, repeating]
transitions:
  - {from: down, to: repeating, after: 2s}
  - {from: up, to: down, when: pressed(key)}
  - {from: [down, repeating], to: up, when: released(key)}
",
    check: Check::Here(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let machine = cx.machine;
    let edges =
        machine.transitions.iter().flat_map(|transition| transition.guard.condition.edges());
    let mut buttons: Vec<VariableId> =
        edges.filter(|&(_, is_press)| !is_press).map(|(button, _)| button).collect();
    buttons.sort_unstable();
    buttons.dedup();
    let search =
        |button| cx.decide(ABOUT.rule, Subject::Machine, || findings(cx, button).map(Some));
    buttons.into_iter().filter_map(search).flatten().collect()
}

/// The transitions of a tick that lead from a leaf to another state.
fn ways_out(cx: &Context, leaf: StateId) -> Vec<TransitionId> {
    let machine = cx.machine;
    let mut ways: Vec<TransitionId> =
        machine.lineage(leaf).flat_map(|state| machine.outgoing(state)).collect();
    ways.retain(|&id| {
        let (transition, is_closed) =
            (&machine[id], |&closed: &StateId| machine.is_within(leaf, closed));
        let stays = transition.movement == Move::Internal || transition.movement == Move::To(leaf);
        transition.answers(None) && !stays && !transition.closed_in.iter().any(is_closed)
    });
    ways
}

fn findings(cx: &Context, button: VariableId) -> Decided<Vec<Finding>> {
    let (machine, system) = (cx.machine, cx.system()?);
    let released = system.button_edge(button, false, Pass::First)?;
    let waits_for_it = |leaf: StateId| {
        let ways = ways_out(cx, leaf);
        Ok(!ways.is_empty() && !holds_for_any(ways, |id| Ok(!system.requires(id, released)?))?)
    };
    let suspects = those(
        machine.state_ids().filter(|&it| machine[it].is_leaf() && !machine[it].is_final),
        waits_for_it,
    )?;
    if suspects.is_empty() {
        return Ok(Vec::new());
    }
    let reach_in = |environment: Environment| -> Decided<Reach> {
        let system =
            System::new(system.inventory.clone(), &environment, &Precision::Full, &system.budget)?;
        Ok(Reach::new(Rc::new(system), &environment))
    };
    let (mut unpressed, mut polled) = (cx.environment.clone(), cx.environment.clone());
    unpressed.never_sets.push(button);
    polled.polled_buttons.push(button);
    let (unpressed, polled) = (reach_in(unpressed)?, reach_in(polled)?);
    let search = |leaf: StateId| {
        if unpressed.enters(leaf)? { Ok(None) } else { finding(cx, &polled, leaf, button) }
    };
    Ok(suspects
        .into_iter()
        .filter_map(|leaf| cx.decide(ABOUT.rule, Subject::State(leaf), || search(leaf)))
        .collect())
}

fn finding(
    cx: &Context,
    reach: &Reach,
    leaf: StateId,
    button: VariableId,
) -> Decided<Option<Finding>> {
    let (machine, system) = (cx.machine, &reach.system);
    let tick = Query::new(
        Act::Tick,
        system.minus(system.active(leaf)?, system.is_set(Quantity::Input(button))?)?,
    );
    let Some(run) = reach.find(system.before(Query { forgets_inputs: true, ..tick })?, None)?
    else {
        return Ok(None);
    };
    let mut witness = Witness::new(reach, run);
    witness.step_as(tick)?;
    let thief = witness.runner().taken().next();
    witness.run(Command::TICK)?;
    witness.expect_state_near(leaf);
    witness.expect_that(Condition::Flag(button).negated());

    let (name, ways) = (as_word(&machine[button].name), ways_out(cx, leaf));
    let [released, is_up] =
        [format!("released({name})"), format!("not {name}")].map(|text| code(&text));
    let message = format!(
        "{} waits for {released}, and can be active with {} already up",
        cx.name(leaf),
        cx.variable(button)
    );
    let mut finding = ABOUT
        .finding(message)
        .label(machine[ways[0]].span, "this holds only on the tick of the release");
    if let Some((thief, _)) = thief {
        finding = finding.label(machine[thief].span, "this is taken with the button up");
    }
    let finding = finding
        .help(format!("write {is_up} in place of {released}"))
        .states([leaf])
        .transitions(ways);
    let finding = finding.subject(&machine[button].name);
    Ok(Some(finding.witness(cx.script(witness)?)))
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages, quiet_with, witness};

    #[test]
    fn another_transition_takes_the_tick_of_the_release() {
        assert_eq!(
            messages(&ABOUT, &[]),
            ["repeating waits for `released(key)`, and can be active with `key` already up"]
        );
        assert!(
            witness(&ABOUT, &[])
                .ends_with("release key\ntick 2\nexpect state repeating\nexpect that not key\n")
        );
    }

    #[test]
    fn near_misses() {
        quiet_with(&ABOUT, &[("released(key)", "not key")]);
        quiet_with(&ABOUT, &[("after: 2s", "after: 2s, when: key")]);
        quiet_with(
            &ABOUT,
            &[("after: 2s}", "after: 2s}\n  - {from: repeating, to: up, after: 5s}")],
        );
        quiet_with(&ABOUT, &[("when: pressed(key)", "on: prompt")]);
    }
}
