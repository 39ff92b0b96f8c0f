//! Lint in the words of Godot's editor. Its machines have no triggers and no wildcards.

use super::inspector::SceneInspector;
use crate::formats::profile::{Engine, Help, Profile, SCRIPTED, Words};
use crate::model::name::{code, listed};

const WAIT_FOR_THE_END: &str =
    "make the conditions exclusive, or set Switch Mode to At End on one of the transitions";
const SET_A_PRIORITY: &str =
    "make the conditions exclusive, or give the one that should win a lower Priority";
const HIDDEN: &str = "give it a lower priority number, or narrow the condition of what wins: of \
    equal priorities, Godot takes the last";

pub const PROFILE: Profile = Profile {
    words: Words {
        // `travel()` still takes it.
        is_never_taken: "never fires by itself",
        never_taken: "never fires",
        // How often depends on cross-fades and on the version.
        on_every_tick: "over and over",
        ..SCRIPTED.words
    },
    help: Help {
        hidden_transition: |_, _, _| Some(HIDDEN.to_owned()),
        flicker: WAIT_FOR_THE_END,
        restart: WAIT_FOR_THE_END,
        nondeterministic_transition: "of equal priorities Godot takes the last: change a \
            Condition, or set the Priority of one",
        one_frame_state: "lead straight to the state that follows, or set Switch Mode to At End",
        order_dependent: SET_A_PRIORITY,
        overlapping_conditions: SET_A_PRIORITY,
        trap_state: "add a way out, or if a script moves on with `travel()` or `start()`, list it \
            under `external` in fsm.config.yaml",
        unreachable_state: "add a transition to it, or remove it. If a script gets there with \
            `travel()` or `start()`, list it under `external` in fsm.config.yaml",
        ..SCRIPTED.help
    },
    engine: Some(Engine {
        inspector: |text| Some(Box::new(SceneInspector::new(text)?)),
        machine_noun: "State machine",
        lists_parameters: false,
        else_is_priority: true,
        true_default_is_meant: true,
        setting_parameter: |name, _| {
            format!("set {} on the AnimationTree", code(&format!("parameters/…/conditions/{name}")))
        },
        missing_clips,
        missing_clip_label: |_| "no such clip".to_owned(),
    }),
    ..SCRIPTED
};

fn missing_clips(names: &[&str]) -> (String, &'static str) {
    let names = listed(names.iter().map(|it| code(it)), "and");
    (
        format!("{names}, which the tree has no clip for"),
        "pick the Animation again, or add the clip to the AnimationPlayer",
    )
}
