use rustc_hash::{FxHashMap, FxHashSet};

use super::prelude::*;
use crate::formats::engine_of;
use crate::lint::shared::Duplicate;
use crate::model::{Amount, Machine, Spread};

pub const ABOUT: About = About {
    rule: Rule::NondeterministicTransition,
    severity: Severity::Error,
    summary: "Two transitions answer the same input under the same condition in different ways.",
    explanation: "They share a source, an event, and their `after`, `before`, `for` and `except`. Their conditions mean the same, \
        however they are spelt. Only their order picks one, or the stack if the first is a `push` \
        or a `pop`. Change one condition, or remove one transition.\n\nIt is not reported if the later \
        is `else`, nor where a named source overrides a later `\"*\"`. In Unity and Godot files it is a warning.",
    example: "\
initial: idle
params: {ammo: int}
states: [idle, shoot, throw]
transitions:
  - {from: idle, on: attack, when: ammo > 0, to: shoot}
  - {from: idle, on: attack, when: ammo >= 1, to: throw}
",
    check: Check::Here(check),
};

/// All that two transitions have to share, but for a source.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Occasion {
    act: Act,
    times: (Spread, Option<Amount>, Option<Amount>),
    /// What is closed at the top level only takes sources away.
    closed_in: Vec<StateId>,
    holds: Set,
}

/// Equal conditions are equal sets, so a map finds the pairs in linear time.
pub fn duplicates(system: &System) -> Decided<Vec<Duplicate>> {
    let machine = system.machine;
    let mut found = Vec::new();
    // By source, where none is for `"*"`.
    let mut earlier: FxHashMap<(Option<StateId>, Occasion), Vec<TransitionId>> =
        FxHashMap::default();
    for later in machine.transition_ids() {
        let (own, holds) = (&machine[later], system.and(system.guard(later)?, system.assumed)?);
        if holds.is_empty() {
            continue;
        }
        let closed_in: Vec<StateId> =
            own.closed_in.iter().copied().filter(|&it| machine[it].parent.is_some()).collect();
        for (act, way) in
            Act::answered_by(own).flat_map(|act| system.instances(later).map(move |way| (act, way)))
        {
            let occasion = Occasion {
                act,
                times: (own.after, own.before, own.held_for),
                closed_in: closed_in.clone(),
                holds,
            };
            // A named source overrides a later `"*"` on purpose, but not the other way round.
            let kinds = [None, way.source].map(|source| earlier.get(&(source, occasion.clone())));
            let mut partners: Vec<TransitionId> =
                kinds.into_iter().flatten().flatten().copied().collect();
            system.budget.charge(1 + partners.len() as u64)?;
            partners.sort_unstable();
            let clash = |first| {
                Some(Duplicate {
                    source: shared_source(machine, first, later, way.source)?,
                    first,
                    later,
                })
            };
            if !own.guard.is_else && !is_split(machine, later) {
                let rivals = partners.into_iter().filter(|&first| {
                    !machine[first].has_outcome_of(own) && machine[first].span != own.span
                });
                found.extend(rivals.filter_map(clash).next());
            }
            // What may miss, or may be drawn later, leaves room for the next.
            if own.chance.is_none() && !own.after.is_range() {
                earlier.entry((way.source, occasion)).or_default().push(later);
            }
        }
    }
    Ok(found)
}

/// One from which both can be taken. One that does not allow the finding is preferred.
fn shared_source(
    machine: &Machine,
    first: TransitionId,
    later: TransitionId,
    named: Option<StateId>,
) -> Option<StateId> {
    let is_open = |id: TransitionId, source: StateId| match machine[id].wildcard {
        true => machine.wildcard_covers(id, source),
        false => !machine[id].closed_in.iter().any(|&closed| machine.is_within(source, closed)),
    };
    let is_shared = |&source: &StateId| is_open(first, source) && is_open(later, source);
    if named.is_some() {
        return named.filter(is_shared);
    }
    let mut shared = machine.top_level_states().filter(is_shared);
    shared.clone().find(|&source| !machine[source].allow.contains(&ABOUT.rule)).or(shared.next())
}

/// Whether it is the first of several that flattening made of one, which may yet take the others.
fn is_split(machine: &Machine, id: TransitionId) -> bool {
    let next = machine.transitions.get(id.index() + 1);
    engine_of(machine).is_some() && next.is_some_and(|next| next.span == machine[id].span)
}

fn check(cx: &Context) -> Vec<Finding> {
    let all = || cx.duplicates.as_ref().map(Some).map_err(|&cause| cause);
    let mut duplicates: Vec<&Duplicate> =
        cx.decide(ABOUT.rule, Subject::Machine, all).into_iter().flatten().collect();
    duplicates.sort_by_key(|duplicate| duplicate.source);
    let mut places = FxHashSet::default();
    duplicates.retain(|it| {
        !cx.allows(ABOUT.rule, &[it.source], &[it.first, it.later])
            && places.insert(cx.machine[it.later].span)
    });
    duplicates.into_iter().map(|duplicate| finding(cx, duplicate)).collect()
}

fn finding(cx: &Context, &Duplicate { source, first, later }: &Duplicate) -> Finding {
    let machine = cx.machine;
    let (first_text, later_text) = (&machine[first].guard.text, &machine[later].guard.text);
    let cause = match later_text.as_str() {
        "" if first_text.is_empty() => " with no condition".to_owned(),
        _ if first_text == later_text => format!(" when {}", cx.condition(later)),
        _ => " under conditions that mean the same".to_owned(),
    };
    let (fate, help) = match machine[first].movement {
        Move::Push(_) | Move::Pop => (
            "this one loses, unless the stack forbids the other",
            "if it is meant as a fallback, start its condition with `else`",
        ),
        _ => ("this one always loses", cx.profile.help.nondeterministic_transition),
    };
    let (one, other) = (cx.arrow(source, first), cx.arrow(source, later));
    ABOUT
        .finding(format!(
            "{one} and {other} are both taken{}{cause}",
            cx.on_shared_event(first, later)
        ))
        .label(machine[later].span, fate)
        .label(machine[first].span, "this one comes first")
        .help(help)
        .states([source])
        .transitions([first, later])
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
