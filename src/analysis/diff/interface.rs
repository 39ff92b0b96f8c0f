//! What a game has to know in order to drive a machine, matched by name between two of them.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Ignored;
use crate::model::machine::Event;
use crate::model::name::{code, shown};
use crate::model::resolve::scope::{Names, Scope};

use crate::model::{EventId, Kind, Machine, Spread, StateId, TimerId, Variable, VariableId};

pub struct Interface {
    pub differences: Vec<String>,
    /// One run means the same to both.
    pub can_run_together: bool,
    pub travel: Vec<[StateId; 2]>,
    /// The old machine, with the variables and events that only the new one has. Runs are in its
    /// terms.
    pub host: Machine,
    /// By variable of the host.
    pub variables: Vec<[Option<VariableId>; 2]>,
    /// By variable of each machine. Fields of one name and type are one variable of the host.
    pub in_host: [Vec<VariableId>; 2],
    /// By event of the host.
    pub events: Vec<[Option<EventId>; 2]>,
    /// By timer of the old machine.
    pub timers: Vec<Option<TimerId>>,
    /// Of each machine: the parents that both have, each with what it is in the old one.
    pub parents: [FxHashMap<StateId, StateId>; 2],
}

impl Interface {
    pub fn of(machines @ [old, new]: [&Machine; 2], ignored: Ignored) -> Self {
        let names = machines.map(Names::of);
        let scopes = [0, 1].map(|side| Scope { machine: machines[side], names: &names[side] });
        let mut interface = Self {
            differences: Vec::new(),
            can_run_together: false,
            travel: Vec::new(),
            host: old.clone(),
            variables: vec![[None; 2]; old.variables.len()],
            in_host: Default::default(),
            events: Vec::new(),
            parents: shared_parents(scopes, ignored),
            timers: old.timers.iter().map(|timer| scopes[1].find_timer(&timer.name)).collect(),
        };
        if old.tick_rate != new.tick_rate {
            interface
                .differences
                .push(format!("`tick_rate` was {} and is now {}", old.tick_rate, new.tick_rate));
        }
        interface.match_variables(machines, ignored);
        interface.match_events(scopes);
        interface.can_run_together = interface.differences.is_empty();
        interface.travel = travel_targets(scopes, ignored.names, &mut interface.differences);
        interface.compare_readings(scopes, ignored);
        interface
    }

    /// The parameters of both that the game reads back as it set them, in each machine.
    pub fn parameters(&self) -> impl Iterator<Item = (VariableId, VariableId)> {
        let shared = self.variables.iter().filter_map(|&[old, new]| old.zip(new));
        shared.filter(|&(id, _)| {
            self.host[id].is_parameter() && !matches!(self.host[id].kind, Kind::Trigger | Kind::Cue)
        })
    }

    /// What the game can read without making a step.
    fn compare_readings(&mut self, scopes: [Scope; 2], ignored: Ignored) {
        let [old, new] = scopes.map(|scope| scope.machine);
        let mut note = |name: &str, was: String, is: String| {
            self.differences
                .extend((was != is).then(|| format!("{} was {was} and is now {is}", code(name))));
        };
        for constant in &old.consts {
            if let Some(other) = scopes[1].constant(&constant.name) {
                note(&constant.name, constant.spell(old), other.spell(new));
            }
        }
        for (timer, other) in old.timers.iter().zip(&self.timers).filter(|_| !ignored.vars) {
            if let &Some(other) = other {
                let lasting =
                    |lasts: Spread, machine| format!("a timer of {}", lasts.spell(machine));
                note(&timer.name, lasting(timer.lasts, old), lasting(new[other].lasts, new));
            }
        }
        for variable in old.variables.iter().filter(|it| it.is_parameter() && !it.unknown) {
            if scopes[1].find_variable(&variable.name).is_none() {
                note(&variable.name, "a parameter".to_owned(), "gone".to_owned());
            }
        }
    }

    fn match_variables(&mut self, machines: [&Machine; 2], ignored: Ignored) {
        let mut known = FxHashMap::default();
        for (side, machine) in machines.into_iter().enumerate() {
            for (own, variable) in machine.variable_ids().zip(&machine.variables) {
                let key = (&variable.name, variable.is_field.then(|| type_of(variable)));
                let id = *known.entry(key).or_insert_with(|| {
                    if side == 0 {
                        return own;
                    }
                    self.host.variables.push(Variable { within: None, ..variable.clone() });
                    self.variables.push([None; 2]);
                    VariableId::new(self.variables.len() - 1)
                });
                self.in_host[side].push(id);
                let before = &self.host[id];
                if type_of(before) == type_of(variable) {
                    self.variables[id.index()][side] = Some(own);
                } else if !(ignored.vars && before.is_var && variable.is_var) {
                    let (name, was, is) =
                        (code(&variable.name), shown_type(before), shown_type(variable));
                    self.differences.push(format!("{name} was {was} and is now {is}"));
                }
            }
        }
    }

    fn match_events(&mut self, scopes: [Scope; 2]) {
        let [old, new] = scopes.map(|scope| scope.machine);
        for event in &new.events {
            match scopes[0].find_event(&event.name) {
                None => {
                    let mut event = event.clone();
                    event
                        .fields
                        .iter_mut()
                        .for_each(|field| field.variable = self.in_host[1][field.variable.index()]);
                    self.host.events.push(event);
                }
                Some(namesake) if fields_of(&old[namesake], old) != fields_of(event, new) => {
                    self.differences.push(format!(
                        "{} has other fields, or other defaults for them",
                        code(&event.name)
                    ));
                }
                Some(_) => {}
            }
        }
        self.events = self
            .host
            .events
            .iter()
            .map(|it| scopes.map(|scope| scope.find_event(&it.name)))
            .collect();
    }
}

/// They are matched by name, or by place if names do not count and the trees have one shape.
fn shared_parents(scopes: [Scope; 2], ignored: Ignored) -> [FxHashMap<StateId, StateId>; 2] {
    let [old, new] = scopes.map(|scope| scope.machine);
    let by_place = ignored.names
        && old.states.iter().map(|it| it.parent).eq(new.states.iter().map(|it| it.parent));
    let twin = |state: StateId| {
        let twin = if by_place { state } else { scopes[1].find_state(&old[state].name)? };
        (!new[twin].is_leaf()).then_some([state, twin])
    };
    let twins = old.state_ids().filter(|&state| !old[state].is_leaf()).filter_map(twin);
    [0, 1].map(|side| twins.clone().map(|pair| (pair[side], pair[0])).collect())
}

type Type<'m> = (&'static str, &'static str, BTreeSet<&'m str>);

/// A range is not part of a type: what it changes shows in runs.
fn type_of(variable: &Variable) -> Type<'_> {
    let values = match &variable.kind {
        Kind::Enum { values } => values.iter().map(String::as_str).collect(),
        _ => BTreeSet::new(),
    };
    (role_of(variable), variable.kind.name(), values)
}

/// A field may become a parameter.
fn role_of(variable: &Variable) -> &'static str {
    if variable.is_field { "parameter" } else { variable.role() }
}

fn fields_of<'m>(event: &Event, machine: &'m Machine) -> BTreeSet<(&'m str, Type<'m>, String)> {
    let fields = event.fields.iter().map(|field| (&machine[field.variable], field.default));
    fields
        .map(|(variable, default)| {
            (variable.name.as_str(), type_of(variable), variable.plain(default))
        })
        .collect()
}

fn shown_type(variable: &Variable) -> String {
    let role = role_of(variable);
    match &variable.kind {
        Kind::Enum { values } => format!("an enum {role} of {}", shown(&values.join(", "))),
        kind => format!("{} {role}", kind.with_article()),
    }
}

/// Any state of an engine's machine can be jumped to. Against a definition, which cannot say so,
/// only those that the definition marks count.
fn travel_targets(
    scopes: [Scope; 2],
    ignore_names: bool,
    differences: &mut Vec<String>,
) -> Vec<[StateId; 2]> {
    let are_both_scripted = scopes.iter().all(|scope| scope.machine.origin.is_scripted());
    let mut targets = Vec::new();
    for (side, scope) in scopes.into_iter().enumerate() {
        let (machine, other) = (scope.machine, scopes[1 - side]);
        for state in machine.state_ids().filter(|&it| machine[it].external || are_both_scripted) {
            let name = &machine[state].name;
            let namesake = other.find_state(name).filter(|&it| other.machine.is_travel_target(it));
            let needs = |machine: &Machine, state: StateId| {
                let needed = machine[state].fields.iter().filter(|it| it.default.is_none());
                needed.map(|it| (it.name.clone(), it.data_type.name())).collect::<BTreeSet<_>>()
            };
            match namesake {
                None if are_both_scripted && ignore_names => {}
                None => {
                    let when = if side == 0 { "no longer" } else { "now" };
                    differences.push(format!("the game can {when} travel to {}", shown(name)));
                }
                Some(namesake) if needs(machine, state) != needs(other.machine, namesake) => {
                    differences.extend(
                        (side == 0).then(|| format!("travel to {} needs other data", shown(name))),
                    );
                }
                Some(namesake) => {
                    targets.push(if side == 0 { [state, namesake] } else { [namesake, state] })
                }
            }
        }
    }
    targets.sort_unstable();
    targets.dedup();
    targets
}
