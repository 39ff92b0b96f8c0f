//! Each call that generated code makes to the game in a step, with what the game can read then.

use super::Product;
use super::forks::Pair;
use crate::analysis::look::Look;
use crate::engine::{Effect, Phase, Runner, Snapshot, Visit};
use crate::model::{HookId, Nanos, StateId, Value, VariableId};

#[derive(Clone, Copy)]
pub enum Call {
    Hook(HookId, Phase),
    /// `entered`, `exited`, `suspended` or `resumed`.
    Notice(&'static str, StateId),
}

/// The machine as a call sees it.
pub struct View<'m> {
    pub call: Call,
    /// How many actions the step has run before it.
    pub actions: usize,
    /// The state that it is made in, unless that holds others.
    pub leaf: Option<(StateId, Look<'m>)>,
    /// The signals among them are as they were when the step began.
    pub values: Vec<Value>,
    pub timers: Vec<Option<Nanos>>,
    /// The signals that the step has cleared so far.
    cleared: Vec<VariableId>,
}

impl View<'_> {
    pub fn has_cleared(&self, signal: VariableId) -> bool {
        self.cleared.contains(&signal)
    }
}

pub fn notice(effect: Effect) -> Option<(&'static str, StateId)> {
    match effect {
        Effect::Entered(state) => Some(("entered", state)),
        Effect::Exited(state) => Some(("exited", state)),
        Effect::Suspended(state) => Some(("suspended", state)),
        Effect::Resumed(state) => Some(("resumed", state)),
        _ => None,
    }
}

impl<'a> Product<'a> {
    /// The calls of the last step, side by side. `before` is none for the start.
    ///
    /// An action may move from a leaf to a parent that only one side has, and so past the leaf's
    /// notice. In a step that enters or exits such a parent, the hooks are taken alone.
    pub fn views(&self, before: Option<&Pair>, runners: &[Runner<'a>; 2]) -> Vec<[View<'a>; 2]> {
        let has_own_parent = |side: usize| {
            let mut notices = runners[side].effects().iter().copied().filter_map(notice);
            notices.any(|(_, state)| self.label(side, state).is_none())
        };
        let with_notices = !has_own_parent(0) && !has_own_parent(1);
        let [old, new] =
            [0, 1].map(|side| views(before.map(|it| &it[side]), &runners[side], with_notices));
        old.into_iter().zip(new).map(<[View; 2]>::from).collect()
    }

    /// Whether a call finds a signal of the host cleared in just one of the machines.
    pub fn sees_apart(&self, views: &[View; 2], signal: VariableId) -> bool {
        let [Some(old), Some(new)] = self.interface.variables[signal.index()] else { return false };
        views[0].has_cleared(old) != views[1].has_cleared(new)
    }
}

fn views<'m>(before: Option<&Snapshot>, runner: &Runner<'m>, with_notices: bool) -> Vec<View<'m>> {
    let (machine, program) = (runner.machine(), runner.program());
    let call_of = |effect: Effect| match effect {
        Effect::Called { hook, phase } => Some(Call::Hook(hook, phase)),
        _ => notice(effect).filter(|_| with_notices).map(|(what, state)| Call::Notice(what, state)),
    };
    if !runner.effects().iter().any(|&effect| call_of(effect).is_some()) {
        return Vec::new();
    }
    let before = before.cloned().unwrap_or_else(|| Snapshot::before_start(program));
    let Snapshot { mut values, ages, active, suspended, .. } = before;
    let mut visits: Vec<Visit> =
        suspended.into_iter().flat_map(|frame| frame.visits).chain(active).collect();
    let (mut timers, mut cleared, mut actions) = (ages.timers, Vec::new(), 0);
    let (mut views, mut last) = (Vec::new(), None);
    for &effect in runner.effects() {
        match effect {
            Effect::Took { transition, from } => {
                last = Some((&machine[transition], from));
                cleared.extend(&machine[transition].guard.triggers);
            }
            Effect::Entered(state) => {
                let edge =
                    last.map(|(edge, _)| edge).filter(|edge| edge.movement.target() == Some(state));
                let with = edge.map(|edge| edge.with.clone()).unwrap_or_default();
                visits.push(Visit::new(machine, state, &with, edge.and_then(|edge| edge.plays)));
                cleared.extend(program.cues.iter().filter(|&&cue| program.clears_cue(state, cue)));
            }
            Effect::Assigned { var, value, .. } => values[var.index()] = value,
            Effect::Started { timer, lasts, .. } => timers[timer.index()] = Some(lasts),
            Effect::Stopped { timer, .. } => timers[timer.index()] = None,
            Effect::Cleared { signal, .. } => cleared.push(signal),
            _ => {}
        }
        if let Some(call) = call_of(effect) {
            let state = match call {
                Call::Hook(_, Phase::Do) => last.map(|(_, source)| source),
                Call::Hook(_, Phase::Exit(state) | Phase::Enter(state) | Phase::Update(state))
                | Call::Notice(_, state) => Some(state),
            };
            let leaf = state
                .filter(|&it| machine[it].is_leaf())
                .map(|it| (it, Look::of(machine, it, &visits)));
            let (values, timers, cleared) = (values.clone(), timers.clone(), cleared.clone());
            views.push(View { call, actions, leaf, values, timers, cleared });
        }
        actions += usize::from(effect.phase().is_some());
    }
    views
}
