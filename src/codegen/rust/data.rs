//! The data that states hold: a struct for each, the enum `Data` over them, and `Target`.

use super::code::Code;
use super::plan::Plan;
use super::{ALLOW, literal};
use crate::model::machine::Passed;
use crate::model::name::code as quoted;
use crate::model::{Datum, Field, StateId};

pub fn write(plan: &Plan, code: &mut Code) {
    for (&id, name) in &plan.structs {
        write_struct(plan, id, name, code);
    }
    if plan.has_data() {
        write_enum(plan, code);
        write_getters(plan, code);
    }
    if plan.has_data() && plan.machine.state_ids().all(|id| needs(plan, id).is_empty()) {
        write_from_state(plan, code);
    }
    code.doc("Where `travel` can go: a state, with its data if it has any.");
    code.line(ALLOW);
    code.line(format!("pub type Target = {};", plan.state_field().1));
}

fn needs<'m>(plan: &Plan<'m>, id: StateId) -> Vec<&'m Field> {
    plan.machine[id].fields.iter().filter(|field| field.default.is_none()).collect()
}

/// A pattern for the state's variant of `owner`, which binds its data, if it has any, to `binding`.
pub fn variant(plan: &Plan, owner: &str, id: StateId, binding: &str) -> String {
    let path = format!("{owner}::{}", plan.states[id.index()].whole);
    if plan.structs.contains_key(&id) { format!("{path}({binding})") } else { path }
}

/// A `Target` for entering a state with `passed`. It may need a `let`, which is written first.
pub fn bind_target(plan: &Plan, id: StateId, passed: &Passed, code: &mut Code) -> String {
    if let Some(name) = plan.structs.get(&id) {
        if passed.is_empty() && needs(plan, id).is_empty() {
            code.assign("let data", &format!("{name}::default()"));
        } else {
            code.struct_literal(&format!("let data = {name}"), &values(plan, id, passed), ";");
        }
    }
    variant(plan, plan.state_field().1, id, "data")
}

/// Each field with what is passed for it, or else its default.
pub fn values<'p>(plan: &'p Plan, id: StateId, passed: &Passed) -> Vec<(&'p str, String)> {
    let value = |(place, field): (usize, &Field)| {
        let given = passed.iter().find(|(at, _)| *at == place).map(|(_, datum)| datum);
        let zero = Datum::zero(field.data_type);
        (plan.field(&field.name), literal::datum(given.or(field.default.as_ref()).unwrap_or(&zero)))
    };
    plan.machine[id].fields.iter().enumerate().map(value).collect()
}

fn write_struct(plan: &Plan, id: StateId, name: &str, code: &mut Code) {
    let state = &plan.machine[id];
    let needs = needs(plan, id);
    let is_zero = |field: &Field| field.default == Some(Datum::zero(field.data_type));
    let derives_default = state.fields.iter().all(is_zero);
    let typed = |field: &Field| (plan.field(&field.name), literal::data_type(field.data_type));

    code.blank();
    code.prose("///", &format!("The data of {}.", quoted(&state.name)));
    code.line(ALLOW);
    let default = if derives_default { "Default, " } else { "" };
    code.line(format!("#[derive(Clone, Copy, Debug, {default}PartialEq)]"));
    code.block(format!("pub struct {name}"), |code| {
        for field in &state.fields {
            code.prose("///", &quoted(&field.name));
            let (name, data_type) = typed(field);
            code.field(&format!("pub {name}"), data_type);
        }
    });
    if derives_default || needs.len() == state.fields.len() {
        return;
    }

    let mut values = values(plan, id, &Passed::new());
    // What a state needs comes last among its fields.
    for (field, value) in &mut values[state.fields.len() - needs.len()..] {
        *value = (*field).to_owned();
    }
    let body = |code: &mut Code| code.struct_literal("Self", &values, "");
    code.blank();
    code.line(ALLOW);
    if needs.is_empty() {
        code.block(format!("impl Default for {name}"), |code| {
            code.block("fn default() -> Self", body);
        });
    } else {
        let parameters = needs.into_iter().map(typed).map(|(name, it)| format!("{name}: {it}"));
        code.block(format!("impl {name}"), |code| {
            code.doc("Takes what the state needs, and gives the rest its default.");
            code.function("pub const fn new", &parameters.collect::<Vec<_>>(), "Self", body);
        });
    }
}

fn write_enum(plan: &Plan, code: &mut Code) {
    code.doc("A state together with its data.");
    code.line(ALLOW);
    code.line("#[derive(Clone, Copy, Debug, PartialEq)]");
    code.block("pub enum Data", |code| {
        for id in plan.machine.state_ids() {
            let variant = &plan.states[id.index()].whole;
            code.prose("///", &quoted(&plan.machine[id].name));
            match plan.structs.get(&id) {
                Some(name) => code.list(&format!("{variant}("), &[name], "),"),
                None => code.line(format!("{variant},")),
            }
        }
    });
}

fn write_getters(plan: &Plan, code: &mut Code) {
    code.blank();
    code.line(ALLOW);
    code.block("impl Data", |code| {
        code.doc("The state alone.");
        code.block("pub const fn state(self) -> State", |code| {
            code.block("match self", |code| {
                for id in plan.machine.state_ids() {
                    code.arm(&variant(plan, "Self", id, "_"), &plan.state(id));
                }
            });
        });
        for (name, field) in &plan.fields {
            for (data_type, holders) in &field.types {
                code.blank();
                code.prose("///", &format!("{}, if this state has it.", quoted(name)));
                let head = format!("pub const fn {}", field.getter(*data_type));
                let returns = format!("Option<{}>", literal::data_type(*data_type));
                let value = format!("Some(data.{})", field.identifier.whole);
                code.function(&head, &["self"], &returns, |code| {
                    write_getter_body(plan, holders, &value, code);
                });
            }
        }
    });
}

fn write_getter_body(plan: &Plan, holders: &[StateId], value: &str, code: &mut Code) {
    code.block("match self", |code| {
        holders.iter().for_each(|&id| code.arm(&variant(plan, "Self", id, "data"), value));
        if holders.len() < plan.states.len() {
            code.line("_ => None,");
        }
    });
}

fn write_from_state(plan: &Plan, code: &mut Code) {
    code.doc("The state with its default data.");
    code.block("impl From<State> for Data", |code| {
        code.block("fn from(state: State) -> Self", |code| {
            code.block("match state", |code| {
                for id in plan.machine.state_ids() {
                    code.arm(&plan.state(id), &variant(plan, "Self", id, "Default::default()"));
                }
            });
        });
    });
}

/// A function for the modules that write floats out.
pub const FINITE: &str = "
    /// Scripts and saves have no way to spell NaN or infinity.
    fn finite(value: f32) -> f32 {
        if value.is_nan() {
            0.0
        } else {
            value.clamp(f32::MIN, f32::MAX)
        }
    }";
