//! What would become of each way out of the active states, if its step came now.

use rustc_hash::{FxHashMap, FxHashSet};

use super::choices::Choices;
use super::{Session, why};
use crate::engine::Runner;
use crate::model::name::shown;
use crate::model::{Nanos, TransitionId};

pub struct Prospect {
    pub transition: TransitionId,
    pub is_taken: bool,
    /// What stops it, or which step takes it.
    pub words: String,
}

/// A tick of `dt` and each event are tried on copies of the run.
pub fn prospects(session: &Session, dt: Nanos) -> Vec<Prospect> {
    let (machine, exits) = (session.runner().machine(), why::exits(session.runner()));
    let input_of = |id: TransitionId| machine[id].events.first().copied();
    let mut reasons = FxHashMap::default();
    for input in exits.iter().copied().map(input_of).collect::<FxHashSet<_>>() {
        let (mut copy, mut choices) = (session.clone(), Choices::new(true));
        match input {
            Some(event) => copy.send(event, &[], &mut choices),
            None => copy.tick(dt, &mut choices),
        }
        let refusals = choices.take().refusals.into_iter();
        let own = refusals.filter(|it| !it.is_instant && input_of(it.transition) == input);
        reasons.extend(own.map(|it| (it.transition, it.reason)));
    }
    let prospect = |transition: TransitionId| {
        let step = match input_of(transition) {
            Some(event) => format!("the event {}", shown(&machine[event].name)),
            None => "the next tick".to_owned(),
        };
        let reason = reasons.get(&transition);
        let mut words = reason.cloned().unwrap_or_else(|| format!("{step} takes it"));
        if why::reads_field(&machine[transition].guard.condition, machine) {
            words += &format!(" (if {step} comes with its defaults)");
        }
        Prospect { transition, is_taken: reason.is_none(), words }
    };
    exits.into_iter().map(prospect).collect()
}

/// "→ run", with its source if several states are active.
pub fn outline(id: TransitionId, runner: &Runner) -> String {
    let machine = runner.machine();
    match runner.active_sources(id).next() {
        Some(source) if runner.active_states().count() > 1 => {
            format!("{} → {}", shown(&machine[source].name), machine.describe_outcomes(id))
        }
        _ => format!("→ {}", machine.describe_outcomes(id)),
    }
}
