//! What the game may do to a machine, beyond what every game does: set parameters within their
//! ranges and `assume`, send events, and tick at `tick_rate`.

use crate::model::{Machine, StateId, VariableId};

#[derive(Clone, Debug, Default)]
pub struct Environment {
    /// The states that it is known to travel to, in rising order.
    external: Vec<StateId>,
    /// Its scripts may jump to any state without a file saying so, as in Unity and Godot.
    pub jumps_anywhere: bool,
    /// Parameters that keep their defaults.
    pub never_sets: Vec<VariableId>,
    /// Buttons that change only just before a tick, so that events see them as the last tick did.
    pub polled_buttons: Vec<VariableId>,
}

impl Environment {
    /// As the machine's file describes it.
    pub fn of(machine: &Machine) -> Self {
        Self {
            external: machine.state_ids().filter(|&state| machine[state].external).collect(),
            jumps_anywhere: machine.origin.is_scripted(),
            ..Self::default()
        }
    }

    pub fn add_external(&mut self, state: StateId) {
        if let Err(place) = self.external.binary_search(&state) {
            self.external.insert(place, state);
        }
    }

    pub fn is_external(&self, state: StateId) -> bool {
        self.external.binary_search(&state).is_ok()
    }

    pub fn without_jumps(&self) -> Self {
        Self { jumps_anywhere: false, ..self.clone() }
    }

    /// The external states first.
    pub fn travel_targets(&self, machine: &Machine) -> Vec<StateId> {
        let mut targets = self.external.clone();
        if self.jumps_anywhere {
            targets.extend(machine.state_ids().filter(|&state| !self.is_external(state)));
        }
        targets
    }
}
