use rustc_hash::{FxHashMap, FxHashSet};

use super::prelude::*;
use crate::lint::shared::PassedOver;
use crate::model::limits;
use crate::script;
use crate::sim::{self, Observer, Session};

pub const ABOUT: About = About {
    rule: Rule::StackMisuse,
    severity: Severity::Error,
    summary: "A `push` or `pop` is passed over only because of the stack.",
    explanation: "A `pop` with nothing suspended is passed over, and so is a `push` with 8 states \
        suspended. A full stack nearly always means a leak: a pushed state is left with `to`, so the \
        one below it is never resumed. Leave it with `pop` or `reset`. A leak is reported once, however many \
        pushes it blocks.",
    example: "\
initial: menu
states: [menu, play, paused]
transitions:
  - {from: menu, on: start, to: play}
  - {from: play, on: pause, push: paused}
  - {from: paused, on: pause, pop: true}
  - {from: paused, on: quit, to: menu}
",
    check: Check::Here(check),
};

/// Each source from which a run passes over a transition, nearest first.
pub fn passed_over<'c>(cx: &'c Context) -> &'c [PassedOver] {
    cx.shared.passed_over.get_or_init(|| {
        let machine = cx.machine;
        let uses_stack =
            |&id: &TransitionId| matches!(machine[id].movement, Move::Push(_) | Move::Pop);
        let ways = machine
            .transition_ids()
            .filter(uses_stack)
            .flat_map(|id| machine.sources(id).map(move |source| (id, source)));
        let find = |(transition, source)| {
            cx.decide(ABOUT.rule, Subject::Transition(transition), || {
                let (reach, probe) = (cx.reach()?, Probe::PassesOver { edge: transition, source });
                let step = reach.find_step(reach.acts_for(transition), probe, Set::ALL)?;
                Ok(step.map(|step| PassedOver { transition, source, step }))
            })
        };
        let mut found: Vec<PassedOver> = ways.filter_map(find).collect();
        found.sort_by_key(|it| it.step.run);
        found
    })
}

fn check(cx: &Context) -> Vec<Finding> {
    let (mut reported, mut causes) = (FxHashSet::default(), FxHashSet::default());
    let mut findings = Vec::new();
    for case in
        passed_over(cx).iter().filter(|it| !cx.allows(ABOUT.rule, &[it.source], &[it.transition]))
    {
        if reported.insert(case.transition)
            && let Some((finding, cause)) =
                cx.decide(ABOUT.rule, Subject::Transition(case.transition), || {
                    finding(cx, case).map(Some)
                })
            && causes.insert(cause)
        {
            findings.push(finding);
        }
    }
    findings
}

/// With the transition that is its cause: the `pop`, the leak, or the `push` that piles up.
fn finding(
    cx: &Context,
    &PassedOver { transition: id, source, step }: &PassedOver,
) -> Decided<(Finding, TransitionId)> {
    let machine = cx.machine;
    let mut witness = Witness::new(cx.reach()?, step.run);
    witness.expect_state_near(source);
    witness.step(step.act, step.set)?;
    witness.expect_state_near(source);
    let script = cx.script(witness)?;
    let pile = if machine[id].movement == Move::Pop {
        Pile::default()
    } else {
        Pile::in_script(cx, &script)
    };
    let (cause, help) = match (machine[id].movement, pile.leak) {
        (Move::Pop, _) => (
            "no state is suspended".to_owned(),
            format!("enter {} with `push`, or add `allow: stack-misuse` if a fallback is meant", cx.name(source)),
        ),
        (_, leak) => (
            format!("{} states are already suspended", limits::STACK_DEPTH),
            match leak {
                None => "pushes can pile up with no pop between them: limit them with a var",
                Some(_) => "leave a pushed state with `pop` or `reset`: `to` keeps the one below it suspended",
            }
            .to_owned(),
        ),
    };
    let mut finding = ABOUT
        .finding(format!("{} is passed over when {cause}", cx.arrow(source, id)))
        .label(machine[id].span, "passed over");
    if let Some(leak) = pile.leak {
        finding = finding.label(machine[leak].span, "the leak: this goes back without a pop");
    }
    let busiest =
        pile.pushes.into_iter().max_by_key(|&(push, count)| (count, push)).map(|(push, _)| push);
    Ok((
        finding.help(help).states([source]).transitions([id]).witness(script),
        pile.leak.or(busiest).unwrap_or(id),
    ))
}

/// How a run fills the stack.
#[derive(Default)]
struct Pile {
    first_depths: FxHashMap<StateId, usize>,
    /// The first `to` that leads back to a state which was visited on a lower stack.
    leak: Option<TransitionId>,
    /// How often each was taken.
    pushes: FxHashMap<TransitionId, u64>,
}

impl Pile {
    fn in_script(cx: &Context, text: &str) -> Self {
        let mut pile = Self::default();
        if let Ok(script) = script::parse::parse_in(text, cx.scope()) {
            _ = Session::new(cx.machine).play(&script, &mut pile);
        }
        pile
    }
}

impl Observer for Pile {
    fn after(&mut self, step: &sim::Step) {
        let (runner, depth) = (step.runner, step.runner.snapshot().suspended.len());
        let Some(top) = runner.active_states().next() else { return };
        let is_back = *self.first_depths.entry(top).or_insert(depth) < depth;
        for (id, source) in runner.taken() {
            match runner.machine()[id].movement {
                Move::To(_) if is_back && !runner.machine().is_within(source, top) => {
                    self.leak = self.leak.or(Some(id))
                }
                Move::Push(_) => *self.pushes.entry(id).or_default() += 1,
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages, quiet_with};

    #[test]
    fn both_ends_of_the_stack() {
        assert_eq!(
            messages(&ABOUT, &[]),
            ["play → push paused is passed over when 8 states are already suspended"]
        );
        assert_eq!(
            messages(&ABOUT, &[("push:", "to:")]),
            ["paused → pop is passed over when no state is suspended"]
        );
    }

    #[test]
    fn a_leak_is_one_finding_however_many_pushes_it_blocks() {
        let more =
            "to: menu}\n  - {from: play, on: map, push: map}\n  - {from: map, on: map, pop: true}";
        assert_eq!(messages(&ABOUT, &[("paused]", "paused, map]"), ("to: menu}", more)]).len(), 1);
    }

    #[test]
    fn near_misses() {
        quiet_with(&ABOUT, &[("to: menu", "reset: menu")]);
    }
}
