use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::analysis::choices::Branch;
use crate::analysis::runs::{Act, Site};
use crate::model::{Move, TransitionId, limits};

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

/// Each transition that a run passes over, with the nearest place where it does.
pub fn passed_over<'a>(cx: &'a Context) -> Vec<(TransitionId, &'a Site, Branch)> {
    let mut seen = FxHashSet::default();
    let mut found = Vec::new();
    for site in cx.runs.sites() {
        for &branch in &cx.choices.table(site.situation).passed_over {
            let id = branch
                .transition
                .filter(|&id| cx.space.meets(site.set, branch.taken) && seen.insert(id));
            found.extend(id.map(|id| (id, site, branch)));
        }
    }
    found
}

fn check(cx: &Context) -> Vec<Finding> {
    passed_over(cx)
        .into_iter()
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
    let (cause, help) = match machine[id].movement {
        Move::Pop => (
            "no state is suspended".to_owned(),
            format!("enter {} with `push`, or leave it with `to`", cx.name(source)),
        ),
        _ => (
            format!("{} states are already suspended", limits::STACK_DEPTH),
            "leave a pushed state with `pop` or `reset`: `to` keeps the one below it suspended"
                .to_owned(),
        ),
    };
    let mut finding =
        Finding::new(ABOUT.rule, format!("{} is passed over when {cause}", cx.arrow(source, id)))
            .label(machine[id].span, "passed over");
    if let Move::Push(pushed) = machine[id].movement {
        for leak in cx
            .live_from(pushed)
            .into_iter()
            .filter(|&it| matches!(machine[it].movement, Move::To(to) if to != pushed))
        {
            finding = finding
                .label(machine[leak].span, format!("this leaves {} suspended", cx.name(source)));
        }
    }
    Some(finding.help(help).states([source]).transitions([id]).witness(witness))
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
