use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::analysis::cycles::{self, Cycle, Excuses};
use crate::analysis::system::{Quantity, RegisterId};
use crate::model::name::counted;
use crate::model::{Kind, VariableId};
use crate::sim::Command;

pub const ABOUT: About = About {
    rule: Rule::Flicker,
    severity: Severity::Warning,
    summary: "With the inputs held still, the state changes or restarts on every tick, for ever.",
    explanation: "The conditions around a cycle all hold at once, so no animation gets past its first \
        frame and `enter` and `exit` run all the time. Make two of the conditions exclusive, or give one \
        transition an `after`. For a button, use `pressed(b)`.\n\nA cycle that needs a trigger, a cue \
        or time is not a flicker, and neither is one that a var brings to an end. Cycles that share a \
        transition are one finding, and in a large tangle of states more may show once the first is fixed. With regions, it \
        is enough that one of them moves on every tick.\n\nIn Unity and Godot files it is a note if a state \
        has a behaviour, or if states swap only while two bools are true together.",
    example: "\
initial: idle
params: {speed: float}
states: [idle, run]
transitions:
  - {from: idle, to: run, when: speed > 10}
  - {from: run, to: idle, when: speed >= 10}
",
    check: Check::Here(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let machine = cx.machine;
    if !machine.transitions.iter().any(|it| it.answers(None) && it.movement != Move::Internal) {
        return Vec::new();
    }
    let excuses = Excuses {
        state: &|state| cx.allows(ABOUT.rule, &[state], &[]),
        transition: &|id| cx.allows(ABOUT.rule, &[], &[id]),
    };
    let cycles = cx
        .decide(ABOUT.rule, Subject::Machine, || Ok(Some(cycles::find(cx.reach()?, excuses))))
        .unwrap_or_default();
    for (cause, states) in cycles.undecided {
        let subjects = states
            .iter()
            .copied()
            .map(Subject::State)
            .chain(states.is_empty().then_some(Subject::Machine));
        subjects.for_each(|subject| _ = cx.decide::<()>(ABOUT.rule, subject, || Err(cause)));
    }
    let finding = |cycle: &Cycle| {
        cx.decide(ABOUT.rule, Subject::State(cycle.moves[0].0), || finding(cx, cycle).map(Some))
    };
    cycles.found.iter().filter_map(finding).collect()
}

fn finding(cx: &Context, cycle: &Cycle) -> Decided<Finding> {
    let (machine, system) = (cx.machine, cx.system()?);
    let mut witness = Witness::new(cx.reach()?, cycle.run);
    witness.prepare(Act::Tick, cycle.set)?;
    // Twice round, to show that it comes back to where it was.
    witness.run(Command::repeat(cycle.lead_in + 2 * cycle.ticks, vec![Command::TICK]))?;
    witness.expect_path(cycle.moves[0].0)?;

    let moved =
        cycle.moves.iter().map(|&(source, id)| target_beside(cx, source, id).unwrap_or(source));
    let states = ABOUT.finding("").states(moved).states;
    let is_fixed = |&id: &RegisterId| match system.quantity(id) {
        Quantity::Innermost(lane) => lane == cycle.lane,
        quantity => matches!(quantity, Quantity::Cue(_)),
    };
    let here = system.bits_at(&cycle.start, system.inventory.ids().filter(is_fixed))?;
    let values = system.exists(system.given(cycle.set, here)?, system.bits.was_held)?;
    let message = format!(
        "{} {}{}",
        subject(cx, &states),
        cx.profile.words.on_every_tick,
        cx.clause("while", values, &cycle.start)?
    );
    let needed = |kind: Kind| {
        // One may be needed only to keep an earlier transition shut.
        let ways_out = cycle.moves.iter().flat_map(|&(source, _)| machine.outgoing(source));
        let ways = cycle.moves.iter().map(|&(_, id)| id).chain(ways_out);
        let read = ways.flat_map(|id| machine[id].guard.condition.variables());
        let read = read.filter(|&id| machine[id].kind == kind && machine[id].is_parameter());
        those(read, |id| system.is_within(values, system.is_set(Quantity::Input(id))?))
    };
    let mut finding =
        ABOUT.finding(message).help(help(cx, cycle, needed(Kind::Button)?.first().copied()));
    for &(source, id) in &cycle.moves {
        finding = finding.label(machine[id].span, cx.arrow(source, id));
    }
    let bools: FxHashSet<VariableId> = needed(Kind::Bool)?.into_iter().collect();
    let finding = match excuse(cx, &states, bools.len()) {
        Some(reason) => finding.excused(reason),
        None => finding,
    };
    let finding = Finding { moves: cycle.moves.clone(), ..finding }.states(states);
    Ok(finding.transitions(cycle.moves.iter().map(|&(_, id)| id)).witness(cx.script(witness)?))
}

/// The target of a move into another region, which leaves its source alone.
fn target_beside(cx: &Context, source: StateId, id: TransitionId) -> Option<StateId> {
    let Move::To(target) = cx.machine[id].movement else { return None };
    cx.machine.lie_side_by_side(source, target).then_some(target)
}

/// Why the scripts of an engine may well keep it from happening.
fn excuse(cx: &Context, states: &[StateId], needed_bools: usize) -> Option<&'static str> {
    if cx.profile.engine.is_none() {
        None
    } else if states.iter().any(|&state| cx.machine[state].has_behaviour) {
        Some("a behaviour of the state may end it")
    } else if states.len() > 1 && needed_bools > 1 {
        Some("it needs two bools to be true together, which scripts often keep apart")
    } else {
        None
    }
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

/// `button` is one that has to be held.
fn help(cx: &Context, cycle: &Cycle, button: Option<VariableId>) -> String {
    let machine = cx.machine;
    let restarts =
        cycle.moves.iter().find(|&&(source, id)| machine[id].movement == Move::To(source));
    let is_from_parent = |&&(source, id): &&(StateId, TransitionId)| matches!(machine[id].movement, Move::To(target) if target != source && machine.is_within(target, source));
    if let [(source, id)] = cycle.moves[..]
        && (is_from_parent(&&(source, id)) || target_beside(cx, source, id).is_some())
        && let Some(target) = machine[id].movement.target()
    {
        return format!(
            "{} is still active in {1}, so it is taken again: add `except: {1}`",
            cx.name(source),
            cx.name(target)
        );
    }
    match (button, restarts.map(|&(_, id)| machine[id].wildcard)) {
        (Some(button), _) => {
            format!(
                "{} holds on every tick that it is down: `pressed(...)` holds only on the first",
                cx.variable(button)
            )
        }
        (None, Some(true)) => cx.profile.help.restart_by_wildcard.to_owned(),
        (None, Some(false)) => cx.profile.help.restart.to_owned(),
        (None, None) => cx.profile.help.flicker.to_owned(),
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
    fn two_compared_parameters_both_get_their_values() {
        let yaml = "
initial: a
params: {x: float, y: {type: float, min: -1, max: 4}}
states: [a, b]
transitions:
  - {from: b, when: x > y, to: a}
  - {from: a, when: y > x, to: b}
  - {from: b, when: x >= 2 and y > x, to: a}";
        assert_eq!(messages_in(&ABOUT, yaml).len(), 1);
        assert!(messages_in(&ABOUT, yaml)[0].starts_with("a and b swap"));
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
    fn inputs_that_are_decided_bit_by_bit_give_a_run_that_cycles() {
        // Five intervals take three bits, so some codes stand for the last one too.
        let ring = knotted_ring("x > 4 and y > 4 and z > 4")
            .replace("params:\n", "params:\n  x: float\n  y: float\n  z: float\n  go: trigger\n");
        let other_cuts: String = (1..=3)
            .map(|it| {
                format!(
                    "  - {{from: s{it}, to: s0, when: go and x > {it} and y > {it} and z > {it}}}\n"
                )
            })
            .collect();
        assert_eq!(messages_in(&ABOUT, &(ring + &other_cuts)).len(), 1);
    }

    #[test]
    fn a_long_cycle_is_one_finding_and_a_far_contradiction_is_none() {
        assert_eq!(messages_in(&ABOUT, &ladder(40, "go")).len(), 1);
        assert_eq!(messages_in(&ABOUT, &ladder(40, "not go")), [""; 0]);
    }
}
