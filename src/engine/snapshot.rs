//! All that a running machine remembers.

use super::Dice;
use crate::model::machine::Passed;
use crate::model::{AnimationId, Datum, Machine, Nanos, StateId, Value, VariableId};
use crate::program::{GateId, Program};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Snapshot {
    /// In the order of the file, so parents come before their children.
    pub active: Vec<Visit>,
    /// From the bottom up.
    pub suspended: Vec<Frame>,
    /// By variable. Between steps, a field has its default.
    pub values: Vec<Value>,
    /// The buttons that were held on the last tick, in rising order.
    pub held: Vec<VariableId>,
    /// By bookmark: its child.
    pub bookmarks: Vec<StateId>,
    pub ages: Ages,
    pub dice: Dice,
}

/// All that time changes, but for the time in each state.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ages {
    /// By timer: what it has left to run. None if it is stopped, and zero if it has expired.
    pub timers: Vec<Option<Nanos>>,
    /// By clock.
    pub clocks: Vec<Nanos>,
}

/// What a `push` suspended.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    /// In the order of the file.
    pub visits: Vec<Visit>,
    /// The cues that were set, in rising order.
    pub cues: Vec<VariableId>,
}

/// One visit to a state.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Visit {
    pub state: StateId,
    pub time: Nanos,
    /// Its own, and not one that it inherits.
    pub animation: Option<AnimationId>,
    /// In the order of the state's fields.
    pub data: Vec<Datum>,
    /// Those of the edges from it, each with its time.
    pub gates: Vec<(GateId, Nanos)>,
}

impl Snapshot {
    pub fn before_start(program: &Program) -> Self {
        let machine = program.machine;
        Self {
            active: Vec::new(),
            suspended: Vec::new(),
            values: machine.variables.iter().map(|variable| variable.default).collect(),
            held: Vec::new(),
            bookmarks: program.bookmarks.iter().map(|bookmark| bookmark.initial).collect(),
            ages: Ages {
                timers: vec![None; machine.timers.len()],
                clocks: vec![0; program.clocks.len()],
            },
            dice: Dice::Loaded(Vec::new()),
        }
    }

    /// The visit to `state`, if it is active.
    pub fn visit(&self, state: StateId) -> Option<&Visit> {
        self.active.iter().find(|visit| visit.state == state)
    }

    /// Nothing happens unless one of its sources is active.
    pub fn set_gate(&mut self, id: GateId, time: Nanos) {
        let gates = self.active.iter_mut().flat_map(|visit| &mut visit.gates);
        gates.filter(|(gate, _)| *gate == id).for_each(|(_, own)| *own = time);
    }

    pub fn was_held(&self, button: VariableId) -> bool {
        self.held.contains(&button)
    }
}

impl Frame {
    pub fn leaves(&self, machine: &Machine) -> impl Iterator<Item = StateId> {
        self.visits.iter().map(|visit| visit.state).filter(|&state| machine[state].is_leaf())
    }
}

impl Visit {
    pub fn new(
        machine: &Machine,
        state: StateId,
        passed: &Passed,
        plays: Option<AnimationId>,
    ) -> Self {
        let fields = machine[state].fields.iter();
        let mut data: Vec<Datum> = fields
            .map(|field| field.default.clone().unwrap_or(Datum::zero(field.data_type)))
            .collect();
        for (place, datum) in passed {
            data[*place] = datum.clone();
        }
        Self { state, time: 0, animation: plays.or(machine[state].plays), data, gates: Vec::new() }
    }

    pub fn gate(&self, id: GateId) -> Option<Nanos> {
        self.gates.iter().find(|&&(gate, _)| gate == id).map(|&(_, time)| time)
    }
}
