//! The structs `Machine` and `Layer`.

use super::syntax::{Rust, start_item, write_doc};
use super::traits;
use crate::codegen::code::{Code, chained, commas};
use crate::codegen::plan::statement::{Routine, Type};
use crate::codegen::printer::{Printer, start_doc, with_doc};
use crate::model::name::code as quoted;

const SUSPENDED: &str = "
    /// The suspended layers, from the bottom up.
    pub fn suspended(&self) -> impl Iterator<Item = &Layer> {
        self.suspended.iter().flatten()
    }";

pub fn write(rust: Rust, code: &mut Code) {
    let plan = rust.plan;
    write_struct(rust, code);
    write_equality(rust, code);
    start_item("", code);
    code.block("impl Machine", |code| {
        write_constants(rust, code);
        write_steps(rust, code);
        plan.queries.iter().for_each(|query| write_as_the_layer(rust, query, code));
        write_render(rust, code);
        plan.accessors.iter().for_each(|it| rust.write_routine(it, code));
        write_constructors(rust, code);
        plan.helpers.iter().for_each(|it| rust.write_routine(it, code));
        if plan.has_stack() {
            write_stack(rust, code);
        }
    });
    if plan.machine.hooks.is_empty() && !plan.machine.has_luck() {
        start_item("", code);
        code.block("impl Default for Machine", |code| {
            code.block("fn default() -> Self", |code| code.line("Self::new(&mut ())"));
        });
    }
    write_layer(rust, code);
}

/// The cells of the active layer are fields of `Machine` itself, which packs tighter than a `Layer`
/// inside it would.
fn write_struct(rust: Rust, code: &mut Code) {
    let (plan, machine) = (rust.plan, rust.plan.machine);
    start_item(
        &with_doc(&format!("The machine {}.", quoted(&machine.name)), machine.doc.as_ref()),
        code,
    );
    if plan.saves.is_some() {
        code.line("#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]");
        code.line(r#"#[serde(into = "saving::Save", try_from = "saving::Save")]"#);
    } else {
        code.line("#[derive(Clone, Copy, Debug)]");
    }
    let cells =
        plan.cells.all.iter().map(|it| format!("{}: {},", it.name, rust.type_name(it.of_type)));
    let stack =
        plan.has_stack().then(|| format!("suspended: [Option<Layer>; {}],", plan.stack_size));
    code.list("pub struct Machine", "", cells.chain(stack));
}

fn write_equality(rust: Rust, code: &mut Code) {
    let cells = rust.plan.cells.all.iter().filter(|cell| !cell.is_unsaved);
    let stack = rust.plan.has_stack().then_some("suspended");
    let fields = cells.map(|cell| cell.name.as_str()).chain(stack);
    let all_equal = chained(fields.map(|field| format!("self.{field} == other.{field}")), "&&");
    start_item("It compares what a save would hold, and not what waits for the next tick.", code);
    code.block("impl PartialEq for Machine", |code| {
        code.block("fn eq(&self, other: &Self) -> bool", |code| code.line(all_equal));
    });
}

fn write_constants(rust: Rust, code: &mut Code) {
    for constant in &rust.plan.constants {
        let (of_type, value) = (rust.type_name(constant.of_type), rust.expr(&constant.value));
        write_doc(&constant.doc, code);
        code.line(format!("pub const {}: {of_type} = {value};", constant.name));
    }
}

fn write_steps(rust: Rust, code: &mut Code) {
    for inputs in rust.plan.starts() {
        let (name, typed) = start_of(rust, &inputs);
        write_doc(start_doc(&inputs), code);
        code.block(
            format!("pub fn {name}<H: Hooks + ?Sized>({typed}hooks: &mut H) -> Self"),
            |code| {
                code.line("let mut machine = Self::before_start();");
                rust.write_setup(&inputs, code);
                code.line(format!("machine.{}(hooks);", rust.plan.start));
                code.line("machine");
            },
        );
    }
    rust.plan.steps.iter().for_each(|step| rust.write_routine(step, code));
}

/// The name of one of `Plan::starts`, and its parameters with a comma after each.
pub fn start_of(rust: Rust, inputs: &[(String, Type)]) -> (&'static str, String) {
    let typed =
        inputs.iter().map(|(name, of_type)| format!("{name}: {}, ", rust.type_name(*of_type)));
    (
        if inputs.iter().any(|(_, it)| *it == Type::Tuning) { "with_tuning" } else { "new" },
        typed.collect(),
    )
}

fn write_as_the_layer(rust: Rust, query: &Routine, code: &mut Code) {
    let arguments = commas(query.parameters.iter().map(|(name, _)| name));
    rust.start_routine(query, code);
    code.block(rust.signature(query), |code| {
        code.line(format!("self.active_layer().{}({arguments})", query.name));
    });
}

fn write_render(rust: Rust, code: &mut Code) {
    if rust.plan.has_stack() {
        code.items(SUSPENDED);
    }
    write_doc("Draws any suspended states from the bottom up, and then what is active.", code);
    code.block("pub fn render<R: Render + ?Sized>(&self, renderer: &mut R)", |code| {
        if rust.plan.has_stack() {
            code.block("for layer in self.suspended()", |it| {
                it.line("layer.render(self, renderer);")
            });
        }
        code.line("self.active_layer().render(self, renderer);");
    });
}

fn write_constructors(rust: Rust, code: &mut Code) {
    let plan = rust.plan;
    code.blank();
    code.block("fn before_start() -> Self", |code| {
        let cells =
            plan.cells.all.iter().map(|it| format!("{}: {},", it.name, rust.expr(&it.initial)));
        let stack = plan.has_stack().then(|| format!("suspended: [None; {}],", plan.stack_size));
        code.list("Self", "", cells.chain(stack));
    });
    code.items("#[inline]");
    code.block("const fn active_layer(&self) -> Layer", |code| {
        code.list("Layer", "", plan.cells.in_layer().map(|it| format!("{0}: self.{0},", it.name)));
    });
}

fn write_stack(rust: Rust, code: &mut Code) {
    let names = &rust.plan.lifecycle;
    code.blank();
    code.block(format!("fn {}(&mut self)", names.push_layer), |code| {
        code.line("let layer = self.active_layer();");
        let free = "if let Some(slot) = self.suspended.iter_mut().find(|slot| slot.is_none())";
        code.block(free, |code| code.line("*slot = Some(layer);"));
    });
    code.blank();
    code.block(format!("fn {}(&mut self)", names.pop_layer), |code| {
        let top = "if let Some(layer) = self.suspended.iter_mut().rev().find_map(Option::take)";
        code.list(
            top,
            "",
            rust.plan.cells.in_layer().map(|it| format!("self.{0} = layer.{0};", it.name)),
        );
    });
}

fn write_layer(rust: Rust, code: &mut Code) {
    start_item("What is active, or what a `push` suspended, with all that it keeps.", code);
    code.line("#[derive(Clone, Copy, Debug, PartialEq)]");
    let cells = rust.plan.cells.in_layer();
    code.list(
        "pub struct Layer",
        "",
        cells.map(|it| format!("{}: {},", it.name, rust.type_name(it.of_type))),
    );
    start_item("", code);
    code.block("impl Layer", |code| {
        rust.plan.queries.iter().for_each(|query| rust.write_routine(query, code));
        code.blank();
        let head = "fn render<R: Render + ?Sized>(&self, machine: &Machine, renderer: &mut R)";
        code.block(head, |code| write_render_dispatch(rust, code));
    });
}

fn write_render_dispatch(rust: Rust, code: &mut Code) {
    let plan = rust.plan;
    let arm = |id| {
        let pattern = if plan.has_data() { rust.data_variant(id, "data") } else { rust.state(id) };
        let data = if plan.names.structs.contains_key(&id) { ", data" } else { "" };
        format!("{pattern} => renderer.{}(machine, self{data}),", traits::renderer(rust, id))
    };
    let arms = plan.machine.state_ids().map(arm);
    if !plan.is_nested() {
        return code.list(
            if plan.has_data() { "match self.data" } else { "match self.state" },
            "",
            arms,
        );
    }
    let active = if plan.has_data() {
        "filter_map(|state| self.data_of(state))"
    } else {
        "filter(|&state| self.is(state))"
    };
    code.block(format!("for active in State::ALL.into_iter().{active}"), |code| {
        code.list("match active", "", arms)
    });
}
