//! Whether two machines differ only in spelling and comments, which is common in a review.

use super::Ignored;
use super::interface::Interface;
use crate::model::machine::{Event, Timer};
use crate::model::{Machine, State, Transition, Variable};

pub fn are_same([old, new]: [&Machine; 2], interface: &Interface, ignored: Ignored) -> bool {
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
}

fn state(it: &State, ignored: Ignored) -> impl PartialEq {
    let shape = (it.parent, it.initial, it.parallel, it.history, it.instant, it.is_final);
    ((!ignored.names).then_some(&it.name), shape, it.action_lists(), it.plays, &it.fields)
}

fn transition(it: &Transition) -> impl PartialEq {
    let when =
        (&it.events, &it.guard.condition, &it.guard.triggers, it.after, it.before, it.held_for);
    (&it.from, it.wildcard, &it.closed_in, when, it.movement, &it.actions, &it.with, it.plays)
}
