use rustc_hash::{FxHashMap, FxHashSet};

use super::prelude::*;
use crate::analysis::choices::Branch;
use crate::analysis::runs::{Act, Site};
use crate::model::{Move, StateId, TransitionId, limits};
use crate::sim::{self, Observer, Session, Step};

pub const ABOUT: About = About {
    rule: Rule::StackMisuse,
    severity: Severity::Error,
    summary: "A `push` or `pop` is passed over only because of the stack.",
    explanation: "A `pop` with nothing suspended is passed over, and so is a `push` with 8 states \
        suspended. A full stack nearly always means a leak: a pushed state is left with `to`, so the \
        one below it is never resumed. Leave it with `pop` or `reset`.",
    example: "\
initial: menu
states: [menu, play, paused]
transitions:
  - {from: menu, on: start, to: play}
  - {from: play, on: pause, push: paused}
  - {from: paused, on: pause, pop: true}
  - {from: paused, on: quit, to: menu}
",
    check: Check::SomeRuns(check),
};

/// Each place where a run passes over a transition, nearest first.
pub fn passed_over<'a>(cx: &'a Context) -> Vec<(TransitionId, &'a Site, Branch)> {
    let mut found = Vec::new();
    for site in cx.runs.sites() {
        for &branch in &cx.choices.table(site.situation).passed_over {
            let id = branch.transition.filter(|_| cx.space.meets(site.set, branch.taken));
            found.extend(id.map(|id| (id, site, branch)));
        }
    }
    found
}

fn check(cx: &Context) -> Vec<Finding> {
    let mut reported = FxHashSet::default();
    passed_over(cx)
        .into_iter()
        .filter(|&(id, site, _)| !cx.allows(ABOUT.rule, &[site.situation.state], &[id]))
        .filter(|&(id, ..)| reported.insert(id))
        .filter_map(|(id, site, branch)| finding(cx, id, site, branch))
        .collect()
}

fn finding(cx: &Context, id: TransitionId, site: &Site, branch: Branch) -> Option<Finding> {
    let (machine, source) = (cx.machine, site.situation.state);
    let witness = cx.show(ABOUT.rule, |run| {
        run.follow_towards(&cx.runs.plan_to_site(site, branch.taken)?, branch.taken)?;
        run.expect_state()?;
        run.prepare(branch.taken)?;
        run.act(Act::of(branch.event))?;
        run.expect_state()
    })?;
    let leak = (machine[id].movement != Move::Pop).then(|| leak(cx, &witness)).flatten();
    let (cause, help) = match machine[id].movement {
        Move::Pop => (
            "no state is suspended".to_owned(),
            format!("enter {} with `push`, or add `allow: stack-misuse` if a fallback is meant", cx.name(source)),
        ),
        _ => (
            format!("{} states are already suspended", limits::STACK_DEPTH),
            match leak {
                None => "pushes can pile up with no pop between them: limit them with a var".to_owned(),
                _ => "leave a pushed state with `pop` or `reset`: `to` keeps the one below it suspended".to_owned(),
            },
        ),
    };
    let finding =
        Finding::new(ABOUT.rule, format!("{} is passed over when {cause}", cx.arrow(source, id)))
            .label(machine[id].span, "passed over");
    let finding = leak.into_iter().fold(finding, |it, leak| {
        it.label(machine[leak].span, "the leak: this goes back without a pop")
    });
    Some(finding.help(help).states([source]).transitions([id]).witness(witness))
}

/// The first `to` in a witness that leads back to a state which it visited on a lower stack.
fn leak(cx: &Context, witness: &str) -> Option<TransitionId> {
    let mut watch = LeakWatch::default();
    let script = sim::parse::parse_in(witness, cx.scope()).ok()?;
    Session::start(cx.machine, &mut watch).play(&script, &mut watch).ok()?;
    watch.leak
}

#[derive(Default)]
struct LeakWatch {
    first_depths: FxHashMap<StateId, usize>,
    leak: Option<TransitionId>,
}

impl Observer for LeakWatch {
    fn after(&mut self, step: &Step) {
        let (runner, depth) = (step.runner, step.runner.snapshot().suspended.len());
        let is_back = *self.first_depths.entry(runner.state()).or_insert(depth) < depth;
        let plain =
            runner.taken().find(|&(id, _)| matches!(runner.machine()[id].movement, Move::To(_)));
        self.leak = self.leak.or(plain.filter(|_| is_back).map(|(id, _)| id));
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
    fn near_misses() {
        quiet_with(&ABOUT, &[("to: menu", "reset: menu")]);
    }
}
