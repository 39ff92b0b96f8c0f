use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::analysis::system::Quantity;
use crate::model::VariableId;
use crate::model::name::{as_word, code};

pub const ABOUT: About = About {
    rule: Rule::HeldButton,
    severity: Severity::Warning,
    summary: "One press of a button changes the state twice.",
    explanation: "`pressed(b)` changes the state, and the new state has a transition that asks only \
        whether `b` is held. No player lets go within a tick, so it is taken at once: the key that \
        starts the game also jumps. Write `pressed(b)` there too, or give it an `after`.",
    example: "\
initial: menu
params: {space: button}
states: [menu, stand, jump]
transitions:
  - {from: menu, when: pressed(space), to: stand}
  - {from: stand, when: space, to: jump}
",
    check: Check::Here(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let machine = cx.machine;
    let moves = machine
        .transition_ids()
        .filter(|&id| machine[id].answers(None) && machine[id].movement != Move::Internal);
    let mut presses: Vec<(VariableId, TransitionId)> = Vec::new();
    for id in moves.clone() {
        let edges = machine[id].guard.condition.edges().into_iter();
        presses.extend(edges.filter(|&(_, is_press)| is_press).map(|(button, _)| (button, id)));
    }
    presses.sort_unstable();
    let mut reported = FxHashSet::default();
    let mut findings = Vec::new();
    for presses in presses.chunk_by(|a, b| a.0 == b.0) {
        let button = presses[0].0;
        let holders =
            || those(moves.clone(), |id| Ok(!hold(cx.system()?, id, button)?.is_empty())).map(Some);
        for second in cx.decide(ABOUT.rule, Subject::Machine, holders).unwrap_or_default() {
            for &(_, first) in presses {
                let carry = Carry { first, second, button };
                if let Some(finding) =
                    cx.decide(ABOUT.rule, Subject::Transition(second), || carry.search(cx))
                    && reported.insert((machine[first].span, machine[second].span))
                {
                    findings.push(finding);
                }
            }
        }
    }
    findings
}

/// Where a transition's condition holds only because a button is still held.
fn hold(system: &System, id: TransitionId, button: VariableId) -> Decided<Set> {
    system.and(system.needing(id, button)?, system.is_set(Quantity::WasHeld(button))?)
}

/// A press that may carry over into a second transition.
struct Carry {
    first: TransitionId,
    second: TransitionId,
    button: VariableId,
}

impl Carry {
    fn search(&self, cx: &Context) -> Decided<Option<Finding>> {
        let machine = cx.machine;
        let target = machine[self.first].movement.target();
        let follows = |&state: &StateId| {
            let is_led_to = target
                .is_none_or(|it| machine.is_within(state, it) || machine.is_within(it, state));
            is_led_to && machine[self.second].movement.target() != Some(state)
        };
        first_answer(machine.sources(self.second).filter(follows), |state| {
            let counts = |&source: &StateId| {
                source != state
                    && !cx.allows(ABOUT.rule, &[source, state], &[self.first, self.second])
            };
            first_answer(machine.sources(self.first).filter(counts), |source| {
                self.finding(cx, source, state)
            })
        })
    }

    fn finding(&self, cx: &Context, source: StateId, state: StateId) -> Decided<Option<Finding>> {
        let (machine, reach, system) = (cx.machine, cx.reach()?, cx.system()?);
        let held = Probe::Takes {
            edge: self.second,
            source: Some(state),
            when: hold(system, self.second, self.button)?,
            rival: None,
        };
        let second_tick = system.before(Query::new(Act::Tick, Set::ALL).with(held))?;
        let between = system
            .downward_closure(system.exists(second_tick, system.bits.inputs)?, system.bits.cues)?;
        let when = system.minus(
            system.needing(self.first, self.button)?,
            system.is_set(Quantity::WasHeld(self.button))?,
        )?;
        let press = Probe::Takes { edge: self.first, source: Some(source), when, rival: None };
        let Some(step) = reach.find_step([Act::Tick], press, between)? else { return Ok(None) };

        let mut witness = Witness::through(reach, step)?;
        witness.expect_state_near(state);
        witness.step(Act::Tick, second_tick)?;
        witness.source_of(self.second)?;
        witness.expect_state_near(machine[self.second].movement.target().unwrap_or(state));
        let (first, second) = (cx.arrow(source, self.first), cx.arrow(state, self.second));
        let pressed = code(&format!("pressed({})", as_word(&machine[self.button].name)));
        let message = format!(
            "one press of {} takes {first}, and {second} on the next tick",
            cx.variable(self.button)
        );
        let finding = ABOUT
            .finding(message)
            .label(machine[self.second].span, "still held, so this is taken too")
            .label(machine[self.first].span, "the press")
            .help(format!("write {pressed} in both, or give the second an `after`"))
            .states([source, state])
            .transitions([self.first, self.second]);
        Ok(Some(finding.witness(cx.script(witness)?)))
    }
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{quiet_with, witness};

    #[test]
    fn the_witness_holds_the_button() {
        assert_eq!(
            witness(&ABOUT, &[]),
            "press space\ntick\nexpect state stand\ntick\nexpect state jump\n"
        );
    }

    #[test]
    fn near_misses() {
        quiet_with(&ABOUT, &[("when: space", "when: pressed(space)")]);
        quiet_with(&ABOUT, &[("when: space", "when: not space")]);
        quiet_with(&ABOUT, &[("when: space", "when: space, after: 0.2")]);
        quiet_with(&ABOUT, &[("to: jump", "do: charge")]);
    }
}
