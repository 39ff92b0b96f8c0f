//! The data that states hold: a struct for each, the enum `Data` over them, and `Target`.

use super::syntax::{Rust, braced, start_item, write_doc, write_inner_doc};
use crate::codegen::code::{Code, commas};
use crate::codegen::plan::statement::{Literal, Type};
use crate::codegen::printer::Printer;
use crate::model::machine::Passed;
use crate::model::name::code as quoted;
use crate::model::{Datum, Field, StateId};

/// A function for the modules that write floats out.
pub const FINITE: &str = "
    /// Scripts and saves have no way to spell NaN or infinity.
    fn finite(value: f32) -> f32 {
        if value.is_nan() { 0.0 } else { value.clamp(f32::MIN, f32::MAX) }
    }";

pub fn write(rust: Rust, code: &mut Code) {
    let plan = rust.plan;
    for (&id, name) in &plan.names.structs {
        write_struct(rust, id, name, code);
    }
    if plan.has_data() {
        write_enum(rust, code);
        write_getters(rust, code);
    }
    let mut fields = plan.machine.states.iter().flat_map(|state| &state.fields);
    if plan.has_data() && fields.all(|field| field.default.is_some()) {
        write_from_state(rust, code);
    }
    start_item("Where `travel` can go: a state, with its data if it has any.", code);
    code.line(format!("pub type Target = {};", rust.type_name(plan.target_type())));
}

fn write_struct(rust: Rust, id: StateId, name: &str, code: &mut Code) {
    let state = &rust.plan.machine[id];
    let needs: Vec<&Field> = state.fields.iter().filter(|field| field.default.is_none()).collect();
    let is_zero = |field: &Field| field.default == Some(Datum::zero(field.data_type));
    let derives_default = state.fields.iter().all(is_zero);
    let typed = |field: &Field| {
        format!(
            "{}: {}",
            rust.data_field(&field.name),
            rust.type_name(Type::Plain(field.data_type))
        )
    };

    start_item(&format!("The data of {}.", quoted(&state.name)), code);
    let default = if derives_default { "Default, " } else { "" };
    code.line(format!("#[derive(Clone, Copy, Debug, {default}PartialEq)]"));
    code.block(format!("pub struct {name}"), |code| {
        for field in &state.fields {
            write_inner_doc(&quoted(&field.name), code);
            code.line(format!("pub {},", typed(field)));
        }
    });
    if derives_default || needs.len() == state.fields.len() {
        return;
    }

    let value = |field: &Field| match (rust.data_field(&field.name), &field.default) {
        (name, Some(datum)) => format!("{name}: {}", rust.literal(&Literal::Plain(datum.clone()))),
        (name, None) => name.to_owned(),
    };
    let body =
        |code: &mut Code| code.line(format!("Self {}", braced(state.fields.iter().map(value))));
    start_item("", code);
    if needs.is_empty() {
        code.block(format!("impl Default for {name}"), |code| {
            code.block("fn default() -> Self", body)
        });
    } else {
        code.block(format!("impl {name}"), |code| {
            code.line("/// Takes what the state needs, and gives the rest its default.");
            code.block(
                format!("pub const fn new({}) -> Self", commas(needs.into_iter().map(typed))),
                body,
            );
        });
    }
}

fn write_enum(rust: Rust, code: &mut Code) {
    let (machine, names) = (rust.plan.machine, &rust.plan.names);
    start_item("A state together with its data.", code);
    code.line("#[derive(Clone, Copy, Debug, PartialEq)]");
    code.block("pub enum Data", |code| {
        for id in machine.state_ids() {
            write_inner_doc(&quoted(&machine[id].name), code);
            let data = names.structs.get(&id).map(|name| format!("({name})"));
            code.line(format!("{}{},", names.states[id.index()].whole, data.unwrap_or_default()));
        }
    });
}

fn write_getters(rust: Rust, code: &mut Code) {
    let machine = rust.plan.machine;
    start_item("", code);
    code.block("impl Data", |code| {
        code.line("/// The state alone.");
        code.block("pub const fn state(self) -> State", |code| {
            let arm = |id| format!("{} => {},", rust.data_variant(id, "_"), rust.state(id));
            code.list("match self", "", machine.state_ids().map(arm));
        });
        for (name, data) in &rust.plan.names.data {
            for (data_type, holders) in &data.types {
                write_doc(&format!("{}, if this state has it.", quoted(name)), code);
                let (getter, returns) =
                    (data.getter(*data_type), rust.type_name(Type::Plain(*data_type)));
                let field = rust.data_field(name);
                let arm = |&id| format!("{} => Some(data.{field}),", rust.data_variant(id, "data"));
                let rest = (holders.len() < machine.states.len()).then(|| "_ => None,".to_owned());
                code.block(format!("pub const fn {getter}(self) -> Option<{returns}>"), |code| {
                    code.list("match self", "", holders.iter().map(arm).chain(rest));
                });
            }
        }
    });
}

fn write_from_state(rust: Rust, code: &mut Code) {
    let arm =
        |id| format!("{} => {},", rust.state(id), rust.literal(&Literal::Data(id, Passed::new())));
    start_item("The state with its default data.", code);
    code.block("impl From<State> for Data", |code| {
        code.block("fn from(state: State) -> Self", |code| {
            code.list("match state", "", rust.plan.machine.state_ids().map(arm));
        });
    });
}
