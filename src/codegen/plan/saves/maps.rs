//! The parts of a save that go from names of the definition to values. A cell is saved by giving it
//! an entry here.

use std::collections::BTreeMap;

use crate::codegen::plan::context::Context;
use crate::codegen::plan::statement::{
    CellId, Expr, Part, Record, STOPPED, Shape, Statement, Type, Unary, declare, either, local,
    nanos, set, when,
};
use crate::model::odds::CERTAIN;
use crate::model::{Comparison, DataType, Kind};
use crate::program::{Bookmark, Clock, Gate};

pub struct Maps {
    /// What belongs to the machine as a whole. None is empty.
    pub sections: Vec<Section>,
    /// What belongs to a layer.
    pub of_a_layer: Vec<Section>,
    /// Of the local `data`: each name with each of its types, whichever states have it.
    pub data: Record,
}

pub struct Section {
    pub key: &'static str,
    entries: Vec<Entry>,
}

struct Entry {
    key: String,
    cell: CellId,
    /// Null is saved where this does not hold.
    only_if: Option<Expr>,
    /// For a save that lacks it, if not the cell's initial value.
    default: Option<Expr>,
    /// Puts back `saved(cell)`.
    load: Vec<Statement>,
}

impl Maps {
    pub fn new(context: &Context) -> Self {
        let (cues, values) = variables(context);
        let mut sections = vec![values, held(context)];
        sections.extend([timers(context), buffers(context), counts(context), history(context)]);
        sections.extend([lengths(context), dice(context)]);
        let mut of_a_layer = vec![cues, gates(context)];
        for all in [&mut sections, &mut of_a_layer] {
            all.retain(|section| !section.entries.is_empty());
        }
        Self { sections, of_a_layer, data: data(context) }
    }
}

impl Section {
    pub fn record(&self, context: &Context) -> Record {
        Record {
            shape: Shape::Map(self.key),
            parts: self.entries.iter().map(|it| it.part(context)).collect(),
        }
    }

    /// From the record that holds it. An entry that a save lacks gets its default.
    pub fn load(&self, context: &Context, holder: &str) -> Vec<Statement> {
        let shape = Shape::Map(self.key);
        let map = local(holder).then(Unary::Part(self.key, Type::Saved(shape)));
        let mut body = Vec::new();
        for entry in &self.entries {
            let value = Expr::Entry(shape, Box::new(map.clone()), Box::new(entry.part(context)));
            body.push(declare(&saved_name(entry.cell), context.cells[entry.cell].of_type, value));
            body.extend(entry.load.clone());
        }
        body
    }
}

impl Entry {
    fn part(&self, context: &Context) -> Part {
        let cell = &context.cells[self.cell];
        Part {
            key: self.key.clone(),
            name: cell.name.clone(),
            of_type: cell.of_type,
            value: self.cell.into(),
            only_if: self.only_if.clone(),
            default: Some(self.default.clone().unwrap_or(cell.initial.clone())),
        }
    }
}

fn saved_name(cell: CellId) -> String {
    format!("saved{}", cell.index())
}

fn saved(cell: CellId) -> Expr {
    Expr::Local(saved_name(cell))
}

fn plain(key: &str, cell: CellId) -> Entry {
    Entry {
        key: key.to_owned(),
        cell,
        only_if: None,
        default: None,
        load: vec![set(cell, saved(cell))],
    }
}

/// The cues, and the other parameters with the vars.
fn variables(context: &Context) -> (Section, Section) {
    let (mut cues, mut values) = (Vec::new(), Vec::new());
    for (&id, &cell) in
        context.cells.variables.iter().filter(|&(&id, _)| !context.machine[id].is_knob)
    {
        let variable = &context.machine[id];
        let load = vec![context.store_in(cell.into(), id, saved(cell))];
        let entries = if variable.kind == Kind::Cue { &mut cues } else { &mut values };
        entries.push(Entry { load, ..plain(&variable.name, cell) });
    }
    (Section { key: "cues", entries: cues }, Section { key: "values", entries: values })
}

fn held(context: &Context) -> Section {
    let held = context.cells.held.iter();
    let entries = held.map(|(&id, &cell)| plain(&context.machine[id].name, cell));
    Section { key: "held", entries: entries.collect() }
}

fn timers(context: &Context) -> Section {
    let mut entries = Vec::new();
    for (timer, &cell) in context.machine.timers.iter().zip(&context.cells.timers) {
        let mut load = vec![set(cell, saved(cell))];
        if let Some(lasts) = timer.lasts.fixed() {
            let is_longer = saved(cell).compared(Comparison::Greater, nanos(lasts));
            let is_too_long = Expr::all([saved(cell).equals(STOPPED).negated(), is_longer]);
            load = either(is_too_long, vec![set(cell, nanos(lasts))], load);
        }
        let only_if = Some(Expr::from(cell).equals(STOPPED).negated());
        entries.push(Entry { load, only_if, ..plain(&timer.name, cell) });
    }
    Section { key: "timers", entries }
}

fn buffers(context: &Context) -> Section {
    let clocks = context.program.clocks.iter().zip(&context.cells.clocks);
    let entries = clocks
        .filter_map(|(clock, &cell)| Some(plain(&context.machine[clock.signal()?].name, cell)));
    Section { key: "buffers", entries: entries.collect() }
}

fn lengths(context: &Context) -> Section {
    let entries =
        context.cells.lengths.iter().map(|(&id, &cell)| plain(&context.machine[id].name, cell));
    Section { key: "lengths", entries: entries.collect() }
}

fn dice(context: &Context) -> Section {
    let entry = |cell: CellId| {
        let fits = saved(cell).compared(Comparison::Less, nanos(CERTAIN));
        Entry { load: when(fits, vec![set(cell, saved(cell))]), ..plain("mulberry32", cell) }
    };
    Section { key: "dice", entries: context.cells.dice.generator.map(entry).into_iter().collect() }
}

/// A wait that a save lacks is the least that could have been drawn.
fn gates(context: &Context) -> Section {
    let (machine, dice) = (context.machine, &context.cells.dice);
    let entry = |what: &str, gate: &Gate, cell: CellId| {
        let target =
            machine[gate.edge].movement.target().map(|it| format!(" to {}", machine[it].name));
        plain(
            &format!("{what} from {}{}", machine[gate.states[0]].name, target.unwrap_or_default()),
            cell,
        )
    };
    let waits = dice.waits.iter().map(|(&id, &cell)| {
        let least = context.program[id].wait.map(|it| nanos(it.least.value));
        Entry { default: least, ..entry("wait", &context.program[id], cell) }
    });
    let misses = dice.misses.iter().map(|(&id, &cell)| entry("miss", &context.program[id], cell));
    Section { key: "luck", entries: numbered(waits.chain(misses)) }
}

/// A transition has no name, so a count goes by what it counts.
fn counts(context: &Context) -> Section {
    let machine = context.machine;
    let entry = |(clock, &cell): (&Clock, &CellId)| {
        plain(
            &format!("{} when {}", machine[clock.states[0]].name, clock.condition.spell(machine)),
            cell,
        )
    };
    let clocks = context.program.clocks.iter().zip(&context.cells.clocks);
    Section {
        key: "counts",
        entries: numbered(clocks.filter(|(clock, _)| clock.signal().is_none()).map(entry)),
    }
}

/// The second with the same key ends in `#2`.
fn numbered(entries: impl Iterator<Item = Entry>) -> Vec<Entry> {
    let mut uses: BTreeMap<String, usize> = BTreeMap::new();
    let number = |entry: Entry| {
        let uses = uses.entry(entry.key.clone()).or_default();
        *uses += 1;
        if *uses == 1 { entry } else { Entry { key: format!("{} #{uses}", entry.key), ..entry } }
    };
    entries.map(number).collect()
}

fn history(context: &Context) -> Section {
    let bookmarks = context.program.bookmarks.iter().zip(&context.cells.bookmarks);
    let entry = |(bookmark, &cell): (&Bookmark, &CellId)| {
        let parent = &context.machine[bookmark.parent];
        let is_child = saved(cell).among(parent.children.clone());
        Entry { load: when(is_child, vec![set(cell, saved(cell))]), ..plain(&parent.name, cell) }
    };
    Section { key: "history", entries: bookmarks.map(entry).collect() }
}

fn data(context: &Context) -> Record {
    let each = context
        .names
        .data
        .iter()
        .flat_map(|(name, it)| it.types.iter().map(move |(of_type, _)| (name, *of_type)));
    Record {
        shape: Shape::DATA,
        parts: each.map(|(name, of_type)| datum(context, name, of_type)).collect(),
    }
}

pub fn datum(context: &Context, name: &String, data_type: DataType) -> Part {
    let data = &context.names.data[name];
    let mut key = name.clone();
    while data.types.len() > 1 && context.names.data.contains_key(&key) {
        key = format!("{key}:{}", data_type.name());
    }
    let holders = data.types.iter().filter(|(it, _)| *it == data_type).flat_map(|(_, it)| it);
    Part {
        key,
        name: data.getter(data_type),
        of_type: Type::Plain(data_type),
        value: local("data").then(Unary::Datum(name.clone(), data_type)),
        only_if: Some(local("data").then(Unary::State).among(holders.copied().collect())),
        default: None,
    }
}

pub fn suspended_layers(context: &Context) -> Type {
    Type::List(Shape::Layer, context.stack_size)
}

/// It has room to spare, for a save from before an edit.
pub fn other_visits(context: &Context) -> Type {
    let room = context.machine.states.len().min(2 * context.program.layout.slots.len() + 8);
    Type::List(Shape::Visit, room)
}
