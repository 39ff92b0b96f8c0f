//! What each hook of a step can read while it is called.

use crate::analysis::look::Look;
use crate::engine::{Effect, Phase, Runner, Snapshot, Visit};
use crate::model::{HookId, Nanos, StateId, Value};

/// The machine as a hook sees it.
pub struct View<'m> {
    pub hook: HookId,
    /// The state that it is called in, unless that holds others.
    pub leaf: Option<(StateId, Look<'m>)>,
    pub values: Vec<Value>,
    pub timers: Vec<Option<Nanos>>,
}

/// One for each call of the last step. `before` is none for the start.
pub fn views<'m>(before: Option<&Snapshot>, runner: &Runner<'m>) -> Vec<View<'m>> {
    let machine = runner.machine();
    if runner.hooks().next().is_none() {
        return Vec::new();
    }
    let before = before.cloned().unwrap_or_else(|| Snapshot::before_start(runner.program()));
    let Snapshot { mut values, ages, active, suspended, .. } = before;
    let mut visits: Vec<Visit> =
        suspended.into_iter().flat_map(|frame| frame.visits).chain(active).collect();
    let mut timers = ages.timers;
    let (mut views, mut last) = (Vec::new(), None);
    for effect in runner.effects() {
        match *effect {
            Effect::Took { transition, from } => last = Some((&machine[transition], from)),
            Effect::Entered(state) => {
                let edge =
                    last.map(|(edge, _)| edge).filter(|edge| edge.movement.target() == Some(state));
                visits.push(Visit::new(
                    machine,
                    state,
                    edge.map_or(&Vec::new(), |edge| &edge.with),
                    None,
                ));
            }
            Effect::Assigned { var, value, .. } => values[var.index()] = value,
            Effect::Started { timer, .. } => timers[timer.index()] = Some(machine[timer].lasts),
            Effect::Stopped { timer, .. } => timers[timer.index()] = None,
            Effect::Called { hook, phase } => {
                let state = match phase {
                    Phase::Exit(state) | Phase::Enter(state) | Phase::Update(state) => Some(state),
                    Phase::Do => last.map(|(_, source)| source),
                };
                let visit = visits
                    .iter()
                    .rfind(|visit| Some(visit.state) == state && machine[visit.state].is_leaf());
                let leaf = visit.map(|visit| {
                    (visit.state, Look::of_visits(machine, std::slice::from_ref(visit)))
                });
                views.push(View { hook, leaf, values: values.clone(), timers: timers.clone() });
            }
            _ => {}
        }
    }
    views
}
