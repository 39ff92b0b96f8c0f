use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::analysis::cycles::{self, Cycle};
use crate::analysis::logic::{Set, role};
use crate::analysis::runs::Act;
use crate::model::name::counted;
use crate::model::{Condition, Kind, Move, Origin, StateId};

pub const ABOUT: About = About {
    rule: Rule::Flicker,
    severity: Severity::Warning,
    summary: "With the inputs held still, the state changes or restarts on every tick, for ever.",
    explanation: "The conditions around a cycle all hold at once, so no animation gets past its first \
        frame and `enter` and `exit` run all the time. Make two of the conditions exclusive, or give one \
        transition an `after`. For a button, use `pressed(b)`.\n\nA cycle that needs a trigger, a cue \
        or time is not a flicker, and neither is one that a var brings to an end. Cycles that share a \
        transition are one finding, and in a large tangle of states more may show once the first is fixed.",
    example: "\
initial: idle
params: {speed: float}
states: [idle, run]
transitions:
  - {from: idle, to: run, when: speed > 10}
  - {from: run, to: idle, when: speed >= 10}
",
    check: Check::SomeRuns(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let machine = cx.machine;
    let cycles = cycles::find(&cx.runs, |source, id| cx.allows(ABOUT.rule, &[source], &[id]));
    if !cycles.undecided.is_empty() {
        cx.leave_undecided(ABOUT.rule, cycles.undecided);
    }
    // Flattening makes several transitions of one, and the cycles through them have one cause.
    let mut reported = FxHashSet::default();
    let is_new = |cycle: &&Cycle| {
        let places = cycle.moves.iter().map(|&(_, id)| machine[id].span);
        let is_new = !places.clone().any(|place| reported.contains(&place));
        reported.extend(places.filter(|_| is_new && machine.origin.is_scripted()));
        is_new
    };
    cycles.found.iter().filter(is_new).filter_map(|cycle| finding(cx, cycle)).collect()
}

fn finding(cx: &Context, cycle: &Cycle) -> Option<Finding> {
    let (machine, space) = (cx.machine, cx.space);
    let witness = cx.show(ABOUT.rule, |run| {
        run.follow_towards(&cx.runs.plan_to(cycle.piece, cycle.time, cycle.set)?, cycle.set)?;
        run.prepare(cycle.set)?;
        // Twice round, to show that it comes back to where it was.
        for &(_, id) in cycle.moves.iter().chain(&cycle.moves) {
            run.act(Act::Ticks(1))?;
            (run.taken() == Some(id)).then_some(())?;
        }
        run.expect_path()
    })?;
    let finding =
        Finding::new(ABOUT.rule, "").states(cycle.moves.iter().map(|&(source, _)| source));
    let inputs = space.exists(cycle.set, role::WAS_HELD | role::VAR);
    let message = format!(
        "{} on every tick{}",
        subject(cx, &finding.states),
        cx.clause("while", inputs, Set::ALL)
    );
    let labelled = cycle.moves.iter().fold(
        Finding { message, moves: cycle.moves.clone(), ..finding },
        |finding, &(source, id)| finding.label(machine[id].span, cx.arrow(source, id)),
    );
    Some(
        labelled
            .help(help(cx, cycle))
            .transitions(cycle.moves.iter().map(|&(_, id)| id))
            .witness(witness),
    )
}

fn subject(cx: &Context, states: &[StateId]) -> String {
    match states {
        [only] => format!("{} restarts", cx.name(*only)),
        [_, _] => format!("{} swap", cx.names(states)),
        _ if states.len() > 8 => {
            format!("{} ({}) take turns", counted(states.len(), "state"), cx.names(states))
        }
        _ => format!("{} take turns", cx.names(states)),
    }
}

fn help(cx: &Context, cycle: &Cycle) -> String {
    let machine = cx.machine;
    let read = cycle.moves.iter().flat_map(|&(_, id)| machine[id].guard.condition.variables());
    let is_held = |button| {
        cx.space.is_within(cycle.set, cx.space.condition(machine, &Condition::Flag(button)))
    };
    let button = read.into_iter().find(|&it| machine[it].kind == Kind::Button && is_held(it));
    let restarts =
        cycle.moves.iter().find(|&&(source, id)| machine[id].movement == Move::To(source));
    let delay = match machine.origin {
        Origin::Unity => "an exit time",
        Origin::Godot => "the switch mode At End",
        Origin::Native | Origin::Crossfire => "an `after`",
    };
    match (button, restarts.map(|&(_, id)| machine[id].wildcard), machine.origin) {
        (Some(button), ..) => {
            format!(
                "{} holds on every tick that it is down: `pressed(...)` holds only on the first",
                cx.variable(button)
            )
        }
        (_, Some(true), Origin::Unity) => {
            "turn off Can Transition To Self, or use a trigger".to_owned()
        }
        (_, Some(true), _) => {
            "remove `reenter`, or use a trigger or an event, which fire once".to_owned()
        }
        (_, Some(false), _) => {
            format!("give the transition {delay}, or a condition that holds only once")
        }
        _ => format!("make the conditions exclusive, or give one of the transitions {delay}"),
    }
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{help, messages, messages_in, quiet_with, witness};

    #[test]
    fn names_the_states_and_the_values() {
        assert_eq!(messages(&ABOUT, &[]), ["idle and run swap on every tick while speed > 10"]);
        assert_eq!(
            witness(&ABOUT, &[]),
            "set speed = 11\ntick 4\nexpect path idle -> run -> idle -> run -> idle\n"
        );
    }

    #[test]
    fn near_misses() {
        quiet_with(&ABOUT, &[(">= 10", "<= 10")]);
        quiet_with(&ABOUT, &[(">= 10", ">= 10, after: 2 ticks")]);
        quiet_with(&ABOUT, &[(">= 10", ">= 10 and anim_done")]);
        quiet_with(&ABOUT, &[(">= 10", ">= 10 and go"), ("float", "float, go: trigger")]);
        let counted = ("states:", "vars: {n: {type: int, min: 0, max: 1000}}\nstates:");
        quiet_with(&ABOUT, &[(">= 10", ">= 10 and n < 1000, do: n += 1"), counted]);
    }

    #[test]
    fn pressed_is_advised_only_for_a_button_that_is_held() {
        let advice =
            |condition| help(&ABOUT, &[("float", "float, b: button"), ("> 10", condition)]);
        assert!(advice("> 10 and b").contains("pressed"));
        assert!(advice("> 10 and not b").starts_with("make the conditions exclusive"));
    }

    /// `steps` diamonds in a ring, each with a choice of its own: 2^steps ways round.
    fn ladder(steps: usize, last_condition: &str) -> String {
        let mut text = String::from("initial: s0\nparams:\n  go: bool\n");
        (0..steps).for_each(|it| text += &format!("  p{it}: bool\n"));
        text += "states:\n  start:\n";
        (0..=steps).for_each(|it| text += &format!("  s{it}:\n  l{it}:\n  r{it}:\n"));
        text += "transitions:\n  - {from: start, to: s0, when: go}\n";
        for it in 0..steps {
            text += &format!(
                "  - {{from: s{it}, to: l{it}, when: p{it}}}\n  - {{from: s{it}, to: r{it}, when: else}}\n"
            );
            text += &format!("  - {{from: [l{it}, r{it}], to: s{}}}\n", it + 1);
        }
        text + &format!("  - {{from: s{steps}, to: start, when: {last_condition}}}\n")
    }

    /// A ring whose conditions are `or`s of far-apart inputs: their `and` has no small diagram.
    fn knotted_ring(last_condition: &str) -> String {
        const LENGTH: usize = 200;
        let mut rng = fastrand::Rng::with_seed(1);
        let params: String = (0..60).map(|it| format!("  p{it}: bool\n")).collect();
        let states: String = (0..=LENGTH).map(|it| format!("  s{it}:\n")).collect();
        let mut text = format!("initial: s0\nparams:\n{params}states:\n{states}transitions:\n");
        for it in 0..LENGTH {
            let (one, other) =
                if it == LENGTH / 2 { (0, 1) } else { (rng.usize(..60), rng.usize(..60)) };
            text += &format!("  - {{from: s{it}, to: s{}, when: p{one} or p{other}}}\n", it + 1);
        }
        text + &format!("  - {{from: s{LENGTH}, to: s0, when: {last_condition}}}\n")
    }

    #[test]
    fn conditions_too_knotted_to_join_are_decided_case_by_case() {
        assert_eq!(messages_in(&ABOUT, &knotted_ring("not p0")).len(), 1);
        assert_eq!(messages_in(&ABOUT, &knotted_ring("not p0 and not p1")), [""; 0]);
    }

    #[test]
    fn a_long_cycle_is_one_finding_and_a_far_contradiction_is_none() {
        assert_eq!(messages_in(&ABOUT, &ladder(40, "go")).len(), 1);
        assert_eq!(messages_in(&ABOUT, &ladder(40, "not go")), [""; 0]);
    }
}
