//! `Hooks` and `Render`, which the game implements.

use super::code::Code;
use super::plan::{Hook, Plan};
use super::{ALLOW, DURATION};
use crate::model::name::code as quoted;

pub fn write(plan: &Plan, code: &mut Code) {
    write_hooks(plan, code);
    write_render(plan, code);
}

/// `prefix` goes before each name, so that `_` can mark them all unused.
pub fn hook_parameters(hook: &Hook, prefix: &str) -> Vec<String> {
    let mut parameters = vec!["&mut self".to_owned(), format!("{prefix}machine: &Machine")];
    parameters.extend(hook.takes_dt.then(|| format!("{prefix}dt: {DURATION}")));
    parameters
}

fn write_hooks(plan: &Plan, code: &mut Code) {
    code.doc("What the machine calls in the game. Each method sees the machine as it then stands.");
    code.line("#[allow(dead_code, unused_variables, clippy::all)]");
    code.block("pub trait Hooks", |code| {
        for (hook, name) in plan.hooks.iter().zip(&plan.machine.hooks) {
            code.blank();
            let dt =
                if hook.takes_dt { " `dt` is the tick's, or zero outside `update`." } else { "" };
            code.prose("///", &format!("The action {}.{dt}", quoted(name)));
            code.declaration(&format!("fn {}", hook.method), &hook_parameters(hook, ""));
        }
        code.items(
            "
            /// `state` has been entered. Its `enter` actions come next.
            fn entered(&mut self, machine: &Machine, state: State) {}

            /// `state` is being left. Its `exit` actions have run.
            fn exited(&mut self, machine: &Machine, state: State) {}

            /// No transition took `event`.
            fn dropped(&mut self, machine: &Machine, event: Event) {}",
        );
        if plan.has_stack() {
            code.items(
                "
                /// Another state is about to be pushed over `state`.
                fn suspended(&mut self, machine: &Machine, state: State) {}

                /// `state` is active again after a `pop`.
                fn resumed(&mut self, machine: &Machine, state: State) {}",
            );
        }
    });
    if plan.hooks.is_empty() {
        code.doc("The machine calls no actions, so `&mut ()` will do for its hooks.");
        code.line("impl Hooks for () {}");
    }
}

fn write_render(plan: &Plan, code: &mut Code) {
    code.doc("How the game draws each state.");
    code.line(ALLOW);
    code.block("pub trait Render", |code| {
        for id in plan.machine.state_ids() {
            let data = plan.structs.get(&id).map(|name| format!("data: {name}"));
            let mut parameters = vec!["&mut self", "machine: &Machine", "layer: &Layer"];
            parameters.extend(data.as_deref());
            code.blank();
            code.prose("///", &format!("Draws {}.", quoted(&plan.machine[id].name)));
            code.declaration(&format!("fn {}", plan.renderers[id.index()]), &parameters);
        }
    });
}
