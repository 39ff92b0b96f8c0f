//! What a game has to know in order to drive a machine, matched by name between two of them.

use std::collections::BTreeSet;

use crate::model::name::{code, shown};
use crate::model::resolve::scope::{Names, Scope};
use crate::model::{EventId, Kind, Machine, StateId, Variable, VariableId};

/// Each array has the old machine's side first.
pub struct Interface {
    pub differences: Vec<String>,
    /// One run means the same to both.
    pub can_run_together: bool,
    pub has_same_vars: bool,
    pub travel: Vec<[StateId; 2]>,
    /// The old machine, with the parameters and events that only the new one has. Runs are in
    /// its terms.
    pub host: Machine,
    /// By variable of the host.
    pub variables: Vec<[Option<VariableId>; 2]>,
    /// By event of the host.
    pub events: Vec<[Option<EventId>; 2]>,
}

impl Interface {
    pub fn of(old: &Machine, new: &Machine, ignore_names: bool) -> Self {
        let names = [Names::of(old), Names::of(new)];
        let scopes =
            [Scope { machine: old, names: &names[0] }, Scope { machine: new, names: &names[1] }];
        let mut host = old.clone();
        host.variables.extend(
            new.variables.iter().filter(|it| scopes[0].find_variable(&it.name).is_none()).cloned(),
        );
        host.events.extend(
            new.events.iter().filter(|it| scopes[0].find_event(&it.name).is_none()).cloned(),
        );
        let variables: Vec<_> = host
            .variables
            .iter()
            .map(|it| scopes.map(|scope| scope.find_variable(&it.name)))
            .collect();
        let events =
            host.events.iter().map(|it| scopes.map(|scope| scope.find_event(&it.name))).collect();

        let mut differences = Vec::new();
        if old.tick_rate != new.tick_rate {
            differences
                .push(format!("`tick_rate` was {} and is now {}", old.tick_rate, new.tick_rate));
        }
        let mut has_same_vars = true;
        for (variable, &[_, in_new]) in host.variables.iter().zip(&variables) {
            let namesake = in_new.map(|id| &new[id]);
            if let Some(namesake) = namesake.filter(|it| type_of(it) != type_of(variable)) {
                differences.push(format!(
                    "{} was {} and is now {}",
                    code(&variable.name),
                    shown_type(variable),
                    shown_type(namesake)
                ));
            }
            has_same_vars &= !variable.is_var
                || namesake
                    .is_some_and(|it| it.kind == variable.kind && it.default == variable.default);
        }
        let can_run_together = differences.is_empty();
        let travel = travel_targets(scopes, ignore_names, &mut differences);
        Self { differences, can_run_together, has_same_vars, travel, host, variables, events }
    }
}

/// A range is not part of a type: what it changes shows in runs.
fn type_of(variable: &Variable) -> (bool, &'static str, BTreeSet<&str>) {
    let values = match &variable.kind {
        Kind::Enum { values } => values.iter().map(String::as_str).collect(),
        _ => BTreeSet::new(),
    };
    (variable.is_var, variable.kind.name(), values)
}

fn shown_type(variable: &Variable) -> String {
    let role = if variable.is_var { "var" } else { "parameter" };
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
