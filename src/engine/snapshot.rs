//! All that a running machine remembers.

use crate::model::machine::Passed;
use crate::model::{AnimationId, Datum, Machine, Nanos, StateId, Value, VariableId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Snapshot {
    pub active: Frame,
    /// From the bottom up.
    pub suspended: Vec<Frame>,
    /// By variable. A cue's value is the active frame's.
    pub values: Vec<Value>,
    /// By variable: whether it is a button that was held on the last tick.
    pub held: Vec<bool>,
}

impl Snapshot {
    pub(super) fn before_start(machine: &Machine) -> Self {
        Self {
            active: Frame::entering(machine, machine.initial, &Passed::new(), None),
            suspended: Vec::new(),
            values: machine.variables.iter().map(|variable| variable.default).collect(),
            held: vec![false; machine.variables.len()],
        }
    }

    pub(super) fn activate(&mut self, frame: Frame) {
        for (cues, is_set) in [(&self.active.cues, false), (&frame.cues, true)] {
            for cue in cues {
                self.values[cue.index()] = Value::Bool(is_set);
            }
        }
        self.active = frame;
    }

    /// Replaces the active state by the one below it, if there is one.
    pub(super) fn activate_suspended(&mut self) -> bool {
        self.suspended.pop().map(|frame| self.activate(frame)).is_some()
    }
}

/// One visit to a state.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    pub state: StateId,
    pub time: Nanos,
    /// The cues that are set, in rising order.
    pub cues: Vec<VariableId>,
    pub animation: Option<AnimationId>,
    pub data: Vec<Datum>,
}

impl Frame {
    pub(super) fn entering(
        machine: &Machine,
        state: StateId,
        passed: &Passed,
        plays: Option<AnimationId>,
    ) -> Self {
        let fields = machine[state].fields.iter();
        let mut data: Vec<Datum> =
            fields.map(|it| it.default.clone().unwrap_or(Datum::zero(it.data_type))).collect();
        for (place, datum) in passed {
            data[*place] = datum.clone();
        }
        Self { state, time: 0, cues: Vec::new(), animation: plays.or(machine[state].plays), data }
    }

    pub(super) fn note_cue(&mut self, cue: VariableId, is_set: bool) {
        match (self.cues.binary_search(&cue), is_set) {
            (Err(place), true) => self.cues.insert(place, cue),
            (Ok(place), false) => _ = self.cues.remove(place),
            _ => {}
        }
    }
}
