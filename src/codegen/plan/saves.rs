//! What a save holds, and how it is put back. Its shape has to stay loadable for ever, so it goes
//! by the names of the definition and not by the machine's cells.
//!
//! A layer is saved as a *visit* to its first leaf, with its cues and, if states nest, with the
//! visits to its other active states. So a flat machine's save loads in its nested rewrite.

use std::collections::BTreeMap;

use super::context::Context;
use super::lifecycle::{FIRST, Moves};
use super::queries::Describer;
use super::statement::{
    CellId, Expr, NO_TIME, Routine, STOPPED, Statement, Type, all_cases, cases, either, local,
    nanos, set, state, when,
};
use crate::model::{Comparison, DataType, Kind, StateId};
use crate::program::{Bookmark, Clock, LaneId};

pub struct Saves {
    /// What belongs to the machine as a whole. None is empty.
    pub sections: Vec<Section>,
    /// What belongs to a layer.
    pub cues: Option<Section>,
    /// Gives them their defaults, between the loading of one layer and the next.
    pub reset_cues: Vec<Statement>,
    pub data: Vec<DataEntry>,
    /// The parts of the visit to the local `state`.
    pub time: Expr,
    pub animation: Option<Expr>,
    pub visit_data: Option<Expr>,
    /// How a layer's states are made active. None if states do not nest.
    pub nesting: Option<Nesting>,
    /// Room for a layer's other visits, with some to spare for a save from before an edit.
    pub most_others: usize,
    /// Takes the parts of a visit, for each active state from the last to the first.
    pub restore: Routine,
}

pub struct Nesting {
    /// Leaves no state active but those that are entered by default.
    pub clear: Routine,
    /// Makes a state active in place of its rivals. It is called for each saved one, in order, and
    /// last for the first leaf.
    pub select: Routine,
    /// Then this switches off the regions of parallel states that are not active.
    pub trim: Routine,
}

/// A map from names to values.
pub struct Section {
    pub key: &'static str,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub key: String,
    pub cell: CellId,
    /// It is a timer, for which `Literal::Stopped` is saved as null.
    pub may_be_stopped: bool,
    /// Puts back the local `value`. An entry that a save lacks keeps its default.
    pub load: Vec<Statement>,
}

/// One name of data with one of its types, whichever states have it.
pub struct DataEntry {
    pub key: String,
    pub name: String,
    pub getter: String,
    pub data_type: DataType,
    pub holders: Vec<StateId>,
}

pub struct SaveNames([String; 4]);

impl SaveNames {
    pub fn new(context: &mut Context) -> Self {
        let words = ["clear layer", "select state", "trim regions", "restore visit"];
        Self(words.map(|words| context.names.member(words)))
    }
}

impl Saves {
    pub fn new(moves: Moves, describer: Describer, names: SaveNames) -> Self {
        let context = moves.context;
        let SaveNames([clear, select, trim, restore]) = names;
        let routine = |name, parameters: &[(&str, Type)], body| Routine {
            name,
            parameters: parameters.iter().map(|&(name, it)| (name.to_owned(), it)).collect(),
            body,
            ..Routine::default()
        };
        let mut visit = vec![("state", Type::State), ("nanos", Type::Nanos)];
        visit.extend(context.stores_animation().then_some(("animation", Type::ANIMATION_OR_NONE)));
        visit.extend(context.has_data().then_some(("data", Type::Data)));
        let (cues, values) = variables(context);
        let mut sections = vec![values, held(context)];
        sections.extend([timers(context), buffers(context), counts(context), history(context)]);
        sections.retain(|section| !section.entries.is_empty());
        Self {
            sections,
            reset_cues: cues.entries.iter().map(|entry| moves.reset(entry.cell)).collect(),
            cues: Some(cues).filter(|cues| !cues.entries.is_empty()),
            data: data_entries(context),
            time: describer.nanos_in(local("state")),
            animation: context
                .stores_animation()
                .then(|| describer.chosen_animation(local("state"))),
            visit_data: context.has_data().then(|| describer.data_at(local("state"))),
            nesting: context.is_nested().then(|| Nesting {
                clear: routine(clear, &[], clear_layer(moves)),
                select: routine(select, &visit[..1], select_state(context)),
                trim: routine(trim, &[], trim_regions(context)),
            }),
            most_others: context
                .machine
                .states
                .len()
                .min(2 * context.program.layout.slots.len() + 8),
            restore: routine(restore, &visit, restore_visit(describer)),
        }
    }

    pub fn routines(&self) -> impl Iterator<Item = &Routine> {
        let nesting = self.nesting.iter().flat_map(|it| [&it.clear, &it.select, &it.trim]);
        nesting.chain([&self.restore])
    }

    pub fn data_entry(&self, name: &str, data_type: DataType) -> &DataEntry {
        let place = self.data.partition_point(|entry| entry.name.as_str() < name);
        let mut named = self.data[place..].iter();
        named.find(|entry| entry.data_type == data_type).unwrap_or(&self.data[place])
    }
}

fn plain(key: &str, cell: CellId) -> Entry {
    Entry {
        key: key.to_owned(),
        cell,
        may_be_stopped: false,
        load: vec![set(cell, local("value"))],
    }
}

/// The cues, and the other parameters with the vars.
fn variables(context: &Context) -> (Section, Section) {
    let (mut cues, mut values) = (Vec::new(), Vec::new());
    for (&id, &cell) in &context.cells.variables {
        let variable = &context.machine[id];
        let load = vec![context.store_in(cell.into(), id, local("value"))];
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
        let is_longer = local("value").compared(Comparison::Greater, nanos(timer.lasts));
        let is_too_long = Expr::all([local("value").equals(STOPPED).negated(), is_longer]);
        let [cut, kept] = [nanos(timer.lasts), local("value")].map(|left| vec![set(cell, left)]);
        let load = either(is_too_long, cut, kept);
        entries.push(Entry { load, may_be_stopped: true, ..plain(&timer.name, cell) });
    }
    Section { key: "timers", entries }
}

fn buffers(context: &Context) -> Section {
    let clocks = context.program.clocks.iter().zip(&context.cells.clocks);
    let entries = clocks
        .filter_map(|(clock, &cell)| Some(plain(&context.machine[clock.signal()?].name, cell)));
    Section { key: "buffers", entries: entries.collect() }
}

/// A transition has no name, so a count goes by what it counts.
fn counts(context: &Context) -> Section {
    let machine = context.machine;
    let mut uses: BTreeMap<String, usize> = BTreeMap::new();
    let mut entry = |(clock, &cell): (&Clock, &CellId)| {
        let key =
            format!("{} when {}", machine[clock.states[0]].name, clock.condition.spell(machine));
        let uses = uses.entry(key.clone()).or_default();
        *uses += 1;
        if *uses == 1 { plain(&key, cell) } else { plain(&format!("{key} #{uses}"), cell) }
    };
    let clocks = context.program.clocks.iter().zip(&context.cells.clocks);
    let entries = clocks.filter(|(clock, _)| clock.signal().is_none()).map(&mut entry);
    Section { key: "counts", entries: entries.collect() }
}

fn history(context: &Context) -> Section {
    let bookmarks = context.program.bookmarks.iter().zip(&context.cells.bookmarks);
    let entry = |(bookmark, &cell): (&Bookmark, &CellId)| {
        let parent = &context.machine[bookmark.parent];
        let is_child = local("value").among(parent.children.clone());
        Entry { load: when(is_child, vec![set(cell, local("value"))]), ..plain(&parent.name, cell) }
    };
    Section { key: "history", entries: bookmarks.map(entry).collect() }
}

fn data_entries(context: &Context) -> Vec<DataEntry> {
    let mut entries = Vec::new();
    for (&name, data) in &context.names.data {
        for (data_type, holders) in data.types.iter().cloned() {
            let mut key = name.clone();
            while data.types.len() > 1 && context.names.data.contains_key(&key) {
                key = format!("{key}:{}", data_type.name());
            }
            let getter = data.getter(data_type);
            entries.push(DataEntry { key, name: name.clone(), getter, data_type, holders });
        }
    }
    entries
}

/// The tip of its lane when a state is entered and nothing is remembered.
fn default_tip(context: &Context, mut id: StateId) -> StateId {
    while let Some(initial) = context.machine[id].initial {
        id = initial;
    }
    id
}

fn clear_layer(moves: Moves) -> Vec<Statement> {
    let (context, cells) = (moves.context, &moves.context.cells);
    let mut body = vec![set(cells.time(LaneId::TOP), NO_TIME)];
    body.extend(moves.empty_slots());
    for lane in context.program.layout.lane_ids() {
        let Some(region) = context.program.layout[lane].region else { continue };
        body.push(set(cells.tip(lane), state(default_tip(context, region))));
        body.push(set(cells.time(lane), NO_TIME));
    }
    body
}

fn select_state(context: &Context) -> Vec<Statement> {
    let machine = context.machine;
    let select = |id: StateId| {
        let tip = default_tip(context, id);
        let own = set(context.tip_near(id), if tip == id { local("state") } else { state(tip) });
        let parallels = machine.lineage(id).skip(1).filter(|&outer| machine[outer].parallel);
        let outer = parallels.map(|parallel| set(context.tip_near(parallel), state(parallel)));
        (vec![id], outer.chain([own]).collect())
    };
    all_cases(local("state"), machine.state_ids().map(select).collect())
}

fn trim_regions(context: &Context) -> Vec<Statement> {
    let machine = context.machine;
    let mut body = Vec::new();
    for parallel in machine.state_ids().filter(|&id| machine[id].parallel) {
        let regions = machine[parallel].children.iter();
        let off = regions.map(|&region| set(context.tip_near(region), state(parallel)));
        body.extend(when(context.is_active(parallel).negated(), off.collect()));
    }
    body
}

fn restore_visit(describer: Describer) -> Vec<Statement> {
    let (context, cells) = (describer.context, &describer.context.cells);
    let mut in_slots = Vec::new();
    let mut times = Vec::new();
    for (slot, states) in describer.slots() {
        let data = cells.data.get(&slot).map(|&cell| set(cell, local("data")));
        let animation = cells.animations.get(&slot).map(|&cell| set(cell, local("animation")));
        let (lane, first) = (context.lane_of(states[0]), states[0]);
        let (outer, tips): (Vec<_>, Vec<_>) =
            states.iter().partition(|&&id| context.machine[id].initial.is_some());
        times.push((tips, vec![set(cells.time(lane), local("nanos"))]));
        if let Some(&head_start) = cells.head_starts.get(&slot) {
            // The states further in are back already, and its own head start is still zero.
            let lead = local("nanos").minus(context.time_at_depth_of(first));
            times.push((outer, vec![set(head_start, lead)]));
        }
        in_slots.push((states, data.into_iter().chain(animation).collect::<Vec<_>>()));
    }
    if context.is_nested() {
        return [times, in_slots].map(|each| cases(local("state"), each, Vec::new())).concat();
    }
    let tip = set(context.tip_near(FIRST), local("state"));
    [tip].into_iter().chain(times.into_iter().chain(in_slots).flat_map(|(_, it)| it)).collect()
}
