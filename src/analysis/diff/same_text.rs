//! Whether two machines differ only in spelling and comments, which is common in a review.

use super::Ignored;
use super::inputs::Inputs;
use super::interface::Interface;
use crate::model::machine::{Event, Timer};
use crate::model::{Condition, Machine, State, Transition, Variable};

pub fn are_same(
    [old, new]: [&Machine; 2],
    interface: &Interface,
    inputs: Option<&Inputs>,
    ignored: Ignored,
) -> bool {
    let variable = |it: &Variable| {
        let name = (!it.is_var || !ignored.vars).then(|| it.name.clone());
        (name, it.kind.clone(), it.default, it.is_var, it.lasts, it.within)
    };
    let timer = |it: &Timer| ((!ignored.vars).then(|| it.name.clone()), it.lasts, it.within);
    let event = |it: &Event| {
        (it.name.clone(), it.fields.iter().map(|field| field.variable).collect::<Vec<_>>())
    };
    old.initial == new.initial
        && old.hooks == new.hooks
        && old.animations == new.animations
        && interface.travel.iter().all(|[one, other]| one == other)
        && old.variables.iter().map(variable).eq(new.variables.iter().map(variable))
        && old.timers.iter().map(timer).eq(new.timers.iter().map(timer))
        && old.events.iter().map(event).eq(new.events.iter().map(event))
        && old
            .states
            .iter()
            .map(|it| state(it, ignored))
            .eq(new.states.iter().map(|it| state(it, ignored)))
        && old.transitions.iter().map(transition).eq(new.transitions.iter().map(transition))
        && old.transitions.iter().zip(&new.transitions).all(|(one, other)| {
            mean_the_same([&one.guard.condition, &other.guard.condition], old, inputs)
        })
}

/// Those that read only inputs are compared by meaning.
fn mean_the_same([old, new]: [&Condition; 2], machine: &Machine, inputs: Option<&Inputs>) -> bool {
    let meaning = |side: usize, condition: &Condition| {
        let mut reads_inputs = true;
        condition.for_each_term(&mut |term| {
            reads_inputs &= term.variable().is_some_and(|id| !machine[id].is_var)
        });
        inputs.filter(|_| reads_inputs)?.condition(side, condition, &|_| None).ok()
    };
    old == new
        || old.edges().is_empty()
            && new.edges().is_empty()
            && meaning(0, old).is_some_and(|set| meaning(1, new) == Some(set))
}

fn state(it: &State, ignored: Ignored) -> impl PartialEq {
    let shape = (it.parent, it.initial, it.parallel, it.history, it.instant, it.is_final);
    ((!ignored.names).then_some(&it.name), shape, it.action_lists(), it.plays, &it.fields)
}

fn transition(it: &Transition) -> impl PartialEq {
    let when = (&it.events, &it.guard.triggers, it.after, it.before, it.held_for);
    (&it.from, it.wildcard, &it.closed_in, when, it.movement, &it.actions, &it.with, it.plays)
}
