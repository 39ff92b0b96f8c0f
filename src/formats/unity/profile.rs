//! Lint in the words of Unity's editor.

use super::inspector::ControllerInspector;
use crate::formats::profile::{Engine, Help, Profile, SCRIPTED, Words};
use crate::model::name::{code, shown};
use crate::model::{Kind, Machine, TransitionId};

const CHECK_THE_ORDER: &str =
    "Unity tries Any State first, then the state's Transitions from the top: check that order";

pub const PROFILE: Profile = Profile {
    words: Words {
        wildcard_is_empty: "its target is the only state, and Can Transition To Self is off",
        ..SCRIPTED.words
    },
    help: Help {
        empty_wildcard: "turn on Can Transition To Self, or remove the transition from Any State",
        hidden_transition,
        flicker: "make the conditions exclusive, or give one of the transitions an exit time",
        restart: "give the transition an exit time, or a condition that holds only once",
        restart_by_wildcard: "turn off Can Transition To Self, or use a trigger",
        nondeterministic_transition: "Unity takes the first under Transitions: change the \
            Conditions of one, or remove it",
        one_frame_state: "lead straight to the state that follows, or turn on Has Exit Time",
        order_dependent: CHECK_THE_ORDER,
        overlapping_conditions: CHECK_THE_ORDER,
        stale_trigger,
        trap_state: "add a way out, or if a script moves on with `Animator.Play`, list it under \
            `external` in fsm.config.yaml",
        unreachable_state: "add a transition to it, or remove it. If a script gets there with \
            `Animator.Play`, list it under `external` in fsm.config.yaml",
        wildcard_escape: "Any State leaves every state: if this is the end, add a condition that \
            fails there",
    },
    engine: Some(ENGINE),
    ..SCRIPTED
};

pub const ENGINE: Engine = Engine {
    inspector: |text| Some(Box::new(ControllerInspector::new(text)?)),
    machine_noun: "Layer",
    lists_parameters: true,
    else_is_priority: false,
    true_default_is_meant: false,
    setting_parameter,
    missing_clips,
    missing_clip_label: |guid| format!("nothing has the GUID {guid}"),
};

fn hidden_transition(
    machine: &Machine,
    dead: TransitionId,
    winners: &[TransitionId],
) -> Option<String> {
    let dead = &machine[dead];
    if machine[*winners.first()?].wildcard && !dead.wildcard {
        return Some(
            "Any State goes first: narrow its condition, or remove this transition".into(),
        );
    }
    let can_be_reordered = |&winner: &TransitionId| {
        machine[winner].wildcard == dead.wildcard && !machine[winner].has_outcome_of(dead)
    };
    let source = dead.from.first().map_or("Any State".into(), |&it| shown(&machine[it].name));
    winners.iter().all(can_be_reordered).then(|| {
        format!(
            "select {source} and drag it up in Transitions, or narrow the Conditions of what wins"
        )
    })
}

fn stale_trigger(name: &str) -> String {
    let call = code(&format!("ResetTrigger(\"{name}\")"));
    format!("unless it is meant as an input buffer, call {call}, or use a bool")
}

fn setting_parameter(name: &str, kind: &Kind) -> String {
    let call = match kind {
        Kind::Trigger => format!("SetTrigger(\"{name}\")"),
        Kind::Bool => format!("SetBool(\"{name}\", …)"),
        Kind::Int { .. } => format!("SetInteger(\"{name}\", …)"),
        _ => format!("SetFloat(\"{name}\", …)"),
    };
    format!("call {}", code(&call))
}

fn missing_clips(guids: &[&str]) -> (String, &'static str) {
    match guids {
        [_] => (
            "a clip that is not in the project".to_owned(),
            "assign the clip again in the Inspector, or restore it with its `.meta` file",
        ),
        _ => (
            "clips that are not in the project".to_owned(),
            "assign the clips again in the Inspector, or restore them with their `.meta` files",
        ),
    }
}
