//! What a generated machine holds.
//!
//! A lane keeps its innermost active state, and the time in that. A region that is not active
//! keeps its parallel state instead. So that a tick adds to only one time a lane, a state further
//! out keeps its *head start*: how long it had been active when its active child was entered.
//!
//! A cell that means nothing just now has its initial value, so that machines in the same situation
//! are equal.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;

use super::ScriptTest;
use super::luck::Dice;
use super::names::Names;
use super::statement::{CellId, Expr, FALSE, Literal, NO_TIME, NONE, STOPPED, Type, state};
use crate::model::machine::{ANIM_DONE, Passed};
use crate::model::{Condition, Kind, Machine, StateId, TimerId, Value, VariableId};
use crate::program::{LaneId, Miss, Owner, Program, SlotId, Stage};

pub struct Cell {
    pub name: String,
    pub of_type: Type,
    pub initial: Expr,
    /// A `push` suspends it.
    pub is_in_layer: bool,
    /// It holds a knob, or what `advance` has yet to give to a tick. So it is neither saved nor
    /// compared, and a recorder reads it.
    pub is_unsaved: bool,
}

#[derive(Default)]
pub struct Cells {
    pub all: Vec<Cell>,
    /// By lane.
    tips: Vec<CellId>,
    times: Vec<CellId>,
    pub head_starts: BTreeMap<SlotId, CellId>,
    pub data: BTreeMap<SlotId, CellId>,
    /// What a transition chose to play.
    pub animations: BTreeMap<SlotId, CellId>,
    /// The parameters and vars. There is no `anim_done` unless something reads it.
    pub variables: BTreeMap<VariableId, CellId>,
    /// The buttons whose edges something asks for, as they were on the last tick.
    pub held: BTreeMap<VariableId, CellId>,
    /// Whether each button has gone down since the last tick.
    pub went_down: BTreeMap<VariableId, CellId>,

    /// By timer: what it has left.
    pub timers: Vec<CellId>,
    /// What each was last started with, if a roll or a knob has a say in that.
    pub lengths: BTreeMap<TimerId, CellId>,
    pub dice: Dice,
    /// For each way into a state whose data knobs fill: that data.
    pub tuned_data: Vec<(WayIn, CellId)>,
    /// By clock. Those of claims come last in a program, and have none.
    pub clocks: Vec<CellId>,
    /// By bookmark.
    pub bookmarks: Vec<CellId>,
    /// The event being handled, if events have fields.
    pub event: Option<CellId>,
}

/// A state, what is passed to it, and the places in that which knobs fill.
pub type WayIn = (StateId, Passed, Vec<(usize, VariableId)>);

/// What the conditions of a machine and its tests read.
#[derive(Default)]
pub struct Reads {
    edges: BTreeSet<VariableId>,
    anim_done: bool,
    /// The greatest or least float is named, and so could be told from infinity.
    pub extremes: bool,
}

impl Reads {
    pub fn new(program: &Program, tests: &[ScriptTest]) -> Self {
        let mut reads = Self::default();
        let guards = program.machine.transitions.iter().map(|it| &it.guard.condition);
        for condition in guards.chain(tests.iter().flat_map(ScriptTest::conditions)) {
            condition.for_each_term(&mut |term| match *term {
                Condition::Pressed(id) | Condition::Released(id) => _ = reads.edges.insert(id),
                Condition::Relate(..)
                | Condition::Compare(.., Value::Float(f32::MIN | f32::MAX)) => {
                    reads.extremes = true
                }
                _ => reads.anim_done |= term.variable() == Some(ANIM_DONE),
            });
        }
        reads
    }
}

impl Cells {
    pub fn new(program: &Program, reads: &Reads, names: &mut Names) -> Self {
        let mut cells = Self::default();
        program.layout.lane_ids().for_each(|lane| cells.add_lane(lane, program, names));
        cells.add_data(program, names);
        cells.add_gates(program, names);
        for cell in &mut cells.all {
            cell.is_in_layer = true;
        }
        cells.add_variables(program, reads, names);
        cells.add_memory(program, names);
        cells.add_dice(program, names);
        cells.add_tuned_data(program.machine, names);
        cells
    }

    pub fn tip(&self, lane: LaneId) -> CellId {
        self.tips[lane.index()]
    }

    pub fn time(&self, lane: LaneId) -> CellId {
        self.times[lane.index()]
    }

    pub fn in_layer(&self) -> impl Iterator<Item = &Cell> {
        self.all.iter().filter(|cell| cell.is_in_layer)
    }

    /// Returns the cell for the time left over.
    pub fn add_between_ticks(&mut self, machine: &Machine, names: &mut Names) -> CellId {
        let leftover = self.add(names.member_or_underscored("leftover"), Type::Nanos, NO_TIME);
        for id in machine.variable_ids().filter(|&id| machine[id].kind == Kind::Button) {
            let name = names.member(&format!("{} went down", machine[id].name));
            let went_down = self.add(name, Type::BOOL, FALSE);
            self.went_down.insert(id, went_down);
        }
        for cell in &mut self.all[leftover.index()..] {
            cell.is_unsaved = true;
        }
        leftover
    }

    fn add(&mut self, name: String, of_type: Type, initial: Expr) -> CellId {
        self.all.push(Cell { name, of_type, initial, is_in_layer: false, is_unsaved: false });
        CellId::new(self.all.len() - 1)
    }

    fn add_lane(&mut self, id: LaneId, program: &Program, names: &mut Names) {
        let (machine, lane) = (program.machine, &program.layout[id]);
        let (tip, time) = match lane.region {
            None => (names.fixed("state"), names.fixed("time in state")),
            Some(region) => {
                let name = &machine[region].name;
                (names.member(&format!("{name} state")), names.member(&format!("{name} time")))
            }
        };
        let outside = lane.region.and_then(|region| machine[region].parent);
        let tip = self.add(tip, Type::State, state(outside.unwrap_or(machine.initial)));
        self.tips.push(tip);
        let time = self.add(time, Type::Nanos, NO_TIME);
        self.times.push(time);
        for &slot in &lane.slots[..lane.slots.len() - 1] {
            let name = slot_name(slot, "head start", program, names);
            let head_start = self.add(name, Type::Nanos, NO_TIME);
            self.head_starts.insert(slot, head_start);
        }
    }

    fn add_data(&mut self, program: &Program, names: &mut Names) {
        let (machine, layout) = (program.machine, &program.layout);
        let holders: BTreeSet<_> = names.structs.keys().map(|&id| layout.slot_of(id)).collect();
        for slot in holders {
            let initial = Literal::Data(machine.initial, Passed::new()).into();
            let data = self.add(slot_name(slot, "data", program, names), Type::Data, initial);
            self.data.insert(slot, data);
        }
        let playing = machine.transitions.iter().filter(|it| it.plays.is_some());
        let targets = playing.filter_map(|it| it.movement.target());
        for slot in targets.map(|id| layout.slot_of(id)).collect::<BTreeSet<_>>() {
            let name = slot_name(slot, "animation", program, names);
            let animation = self.add(name, Type::ANIMATION_OR_NONE, NONE);
            self.animations.insert(slot, animation);
        }
    }

    fn add_gates(&mut self, program: &Program, names: &mut Names) {
        for id in program.gate_ids() {
            let source = &program.machine[program[id].states[0]].name;
            if program[id].wait.is_some() {
                let wait = self.add(names.member(&format!("{source} wait")), Type::Nanos, NO_TIME);
                self.dice.waits.insert(id, wait);
            }
            if program[id].shuts {
                let missed =
                    self.add(names.member(&format!("missed in {source}")), Type::BOOL, FALSE);
                self.dice.misses.insert(id, missed);
            }
        }
    }

    fn add_dice(&mut self, program: &Program, names: &mut Names) {
        let machine = program.machine;
        for id in machine.timer_ids().filter(|&id| machine[id].lasts.fixed().is_none()) {
            let name = names.member(&format!("{} length", machine[id].name));
            let length = self.add(name, Type::Nanos, NO_TIME);
            self.lengths.insert(id, length);
        }
        self.dice.generator =
            machine.has_luck().then(|| self.add(names.member("dice"), Type::Nanos, NO_TIME));
        let is_reset = |owner| matches!(owner, Owner::Edge(id) if Miss::of(&machine[id]) == Some(Miss::ResetsClock));
        let clocks =
            program.clocks.iter().zip(&self.clocks).filter(|(clock, _)| is_reset(clock.owner));
        let clocks = clocks.map(|(clock, &cell)| (clock.states[0], cell));
        let gates = self.dice.misses.iter().map(|(&id, &cell)| (program[id].states[0], cell));
        let attempt = |(source, cell): (StateId, CellId)| {
            (cell, names.member(&format!("hits in {}", machine[source].name)))
        };
        self.dice.attempts = clocks.chain(gates).map(attempt).collect();
    }

    fn add_tuned_data(&mut self, machine: &Machine, names: &mut Names) {
        let has_knobs = |state: StateId| machine[state].fields.iter().any(|it| it.knob.is_some());
        let unnamed = machine.state_ids().map(|state| (state, Passed::new(), Vec::new()));
        let named = machine
            .transitions
            .iter()
            .filter_map(|it| Some((it.movement.target()?, it.with.clone(), it.with_knobs.clone())));
        for way in
            unnamed.chain(named).filter(|(state, _, knobs)| has_knobs(*state) || !knobs.is_empty())
        {
            if self.tuned_data.iter().all(|(known, _)| *known != way) {
                let name = names.member(&format!("tuned {}", machine[way.0].name));
                let cell = self.add(name, Type::Data, Literal::Data(way.0, way.1.clone()).into());
                self.all[cell.index()].is_unsaved = true;
                self.tuned_data.push((way, cell));
            }
        }
    }

    fn add_variables(&mut self, program: &Program, reads: &Reads, names: &mut Names) {
        let machine = program.machine;
        for id in machine.variable_ids() {
            let variable = &machine[id];
            if variable.is_field || id == ANIM_DONE && !reads.anim_done {
                continue;
            }
            let name = names.variables[id.index()].whole.clone();
            let default = Literal::of(id, variable.default).into();
            let cell = self.add(name, Type::of(id, &variable.kind), default);
            self.all[cell.index()].is_in_layer = variable.kind == Kind::Cue;
            self.all[cell.index()].is_unsaved = variable.is_knob;
            self.variables.insert(id, cell);
        }
        for &id in &reads.edges {
            let name = names.variables[id.index()].affixed("", "was held");
            let held = self.add(name, Type::BOOL, FALSE);
            self.held.insert(id, held);
        }
    }

    fn add_memory(&mut self, program: &Program, names: &mut Names) {
        let machine = program.machine;
        for timer in &machine.timers {
            let left =
                self.add(names.member(&format!("{} timer", timer.name)), Type::Nanos, STOPPED);
            self.timers.push(left);
        }
        for clock in program.clocks_in(Stage::Clocks).map(|id| &program[id]) {
            let words = match clock.signal() {
                Some(signal) => format!("{} age", machine[signal].name),
                None => format!("held in {}", machine[clock.states[0]].name),
            };
            let time = self.add(names.member(&words), Type::Nanos, NO_TIME);
            self.clocks.push(time);
        }
        for bookmark in &program.bookmarks {
            let name = names.member(&format!("{} history", machine[bookmark.parent].name));
            let child = self.add(name, Type::State, state(bookmark.initial));
            self.bookmarks.push(child);
        }
        if !names.fields.is_empty() {
            let name = names.fixed("current event");
            self.event = Some(self.add(name, Type::Optional(&Type::Event), NONE));
        }
    }
}

/// A slot is told by its region and its depth there.
fn slot_name(slot: SlotId, noun: &str, program: &Program, names: &mut Names) -> String {
    let lane = &program.layout[program.layout.slots[slot.index()]];
    let region = lane.region.map_or("", |region| &program.machine[region].name);
    match lane.slots.iter().position(|&other| other == slot) {
        _ if program.layout.slots.len() == 1 => names.fixed(noun),
        depth => names.member(&format!("{region} {noun} {}", depth.unwrap_or_default())),
    }
}

impl Index<CellId> for Cells {
    type Output = Cell;

    fn index(&self, id: CellId) -> &Cell {
        &self.all[id.index()]
    }
}
