use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::model::{Condition, Kind, Machine, Value, VariableId};

pub const ABOUT: About = About {
    rule: Rule::Chatter,
    severity: Severity::Note,
    summary: "Two states swap at one threshold, with no dead band and no `after`.",
    explanation: "A value that hovers at the threshold, as a speed from a physics engine or a stick \
        does, makes them swap every few frames. Switch back at a lower value than you switch forward, \
        or give one transition an `after` or a `for`.",
    example: "\
initial: idle
params: {speed: float}
states: [idle, run]
transitions:
  - {from: idle, to: run, when: speed > 10}
  - {from: run, to: idle, when: speed <= 10}
",
    check: Check::Here(check),
};

/// A parameter and the value it is compared with.
type Threshold = (VariableId, Value);

/// Those of a plain move that needs no event or time.
fn thresholds(machine: &Machine, id: TransitionId) -> Vec<Threshold> {
    let transition = &machine[id];
    let mut found = Vec::new();
    let waits =
        transition.after.longest() > 0 || transition.held_for.is_some() || transition.needs_luck();
    if matches!(transition.movement, Move::To(_)) && transition.answers(None) && !waits {
        transition.guard.condition.for_each_term(&mut |term| match *term {
            Condition::Compare(id, comparison, value)
                if !comparison.is_equality() && !machine[id].is_var =>
            {
                found.push((id, value));
            }
            _ => {}
        });
    }
    found
}

fn check(cx: &Context) -> Vec<Finding> {
    let machine = cx.machine;
    let thresholds: Vec<Vec<Threshold>> =
        machine.transition_ids().map(|id| thresholds(machine, id)).collect();
    let plain_target = |id: TransitionId| {
        machine[id]
            .movement
            .target()
            .filter(|&target| !thresholds[id.index()].is_empty() && !machine[target].instant)
    };
    let mut reported = FxHashSet::default();
    let mut findings = Vec::new();
    for there in machine.transition_ids() {
        let Some(target) = plain_target(there) else { continue };
        for back in machine.outgoing(target) {
            let is_source = |&state: &StateId| match machine[there].wildcard {
                true => machine.wildcard_covers(there, state),
                false => machine[there].from.contains(&state),
            };
            let Some(source) = plain_target(back).filter(is_source) else { continue };
            let pair = (source.min(target), source.max(target));
            if source == target
                || reported.contains(&pair)
                || cx.allows(ABOUT.rule, &[source, target], &[there, back])
            {
                continue;
            }
            let swap = Swap { source, target, there, back };
            let search = || {
                first_answer(&thresholds[there.index()], |&threshold| swap.search(cx, threshold))
            };
            if let Some(finding) = cx.decide(ABOUT.rule, Subject::Transition(there), search) {
                reported.insert(pair);
                findings.push(finding);
            }
        }
    }
    findings
}

/// A move there with a parameter in one interval, and back with it in another.
struct Swap {
    source: StateId,
    target: StateId,
    there: TransitionId,
    back: TransitionId,
}

impl Swap {
    /// Tries the intervals that lie on either side of a threshold, both ways round. A float's
    /// single value is no dead band, so the intervals on both sides of it are neighbours too.
    fn search(&self, cx: &Context, (variable, value): Threshold) -> Decided<Option<Finding>> {
        let system = cx.system()?;
        let Some(id) = system.register_of(variable) else { return Ok(None) };
        let [below, at, above] =
            [-1, 0, 1].map(|offset| system[id].interval_of(value.rank() + offset));
        let across =
            matches!(cx.machine[variable].kind, Kind::Float { .. }).then_some((below, above));
        let pairs =
            across.into_iter().chain([(below, at), (at, above)]).filter(|(low, high)| low != high);
        first_answer(pairs.flat_map(|(low, high)| [(high, low), (low, high)]), |(one, other)| {
            let [one, other] =
                [one, other].map(|interval| system[id].number.exactly(system, interval));
            // A tick that takes an edge with the parameter `inside`, and would not with it `outside`.
            let tick = |edge, source, inside, outside, after| {
                let when = system.not(system.given(system.guard(edge)?, outside)?)?;
                let query = Query { is_quiet: true, ..Query::new(Act::Tick, after) };
                system.given(
                    system.before(query.with(Probe::Takes {
                        edge,
                        source: Some(source),
                        when,
                        rival: None,
                    }))?,
                    inside,
                )
            };
            let second = tick(self.back, self.target, other?, one?, system.active(self.source)?)?;
            let first = tick(self.there, self.source, one?, other?, second)?;
            self.finding(
                cx,
                (variable, value),
                system.and(first, one?.set())?,
                system.and(second, other?.set())?,
            )
        })
    }

    fn finding(
        &self,
        cx: &Context,
        (variable, value): Threshold,
        first: Set,
        second: Set,
    ) -> Decided<Option<Finding>> {
        let (machine, reach) = (cx.machine, cx.reach()?);
        let Some(run) = reach.find(first, None)? else { return Ok(None) };
        let mut witness = Witness::through(reach, Step { run, act: Act::Tick, set: first })?;
        witness.expect_state_near(self.target);
        witness.step(Act::Tick, second)?;
        witness.source_of(self.back)?;
        witness.expect_state_near(self.source);
        let states = [self.source, self.target];
        let (name, value) = (cx.variable(variable), machine[variable].spell(value));
        let finding = ABOUT
            .finding(format!("{} swap whenever {name} wavers around {value}", cx.names(&states)))
            .label(machine[self.there].span, cx.arrow(self.source, self.there))
            .label(machine[self.back].span, cx.arrow(self.target, self.back))
            .help("leave a gap between the two thresholds, or let one of the states last")
            .states(states)
            .transitions([self.there, self.back]);
        Ok(Some(finding.witness(cx.script(witness)?)))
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
