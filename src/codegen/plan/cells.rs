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
use super::names::Names;
use super::statement::{CellId, Expr, FALSE, Literal, NO_TIME, NONE, STOPPED, Type, state};
use crate::model::machine::{ANIM_DONE, Passed};
use crate::model::{Condition, Kind, Machine, Value, VariableId};
use crate::program::{LaneId, Program, SlotId, Stage};

pub struct Cell {
    pub name: String,
    pub of_type: Type,
    pub initial: Expr,
    /// A `push` suspends it.
    pub is_in_layer: bool,
    /// It holds what `advance` has yet to give to a tick, and so is neither saved nor compared.
    pub is_between_ticks: bool,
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
    /// By clock. Those of claims come last in a program, and have none.
    pub clocks: Vec<CellId>,
    /// By bookmark.
    pub bookmarks: Vec<CellId>,
    /// The event being handled, if events have fields.
    pub event: Option<CellId>,
}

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
                Condition::Compare(.., Value::Float(f32::MIN | f32::MAX)) => reads.extremes = true,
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
        for cell in &mut cells.all {
            cell.is_in_layer = true;
        }
        cells.add_variables(program, reads, names);
        cells.add_memory(program, names);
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
            cell.is_between_ticks = true;
        }
        leftover
    }

    fn add(&mut self, name: String, of_type: Type, initial: Expr) -> CellId {
        self.all.push(Cell { name, of_type, initial, is_in_layer: false, is_between_ticks: false });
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
