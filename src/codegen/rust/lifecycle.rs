//! The private methods that enter, update, exit, suspend and resume a state, and their actions.

use super::code::Code;
use super::plan::Plan;
use super::{DURATION, literal, machine};
use crate::model::{Action, AnimationId, Kind, State, VariableId};

pub const HOOKS: &str = "hooks: &mut H";

pub fn write(plan: &Plan, code: &mut Code) {
    write_enter(plan, code);
    write_update(plan, code);
    code.blank();
    code.line("#[inline]");
    code.function("fn exit_state<H: Hooks + ?Sized>", &["&mut self", HOOKS], "", |code| {
        write_by_state(plan, |state| &state.exit, None, code);
        code.line("hooks.exited(self, self.state());");
    });
    if plan.has_stack() {
        write_stack(plan, code);
    }
}

fn write_enter(plan: &Plan, code: &mut Code) {
    let mut parameters = vec!["&mut self", "target: Target", HOOKS];
    if plan.stores_animation {
        parameters.insert(2, "animation: Option<Animation>");
    }
    code.blank();
    code.line("#[inline]");
    code.function("fn enter_state<H: Hooks + ?Sized>", &parameters, "", |code| {
        code.assign(&format!("self.{}", plan.state_field().0), "target");
        code.assign("self.time_in_state", "0");
        if plan.stores_animation {
            code.assign("self.animation", "animation");
        }
        plan.cues().for_each(|id| code.assign(&format!("self.{}", plan.variable(id)), "false"));
        code.line("hooks.entered(self, self.state());");
        write_by_state(plan, |state| &state.enter, None, code);
    });
}

pub fn call_enter_with(plan: &Plan, target: &str, plays: Option<AnimationId>, code: &mut Code) {
    code.list("self.enter_state(", &enter_arguments(plan, target, plays), ");");
}

pub fn enter_arguments(plan: &Plan, target: &str, plays: Option<AnimationId>) -> Vec<String> {
    let animation = plan.stores_animation.then(|| plan.animation(plays));
    [target.to_owned()].into_iter().chain(animation).chain(["hooks".to_owned()]).collect()
}

pub fn call_exit_all(plan: &Plan, code: &mut Code) {
    let method = if plan.has_stack() { "exit_all_states" } else { "exit_state" };
    code.line(format!("self.{method}(hooks);"));
}

pub fn update_calls_hooks(plan: &Plan) -> bool {
    plan.hooks.iter().any(|hook| hook.takes_dt)
}

/// The statement that runs the active state's `update` actions, if any state has some.
pub fn update_call(plan: &Plan) -> Option<&'static str> {
    if update_calls_hooks(plan) {
        return Some("self.update_state(dt, hooks);");
    }
    plan.machine.states.iter().any(|it| !it.update.is_empty()).then_some("self.update_state();")
}

fn write_update(plan: &Plan, code: &mut Code) {
    if update_call(plan).is_none() {
        return;
    }
    let body = |code: &mut Code| write_by_state(plan, |state| &state.update, Some("dt"), code);
    code.blank();
    code.line("#[inline]");
    if update_calls_hooks(plan) {
        let parameters = ["&mut self", &format!("dt: {DURATION}"), HOOKS];
        code.function("fn update_state<H: Hooks + ?Sized>", &parameters, "", body);
    } else {
        code.block("fn update_state(&mut self)", body);
    }
}

fn write_stack(plan: &Plan, code: &mut Code) {
    code.items(
        "
        fn exit_all_states<H: Hooks + ?Sized>(&mut self, hooks: &mut H) {
            self.exit_state(hooks);
            while self.resume_state() {
                self.exit_state(hooks);
            }
        }

        fn suspend_state<H: Hooks + ?Sized>(&mut self, hooks: &mut H) {
            hooks.suspended(self, self.state());
            let layer = self.active_layer();
            if let Some(slot) = self.suspended.iter_mut().find(|slot| slot.is_none()) {
                *slot = Some(layer);
            }
        }",
    );
    code.blank();
    code.block("fn resume_state(&mut self) -> bool", |code| {
        code.line(
            "let Some(layer) = self.suspended.iter_mut().rev().find_map(Option::take) else {",
        );
        code.indented(|code| code.line("return false;"));
        code.line("};");
        for (field, _) in machine::layer_fields(plan) {
            code.assign(&format!("self.{field}"), &format!("layer.{field}"));
        }
        code.line("true");
    });
}

/// Runs the actions that the active state has under one of its keys.
fn write_by_state(plan: &Plan, key: fn(&State) -> &[Action], dt: Option<&str>, code: &mut Code) {
    let machine = plan.machine;
    let states: Vec<_> = machine.state_ids().filter(|&id| !key(&machine[id]).is_empty()).collect();
    let write_for = |head: String, id, code: &mut Code| {
        code.block(head, |code| write_actions(plan, key(&machine[id]), dt, code));
    };
    match states[..] {
        [] => {}
        [only] => write_for(format!("if self.is({})", plan.state(only)), only, code),
        _ => code.block(format!("match {}", plan.own_state()), |code| {
            states.iter().for_each(|&id| write_for(format!("{} =>", plan.state(id)), id, code));
            if states.len() < machine.states.len() {
                code.line("_ => {}");
            }
        }),
    }
}

/// `dt` is none outside `update`, where a hook that takes it is told that no time has passed.
pub fn write_actions(plan: &Plan, actions: &[Action], dt: Option<&str>, code: &mut Code) {
    let no_time = format!("{DURATION}::ZERO");
    let place = |var: VariableId| format!("self.{}", plan.variable(var));
    for &action in actions {
        match action {
            Action::Call(id) => {
                let hook = plan.hook(id);
                let arguments = ["self", dt.unwrap_or(&no_time)];
                let arguments = if hook.takes_dt { &arguments[..] } else { &arguments[..1] };
                code.list(&format!("hooks.{}(", hook.method), arguments, ");");
            }
            Action::Start(_) | Action::Stop(_) | Action::Clear(_) => {}
            Action::Set(var, value) => code.assign(&place(var), &plan.value(var, value)),
            Action::Add(var, amount) => {
                code.assign(&place(var), &sum(&place(var), &plan.machine[var].kind, amount));
            }
        }
    }
}

/// A var is always in its range, so a sum can pass only one bound, and seldom can overflow.
fn sum(place: &str, kind: &Kind, amount: i64) -> String {
    let (min, max) = match *kind {
        Kind::Int { min, max } => (min, max),
        _ => (i32::MIN, i32::MAX),
    };
    let (sign, stop, bound) = if amount < 0 { ('-', "max", min) } else { ('+', "min", max) };
    let size = amount.abs();
    if i32::try_from(size).is_ok() && i32::try_from(i64::from(bound) + amount).is_ok() {
        format!("({place} {sign} {size}).{stop}({})", literal::int(bound))
    } else {
        format!("({place} as i64 {sign} {size}).{stop}({bound}) as i32")
    }
}
