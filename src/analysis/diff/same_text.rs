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
        let Variable {
            name,
            kind,
            default,
            is_var,
            is_field,
            is_knob,
            written_ends: _,
            lasts,
            within,
            span: _,
            unknown: _,
            used_elsewhere: _,
        } = it;
        let name = (!is_var || !ignored.vars).then(|| name.clone());
        (name, kind.clone(), *default, *is_var, *is_field, *is_knob, *lasts, *within)
    };
    let timer = |Timer { name, lasts, within, span: _ }: &Timer| {
        ((!ignored.vars).then(|| name.clone()), *lasts, *within)
    };
    let event = |Event { name, fields, span: _ }: &Event| {
        (name.clone(), fields.iter().map(|field| field.variable).collect::<Vec<_>>())
    };
    let Machine {
        initial,
        hooks,
        animations,
        variables,
        timers,
        events,
        states,
        transitions,
        // The interface has these.
        tick_rate: _,
        consts: _,
        presets: _,
        tuning: _,
        origin: _,
        // These follow from the others, or say nothing of what it does.
        wildcards: _,
        frame_rates: _,
        frame_rate: _,
        name: _,
        span: _,
        doc: _,
        allow: _,
        hook_spans: _,
        home: _,
        never: _,
        assume: _,
        remarks: _,
        layout: _,
        bare_durations: _,
    } = old;
    (initial, hooks, animations) == (&new.initial, &new.hooks, &new.animations)
        && interface.travel.iter().all(|[one, other]| one == other)
        && variables.iter().map(variable).eq(new.variables.iter().map(variable))
        && timers.iter().map(timer).eq(new.timers.iter().map(timer))
        && events.iter().map(event).eq(new.events.iter().map(event))
        && states
            .iter()
            .map(|it| state(it, ignored))
            .eq(new.states.iter().map(|it| state(it, ignored)))
        && transitions.iter().map(transition).eq(new.transitions.iter().map(transition))
        && transitions.iter().zip(&new.transitions).all(|(one, other)| {
            mean_the_same([&one.guard.condition, &other.guard.condition], old, inputs)
        })
}

/// Those that read only inputs are compared by meaning.
fn mean_the_same([old, new]: [&Condition; 2], machine: &Machine, inputs: Option<&Inputs>) -> bool {
    let meaning = |side: usize, condition: &Condition| {
        let mut reads_inputs = true;
        condition.for_each_term(&mut |term| {
            reads_inputs &=
                term.variable().is_some() && term.operands().all(|id| !machine[id].is_var)
        });
        inputs.filter(|_| reads_inputs)?.condition(side, condition, &|_| None).ok()
    };
    old == new
        || old.edges().is_empty()
            && new.edges().is_empty()
            && meaning(0, old).is_some_and(|set| meaning(1, new) == Some(set))
}

fn state(it: &State, ignored: Ignored) -> impl PartialEq {
    let State {
        name,
        parent,
        initial,
        parallel,
        history,
        instant,
        is_final,
        enter,
        update,
        exit,
        plays,
        fields,
        // The interface has this.
        external: _,
        // These follow from the others, or say nothing of what it does.
        children: _,
        descendants: _,
        transitions: _,
        span: _,
        doc: _,
        allow: _,
        is_implied: _,
        has_behaviour: _,
        groups: _,
    } = it;
    let shape = (parent, initial, parallel, history, instant, is_final);
    ((!ignored.names).then_some(name), shape, [enter, update, exit], plays, fields)
}

/// All but its condition.
fn transition(it: &Transition) -> impl PartialEq {
    let Transition {
        from,
        wildcard,
        closed_in,
        events,
        guard,
        after,
        before,
        held_for,
        chance,
        share,
        with_knobs,
        place: _,
        movement,
        actions,
        with,
        plays,
        span: _,
        is_implied: _,
        legs: _,
        doc: _,
        allow: _,
    } = it;
    let when = (events, &guard.triggers, after, before, held_for, chance, share);
    (from, wildcard, closed_in, when, movement, actions, with, with_knobs, plays)
}
