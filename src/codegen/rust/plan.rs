//! What the generated machine has to hold, and what each part of it is called.

use std::collections::{BTreeMap, BTreeSet};

use super::identifier::{Case, Identifier, Namer, Request};
use super::{ScriptTest, literal};
use crate::model::machine::ANIM_DONE;
use crate::model::{
    AnimationId, Condition, DataType, EventId, HookId, Kind, Machine, Move, StateId, Value,
    Variable, VariableId, limits,
};

// These are reserved whether or not they are generated, so that a flag or an edit to one part of
// a definition renames nothing elsewhere.
const TYPES: &str = "Animation Data Event Hooks Layer Machine Recorder Render ScriptLog State \
    TableCell Target Box Clone Copy Default Err From Into Iterator None Ok Option Result Sized \
    Some String TryFrom Vec H R W";
const MACHINE_METHODS: &str = "animation data is new render send state suspended tick \
    time_in_state travel active_layer before_start enter_state exit_state \
    exit_all_states resume_state suspend_state update_state \
    clone default deserialize eq into ne serialize";
const DATA_METHODS: &str = "state clone eq into ne";
const NOTIFICATIONS: &str = "dropped entered exited resumed suspended";

const VARIABLE_AFFIXES: [(&str, &str); 3] = [("set_", ""), ("clear_", ""), ("", "_was_held")];
const TYPE_AFFIXES: [(&str, &str); 4] =
    [("", "_bool"), ("", "_int"), ("", "_float"), ("", "_string")];

pub struct Plan<'m> {
    pub machine: &'m Machine,
    /// The variants of `State`, `Event` and `Animation`.
    pub states: Vec<Identifier>,
    pub events: Vec<Identifier>,
    pub animations: Vec<Identifier>,
    /// By state: its method of `Render`.
    pub renderers: Vec<String>,
    pub hooks: Vec<Hook>,
    variables: Vec<Identifier>,
    /// The parameters and vars that are enums.
    pub enums: BTreeMap<VariableId, Enum>,
    /// The struct of each state that has data.
    pub structs: BTreeMap<StateId, String>,
    /// By name, across all states.
    pub fields: BTreeMap<&'m String, DataField>,
    /// The buttons whose edges something asks for.
    pub edges: BTreeSet<VariableId>,
    reads_anim_done: bool,
    /// Some condition names the greatest or least float, and so could tell it from infinity.
    pub compares_extremes: bool,
    /// Some transition picks the animation, so the state alone does not tell it.
    pub stores_animation: bool,
    /// The most states that can be suspended at once.
    pub stack_size: usize,
    /// The functions of the script tests.
    pub tests: Vec<Identifier>,
    pub alphabet_samples: Vec<char>,
}

pub struct Hook {
    pub method: String,
    /// Some state calls it from `update`.
    pub takes_dt: bool,
}

pub struct Enum {
    pub name: String,
    pub variants: Vec<Identifier>,
}

#[derive(Default)]
pub struct DataField {
    pub identifier: Identifier,
    /// Each type that it has, with the states where it has it.
    pub types: Vec<(DataType, Vec<StateId>)>,
}

impl DataField {
    /// The method of `Data` that reads it.
    pub fn getter(&self, data_type: DataType) -> String {
        match self.types.len() {
            1 => self.identifier.whole.clone(),
            _ => self.identifier.affixed("", &format!("_{}", data_type.name())),
        }
    }
}

impl<'m> Plan<'m> {
    pub fn new(machine: &'m Machine, tests: &[ScriptTest]) -> Self {
        let mut namer = Namer::default();
        let state_names = || machine.states.iter().map(|it| &it.name);
        let states = variants(&mut namer, state_names());
        let events = variants(&mut namer, machine.events.iter().map(|it| &it.name));
        let animations = variants(&mut namer, machine.animations.iter().map(|it| &it.name));
        let variables = machine.variables.iter();
        let variables = variables.map(|it| Request { name: &it.name, affixes: &VARIABLE_AFFIXES });
        let variables = namer.namespace(Case::Snake, MACHINE_METHODS, variables);
        let renderers = namer.namespace(Case::Snake, "", state_names());
        let (enums, structs) = name_types(machine, &states, &mut namer);
        let test_names = tests.iter().map(|it| Request { name: it.name(), affixes: &[] });

        let mut edges = BTreeSet::new();
        let (mut reads_anim_done, mut compares_extremes) = (false, false);
        let guards = machine.transitions.iter().map(|it| &it.guard.condition);
        for condition in guards.chain(tests.iter().flat_map(ScriptTest::conditions)) {
            condition.for_each_term(&mut |term| match *term {
                Condition::Pressed(id) | Condition::Released(id) => _ = edges.insert(id),
                Condition::Compare(.., Value::Float(f32::MIN | f32::MAX)) => {
                    compares_extremes = true
                }
                _ => reads_anim_done |= term.variable() == Some(ANIM_DONE),
            });
        }
        Self {
            machine,
            states,
            events,
            animations,
            renderers: renderers.iter().map(|it| it.affixed("render_", "")).collect(),
            hooks: name_hooks(machine, &mut namer),
            variables,
            enums,
            structs,
            fields: name_fields(machine, &mut namer),
            edges,
            reads_anim_done,
            compares_extremes,
            stores_animation: machine.transitions.iter().any(|it| it.plays.is_some()),
            stack_size: stack_size(machine),
            tests: namer.namespace(Case::Snake, "", test_names),
            alphabet_samples: namer.alphabet_samples(),
        }
    }

    pub fn has_data(&self) -> bool {
        !self.structs.is_empty()
    }

    pub fn has_data_of(&self, data_type: DataType) -> bool {
        self.fields.values().flat_map(|field| &field.types).any(|(it, _)| *it == data_type)
    }

    pub fn has_floats(&self) -> bool {
        let is_float = |it: &Variable| matches!(it.kind, Kind::Float { .. });
        self.machine.variables.iter().any(is_float) || self.has_data_of(DataType::Float)
    }

    pub fn has_stack(&self) -> bool {
        self.stack_size > 0
    }

    /// Whether the machine has a field for it. Only `anim_done` may have none.
    pub fn holds(&self, id: VariableId) -> bool {
        id != ANIM_DONE || self.reads_anim_done
    }

    /// The parameters and vars that the machine has a field for.
    pub fn variable_ids(&self) -> impl Iterator<Item = VariableId> {
        self.machine.variable_ids().filter(|&id| self.holds(id))
    }

    pub fn cues(&self) -> impl Iterator<Item = VariableId> {
        self.variable_ids().filter(|&id| self.machine[id].kind == Kind::Cue)
    }

    /// The field that tells the active state, and its type.
    pub fn state_field(&self) -> (&'static str, &'static str) {
        if self.has_data() { ("data", "Data") } else { ("state", "State") }
    }

    /// The active state, from a method of `Machine` or `Layer`.
    pub fn own_state(&self) -> &'static str {
        if self.has_data() { "self.data.state()" } else { "self.state" }
    }

    pub fn state(&self, id: StateId) -> String {
        format!("State::{}", self.states[id.index()].whole)
    }

    pub fn event(&self, id: EventId) -> String {
        format!("Event::{}", self.events[id.index()].whole)
    }

    /// As an `Option`.
    pub fn animation(&self, id: Option<AnimationId>) -> String {
        let some =
            |id: AnimationId| format!("Some(Animation::{})", self.animations[id.index()].whole);
        id.map_or("None".to_owned(), some)
    }

    pub fn hook(&self, id: HookId) -> &Hook {
        &self.hooks[id.index()]
    }

    /// Its field, which is also its getter.
    pub fn variable(&self, id: VariableId) -> &str {
        &self.variables[id.index()].whole
    }

    pub fn setter(&self, id: VariableId) -> String {
        self.variables[id.index()].affixed("set_", "")
    }

    pub fn clearer(&self, id: VariableId) -> String {
        self.variables[id.index()].affixed("clear_", "")
    }

    pub fn was_held(&self, id: VariableId) -> String {
        self.variables[id.index()].affixed("", "_was_held")
    }

    /// A trigger or a cue, which is set and cleared rather than given a value.
    pub fn is_signal(&self, id: VariableId) -> bool {
        matches!(self.machine[id].kind, Kind::Trigger | Kind::Cue)
    }

    pub fn type_of(&self, id: VariableId) -> &str {
        match self.machine[id].kind {
            Kind::Int { .. } => "i32",
            Kind::Float { .. } => "f32",
            Kind::Enum { .. } => &self.enums[&id].name,
            Kind::Bool | Kind::Trigger | Kind::Button | Kind::Cue => "bool",
        }
    }

    /// Its type, from a module in which `path` leads to the generated types.
    pub fn type_from(&self, path: &str, id: VariableId) -> String {
        let path = if self.enums.contains_key(&id) { path } else { "" };
        format!("{path}{}", self.type_of(id))
    }

    pub fn value(&self, id: VariableId, value: Value) -> String {
        match value {
            Value::Bool(flag) => flag.to_string(),
            Value::Int(number) => literal::int(number),
            Value::Float(number) => literal::float(number),
            Value::Enum(place) => {
                let Enum { name, variants } = &self.enums[&id];
                format!("{name}::{}", variants[place as usize].whole)
            }
        }
    }

    /// A field of a state's struct.
    pub fn field(&self, name: &String) -> &str {
        &self.fields[name].identifier.whole
    }
}

fn variants<'a>(namer: &mut Namer, names: impl Iterator<Item = &'a String>) -> Vec<Identifier> {
    namer.namespace(Case::Camel, "ALL", names)
}

fn name_hooks(machine: &Machine, namer: &mut Namer) -> Vec<Hook> {
    let methods = namer.namespace(Case::Snake, NOTIFICATIONS, &machine.hooks);
    let mut hooks: Vec<Hook> =
        methods.into_iter().map(|it| Hook { method: it.whole, takes_dt: false }).collect();
    for id in machine.states.iter().flat_map(|it| &it.update).filter_map(|it| it.hook()) {
        hooks[id.index()].takes_dt = true;
    }
    hooks
}

/// Enums and structs share one namespace.
fn name_types(
    machine: &Machine,
    states: &[Identifier],
    namer: &mut Namer,
) -> (BTreeMap<VariableId, Enum>, BTreeMap<StateId, String>) {
    let enums = machine.variable_ids().filter_map(|id| match &machine[id].kind {
        Kind::Enum { values } => Some((id, values)),
        _ => None,
    });
    let holders = machine.state_ids().filter(|&id| !machine[id].fields.is_empty());
    let struct_names: Vec<String> =
        holders.clone().map(|id| format!("{} data", states[id.index()].stem)).collect();
    let names = enums.clone().map(|(id, _)| &machine[id].name).chain(&struct_names);
    let mut types = namer.namespace(Case::Camel, TYPES, names).into_iter().map(|it| it.whole);
    let enums = enums.zip(types.by_ref());
    let enums = enums
        .map(|((id, values), name)| (id, Enum { name, variants: variants(namer, values.iter()) }));
    (enums.collect(), holders.zip(types).collect())
}

fn name_fields<'m>(machine: &'m Machine, namer: &mut Namer) -> BTreeMap<&'m String, DataField> {
    let mut fields: BTreeMap<&String, DataField> = BTreeMap::new();
    for id in machine.state_ids() {
        for field in &machine[id].fields {
            let types = &mut fields.entry(&field.name).or_default().types;
            match types.iter_mut().find(|(data_type, _)| *data_type == field.data_type) {
                Some((_, holders)) => holders.push(id),
                None => types.push((field.data_type, vec![id])),
            }
        }
    }
    // A save lists them in this order, which reordering the states must not change.
    fields.values_mut().for_each(|field| field.types.sort_by_key(|(it, _)| it.name()));
    let requests = fields.iter().map(|(name, field)| Request {
        name,
        affixes: if field.types.len() > 1 { &TYPE_AFFIXES } else { &[] },
    });
    let identifiers = namer.namespace(Case::Snake, DATA_METHODS, requests);
    for (field, identifier) in fields.values_mut().zip(identifiers) {
        field.identifier = identifier;
    }
    fields
}

/// The longest chain of pushes, with every condition taken to hold. Travel can make any state
/// active with nothing below it, and `pop` and `reset` lead to nothing deeper than was reached.
fn stack_size(machine: &Machine) -> usize {
    let mut depths = vec![0; machine.states.len()];
    let mut waiting: Vec<StateId> = machine.state_ids().collect();
    while let Some(source) = waiting.pop() {
        for &id in &machine[source].outgoing {
            let (target, depth) = match machine[id].movement {
                Move::To(target) => (target, depths[source.index()]),
                Move::Push(target) => (target, limits::STACK_DEPTH.min(depths[source.index()] + 1)),
                Move::Pop | Move::Reset(_) | Move::Internal => continue,
            };
            if depth > depths[target.index()] {
                depths[target.index()] = depth;
                waiting.push(target);
            }
        }
    }
    depths.into_iter().max().unwrap_or(0)
}
