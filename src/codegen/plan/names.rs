//! What each part of a definition is called in generated code.

use std::collections::{BTreeMap, BTreeSet};

use super::ScriptTest;
use super::statement::Type;
use crate::codegen::identifier::{Case, Identifier, Namer, Namespace, Request};
use crate::model::name::code as quoted;
use crate::model::{DataType, Kind, Machine, StateId, VariableId};

// Words are reserved whether or not they are generated, so that a flag or an edit to one part of a
// definition renames nothing elsewhere.
const MEMBERS: &str = "animation data is new render send state suspended tick time_in_state travel \
    active_layer before_start enter_state exit_state exit_all_states resume_state suspend_state \
    update_state";
const NOTIFICATIONS: &str = "dropped entered exited resumed suspended";
// These are the exceptions. Games with flat machines may have parameters of these names.
const NESTED_MEMBERS: &str = "animation_in data_of state_in time_in";
const MEMBERS_FOR_FIELDS: &str = "current_event";

const MEMBERS_FOR_KNOBS: &str = "default set_tuning tuning with_tuning";
const MEMBERS_FOR_LUCK: &str = "reseed roll_below";

const VARIABLE_AFFIXES: [(&str, &str); 3] = [("set", ""), ("clear", ""), ("", "was held")];
const TYPE_AFFIXES: [(&str, &str); 4] = [("", "bool"), ("", "int"), ("", "float"), ("", "string")];

/// How a language spells names. Types are always in `Case::Camel`.
pub struct Conventions {
    pub member: Case,
    pub local: Case,
    pub constant: Case,
    pub variant: Case,
    pub last_letter: char,
    /// Whether a `Duration` counts nanoseconds. If not, it is seconds in a float.
    pub has_exact_durations: bool,
    /// The constant that is one tick long.
    pub tick_length: &'static str,
    /// Identifiers, parted by spaces, that nothing may be called.
    pub keywords: &'static str,
    /// Those that the printer uses itself, by where it does.
    pub types: &'static str,
    pub variants: &'static str,
    pub events: &'static str,
    pub members: &'static str,
    pub hooks: &'static str,
    pub data: &'static str,
    pub fields: &'static str,
}

pub struct Names<'m> {
    pub conventions: &'static Conventions,
    /// Variants, each by its id.
    pub states: Vec<Identifier>,
    pub events: Vec<Identifier>,
    pub animations: Vec<Identifier>,
    /// By state: the state as a word in the name of a method.
    pub state_words: Vec<Identifier>,
    pub variables: Vec<Identifier>,
    pub hooks: Vec<Identifier>,
    pub enums: BTreeMap<VariableId, Enum<'m>>,
    /// The type of the data of each state that has some.
    pub structs: BTreeMap<StateId, String>,
    /// By name, across all states.
    pub data: BTreeMap<&'m String, DataName>,
    /// By name, across all events.
    pub fields: BTreeMap<&'m String, Identifier>,
    pub tests: Vec<Identifier>,
    /// The defaults, and then each preset.
    pub tunings: Vec<String>,
    members: Namespace,
    namer: Namer,
}

pub struct Enum<'m> {
    pub name: String,
    pub values: &'m [String],
    pub variants: Vec<Identifier>,
}

#[derive(Default)]
pub struct DataName {
    pub identifier: Identifier,
    /// Each type that it has, with the states where it has it.
    pub types: Vec<(DataType, Vec<StateId>)>,
}

impl DataName {
    /// What reads it from `Data`.
    pub fn getter(&self, data_type: DataType) -> String {
        match self.types.len() {
            1 => self.identifier.whole.clone(),
            _ => self.identifier.affixed("", data_type.name()),
        }
    }
}

impl Conventions {
    fn namespace(&self, case: Case, reserved: &str) -> Namespace {
        Namespace::new(case, &[self.keywords, reserved])
    }

    fn members(&self, machine: &Machine) -> Namespace {
        let mut members = self.namespace(self.member, self.members).reserving(MEMBERS);
        if machine.states.iter().any(|state| !state.is_leaf()) {
            members = members.reserving(NESTED_MEMBERS);
        }
        if machine.variables.iter().any(|variable| variable.is_field) {
            members = members.reserving(MEMBERS_FOR_FIELDS);
        }
        if machine.has_knobs() {
            members = members.reserving(MEMBERS_FOR_KNOBS);
        }
        if machine.has_luck() {
            members = members.reserving(MEMBERS_FOR_LUCK);
        }
        members
    }
}

impl<'m> Names<'m> {
    /// Of two names that look alike the earlier keeps its identifier, so the order here is fixed.
    pub fn new(machine: &'m Machine, tests: &[ScriptTest], rules: &'static Conventions) -> Self {
        let mut namer = Namer::new(rules.last_letter);
        let state_names = || machine.states.iter().map(|it| &it.name);
        let variants = || rules.namespace(rules.variant, rules.variants);
        let events = machine.events.iter().map(|it| &it.name);
        let variables = machine.variables.iter();
        let variables = variables.map(|it| Request { name: &it.name, affixes: &VARIABLE_AFFIXES });
        let mut members = rules.members(machine);
        let mut names = Self {
            conventions: rules,
            states: namer.name(&mut variants(), state_names()),
            events: namer.name(&mut rules.namespace(rules.variant, rules.events), events),
            animations: namer.name(&mut variants(), machine.animations.iter().map(|it| &it.name)),
            variables: namer.name(&mut members, variables),
            state_words: namer.name(&mut rules.namespace(rules.local, ""), state_names()),
            hooks: Vec::new(),
            enums: BTreeMap::new(),
            structs: BTreeMap::new(),
            data: BTreeMap::new(),
            fields: BTreeMap::new(),
            tests: Vec::new(),
            tunings: Vec::new(),
            members,
            namer,
        };
        names.name_types(machine);
        let mut hooks = rules.namespace(rules.member, rules.hooks).reserving(NOTIFICATIONS);
        names.hooks = names.namer.name(&mut hooks, &machine.hooks);
        names.name_data(machine);
        let tests = tests.iter().map(|it| Request { name: it.name(), affixes: &[] });
        names.tests = names.namer.name(&mut rules.namespace(rules.member, ""), tests);
        names.name_fields(machine);
        names.name_tunings(machine);
        names
    }

    /// One more member of the machine. It gives way to all that were named before it.
    pub fn member(&mut self, words: &str) -> String {
        let request = Request { name: words, affixes: &[] };
        self.namer.name(&mut self.members, [request]).remove(0).whole
    }

    /// A public member whose name is not reserved, because games have names of their own by it.
    pub fn member_or_underscored(&mut self, word: &str) -> String {
        self.namer.name_or_underscored(&mut self.members, word)
    }

    pub fn constants(&mut self, names: &[&String]) -> Vec<Identifier> {
        self.members.continue_in(self.conventions.constant);
        let constants = self.namer.name(&mut self.members, names.iter().copied());
        self.members.continue_in(self.conventions.member);
        constants
    }

    /// A member or a hook whose name is reserved.
    pub fn fixed(&self, words: &str) -> String {
        self.conventions.member.convert(words)
    }

    /// A local that is about something. Those of different kinds differ in their prefixes.
    pub fn local(&self, prefix: &str, about: &Identifier) -> String {
        let case = self.conventions.local;
        format!("{}{}{}", case.convert(prefix), case.joint(), about.stem)
    }

    pub fn alphabet_samples(&self) -> Vec<char> {
        self.namer.alphabet_samples()
    }

    /// Enums and structs share one namespace.
    fn name_types(&mut self, machine: &'m Machine) {
        let rules = self.conventions;
        let enums = machine.variable_ids().filter_map(|id| match &machine[id].kind {
            Kind::Enum { values } => Some((id, values)),
            _ => None,
        });
        let holders = machine.state_ids().filter(|&id| !machine[id].fields.is_empty());
        let struct_name = |id: StateId| format!("{} data", self.states[id.index()].stem);
        let struct_names: Vec<String> = holders.clone().map(struct_name).collect();
        let wanted = enums.clone().map(|(id, _)| &machine[id].name).chain(&struct_names);
        let mut space = rules
            .namespace(Case::Camel, rules.types)
            .reserving(if machine.has_knobs() { "tuning" } else { "" });
        let types = self.namer.name(&mut space, wanted);
        let mut types = types.into_iter().map(|it| it.whole);
        for ((id, values), mut name) in enums.zip(types.by_ref()) {
            // Where the two are spelt alike, a member would hide any type but its own.
            if rules.member == Case::Camel {
                name.clone_from(&self.variables[id.index()].whole);
            }
            let mut space = rules.namespace(rules.variant, rules.variants);
            let variants = self.namer.name(&mut space, values);
            self.enums.insert(id, Enum { name, values, variants });
        }
        self.structs = holders.zip(types).collect();
    }

    fn name_data(&mut self, machine: &'m Machine) {
        for id in machine.state_ids() {
            for field in &machine[id].fields {
                let types = &mut self.data.entry(&field.name).or_default().types;
                match types.iter_mut().find(|(data_type, _)| *data_type == field.data_type) {
                    Some((_, holders)) => holders.push(id),
                    None => types.push((field.data_type, vec![id])),
                }
            }
        }
        // A save lists them in this order, which reordering the states must not change.
        self.data.values_mut().for_each(|data| data.types.sort_by_key(|(it, _)| it.name()));
        let requests = self.data.iter().map(|(name, data)| Request {
            name,
            affixes: if data.types.len() > 1 { &TYPE_AFFIXES } else { &[] },
        });
        let rules = self.conventions;
        let identifiers = self.namer.name(&mut rules.namespace(rules.member, rules.data), requests);
        for (data, identifier) in self.data.values_mut().zip(identifiers) {
            data.identifier = identifier;
        }
    }

    /// They share `Tuning` with the knobs.
    fn name_tunings(&mut self, machine: &Machine) {
        let knobs: Vec<_> =
            machine.knobs().map(|id| self.variables[id.index()].whole.as_str()).collect();
        let mut space = self
            .conventions
            .namespace(self.conventions.constant, &knobs.join(" "))
            .reserving("default tuning");
        let presets = self.namer.name(&mut space, machine.presets.iter().map(|it| &it.name));
        self.tunings = vec![self.conventions.constant.convert("default")];
        self.tunings.extend(presets.into_iter().map(|it| it.whole));
    }

    fn name_fields(&mut self, machine: &'m Machine) {
        let rules = self.conventions;
        let fields = machine.variables.iter().filter(|variable| variable.is_field);
        let names: BTreeSet<&String> = fields.map(|field| &field.name).collect();
        let mut space = rules.namespace(rules.local, rules.fields);
        let identifiers = self.namer.name(&mut space, names.iter().copied());
        self.fields = names.into_iter().zip(identifiers).collect();
    }
}

/// An enum that lists names of the definition: the states, the events, the animations, or the
/// values of a parameter, var or field.
pub struct Listing<'a> {
    pub of_type: Type,
    pub doc: String,
    pub members: Vec<Member<'a>>,
}

pub struct Member<'a> {
    pub variant: &'a str,
    pub name: &'a str,
    pub doc: Option<&'a String>,
}

impl Names<'_> {
    pub fn listings<'a>(&'a self, machine: &'a Machine) -> Vec<Listing<'a>> {
        let listing = |of_type, doc: &str, variants: &'a [Identifier], names: Vec<&'a String>| {
            let member = |(variant, name): (&'a Identifier, &'a String)| Member {
                variant: &variant.whole,
                name,
                doc: None,
            };
            let members = variants.iter().zip(names).map(member).collect();
            Listing { of_type, doc: doc.to_owned(), members }
        };
        let states = machine.states.iter().map(|it| &it.name).collect();
        let events = machine.events.iter().map(|it| &it.name).collect();
        let animations = machine.animations.iter().map(|it| &it.name).collect();
        let mut listings = vec![
            listing(Type::State, "The states of the machine.", &self.states, states),
            listing(Type::Event, "What the game can send to the machine.", &self.events, events),
            listing(Type::Animation, "What a state can play.", &self.animations, animations),
        ];
        for (member, state) in listings[0].members.iter_mut().zip(&machine.states) {
            member.doc = state.doc.as_ref();
        }
        for (&id, own) in &self.enums {
            let doc = format!("The values of {}.", quoted(&machine[id].name));
            listings.push(listing(
                Type::Enum(id),
                &doc,
                &own.variants,
                own.values.iter().collect(),
            ));
        }
        listings
    }
}
