use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::analysis::logic::{Register, Set, role};
use crate::analysis::runs::Step;
use crate::model::{Comparison, Condition, Kind, Move, TransitionId, Value, VariableId};

pub const ABOUT: About = About {
    rule: Rule::Chatter,
    severity: Severity::Note,
    summary: "Two states swap at one threshold, with no dead band and no `after`.",
    explanation: "A value that hovers at the threshold, as a speed from a physics engine or a stick \
        does, makes them swap every few frames. Switch back at a lower value than you switch forward, \
        or give one transition an `after`.",
    example: "\
initial: idle
params: {speed: float}
states: [idle, run]
transitions:
  - {from: idle, to: run, when: speed > 10}
  - {from: run, to: idle, when: speed <= 10}
",
    check: Check::SomeRuns(check),
};

/// A parameter and the value it is compared with.
type Threshold = (VariableId, Value);

/// Those of a plain move that needs no event, trigger or time.
fn thresholds(cx: &Context, id: TransitionId) -> Vec<Threshold> {
    let transition = &cx.machine[id];
    let mut found = Vec::new();
    if matches!(transition.movement, Move::To(_))
        && transition.event.is_none()
        && transition.after == 0
    {
        transition.guard.condition.for_each_term(&mut |term| match *term {
            Condition::Compare(id, comparison, value)
                if !Comparison::is_equality(comparison) && !cx.machine[id].is_var =>
            {
                found.push((id, value));
            }
            _ => {}
        });
    }
    found
}

fn check(cx: &Context) -> Vec<Finding> {
    let (machine, space) = (cx.machine, cx.space);
    let thresholds: Vec<Vec<Threshold>> =
        machine.transition_ids().map(|id| thresholds(cx, id)).collect();
    let mut reported = FxHashSet::default();
    let mut findings = Vec::new();
    for (there, step) in cx.steps_taking(|id| !thresholds[id.index()].is_empty()) {
        let (source, target) = (cx.runs.source(&step), cx.runs.destination(&step));
        for landing in cx.runs.landings(&step).into_iter().filter(|_| source != target) {
            for branch in cx.choices.table(landing.situation).on_tick() {
                let returns = |&id: &TransitionId| {
                    machine[id].movement == Move::To(source) && !thresholds[id.index()].is_empty()
                };
                let Some(back) = branch.transition.filter(returns) else { continue };
                if cx.allows(ABOUT.rule, &[source, target], &[there, back]) {
                    continue;
                }
                for &threshold in &thresholds[there.index()] {
                    let Some(register) = space.register_of(&machine[threshold.0]) else { continue };
                    for cells in neighbours(register, threshold.1) {
                        let swap = Swap { step: &step, there, back, register, cells, threshold };
                        let (first, second) = swap.sets(cx, branch.taken);
                        if !first.is_empty()
                            && reported.insert((source.min(target), source.max(target)))
                        {
                            findings.extend(swap.finding(cx, first, second));
                        }
                    }
                }
            }
        }
    }
    findings
}

/// The pairs of cells that lie on either side of a threshold, both ways round. A float's single
/// value is no dead band, so the cells on both sides of it are neighbours too.
fn neighbours(register: &Register, threshold: Value) -> Vec<(u64, u64)> {
    let [below, at, above] = [-1, 0, 1].map(|offset| register.cell_of(threshold.rank() + offset));
    let is_float = matches!(register.variable.kind, Kind::Float { .. });
    let across = is_float.then_some((below, above));
    let pairs =
        across.into_iter().chain([(below, at), (at, above)]).filter(|(low, high)| low != high);
    pairs.flat_map(|(low, high)| [(high, low), (low, high)]).collect()
}

/// A move there with the parameter in one cell, and back with it in the other.
struct Swap<'a> {
    step: &'a Step,
    there: TransitionId,
    back: TransitionId,
    register: &'a Register<'a>,
    cells: (u64, u64),
    threshold: Threshold,
}

impl Swap<'_> {
    /// The sets for the two ticks, in which nothing but the parameter decides.
    fn sets(&self, cx: &Context, back_taken: Set) -> (Set, Set) {
        let (space, register, (one, other)) = (cx.space, self.register, self.cells);
        let only_in = |set: Set, id: TransitionId, inside: u64, outside: u64| {
            let still = space.cleared(
                space.minus(set, register.given(space, cx.choices.guard(id), outside)),
                role::TRIGGER,
            );
            register.given(space, still, inside)
        };
        let second = only_in(back_taken, self.back, other, one);
        let first = only_in(cx.runs.pull_back(self.step, second), self.there, one, other);
        let placed = |set, cell| {
            space.with_none_of(space.and(set, register.within(space, cell..=cell)), role::TRIGGER)
        };
        (placed(first, one), placed(second, other))
    }

    fn finding(&self, cx: &Context, first: Set, second: Set) -> Option<Finding> {
        let machine = cx.machine;
        let witness = cx.show(ABOUT.rule, |run| {
            run.follow(&cx.runs.plan_through(self.step, first, None)?)?;
            run.expect_state()?;
            run.take(self.back, second)?;
            run.expect_state()
        })?;
        let states = [cx.runs.source(self.step), cx.runs.destination(self.step)];
        let (variable, value) = self.threshold;
        let (name, value) = (cx.variable(variable), machine[variable].spell(value));
        let finding = Finding::new(
            ABOUT.rule,
            format!("{} swap whenever {name} wavers around {value}", cx.names(&states)),
        )
        .label(machine[self.there].span, cx.arrow(states[0], self.there))
        .label(machine[self.back].span, cx.arrow(states[1], self.back))
        .help("leave a gap between the two thresholds, or let one of the states last")
        .states(states)
        .transitions([self.there, self.back]);
        Some(finding.witness(witness))
    }
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages, quiet_with, witness};

    #[test]
    fn one_threshold() {
        assert_eq!(messages(&ABOUT, &[]), ["idle and run swap whenever `speed` wavers around 10"]);
        assert_eq!(messages(&ABOUT, &[("<= 10", "< 10")]).len(), 1);
        assert_eq!(
            witness(&ABOUT, &[]),
            "set speed = 11\ntick\nexpect state run\nset speed = 10\ntick\nexpect state idle\n"
        );
    }

    #[test]
    fn near_misses() {
        quiet_with(&ABOUT, &[("<= 10", "< 9")]);
        quiet_with(&ABOUT, &[("<= 10", "<= 10, after: 0.1")]);
        quiet_with(&ABOUT, &[("float", "int"), ("<= 10", "< 10")]);
    }
}
