use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::analysis::logic::{Set, role};
use crate::analysis::runs::{Landing, Step};
use crate::model::name::{as_word, code};
use crate::model::{Move, StateId, TransitionId, VariableId};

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
    check: Check::SomeRuns(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let machine = cx.machine;
    let presses = |id: TransitionId| {
        machine[id].guard.condition.edges().into_iter().filter(|&(_, is_press)| is_press)
    };
    let has_press: Vec<bool> =
        machine.transition_ids().map(|id| presses(id).next().is_some()).collect();
    if !has_press.contains(&true) {
        return Vec::new();
    }
    let mut reported = FxHashSet::default();
    let mut findings = Vec::new();
    for (first, step) in cx.steps_taking(|id| has_press[id.index()]) {
        let state = cx.runs.destination(&step);
        for landing in
            cx.runs.landings(&step).into_iter().filter(|_| state != cx.runs.source(&step))
        {
            for branch in cx.choices.table(landing.situation).on_tick() {
                let Some(second) = branch.transition.filter(|&id| changes_state(cx, state, id))
                else {
                    continue;
                };
                if cx.allows(ABOUT.rule, &[cx.runs.source(&step), state], &[first, second]) {
                    continue;
                }
                for (button, _) in presses(first) {
                    let carry = Carry { step: &step, landing, first, second, button };
                    let (press, hold) = carry.sets(cx, branch.taken);
                    if !press.is_empty()
                        && reported.insert((machine[first].span, machine[second].span))
                    {
                        findings.extend(carry.finding(cx, press, hold));
                    }
                }
            }
        }
    }
    findings
}

fn changes_state(cx: &Context, state: StateId, id: TransitionId) -> bool {
    let movement = cx.machine[id].movement;
    movement != Move::Internal && movement.target() != Some(state)
}

/// A press that may carry over into a second transition.
struct Carry<'a> {
    step: &'a Step,
    landing: Landing,
    first: TransitionId,
    second: TransitionId,
    button: VariableId,
}

impl Carry<'_> {
    /// Where the first and the second tick take their transitions only because of the button.
    fn sets(&self, cx: &Context, second_taken: Set) -> (Set, Set) {
        let space = cx.space;
        let Some(button) = space.register_of(&cx.machine[self.button]) else {
            return (Set::NONE, Set::NONE);
        };
        let needs_it =
            |id| space.minus(space.bit(button.level), button.given(space, cx.choices.guard(id), 0));
        let hold = space.and(second_taken, needs_it(self.second));
        let after = space.lowered(space.exists(hold, role::INPUTS), role::CUE);
        let press = space.minus(needs_it(self.first), button.twin(space));
        (space.and(cx.runs.pull_back(self.step, after), press), hold)
    }

    fn finding(&self, cx: &Context, press: Set, hold: Set) -> Option<Finding> {
        let machine = cx.machine;
        let witness = cx.show(ABOUT.rule, |run| {
            run.follow(&cx.runs.plan_through(self.step, press, Some(self.landing.time))?)?;
            run.expect_state()?;
            run.take(self.second, hold)?;
            run.expect_state()
        })?;
        let (source, state) = (cx.runs.source(self.step), self.landing.situation.state);
        let (first, second) = (cx.arrow(source, self.first), cx.arrow(state, self.second));
        let pressed = code(&format!("pressed({})", as_word(&machine[self.button].name)));
        let message = format!(
            "one press of {} takes {first}, and {second} on the next tick",
            cx.variable(self.button)
        );
        let finding = Finding::new(ABOUT.rule, message)
            .label(machine[self.second].span, "still held, so this is taken too")
            .label(machine[self.first].span, "the press")
            .help(format!("write {pressed} in both, or give the second an `after`"))
            .states([source, state])
            .transitions([self.first, self.second]);
        Some(finding.witness(witness))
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
