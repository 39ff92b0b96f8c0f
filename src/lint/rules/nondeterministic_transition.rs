use rustc_hash::{FxHashMap, FxHashSet};

use super::prelude::*;
use crate::analysis::choices::Choices;
use crate::model::{Machine, Move, StateId, TransitionId};

pub const ABOUT: About = About {
    rule: Rule::NondeterministicTransition,
    severity: Severity::Error,
    summary: "Two transitions answer the same input under the same condition in different ways.",
    explanation: "They share a source, an event and an `after`, and their conditions mean the same, \
        however they are spelt. Only their order picks one, or the stack if the first is a `push` \
        or a `pop`. Change one condition, or remove one transition.\n\nIt is not reported if the later \
        is `else`, nor where a named source overrides a later `\"*\"`.",
    example: "\
initial: idle
params: {ammo: int}
states: [idle, shoot, throw]
transitions:
  - {from: idle, on: attack, when: ammo > 0, to: shoot}
  - {from: idle, on: attack, when: ammo >= 1, to: throw}
",
    check: Check::Static(check),
};

/// Each later transition with its source and its earlier partner. Equal conditions are equal
/// sets, so a map finds the pairs in linear time.
pub fn pairs(choices: &Choices) -> Vec<(StateId, TransitionId, TransitionId)> {
    let (machine, space) = (choices.machine, choices.space);
    let mut pairs = Vec::new();
    let mut alike: FxHashMap<_, Vec<TransitionId>> = FxHashMap::default();
    for source in machine.state_ids().filter(|&it| machine[it].outgoing.len() > 1) {
        alike.clear();
        for &id in &machine[source].outgoing {
            let later = &machine[id];
            let holds = space.and(choices.guard(id), choices.assumed);
            if holds.is_empty() || space.is_broken() {
                continue;
            }
            let earlier = alike.entry((later.event, later.after, holds)).or_default();
            let clashes = |&&other: &&TransitionId| {
                let first = &machine[other];
                let is_override = later.wildcard && !first.wildcard;
                !is_override && !first.has_outcome_of(later) && first.span != later.span
            };
            let partner = earlier
                .iter()
                .find(clashes)
                .filter(|_| !later.guard.is_else && !is_split(machine, id));
            pairs.extend(partner.map(|&first| (source, first, id)));
            let is_known = |&other: &TransitionId| {
                machine[other].wildcard == later.wildcard && machine[other].has_outcome_of(later)
            };
            // Two outcomes of each kind of source are enough to clash with anything.
            if earlier.iter().filter(|&&it| machine[it].wildcard == later.wildcard).count() < 2
                && !earlier.iter().any(is_known)
            {
                earlier.push(id);
            }
        }
    }
    pairs
}

/// Whether it is the first of several that flattening made of one, which may yet take the others.
fn is_split(machine: &Machine, id: TransitionId) -> bool {
    let next = machine.transitions.get(id.index() + 1);
    machine.origin.is_scripted() && next.is_some_and(|next| next.span == machine[id].span)
}

fn check(cx: &Context) -> Vec<Finding> {
    let machine = cx.machine;
    if !cx.has_all_duplicates {
        cx.leave_undecided(ABOUT.rule, Vec::new());
    }
    let finding = |&(source, first, later): &(StateId, TransitionId, TransitionId)| {
        let (first_text, later_text) = (&machine[first].guard.text, &machine[later].guard.text);
        let cause = match later_text.as_str() {
            "" if first_text.is_empty() => " with no condition".to_owned(),
            _ if first_text == later_text => format!(" when {}", cx.condition(later)),
            _ => " under conditions that mean the same".to_owned(),
        };
        let (one, other) = (cx.arrow(source, first), cx.arrow(source, later));
        let (fate, help) = match machine[first].movement {
            Move::Push(_) | Move::Pop => (
                "this one loses, unless the stack forbids the other",
                "if it is meant as a fallback, start its condition with `else`",
            ),
            _ => (
                "this one always loses",
                "change one of the conditions, or remove one of the transitions",
            ),
        };
        Finding::new(
            ABOUT.rule,
            format!("{one} and {other} are both taken{}{cause}", cx.on_event(later)),
        )
        .label(machine[later].span, fate)
        .label(machine[first].span, "this one comes first")
        .help(help)
        .states([source])
        .transitions([first, later])
    };
    let mut places = FxHashSet::default();
    cx.duplicates
        .iter()
        .filter(|&&(source, first, later)| !cx.allows(ABOUT.rule, &[source], &[first, later]))
        .filter(|&&(.., later)| places.insert(machine[later].span))
        .map(finding)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages, quiet_with};

    #[test]
    fn conditions_are_compared_by_meaning() {
        assert_eq!(
            messages(&ABOUT, &[]),
            [
                "idle → shoot and idle → throw are both taken on attack under conditions that mean the same"
            ]
        );
    }

    #[test]
    fn near_misses() {
        quiet_with(&ABOUT, &[("ammo: int", "ammo: float")]);
        quiet_with(&ABOUT, &[("ammo >= 1", "else and ammo >= 1")]);
        quiet_with(&ABOUT, &[("to: throw", "to: shoot")]);
        quiet_with(&ABOUT, &[("to: throw", "to: throw, after: 1")]);
        quiet_with(
            &ABOUT,
            &[("idle, on: attack, when: ammo >= 1", "\"*\", on: attack, when: ammo >= 1")],
        );
    }
}
