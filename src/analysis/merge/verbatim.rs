//! States whose transitions go by luck or by a knob. What those do is known only for some tunings, and
//! the order of rolls counts, so two such states are alike only if their transitions are one for one.

use crate::model::{Machine, StateId, Transition, TransitionId};

/// All that a leaf and its parents try, in order.
pub fn tried(machine: &Machine, leaf: StateId) -> Vec<TransitionId> {
    let mut edges: Vec<_> = machine.lineage(leaf).flat_map(|it| machine.outgoing(it)).collect();
    edges.sort_unstable();
    edges
}

/// The same, or nothing unless luck or a knob has a say in one of them.
pub fn edges(machine: &Machine, leaf: StateId) -> Vec<TransitionId> {
    let edges = tried(machine, leaf);
    if edges.iter().any(|&id| is_uncertain(machine, &machine[id])) { edges } else { Vec::new() }
}

fn is_uncertain(machine: &Machine, transition: &Transition) -> bool {
    let Transition { after, before, held_for, guard, .. } = transition;
    transition.needs_luck()
        || [Some(after.least), *before, *held_for].iter().flatten().any(|it| it.knob.is_some())
        || guard.condition.variables().into_iter().any(|id| machine[id].is_knob)
}

/// When a transition is taken from `leaf` or its parent, in words: "on hit, when armed, chance 25%".
pub fn occasion(machine: &Machine, id: TransitionId, leaf: StateId) -> String {
    let transition = &machine[id];
    let events = transition.events.iter().map(|&event| format!("on {}", machine[event].name));
    let condition = transition.guard.condition.spell(machine);
    let mut parts: Vec<String> = events.collect();
    parts.extend((condition != "true").then(|| format!("when {condition}")));
    parts.extend(machine.spell_timing(id));
    parts.extend(transition.share.map(|it| format!("weight {}", it.weight.as_weight(machine))));
    parts.extend(transition.closed_in.iter().map(|&it| format!("except {}", machine[it].name)));
    let parents = transition.from.iter().filter(|&&it| it != leaf && machine.is_within(leaf, it));
    parts.extend(parents.map(|&it| format!("from {}", machine[it].name)));
    if parts.is_empty() { "at once".to_owned() } else { parts.join(", ") }
}
