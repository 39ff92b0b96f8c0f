//! `Hooks` and `Render`, which the game implements.

use super::syntax::{Rust, start_item, write_doc};
use crate::codegen::code::Code;
use crate::codegen::plan::Hook;
use crate::codegen::printer::Printer;
use crate::model::StateId;
use crate::model::name::code as quoted;

pub fn write(rust: Rust, code: &mut Code) {
    write_hooks(rust, code);
    write_render(rust, code);
}

pub fn hook_signature(rust: Rust, hook: &Hook) -> String {
    let more = hook.parameter.map(|(name, it)| format!(", {name}: {}", rust.type_name(it)));
    format!("fn {}(&mut self, machine: &Machine{})", hook.method, more.unwrap_or_default())
}

pub fn renderer(rust: Rust, id: StateId) -> String {
    rust.plan.names.state_words[id.index()].affixed("render", "")
}

fn write_hooks(rust: Rust, code: &mut Code) {
    start_item(
        "What the machine calls in the game. Each method sees the machine as it then stands.",
        code,
    );
    code.block("pub trait Hooks", |code| {
        for hook in &rust.plan.hooks {
            write_doc(&hook.doc, code);
            code.line(hook_signature(rust, hook) + if hook.action.is_some() { ";" } else { " {}" });
        }
    });
    if rust.plan.machine.hooks.is_empty() {
        write_doc("The machine calls no actions, so `&mut ()` will do for its hooks.", code);
        code.line("impl Hooks for () {}");
    }
}

fn write_render(rust: Rust, code: &mut Code) {
    let machine = rust.plan.machine;
    start_item("How the game draws each state.", code);
    code.block("pub trait Render", |code| {
        for id in machine.state_ids() {
            let data = rust.plan.names.structs.get(&id).map(|name| format!(", data: {name}"));
            let (method, data) = (renderer(rust, id), data.unwrap_or_default());
            let end = if machine[id].is_leaf() { ";" } else { " {}" };
            write_doc(&format!("Draws {}.", quoted(&machine[id].name)), code);
            code.line(format!(
                "fn {method}(&mut self, machine: &Machine, layer: &Layer{data}){end}"
            ));
        }
    });
}
