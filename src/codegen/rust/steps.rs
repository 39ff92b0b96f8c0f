//! The methods that move a machine: `tick`, `send` and `travel`. They mirror `engine`.

use super::DURATION;
use super::arms::Arms;
use super::code::Code;
use super::lifecycle::{self, HOOKS};
use super::plan::Plan;
use super::table::Table;
use crate::model::{Move, Transition};

const TICK: &str = "pub fn tick<H: Hooks + ?Sized>";
const SEND: &str = "pub fn send<H: Hooks + ?Sized>";
pub const TRAVEL: &str = "pub fn travel<H: Hooks + ?Sized>";
pub const TARGET: &str = "target: impl Into<Target>";

pub fn write(plan: &Plan, code: &mut Code) {
    write_tick(plan, code);
    write_send(plan, code);
    code.doc("Exits the active state and any below it, and enters `target`, with no condition.");
    code.function(TRAVEL, &["&mut self", TARGET, HOOKS], "", |code| {
        lifecycle::call_exit_all(plan, code);
        lifecycle::call_enter_with(plan, "target.into()", None, code);
    });
}

fn write_tick(plan: &Plan, code: &mut Code) {
    let Arms { arms, is_exhaustive } = Arms::for_ticks(plan);
    let update = lifecycle::update_call(plan);
    let stays = !is_exhaustive || arms.iter().any(|it| it.transition.movement == Move::Internal);
    let uses_hooks = arms.iter().any(|arm| needs_hooks(arm.transition))
        || stays && lifecycle::update_calls_hooks(plan);

    let write_arms = |code: &mut Code| {
        for arm in &arms {
            arm.write(code, |code| {
                write_transition(plan, arm.transition, code);
                if arm.transition.movement == Move::Internal {
                    update.iter().for_each(|call| code.line(call));
                }
                code.line("true");
            });
        }
        match update {
            _ if is_exhaustive => {}
            None => code.line("_ => false,"),
            Some(call) => code.block("_ =>", |code| {
                code.line(call);
                code.line("false");
            }),
        }
    };
    let remember_buttons = |code: &mut Code| {
        for &id in &plan.edges {
            let held = format!("self.{}", plan.variable(id));
            code.assign(&format!("self.{}", plan.was_held(id)), &held);
        }
    };

    code.doc(
        "Lets `dt` pass and takes the first transition that is open, if any. Unless that moved\n\
         the machine, the state's `update` actions run. Returns whether one was taken.",
    );
    code.line("#[inline]");
    code.function(
        TICK,
        &["&mut self", &format!("dt: {DURATION}"), &hooks_parameter(uses_hooks)],
        "bool",
        |code| {
            code.line("let nanos = dt.as_nanos().min(u64::MAX as u128) as u64;");
            code.line("self.time_in_state = self.time_in_state.saturating_add(nanos);");
            let choice = format!("match {}", plan.own_state());
            if arms.is_empty() {
                update.iter().for_each(|call| code.line(call));
                remember_buttons(code);
                code.line("false");
            } else if plan.edges.is_empty() {
                code.block(choice, write_arms);
            } else {
                code.block_with(format!("let taken = {choice}"), ";", write_arms);
                remember_buttons(code);
                code.line("taken");
            }
        },
    );
}

fn write_send(plan: &Plan, code: &mut Code) {
    let Arms { arms, is_exhaustive } = Arms::for_events(plan);
    let uses_hooks =
        arms.is_empty() || !is_exhaustive || arms.iter().any(|arm| needs_hooks(arm.transition));
    let drop_event = |code: &mut Code| {
        code.line("hooks.dropped(self, event);");
        code.line("false");
    };
    code.doc(
        "Takes the first open transition on `event`, and returns whether there was one. If not,\n\
         the event is dropped. No time passes.",
    );
    code.line("#[inline]");
    let parameters = ["&mut self", "event: Event", &hooks_parameter(uses_hooks)];
    code.function(SEND, &parameters, "bool", |code| match Table::of(plan) {
        Some(table) => table.write(plan, code),
        None if arms.is_empty() => drop_event(code),
        None => code.block(format!("match ({}, event)", plan.own_state()), |code| {
            for arm in &arms {
                arm.write(code, |code| {
                    write_transition(plan, arm.transition, code);
                    code.line("true");
                });
            }
            if !is_exhaustive {
                code.block("_ =>", drop_event);
            }
        }),
    });
}

fn hooks_parameter(is_used: bool) -> String {
    if is_used { HOOKS.to_owned() } else { format!("_{HOOKS}") }
}

fn needs_hooks(transition: &Transition) -> bool {
    transition.movement != Move::Internal || transition.actions.iter().any(|it| it.hook().is_some())
}

fn write_transition(plan: &Plan, transition: &Transition, code: &mut Code) {
    for &trigger in &transition.guard.triggers {
        code.assign(&format!("self.{}", plan.variable(trigger)), "false");
    }
    match transition.movement {
        Move::To(_) | Move::Pop => code.line("self.exit_state(hooks);"),
        Move::Reset(_) => lifecycle::call_exit_all(plan, code),
        Move::Push(_) | Move::Internal => {}
    }
    lifecycle::write_actions(plan, &transition.actions, None, code);
    match transition.movement {
        Move::Push(_) => code.line("self.suspend_state(hooks);"),
        Move::Pop => {
            code.line("self.resume_state();");
            code.line("hooks.resumed(self, self.state());");
        }
        Move::To(_) | Move::Reset(_) | Move::Internal => {}
    }
    if let Some(state) = transition.movement.target() {
        let target = super::data::bind_target(plan, state, &transition.with, code);
        lifecycle::call_enter_with(plan, &target, transition.plays, code);
    }
}
